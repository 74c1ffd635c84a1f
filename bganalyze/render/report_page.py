"""A report as a page, with its charts and the boards of the worst mistakes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bganalyze.render.files.document import Document
from bganalyze.render.mistake_boards import MistakeBoard, board_of_row
from bganalyze.render.page_tables import without_blanks
from bganalyze.render.pages import in_page_order, render
from bganalyze.reports.charts import CubeErrorTotal, FormChart
from bganalyze.reports.decision_index import Reference
from bganalyze.reports.form import ROLLING_MATCHES
from bganalyze.reports.report import Report
from bganalyze.reports.rows import QuotedDiagnostic
from bganalyze.reports.table import AnySpec, OnAPage, Table
from bganalyze.review.decisions import Decision

_ROWS_OF_A_LIST = 2000
_BOARDS = 12
_MISTAKE_COLUMNS = "player opponent dice made best loss cube_error position_type path game move"


class Dot(NamedTuple):
    """One match on a chart of form. Its place is across and down, in percent."""

    x: float
    y: float
    label: str
    match: str


class Trend(NamedTuple):
    """One player's form, match by match."""

    player: str
    dots: list[Dot]
    line: list[tuple[float, float]]  # the rolling average, which stops where the dates do
    first: str
    last: str
    undated: int  # the last dots
    ceiling: int
    rolling_matches: int = ROLLING_MATCHES


class Section(NamedTuple):
    """A table under its title, with whatever is drawn above it or in its place."""

    table: Table
    trends: Sequence[Trend] = ()
    cube_errors: Sequence[CubeErrorTotal] = ()
    whose: str = ""  # the cube errors are
    boards: Sequence[MistakeBoard] = ()
    diagnostics: Sequence[QuotedDiagnostic] = ()


def report_page(
    document: Document,
    report: Report,
    look_up: Callable[[Sequence[Reference]], list[Decision]],
    is_chosen: bool = False,
) -> str:
    """Tables that the user has chosen by name are all shown, even the long and the empty."""
    rows, references = report.worst_mistakes(_BOARDS)
    boards = list(map(board_of_row, rows, look_up(references)))
    sections = [
        section_of(_fitted(table, report.specs[table.name], is_chosen), report, boards)
        for table in in_page_order(document.tables, report.specs.values())
        if is_chosen or (table.rows and report.specs[table.name].on_a_page is not OnAPage.IF_CHOSEN)
    ]
    return render("report.html", document=document, sections=sections)


def _fitted(table: Table, spec: AnySpec, is_chosen: bool) -> Table:
    """Only a list that grows with every move or fault is cut, and the page then says so."""
    if spec.listing or spec.on_a_page is OnAPage.IF_CHOSEN or spec.name == "diagnostics":
        table = table.head(_ROWS_OF_A_LIST)
    if is_chosen:
        return table
    return without_blanks(table.only(_MISTAKE_COLUMNS.split()) if spec.listing else table)


def section_of(table: Table, report: Report, boards: Sequence[MistakeBoard] = ()) -> Section:
    match table.name:
        case "form":
            return Section(table, trends=list(map(trend_of, report.form_charts())))
        case "cube-errors":
            return Section(table, cube_errors=report.cube_error_totals(), whose=_whose(table))
        case "mistakes":
            return Section(table, boards=boards)
        case "diagnostics":
            return Section(table, diagnostics=report.quoted_diagnostics()[: len(table.rows)])
    return Section(table)


def _whose(table: Table) -> str:
    names = sorted({str(row["player"]) for row in table.records()})
    return " and ".join(names) if len(names) < 3 else f"all {len(names):,} players in the table"


def trend_of(chart: FormChart) -> Trend:
    matches = [*chart.dated, *chart.undated]
    ceiling = 5 + 5 * int(max(row.pr or 0 for row in matches) // 5)
    across = [round(100 * at / (len(matches) - 1), 1) for at in range(len(matches))]

    def down(pr: float | None) -> float:
        return round(100 - 100 * (pr or 0) / ceiling, 1)

    dots = [
        Dot(x, down(row.pr), f"{row.date or 'No date'}: PR {row.pr:.2f}, {row.path}", row.path)
        for x, row in zip(across, matches, strict=True)
    ]
    line = [(x, down(row.rolling_pr)) for x, row in zip(across, chart.dated, strict=False)]
    first, last = (row.date or "no date" for row in (matches[0], matches[-1]))
    return Trend(chart.player, dots, line, first, last, len(chart.undated), ceiling)
