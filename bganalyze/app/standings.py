"""Scores an event from its logs, its results sheet and its event file."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bganalyze.app.batch import Batch
from bganalyze.app.rating import Rater, failure_message
from bganalyze.app.sharing import labels_of, shared_summary
from bganalyze.engine.method import RatingMethod, choose_method
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.replay.summary import Summary, summary_of
from bganalyze.reports.event_tables import EVENT_SPECS, EVENT_TABLES
from bganalyze.reports.table import Table
from bganalyze.tournament.event import Event
from bganalyze.tournament.ranking import MatchRating, RatingsByLog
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
    failures: list[str]  # a message for each log that could not be rated
    behind: Behind


def method_for(event: Event) -> RatingMethod | None:
    method = choose_method(event.engine, event.level) if event.needs_analysis else None
    if method and method.uses_stored:
        raise InputError(
            f"an event's ratings must come from one engine and level, so not from {event.engine}"
        )
    return method


def report_event(
    batch: Batch | None,
    event: Event,
    sheet: str | None,
    encoding: str | None,
    rater: Rater | None,
    logs: Sequence[Summary] = (),
    is_shared: bool = False,
) -> EventReport:
    """With no batch, the sheet alone is scored. `logs` are the batch's, if it has been read."""
    failures = []

    def rate(logs: Sequence[int]) -> RatingsByLog:
        ratings: dict[int | None, Sequence[MatchRating]] = {}
        for place, review in rater.batch_reviews(batch, set(logs)) if rater and batch else ():
            if review.is_complete:
                ratings[place] = review.ratings
            elif any(gap.is_breakdown for gap in review.left_out):
                failures.append(failure_message(review))
        return ratings

    logs = logs or (list(batch.by_match(summary_of)) if batch else [])
    hidden_paths = None
    if is_shared:
        paths = [log.path for log in logs]
        hidden_paths = dict(zip(labels_of(paths), paths, strict=True))
        logs = list(map(shared_summary, logs, hidden_paths))
    source = Source(sheet) if sheet else None
    scored = score_event(logs, event, source, encoding, rate, hidden_paths)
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
    method = rater.method if rater else None
    return EventReport(scored, list(tables.values()), stages, method, failures, frames.behind)
