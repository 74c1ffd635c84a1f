"""Entries that are no moves. This is all that a transcript's `check` loads of the package."""

from dataclasses import dataclass

from bganalyze.diagnostics import Code
from bganalyze.record import Entry, RollEntry, UnreadableEntry
from bganalyze.rules.dice import dice_to_play
from bganalyze.rules.game import GameState


@dataclass(slots=True)
class Unresolved(UnreadableEntry):
    """A note that fits no legal move, or more than one."""

    code: Code = Code.UNREADABLE
    state: GameState | None = None


def has_spare_steps(entry: Entry | None) -> bool:
    """In a transcript, a play whose dice are left out runs on from the play before it."""
    return isinstance(entry, RollEntry) and len(entry.play) > len(dice_to_play(entry.dice))
