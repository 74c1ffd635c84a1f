"""Reads any supported file. The content decides the format, never the name."""

import re
from contextlib import suppress

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.rulings import mark_rulings
from bganalyze.formats.text import decode, plain
from bganalyze.formats.xg_archive import MAGIC
from bganalyze.record import BeaverEntry, DoubleEntry, GameRecord, Record

_SGF_START = re.compile(r"\(\s*;\s*[A-Za-z]+\s*\[")
_SGF_CHARSET = re.compile(r"(?<![A-Z])CA\s*\[\s*([\w. :-]{1,40}?)\s*\]", re.ASCII)
_LOOKS_LIKE_A_MATCH = re.compile(
    rb'\A.{0,3}\s*\{\s*"format": *"bganalyze-match"|\bGM\[6\]|^[ \t]*game 1[ \t]*\r?$',
    re.IGNORECASE | re.MULTILINE,
)
OPENING_BYTES = 8192


def looks_like_a_match(opening: bytes) -> bool:
    """Whether a file that starts with these bytes is worth reading, whatever its name."""
    return opening.startswith(MAGIC) or bool(_LOOKS_LIKE_A_MATCH.search(opening))


def _is_sgf(text: str) -> bool:
    if not (tree := _SGF_START.search(text, endpos=OPENING_BYTES)):
        return False
    before = text[: tree.start()].rpartition("\n")[2]
    return not before.lstrip().startswith((";", "#"))  # a transcript's comment may quote anything


def read_records(data: bytes, encoding: str | None = None) -> list[Record]:
    """Every match in a file. Raises `UnreadableError` if there is none to read."""
    limits.refuse_above(limits.FILE_BYTES, len(data), "the size of this file in bytes")
    records = _read(data, encoding)
    for game in (game for record in records for game in record.games):
        _refuse_an_endless_game(game)
    return list(map(mark_rulings, records))


def _refuse_an_endless_game(game: GameRecord) -> None:
    kinds = list(map(type, game.entries))
    doubles, where = kinds.count(DoubleEntry) + kinds.count(BeaverEntry), f"in game {game.number}"
    limits.refuse_above(limits.ENTRIES, len(kinds), f"the number of moves {where}", game.span)
    limits.refuse_above(limits.DOUBLES, doubles, f"the number of doubles {where}", game.span)


def _text(data: bytes, encoding: str | None) -> str:
    """An SGF file names its charset, but a file that was saved again keeps the old name.

    Bytes that fit UTF-8 are UTF-8, and Latin-1, the default of SGF, fits any bytes.
    """
    opening = data[:OPENING_BYTES].decode("latin-1")
    if encoding or not _is_sgf(opening):
        return decode(data, encoding).text
    data = data.rstrip(b"\0")  # padding after the last tree
    named = _SGF_CHARSET.findall(opening)[:1]
    # Programs on Windows say Latin-1 and write Windows-1252.
    for charset in ("utf-8", *(name for name in named if not name.endswith("8859-1")), "cp1252"):
        with suppress(UnreadableError, LookupError):
            if _is_sgf(text := decode(data, charset).text):
                return text
    return decode(data, "latin-1").text


def _read(data: bytes, encoding: str | None) -> list[Record]:
    # Each reader is imported on first use: most runs need one, and start-up time matters.
    if data.startswith(MAGIC):
        from bganalyze.formats.xg import read_xg

        return read_xg(data)
    text = plain(_text(data, encoding))
    if not text.strip():
        raise UnreadableError("this file is empty")
    if text.lstrip().startswith("{"):
        from bganalyze.formats.json import read_json

        return read_json(text)
    if _is_sgf(text):
        from bganalyze.formats.sgf.reader import read_sgf

        return read_sgf(text)
    from bganalyze.formats.mat.reader import read_mat

    return read_mat(text)
