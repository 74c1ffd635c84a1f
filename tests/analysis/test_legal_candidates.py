"""The plays that an engine ranks are the legal ones: no more, and no fewer."""

from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bganalyze.engines.evaluation import Turn
from bganalyze.repair.play_odds import PlayOdds
from bganalyze.rules.cube import LEFT, Cube
from bganalyze.rules.dice import ROLLS
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import BAR, Position, side_with
from bganalyze.rules.score import Rules
from tests.analysis.rating import evaluated
from tests.helpers import needs_gnubg

sage = pytest.importorskip("bganalyze.engines.sage")

# Ann's last checker is on her 4-point. With 52 she must play both dice, and so must hit.
MUST_HIT = Position(side_with({4: 1}), side_with({23: 1, 3: 2}))


def for_money(position, dice=None):
    return GameState(position, LEFT, Cube(), (0, 0), Rules(0), dice=dice)


def assert_sage_ranks_the_legal_plays(position):
    rankings = sage.shared_sage().ranked(for_money(position), ROLLS)
    for roll, plays in zip(ROLLS, rankings, strict=True):
        offered = sorted(sage.to_position(play["board"]) for play in plays)
        assert offered == sorted(legal_plays(position, roll)), (position, roll)


def test_every_last_checker_in_front_of_a_blot_or_a_point():
    for own, theirs, count in product(range(2, 13), range(1, 12), (1, 2)):
        if theirs < own:
            position = Position(side_with({own: 1}), side_with({BAR - theirs: count, 1: 2}))
            assert_sage_ranks_the_legal_plays(position)


@st.composite
def contact_positions(draw):
    reach = draw(st.sampled_from([4, 6, 9, BAR]))
    checkers = draw(st.sampled_from([1, 2, 3, 4, 15]))
    mover = Counter(draw(st.lists(st.integers(1, reach), min_size=1, max_size=checkers)))
    free = st.sampled_from([point for point in range(min(reach + 1, BAR)) if not mover[point]])
    held = draw(st.dictionaries(free, st.integers(1, 2), min_size=1, max_size=7))
    return Position(side_with(mover), side_with({BAR - point: n for point, n in held.items()}))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(contact_positions())
def test_sage_and_the_move_generator_agree(position):
    assert_sage_ranks_the_legal_plays(position)


def test_repair_is_not_surprised_by_a_forced_hit():
    [after] = legal_plays(MUST_HIT, (5, 2))
    assert PlayOdds(use_engine=True).surprise(for_money(MUST_HIT, (5, 2)), after) == 0


@pytest.mark.parametrize("engine", ["sage", pytest.param("gnubg", marks=needs_gnubg)])
def test_a_forced_hit_with_the_last_checker_is_the_only_candidate(engine):
    [after] = legal_plays(MUST_HIT, (5, 2))
    turn = Turn(for_money(MUST_HIT, (5, 2)), False, played=after, ranks_plays=True)
    [evaluation] = evaluated([turn], engine)
    assert {candidate.after for candidate in evaluation.play.candidates} <= {after}


def test_a_position_with_a_forced_hit_is_shown(run):
    result = run("show", "XGID=--a-A-----------------b---:0:0:1:52:0:0:0:3:10", "--analyze")
    assert "4/2* 2/off" in result.stdout
