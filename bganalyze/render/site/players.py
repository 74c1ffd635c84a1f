"""The page of each player: record, matches, form, leaks and worst mistakes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bganalyze.render.files.document import Document
from bganalyze.render.mistake_boards import MistakeBoard
from bganalyze.render.page_tables import without, without_blanks
from bganalyze.render.pages import render
from bganalyze.render.report_page import Section, trend_of
from bganalyze.render.site.addresses import Site
from bganalyze.render.text.tables import cell_text
from bganalyze.reports.report import Report
from bganalyze.reports.table import Cell, Table

# The rated tables on a player's page, in order.
STUDY_TABLES = "form", "leaks", "position-types", "cube-errors", "luck"


class Figure(NamedTuple):
    """One of the few large figures at the top of a page."""

    label: str
    text: str


class ByPlayer:
    """Tables about everyone, divided once so that a page does not have to search them."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self._tables = {table.name: table for table in tables}
        self._rows: dict[tuple[str, Cell], list[Sequence[Cell]]] = defaultdict(list)
        for name, table in self._tables.items():
            at = table.names.index("player")
            for row in table.rows:
                self._rows[name, row[at]].append(row)

    def tables(self, player: str, *names: str) -> list[Table]:
        """Those that have a row for the player. A `find` command would name the user's folders."""
        own = (
            self._tables[name]._replace(rows=rows, lead=())
            for name in names
            if (rows := self._rows.get((name, player)))
        )
        return [without_blanks(without(table, "player", "find")) for table in own]

    def figures(self, player: str, name: str, **labels: str) -> Iterator[Figure]:
        """The player's cells in these columns of one table, each under its label."""
        for table in self.tables(player, name):
            cells = dict(
                zip(table.names, map(cell_text, table.columns, table.rows[0]), strict=True)
            )
            yield from (Figure(label, cells[key]) for key, label in labels.items() if key in cells)


class Studies:
    """What the ratings say of each player."""

    def __init__(self, report: Report, tables: ByPlayer) -> None:
        self._report, self._tables = report, tables
        self._charts = {chart.player: chart for chart in report.form_charts()}

    def sections(self, player: str) -> Iterator[Section]:
        own = {table.name: table for table in self._tables.tables(player, *STUDY_TABLES)}
        for name in STUDY_TABLES if "form" in own else ():
            table = own.get(name) or Table(name, [], [], self._report.specs[name].title)
            chart = self._charts.get(player) if name == "form" else None
            lead = self._report.findings(player, name)
            yield Section(table._replace(lead=lead), trends=[trend_of(chart)] if chart else [])


def mistake_sections(boards: Sequence[MistakeBoard]) -> list[Section]:
    lead = ["These are the costliest. The page of each match has all of its mistakes."]
    table = Table("mistakes", [], [], "Worst mistakes", lead=lead)
    return [Section(table, boards=boards)] if boards else []


def site_page(
    site: Site, document: Document, sections: Iterable[Section], figures: Sequence[Figure] = ()
) -> str:
    linked = [
        section._replace(table=site.linked(section.table))
        for section in sections
        if section.table.rows or section.table.lead
    ]
    return render("report.html", site=site, document=document, sections=linked, figures=figures)
