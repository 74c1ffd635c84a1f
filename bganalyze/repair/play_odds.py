"""How likely a person is to make a play, as a cost that adds to those of the typos."""

from functools import cached_property
from math import log

from bganalyze.engines.method import EngineName, has_sage, load_engine
from bganalyze.errors import InputError
from bganalyze.rules.game import GameState
from bganalyze.rules.position import CHECKERS, Position

UNRATED_PLAY = 1.5  # an ordinary play, where the engine cannot say

# A play's odds against the best fall off with its loss, and slowly: people do blunder.
_TYPICAL_LOSS = 0.06
_FALL_OFF = 3.5


class PlayOdds:
    """Says how surprising it is that a person made a play. With no engine, none is."""

    def __init__(self, use_engine: bool) -> None:
        self._use_engine = use_engine
        self._known: dict[GameState, dict[Position, float]] = {}

    @cached_property
    def has_engine(self) -> bool:
        try:
            return self._use_engine and has_sage() and bool(load_engine(EngineName.SAGE))
        except InputError:
            return False

    def surprise(self, state: GameState, after: Position) -> float:
        if not self.has_engine or sum(after.mover) != CHECKERS or state.dice is None:
            return UNRATED_PLAY
        from bganalyze.engines.sage import shared_sage

        if state not in self._known:
            equities = shared_sage().equities(state, state.dice)
            best = max(equities.values())
            odds = {
                play: (1 + (best - equity) / _TYPICAL_LOSS) ** -_FALL_OFF
                for play, equity in equities.items()
            }
            total = sum(odds.values())
            self._known[state] = {play: log(total / each) for play, each in odds.items()}
        return self._known[state].get(after, UNRATED_PLAY)
