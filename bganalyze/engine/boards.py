"""Positions as rows of an array, and every legal play from them.

A board is the 26 counts of the player on roll, and then the opponent's. `rules/plays.py` defines
legal play, and a property test holds this faster generator to it.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bganalyze.engine.compiling import compiled
from bganalyze.rules.dice import ROLLS, ways
from bganalyze.rules.position import BAR, CHECKERS, HOME, OFF, Position

Boards: TypeAlias = NDArray[np.uint8]
Figures: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

SIDE = BAR + 1
ALL_ROLLS: Indices = np.array(ROLLS, np.int64)
ROLL_CHANCES: Figures = np.array([ways(roll) / 36 for roll in ROLLS])

# Fifteen loose checkers can play a doublet in 3,060 ways, and part of it in 815 more.
_MOST_STAGES = 4000
# A play's key is the sum of these for what it changes. Row 0 is for a checker, and row 1 for a hit.
_KEYS = np.random.default_rng(0).integers(1 << 57, size=(2, SIDE))


class Plays(NamedTuple):
    """The plays of board b and roll r are `boards[starts[i]:starts[i + 1]]`, i = b x rolls + r."""

    boards: Boards  # with the other player on roll
    starts: Indices


def to_boards(positions: Iterable[Position]) -> Boards:
    counts = bytearray().join(side for position in positions for side in position)
    return np.frombuffer(counts, np.uint8).reshape(-1, 2 * SIDE)


def to_position(board: Boards) -> Position:
    counts = board.tobytes()
    return Position(counts[:SIDE], counts[SIDE:])


def legal_plays(boards: Boards, rolls: Indices = ALL_ROLLS) -> Plays:
    """Each distinct play of each roll, high die first. A dance is one play, which is also
    all that a finished game has, so that a search need not treat it apart."""
    return Plays(*_legal_plays(boards, rolls))


@compiled
def distinct(boards: Boards) -> tuple[Indices, Indices]:
    """The first row of each different board, and for every row its place among those.

    Dances, wasted dice and transpositions make an eighth of a search's boards repeats.
    """
    keys, places = np.zeros(len(boards), np.int64), np.empty(len(boards), np.int64)
    firsts, slots = np.empty_like(places), np.full(2 * len(boards) + 1, -1)
    count = 0
    for row in range(len(boards)):
        for point in range(SIDE):
            keys[row] += boards[row, point] * _KEYS[0, point]
            keys[row] += boards[row, SIDE + point] * _KEYS[1, point]
        slot = keys[row] % len(slots)
        while slots[slot] >= 0 and keys[firsts[slots[slot]]] != keys[row]:
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], firsts[count] = count, row
            count += 1
        places[row] = slots[slot]
    return firsts[:count], places


@compiled
def _legal_plays(boards: Boards, rolls: Indices) -> tuple[Boards, Indices]:
    # The stages of one play: the board so far, its key, and the point that was last moved from.
    stages = np.empty((_MOST_STAGES, 2 * SIDE), np.uint8)
    keys, origins = np.zeros(_MOST_STAGES, np.int64), np.full(_MOST_STAGES, BAR, np.int64)
    plays = np.empty((_MOST_STAGES + 32 * len(boards) * len(rolls), 2 * SIDE), np.uint8)
    starts = np.zeros(len(boards) * len(rolls) + 1, np.int64)
    count = 0
    for index in range(len(starts) - 1):
        board, roll = divmod(index, len(rolls))
        for point in range(2 * SIDE):
            stages[0, point] = boards[board, point]
        high, low = rolls[roll, 0], rolls[roll, 1]
        is_over = stages[0, SIDE + OFF] == CHECKERS
        first, end = (0, 1) if is_over else _play_roll(stages, keys, origins, high, low)
        if count + end > len(plays):
            plays = _enlarged(plays)
        for stage in range(first, end):
            if high != low and _is_repeated(keys, first, stage):
                continue
            for point in range(SIDE):
                plays[count, point] = stages[stage, SIDE + point]
                plays[count, SIDE + point] = stages[stage, point]
            count += 1
        starts[index + 1] = count
    return plays[:count], starts


@compiled
def _enlarged(boards: Boards) -> Boards:
    larger = np.empty((2 * len(boards), 2 * SIDE), np.uint8)
    for row in range(len(boards)):
        for point in range(2 * SIDE):
            larger[row, point] = boards[row, point]
    return larger


@compiled
def _is_repeated(keys: Indices, first: int, stage: int) -> bool:
    is_repeated = False
    for earlier in range(first, stage):
        is_repeated |= keys[earlier] == keys[stage]
    return is_repeated


@compiled
def _play_roll(
    stages: Boards, keys: Indices, origins: Indices, high: int, low: int
) -> tuple[int, int]:
    """Plays the roll from stage 0, and gives the range of the stages that are whole plays."""
    zero, one = np.int64(0), np.int64(1)  # numba would compile a function anew for each literal
    after_high = _play_die(stages, keys, origins, zero, one, one, high)
    if high == low:
        first, end, longer = zero, one, after_high
        for dice_left in range(3, -1, -1):
            if longer == end:
                break
            first, end = end, longer
            if dice_left:
                longer = _play_die(stages, keys, origins, first, end, end, high)
        return int(first), int(end)
    after_low = _play_die(stages, keys, origins, zero, one, after_high, low)
    end = _play_die(stages, keys, origins, one, after_high, after_low, low)
    end = _play_die(stages, keys, origins, after_high, after_low, end, high)
    # As many dice as possible must be played, and if only one can be, the larger.
    if end > after_low:
        return int(after_low), int(end)
    if after_high > 1:
        return 1, int(after_high)
    return (1, int(after_low)) if after_low > 1 else (0, 1)


@compiled
def _play_die(
    stages: Boards,
    keys: Indices,
    origins: Indices,
    first: np.int64,
    last: np.int64,
    end: np.int64,
    die: int,
) -> np.int64:
    """Adds, from `end` on, each way to play a die from the stages `first` up to `last`.

    Any play can be made from the back to the front, so no step starts behind the one before it.
    """
    for stage in range(first, last):
        rear = BAR
        while rear > OFF and not stages[stage, rear]:
            rear -= 1
        for origin in range(min(rear, origins[stage]), BAR - 1 if rear == BAR else OFF, -1):
            if not stages[stage, origin]:
                continue
            target = max(origin - die, OFF)
            opposing = stages[stage, SIDE + BAR - target] if target else 0
            may_bear_off = rear <= HOME and origin in (die, rear)
            if opposing > 1 or not (target or may_bear_off):
                continue
            for point in range(2 * SIDE):
                stages[end, point] = stages[stage, point]
            stages[end, origin] -= 1
            stages[end, target] += 1
            origins[end], keys[end] = origin, keys[stage] + _KEYS[0, target] - _KEYS[0, origin]
            if opposing:
                stages[end, SIDE + BAR - target] = 0
                stages[end, SIDE + BAR] += 1
                keys[end] += _KEYS[1, target]
            end += 1
    return end
