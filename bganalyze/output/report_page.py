"""A report as a page, with its charts and the boards of the worst mistakes."""

from datetime import date
from typing import NamedTuple

from markupsafe import Markup

from bganalyze.output import svg
from bganalyze.output.document import Document
from bganalyze.output.pages import in_page_order, render
from bganalyze.reports.report import Report
from bganalyze.reports.rows import Diagram
from bganalyze.reports.table import OnAPage

_ROWS_ON_A_PAGE = 2000
_DIAGRAMS = 12


class Trend(NamedTuple):
    """One player's PR by date. Each point is its place across and up, in percent, and its label."""

    player: str
    points: list[tuple[float, float, str]]
    first: str
    last: str
    ceiling: int


def report_page(document: Document, report: Report, is_chosen: bool = False) -> str:
    """Tables that the user has chosen by name are all shown, even the long and the empty."""
    tables = [
        table.head(_ROWS_ON_A_PAGE)
        for table in in_page_order(document.tables, report.specs.values())
        if is_chosen or (table.rows and report.specs[table.name].on_a_page is not OnAPage.IF_CHOSEN)
    ]
    return render(
        "report.html",
        document=document._replace(tables=tables),
        trends=_trends(report.pr_by_date()),
        error_bars=report.cube_error_totals(),
        diagrams=[(row, _board(diagram)) for row, diagram in report.diagrams(_DIAGRAMS)],
    )


def _trends(series: dict[str, dict[str, float]]) -> list[Trend]:
    highest = max((pr for prs in series.values() for pr in prs.values()), default=0)
    return [_trend(player, prs, 5 + 5 * int(highest // 5)) for player, prs in series.items()]


def _trend(player: str, prs: dict[str, float], ceiling: int) -> Trend:
    first, *_, last = map(date.fromisoformat, prs)
    points = [
        (
            100 * ((date.fromisoformat(day) - first) / (last - first)),
            100 * pr / ceiling,
            f"{day}: PR {pr:.2f}",
        )
        for day, pr in prs.items()
    ]
    return Trend(player, points, str(first), str(last), ceiling)


def _board(diagram: Diagram) -> Markup:
    made, best = diagram.steps_to(diagram.played), diagram.steps_to(diagram.best)
    return svg.inline_board(diagram.state, made, better=best)
