"""What a report covers: which matches count, under which names, and how many they are."""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from bganalyze.errors import InputError
from bganalyze.formats.dates import WrittenDate, settle_dates
from bganalyze.names import name_key
from bganalyze.replay.copies import find_copies
from bganalyze.replay.summary import Summary, matches_with
from bganalyze.reports.rows import MatchRows
from bganalyze.rules.cube import Players
from bganalyze.tournament.roster import Roster
from bganalyze.words import count_of, excerpt

Subject = TypeVar("Subject")
T = TypeVar("T")


def once(function: Callable[[Subject], T]) -> Callable[[Subject], T]:
    """For what several tables share. It is kept as long as its subject is."""
    known = WeakKeyDictionary[Subject, T]()

    @wraps(function)
    def cached(subject: Subject) -> T:
        if subject not in known:
            known[subject] = function(subject)
        return known[subject]

    return cached


class Period(NamedTuple):
    since: date | None = None
    until: date | None = None
    last: int | None = None  # so many matches, the latest of those between the two days

    @property
    def terms(self) -> dict[str, str | int]:
        """Those that were given, by the names of their options."""
        given = ((name, value) for name, value in self._asdict().items() if value)
        return {name: str(value) if isinstance(value, date) else value for name, value in given}

    def __str__(self) -> str:
        last = f"last {count_of(self.last, 'match', 'matches')}" if self.last else "matches"
        days = {"from": self.since, "up to": self.until}
        return f"the {last}" + "".join(f" {word} {day}" for word, day in days.items() if day)


ALL_TIME = Period()


def read_period(since: str | None, until: str | None, last: int | None) -> Period:
    first = None if since is None else read_days("--since", since)[0]
    final = None if until is None else read_days("--until", until)[1]
    if first and final and first > final:
        raise InputError(f"--since {first} is after --until {final}")
    return Period(first, final, last)


def read_days(option: str, text: str) -> tuple[date, date]:
    """The first and the last day of a year, a month or a day."""
    if period := re.fullmatch(r"\s*([12][0-9]{3})(?:[-./](0?[1-9]|1[0-2]))?\s*", text):
        year, first, last = int(period[1]), int(period[2] or 1), int(period[2] or 12)
        return date(year, first, 1), date(year, last, monthrange(year, last)[1])
    [day] = settle_dates([WrittenDate(text)])
    if day is None:
        raise InputError(
            f"{option} {excerpt(text)} is no date, or could be either of two; "
            "write it as 2024-01-27, 2024-01 or 2024"
        )
    return day, day


@dataclass(frozen=True, eq=False)
class Scope:
    """Matches are known by their place in `matches`.

    A match that was saved twice has its faults listed twice, and counts once in all else.
    """

    matches: Sequence[MatchRows]
    copies: dict[int, int]  # each copy, and the match that counts in its place
    chosen: set[int]  # the chosen players' matches, with their copies, and the unreadable files
    names: list[Players]  # of each match, with one spelling for each player
    period: Period = ALL_TIME
    outside: set[int] = field(default_factory=set)  # the period's, so they count for nobody
    undated: int = 0  # how many chosen matches are outside it for want of a date

    def during(self, period: Period) -> "Scope":
        """The matches of one day are in the order of their stamps, and then of their files."""
        if period == ALL_TIME:
            return self
        logs = {place: rows.summary for place, rows in self.counted.items()}
        first, final = period.since or date.min, period.until or date.max
        within = {at for at, log in logs.items() if log.date and first <= log.date <= final}
        if period.last:
            order = {at: (log.date, len(log.stamp), log.stamp, at) for at, log in logs.items()}
            within = set(sorted(within & self.chosen, key=order.__getitem__)[-period.last :])
        outside = logs.keys() - within
        outside |= {copy for copy, kept in self.copies.items() if kept in outside}
        undated = sum(not log.date for at, log in logs.items() if at in self.chosen)
        chosen = self.chosen - outside
        return replace(self, chosen=chosen, period=period, outside=outside, undated=undated)

    @property
    def to_rate(self) -> list[int]:
        return sorted(self.chosen - self.copies.keys())

    @cached_property
    def counted(self) -> dict[int, MatchRows]:
        """Everyone's matches, each once and under its players' settled names."""
        return {
            place: rows.with_summary(players=self.names[place])
            for place, rows in enumerate(self.matches)
            if rows.summary.is_readable and place not in self.copies and place not in self.outside
        }

    def spelled(self, players: Sequence[str]) -> list[str]:
        """These players' names as the tables spell them."""
        known = {name_key(name): name for name in {name for pair in self.names for name in pair}}
        return list(dict.fromkeys(known.get(name_key(player), player) for player in players))

    @property
    def totals(self) -> dict[str, int]:
        """`matches` are the rows of the matches table. The valid ones are of three kinds."""
        places = self.to_rate
        kinds = Counter(kind_of(self.counted[at].summary) for at in places if at in self.counted)
        return {
            "matches": kinds.total(),
            "valid": kinds.total() - kinds["invalid"],
            **{
                kind: kinds[kind] for kind in ("invalid", "decided", "unfinished", "money_sessions")
            },
            "copies": len(self.chosen) - len(places),
            "unreadable": len(places) - kinds.total(),
        }


def scope_of(matches: Sequence[MatchRows], players: Sequence[str] = ()) -> Scope:
    roster, summaries = Roster(), [each.summary for each in matches]
    names = [roster.pair(each.players) for each in summaries]
    named = [each._replace(players=pair) for each, pair in zip(summaries, names, strict=True)]
    copies = find_copies(summaries)
    chosen = matches_with(players, named) if players else set(range(len(matches)))
    chosen |= {copy for copy, kept in copies.items() if kept in chosen}
    return Scope(matches, copies, chosen, names)


def kind_of(match: Summary) -> str:
    if not match.valid:
        return "invalid"
    return "unfinished" if match.is_unfinished else "decided" if match.length else "money_sessions"


def day_of(match: Summary) -> str | None:
    return match.date.isoformat() if match.date else None
