"""A report as a page, with its charts and the boards of the worst mistakes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from bganalyze.output import svg
from bganalyze.output.document import Document
from bganalyze.output.pages import in_page_order, render
from bganalyze.reports.charts import FormChart
from bganalyze.reports.decision_index import Reference
from bganalyze.reports.form import ROLLING_MATCHES
from bganalyze.reports.report import Report
from bganalyze.reports.table import OnAPage
from bganalyze.review.decisions import Decision, Kind
from bganalyze.rules.cube import Offer
from bganalyze.rules.movegen import play_reaching

_ROWS_ON_A_PAGE = 2000
_DIAGRAMS = 12


class Trend(NamedTuple):
    """One player's form, match by match. Places are across and up, in percent."""

    player: str
    points: list[tuple[float, float, str]]  # a match each, with its label
    line: list[tuple[float, float]]  # the rolling average, which stops where the dates do
    first: str
    last: str
    undated: int  # the last points
    ceiling: int


def report_page(
    document: Document,
    report: Report,
    look_up: Callable[[Sequence[Reference]], list[Decision]],
    is_chosen: bool = False,
) -> str:
    """Tables that the user has chosen by name are all shown, even the long and the empty."""
    tables = [
        table.head(_ROWS_ON_A_PAGE)
        for table in in_page_order(document.tables, report.specs.values())
        if is_chosen or (table.rows and report.specs[table.name].on_a_page is not OnAPage.IF_CHOSEN)
    ]
    rows, references = report.worst_mistakes(_DIAGRAMS)
    return render(
        "report.html",
        document=document._replace(tables=tables),
        trends=[_trend(chart) for chart in report.form_charts()],
        rolling_matches=ROLLING_MATCHES,
        error_bars=report.cube_error_totals(),
        diagrams=list(zip(rows, map(decision_board, look_up(references)), strict=True)),
    )


def _trend(chart: FormChart) -> Trend:
    matches = [*chart.dated, *chart.undated]
    ceiling = 5 + 5 * int(max(row.pr or 0 for row in matches) // 5)
    across = [100 * at / (len(matches) - 1) for at in range(len(matches))]
    points = [
        (x, 100 * (row.pr or 0) / ceiling, f"{row.date or 'No date'}: PR {row.pr:.2f}, {row.path}")
        for x, row in zip(across, matches, strict=True)
    ]
    line = [
        (x, 100 * (row.rolling_pr or 0) / ceiling)
        for x, row in zip(across, chart.dated, strict=False)
    ]
    first, last = (row.date or "no date" for row in (matches[0], matches[-1]))
    return Trend(chart.player, points, line, first, last, len(chart.undated), ceiling)


def decision_board(decision: Decision) -> Markup:
    """With the player who decides at the bottom, and arrows for the play made and the best."""
    state, played = decision.state, decision.played
    made = play_reaching(state.position, state.dice, played) if state.dice and played else ()
    state = state._replace(offer=Offer(decision.kind is Kind.ANSWER))
    return svg.inline_board(state, made, decision.seat, decision.best_play)
