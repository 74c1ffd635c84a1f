"""Scores an event from its logs, its results sheet and its event file."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.engine.method import RatingMethod, choose_method
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.reports.event import EVENT_SPECS, EventPart
from bganalyze.reports.table import Table
from bganalyze.tournament.event import Event
from bganalyze.tournament.ranking import RatingsByLog
from bganalyze.tournament.scoring import ScoredEvent, score_event
from bganalyze.tournament.stage import Stage


class EventReport(NamedTuple):
    scored: ScoredEvent
    method: RatingMethod | None
    failures: list[str]  # why the rating of some logs broke down
    is_public: bool = False  # so it tells nothing of doubts and discrepancies

    def table(self, name: str, stage: Stage | None = None) -> Table:
        return EventPart(self.scored, stage).table(EVENT_SPECS[name])


def method_for(event: Event) -> RatingMethod | None:
    method = choose_method(event.engine, event.level) if event.needs_analysis else None
    if method and method.uses_stored:
        reason = "an event's ratings must come from one engine and level"
        raise InputError(f"{reason}, so not from {event.engine}")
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
    method = archive.rater.method if archive and archive.rater else None
    return EventReport(scored, method, failures)
