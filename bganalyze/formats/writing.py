"""Writes tidied records in any format that can be written."""

from collections.abc import Iterator
from enum import StrEnum

from bganalyze.record import Record, RollEntry
from bganalyze.rules.spelling import Notation


class Target(StrEnum):
    MAT = "mat"
    SGF = "sgf"
    JSON = "json"


def write_records(records: list[Record], target: Target, notation: Notation) -> str:
    # Imported on first use, like the readers.
    if target is Target.JSON:
        from bganalyze.formats.json import write_json

        return write_json(records)
    if target is Target.SGF:
        from bganalyze.formats.sgf.writer import write_sgf

        return _without_nul("".join(map(write_sgf, records)))
    from bganalyze.formats.mat.writer import write_mat

    return _without_nul("\n".join(write_mat(record, notation) for record in records))


def _without_nul(text: str) -> str:
    """One NUL, from a name or a comment, would make the whole file binary."""
    return text.replace("\0", "\ufffd")


def lost_in(target: Target, original: Record, canonical: Record) -> Iterator[str]:
    """What the original holds that the written file will not."""
    from bganalyze.formats.mat.writer import lost_in_mat

    if original.has_analysis:
        yield "the analysis stored in the file is not carried over"
    if original.has_variations:
        yield "only the main line is carried over, not the variations"
    if target is Target.MAT:
        yield from lost_in_mat(canonical)
    rolls = (e for game in canonical.games for e in game.entries if isinstance(e, RollEntry))
    if target is Target.SGF and any(roll.illegal_board and roll.play for roll in rolls):
        yield "SGF keeps the board after an illegal play, not its steps"
