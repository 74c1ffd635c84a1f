"""What the networks are told about a board: 112 numbers for each side, the player on roll first.

`training/board.cu` works out the same numbers, and a test holds the two together.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bganalyze.engine.boards import SIDE, Boards
from bganalyze.engine.compiling import compiled
from bganalyze.rules.position import BAR, CHECKERS, HOME, OFF

Activations: TypeAlias = NDArray[np.int16]

ONE = 1024  # the networks work in fixed point
INPUTS_A_SIDE = 112
# A set of points is a mask, with a bit for each.
_BAR_BIT = 1 << BAR
_POINT_BITS = _BAR_BIT - 2
# The four inputs of a point, by its checkers: one, two, three, and half of any more.
POINT_INPUTS = np.array(
    [[ONE * (n >= 1), ONE * (n >= 2), ONE * (n >= 3), ONE * max(n - 3, 0) // 2] for n in range(16)],
    np.int16,
)
_POINT_WORDS = POINT_INPUTS.view(np.int64)[:, 0].copy()  # all four are written at once
# What a checker on each point adds to its side's pips, pips to get home, and crossovers: a third
# of a 64-bit word for each.
_DISTANCES = np.array(
    [p + (max(p - HOME, 0) << 20) + (max(p - 1, 0) // HOME << 40) for p in range(SIDE)]
)
_THIRD = (1 << 20) - 1


def encode(boards: Boards) -> Activations:
    inputs = np.empty((len(boards), 2 * INPUTS_A_SIDE), np.int16)
    sides = inputs.reshape(-1, INPUTS_A_SIDE)
    _encode(boards.reshape(-1, SIDE), sides, sides.view(np.int64))
    return inputs


@compiled
def _encode(sides: Boards, inputs: Activations, words: NDArray[np.int64]) -> None:
    for side in range(len(sides)):
        rival = side ^ 1
        held = rival_held = blocked = distances = rear = home_points = 0
        for point in range(1, SIDE):
            count, opposing = sides[side, point], sides[rival, BAR - point]
            words[side, point - 1] = _POINT_WORDS[count]
            distances += count * _DISTANCES[point]
            held |= (count > 0) << point
            rival_held |= (opposing > 0) << point
            blocked |= (opposing > 1) << point
            rear = point if count else rear
            home_points += (point <= HOME) & (count > 1)
        last_rival = 0  # the opponent's rearmost checker, in this side's numbering
        while last_rival < BAR and not sides[rival, BAR - last_rival]:
            last_rival += 1
        pips, off = distances & _THIRD, sides[side, OFF]
        to_pass = pips - last_rival * (CHECKERS - off)
        for point in range(1, last_rival):
            to_pass += sides[side, point] * (last_rival - point)
        has_contact, blots = rear > last_rival, rival_held & ~blocked & _POINT_BITS
        shots = 0
        if has_contact and blots:
            shots = _shots(held, sides[side, BAR], _POINT_BITS & ~blocked, blots)
        inputs[side, 100] = off * (ONE // 8)
        inputs[side, 101] = (off > 0) * ONE
        inputs[side, 102] = (pips - 96) * (ONE // 64)
        inputs[side, 103] = (rear <= HOME) * ONE
        inputs[side, 104] = off % 2 * ONE
        inputs[side, 105] = rear * (ONE // 16)
        inputs[side, 106] = has_contact * ONE
        inputs[side, 107] = to_pass * (ONE // 128)
        inputs[side, 108] = (distances >> 20 & _THIRD) * (ONE // 64)
        inputs[side, 109] = (distances >> 40) * (ONE // 16)
        inputs[side, 110] = home_points**2 * (ONE // 16)
        inputs[side, 111] = shots * (ONE // 16)


@compiled
def _shots(held: int, on_bar: int, open_points: int, blots: int) -> int:
    """How many of the 36 throws can hit a blot."""
    throws, field = 0, held & _POINT_BITS
    movers = _BAR_BIT if on_bar else field
    for high in range(1, 7):
        reached = 0
        for step in range(4):
            reached |= ((_BAR_BIT if step < on_bar else field | reached) >> high) & open_points
            if not reached:
                break
        throws += reached & blots != 0
        by_high = (movers >> high) & open_points
        for low in range(1, high):
            by_low = (movers >> low) & open_points
            reached = by_high | by_low
            if on_bar < 2:
                reached |= (field | by_high) >> low if by_high else 0
                reached |= (field | by_low) >> high if by_low else 0
            throws += 2 * (reached & blots != 0)
    return throws
