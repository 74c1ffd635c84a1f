"""Match-winning chances (MWC) at a score, and their exchange with equity."""

import pkgutil
from functools import cache
from typing import NamedTuple

from bganalyze.rules.game import GameState

LONGEST_AWAY = 25
MONEY_TAKE_POINT = 0.25


@cache
def _table() -> list[list[float]]:
    text = pkgutil.get_data("bganalyze.equity", "kazaross_xg2.txt") or b""
    rows = (line.split() for line in text.decode().splitlines() if not line.startswith("#"))
    return [[float(chance) for chance in row] for row in rows]


def match_chance(away: int, opponent_away: int, is_post_crawford: bool) -> float:
    if away <= 0 or opponent_away <= 0:
        return float(away <= 0)
    if is_post_crawford and opponent_away == 1:
        return _table()[-1][away - 1]
    if is_post_crawford and away == 1:
        return 1 - _table()[-1][opponent_away - 1]
    return _table()[away - 1][opponent_away - 1]


class EquityScale(NamedTuple):
    """What the mover has after winning or losing a single game: MWC, or points for money.

    Equity is the scale on which those two are +1 and -1.
    """

    win: float
    lose: float

    @property
    def per_equity(self) -> float:
        return (self.win - self.lose) / 2

    def value(self, equity: float) -> float:
        return self.lose + (equity + 1) * self.per_equity

    def equity(self, value: float) -> float:
        # Far ahead in a long match, the table's five decimals can make the two outcomes equal.
        return (value - self.lose) / self.per_equity - 1 if self.per_equity else 0.0


def equity_scale(state: GameState, cube: int | None = None) -> EquityScale:
    """The stakes of this game, with the cube as it is or on another value."""
    cube = cube or state.cube.value
    if state.rules.is_money:
        return EquityScale(cube, -cube)
    away, opponent_away = state.away
    # Whatever follows a game at match point is past the Crawford game. The table assumes the rule,
    # as the engines do, even in a match that is played without it.
    is_post_crawford = 1 in state.away
    return EquityScale(
        match_chance(away - cube, opponent_away, is_post_crawford),
        match_chance(away, opponent_away - cube, is_post_crawford),
    )


def take_point(state: GameState) -> float:
    """The winning chances that the mover's opponent needs to take, with no gammons or recube."""
    passed = equity_scale(state).win
    doubler_wins, taker_wins = equity_scale(state, state.cube_if_taken.value)
    swing = doubler_wins - taker_wins
    return (doubler_wins - passed) / swing if swing else MONEY_TAKE_POINT
