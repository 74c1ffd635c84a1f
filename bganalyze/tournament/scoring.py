"""Scores an event from its logs, its results sheet, or both."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import eq
from typing import Protocol

from bganalyze.errors import InputError
from bganalyze.replay.copies import find_copies, name_opposite_winners
from bganalyze.replay.summary import Summary
from bganalyze.tournament.audit import Audit, unlisted_lengths
from bganalyze.tournament.discrepancy import Discrepancy, DiscrepancyCode, about
from bganalyze.tournament.event import Event
from bganalyze.tournament.fibs import fibs_ratings
from bganalyze.tournament.labels import stage_key
from bganalyze.tournament.nicknames import Nickname, find_nicknames
from bganalyze.tournament.ranking import RatingsByLog, Standing
from bganalyze.tournament.result import Result
from bganalyze.tournament.roster import Roster, near_misses
from bganalyze.tournament.rounds import round_key
from bganalyze.tournament.sheet import ResultsSheet, read_sheet
from bganalyze.tournament.stages.conflicts import settle_contradictions
from bganalyze.tournament.stages.dividing import (
    MAIN,
    QUALIFYING,
    assign_declared,
    divide,
    name_the_winners_final,
)
from bganalyze.tournament.stages.groups import with_groups_apart
from bganalyze.tournament.stages.overall import (
    close_qualifying,
    in_playing_order,
    main_stage,
    overall,
    with_play_offs_apart,
)
from bganalyze.tournament.stages.stage import Stage, score_stage
from bganalyze.words import count_of, excerpt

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
    placing: str  # how the overall places were given, if there are several stages
    stages: list[Stage]
    results: list[Result]  # in playing order
    discrepancies: list[Discrepancy]
    ratings: RatingsByLog
    fibs: dict[str, float]
    nicknames: list[Nickname]
    near_misses: list[tuple[str, str]]
    notes: list[str]

    @property
    def alias_suggestions(self) -> list[tuple[str, str]]:
        return [(each.player, each.nickname) for each in self.nicknames] + self.near_misses


def score_event(
    summaries: Sequence[Summary],
    event: Event,
    sheet_source: SheetFile | None = None,
    encoding: str | None = None,
    rate: RateLogs = lambda logs: {},
    hidden_paths: Mapping[str, str] | None = None,
) -> ScoredEvent:
    """An event that is to be shared has `hidden_paths`: the path behind each log's label."""
    roster = Roster(event.aliases)
    copies = find_copies(summaries, roster.key)
    kept = {index: log for index, log in enumerate(summaries) if index not in copies}
    logs = {
        index: log._replace(players=roster.pair(log.players)) if log.is_readable else log
        for index, log in kept.items()
        if not _is_unnamed(log)
    }
    sheet = _read_sheet(sheet_source, event, roster, logs, encoding) if sheet_source else None
    rows = sheet.rows if sheet else []
    name_the_winners_final(rows)
    assign_declared(rows, event, roster)
    listed = {frozenset(row.players) for row in rows} if copies else set()
    for copy, original in copies.items():
        if original in logs and not _is_unnamed(summaries[copy]):
            names = roster.pair(summaries[copy].players)
            logs[original] = _named_as_listed(logs[original], names, listed)
    nicknames, logs, doubles = find_nicknames(logs, rows) if rows else ([], logs, {})
    event = event if summaries else replace(event, expect_logs=False)
    audit = Audit(logs, rows if sheet else None, event, doubles)
    divided, contradictions = _divided(audit.matches, event, roster, hidden_paths or {})
    counted = [match for matches in divided.values() for match in matches]
    ratings = rate([m.log for m in counted if m.log is not None]) if event.needs_analysis else {}
    stages = [score_stage(name, matches, event, ratings) for name, matches in divided.items()]
    main = main_stage(stages)
    stages = in_playing_order(stages, main, event)
    close_qualifying(stages, main)
    results = [result for stage in stages for result in stage.results]
    discrepancies = [
        *audit.found_among(set(counted)),
        *unlisted_lengths(counted, event),
        *contradictions,
        *(found for stage in stages for found in stage.discrepancies),
        *_conflicting_copies(summaries, copies, roster),
        *(_unnamed(log) for log in kept.values() if _is_unnamed(log)),
        *map(_unknown_name, nicknames),
    ]
    notes = [
        *(sheet.jottings if sheet and hidden_paths is None else []),
        *(sheet.notes if sheet else []),
        *_unused_stages(event, stages),
        *["there are no logs, so nobody has a PR"] * (event.needs_analysis and not summaries),
        *(
            f"{summaries[copy].path} is a copy of {summaries[original].path}, and counts once"
            for copy, original in copies.items()
        ),
        *(_rating_notes(results, ratings, event) if event.needs_analysis else []),
    ]
    return ScoredEvent(
        event,
        *overall(stages, main, event, ratings),
        stages,
        results,
        discrepancies,
        ratings,
        fibs_ratings(results) if event.fibs else {},
        nicknames,
        near_misses(
            (match.players, round_key(match.round) if round_key(match.round).order else None)
            for match in counted
            if match.players[1]
        ),
        notes,
    )


