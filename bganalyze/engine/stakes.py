"""What a game is played for: the score or money, the rules, and every place the cube can get to.

The networks see none of these, only what each result would be worth. So the Jacoby rule, a cube
limit and another equity table need no networks of their own.
"""

from math import asinh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.engine.boards import Figures, Indices
from bganalyze.engine.compiling import compiled
from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import DOUBLE_PASS
from bganalyze.rules.cube import LEFT, SEATS, Cube, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Win

CANNOT_DOUBLE = -1
_MULTIPLES = (2, 3, 4, 6, 8, 12, 16)  # of the cube, whose worth the networks are told
# Six redoubles in one game are too rare to move the fourth decimal.
_NO_LIMIT_BEYOND = 64
_ANY_STATE = GameState(Variant.BACKGAMMON.start, LEFT)


class Ladder(NamedTuple):
    """The cube as it is, and then every cube that can follow. Each array goes by seat and cube.

    An equity is on the scale of its own cube, so a double and a take is worth
    `slope x (no double at the cube that is taken) + offset`.
    """

    payoffs: Figures  # of the six outcomes, from winning a backgammon to losing one
    taken: Indices  # the place of the cube after a take, or CANNOT_DOUBLE
    slopes: Figures
    offsets: Figures
    allows_beavers: bool
    is_at_limit: NDArray[np.bool_]  # by cube alone
    inputs: Figures


def stakes_of(state: GameState) -> GameState:
    """The state with all but its stakes left out, so that the turns of a game compare equal."""
    _, _, cube, score, rules, crawford, *_ = state
    return _ANY_STATE._replace(cube=cube, score=score, rules=rules, crawford=crawford)


def ladder_of(stakes: GameState) -> Ladder:
    cubes = [stakes.cube]
    for cube in cubes:  # the list grows as it is read
        for seat in SEATS:
            taken = _cube_if_taken(stakes._replace(seat=seat, cube=cube))
            cubes += [taken] if taken and taken not in cubes else []
    states = [[stakes._replace(seat=seat, cube=cube) for cube in cubes] for seat in SEATS]
    taken_cubes = [[_cube_if_taken(state) for state in row] for row in states]
    scales = np.array([[take_scale(state) for state in row] for row in states])
    return Ladder(
        np.array([[payoffs(state) for state in row] for row in states]),
        np.array([[cubes.index(c) if c else CANNOT_DOUBLE for c in row] for row in taken_cubes]),
        scales[..., 0].copy(),
        scales[..., 1].copy(),
        stakes.rules.allows_beavers,
        np.array([_is_stopped_by_a_limit(state) for state in states[LEFT]]),
        np.array([[stakes_inputs(state) for state in row] for row in states]),
    )


def _cube_if_taken(state: GameState) -> Cube | None:
    if not state.may_double:
        return None
    if state.rules.is_money and not _has_a_limit(state):
        return Cube(state.cube.value, other(state.seat))  # a higher one only multiplies the figures
    # Once the cube has reached a cap on the game's points, turning it changes only its owner.
    is_capped = state.rules.within_cap(state.cube.value + 1) <= state.cube.value
    return Cube(state.cube.value, other(state.seat)) if is_capped else state.cube_if_taken


def _has_a_limit(state: GameState) -> bool:
    limits = state.rules.cube_limit, state.rules.point_cap
    return any(limit and limit < _NO_LIMIT_BEYOND * state.cube.value for limit in limits)


def _is_stopped_by_a_limit(state: GameState) -> bool:
    is_live = state.rules.is_money or state.cube.value < max(state.away)
    return is_live and state.rules.is_at_limit(state.cube)


def _worth(state: GameState, multiple: int) -> tuple[float, float]:
    """The equity of winning, and of losing, so many times the cube."""
    scale = equity_scale(state)
    win, lose = equity_scale(state, multiple * state.cube.value)
    return scale.equity(win), scale.equity(lose)


def payoffs(state: GameState) -> list[float]:
    wins, losses = zip(
        *(_worth(state, state.rules.counted(win, state.cube)) for win in Win), strict=True
    )
    return [*wins[::-1], *losses]


def take_scale(state: GameState) -> tuple[float, float]:
    """The slope and the offset that bring an equity at the doubled cube to this cube's scale."""
    win, lose = _worth(state, 2)
    return (win - lose) / 2, (win + lose) / 2


def stakes_inputs(state: GameState) -> list[float]:
    """The 19 numbers by which the networks know the stakes of the player on roll."""
    worths = [(multiple, *_worth(state, multiple)) for multiple in _MULTIPLES]
    players = state, state._replace(seat=other(state.seat))
    takers = [each._replace(seat=other(each.seat), cube=each.cube_if_taken) for each in players]
    return [
        *(asinh(2 * win / multiple) - 1 for multiple, win, _ in worths),
        *(asinh(2 * lose / multiple) + 1 for multiple, _, lose in worths),
        *(player.may_double for player in players),
        *(a.may_double and b.may_double for a, b in zip(players, takers, strict=True)),
        state.rules.counted(Win.GAMMON, state.cube) is Win.SINGLE,
    ]


def with_best_cube_action(no_double: Figures, ladder: Ladder, seat: Seat) -> Figures:
    """What a position is worth before the cube decision. It goes by board and cube."""
    cubes = ladder.taken[seat], ladder.slopes[seat], ladder.offsets[seat]
    return _with_best_cube_action(no_double, *cubes, ladder.allows_beavers)


@compiled
def _with_best_cube_action(
    no_double: Figures, taken: Indices, slopes: Figures, offsets: Figures, allows_beavers: bool
) -> Figures:
    equities = no_double.copy()
    for row in range(len(no_double)):
        for cube in range(len(taken)):
            if taken[cube] != CANNOT_DOUBLE:
                take = slopes[cube] * no_double[row, taken[cube]] + offsets[cube]
                answered = min(take, 2 * take if allows_beavers else take, DOUBLE_PASS)
                equities[row, cube] = max(no_double[row, cube], answered)
    return equities


def double_take(no_double: Figures, ladder: Ladder, seat: Seat) -> Figures:
    take = ladder.slopes[seat] * no_double[..., ladder.taken[seat]] + ladder.offsets[seat]
    return np.asarray(take)
