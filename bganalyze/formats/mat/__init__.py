"""Jellyfish text transcripts."""

import re
from collections.abc import Iterator, Sequence

from bganalyze.formats.format import Edit, Format, NewCells
from bganalyze.formats.text import text_of, without_nul
from bganalyze.record import Record
from bganalyze.rules.spelling import Notation


def _read(data: bytes, encoding: str | None) -> list[Record]:
    from bganalyze.formats.mat.reader import read_mat

    return read_mat(text_of(data, encoding))


def _write(records: Sequence[Record], notation: Notation) -> str:
    from bganalyze.formats.mat.writer import write_mat

    return without_nul("\n".join(write_mat(record, notation) for record in records))


def _losses(record: Record) -> Iterator[str]:
    from bganalyze.formats.mat.writer import lost_in_mat

    return lost_in_mat(record)


def _edit(record: Record, mended: Record, texts: NewCells, lines: Sequence[str]) -> list[Edit]:
    from bganalyze.formats.mat.edits import edits_for

    return edits_for(record, mended, texts, lines)


FORMAT = Format(
    name="mat",
    suffixes=(".mat", ".gam", ".txt"),
    recognises=lambda opening: True,
    is_surely=re.compile(r"^[ \t]*game 1[ \t]*\r?$", re.IGNORECASE | re.MULTILINE).search,
    read=_read,
    write=_write,
    losses=_losses,
    edit=_edit,
)
