"""`bganalyze report`."""

from typing import Annotated

import typer

from bganalyze.cli.console import warn
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.find import PeriodOptions, find_command
from bganalyze.cli.options import (
    AliasFile,
    BatchOptions,
    Destination,
    MinLoss,
    Players,
    SiteOptions,
    TableFormat,
    format_option,
    publish,
)
from bganalyze.errors import InputError
from bganalyze.reports.report import RATING_TABLES, RECORD_TABLES, choose_tables
from bganalyze.reports.scope import read_days, read_period
from bganalyze.reports.table import names_of


def report(
    inputs: BatchOptions,
    engine: EngineOptions,
    destination: Destination,
    publishing: SiteOptions,
    when: PeriodOptions,
    analyze: Annotated[bool, typer.Option("--analyze", help="Rate the play as well.")] = False,
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"Only this table, in full: {names_of(RECORD_TABLES)}; "
            f"with --analyze, {names_of(RATING_TABLES)}. Repeatable.",
        ),
    ] = None,
    player: Players = None,
    aliases: AliasFile = None,
    min_loss: MinLoss = None,
    split: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Set the play before this date beside the play since."),
    ] = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Sum up many matches: results, faults and dice, and with --analyze form, leaks and luck."""
    from bganalyze.app.archive import SHARED_FORMATS, Archive, Need
    from bganalyze.app.event_settings import load_aliases
    from bganalyze.app.report import report_archive
    from bganalyze.render.files.match_json import json_pieces
    from bganalyze.render.text.report import overview, report_document, report_json

    destination.protect(aliases)
    site = publishing.folder(destination, table, format)
    extension, people = destination.table_extension(format), load_aliases(aliases)
    players = [people.person(name) for name in player or ()]
    period = read_period(when.since, when.until, when.last)
    day = None if split is None else read_days("--split", split)[0]
    if site and (day or any(period)):
        raise InputError("a site holds every match, so it takes no dates and no --last")
    table = table or (["side-by-side"] if day else None)
    specs = choose_tables(table or [], analyze)
    if extension == "csv" and len(specs) > 1:
        raise InputError(f"CSV holds one table; choose it with --table: {names_of(specs)}")
    if not analyze and (engine.engine or engine.level or min_loss is not None):
        raise InputError("--engine, --level and --min-loss need --analyze")
    method = engine.method() if analyze else None
    rater = engine.rater(method) if method else None
    if site:
        from bganalyze.app.site import archive_site
        from bganalyze.render.pages.site import archive_pages

        (batch := inputs.batch).leave_out_folder(site.root)
        archive = Archive(batch, rater, people, warn, is_shared=True, need=Need.MATCH)
        content = archive_site(archive, players, min_loss)
        publish(site, archive_pages(content, site.matches, publishing.audit, players))
        return
    is_shared = extension in SHARED_FORMATS
    archive = Archive(inputs.batch, rater, people, warn, is_shared)
    find = find_command(inputs, engine, aliases, is_shared) if analyze else ()
    built = report_archive(archive, specs, players, min_loss, find, period=period, split=day)
    if extension == "json":
        destination.put(json_pieces(report_json(built, method)))
    elif extension == "html":
        from bganalyze.render.pages.documents import report_page

        document = report_document(built, built.tables(), method)
        destination.save(report_page(document, built, archive.decisions, is_chosen=bool(table)))
    elif extension in ("txt", "md") and not table:
        destination.send(destination.rendered(overview(built, method), extension))
    else:
        tables = built.data() if extension in ("csv", "xlsx") else built.tables()
        destination.send(destination.rendered(report_document(built, tables, method), extension))
