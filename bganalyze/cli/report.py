"""`bganalyze report`."""

from dataclasses import dataclass

from bganalyze.cli.console import warn
from bganalyze.cli.engine_options import PeriodOptions, StudyOptions
from bganalyze.cli.find import find_command
from bganalyze.cli.options import SiteOptions, TableFormat, flag, format_option, option, publish
from bganalyze.errors import InputError
from bganalyze.reports.report import RATING_TABLES, RECORD_TABLES, choose_tables
from bganalyze.reports.scope import read_days, read_period
from bganalyze.reports.table import names_of


@dataclass
class ReportCommand(StudyOptions, PeriodOptions, SiteOptions):
    """Sum up many matches: results, faults and dice, and with --analyze form, leaks and luck."""

    analyze: bool = flag("--analyze", "Rate the play as well.")
    table: list[str] | None = option(
        "--table NAME",
        f"Only this table, in full: {names_of(RECORD_TABLES)}; "
        f"with --analyze, {names_of(RATING_TABLES)}. Repeatable.",
    )
    split: str | None = option(
        "--split DATE", "Set the play before this date beside the play since."
    )
    format: TableFormat = format_option(TableFormat.TEXT)

    def run(self) -> None:
        from bganalyze.app.archive import Archive, Need
        from bganalyze.app.report import report_archive
        from bganalyze.render.files.match_json import json_pieces
        from bganalyze.render.text.report import overview, report_document, report_json

        site = self.folder(self.table, self.format)
        extension, players = self.table_extension(self.format), self.players
        period = read_period(self.since, self.until, self.last)
        day = None if self.split is None else read_days("--split", self.split)[0]
        if site and (day or any(period)):
            raise InputError("a site holds every match, so it takes no dates and no --last")
        self.table = self.table or (["side-by-side"] if day else None)
        specs = choose_tables(self.table or [], self.analyze)
        if extension == "csv" and len(specs) > 1:
            raise InputError(f"CSV holds one table; choose it with --table: {names_of(specs)}")
        if not self.analyze and (self.engine or self.level or self.min_loss is not None):
            raise InputError("--engine, --level and --min-loss need --analyze")
        method = self.method() if self.analyze else None
        if site:
            from bganalyze.app.site import archive_site
            from bganalyze.render.pages.site import archive_pages

            (batch := self.batch).leave_out_folder(site.root)
            rater = self.rater(method) if method else None
            archive = Archive(batch, rater, self.people, warn, is_shared=True, need=Need.MATCH)
            content = archive_site(archive, players, self.min_loss)
            publish(site, archive_pages(content, site.matches, self.audit, players))
            return
        archive = self.read_archive(method, extension)
        find = find_command(self, archive.is_shared) if method else ()
        built = report_archive(
            archive, specs, players, self.min_loss, find, period=period, split=day
        )
        if extension == "json":
            self.send(json_pieces(report_json(built, method)))
        elif extension == "html":
            from bganalyze.render.pages.documents import report_page

            document = report_document(built, built.tables(), method)
            self.send(report_page(document, built, is_chosen=bool(self.table)))
        elif extension in ("txt", "md") and not self.table:
            self.send_tables(overview(built, method), extension)
        else:
            tables = built.data() if extension in ("csv", "xlsx") else built.tables()
            self.send_tables(report_document(built, tables, method), extension)
