"""BGBlitz's .bgf files."""

import re

from bganalyze.formats.format import Format
from bganalyze.record import Record

_HEADER = re.compile(r'\s*\{[^\n{]{0,200}"format"\s*:\s*"BGF"')


def _read(data: bytes, encoding: str | None) -> list[Record]:
    from bganalyze.formats.bgf.reader import read_bgf

    return [read_bgf(data)]


FORMAT = Format(
    name="bgf", suffixes=(".bgf",), recognises=_HEADER.match, is_surely=_HEADER.match, read=_read
)