def _divided(
    matches: Sequence[Result], event: Event, roster: Roster, paths: Mapping[str, str]
) -> tuple[dict[str, list[Result]], list[Discrepancy]]:
    """The matches that count in each stage, and the contradictions that were left out."""
    settled, contradictions = {}, []
    for name, played in divide(matches, event, roster, paths).items():
        settled[name], found = settle_contradictions(played)
        contradictions += found
    stages: dict[str, list[Result]] = defaultdict(list)
    for name, played in with_play_offs_apart(settled, event):
        is_unnamed = name in (MAIN, QUALIFYING) and not event.terms_of(name).format
        for part, group in with_groups_apart(name, played) if is_unnamed else [(name, played)]:
            stages[part] += group
    return stages, contradictions


def _unused_stages(event: Event, stages: Sequence[Stage]) -> Iterator[str]:
    found = {stage_key(stage.name) for stage in stages}
    for name in event.stages:
        if stage_key(name) not in found:
            yield f"the event file's stage {excerpt(name)} has no matches"


def _is_unnamed(log: Summary) -> bool:
    return log.is_readable and not all(map(str.strip, log.players))


def _unnamed(log: Summary) -> Discrepancy:
    message = (
        "the log does not name both players, so it counts for nobody; a sheet's row still does"
    )
    return about(DiscrepancyCode.UNNAMED_LOG, message, None, log)


def _unknown_name(found: Nickname) -> Discrepancy:
    message = (
        f"{excerpt(found.nickname)} is not on the sheet, and counts as {found.player}, whose rows "
        f"fit {count_of(found.logs, 'log')} under that name"
    )
    return Discrepancy(DiscrepancyCode.UNKNOWN_NAME, message, None, found.path)


def _conflicting_copies(
    summaries: Sequence[Summary], copies: Mapping[int, int], roster: Roster
) -> Iterator[Discrepancy]:
    for copy, original in ((summaries[one], summaries[other]) for one, other in copies.items()):
        if name_opposite_winners(copy, original, roster.key):
            claimed, counted = (log.players[log.winner or 0] for log in (copy, original))
            message = (
                f"it says {claimed} won, but {original.path} is the same match and says "
                f"{counted} won; only {original.path} counts"
            )
            yield about(DiscrepancyCode.CONFLICTING_COPIES, message, None, copy)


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
) -> ResultsSheet:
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
        is_expected = result.path or event.expect_logs
        if len(prs) < 2 and not result.is_walkover and is_expected:
            yield f"{match} has no valid log that can be rated in full, so it gives no PR"
        elif prs and event.pr_points and max(prs) - min(prs) < CLOSE_PR:
            yield f"close call for the PR point in {match}: {prs[0]:.3f} against {prs[1]:.3f}"
