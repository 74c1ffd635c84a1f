"""`bganalyze standings`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import typer

from bganalyze.app.matches import Batch, file_identity
from bganalyze.cli.console import complain, finish, warn, write
from bganalyze.cli.engine_options import ArchiveOptions
from bganalyze.cli.options import (
    SiteOptions,
    TableFormat,
    argument,
    flag,
    format_option,
    option,
    publish,
)
from bganalyze.errors import InputError
from bganalyze.formats.sources import find_sources
from bganalyze.names import Aliases
from bganalyze.render.terminal import safe
from bganalyze.reports.event import EVENT_TABLES
from bganalyze.reports.table import names_of, specs_named
from bganalyze.tournament.findings import Question
from bganalyze.words import count_of

_QUESTIONS_SHOWN = 10


@dataclass
class StandingsCommand(ArchiveOptions, SiteOptions):
    """Score an event from its results sheet, its logs or both, and list what disagrees."""

    paths: list[str] = argument(
        "[PATH...]",
        "Logs, folders to search, or - for standard input. A sheet alone needs none.",
        None,
    )
    results: str | None = option("--results SHEET", "A CSV, xlsx or Markdown sheet of the results.")
    event: str | None = option("--event FILE", "A TOML file of stages, tie-breaks and aliases.")
    init: bool = flag("--init", "Write what was understood as an event file, to mend.")
    leaderboard: bool = flag("--leaderboard", "Rate the logs, and rank the players by PR.")
    min_matches: int | None = option(
        "--min-matches N", "The fewest rated matches for a place on the PR leaderboard.", min=0
    )
    min_decisions: int | None = option(
        "--min-decisions N", "The fewest decisions for a place on the PR leaderboard.", min=0
    )
    fibs: bool = flag("--fibs", "Add FIBS ratings.")
    ratings: str | None = option("--ratings LIST", "Start the FIBS ratings from this list.")
    table: list[str] | None = option(
        "--table NAME", f"Only this table: {names_of(EVENT_TABLES)}. Repeatable."
    )
    format: TableFormat = format_option(TableFormat.TEXT)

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

    def run(self) -> None:
        from bganalyze.app.archive import SHARED_FORMATS, Archive, Need
        from bganalyze.app.event_settings import first_event_file, load_event, load_ratings
        from bganalyze.app.standings import method_for, reading_of, report_event
        from bganalyze.render.files.event_json import event_json
        from bganalyze.render.files.match_json import as_json
        from bganalyze.render.text.standings import event_text, event_view, flattened

        # With --init, the event file is the one to write.
        new_file = self.output or Path(self.event or Path(self.results or "").parent / "event.toml")
        if self.init:
            self.output, self.event = new_file, None
        files = list(filter(None, (self.results, self.event, self.aliases, self.ratings)))
        for path in files:
            self.protect(path)
        if batch := self.logs_beside(self.results, files):
            self.protect_batch(batch)
        if (site := self.folder(self.table, self.format)) and batch:
            batch.leave_out_folder(site.root)
        extension = self.extension("toml") if self.init else self.table_extension(self.format)
        chosen = specs_named([name for name in self.table or [] if name], EVENT_TABLES)
        if extension == "csv" and len(chosen) > 1:
            raise InputError("CSV holds one table, so give --table only once")
        terms = load_event(
            self.event,
            self.aliases,
            engine=self.engine,
            level=self.level,
            fibs=self.fibs or bool(self.ratings) or None,
            ratings=load_ratings(self.ratings, self.encoding) if self.ratings else None,
            leaderboard=self.leaderboard
            or any(spec.name == "leaderboard" for spec in chosen)
            or None,
            min_matches=self.min_matches,
            min_decisions=self.min_decisions,
        )
        method = method_for(terms) if batch else None
        rater = self.rater(method) if method else None
        is_shared = bool(site) or extension in SHARED_FORMATS
        need = Need.MATCH if site else Need.SUMMARY
        archive = Archive(batch, rater, Aliases(), warn, is_shared, need) if batch else None
        report = report_event(archive, terms, self.results, self.encoding, is_shared)
        if self.init:
            self.send(first_event_file(report.scored, reading := reading_of(report.scored)))
            asked = count_of(len(report.scored.questions), "open question")
            task = f"Answer the {asked} in" if report.scored.questions else "Check"
            write(f"{safe(reading)}\n{task} {new_file}, and give it with --event.\n")
            finish(False)
        if report.scored.questions:
            _ask(report.scored.questions, self.results, self.event)
        if site:
            from bganalyze.app.site import event_site
            from bganalyze.render.pages.site import event_pages

            content = event_site(report.scored, archive, self.audit, warn)
            publish(site, event_pages(content, site.matches, self.audit, report))
        elif extension == "json":
            self.send(as_json(event_json(report, chosen)))
        elif extension == "html":
            from bganalyze.render.pages.documents import standings_page

            self.send(standings_page(event_view(report, chosen, is_narrow=True)))
        elif extension == "txt":
            view = event_view(report, chosen, is_narrow=True, is_brief=not chosen)
            self.send(event_text(view, self.style))
        elif extension:
            self.send_tables(flattened(report, chosen, extension), extension)
        finish(bool(report.scored.discrepancies or report.failures))


def _ask(questions: Sequence[Question], sheet: str | None, event: str | None) -> NoReturn:
    """The answers stand on lines of their own, so that they can be copied."""
    for question in questions[:_QUESTIONS_SHOWN]:
        complain(f"{sheet}: {question.text}")
        typer.echo(
            "".join(f"    {safe(answer)}\n" for answer in dict.fromkeys(question.answers)), err=True
        )
    where = f"at the top of {event}" if event else "in an event file, and give that with --event"
    raise InputError(
        f"the sheet leaves {count_of(len(questions), 'question')} open. Mend it, or put the lines "
        f"that are true {where}. --init writes one that has every question"
    )
