"""Scores an event from its logs, its sheet and its event file, and says how it was read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.engine.method import RatingMethod, choose_method
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.reports.event import EVENT_SPECS, EventPart
from bganalyze.reports.table import Table
from bganalyze.tournament.event import Event
from bganalyze.tournament.labels import Role, role_of
from bganalyze.tournament.ranking import RatingsByLog
from bganalyze.tournament.scoring import ScoredEvent, score_event
from bganalyze.tournament.stage import Stage
from bganalyze.words import count_of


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


# How an event was read, and how it stands, in sentences.


_MOST_NAMES_IN_A_SENTENCE = 16


def reading_of(scored: ScoredEvent) -> str:
    """Such as "A knockout of 13 players to 7 points, with a consolation"."""
    stages, main = scored.stages, scored.main
    at = stages.index(main) if main else len(stages)
    sentence = described(main) if main else _listed(stages) or "no matches"
    sentence += f", after {_listed(stages[:at])}" if main and at else ""
    sentence += f", with {_listed(stages[at + 1 :])}" if stages[at + 1 :] else ""
    return f"{sentence[0].upper()}{sentence[1:]}."


def described(stage: Stage) -> str:
    words = f"a {stage.format.words} of {count_of(len(stage.standings), 'player')}"
    if lengths := stage.lengths:
        words += f" to {_and([*map(str, lengths[:-1]), count_of(lengths[-1], 'point')])}"
    if stage.lives and not stage.format.is_knockout:
        words += f", who are out after {count_of(stage.lives, 'loss', 'losses')}"
    return words


def _listed(stages: Sequence[Stage]) -> str:
    parts = []
    for role, noun in ((Role.GROUP, "group"), (Role.CONSOLATION, "consolation")):
        number = sum(role_of(stage.name) is role for stage in stages)
        parts += [f"a {noun}" if number == 1 else count_of(number, noun)] * bool(number)
    others = [s for s in stages if role_of(s.name) not in (Role.GROUP, Role.CONSOLATION)]
    if len(others) > 3:
        return _and([*parts, count_of(len(others), "other stage" if parts else "stage")])
    return _and([*parts, *(f"{described(stage)} ({stage.name})" for stage in others)])


def _and(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def outcome_of(stage: Stage, whole_event: Sequence[Stage] = ()) -> Iterator[str]:
    if not stage.is_finished:
        to_play = sum(len(each.fixtures) for each in whole_event or [stage])
        listed = f", with {count_of(to_play, 'match', 'matches')} still to play"
        yield f"It is in progress{listed * bool(to_play)}, so its places may change."
        if stage.still_in:
            yield f"Still in: {_names(stage.still_in)}."
    elif stage.may_go_on:
        yield f"In first place: {_names(stage.winners)}."
        yield "The sheet does not show whether more matches are to come."
    elif winners := stage.winners:
        yield f"{'Winner' if len(winners) == 1 else 'Level in first place'}: {_names(winners)}."
    else:
        yield "It is finished, with no winner."


def _names(players: Sequence[str]) -> str:
    is_short = len(players) <= _MOST_NAMES_IN_A_SENTENCE
    separator = "; " if any("," in name for name in players) else ", "
    return separator.join(players) if is_short else count_of(len(players), "player")
