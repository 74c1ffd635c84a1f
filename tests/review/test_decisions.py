import pytest

from bganalyze import GameState
from bganalyze.engine.evaluation import PlayEvaluation
from bganalyze.equity.cube import (
    cube_verdict,
    judge_answer,
    judge_double,
    no_double_counts,
)
from bganalyze.equity.values import Candidate, Chances, CubeEvaluation, ply
from bganalyze.render.cards import Card
from bganalyze.review.decisions import cube_decision, play_decision
from bganalyze.rules.cube import Offer
from bganalyze.rules.game import read_id
from bganalyze.rules.plays import legal_plays


def verdict(no_double, double_take, beavers=False, chances=(0.5,) * 5, error=None):
    state = read_id(f"XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:{2 * beavers}:0:10")
    return cube_verdict(
        state, CubeEvaluation(no_double, double_take, ply(2), Chances(*chances), error)
    )


def card(cube, made="", offer=Offer.NONE):
    """Ann is the doubler."""
    state = read_id("XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10")._replace(offer=offer)
    players = ("Ann", "Bob") if state.seat == 0 else ("Bob", "Ann")
    return Card(cube_decision(state, cube, made), players)


def cube_rows(*arguments):
    return [choice[:5] for choice in card(*arguments).choices]


@pytest.mark.parametrize(
    ("no_double", "double_take", "doubled", "loss", "error"),
    [
        (0.6, 0.7, False, 0.1, "missed-double"),
        (0.8, 1.3, False, 0.2, "missed-cash"),
        (0.5, 0.2, True, 0.3, "early-double"),
        (1.1, 2.0, True, 0.1, "too-good"),
        (0.6, 0.7, True, 0, None),
        (1.1, 2.0, False, 0, None),
    ],
)
def test_the_doublers_errors(no_double, double_take, doubled, loss, error):
    assert judge_double(verdict(no_double, double_take), doubled) == (pytest.approx(loss), error)


@pytest.mark.parametrize(
    ("double_take", "answer", "loss", "error"),
    [
        (1.2, "take", 0.2, "wrong-take"),
        (0.7, "pass", 0.3, "wrong-pass"),
        (-0.2, "take", 0.2, "missed-beaver"),
        (0.3, "beaver", 0.3, "wrong-beaver"),
        (-0.2, "beaver", 0, None),
        (1.2, "pass", 0, None),
    ],
)
def test_the_takers_errors(double_take, answer, loss, error):
    cube = verdict(0.5, double_take, beavers=True)
    assert judge_answer(cube, answer) == (pytest.approx(loss), error)


@pytest.mark.parametrize(
    ("no_double", "double_take", "counts"),
    [
        (0.5, 0.4, True),
        (0.5, 0.6, True),
        (0.5, 0.2, False),
        (1.3, 2.5, False),
        (0.5, 0.5005, False),
        (-0.95, -1.0, False),
    ],
)
def test_not_doubling_counts_only_where_it_was_a_decision(no_double, double_take, counts):
    assert no_double_counts(verdict(no_double, double_take)) == counts


def test_an_answer_is_shown_from_the_side_of_the_player_who_gives_it():
    assert cube_rows(verdict(0.7, 0.6), "pass", Offer.DOUBLE) == [
        ("take", -0.6, 0, True, False),
        ("pass", -1, 0.4, False, True),
    ]


def test_a_beaver_is_listed_only_where_it_was_right_or_was_made():
    def answers(double_take, made):
        rows = cube_rows(verdict(0.1, double_take, beavers=True), made, Offer.DOUBLE)
        return {action: equity for action, equity, *_ in rows}

    assert answers(0.3, "take") == {"take": -0.3, "pass": -1}
    assert answers(0.3, "beaver") == {"take": -0.3, "pass": -1, "beaver": -0.6}
    assert answers(-0.2, "take") == {"take": 0.2, "pass": -1, "beaver": 0.4}


def test_a_double_is_marked_on_the_row_of_its_best_answer():
    rows = cube_rows(verdict(1.25, 2.0), "double")
    assert rows == [
        ("no double", 1.25, 0, True, False),
        ("double/take", 2.0, None, False, False),
        ("double/pass", 1, 0.25, False, True),
    ]


