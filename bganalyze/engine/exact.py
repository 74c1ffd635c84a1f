"""Solves the end of a game exactly, over every roll, play and cube action of both players."""

from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from bganalyze.engine.boards import ROLL_CHANCES, SIDE, Boards, Figures, Indices, legal_plays
from bganalyze.engine.compiling import compiled
from bganalyze.engine.network import Values
from bganalyze.engine.search import Replies
from bganalyze.engine.stakes import CANNOT_DOUBLE, Ladder, with_best_cube_action
from bganalyze.equity.values import EXACT, Depth
from bganalyze.rules.cube import LEFT, RIGHT, Seat, other
from bganalyze.rules.position import BAR, CHECKERS, OFF, Position, rearmost

# Counts, and no clock, bound the work, so every machine gives the same answer. Six checkers on the
# four-point can lead to 210 positions, and seven to 330.
_MOST_FOR_A_SIDE, _MOST_PAIRS = 330, 210 * 210
_MOST_CHECKERS_IN_CONTACT = 3
_LAST_POINT_SAFE_FROM_BACKGAMMON = 18
# After the cubes come three more columns, which are cubeless: to win, and to win or lose a gammon.
# A row is a win, a gammon won, a loss, or a gammon lost, and each is minus its opposite.
_CUBELESS = np.array([[1.0, 0, 0], [1, 1, 0], [-1, 0, 0], [-1, 0, -1]])
_SETTLED = 1e-10
_DECIMALS = 7  # so that no answer depends on which table gave it
_KEYS = np.random.default_rng(0).integers(1 << 58, size=SIDE)


@lru_cache(maxsize=1024)
def _count_below(side: bytes) -> int:
    """How many sides can follow from this one at the most: those with no checker further back."""
    ways_to_place = [1]  # by how many checkers stand on the points counted so far, highest first
    for most in accumulate(side[:OFF:-1]):
        ways_to_place = list(accumulate(ways_to_place + [0] * (most + 1 - len(ways_to_place))))
    return sum(ways_to_place)


def is_solvable(position: Position) -> bool:
    if 2 * CHECKERS - position.mover[OFF] - position.opponent[OFF] <= _MOST_CHECKERS_IN_CONTACT:
        return True
    if position.has_contact or max(map(rearmost, position)) > _LAST_POINT_SAFE_FROM_BACKGAMMON:
        return False
    mover, opponent = map(_count_below, position)
    return max(mover, opponent) <= _MOST_FOR_A_SIDE and mover * opponent <= _MOST_PAIRS


class _Sides:
    """All that one player's side can come to, in order of pips. The first has borne off."""

    def __init__(self, side: bytes, can_be_hit: bool) -> None:
        points = [BAR if can_be_hit else p for p in range(BAR, OFF, -1) for _ in range(side[p])]
        placings: list[tuple[int, ...]] = [()]
        for most in points:
            placings = [(*each, p) for each in placings for p in range(min((most, *each[-1:])) + 1)]
        placed = np.array(sorted(placings, key=sum))
        self.counts: Boards = (placed[..., None] == np.arange(SIDE)).sum(axis=1, dtype=np.uint8)
        self.counts[:, OFF] += side[OFF]
        keys = self.counts @ _KEYS
        self._order = keys.argsort()
        self._keys = keys[self._order]

    def index(self, counts: Boards) -> Indices:
        return np.asarray(self._order.take(self._keys.searchsorted(counts @ _KEYS), mode="clip"))

    def holds(self, side: bytes) -> bool:
        return bool(self.counts[self.index(np.frombuffer(side, np.uint8))].tobytes() == side)


