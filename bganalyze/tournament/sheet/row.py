"""One match as a results sheet reports it."""

from dataclasses import dataclass
from datetime import date

from bganalyze.rules.cube import Seat
from bganalyze.rules.score import Score


@dataclass(eq=False, slots=True)
class SheetRow:
    number: int  # as the spreadsheet numbers it
    players: tuple[str, str]  # the second is empty for a bye, or an opponent not yet known
    winner: Seat | None = None
    score: Score | None = None
    is_walkover: bool = False
    round: str = ""
    length: int | None = None
    date: "date | None" = None
    stage: str = ""
    worksheet: str = ""  # only if several hold results
    names_winner: bool = False  # in words, and not only by the score
    is_adjourned: bool = False
    is_re_entry: bool = False

    @property
    def expects_a_log(self) -> bool:
        return not self.is_walkover and (self.winner is not None or self.score is not None)

    @property
    def place(self) -> str:
        return row_place(self.worksheet, self.number)


def row_place(worksheet: str, number: int) -> str:
    return f"row {number} of {worksheet}" if worksheet else f"row {number}"
