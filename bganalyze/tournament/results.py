"""A match as an event counts it, and sums over several."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from itertools import chain
from typing import TypeAlias, TypeVar

from bganalyze.rules.cube import Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament.labels import Round, round_key

_Key = TypeVar("_Key", bound=Hashable)
_ROWS_NAMED = 12


class Origin(StrEnum):
    LOG = "log"
    SHEET = "sheet"
    INVALID_LOG = "invalid-log"  # recomputed past its errors, where no sheet row can stand in


@dataclass(eq=False, slots=True)
class Result:
    """A match as a row or a log reports it, a bye, or a fixture still to play."""

    players: tuple[str, str]  # the second is empty for a bye, or an opponent not yet known
    winner: Seat | None = None
    score: Score | None = None
    length: int | None = None  # 0 for money
    is_walkover: bool = False
    stage: str = ""
    round: str = ""
    date: "date | None" = None
    origin: Origin = Origin.SHEET
    path: str | None = None
    log: int | None = None  # the valid log behind it
    row: int | None = None  # as the spreadsheet numbers it
    worksheet: str = ""  # only if several hold results
    session: int = 0  # the worksheet's number, where each is a day or a month of one stage
    prs: tuple[float | None, float | None] = (None, None)  # as the sheet gives them
    best_of: int | None = None
    withdrawn: tuple[str, ...] = ()
    disqualified: tuple[str, ...] = ()
    expelled: tuple[str, ...] = ()  # those of them whom a note puts out of the whole event
    names_winner: bool = False  # in words, and not only by the score
    lacks_winner: bool = False  # it was given up, but the row does not say by whom
    is_adjourned: bool = False
    is_re_entry: bool = False
    may_be_a_leg: bool = False  # a title or a footnote speaks of a series
    is_ruled: bool = False  # by the event file, so nothing more is asked about it
    is_weekly: bool = False  # its round is a week or a day, in which a pair may meet again
    is_in_crosstable: bool = False
    pair: frozenset[str] = field(init=False)  # the players, in no order

    def __post_init__(self) -> None:
        self.pair = frozenset(self.players)

    def change_seats(self) -> None:
        self.players, self.prs = self.players[::-1], self.prs[::-1]
        self.score = self.score and self.score[::-1]
        self.winner = None if self.winner is None else other(self.winner)

    @property
    def key(self) -> Round:
        return round_key(self.round)

    @property
    def is_money(self) -> bool:
        return self.length == 0

    @property
    def is_bye(self) -> bool:
        return self.is_walkover and not self.players[1]

    @property
    def is_fixture(self) -> bool:
        is_session = self.length == 0 and self.score is not None
        return self.winner is None and not self.is_walkover and not is_session

    @property
    def expects_a_log(self) -> bool:
        return not self.is_walkover and (self.winner is not None or self.score is not None)

    @property
    def winner_name(self) -> str:
        return "" if self.winner is None else self.players[self.winner]

    @property
    def losers(self) -> tuple[str, ...]:
        """Both players lose a double forfeit."""
        if self.winner is None:
            return self.players if self.is_walkover else ()
        return (self.players[other(self.winner)],) if self.players[1] else ()

    @property
    def place(self) -> str:
        """Where a message sends its reader."""
        return row_place(self.worksheet, self.row) if self.row else self.path or ""

    @property
    def label(self) -> str:
        """A ruling names the players too, so that it cannot slip to another row unnoticed."""
        return f"{self.place}: {' v '.join(filter(None, self.players))}"


Rounds: TypeAlias = list[list[Result]]


def row_place(worksheet: str, number: int) -> str:
    return f"row {number} of {worksheet}" if worksheet else f"row {number}"


def players_in(matches: Iterable[Result]) -> list[str]:
    names = chain.from_iterable([match.players for match in matches])
    return list(filter(None, dict.fromkeys(names)))


def losses_in(matches: Iterable[Result]) -> Counter[str]:
    return Counter(chain.from_iterable([match.losers for match in matches]))


def wins_in(matches: Iterable[Result]) -> Counter[str]:
    return Counter(match.winner_name for match in matches if match.winner is not None)


def grouped(matches: Iterable[Result], key: Callable[[Result], _Key]) -> dict[_Key, list[Result]]:
    groups = defaultdict(list)
    for match in matches:
        groups[key(match)].append(match)
    return dict(groups)


def places_of(matches: Iterable[Result]) -> str:
    """Such as "row 2, row 5 and 3 more"."""
    places = list(dict.fromkeys(match.place for match in matches if match.place))
    more = len(places) - _ROWS_NAMED
    return ", ".join(places[:_ROWS_NAMED]) + f" and {more} more" * (more > 0)
