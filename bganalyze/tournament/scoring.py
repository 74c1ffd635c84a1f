"""Scores an event from its logs and, if there is one, its results sheet."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import eq
from typing import Protocol

from bganalyze.errors import InputError
from bganalyze.replay.copies import find_copies
from bganalyze.replay.summary import Summary
from bganalyze.tournament.audit import Discrepancy, audit
from bganalyze.tournament.event import Event
from bganalyze.tournament.fibs import fibs_ratings
from bganalyze.tournament.ranking import RatingsByLog, Standing, rank
from bganalyze.tournament.result import Result
from bganalyze.tournament.roster import Roster, near_misses
from bganalyze.tournament.sheet import Sheet, read_sheet

# One match's PR differs between good engines by about this much.
CLOSE_PR = 0.5

# Rates the logs at these places.
RateLogs = Callable[[Sequence[int]], RatingsByLog]


class SheetFile(Protocol):
    @property
    def path(self) -> str: ...

    def read(self) -> bytes: ...


@dataclass
class ScoredEvent:
    event: Event
    standings: list[Standing]
    results: list[Result]
    discrepancies: list[Discrepancy]
    ratings: RatingsByLog
    fibs: dict[str, float]
    alias_suggestions: list[tuple[str, str]]
    notes: list[str]


def score_event(
    summaries: Sequence[Summary],
    event: Event,
    sheet_source: SheetFile | None = None,
    encoding: str | None = None,
    rate: RateLogs = lambda logs: {},
) -> ScoredEvent:
    roster = Roster(event.aliases)
    copies = find_copies(summaries, roster.key)
    logs = {
        index: log._replace(players=roster.pair(log.players)) if log.is_readable else log
        for index, log in enumerate(summaries)
        if index not in copies
    }
    sheet = _read_sheet(sheet_source, event, roster, logs, encoding) if sheet_source else None
    if sheet:
        listed = {frozenset(row.players) for row in sheet.rows}
        for copy, original in copies.items():
            names = roster.pair(summaries[copy].players)
            logs[original] = _named_as_listed(logs[original], names, listed)
    results, discrepancies = audit(logs, sheet.rows if sheet else None, event.length)
    ratings = rate([r.log for r in results if r.log is not None]) if event.needs_analysis else {}
    pairings = [log.players for log in logs.values() if log.is_readable]
    pairings += [row.players for row in sheet.rows if all(row.players)] if sheet else []
    notes = [
        *(sheet.notes if sheet else []),
        *(
            f"{summaries[copy].path} is a copy of {summaries[original].path}, and counts once"
            for copy, original in copies.items()
        ),
        *(_rating_notes(results, ratings, event) if event.needs_analysis else []),
    ]
    return ScoredEvent(
        event,
        rank(results, event, ratings),
        results,
        discrepancies,
        ratings,
        fibs_ratings(results) if event.fibs else {},
        near_misses(pairings),
        notes,
    )


def _named_as_listed(
    log: Summary, copy_names: tuple[str, str], listed: Container[frozenset[str]]
) -> Summary:
    """If only a copy has the names on the sheet, the log takes them, or the match counts twice."""
    if frozenset(log.players) in listed or frozenset(copy_names) not in listed:
        return log
    for names in (copy_names, copy_names[::-1]):
        if any(map(eq, names, log.players)):
            return log._replace(players=names)
    return log


def _read_sheet(
    source: SheetFile,
    event: Event,
    roster: Roster,
    logs: Mapping[int, Summary],
    encoding: str | None,
) -> Sheet:
    dates = {log.date for log in logs.values() if log.date}
    try:
        return read_sheet(source.read(), event, roster, dates, encoding)
    except InputError as error:
        lines = (f"{source.path}: {line}" for line in str(error).splitlines())
        raise InputError("\n".join(lines)) from None


def _rating_notes(results: Sequence[Result], ratings: RatingsByLog, event: Event) -> Iterator[str]:
    for result in results:
        rated = ratings.get(result.log, ())
        prs = [rating.pr for rating in rated if rating.pr is not None]
        match = " v ".join(result.players) + (f" ({result.path})" if result.path else "")
        if len(prs) < 2 and not result.is_walkover:
            yield f"{match} has no valid log that can be rated in full, so it gives no PR"
        elif prs and event.pr_points and max(prs) - min(prs) < CLOSE_PR:
            yield f"close call for the PR point in {match}: {prs[0]:.3f} against {prs[1]:.3f}"
