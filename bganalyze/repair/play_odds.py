"""How likely a person is to make a play, as a cost that adds to those of the slips."""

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
        self._known: dict[GameState, dict[tuple[int, ...], float]] = {}

    @cached_property
    def has_engine(self) -> bool:
        try:
            return self._use_engine and has_sage() and bool(load_engine(EngineName.SAGE))
        except InputError:
            return False

    def surprise(self, state: GameState, after: Position) -> float:
        if not self.has_engine or sum(after.mover) != CHECKERS or state.dice is None:
            return UNRATED_PLAY
        from bganalyze.engines.sage import shared_sage, to_board

        if state not in self._known:
            [plays] = shared_sage().ranked(state, [state.dice])
            best = plays[0]["equity"]
            odds = [(1 + (best - play["equity"]) / _TYPICAL_LOSS) ** -_FALL_OFF for play in plays]
            total = sum(odds)
            self._known[state] = {
                tuple(play["board"]): log(total / each)
                for play, each in zip(plays, odds, strict=True)
            }
        return self._known[state].get(tuple(to_board(after)), UNRATED_PLAY)
