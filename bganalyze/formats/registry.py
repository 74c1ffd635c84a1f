"""The formats that bganalyze knows. A file's content decides its format, never its name."""

import codecs

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import bgf, json, mat, pasted, sgf, xg
from bganalyze.formats.format import Format
from bganalyze.record import Record

# They are tried in this order. A transcript comes last, because it takes any text.
FORMATS = (xg.FORMAT, bgf.FORMAT, json.FORMAT, sgf.FORMAT, pasted.FORMAT, mat.FORMAT)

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
    return next(each for each in FORMATS if each.name == name)


def is_editable(record: Record) -> bool:
    return any(each.edit for each in FORMATS if each.name == record.format)
