from functools import cache

import pytest

import bganalyze
from bganalyze import CubeAction, GameState, Roll
from bganalyze.engine.evaluation import Turn
from bganalyze.engine.exact import is_solvable
from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import EXACT
from bganalyze.rules.dice import ROLLS, ways
from tests.review.rating import evaluated


def state(board, rest="0:0:1:00:0:0:0:0:10"):
    return GameState.from_id(f"XGID={board}:{rest}")


def cube(at):
    return evaluated([Turn(at, True)])[0].cube


@pytest.mark.parametrize(
    ("at", "no_double", "double_take"),
    [
        (state("-F----------------------f-"), 0.769, 1.151),
        (state("-H----------------------h-"), 0.761, 0.917),
        (state("-DD------------------aada-", "1:1:1:00:2:1:0:7:10"), 0.824, 1.168),
    ],
)
def test_known_cube_decisions(at, no_double, double_take):
    assert cube(at)[:3] == (
        pytest.approx(no_double, abs=0.001),
        pytest.approx(double_take, abs=0.001),
        EXACT,
    )


@cache
def worth(at):
    """For the left player, in points or match-winning chances, by trying every legal action."""
    if at.outcome:
        scale = equity_scale(at.turned_to(0), at.outcome.points)
        return scale.win if at.outcome.winner == 0 else scale.lose
    choices = [worth(at.apply(a)) for a in at.legal_actions() if not isinstance(a, Roll)]
    if not at.dice and not at.offer:
        choices.append(rolling(at))
    return (max if at.to_act == 0 else min)(choices)


def rolling(at):
    return sum(ways(roll) * worth(at.apply(Roll(roll))) for roll in ROLLS) / 36


@pytest.mark.parametrize("board", ["-AA-A----------------a-aa-"])
@pytest.mark.parametrize(
    "rest",
    [
        "0:0:1:00:0:0:0:0:10",
        "1:-1:-1:00:0:0:0:0:10",
        "0:0:1:00:0:0:0:0:1",
        "0:0:-1:00:1:3:0:5:10",
        "1:1:1:00:0:4:0:9:10",
        "0:0:1:00:2:4:0:5:10",
    ],
)
def test_the_table_agrees_with_playing_out_every_action(board, rest):
    at = state(board, rest)

    def equity(value):
        own = value if at.seat == 0 else (0 if at.rules.is_money else 1) - value
        return equity_scale(at).equity(own)

    taken = at.apply(CubeAction.DOUBLE).apply(CubeAction.TAKE)
    assert cube(at)[:2] == pytest.approx((equity(rolling(at)), equity(rolling(taken))), abs=1e-5)


def test_a_last_roll_can_save_the_gammon():
    at = state("-B---------------a------n-", "1:1:-1:00:0:0:0:0:10")
    # The last checker must come home from the 8-point, and then one must come off the ace point.
    saving = [r for r in ROLLS if any(p.after.mover[0] for p in plays(at.apply(Roll(r))))]
    assert cube(at).chances.lose_gammon == pytest.approx(1 - sum(map(ways, saving)) / 36)


def plays(at):
    return bganalyze.evaluate(at).play_decision.candidates


def test_an_answer_does_not_depend_on_the_table_that_gave_it():
    first = state("-BBB-----------------aabb-", "0:0:1:21:2:0:0:5:10")
    reply = first.after_play(plays(first)[0].after)
    assert evaluated([Turn(first, True), Turn(reply, True)])[1].cube == cube(reply)


def test_luck_averages_out():
    at = state("-BBB-----------------aabb-")
    found = evaluated([Turn(at.apply(Roll(roll)), False) for roll in ROLLS])
    total = sum(ways(roll) * each.luck for roll, each in zip(ROLLS, found, strict=True))
    assert total == pytest.approx(0, abs=1e-4)


def test_one_checker_each_in_contact():
    at = state("-------a--A---------------", "0:0:-1:00:0:0:0:0:10")
    assert cube(at)[1:3] == (pytest.approx(-0.348, abs=0.0005), EXACT)


@pytest.mark.parametrize("board", ["-------a--A---------------", "---a----A--A--------------"])
@pytest.mark.parametrize("rest", ["0:0:1:00:0:0:0:0:10", "0:0:-1:00:2:4:0:7:10"])
def test_with_contact_each_value_is_the_mean_of_its_best_plays(board, rest):
    at = state(board, rest)
    found = evaluated([Turn(at.apply(Roll(roll)), True, ranks_plays=True) for roll in ROLLS])
    best = (each.play.candidates[0].equity for each in found)
    mean = sum(ways(roll) * equity for roll, equity in zip(ROLLS, best, strict=True)) / 36
    assert found[0].cube.no_double == pytest.approx(mean, abs=1e-6)


@pytest.mark.parametrize(
    ("board", "is_exact"),
    [
        ("----F----------------f----", True),
        ("-O----------------------o-", True),
        ("----G----------------g----", False),
        ("-a-B----------------------", True),
        ("-b-B----------------------", False),
    ],
)
def test_what_is_solved(board, is_exact):
    assert is_solvable(state(board).position) == is_exact


@pytest.mark.parametrize("level", ["quick", "standard", "deep"])
def test_every_level_labels_a_bear_off_exact(level):
    at = state("-BBB-----------------aabb-")
    assert bganalyze.evaluate(at, level=level).cube.depth == EXACT
    assert (
        bganalyze.evaluate(at.apply(Roll((2, 1))), level=level).play_decision.candidates[1].depth
        == EXACT
    )
