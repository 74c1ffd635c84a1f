"""Gathers what a site holds. Matches pass one at a time, and little of each is kept."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import NamedTuple

from bganalyze.app.analyze import ListedReview
from bganalyze.app.archive import Archive
from bganalyze.app.rating import Rater
from bganalyze.errors import InputError
from bganalyze.names import Aliases, name_key
from bganalyze.replay.summary import Summary
from bganalyze.reports.decisions import RatedRows
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.report import Report, choose_tables
from bganalyze.reports.rows import MatchRows
from bganalyze.reports.scope import Scope, scope_of
from bganalyze.rules.cube import Players, Seat
from bganalyze.rules.score import Score
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.words import count_of

# Each address that a match has had on this site, with its opening and then its signs.
Published = dict[str, list[str]]

_TURNS_THAT_TELL_A_MATCH = 30
_SHARE_LEFT_BY_A_CORRECTION = 0.5  # of those turns. Two matches share next to none.


class Meeting(NamedTuple):
    """A match in a site's lists, whether it comes from a record or from an event's results."""

    players: Players
    score: Score | None
    winner: Seat | None
    length: int | None
    date: str
    round: str
    label: str | None  # of its record
    prs: Sequence[float | None]  # by seat, or empty
    stage: str = ""
    note: str = ""


@dataclass
class Site:
    """Its `event` and its ratings are known only once `reviews` has run out."""

    archive: Archive | None  # a shared one, so that nothing can give a folder away
    scope: Scope
    shown: dict[int, Summary]  # the logs that have a page, by place, under the site's names
    players: Sequence[str]  # those who have a page
    warn: Callable[[str], None]
    min_loss: float | None = None
    events: set[str] = field(default_factory=set)
    rated: dict[int, RatedRows] = field(default_factory=dict)

    @property
    def rater(self) -> Rater | None:
        return self.archive.rater if self.archive else None

    @property
    def event(self) -> str:
        """The event's name, if every match gives the same one."""
        return next(iter(self.events)) if len(self.events) == 1 else ""

    def reviews(self) -> Iterator[ListedReview]:
        """Each one's path is its label."""
        for place, review, rows in self.archive.reviews(sorted(self.shown)) if self.archive else ():
            review.match.record.players = self.shown[place].players
            self.events.add(review.match.record.tag("Event").strip())
            if self.rater and place in self.scope.chosen:
                self.rated[place] = rows
            mistakes = review.worse_than(self.min_loss)
            yield ListedReview(review, mistakes, len(mistakes)).explained(self.rater)

    def report(self, tables: Sequence[str], players: Sequence[str]) -> Report:
        """Without a rater, the rated tables among these are left out."""
        specs = [spec for spec in choose_tables((), bool(self.rater)) if spec.name in tables]
        play = RatedPlay(self.scope, self.rated, self.scope.spelled(players), self.min_loss)
        if self.archive:
            play = replace(play, fetch=self.archive.part, look_up=self.archive.decisions)
        return Report(specs, play)

    def meetings(self) -> list[Meeting]:
        """The latest first."""
        played = [
            Meeting(
                *(each.players, each.score, each.winner, each.length, str(each.date or "")),
                *(each.round, each.path),
                prs=[r.pr for r in self.rated[place].ratings] if place in self.rated else (),
                note="unfinished" * each.is_unfinished if each.valid else "the record has errors",
            )
            for place, each in self.shown.items()
        ]
        return sorted(played, key=lambda each: each.date, reverse=True)


def _logs_in(archive: Archive) -> list[MatchRows]:
    unreadable = [each.summary for each in archive.on_disk if not each.summary.is_readable]
    for log in unreadable:
        archive.warn(f"{log.path} has no page: {log.first_error}")
    if len(unreadable) == len(archive.matches):
        raise InputError("none of these files holds a match, so the site is left as it is")
    return archive.matches


