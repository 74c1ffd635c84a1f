"""`bganalyze standings`."""

from typing import Annotated

import typer

from bganalyze.cli.console import finish, warn
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import BatchOptions, EngineOptions, TableFormat, format_option
from bganalyze.errors import InputError
from bganalyze.reports.event_tables import EVENT_TABLES
from bganalyze.reports.table import names_of, specs_named


def standings(
    inputs: BatchOptions,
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
        typer.Option(
            metavar="NAME", help=f"Only this table: {names_of(EVENT_TABLES)}. Repeatable."
        ),
    ] = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Score an event from its logs, and list where its results sheet disagrees."""
    from bganalyze.app.standings import load_event, method_for, report_event
    from bganalyze.output.document import as_json
    from bganalyze.output.standings import event_document, event_json, standings_page

    destination.protect(results)
    destination.protect(event)
    extension = destination.table_extension(format)
    chosen = specs_named([name for name in table or [] if name], EVENT_TABLES)
    if extension == "csv" and len(chosen) > 1:
        raise InputError("CSV holds one table, so give --table only once")
    terms = load_event(event, engine.engine, engine.level, fibs)
    method = method_for(terms)
    for path in filter(None, (results, event)):
        inputs.batch.leave_out(path)
    report = report_event(inputs.batch, terms, results, engine.rater(method) if method else None)
    document = event_document(report, chosen, is_narrow=extension == "txt")
    if extension == "json":
        destination.put([as_json(event_json(report))])
    elif extension == "html":
        destination.save(standings_page(document))
    else:
        destination.send(destination.rendered(document, extension))
    for message in report.failures:
        warn(message)
    finish(bool(report.scored.discrepancies or report.failures))
