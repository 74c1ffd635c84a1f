"""bganalyze's own stored format."""

import re
from collections.abc import Sequence

from bganalyze.formats.format import Format
from bganalyze.formats.text import text_of
from bganalyze.record import Record
from bganalyze.rules.spelling import Notation


def _read(data: bytes, encoding: str | None) -> list[Record]:
    from bganalyze.formats.json.schema import read_json

    return read_json(text_of(data, encoding))


def _write(records: Sequence[Record], notation: Notation) -> str:
    from bganalyze.formats.json.schema import write_json

    return write_json(records)


FORMAT = Format(
    name="json",
    suffixes=(),  # most JSON files are no match
    recognises=re.compile(r"[\s\x80-\xff]*\{").match,
    is_surely=re.compile(r'\s*\{\s*"format": *"bganalyze-match"', re.IGNORECASE).match,
    read=_read,
    write=_write,
)
