"""What a written roll does to the board, allowing for exporters' habits."""

from collections.abc import Sequence

from bganalyze.record import Entry, NoPlay, ResignationEntry, ResultEntry, RollEntry
from bganalyze.rules.legality import is_half_played, readings
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.play import as_written
from bganalyze.rules.position import Position


def position_after(before: Position, roll: RollEntry) -> Position | None:
    """The board after a roll, or None if its play is an error."""
    if roll.illegal_board:
        return roll.illegal_board.with_checkers(sum(before.mover))
    if meant := readings(before, roll.dice, roll.play):
        return meant[0]
    if roll.stands:
        return as_written(before, roll.play)
    return omitted_play(before, roll)


def omitted_play(before: Position, roll: RollEntry) -> Position | None:
    """The board after a forced play that the exporter did not write."""
    if roll.play or roll.no_play is NoPlay.DANCE:
        return None
    plays = legal_plays(before, roll.dice)
    return next(iter(plays)) if len(plays) == 1 else None


def unplayed_at_the_end(before: Position, entries: Sequence[Entry], index: int) -> bool:
    """Whether a resignation cut this turn short.

    Exporters then write the dice alone, the steps made so far, or a dance.
    """
    roll = entries[index]
    later = (entries[at] for at in range(index + 1, len(entries)))
    ending = next((entry for entry in later if type(entry) is not ResignationEntry), None)
    if not isinstance(roll, RollEntry) or not isinstance(ending, ResultEntry | None):
        return False
    is_resigned = index + 1 < len(entries)
    if roll.play:
        return is_resigned and is_half_played(before, roll.dice, roll.play)
    has_won = ending is not None and ending.seat == roll.seat
    return roll.no_play is not NoPlay.DANCE or (is_resigned and not has_won)
