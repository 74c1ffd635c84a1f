"""Match-winning chances (MWC) at a score, and their exchange with equity."""

import pkgutil
from functools import cache, lru_cache
from typing import NamedTuple

from bganalyze.rules.cube import CENTRED
from bganalyze.rules.game import GameState
from bganalyze.rules.score import MONEY, Rules, Win

LONGEST_AWAY = 25
MONEY_TAKE_POINT = 0.25
# How a game with no cube ends: the shares of single games, gammons and backgammons.
_CUBELESS_WINS = {Win.SINGLE: 0.73, Win.GAMMON: 0.26, Win.BACKGAMMON: 0.01}


@cache
def equity_table(name: str) -> list[list[float]]:
    text = pkgutil.get_data("bganalyze.equity", name) or b""
    rows = (line.split() for line in text.decode().splitlines() if not line.startswith("#"))
    return [[float(chance) for chance in row] for row in rows]


@cache
def _cubeless_chance(away: int, opponent_away: int) -> float:
    if away <= 0 or opponent_away <= 0:
        return float(away <= 0)
    return sum(
        share / 2 * _cubeless_chance(*score)
        for points, share in _CUBELESS_WINS.items()
        for score in ((away - points, opponent_away), (away, opponent_away - points))
    )


def match_chance(
    away: int, opponent_away: int, is_post_crawford: bool, rules: Rules = MONEY
) -> float:
    """Before a game. A match with no cube, or without the Crawford rule, has a table of its own."""
    if min(away, opponent_away) <= 0 or rules.is_at_limit(CENTRED):
        return _cubeless_chance(away, opponent_away)
    usual = equity_table("kazaross_xg2.txt")
    if 1 in (away, opponent_away) and (is_post_crawford or not rules.crawford):
        return usual[-1][away - 1] if opponent_away == 1 else 1 - usual[-1][opponent_away - 1]
    return (usual if rules.crawford else equity_table("no_crawford.txt"))[away - 1][
        opponent_away - 1
    ]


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
    rules = state.rules
    return _scale(state.away, rules.within_cap(cube or state.cube.value), rules)


@lru_cache(maxsize=4096)
def _scale(aways: tuple[int, int], points: int, rules: Rules) -> EquityScale:
    if rules.is_money:
        return EquityScale(points, -points)
    away, opponent_away = aways
    is_post_crawford = 1 in aways  # as is whatever follows a game at match point
    return EquityScale(
        match_chance(away - points, opponent_away, is_post_crawford, rules),
        match_chance(away, opponent_away - points, is_post_crawford, rules),
    )


def take_point(state: GameState) -> float:
    """The winning chances that the mover's opponent needs to take, with no gammons or recube."""
    passed = equity_scale(state).win
    doubler_wins, taker_wins = equity_scale(state, state.cube_if_taken.value)
    swing = doubler_wins - taker_wins
    return (doubler_wins - passed) / swing if swing else MONEY_TAKE_POINT
