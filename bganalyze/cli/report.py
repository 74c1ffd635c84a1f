"""`bganalyze report`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.cli.console import warn
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import Batch, EngineOptions, MinLoss, Players, TableFormat, format_option
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import RatingMethod, choose_method
from bganalyze.errors import InputError
from bganalyze.reports.table import RATING_TABLES, RECORD_TABLES
from bganalyze.words import excerpt

if TYPE_CHECKING:
    from bganalyze.output.document import Document
    from bganalyze.reports.headline import Totals


def report(
    batch: Batch,
    engine: EngineOptions,
    destination: Destination,
    analyze: Annotated[bool, typer.Option("--analyze", help="Rate the play as well.")] = False,
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"Only this table, in full; repeat it for more: {', '.join(RECORD_TABLES)}; "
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
    whole, totals = _document(batch, names, method, engine.no_cache, player or [], min_loss)
    if extension == "json":
        content = {
            "tables": {each.name: each.records() for each in whole.tables},
            "totals": totals._asdict(),
            "filters": {"players": player or [], "min_loss": min_loss},
            "notes": whole.notes,
        }
        destination.put([as_json(content | ({"analysis": method_entry(method)} if method else {}))])
    elif extension == "html":
        from bganalyze.output.pages import report_page

        destination.save(report_page(whole, is_chosen=bool(table)))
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
    method: RatingMethod | None,
    no_cache: bool,
    players: Sequence[str],
    min_loss: float | None,
) -> tuple["Document", "Totals"]:
    from bganalyze.cli.rating import reviews
    from bganalyze.output.document import Document
    from bganalyze.reports.headline import filter_lines, headline, scope_of, totals_of
    from bganalyze.reports.rows import facts_or_failure, rated_facts_or_failure

    facts = list(batch.by_match(facts_or_failure))
    summaries = [each.summary for each in facts]
    scope = scope_of(summaries, players)
    for each in facts:
        if each.failure:
            warn(f"{each.summary.path}: {each.failure}")
    rated = {}
    if method and set(names) & set(RATING_TABLES):
        for index, review in reviews(batch, method, no_cache, scope.to_rate):
            rated[index] = rated_facts_or_failure(review)
            for gap in rated[index].left_out:
                if gap.is_breakdown:
                    warn(f"{review.match.path}: {gap}")
    # pandas comes last: it is slow to load, and its threads would stop the workers being forked.
    from bganalyze.reports.frames import plain_table
    from bganalyze.reports.report import build_report

    frames, notes = build_report(names, facts, scope, rated, players, min_loss)
    totals = totals_of(summaries, scope)
    lead = [*filter_lines(players, min_loss), *headline(totals)]
    lead += [f"Rated by {method}."] if method else []
    tables = [plain_table(*named) for named in frames.items()]
    return Document("Match report", lead, tables, notes), totals
