"""Scores an event from its logs, its results sheet and its event file."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.engine.method import RatingMethod, choose_method
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.reports.event_tables import EVENT_SPECS, EVENT_TABLES
from bganalyze.reports.table import Table
from bganalyze.tournament.event import Event
from bganalyze.tournament.ranking import RatingsByLog
from bganalyze.tournament.result import Result
from bganalyze.tournament.scoring import ScoredEvent, score_event
from bganalyze.tournament.stages.stage import Stage

_TABLES_OF_A_STAGE = "standings", "crosstable", "progress"
# Gives the results in each cell of the crosstable and of progress, by player and column.
Behind = Callable[[], Mapping[tuple[str, str], Sequence[Result]]]


class StageReport(NamedTuple):
    stage: Stage
    tables: dict[str, Table]
    behind: Behind


class EventReport(NamedTuple):
    scored: ScoredEvent
    tables: list[Table]
    stages: list[StageReport]
    method: RatingMethod | None
    failures: list[str]  # why the rating of some logs broke down
    behind: Behind


def method_for(event: Event) -> RatingMethod | None:
    method = choose_method(event.engine, event.level) if event.needs_analysis else None
    if method and method.uses_stored:
        raise InputError(
            f"an event's ratings must come from one engine and level, so not from {event.engine}"
        )
    return method


def report_event(
    archive: Archive | None, event: Event, sheet: str | None, encoding: str | None, is_shared: bool
) -> EventReport:
    """With no archive, the sheet alone is scored."""
    failures: list[str] = []

    def rate(logs: Sequence[int]) -> RatingsByLog:
        rated = archive.rated(logs) if archive else {}
        failures.extend(rows.failure for rows in rated.values() if rows.has_broken_down)
        return {place: rows.ratings for place, rows in rated.items() if rows.is_complete}

    logs, on_disk = (archive.summaries, archive.on_disk) if archive else ([], [])
    paths = {log.path: rows.summary.path for log, rows in zip(logs, on_disk, strict=True)}
    source = Source(sheet) if sheet else None
    scored = score_event(logs, event, source, encoding, rate, paths if is_shared else None)
    # pandas comes last: its threads would stop the workers being forked.
    from bganalyze.reports.event_frames import EventFrames

    frames = EventFrames(scored)
    tables = {spec.name: spec.table(spec.build(frames)) for spec in EVENT_TABLES}

    def table_of(name: str, part: EventFrames) -> Table:
        spec = EVENT_SPECS[name]
        return tables[name] if part is frames else spec.table(spec.build(part))

    stages = [
        StageReport(stage, {name: table_of(name, part) for name in _TABLES_OF_A_STAGE}, part.behind)
        for stage, part in zip(scored.stages, frames.by_stage, strict=True)
    ]
    method = archive.rater.method if archive and archive.rater else None
    return EventReport(scored, list(tables.values()), stages, method, failures, frames.behind)
