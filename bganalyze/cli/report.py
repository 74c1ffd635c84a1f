"""`bganalyze report`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.analysis.evaluation import Level
from bganalyze.analysis.method import Method, choose_method
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import Batch, EngineOptions, MinLoss, Players, TableFormat, format_option
from bganalyze.diagnostics import InputError
from bganalyze.reports.table import RATING_TABLES, RECORD_TABLES
from bganalyze.words import counted, excerpt

if TYPE_CHECKING:
    from bganalyze.output.document import Document
    from bganalyze.reports.rows import Facts


def report(
    batch: Batch,
    engine: EngineOptions,
    destination: Destination,
    analyze: Annotated[bool, typer.Option("--analyze", help="Rate the play as well.")] = False,
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"Only this table, in full: {', '.join(RECORD_TABLES)}; "
            f"with --analyze, {', '.join(RATING_TABLES)}.",
        ),
    ] = None,
    player: Players = None,
    min_loss: MinLoss = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Sum up many matches: faults, results, players, cube decisions, dice and mistakes."""
    from bganalyze.cli.delivery import deliver
    from bganalyze.output.document import as_json, overview
    from bganalyze.output.review import method_entry

    extension = destination.table_extension(format)
    names = _table_names(table or [], analyze)
    if extension == "csv" and len(names) > 1:
        raise InputError(f"CSV holds one table; choose it with --table: {', '.join(names)}")
    if not analyze and (engine.engine or engine.level or min_loss is not None):
        raise InputError("--engine, --level and --min-loss need --analyze")
    method = choose_method(engine.engine, engine.level or Level.STANDARD) if analyze else None
    whole = _document(batch, names, method, engine.no_cache, player or [], min_loss)
    if extension == "json":
        tables = {"tables": {each.name: each.records() for each in whole.tables}}
        destination.put([as_json(tables | ({"analysis": method_entry(method)} if method else {}))])
    elif extension == "html":
        from bganalyze.output.pages import report_page

        destination.save(report_page(whole))
    else:
        is_overview = extension in ("txt", "md") and not table
        deliver(overview(whole) if is_overview else whole, extension, destination)


def _table_names(asked: Sequence[str], analyze: bool) -> Sequence[str]:
    available = RECORD_TABLES + (RATING_TABLES if analyze else ())
    names = list(dict.fromkeys(name.lower().replace("_", "-") for name in asked))
    for name in names:
        if name in RATING_TABLES and not analyze:
            raise InputError(f"the {name} table needs --analyze")
        if name not in available:
            raise InputError(
                f"there is no table {excerpt(name)}; the tables are {', '.join(available)}"
            )
    return names or available


def _document(
    batch: Batch,
    names: Sequence[str],
    method: Method | None,
    no_cache: bool,
    players: Sequence[str],
    min_loss: float | None,
) -> "Document":
    from bganalyze.cli.rating import reviews
    from bganalyze.output.document import Document
    from bganalyze.reports.rows import facts_of, matches_to_rate, rated_facts_of

    facts = list(batch.by_match(facts_of))
    wanted = matches_to_rate(facts, players)
    rated = {}
    if method and set(names) & set(RATING_TABLES):
        rated = {
            i: rated_facts_of(review) for i, review in reviews(batch, method, no_cache, wanted)
        }
    # pandas comes last: it is slow to load, and its threads would stop the workers being forked.
    from bganalyze.reports.frames import plain_table
    from bganalyze.reports.report import build_tables

    frames = build_tables(names, facts, rated, players, min_loss)
    lead = [_lead(facts), *([f"Rated by {method}."] if method else [])]
    return Document("Match report", lead, [plain_table(*named) for named in frames.items()])


def _lead(facts: Sequence["Facts"]) -> str:
    matches = [each.summary for each in facts if each.summary.is_readable]
    valid, unreadable = sum(match.valid for match in matches), len(facts) - len(matches)
    verdicts = f"{valid:,} valid, {len(matches) - valid:,} invalid"
    if unreadable:
        verdicts += f", and {counted(unreadable, 'unreadable file')}"
    return f"{counted(len(matches), 'match', 'matches')}: {verdicts}."