def archive_site(archive: Archive, players: Sequence[str], min_loss: float | None) -> Site:
    """With `players`, the site has their pages and their matches alone."""
    logs = _logs_in(archive)
    scope = scope_of(logs, players)
    shown = {
        place: logs[place].summary._replace(players=scope.names[place])
        for place in scope.to_rate
        if logs[place].summary.is_readable
    }
    names = scope.spelled(players) or sorted({n for each in shown.values() for n in each.players})
    return Site(archive, scope, shown, names, archive.warn, min_loss)


def event_site(
    scored: ScoredEvent,
    archive: Archive | None,
    has_audit: bool,
    warn: Callable[[str], None],
) -> Site:
    """Only the logs behind the results that count are shown, under the names of the standings."""
    logs = _logs_in(archive) if archive else []
    names = [standing.player for standing in scored.standings]
    places = {each.summary.path: place for place, each in enumerate(logs)}
    people: dict[str, list[str]] = {name: [] for name in names}
    people |= {name: list(others) for name, others in scored.event.aliases.items()}
    for found in scored.nicknames:
        people.setdefault(found.player, []).append(found.nickname)
    aliases, shown = Aliases(people), {}
    for result in scored.results:
        if result.path and (log := logs[place := places[result.path]].summary).is_readable:
            players = aliases.pair(log.players) if result.log is None else result.players
            shown[place] = log._replace(players=players)
    if scored.discrepancies and not has_audit:
        count = count_of(len(scored.discrepancies), "discrepancy", "discrepancies")
        warn(f"the event has {count}, which the site does not show; run without --site to see why")
    for first, second in scored.near_misses:
        warn(f'"{first}" and "{second}" have a page each; if they are one player, add an alias')
    seating = [shown.get(place, each.summary).players for place, each in enumerate(logs)]
    scope = Scope(logs, {}, {place for place in shown if place in scored.ratings}, seating)
    return Site(archive, scope, shown, names, warn)


def meetings_in(scored: ScoredEvent) -> list[Meeting]:
    return [
        Meeting(
            *(each.players, each.score, None if each.is_bye else each.winner, each.length),
            *(str(each.date or ""), each.round, each.path),
            prs=[rating.pr for rating in scored.ratings.get(each.log, ())],
            stage=each.stage if len(scored.stages) > 1 else "",
            note="bye" if each.is_bye else "walkover" * each.is_walkover,
        )
        for each in scored.results
    ]


def match_addresses(matches: Iterable[Summary], published: Published) -> dict[str, str]:
    """The address of each match's page, by its label.

    A match is known by how it began, whatever its file and its players are called later. If a
    correction changes that, it takes over the old address that began most like it. So this
    also brings `published` up to date.
    """
    found: dict[str, Summary] = {}
    for match in matches:
        terms: tuple[object, ...] = (match.turns[:_TURNS_THAT_TELL_A_MATCH],)
        if len(match.turns) < _TURNS_THAT_TELL_A_MATCH:
            terms += sorted(map(name_key, match.players)), match.round, match.stamp, match.date
        while (address := f"matches/{_digest(terms)}.html") in found:
            terms += (match.turns,)
        found[address] = match
    vacant, by_sign = published.keys() - found.keys(), defaultdict(list)
    for address in sorted(vacant):
        for sign in published[address][1:]:
            by_sign[sign].append(address)
    addresses = {}
    for address, match in found.items():
        opening = match.turns[:_TURNS_THAT_TELL_A_MATCH]
        # Only matches that share a sign are compared, or a new archive would take too long.
        signs = list(map(_digest, (opening, match.path, sorted(map(name_key, match.players)))))
        if address not in published:
            old = {published[at][0]: at for sign in signs for at in by_sign[sign] if at in vacant}
            for closest in get_close_matches(opening, old, 1, _SHARE_LEFT_BY_A_CORRECTION):
                vacant.remove(address := old[closest])
        addresses[match.path], published[address] = address, [opening, *signs]
    return addresses


def _digest(terms: object) -> str:
    return hashlib.blake2b(ascii(terms).encode(), digest_size=6).hexdigest()
