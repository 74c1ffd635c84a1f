"""`bganalyze standings`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.analysis.method import choose_method
from bganalyze.batch.sources import Source
from bganalyze.cli.console import finish
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import Batch, EngineOptions, TableFormat, format_option
from bganalyze.diagnostics import InputError
from bganalyze.words import excerpt

if TYPE_CHECKING:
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
        str | None, typer.Option(metavar="NAME", help=f"Only this table: {', '.join(_TABLES)}.")
    ] = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Score an event from its logs, and list where its results sheet disagrees."""
    from bganalyze.batch.summary import summary_of
    from bganalyze.cli.delivery import deliver
    from bganalyze.output.document import as_json
    from bganalyze.tournament.scoring import score_event

    extension = destination.table_extension(format)
    table = table and table.lower()
    if table and table not in _TABLES:
        raise InputError(f"there is no table {excerpt(table)}; the tables are {', '.join(_TABLES)}")
    terms = _event(event, engine, fibs)
    method = choose_method(terms.engine, terms.level) if terms.needs_analysis else None
    if method and method.is_stored:
        raise InputError(
            "an event's ratings must come from one engine and level, so not from stored"
        )
    if results:
        batch.leave_out(results)

    def rate(logs: Sequence[int]) -> "RatingsByLog":
        from bganalyze.cli.rating import reviews

        rated = reviews(batch, method, engine.no_cache, set(logs)) if method else ()
        return {place: review.ratings for place, review in rated if review.is_complete}

    sheet = Source(results) if results else None
    scored = score_event(
        list(batch.by_match(summary_of)), terms, sheet, batch.reading.encoding, rate
    )
    # pandas comes last: its threads would stop the workers being forked.
    from bganalyze.output.standings import event_document, event_entry

    whole = event_document(scored, method)
    shown = [
        t
        for t in whole.tables
        if (t.name == table if table else t.rows or t.name in ("standings", "discrepancies"))
    ]
    if extension == "txt":
        shown = [t.only(["code", "message"]) if t.name == "discrepancies" else t for t in shown]
    if extension == "json":
        destination.put([as_json(event_entry(whole, scored, method))])
    elif extension == "html":
        from bganalyze.output.pages import standings_page

        destination.save(standings_page(whole._replace(tables=shown)))
    else:
        deliver(whole._replace(tables=shown), extension, destination)
    finish(bool(scored.discrepancies))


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
