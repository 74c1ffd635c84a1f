"""Reads a file of any format."""

import re
from collections.abc import Callable

from bganalyze.formats import limits, mat
from bganalyze.formats.registry import format_in, opening_of
from bganalyze.formats.rulings import mark_rulings
from bganalyze.formats.tags import rules_at_site
from bganalyze.formats.text import text_of
from bganalyze.record import BeaverEntry, DoubleEntry, GameRecord, Record, ResignationEntry
from bganalyze.rules.score import Rules

# The quotes may be any character, since the opening is not yet decoded.
_SHORTHAND_TAG = re.compile(r"\[notation[^\]\n]{1,8}shorthand[^\]\n]{1,8}\]", re.IGNORECASE)


def is_tagged_as_shorthand(data: bytes) -> bool:
    return bool(_SHORTHAND_TAG.search(opening_of(data)))


def read_records(
    data: bytes,
    encoding: str | None = None,
    shorthand: bool = False,
    overrule: Callable[[Rules], Rules] = lambda rules: rules,
) -> list[Record]:
    """Every match in a file. Raises `UnreadableError` if there is none to read.

    `overrule` changes the rules that the file states. Shorthand is read by the changed ones.
    """
    limits.refuse_above(limits.FILE_BYTES, len(data), "the size of this file in bytes")
    format = format_in(data)
    is_text = format.name == mat.FORMAT.name
    if is_text and (shorthand or is_tagged_as_shorthand(data)):
        from bganalyze.formats.shorthand.transcripts import read_either

        records = read_either(text_of(data, encoding), overrule)
    else:
        records = format.read(data, encoding)
    for record in records:
        _read_galaxy_money(record)
        record.rules = overrule(record.rules)
    for game in (game for record in records for game in record.games):
        refuse_an_endless_game(game)
    return list(map(mark_rulings, records))


def _read_galaxy_money(record: Record) -> None:
    """Other programs import a Galaxy money game as a match, and so count its undoubled gammon."""
    if (rules := rules_at_site(record.rules, record, len(record.games))) == record.rules:
        return
    record.rules, [game] = rules, record.games
    if game.result and not any(isinstance(e, DoubleEntry | ResignationEntry) for e in game.entries):
        game.result.points = 1


def refuse_an_endless_game(game: GameRecord) -> None:
    kinds = list(map(type, game.entries))
    doubles, where = kinds.count(DoubleEntry) + kinds.count(BeaverEntry), f"in game {game.number}"
    limits.refuse_above(limits.ENTRIES, len(kinds), f"the number of moves {where}", game.span)
    limits.refuse_above(limits.DOUBLES, doubles, f"the number of doubles {where}", game.span)
