"""Stakes that other engines do not know: a cube limit, no cube, and no Crawford rule."""

import pytest

import bganalyze
from bganalyze import Cube, GameState, Rules
from bganalyze.equity.match_table import equity_scale, match_chance
from bganalyze.rules.position import Variant
from tests.helpers import needs_gnubg
from tests.review.rating import decision, rated, set_up

RACE = GameState.from_id("XGID=--BBCCBBA-------bbccbba---:0:0:1:00:0:0:0:0:10")


def test_a_take_is_worth_less_to_the_taker_who_can_never_redouble():
    free, limited = (
        bganalyze.evaluate(RACE._replace(rules=Rules(cube_limit=limit))).cube for limit in (None, 2)
    )
    assert limited.double_take == pytest.approx(2 * (1 - 2 * limited.taker.win), abs=0.015)
    assert limited.double_take > free.double_take + 0.01


def test_with_no_cube_a_play_is_worth_its_cubeless_equity_at_the_score():
    rules = Rules(7, cube_limit=1)
    state = GameState(Variant.BACKGAMMON.start, 0, Cube(), (1, 4), rules, dice=(5, 5))
    best = bganalyze.evaluate(state).plays[0]
    win, gammon, backgammon, gammoned, backgammoned = best.chances
    shares = zip(
        (win - gammon, gammon - backgammon, backgammon),
        (1 - win - gammoned, gammoned - backgammoned, backgammoned),
        strict=True,
    )
    scales = (equity_scale(state, points) for points in (1, 2, 3))
    chance = sum(w * at.win + lost * at.lose for (w, lost), at in zip(shares, scales, strict=True))
    assert best.equity == pytest.approx(equity_scale(state).equity(chance), abs=0.01)


def test_a_lead_is_safer_in_a_match_with_no_cube():
    assert match_chance(3, 7, False, Rules(7, cube_limit=1)) > match_chance(3, 7, False) + 0.05
    # The trailer at 2-away must win a gammon, or two games.
    assert match_chance(2, 1, False, Rules(7, cube_limit=1)) == pytest.approx(
        0.5 * (0.27 + 0.73 / 2)
    )


def test_without_the_crawford_rule_match_point_is_worth_less():
    without = Rules(7, crawford=False)
    assert (
        match_chance(1, 4, False, without) == match_chance(1, 4, True) < match_chance(1, 4, False)
    )
    assert match_chance(2, 7, False, without) < match_chance(2, 7, False)
    assert match_chance(5, 3, False, without) == pytest.approx(
        1 - match_chance(3, 5, False, without)
    )


def test_without_the_crawford_rule_a_pass_costs_almost_nothing_at_two_away_each():
    state = RACE._replace(score=(5, 5), rules=Rules(7, crawford=False))
    assert bganalyze.evaluate(state).cube.take_point == pytest.approx(0.488, abs=0.001)


@needs_gnubg
@pytest.mark.parametrize("tags", [{"CubeLimit": 2}, {"Crawford": "Off"}])
def test_another_engine_leaves_such_stakes_to_ours_and_the_decision_says_so(tags):
    review = rated(set_up("65: 24/13 |", length=7, **tags), engine="gnubg")
    assert decision(review, "checker").engine == "builtin"
