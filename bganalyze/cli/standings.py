"""`bganalyze standings`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.app.sources import Source
from bganalyze.cli.console import finish, warn
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import Batch, EngineOptions, TableFormat, format_option
from bganalyze.engines.method import choose_method
from bganalyze.errors import InputError
from bganalyze.words import excerpt

if TYPE_CHECKING:
    from bganalyze.review.review import Rating
    from bganalyze.tournament.event import Event
    from bganalyze.tournament.ranking import RatingsByLog

_TABLES = ("standings", "crosstable", "progress", "results", "discrepancies")


def standings(
    batch: Batch,
    engine: EngineOptions,
    destination: Destination,
    results: Annotated[
        str | None, typer.Option(metavar="SHEET", help="Audit this CSV or xlsx sheet of results.")
    ] = None,
    event: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A TOML file of points, tie-breaks and aliases."),
    ] = None,
    fibs: Annotated[bool, typer.Option("--fibs", help="Add FIBS ratings.")] = False,
    table: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"Only this table: {', '.join(_TABLES)}. Repeatable."),
    ] = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Score an event from its logs, and list where its results sheet disagrees."""
    from bganalyze.cli.delivery import deliver
    from bganalyze.output.document import as_json
    from bganalyze.replay.summary import summary_of
    from bganalyze.tournament.scoring import score_event

    destination.protect(results)
    destination.protect(event)
    extension = destination.table_extension(format)
    names = _table_names(table or [], extension)
    terms = _event(event, engine, fibs)
    method = choose_method(terms.engine, terms.level) if terms.needs_analysis else None
    if method and method.is_stored:
        raise InputError(
            "an event's ratings must come from one engine and level, so not from stored"
        )
    for path in filter(None, (results, event)):
        batch.leave_out(path)
    failures = []

    def rate(logs: Sequence[int]) -> "RatingsByLog":
        from bganalyze.cli.rating import failure_message, reviews

        ratings: dict[int | None, Sequence[Rating]] = {}
        for place, review in reviews(batch, method, engine.no_cache, set(logs)) if method else ():
            if review.is_complete:
                ratings[place] = review.ratings
            elif any(gap.is_breakdown for gap in review.left_out):
                failures.append(failure_message(review))
        return ratings

    sheet = Source(results) if results else None
    scored = score_event(
        list(batch.by_match(summary_of)), terms, sheet, batch.reading.encoding, rate
    )
    # pandas comes last: its threads would stop the workers being forked.
    from bganalyze.output.event import event_document, event_entry

    whole = event_document(scored, method)
    tables = {each.name: each for each in whole.tables}
    usual = [t for t in whole.tables if t.rows or t.name in ("standings", "discrepancies")]
    shown = [tables[name] for name in names] or usual
    if extension == "txt":
        shown = [t.only(["code", "message"]) if t.name == "discrepancies" else t for t in shown]
    if extension == "json":
        destination.put([as_json(event_entry(whole, scored, method))])
    elif extension == "html":
        from bganalyze.output.pages import standings_page

        destination.save(standings_page(whole._replace(tables=shown)))
    else:
        deliver(whole._replace(tables=shown), extension, destination)
    for message in failures:
        warn(message)
    finish(bool(scored.discrepancies or failures))


def _table_names(asked: Sequence[str], extension: str) -> list[str]:
    names = list(dict.fromkeys(name.lower() for name in asked if name))
    for name in names:
        if name not in _TABLES:
            raise InputError(
                f"there is no table {excerpt(name)}; the tables are {', '.join(_TABLES)}"
            )
    if extension == "csv" and len(names) > 1:
        raise InputError("CSV holds one table, so give --table only once")
    return names


def _event(path: str | None, engine: EngineOptions, fibs: bool) -> "Event":
    from bganalyze.tournament.event import Event

    event = Event()
    if path:
        from bganalyze.tournament.event_file import read_event

        try:
            event = read_event(Source(path).read())
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return replace(
        event,
        fibs=fibs or event.fibs,
        engine=engine.engine or event.engine,
        level=engine.level or event.level,
    )
