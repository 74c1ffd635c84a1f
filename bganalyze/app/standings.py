"""Scores an event from its logs, its results sheet and its event file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bganalyze.app.batch import Batch
from bganalyze.app.rating import Rater, failure_message
from bganalyze.app.sources import Source
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import EngineName, RatingMethod, choose_method
from bganalyze.errors import InputError
from bganalyze.replay.summary import summary_of
from bganalyze.reports.event_tables import EVENT_TABLES
from bganalyze.reports.table import Table
from bganalyze.review.review import Rating
from bganalyze.tournament.event import Event
from bganalyze.tournament.ranking import RatingsByLog
from bganalyze.tournament.scoring import ScoredEvent, score_event


class EventReport(NamedTuple):
    scored: ScoredEvent
    tables: list[Table]
    method: RatingMethod | None
    failures: list[str]  # a message for each log that could not be rated


def load_event(
    path: str | None, engine: EngineName | None, level: Level | None, fibs: bool
) -> Event:
    """The event file's settings, if there is one. An option that is given overrides them."""
    event = Event()
    if path:
        from bganalyze.tournament.event_file import read_event  # pydantic is slow to load

        try:
            event = read_event(Source(path).read())
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return replace(
        event, fibs=fibs or event.fibs, engine=engine or event.engine, level=level or event.level
    )


def method_for(event: Event) -> RatingMethod | None:
    method = choose_method(event.engine, event.level) if event.needs_analysis else None
    if method and method.is_stored:
        raise InputError(
            "an event's ratings must come from one engine and level, so not from stored"
        )
    return method


def report_event(batch: Batch, event: Event, sheet: str | None, rater: Rater | None) -> EventReport:
    failures = []

    def rate(logs: Sequence[int]) -> RatingsByLog:
        ratings: dict[int | None, Sequence[Rating]] = {}
        for place, review in rater.batch_reviews(batch, set(logs)) if rater else ():
            if review.is_complete:
                ratings[place] = review.ratings
            elif any(gap.is_breakdown for gap in review.left_out):
                failures.append(failure_message(review))
        return ratings

    logs, source = list(batch.by_match(summary_of)), Source(sheet) if sheet else None
    scored = score_event(logs, event, source, batch.reading.encoding, rate)
    # pandas comes last: its threads would stop the workers being forked.
    from bganalyze.reports.event_frames import EventFrames

    frames = EventFrames(scored)
    tables = [spec.table(spec.build(frames)) for spec in EVENT_TABLES]
    return EventReport(scored, tables, rater.method if rater else None, failures)
