"""Throws out most of a roll's plays, at a twentieth of the cost of showing them to a network.

The sieve is itself a network, of one layer, that sees only how many checkers stand on each point.
Two plays of a roll differ in a few points, so its sums are carried on from one to the next.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from bganalyze.engine.boards import SIDE, Boards, Figures, Indices, Plays
from bganalyze.engine.compiling import compiled
from bganalyze.engine.inputs import ONE, POINT_INPUTS
from bganalyze.engine.network import WEIGHTS

_WIDTH = 64
_FIXED_POINT = 256  # whole numbers add up the same in any order


class _Sieve(NamedTuple):
    of_counts: NDArray[np.int16]  # by place on the board, and the checkers there
    biases: NDArray[np.int16]
    outcomes: Figures


@cache
def _sieve() -> _Sieve:
    with np.load(WEIGHTS / "sieve.npz") as file:
        first, bias, outcomes = (file[name].astype(np.float64) for name in file)
    by_point = np.pad(first.reshape(_WIDTH, 2, SIDE - 1, 4), ((0, 0), (0, 0), (1, 0), (0, 0)))
    of_counts = np.einsum("wspi,ci->spcw", by_point, POINT_INPUTS / ONE)
    rounded = (np.rint(each * _FIXED_POINT).astype(np.int16) for each in (of_counts, bias))
    return _Sieve(next(rounded).reshape(2 * SIDE, -1, _WIDTH).copy(), next(rounded), outcomes)


def sieve_weights(payoffs: Figures) -> NDArray[np.int16]:
    """For the player who is on roll after the plays, with these payoffs."""
    weights = (_sieve().outcomes * payoffs[:, None]).sum(axis=0)
    return np.asarray(np.rint(weights * 2**10 / np.abs(weights).max(initial=1e-9)), np.int16)


def sieved(plays: Plays, weights: NDArray[np.int16], most: int) -> Plays:
    """At most so many plays of each roll: those that seem to leave the opponent worst off."""
    kept, starts = _sieved(*plays, *_sieve()[:2], weights, most)
    return Plays(plays.boards.take(kept, axis=0), starts)


@compiled
def _sieved(
    boards: Boards,
    starts: Indices,
    of_counts: NDArray[np.int16],
    biases: NDArray[np.int16],
    weights: NDArray[np.int16],
    most: int,
) -> tuple[Indices, Indices]:
    kept, kept_starts = np.empty(len(boards), np.int64), np.zeros(len(starts), np.int64)
    scores = np.zeros(len(boards), np.int64)
    sums, summed = biases.copy(), np.zeros(2 * SIDE, np.uint8)
    for roll in range(len(starts) - 1):
        first, end, at = starts[roll], starts[roll + 1], kept_starts[roll]
        count = 0
        for play in range(first, end):
            changed = 0
            for place in range(2 * SIDE if end - first > most else 0):
                changed |= (boards[play, place] != summed[place]) << place
            while changed:
                place = trailing_zeros(changed)
                changed &= changed - 1
                now, before = boards[play, place], summed[place]
                summed[place] = now
                for unit in range(_WIDTH):
                    sums[unit] += of_counts[place, now, unit] - of_counts[place, before, unit]
            score = np.int32(0)
            for unit in range(_WIDTH):
                score = np.int32(score + max(sums[unit], 0) * weights[unit])
            scores[play] = score
            # An insertion sort keeps the lowest scores.
            slot = count
            while slot and scores[kept[at + slot - 1]] > score:
                slot -= 1
            count = min(count + 1, most)
            for later in range(count - 1, slot, -1):
                kept[at + later] = kept[at + later - 1]
            if slot < most:
                kept[at + slot] = play
        kept_starts[roll + 1] = at + count
    return kept[: kept_starts[-1]], kept_starts
