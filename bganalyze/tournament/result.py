"""A result that counts, and where it came from."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import Seat
from bganalyze.rules.score import Rules, Score
from bganalyze.tournament.sheet import SheetRow


class Origin(StrEnum):
    LOG = "log"
    SHEET = "sheet"
    INVALID_LOG = "invalid-log"  # recomputed past its errors, where no sheet row can stand in


@dataclass(frozen=True)
class Result:
    players: tuple[str, str]  # the second is empty for a bye
    winner: Seat | None
    score: Score | None
    length: int | None  # 0 for money
    is_walkover: bool
    round: str
    date: date | None
    origin: Origin
    row: int | None
    path: str | None
    log: int | None = None  # the valid log behind it

    @property
    def is_money(self) -> bool:
        return self.length == 0


def result_of_log(index: int, log: Summary, row: SheetRow | None) -> Result:
    return Result(
        players=log.players,
        winner=log.winner,
        score=log.score,
        length=log.length,
        is_walkover=False,
        round=row.round if row and row.round else log.round,
        date=log.date or (row.date if row else None),
        origin=Origin.LOG if log.valid else Origin.INVALID_LOG,
        row=row.number if row else None,
        path=log.path,
        log=index if log.valid else None,
    )


def result_of_row(row: SheetRow, log: Summary | None, event_length: int | None) -> Result | None:
    """None for a fixture that has no result yet."""
    lengths = (row.length, log.length if log else None, event_length)
    length = next((length for length in lengths if length is not None), None)
    if row.winner is None and not row.is_walkover and not (length == 0 and row.score):
        return None
    return Result(
        players=row.players,
        winner=None if length == 0 else row.winner,
        score=Rules(length).capped(row.score) if row.score and length else row.score,
        length=length,
        is_walkover=row.is_walkover,
        round=row.round,
        date=row.date or (log.date if log else None),
        origin=Origin.SHEET,
        row=row.number,
        path=log.path if log else None,
    )