def test_the_printed_figures_can_be_subtracted():
    no_double, doubled, _ = card(verdict(0.6004, 0.7006)).table.rows
    assert round(doubled[2], 3) - round(no_double[2], 3) == pytest.approx(round(no_double[3], 3))


@pytest.mark.parametrize("no_double", [0.2706, 0.2714, 0.0556, 1.2136])
@pytest.mark.parametrize("double_take", [0.1044, 0.1046, 0.1111, 2.4264])
def test_a_take_is_printed_as_the_same_figure_from_both_sides(no_double, double_take):
    cube = verdict(no_double, double_take)
    doublers, takers = card(cube).table.rows[1], card(cube, "", Offer.DOUBLE).table.rows[0]
    assert f"{doublers[2]:.3f}" == f"{-takers[2]:.3f}" == f"{double_take:.3f}"


def test_a_position_without_gammons_is_explained_without_them():
    assert card(verdict(0.5, 0.8, chances=(0.7, 0, 0, 0, 0))).remarks[1:] == [
        "Bob wins 30.0%, and no gammons are in play.",
        "The take point is 25.0%.",
    ]


def test_an_optional_take_is_called_one():
    reasons = card(verdict(0.5, 1, chances=(0.75, 0, 0, 0, 0))).remarks
    assert reasons[-1] == "A take and a pass are worth the same."


@pytest.mark.parametrize(("loss", "is_said"), [(0, True), (0.001, False)])
def test_a_ranking_says_when_its_plays_are_all_worth_the_same(loss, is_said):
    state = read_id("XGID=--A--A------------------a-:0:0:1:21:0:0:0:0:10")
    first, second, _ = legal_plays(state.position, state.dice)
    lost = {"equity": -1, "depth": ply(3), "chances": Chances(0, 0, 0, 0, 0)}
    plays = [Candidate(first, loss=0, **lost), Candidate(second, loss=loss, **lost)]
    assert (
        Card(play_decision(state, PlayEvaluation(plays, True), None), ("", "")).remarks
        == ["These plays are all worth the same."] * is_said
    )


# Janowski's formulas for a cube of efficiency x: the taker has p(W + L + x/2) - L with the cube,
# and needs (L - 1/2) / (W + L + x/2), where W and L are the average win and loss.
@pytest.mark.parametrize(("win", "average_loss"), [(0.22, 1), (0.4, 1), (0.3, 1.4), (0.25, 1.5)])
def test_the_live_take_point_counts_gammons_and_recubes(win, average_loss):
    slope = 1 + average_loss + 0.68 / 2
    chances = (1 - win, (1 - win) * (average_loss - 1), 0, 0, 0)
    cube = verdict(0.8, -2 * (win * slope - average_loss), chances=chances)
    assert cube.live_take_point == pytest.approx((average_loss - 0.5) / slope)
    assert cube.take_point == 0.25


def test_a_sure_win_has_no_live_take_point():
    assert verdict(1, 2, chances=(1, 0, 0, 0, 0)).live_take_point is None


@pytest.mark.parametrize(
    ("no_double", "double_take", "error", "unsettled"),
    [
        (0.60, 0.61, 0.01, ["a double from no double"]),
        (0.80, 1.01, 0.01, ["a take from a pass"]),
        (0.60, 0.70, 0.01, []),
        (0.60, 0.61, None, []),
    ],
)
def test_a_rollout_says_what_it_cannot_settle(no_double, double_take, error, unsettled):
    reasons = card(verdict(no_double, double_take, error=error)).remarks
    assert reasons[3:] == [f"The rollout cannot tell {each}." for each in unsettled]


def test_the_live_take_point_is_the_plain_one_where_a_take_plays_for_the_match():
    state = GameState.from_id("XGID=-b----E-C---eE---c-e----B-:0:0:1:00:5:6:0:7:10")
    cube = cube_verdict(state, CubeEvaluation(0.9, 1.1, ply(2), Chances(0.52, 0.2, 0, 0.1, 0)))
    assert cube.live_take_point == cube.take_point == 0.5
