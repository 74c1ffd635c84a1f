"""The chance of winning once both sides are home, which a table gives far better than a network.

Each side's rolls are counted as if the other were not there. That is all but exact.
"""

from functools import cache
from math import comb
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bganalyze.engine.boards import SIDE, Boards, Figures
from bganalyze.engine.compiling import compiled
from bganalyze.rules.position import CHECKERS, HOME

TABLE = Path(__file__).with_name("weights") / "bearoffs.npz"
CERTAIN = 2**16 - 1
NOT_HOME = -1
_WAYS = np.array([[comb(n, k) for k in range(HOME + 1)] for n in range(CHECKERS + HOME)])


@cache
def _table() -> NDArray[np.uint16]:
    with np.load(TABLE) as file:
        return np.asarray(file["within"])


def winning_chances(boards: Boards) -> Figures:
    """Of the player on roll, or NOT_HOME."""
    return _winning_chances(boards, _table())


@compiled
def _winning_chances(boards: Boards, within: NDArray[np.uint16]) -> Figures:
    wins = np.empty(len(boards))
    for row in range(len(boards)):
        own, theirs = place_of(boards, row, np.int64(0)), place_of(boards, row, np.int64(SIDE))
        if own <= 0 or theirs <= 0:  # a finished game needs no table
            wins[row] = NOT_HOME
            continue
        total = 0.0
        for rolls in range(1, within.shape[1]):
            needs_them = float(within[own, rolls]) - within[own, rolls - 1]
            total += needs_them * (CERTAIN - within[theirs, rolls - 1])
        wins[row] = total / CERTAIN**2
    return wins


@compiled
def place_of(boards: Boards, row: int, side: int | np.int64) -> int:
    """The row of the table for the side that starts at this column, or NOT_HOME."""
    place = checkers = 0
    for point in range(1, HOME + 1):
        checkers += boards[row, side + point]
        place += _WAYS[checkers + point - 1, point]
    return place if checkers + boards[row, side] == CHECKERS else NOT_HOME
