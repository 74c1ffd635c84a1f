"""What a report covers, counted as its tables count it."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.names import name_key
from bganalyze.replay.copies import find_copies
from bganalyze.replay.summary import Summary, matches_with
from bganalyze.rules.cube import Players
from bganalyze.tournament.roster import Roster


class Scope(NamedTuple):
    """Matches by their place in the batch."""

    copies: dict[int, int]  # each copy in the batch, and the match that counts in its place
    chosen: set[int]  # the chosen players' matches, with their copies, and the unreadable files
    names: list[Players]  # of each match, with one spelling for each player

    @property
    def to_rate(self) -> set[int]:
        return self.chosen - self.copies.keys()

    def spelled(self, players: Sequence[str]) -> list[str]:
        """These players' names as the tables spell them."""
        known = {name_key(name): name for name in {name for pair in self.names for name in pair}}
        return list(dict.fromkeys(known.get(name_key(player), player) for player in players))


def scope_of(summaries: Sequence[Summary], players: Sequence[str] = ()) -> Scope:
    roster = Roster()
    names = [roster.pair(each.players) for each in summaries]
    named = [each._replace(players=pair) for each, pair in zip(summaries, names, strict=True)]
    copies, chosen = find_copies(summaries), matches_with(players, named)
    return Scope(copies, chosen | {copy for copy, kept in copies.items() if kept in chosen}, names)


class Totals(NamedTuple):
    matches: int  # the rows of the matches table
    valid: int
    invalid: int
    decided: int  # this and the next two divide the valid matches
    unfinished: int
    money_sessions: int
    copies: int
    unreadable: int


def totals_of(summaries: Sequence[Summary], scope: Scope) -> Totals:
    matches = [summaries[index] for index in scope.to_rate if summaries[index].is_readable]
    valid = [match for match in matches if match.valid]
    return Totals(
        matches=len(matches),
        valid=len(valid),
        invalid=len(matches) - len(valid),
        decided=sum(match.winner is not None for match in valid),
        unfinished=sum(match.is_unfinished for match in valid),
        money_sessions=sum(not match.length for match in valid),
        copies=len(scope.chosen) - len(scope.to_rate),
        unreadable=len(scope.to_rate) - len(matches),
    )
