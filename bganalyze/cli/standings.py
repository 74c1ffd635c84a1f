"""`bganalyze standings`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bganalyze.analysis.method import Method, choose_method
from bganalyze.batch.sources import Source
from bganalyze.cli.console import finish
from bganalyze.cli.options import Batch, Destination, EngineOptions, TableFormat, format_option
from bganalyze.diagnostics import InputError
from bganalyze.words import counted, excerpt

if TYPE_CHECKING:
    from bganalyze.analysis.review import Rating
    from bganalyze.output.document import Document
    from bganalyze.tournament.event import Event
    from bganalyze.tournament.scoring import ScoredEvent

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
    from bganalyze.cli.delivery import chosen_format, deliver
    from bganalyze.tournament.scoring import score_event

    extension = chosen_format(destination, format)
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

    def rate(logs: Sequence[int]) -> Mapping[int, Sequence["Rating"]]:
        from bganalyze.cli.rating import reviews

        rated = reviews(batch, method, engine.no_cache, set(logs)) if method else ()
        return {place: review.ratings for place, review in rated if review.is_complete}

    sheet = Source(results) if results else None
    scored = score_event(
        list(batch.by_match(summary_of)), terms, sheet, batch.reading.encoding, rate
    )
    whole = _document(scored, method)
    shown = [
        t
        for t in whole.tables
        if (t.name == table if table else t.rows or t.name in ("standings", "discrepancies"))
    ]
    if extension == "txt":
        shown = [t.only(["code", "message"]) if t.name == "discrepancies" else t for t in shown]
    deliver(
        whole._replace(tables=shown),
        extension,
        destination,
        lambda: _json(whole, scored, method),
        _page,
    )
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


def _document(scored: "ScoredEvent", method: Method | None) -> "Document":
    from bganalyze.output.document import Document
    from bganalyze.reports.frames import plain_table
    from bganalyze.reports.standings import standings_tables

    event = scored.event
    counts = (
        counted(len(scored.standings), "player"),
        counted(len(scored.results), "result"),
        counted(len(scored.discrepancies), "discrepancy", "discrepancies"),
    )
    lead = [f"{', '.join(counts)}."]
    lead += [f"Ties are broken by {', then '.join(event.tie_breaks)}."] * bool(event.tie_breaks)
    lead += [f"Rated by {method}."] * bool(method)
    suggestions = [
        f'"{first}" and "{second}" may be one player; if so, add an alias to the event file'
        for first, second in scored.alias_suggestions
    ]
    tables = [plain_table(*named) for named in standings_tables(scored).items()]
    return Document(event.name or "Standings", lead, tables, suggestions + scored.notes)


def _json(document: "Document", scored: "ScoredEvent", method: Method | None) -> dict[str, Any]:
    from bganalyze.output.review import method_entry

    return {table.name: table.records() for table in document.tables} | {
        "alias_suggestions": scored.alias_suggestions,
        "notes": scored.notes,
        "analysis": method_entry(method) if method else None,
    }


def _page(document: "Document") -> str:
    from bganalyze.output.pages import standings_page

    return standings_page(document)
