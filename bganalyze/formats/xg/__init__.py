"""eXtreme Gammon's .xg and .xgp files."""

from bganalyze.formats.format import Format
from bganalyze.record import Record


def _has_the_magic(opening: str) -> bool:
    return opening.startswith("RGMH")


def _read(data: bytes, encoding: str | None) -> list[Record]:
    from bganalyze.formats.xg.reader import read_xg

    return read_xg(data)


FORMAT = Format(
    name="xg",
    suffixes=(".xg", ".xgp"),
    recognises=_has_the_magic,
    is_surely=_has_the_magic,
    read=_read,
)
