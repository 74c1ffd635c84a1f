"""Our calls into Sage's extension module give what its public analyzer gives."""

from functools import cache

import pytest

from bganalyze.equity.match_table import match_chance
from bganalyze.equity.values import best_take
from bganalyze.review.turns import ratable_turns
from tests.analysis.rating import evaluated
from tests.helpers import SAMPLES, match_of

bgsage = pytest.importorskip("bgsage")
sage = pytest.importorskip("bganalyze.engines.sage")


@cache
def public(plies):
    return bgsage.BgBotAnalyzer(eval_level=f"{plies}ply", parallel_threads=1)


@cache
def turns():
    """They cover money and match play, every cube owner, and the Crawford game and after."""
    matches = (match_of(SAMPLES / "matches" / name) for name in ("amber-cobalt.mat", "money.mat"))
    return [placed.turn for match in matches for placed in ratable_turns(match)[0]]


def terms(state):
    value, owner = state.cube
    holder = "centered" if owner is None else "player" if owner == state.seat else "opponent"
    return {
        "cube_value": value,
        "cube_owner": holder,
        "away1": state.away[0],
        "away2": state.away[1],
        "is_crawford": state.crawford,
        "jacoby": state.rules.jacoby,
        "beaver": bool(state.rules.beavers),
    }


@pytest.mark.parametrize(("plies", "every"), [(1, 5), (2, 20), (3, 190)])
def test_the_best_play_has_the_public_equity(plies, every):
    engine = sage.shared_sage()
    for turn in [turn for turn in turns() if turn.played][3::every]:
        state = turn.state
        board = sage.to_board(state.position)
        theirs = public(plies).checker_play(board, *state.dice, **terms(state)).moves
        after = sage.to_position(theirs[0].board) if theirs else state.position
        if plies == 1:
            ours = engine.ranked(state, [state.dice])[0][0]["equity"]
        else:
            ours, _ = engine.after_play(state, after, plies)
        if len(theirs) > 1:
            assert ours == pytest.approx(theirs[0].equity, abs=0.005), state


def test_a_double_has_the_public_equities():
    doubles = [turn._replace(is_study=True) for turn in turns() if turn.doubled]
    assert len(doubles) > 5
    for turn, (cube, *_) in zip(doubles, evaluated(doubles, level="standard"), strict=True):
        options = terms(turn.state)
        theirs = public(cube.plies).cube_action(sage.to_board(turn.state.position), **options)
        ours = cube.no_double, best_take(cube.double_take, options["beaver"])
        assert ours == pytest.approx((theirs.equity_nd, theirs.equity_dt), abs=0.01), turn


def test_our_match_equity_table_is_the_one_that_sage_plays_by():
    for away in range(2, 26):
        for opponent in range(1, 26):
            theirs = sage.sage.get_met(away, opponent, False)
            assert match_chance(away, opponent, False) == pytest.approx(theirs, abs=1e-4)
        assert match_chance(away, 1, True) == pytest.approx(
            sage.sage.get_met(away, 1, True), abs=1e-4
        )
