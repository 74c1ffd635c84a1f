"""Looks ahead by whole rolls. An n-ply value is the mean, over the 21 rolls, of the (n-1)-ply value
after the best play, and 1-ply is a network's own opinion.

The 21 rolls have some 400 plays. In one search the sieve keeps a few for each roll, the small
network ranks those, and the medium one values the best. That search is the 2-ply equity of the play
that led there, the next cube decision, and the luck of the next roll. A 3-ply value takes 21 more.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from bganalyze.engine.boards import (
    ROLL_CHANCES,
    SIDE,
    Boards,
    Figures,
    Indices,
    Plays,
    distinct,
    legal_plays,
)
from bganalyze.engine.compiling import compiled
from bganalyze.engine.inputs import ONE, POINT_INPUTS
from bganalyze.engine.janowski import with_janowski
from bganalyze.engine.network import WEIGHTS, Values, network
from bganalyze.engine.stakes import CANNOT_DOUBLE, Ladder, double_take, with_best_cube_action
from bganalyze.equity.values import Depth, ply
from bganalyze.rules.cube import Seat, other

_SIEVED = 5
# Of each roll's plays, so many that are this near to the best are shortlisted. Further ahead, each
# is one of hundreds in a mean, and fewer will do.
_SHORTLIST, _SHORTLIST_FURTHER_AHEAD = (3, 0.04), (2, 0.02)
_OTHER_CUBE = 0.75  # the share of that reach which a play loses if it is good only after a double
# Where the opponent will cash whatever is played, the play that would be best otherwise is chosen.
_TIE_BREAK = 0.001
_NEAR_A_DOUBLE = 0.15
_SEARCHES_AT_ONCE = 32  # more would not stay in the processor's cache


class Replies(NamedTuple):
    """The best play of each roll, at 1-ply. Arrays go by board and roll, and are the mover's."""

    boards: Boards  # after the play, for each cube of the ladder
    equities: Figures  # for each cube
    chances: Figures

    def mean(self) -> Values:
        return Values(_over_rolls(self.equities), _over_rolls(self.chances))


def _over_rolls(figures: Figures) -> Figures:
    return np.asarray((figures * ROLL_CHANCES[:, None]).sum(axis=1))


