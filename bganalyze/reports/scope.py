"""What a report covers: which matches count, under which names, and how many they are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from bganalyze.names import name_key
from bganalyze.replay.copies import find_copies
from bganalyze.replay.summary import Summary, matches_with
from bganalyze.reports.rows import MatchRows
from bganalyze.rules.cube import Players
from bganalyze.tournament.roster import Roster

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


class Totals(NamedTuple):
    matches: int  # the rows of the matches table
    valid: int
    invalid: int
    decided: int  # this and the next two divide the valid matches
    unfinished: int
    money_sessions: int
    copies: int
    unreadable: int


@dataclass(frozen=True, eq=False)
class Scope:
    """Matches are known by their place in `matches`.

    A match that was saved twice has its faults listed twice, and counts once in all else.
    """

    matches: Sequence[MatchRows]
    copies: dict[int, int]  # each copy, and the match that counts in its place
    chosen: set[int]  # the chosen players' matches, with their copies, and the unreadable files
    names: list[Players]  # of each match, with one spelling for each player

    @property
    def to_rate(self) -> list[int]:
        return sorted(self.chosen - self.copies.keys())

    @cached_property
    def counted(self) -> dict[int, MatchRows]:
        """Everyone's matches, each once and under its players' settled names."""
        return {
            place: rows._replace(summary=rows.summary._replace(players=self.names[place]))
            for place, rows in enumerate(self.matches)
            if rows.summary.is_readable and place not in self.copies
        }

    def spelled(self, players: Sequence[str]) -> list[str]:
        """These players' names as the tables spell them."""
        known = {name_key(name): name for name in {name for pair in self.names for name in pair}}
        return list(dict.fromkeys(known.get(name_key(player), player) for player in players))

    @property
    def totals(self) -> Totals:
        places = self.to_rate
        matches = [self.counted[place].summary for place in places if place in self.counted]
        valid = [match for match in matches if match.valid]
        return Totals(
            matches=len(matches),
            valid=len(valid),
            invalid=len(matches) - len(valid),
            decided=sum(match.winner is not None for match in valid),
            unfinished=sum(match.is_unfinished for match in valid),
            money_sessions=sum(not match.length for match in valid),
            copies=len(self.chosen) - len(places),
            unreadable=len(places) - len(matches),
        )


def scope_of(matches: Sequence[MatchRows], players: Sequence[str] = ()) -> Scope:
    roster, summaries = Roster(), [each.summary for each in matches]
    names = [roster.pair(each.players) for each in summaries]
    named = [each._replace(players=pair) for each, pair in zip(summaries, names, strict=True)]
    copies = find_copies(summaries)
    chosen = matches_with(players, named) if players else set(range(len(matches)))
    chosen |= {copy for copy, kept in copies.items() if kept in chosen}
    return Scope(matches, copies, chosen, names)


def day_of(match: Summary) -> str | None:
    return match.date.isoformat() if match.date else None
