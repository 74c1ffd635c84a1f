"""Reads a file of any format."""

from bganalyze.formats import limits
from bganalyze.formats.registry import format_in
from bganalyze.formats.rulings import mark_rulings
from bganalyze.record import BeaverEntry, DoubleEntry, GameRecord, Record


def read_records(data: bytes, encoding: str | None = None) -> list[Record]:
    """Every match in a file. Raises `UnreadableError` if there is none to read."""
    limits.refuse_above(limits.FILE_BYTES, len(data), "the size of this file in bytes")
    records = format_in(data).read(data, encoding)
    for game in (game for record in records for game in record.games):
        _refuse_an_endless_game(game)
    return list(map(mark_rulings, records))


def _refuse_an_endless_game(game: GameRecord) -> None:
    kinds = list(map(type, game.entries))
    doubles, where = kinds.count(DoubleEntry) + kinds.count(BeaverEntry), f"in game {game.number}"
    limits.refuse_above(limits.ENTRIES, len(kinds), f"the number of moves {where}", game.span)
    limits.refuse_above(limits.DOUBLES, doubles, f"the number of doubles {where}", game.span)
