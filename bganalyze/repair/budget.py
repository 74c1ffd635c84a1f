"""Bounds a search by the moves that it tries, so that every machine gives the same answer."""

from collections.abc import Sequence

from bganalyze.record import Entry
from bganalyze.repair.supplied import follow_supplied
from bganalyze.rules.game import GameState

_COPIES_A_MOVE = 200  # copying so many entries for a trial takes as long as trying one


class OverBudgetError(Exception):
    pass


class Budget:
    def __init__(self, moves: int) -> None:
        self._left = moves

    def spend(self, moves: int) -> None:
        self._left -= moves
        if self._left < 0:
            raise OverBudgetError

    def follow(self, entries: Sequence[Entry], known: Sequence[GameState]) -> list[GameState]:
        """`follow_supplied`, at its cost."""
        states = follow_supplied(entries, known)
        self.spend(len(states) - len(known) + 1 + len(entries) // _COPIES_A_MOVE)
        return states
