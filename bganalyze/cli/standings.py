"""`bganalyze standings`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from bganalyze.app.matches import Batch, file_identity
from bganalyze.cli.console import complain, finish, warn, write
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import (
    AliasFile,
    BatchOptions,
    Destination,
    SiteOptions,
    TableFormat,
    format_option,
    publish,
)
from bganalyze.errors import InputError
from bganalyze.formats.sources import find_sources
from bganalyze.names import Aliases
from bganalyze.render.terminal import safe
from bganalyze.reports.event import EVENT_TABLES
from bganalyze.reports.table import names_of, specs_named
from bganalyze.tournament.event import Question
from bganalyze.words import count_of

_QUESTIONS_SHOWN = 10


@dataclass(kw_only=True)
class LogOptions(BatchOptions):
    """A batch that may be left out."""

    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH...]",
            help="Logs, folders to search, or - for standard input. A sheet alone needs none.",
            show_default=False,
        ),
    ] = None  # type: ignore[assignment]

    def logs_beside(self, sheet: str | None, others: list[str]) -> Batch | None:
        """None if there is only the sheet, as in an event's folder before any log arrives."""
        if not self.paths and not sheet:
            raise InputError("give the logs, a results sheet with --results, or both")
        for path in () if sheet else self.paths or ():
            if path.lower().endswith((".csv", ".xlsx")):
                warn(
                    f"{path} is read as a log; if it is the results sheet, put --results before it"
                )
        try:
            for path in others if self.paths else ():
                self.batch.leave_out(path)
            return self.batch if self.paths else None
        except InputError:
            skipped = set(map(file_identity, others))
            found = find_sources(self.paths or [])
            if sheet and all(file_identity(source.path) in skipped for source in found):
                return None
            raise


def standings(
    inputs: LogOptions,
    engine: EngineOptions,
    destination: Destination,
    publishing: SiteOptions,
    results: Annotated[
        str | None,
        typer.Option(metavar="SHEET", help="A CSV, xlsx or Markdown sheet of the results."),
    ] = None,
    event: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A TOML file of stages, tie-breaks and aliases."),
    ] = None,
    init: Annotated[
        bool, typer.Option("--init", help="Write what was understood as an event file, to mend.")
    ] = False,
    aliases: AliasFile = None,
    leaderboard: Annotated[
        bool, typer.Option("--leaderboard", help="Rate the logs, and rank the players by PR.")
    ] = False,
    min_matches: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="The fewest rated matches for a place on the PR leaderboard."
        ),
    ] = None,
    min_decisions: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="The fewest decisions for a place on the PR leaderboard."
        ),
    ] = None,
    fibs: Annotated[bool, typer.Option("--fibs", help="Add FIBS ratings.")] = False,
    ratings: Annotated[
        str | None, typer.Option(metavar="LIST", help="Start the FIBS ratings from this list.")
    ] = None,
    table: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help=f"Only this table: {names_of(EVENT_TABLES)}. Repeatable."
        ),
    ] = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Score an event from its results sheet, its logs or both, and list what disagrees."""
    from bganalyze.app.archive import SHARED_FORMATS, Archive, Need
    from bganalyze.app.event_settings import first_event_file, load_event, load_ratings
    from bganalyze.app.site import event_site
    from bganalyze.app.standings import method_for, report_event
    from bganalyze.render.files.event_json import event_json
    from bganalyze.render.files.match_json import as_json
    from bganalyze.render.text.standings import event_text, event_view, flattened, reading_of

    # With --init, the event file is the one to write.
    new_file = destination.output or Path(event or Path(results or "").parent / "event.toml")
    if init:
        destination.output, event = new_file, None
    files = list(filter(None, (results, event, aliases, ratings)))
    for path in files:
        destination.protect(path)
    if batch := inputs.logs_beside(results, files):
        destination.protect_batch(batch)
    if (site := publishing.folder(destination, table, format)) and batch:
        batch.leave_out_folder(site.root)
    extension = destination.extension("toml") if init else destination.table_extension(format)
    chosen = specs_named([name for name in table or [] if name], EVENT_TABLES)
    if extension == "csv" and len(chosen) > 1:
        raise InputError("CSV holds one table, so give --table only once")
    terms = load_event(
        event,
        aliases,
        engine=engine.engine,
        level=engine.level,
        fibs=fibs or bool(ratings) or None,
        ratings=load_ratings(ratings, inputs.encoding) if ratings else None,
        leaderboard=leaderboard or any(spec.name == "leaderboard" for spec in chosen) or None,
        min_matches=min_matches,
        min_decisions=min_decisions,
    )
    method = method_for(terms) if batch else None
    rater = engine.rater(method) if method else None
    is_shared = bool(site) or extension in SHARED_FORMATS
    need = Need.MATCH if site else Need.SUMMARY
    archive = Archive(batch, rater, Aliases(), warn, is_shared, need) if batch else None
    report = report_event(archive, terms, results, inputs.encoding, is_shared)
    if init:
        destination.save(first_event_file(report.scored, reading := reading_of(report.scored)))
        asked = count_of(len(report.scored.questions), "open question")
        write(f"{safe(reading)}\nMend {new_file}, which has {asked}, and give it with --event.\n")
        finish(False)
    if report.scored.questions:
        _ask(report.scored.questions, results, event)
    if site:
        from bganalyze.render.pages.site import event_pages

        content = event_site(report.scored, archive, publishing.audit, warn)
        publish(site, event_pages(content, site.matches, publishing.audit, report))
    elif extension == "json":
        destination.put([as_json(event_json(report, chosen))])
    elif extension == "html":
        from bganalyze.render.pages.documents import standings_page

        destination.save(standings_page(event_view(report, chosen, is_narrow=True)))
    elif extension == "txt":
        view = event_view(report, chosen, is_narrow=True, is_brief=not chosen)
        destination.send(event_text(view, destination.style))
    elif extension:
        destination.send(destination.rendered(flattened(report, chosen, extension), extension))
    finish(bool(report.scored.discrepancies or report.failures))


def _ask(questions: Sequence[Question], sheet: str | None, event: str | None) -> NoReturn:
    """The answers stand on lines of their own, so that they can be copied."""
    for question in questions[:_QUESTIONS_SHOWN]:
        complain(f"{sheet}: {question.text}")
        typer.echo("".join(f"    {safe(answer)}\n" for answer in question.answers), err=True)
    where = f"at the top of {event}" if event else "in an event file, and give that with --event"
    raise InputError(
        f"the sheet leaves {count_of(len(questions), 'question')} open. Mend it, or put the lines "
        f"that are true {where}. --init writes one that has every question"
    )
