"""`bganalyze report`."""

from typing import Annotated

import typer

from bganalyze.cli.console import warn
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import (
    BatchOptions,
    EngineOptions,
    MinLoss,
    Players,
    TableFormat,
    format_option,
)
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import choose_method
from bganalyze.errors import InputError
from bganalyze.reports.rating_tables import RATING_TABLES
from bganalyze.reports.record_tables import RECORD_TABLES
from bganalyze.reports.table import names_of


def report(
    inputs: BatchOptions,
    engine: EngineOptions,
    destination: Destination,
    analyze: Annotated[bool, typer.Option("--analyze", help="Rate the play as well.")] = False,
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"Only this table, in full; repeat it for more: {names_of(RECORD_TABLES)}; "
            f"with --analyze, {names_of(RATING_TABLES)}.",
        ),
    ] = None,
    player: Players = None,
    min_loss: MinLoss = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Sum up many matches: faults, results, players, cube decisions, dice and mistakes."""
    from bganalyze.app.report import choose_tables, report_batch
    from bganalyze.output.document import as_json, overview
    from bganalyze.output.report import report_document, report_json

    extension, players = destination.table_extension(format), player or []
    specs = choose_tables(table or [], analyze)
    if extension == "csv" and len(specs) > 1:
        raise InputError(f"CSV holds one table; choose it with --table: {names_of(specs)}")
    if not analyze and (engine.engine or engine.level or min_loss is not None):
        raise InputError("--engine, --level and --min-loss need --analyze")
    method = choose_method(engine.engine, engine.level or Level.STANDARD) if analyze else None
    rater = engine.rater(method) if method else None
    built, totals = report_batch(inputs.batch, specs, rater, players, min_loss, warn)
    document = report_document(built, totals, method, players, min_loss)
    if extension == "json":
        destination.put([as_json(report_json(document, totals, method, players, min_loss))])
    elif extension == "html":
        from bganalyze.output.report_page import report_page

        destination.save(report_page(document, built, is_chosen=bool(table)))
    else:
        if extension in ("txt", "md") and not table:
            document = overview(document, specs)
        destination.send(destination.rendered(document, extension))
