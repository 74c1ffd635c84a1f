"""Backgammon SGF, as GNU Backgammon and other programs write it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats.format import Format
from bganalyze.formats.text import text_of, without_nul
from bganalyze.record import Record, RollEntry
from bganalyze.rules.spelling import Notation

_TREE = re.compile(r"\(\s*;\s*[A-Za-z]+\s*\[")
_CHARSET = re.compile(r"(?<![A-Z])CA\s*\[\s*([\w. :-]{1,40}?)\s*\]", re.ASCII)
_HEADER_LENGTH = 8192


def _has_a_tree(text: str) -> bool:
    if not (tree := _TREE.search(text, endpos=_HEADER_LENGTH)):
        return False
    before = re.split("[\r\n]", text[: tree.start()])[-1]
    return not before.lstrip().startswith((";", "#"))  # a transcript's comment may quote anything


def _text(data: bytes, encoding: str | None) -> str:
    """An SGF file names its charset, but a file that was saved again keeps the old name.

    Bytes that fit UTF-8 are UTF-8, and Latin-1, the default of SGF, fits any bytes.
    """
    header = data[:_HEADER_LENGTH].decode("latin-1")
    if encoding or not _has_a_tree(header):  # as in UTF-16
        return text_of(data, encoding)
    data = data.rstrip(b"\0")  # padding after the last tree
    named = _CHARSET.findall(header)[:1]
    # Programs on Windows say Latin-1 and write Windows-1252.
    for charset in ("utf-8", *(name for name in named if not name.endswith("8859-1")), "cp1252"):
        with suppress(UnreadableError, LookupError):
            if _has_a_tree(text := text_of(data, charset)):
                return text
    return text_of(data, "latin-1")


def _read(data: bytes, encoding: str | None) -> list[Record]:
    from bganalyze.formats.sgf.reader import read_sgf

    return read_sgf(_text(data, encoding))


def _write(records: Sequence[Record], notation: Notation) -> str:
    from bganalyze.formats.sgf.writer import write_sgf

    return without_nul("".join(map(write_sgf, records)))


def _losses(record: Record) -> Iterator[str]:
    rolls = (e for game in record.games for e in game.entries if isinstance(e, RollEntry))
    if any(roll.illegal_board and roll.play for roll in rolls):
        yield "SGF keeps the board after an illegal play, not its steps"


FORMAT = Format(
    name="sgf",
    suffixes=(".sgf",),
    recognises=_has_a_tree,
    is_surely=re.compile(r"\bGM\[6\]", re.IGNORECASE).search,
    read=_read,
    write=_write,
    losses=_losses,
)