class Solution:
    """The value of every position that can follow from one, which is seen by the left player.

    It answers the questions of a `Search`, whatever depth they ask for.
    """

    def __init__(self, root: Position, ladder: Ladder) -> None:
        self.ladder, self._has_contact = ladder, root.has_contact
        self._sides = [_Sides(side, root.has_contact) for side in root]
        left, right = (len(sides.counts) for sides in self._sides)
        # By player on roll, pair of sides (left x right) and column. The left player's figures.
        self._rolling = np.zeros((2, left * right, ladder.taken.shape[1] + _CUBELESS.shape[1]))
        ends = np.hstack([ladder.payoffs[LEFT].T[[2, 1, 3, 4]], _CUBELESS])
        is_gammon = [(sides.counts[:, OFF] == 0).astype(int) for sides in self._sides]
        self._rolling[:, :right], self._rolling[:, ::right] = (
            ends[is_gammon[1]],
            ends[2:][is_gammon[0]],
        )
        moves = *self._moves(LEFT), *self._moves(RIGHT)
        cubes = ladder.taken, ladder.slopes, ladder.offsets, ladder.allows_beavers
        _solve(self._rolling, right, self._has_contact, *moves, *cubes, ROLL_CHANCES)

    def _moves(self, seat: Seat) -> tuple[Indices, Indices]:
        """The plays of each roll, as steps among the pairs of sides: from every pair if there is
        contact, and otherwise from each of the player's own sides, whatever the other is."""
        left, right = (sides.counts for sides in self._sides)
        if self._has_contact:
            pair = [np.repeat(left, len(right), axis=0), np.tile(right, (len(left), 1))]
        else:
            own, anything = self._sides[seat].counts, self._sides[other(seat)].counts[-1]
            pair = [own, np.tile(anything, (len(own), 1))][:: -1 if seat else 1]
        boards = np.hstack(pair[:: -1 if seat else 1])
        plays = legal_plays(boards)
        origins = np.repeat(self._pairs(boards, seat), np.diff(plays.starts[:: len(ROLL_CHANCES)]))
        return self._pairs(plays.boards, other(seat)) - origins, plays.starts

    def _pairs(self, boards: Boards, seat: Seat) -> Indices:
        left, right = np.split(boards, 2, axis=1)[:: -1 if seat else 1]
        return self._sides[LEFT].index(left) * len(self._sides[RIGHT].counts) + self._sides[
            RIGHT
        ].index(right)

    def covers(self, position: Position) -> bool:
        """Whether it has this position, which is seen by the left player."""
        is_held = all(map(_Sides.holds, self._sides, position))
        return is_held and (self._has_contact or not position.has_contact)

    def depth(self, plies: int) -> Depth:
        return EXACT

    def values(self, boards: Boards, seat: Seat, plies: int) -> Values:
        found = self._rolling[seat, self._pairs(boards, seat)].round(_DECIMALS)
        lead, gammon, gammon_lost = found[:, -3], found[:, -2], -found[:, -1]
        wins, losses, none = (1 + lead) / 2, (1 - lead) / 2, 0 * lead
        chances = np.stack(
            [none, gammon, wins - gammon, losses - gammon_lost, gammon_lost, none], 1
        )
        return (
            Values(-found[:, :-3], chances[:, ::-1])
            if seat
            else Values(found[:, :-3].copy(), chances)
        )

    def after(self, boards: Boards, seat: Seat, plies: int) -> tuple[Figures, Figures]:
        no_double, chances = self.values(boards, other(seat), plies)
        return -with_best_cube_action(no_double, self.ladder, other(seat)), chances[:, ::-1]

    def replies(self, board: Boards, seat: Seat) -> Replies:
        return self.search(board[None], seat)

    def search(self, boards: Boards, seat: Seat) -> Replies:
        plays = legal_plays(boards)
        equities, chances = self.after(plays.boards, seat, 1)
        by_roll = np.split(equities, plays.starts[1:-1])
        best = plays.starts[:-1, None] + np.array([each.argmax(axis=0) for each in by_roll])
        best = best.reshape(len(boards), len(ROLL_CHANCES), -1)
        cubes = np.arange(best.shape[2])
        return Replies(plays.boards[best], equities[best, cubes], chances[best[..., 0]])


@compiled
def _solve(
    rolling: Figures,
    right_sides: int,
    has_contact: bool,
    left_steps: Indices,
    left_starts: Indices,
    right_steps: Indices,
    right_starts: Indices,
    taken: Indices,
    slopes: Figures,
    offsets: Figures,
    allows_beavers: bool,
    roll_chances: NDArray[np.float64],
) -> None:
    """Fills in what rolling is worth, from the finished games back. A race needs one sweep. With
    contact a hit can lead back to an earlier pair, so it sweeps until nothing changes."""
    _, pairs, columns = rolling.shape
    before_cube, best, total = rolling.copy(), np.empty(columns), np.empty(columns)
    change = 1.0
    while change > _SETTLED:
        change = 0.0
        for index in range(2 * right_sides, 2 * pairs):
            pair, seat = divmod(index, 2)
            left, right = divmod(pair, right_sides)
            if not right:
                continue
            steps, starts = (right_steps, right_starts) if seat else (left_steps, left_starts)
            at = len(roll_chances) * (pair if has_contact else right if seat else left)
            sign = -1.0 if seat else 1.0
            total[:] = 0.0
            for roll in range(len(roll_chances)):
                best[:] = -np.inf
                for play in range(starts[at + roll], starts[at + roll + 1]):
                    after = pair + steps[play]
                    for column in range(columns):
                        best[column] = max(
                            best[column], sign * before_cube[1 - seat, after, column]
                        )
                for column in range(columns):
                    total[column] += roll_chances[roll] * best[column]
            for column in range(columns):
                equity = total[column]
                if column < taken.shape[1] and taken[seat, column] != CANNOT_DOUBLE:
                    take = slopes[seat, column] * total[taken[seat, column]] + offsets[seat, column]
                    equity = max(equity, min(take, 2 * take if allows_beavers else take, 1.0))
                if has_contact:
                    change = max(change, abs(sign * equity - before_cube[seat, pair, column]))
                rolling[seat, pair, column] = sign * total[column]
                before_cube[seat, pair, column] = sign * equity
