"""The shared 2-ply and the sampled 3-ply, against Sage's own search."""

from collections import Counter

import pytest

from bganalyze.engines.evaluator import ROLL_SETS
from bganalyze.equity.values import ply
from bganalyze.rules.dice import FACES, ROLLS, is_opening_roll, ways
from bganalyze.rules.game import GameState

sage = pytest.importorskip("bganalyze.engines.sage")

HOLDING = "XGID=---BbBBbB-B-bC---Bcd-a-a--"
# The mover may double, and is close to it; or the opponent is close, after the mover's play.
CLOSE_CUBE = GameState.from_id(f"{HOLDING}:0:0:1:00:0:0:0:3:10")
FACING_A_CUBE = CLOSE_CUBE.turned_to(1 - CLOSE_CUBE.seat)
STATES = {
    "a close cube": CLOSE_CUBE,
    "facing a cube": FACING_A_CUBE,
    "the Crawford game": GameState.from_id(f"{HOLDING}:0:0:1:00:4:2:1:5:10"),
    "a cash under the Jacoby rule": GameState.from_id(f"{HOLDING}:0:0:1:00:0:0:3:0:10"),
    "a race that is a pass": GameState.from_id(
        "XGID=-CCCBBB-----------eee-----:0:0:1:00:0:0:0:0:10"
    ),
}


def test_the_sets_of_rolls_hold_each_roll_once():
    assert sorted(roll for rolls in ROLL_SETS for roll in rolls) == sorted(ROLLS)


@pytest.mark.parametrize("rolls", ROLL_SETS, ids=str)
def test_a_set_of_rolls_favours_no_face(rolls):
    faces = Counter(die for roll in rolls for die in roll * ways(roll))
    assert faces == dict.fromkeys(FACES, 2)


@pytest.mark.parametrize("name", STATES)
def test_a_sample_of_every_roll_is_sages_3_ply(name):
    engine, state = sage.shared_sage(), STATES[name]._replace(dice=(2, 1))
    after = engine.best_play(state, state.dice)
    sampled = engine.sampled_play(state, after, len(ROLL_SETS))
    assert sampled.equity == pytest.approx(engine.play(state, after, ply(3)).equity, abs=0.01)


def test_three_rolls_take_a_cube_most_of_the_way_from_2_ply_to_3_ply():
    engine = sage.shared_sage()
    shallow, deep = (engine.cube(CLOSE_CUBE, ply(plies)).double_take for plies in (2, 3))
    assert abs(engine.sampled_cube(CLOSE_CUBE, 1).double_take - deep) < abs(shallow - deep) / 2


@pytest.mark.parametrize("sets", [1, 2, 3])
def test_a_sample_never_makes_a_race_too_good_to_double(sets):
    assert sage.shared_sage().sampled_cube(STATES["a race that is a pass"], sets).no_double < 1


@pytest.mark.parametrize("name", [*STATES, "the opening"])
def test_luck_averages_to_nothing(name):
    state = STATES.get(name, GameState.start())
    rolls = [roll for roll in ROLLS if is_opening_roll(roll) or not state.is_opening]
    luck = [
        ways(roll) * sage.shared_sage().luck(state._replace(dice=roll), ply(1)) for roll in rolls
    ]
    assert sum(luck) / 36 == pytest.approx(0, abs=0.003)
