"""Notes typed in shorthand. Unlike a transcript, they cannot be read without following the game.

`heading`, `layout` and `notes` turn lines into notes. `plays` finds the legal plays that a note
fits, `moves` takes one reading of a game past one note, `games` picks among the readings, and
`reader` keeps the score. This module is all that a transcript's `check` loads of the package.
"""

from bganalyze.record import Entry, RollEntry
from bganalyze.rules.dice import dice_to_play

# The `Record.format` of notes. It is not in the registry, because only the user can ask for it.
SHORTHAND = "shorthand"


def has_spare_steps(entry: Entry | None) -> bool:
    """In a transcript, a play whose dice are left out runs on from the play before it."""
    return isinstance(entry, RollEntry) and len(entry.play) > len(dice_to_play(entry.dice))