class Search:
    """Values at one game's stakes. Each depends on its board alone, and not on the others asked."""

    def __init__(self, ladder: Ladder) -> None:
        self.ladder = ladder
        self._small, self._medium = network("small"), network("medium")
        self._heads = self._medium.heads(ladder)
        # Plays are shortlisted for the cube as it is, and as either player might turn it.
        self._small_heads = self._small.heads(ladder, cubes=1 + max(0, *ladder.taken[:, 0]))
        self._sieves = [sieve_weights(payoffs[0]) for payoffs in ladder.payoffs]
        self._kept: dict[tuple[bytes, Seat], Replies] = {}

    def depth(self, plies: int) -> Depth:
        return ply(plies)

    def values(self, boards: Boards, seat: Seat, plies: int) -> Values:
        if plies == 1:
            learnt = self._medium.values(boards, self._heads[seat])
            return with_janowski(boards, learnt, self.ladder, seat)
        found = [self._deepened(self.replies(board, seat), seat, plies) for board in boards]
        return Values(*map(np.concatenate, zip(*found, strict=True)))

    def replies(self, board: Boards, seat: Seat) -> Replies:
        """The search of one board, which is kept for its other uses."""
        key = board.tobytes(), seat
        if key not in self._kept:
            self._kept[key] = self._search(board[None], seat, _SHORTLIST)
        return self._kept[key]

    def search(self, boards: Boards, seat: Seat) -> Replies:
        """A board that comes twice, as after a dance, is searched once."""
        firsts, rows = distinct(np.ascontiguousarray(boards))  # or numba compiles it a second time
        parts = np.array_split(boards[firsts], -(-len(firsts) // _SEARCHES_AT_ONCE))
        found = [self._search(part, seat, _SHORTLIST_FURTHER_AHEAD) for part in parts]
        return Replies(*(np.concatenate(each)[rows] for each in zip(*found, strict=True)))

    def _search(self, boards: Boards, seat: Seat, shortlist: tuple[int, float]) -> Replies:
        opponent = other(seat)
        plays = sieved(legal_plays(boards), self._sieves[opponent], _SIEVED)
        ranks = self._small.values(plays.boards, self._small_heads[opponent]).no_double
        kept, slots = _shortlist(ranks, plays.starts, *shortlist)
        shortlisted, slots = plays.boards[kept], slots.reshape(len(boards), len(ROLL_CHANCES), -1)
        no_double, chances = self.values(shortlisted, opponent, 1)
        theirs = with_best_cube_action(no_double, self.ladder, opponent)
        choices = (theirs + _TIE_BREAK * no_double)[slots].argmin(axis=2)
        best = np.take_along_axis(slots, choices, axis=2)
        equities = -theirs[best, np.arange(theirs.shape[1])]
        return Replies(shortlisted[best], equities, chances[best[..., 0], ::-1])

    def _deepened(self, replies: Replies, seat: Seat, plies: int) -> Values:
        """The values, at this depth, of the boards that were searched."""
        shallow = replies.mean()
        if plies == 2:
            return shallow
        best = replies.boards[:, :, 0]
        deep = self.after(best.reshape(-1, best.shape[2]), seat, plies - 1)
        equities, chances = (each.reshape(*best.shape[:2], -1) for each in deep)
        if (taken := self.ladder.taken[seat, 0]) != CANNOT_DOUBLE:
            # After a take another play may be best, as when gammons no longer count.
            gain = double_take(shallow.no_double, self.ladder, seat) - shallow.no_double
            others = replies.boards[:, :, taken]
            differs = (others != best).any(axis=2) & (gain[:, :1] > -_NEAR_A_DOUBLE)
            if differs.any():
                equities[differs, taken] = self.after(others[differs], seat, plies - 1)[0][:, taken]
        return Values(_over_rolls(equities), _over_rolls(chances))

    def after(self, boards: Boards, seat: Seat, plies: int) -> tuple[Figures, Figures]:
        """The equities and chances of the player who has just left these boards."""
        opponent = other(seat)
        if plies == 1:
            no_double, chances = self.values(boards, opponent, 1)
        else:
            no_double, chances = self._deepened(self.search(boards, opponent), opponent, plies)
        return -with_best_cube_action(no_double, self.ladder, opponent), chances[:, ::-1]


@compiled
def _shortlist(
    ranks: Figures, starts: Indices, most: int, within: float
) -> tuple[Indices, Indices]:
    """The plays worth a closer look, and for each roll `most` places in that list.

    `ranks` are the opponent's equities after each play, at each cube that matters.
    """
    slots = np.empty((len(starts) - 1, most), np.int64)
    kept, regrets = np.empty(slots.size, np.int64), np.full(len(ranks), np.inf)
    count = 0
    for roll in range(len(slots)):
        first, end = starts[roll], starts[roll + 1]
        for cube in range(ranks.shape[1]):
            least, handicap = np.inf, _OTHER_CUBE * within if cube else 0.0
            for play in range(first, end):
                least = min(least, ranks[play, cube])
            for play in range(first, end):
                regrets[play] = min(regrets[play], ranks[play, cube] - least + handicap)
        for slot in range(most):
            best = first
            for play in range(first, end):
                best = play if regrets[play] < regrets[best] else best
            if regrets[best] <= within:
                kept[count], regrets[best] = best, np.inf
                count += 1
            slots[roll, slot] = count - 1
    return kept[:count], slots


# Throws out most of a roll's plays, at a twentieth of the cost of showing them to a network. The
# sieve is itself a network, of one layer, that sees only how many checkers stand on each point. Two
# plays of a roll differ in a few points, so its sums are carried on from one to the next.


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
