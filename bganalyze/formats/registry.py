"""The formats that bganalyze knows. A file's content decides its format, never its name."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from bganalyze.diagnostics import Code, UnreadableError
from bganalyze.errors import InputError
from bganalyze.formats import limits
from bganalyze.formats.binary import DamageError
from bganalyze.formats.sgf import has_a_tree, sgf_text
from bganalyze.formats.tags import mark_rulings, rules_at_site
from bganalyze.formats.text import loose_text, text_of
from bganalyze.record import (
    SEE_SHOW,
    BeaverEntry,
    DoubleEntry,
    GameRecord,
    Record,
    ResignationEntry,
    SavedPosition,
    WrittenMove,
)
from bganalyze.rules.plays import Notation
from bganalyze.rules.score import Rules


@dataclass(frozen=True, kw_only=True)
class Format:
    """A reader that finds analysis puts a `StoredAnalysis` on the entries that it covers."""

    name: str
    suffixes: tuple[str, ...]  # in a folder, a file with one of these is read without a look
    # Whether a file that starts with this text is of the format. See `opening_of`.
    recognises: Callable[[str], object]
    # The same, for a file in a folder that has some other suffix. It must be sure.
    is_surely: Callable[[str], object]
    read: Callable[[bytes, str | None], list[Record]]  # the second is the user's --encoding
    write: Callable[[Sequence[Record], Notation], str] | None = None
    pack: Callable[[Record], bytes] | None = None  # in place of `write`: binary, and one match
    analyst: str = ""  # who made the analysis in a file that does not say
    holds_analysis: bool = False  # its writer takes a record of `ReplayedGame`s
    losses: Callable[[Record], Iterable[str]] = lambda record: ()  # what its writer cannot keep
    edit: Callable[..., Any] | None = None  # like `edits_for`, so that `fix` can mend the file


def _load(module: str) -> Any:
    """Most runs need only one format, so each is imported on first use."""
    return import_module(f"bganalyze.formats.{module}")


_XG = re.compile("RGMH").match
_OGXM = re.compile("OGXM[\x01-\x08]").match  # and then its version
_BGF = re.compile(r'\s*\{[^\n{]{0,200}"format"\s*:\s*"BGF"').match
# They are tried in this order. A transcript comes last, because it takes any text.
FORMATS = (
    Format(
        name="xg",
        analyst="eXtreme Gammon",
        suffixes=(".xg", ".xgp"),
        recognises=_XG,
        is_surely=_XG,
        read=lambda data, _: _load("xg.reader").read_xg(data),
        pack=lambda record: _load("xg.writer").write_xg(record),
        holds_analysis=True,
        losses=lambda record: _load("xg.writer").lost_in_xg(record),
    ),
    Format(
        name="ogxm",
        suffixes=(".ogxm", ".ogxms"),
        recognises=_OGXM,
        is_surely=_OGXM,
        read=lambda data, _: _load("ogxm.reader").read_ogxm(data),
        pack=lambda record: _load("ogxm.writer").write_ogxm(record),
        holds_analysis=True,
        losses=lambda record: _load("ogxm.writer").lost_in_ogxm(record),
    ),
    Format(
        name="bgf",
        analyst="BGBlitz",
        suffixes=(".bgf",),
        recognises=_BGF,
        is_surely=_BGF,
        read=lambda data, _: _load("bgf.reader").read_bgf(data),
    ),
    Format(
        name="json",
        suffixes=(),  # most JSON files are no match
        recognises=re.compile(r"[\s\x80-\xff]*\{").match,
        is_surely=re.compile(r'\s*\{\s*"format": *"bganalyze-match"', re.IGNORECASE).match,
        read=lambda data, encoding: _load("json").read_json(text_of(data, encoding)),
        write=lambda records, _: _load("json").write_json(records),
    ),
    Format(
        name="sgf",
        analyst="GNU Backgammon",
        suffixes=(".sgf",),
        recognises=has_a_tree,
        is_surely=re.compile(r"\bGM\[6\]", re.IGNORECASE).search,
        read=lambda data, encoding: _load("sgf.reader").read_sgf(sgf_text(data, encoding)),
        write=lambda records, _: "".join(map(_load("sgf.writer").write_sgf, records)),
        holds_analysis=True,
        losses=lambda record: _load("sgf.writer").lost_in_sgf(record),
    ),
    Format(
        name="mat",
        suffixes=(".mat", ".gam", ".txt"),
        recognises=lambda opening: True,
        is_surely=re.compile(r"^[ \t]*game 1[ \t]*\r?$", re.IGNORECASE | re.MULTILINE).search,
        read=lambda data, encoding: _load("mat.reader").read_mat(text_of(data, encoding)),
        write=lambda records, notation: "\n".join(
            _load("mat.writer").write_mat(record, notation) for record in records
        ),
        losses=lambda record: _load("mat.writer").lost_in_mat(record),
        edit=lambda *change: _load("mat.edits").edits_for(*change),
    ),
)

SUFFIXES = frozenset(suffix for each in FORMATS for suffix in each.suffixes)
OPENING_BYTES = 8192
ZIP_MAGIC = b"PK\x03\x04"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def opening_of(data: bytes) -> str:
    """The first few kilobytes, with ASCII readable whatever the encoding, and the rest garbled."""
    opening = data[:OPENING_BYTES]
    for mark in _BYTE_ORDER_MARKS:
        opening = opening.removeprefix(mark)
    return opening.replace(b"\0", b"").decode("latin-1")


def format_in(data: bytes) -> Format:
    if data.startswith(ZIP_MAGIC):
        raise UnreadableError(
            "this is a zip archive, or a workbook or document that is packed as one; "
            "an archive of logs is read only from a file whose name ends in .zip"
        )
    opening = opening_of(data)
    return next(each for each in FORMATS if each.recognises(opening))


def looks_like_a_match(data: bytes) -> bool:
    """Whether a file that starts with these bytes is worth reading, whatever its name."""
    opening = opening_of(data)
    return not data.startswith(ZIP_MAGIC) and any(each.is_surely(opening) for each in FORMATS)


def format_named(name: str) -> Format:
    return next(each for each in FORMATS if name == each.name or f".{name}" in each.suffixes)


def is_editable(record: Record) -> bool:
    return any(each.edit for each in FORMATS if each.name == record.format)


# Reads a file of any format.

# The quotes may be any character, since the opening is not yet decoded.
_SHORTHAND_TAG = re.compile(r"\[notation[^\]\n]{1,8}shorthand[^\]\n]{1,8}\]", re.IGNORECASE)

# An ID's label, or the shape of a bare one, on a line that is not a transcript's comment.
_SIGN_OF_AN_ID = (
    r"(?im)^(?![ \t]*[;#]).*?"
    r"([xo]gid|\b(pos|position|gnu|gnubg).?id\b|[-a-p]{26}:|:[wbnd]\d[notp]:|[\w+/]{14}:[\w+/]{12})"
)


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
    if format.name != "mat":
        records = _read_games(format, data, encoding)
    elif not format.is_surely(opening := opening_of(data)) and re.search(_SIGN_OF_AN_ID, opening):
        records = _read_unless_a_position(format, data, encoding)
    elif shorthand or is_tagged_as_shorthand(data):
        from bganalyze.formats.shorthand.reader import read_either

        records = read_either(text_of(data, encoding), overrule)
    else:
        records = format.read(data, encoding)
    for record in records:
        _read_galaxy_money(record)
        record.rules = overrule(record.rules)
    for game in (game for record in records for game in record.games):
        refuse_an_endless_game(game)
    return list(map(mark_rulings, records))


def _read_games(format: Format, data: bytes, encoding: str | None) -> list[Record]:
    try:
        records = format.read(data, encoding)
    except DamageError as how:
        raise UnreadableError(f"this .{format.name} file is cut short or damaged: {how}") from None
    if not all(record.games for record in records):
        raise UnreadableError(f"this .{format.name} file holds no game", Code.NOT_A_MATCH)
    return records


def _read_unless_a_position(format: Format, data: bytes, encoding: str | None) -> list[Record]:
    """Text with a position ID in it is no match, and its error says which command reads it."""
    from bganalyze.formats.pasted import positions_in

    try:
        return format.read(data, encoding)
    except UnreadableError as error:
        if error.diagnostic.code is Code.NOT_A_MATCH and positions_in(loose_text(data, encoding)):
            message = f"this is not a match, but it has the ID of a position; {SEE_SHOW}"
            raise UnreadableError(message, Code.NOT_A_MATCH) from None
        raise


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


# Writes canonical records in any format that has a writer.

WRITABLE = sorted(each.name for each in FORMATS if each.write)
TARGETS = (*WRITABLE, "xg", "xgp", "ogxm")


def write_records(records: Sequence[Record], format: str, notation: Notation) -> str:
    if not (write := format in WRITABLE and format_named(format).write):
        raise InputError(f"the formats that can be written are {', '.join(WRITABLE)}")
    # One NUL, from a name or a comment, would make the whole file binary.
    return write(records, notation).replace("\0", "\ufffd")


def write_file(
    records: Sequence[Record], format: str, notation: Notation = Notation.STANDARD
) -> bytes:
    if not (pack := format_named(format).pack):
        return write_records(records, format, notation).encode(errors="replace")
    if len(records) > 1:
        raise InputError(f"an .{format} file holds one match; name a folder with --out")
    return pack(records[0])


def lost_in(format: str, original: Record, canonical: Record) -> Iterator[str]:
    """What the original holds that the written file will not."""
    if not format_named(format).holds_analysis:
        if original.has_analysis:
            yield "the analysis stored in the file is not carried over"
        has_a_move = any(isinstance(entry, WrittenMove) for entry in original.games[0].entries)
        if isinstance(original.games[0], SavedPosition) and not has_a_move:
            yield "whose turn it is in this position is not carried over"
    yield from original.unread
    yield from format_named(format).losses(canonical)
