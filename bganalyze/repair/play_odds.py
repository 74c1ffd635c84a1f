"""How likely a person is to make a play, as a cost that adds to those of the typos."""

from math import log

from bganalyze.engine.method import why_unratable
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

UNRATED_PLAY = 1.5  # an ordinary play, where the engine cannot say

# A play's odds against the best fall off with its loss, and slowly: people do blunder.
_TYPICAL_LOSS = 0.06
_FALL_OFF = 3.5


class PlayOdds:
    """Says how surprising it is that a person made a play. With no engine, none is."""

    def __init__(self, use_engine: bool) -> None:
        self.has_engine = use_engine
        self._known: dict[GameState, dict[Position, float]] = {}

    def surprise(self, state: GameState, after: Position) -> float:
        if not self.has_engine or state.dice is None or why_unratable(state.rules, state.score):
            return UNRATED_PLAY
        from bganalyze.engine.builtin import first_look

        if state not in self._known:
            odds = {
                play.after: (1 + play.loss / _TYPICAL_LOSS) ** -_FALL_OFF
                for play in first_look(state)
            }
            total = sum(odds.values())
            self._known[state] = {play: log(total / each) for play, each in odds.items()}
        return self._known[state].get(after, UNRATED_PLAY)
