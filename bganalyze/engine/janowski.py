"""Janowski's estimate of a cubeful equity from the cubeless chances, at any ladder of cubes.

With a dead cube, equity is a straight line in the winning chance. With a fully live one, it runs
straight between the points at which each player cashes. A real cube lies between the two.
"""

import numpy as np

from bganalyze.engine.boards import SIDE, Boards, Figures, Indices
from bganalyze.engine.compiling import compiled
from bganalyze.engine.network import Values
from bganalyze.engine.stakes import CANNOT_DOUBLE, Ladder
from bganalyze.rules.cube import Seat
from bganalyze.rules.position import BAR

_SHORT_RACE = 40  # pips
_TINY = 1e-9


def with_janowski(boards: Boards, learnt: Values, ladder: Ladder, seat: Seat) -> Values:
    """The learnt cube and the formula err in different ways, and their mean beats both."""
    no_double, chances = learnt
    order = slice(None, None, -1 if seat else 1)  # the player on roll first
    cubes = ladder.taken[order].copy(), ladder.slopes[order].copy(), ladder.offsets[order].copy()
    return Values(_blend(boards, no_double, chances, ladder.payoffs[seat], *cubes), chances)


@compiled
def _blend(
    boards: Boards,
    learnt: Figures,
    chances: Figures,
    payoffs: Figures,
    taken: Indices,
    slopes: Figures,
    offsets: Figures,
) -> Figures:
    cubes = len(payoffs)
    equities = learnt.copy()
    # By player and cube: the average win, and the winning chance at which that player cashes.
    wins, cashes = np.empty((2, cubes)), np.empty((2, cubes))
    is_endless = False  # a money ladder leads back to its own cubes
    for cube in range(cubes):
        is_endless |= 0 <= taken[0, cube] <= cube or 0 <= taken[1, cube] <= cube
    for row in range(len(chances)):
        efficiency = _efficiency(boards, row)
        if not efficiency:
            continue
        win = chances[row, 0] + chances[row, 1] + chances[row, 2]
        for cube in range(cubes):
            won = lost = 0.0
            for outcome in range(3):
                won += chances[row, outcome] * payoffs[cube, outcome]
                lost -= chances[row, 3 + outcome] * payoffs[cube, 3 + outcome]
            wins[0, cube] = max(won / max(win, _TINY), 1.0)
            wins[1, cube] = max(lost / max(1 - win, _TINY), 1.0)
            cashes[0, cube] = cashes[1, cube] = 1.0
        for _ in range(5 if is_endless else 1):
            for cube in range(cubes - 1, -1, -1):
                for player in range(2):
                    doubled = taken[player, cube]
                    if doubled != CANNOT_DOUBLE:
                        # After the take, equity rises from the taker's cash to a sure win.
                        start = 1 - cashes[1 - player, doubled]
                        low = -1.0 if start else -wins[1 - player, doubled]
                        passed = (1 - offsets[player, cube]) / max(slopes[player, cube], _TINY)
                        share = (passed - low) / (wins[player, doubled] - low)
                        cashes[player, cube] = min(start + (1 - start) * share, 1.0)
        for cube in range(cubes):
            top, bottom = wins[0, cube], -wins[1, cube]
            cash, drop = cashes[0, cube], min(1 - cashes[1, cube], cashes[0, cube])
            high, low = (1.0 if cash < 1 else top), (-1.0 if drop else bottom)
            if win > cash:
                live = high + (top - high) * (win - cash) / max(1 - cash, _TINY)
            elif win < drop:
                live = bottom + (low - bottom) * win / drop
            else:
                live = low + (high - low) * (win - drop) / max(cash - drop, _TINY)
            dead = bottom + (top - bottom) * win
            equities[row, cube] = (learnt[row, cube] + dead + efficiency * (live - dead)) / 2
    return equities


@compiled
def _efficiency(boards: Boards, row: int) -> float:
    """How far the cube is from dead to live, or 0 in a race too short for the formula."""
    pips = rear = their_rear = 0
    for point in range(1, SIDE):
        pips += point * boards[row, point]
        rear = point if boards[row, point] else rear
        their_rear = point if boards[row, SIDE + point] else their_rear
    if rear + their_rear > BAR:
        return 0.68
    return min(0.55 + pips / 800, 0.7) if pips >= _SHORT_RACE else 0.0
