"""Solves a small bear-off exactly, by recursion over both sides, the cube and the score."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import Chances
from bganalyze.rules.cube import Cube, other
from bganalyze.rules.dice import ROLLS, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import BAR, CHECKERS, OFF, Position, pip_count
from bganalyze.rules.score import Win

_Values = NDArray[np.float64]

_CHANCES = np.array([ways(roll) / 36 for roll in ROLLS])
_NOBODY = bytes([CHECKERS, *[0] * BAR])
# Six redoubles in one short bear-off are too rare to move the fourth decimal.
_NO_LIMIT_BEYOND = 64


class _Stake(NamedTuple):
    """One way to score the same rolls, such as with the cube on 2 and owned by the opponent.

    Every value is a payoff to the first player, who raises it while the second lowers it.
    """

    ends: tuple[float, float, float, float]  # the first wins, wins a gammon, loses, is gammoned
    # For each player who may double: the stake after a take, and what to multiply it by.
    taken: tuple[tuple[int, int] | None, tuple[int, int] | None] = (None, None)


# The cubeless chances are three more stakes: to win, to win a gammon and to lose one.
_CUBELESS = (_Stake((1, 1, 0, 0)), _Stake((0, 1, 0, 0)), _Stake((0, 0, 0, -1)))


@lru_cache(maxsize=4096)
def _plays(side: bytes) -> list[list[bytes]]:
    """For each of the 21 rolls, the sides that it can leave."""
    alone = Position(side, _NOBODY)
    return [[after.mover for after in legal_plays(alone, roll)] for roll in ROLLS]


def _reachable(side: bytes) -> list[bytes]:
    """In order of pips, so that a play always leads to an earlier one. The first is all off."""
    seen, waiting = {side}, [side]
    while waiting:
        new = {after for plays in _plays(waiting.pop()) for after in plays} - seen
        seen |= new
        waiting += new
    return sorted(seen, key=lambda each: (pip_count(each), each))


def _moves(sides: list[bytes], index: dict[bytes, int]) -> NDArray[np.intp]:
    """By side, roll and play, the side reached. A roll with few plays repeats its first."""
    lists = [[[index[after] for after in plays] for plays in _plays(side)] for side in sides]
    most = max(len(plays) for rolls in lists for plays in rolls)
    return np.array([[p + p[:1] * (most - len(p)) for p in rolls] for rolls in lists])


def _stakes(root: GameState) -> tuple[dict[Cube, int], list[_Stake]]:
    """A stake for each place that the cube can get to."""
    rules, seats = root.rules, (root.seat, other(root.seat))
    is_endless = (
        rules.is_money and (rules.cube_limit or np.inf) >= _NO_LIMIT_BEYOND * root.cube.value
    )
    cubes, stakes = [root.cube], []
    for cube in cubes:  # the list grows as it is read
        taken: list[tuple[int, int] | None] = []
        for seat in seats:
            if not root._replace(seat=seat, cube=cube).may_double:
                taken.append(None)
                continue
            # For money, a higher cube only multiplies the same figures.
            turned = Cube(cube.value, other(seat)) if is_endless else cube.taken_by(other(seat))
            if turned not in cubes:
                cubes.append(turned)
            taken.append((cubes.index(turned), 2 if is_endless else 1))
        single = equity_scale(root, cube.value)
        gammon = equity_scale(root, cube.value * rules.counted(Win.GAMMON, cube))
        stakes.append(
            _Stake((single.win, gammon.win, single.lose, gammon.lose), (taken[0], taken[1]))
        )
    return {cube: at for at, cube in enumerate(cubes)}, [*stakes, *_CUBELESS]


class BearoffTable:
    """The value of every pair of sides that can follow from a state. Its mover is player 0."""

    def __init__(self, root: GameState) -> None:
        self.root = root
        sides = [_reachable(side) for side in root.position]
        self._index = [{side: at for at, side in enumerate(each)} for each in sides]
        self._cubes, self._stakes = _stakes(root)
        first, second = (_moves(*each) for each in zip(sides, self._index, strict=True))
        win, gammon, loss, gammon_lost = np.array([s.ends for s in self._stakes]).T[..., None]
        none_off = [np.array([not side[OFF] for side in each]) for each in sides]
        # By player on roll, first side, stake and second side.
        shape = 2, len(sides[0]), len(self._stakes), len(sides[1])
        self._rolling, self._before_cube = np.zeros(shape), np.zeros(shape)
        self._before_cube[1, 0] = np.where(none_off[1], gammon, win)
        for at in range(1, len(sides[0])):
            best = self._before_cube[1][first[at]].max(axis=1)
            self._settle(0, at, (best * _CHANCES[:, None, None]).sum(axis=0))
            self._before_cube[0, at, :, 0] = (gammon_lost if none_off[0][at] else loss)[:, 0]
            best = self._before_cube[0, at][:, second.T].min(axis=1)
            self._settle(1, at, (best * _CHANCES[:, None]).sum(axis=1))

    def _settle(self, player: int, at: int, rolling: _Values) -> None:
        """Store what rolling is worth, and what the better of rolling and doubling is."""
        self._rolling[player, at] = self._before_cube[player, at] = rolling
        sign = -1 if player else 1
        for index, stake in enumerate(self._stakes):
            if taken := stake.taken[player]:
                take = sign * taken[1] * rolling[taken[0]]
                if self.root.rules.allows_beavers:
                    take = np.minimum(take, 2 * take)
                doubled = np.minimum(take, sign * stake.ends[2 * player])
                self._before_cube[player, at, index] = sign * np.maximum(
                    sign * rolling[index], doubled
                )

    def covers(self, state: GameState) -> bool:
        root, (first, second) = self.root, state.seen_by(self.root.seat)
        terms = [(each.score, each.rules, each.crawford) for each in (state, root)]
        is_same_game = terms[0] == terms[1] and state.cube in self._cubes
        return is_same_game and first in self._index[0] and second in self._index[1]

    def before_cube(self, state: GameState) -> tuple[float, Chances]:
        """The equity and chances of the player on roll, with the best cube action."""
        values = self._values(self._before_cube, state)
        return self._equity(state, values[self._cubes[state.cube]]), self._chances(state, values)

    def no_double(self, state: GameState) -> float:
        return self._equity(state, self._values(self._rolling, state)[self._cubes[state.cube]])

    def double_take(self, state: GameState) -> float:
        taken = self._stakes[self._cubes[state.cube]].taken[state.seat != self.root.seat]
        assert taken  # the player may double
        return self._equity(state, taken[1] * self._values(self._rolling, state)[taken[0]])

    def _values(self, table: _Values, state: GameState) -> _Values:
        first, second = state.seen_by(self.root.seat)
        player = int(state.seat != self.root.seat)
        return table[player, self._index[0][first], :, self._index[1][second]]

    def _equity(self, state: GameState, payoff: float) -> float:
        equity = equity_scale(self.root, state.cube.value).equity(float(payoff))
        return _rounded(equity if state.seat == self.root.seat else -equity)

    def _chances(self, state: GameState, values: _Values) -> Chances:
        win, gammon, gammon_lost = (abs(float(value)) for value in values[-3:])
        chances = Chances(win, gammon, 0.0, gammon_lost, 0.0)
        own = chances if state.seat == self.root.seat else chances.flipped()
        return Chances(*map(_rounded, own))


def _rounded(value: float) -> float:
    """So that no answer depends on which table gave it."""
    return round(value, 7)
