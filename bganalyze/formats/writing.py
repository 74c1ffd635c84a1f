"""Writes canonical records in any format that has a writer."""

from collections.abc import Iterator, Sequence

from bganalyze.errors import InputError
from bganalyze.formats.registry import FORMATS, format_named
from bganalyze.record import Record
from bganalyze.rules.spelling import Notation

_WRITERS = {each.name: each.write for each in FORMATS if each.write}
WRITABLE = sorted(_WRITERS)


def write_records(records: Sequence[Record], format: str, notation: Notation) -> str:
    if format not in _WRITERS:
        raise InputError(f"the formats that can be written are {', '.join(WRITABLE)}")
    return _WRITERS[format](records, notation)


def lost_in(format: str, original: Record, canonical: Record) -> Iterator[str]:
    """What the original holds that the written file will not."""
    if original.has_analysis:
        yield "the analysis stored in the file is not carried over"
    yield from original.unread
    yield from format_named(format).losses(canonical)
