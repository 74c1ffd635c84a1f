"""A result that counts, or a fixture still to play, and where it came from."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import LEFT, Seat, other
from bganalyze.rules.score import Rules, Score
from bganalyze.tournament.sheet.row import SheetRow


class Origin(StrEnum):
    LOG = "log"
    SHEET = "sheet"
    INVALID_LOG = "invalid-log"  # recomputed past its errors, where no sheet row can stand in


@dataclass(eq=False, slots=True)
class Result:
    players: tuple[str, str]  # the second is empty for a bye, or an opponent not yet known
    winner: Seat | None = None
    score: Score | None = None
    length: int | None = None  # 0 for money
    is_walkover: bool = False
    round: str = ""
    date: "date | None" = None
    origin: Origin = Origin.SHEET
    row: SheetRow | None = None
    path: str | None = None
    log: int | None = None  # the valid log behind it
    stage: str = ""

    @property
    def is_money(self) -> bool:
        return self.length == 0

    @property
    def is_bye(self) -> bool:
        return self.is_walkover and not self.players[1]

    @property
    def is_fixture(self) -> bool:
        is_session = self.is_money and self.score is not None
        return self.winner is None and not self.is_walkover and not is_session

    @property
    def winner_name(self) -> str:
        return "" if self.winner is None else self.players[self.winner]

    @property
    def losers(self) -> tuple[str, ...]:
        """Both players lose a double forfeit."""
        if self.winner is None:
            return self.players if self.is_walkover else ()
        return () if self.is_bye else (self.players[other(self.winner)],)

    @property
    def place(self) -> str:
        """Where a message sends its reader."""
        return self.row.place if self.row else self.path or ""


def bye_for(player: str, round_name: str, stage: str) -> Result:
    return Result((player, ""), LEFT, is_walkover=True, round=round_name, stage=stage)


def result_of_log(index: int, log: Summary, row: SheetRow | None) -> Result:
    return Result(
        players=log.players,
        winner=log.winner,
        score=log.score,
        length=log.length,
        round=row.round if row and row.round else log.round,
        date=log.date or (row.date if row else None),
        origin=Origin.LOG if log.valid else Origin.INVALID_LOG,
        row=row,
        path=log.path,
        log=index if log.valid else None,
        stage=row.stage if row else "",
    )


def result_of_row(row: SheetRow, log: Summary | None, event_length: int | None) -> Result:
    length = row.length if row.length is not None else log.length if log else event_length
    return Result(
        players=row.players,
        winner=None if length == 0 else row.winner,
        score=Rules(length).capped(row.score) if row.score and length else row.score,
        length=length,
        is_walkover=row.is_walkover,
        round=row.round,
        date=row.date or (log.date if log else None),
        row=row,
        path=log.path if log else None,
        stage=row.stage,
    )
