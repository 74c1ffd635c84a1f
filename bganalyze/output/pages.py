"""Self-contained HTML pages. The templates escape everything that is not marked as markup."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bganalyze.notation.plays import read_play
from bganalyze.notation.xgid import read_xgid
from bganalyze.output import svg, tables
from bganalyze.output.document import Document
from bganalyze.output.terminal import safe
from bganalyze.reports.charts import cube_error_totals, pr_by_date
from bganalyze.reports.table import Table
from bganalyze.review.decisions import Kind
from bganalyze.rules.cube import Offer
from bganalyze.rules.play import Steps
from bganalyze.version import VERSION

_ROWS_ON_A_PAGE = 2000
_DIAGRAMS = 12
# Tables of a row a game or a decision belong in a workbook.
_NOT_ON_A_PAGE = ("games", "cube-actions", "decisions")
_LAST_ON_A_PAGE = (
    "dice", "placeholder-dice", "matches", "diagnostics", "duplicates", "left-out", "results",
)  # fmt: skip


def _printable(value: object) -> object:
    return safe(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("bganalyze.output"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(svg=svg, tables=tables, version=VERSION, zip=zip)
    return environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


class Trend(NamedTuple):
    """One player's PR by date. Each point is its place across and up, in percent, and its label."""

    player: str
    points: list[tuple[float, float, str]]
    first: str
    last: str
    ceiling: int


def _in_order(tables: Sequence[Table]) -> list[Table]:
    """Summaries come before the long lists behind them."""
    return sorted(tables, key=lambda table: table.name in _LAST_ON_A_PAGE)


def standings_page(document: Document) -> str:
    return render("standings.html", document=document._replace(tables=_in_order(document.tables)))


def report_page(document: Document, is_chosen: bool = False) -> str:
    """Tables that the user has chosen by name are all shown, even the long and the empty."""
    shown = [
        table.head(_ROWS_ON_A_PAGE)
        for table in _in_order(document.tables)
        if is_chosen or (table.rows and table.name not in _NOT_ON_A_PAGE)
    ]
    return render(
        "report.html",
        document=document._replace(tables=shown),
        trends=_trends(document.table("match-ratings")),
        error_bars=cube_error_totals(errors) if (errors := document.table("cube-errors")) else [],
        diagrams=_diagrams(document.table("mistakes")),
    )


def _trends(ratings: Table | None) -> list[Trend]:
    series = pr_by_date(ratings) if ratings else {}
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


def _diagrams(mistakes: Table | None) -> list[tuple[dict[str, Any], Markup]]:
    rows = mistakes.head(_DIAGRAMS).records() if mistakes else []
    return [(row, _diagram(row)) for row in rows]


def _diagram(row: dict[str, Any]) -> Markup:
    def steps(column: str) -> Steps:
        play = read_play(row[column]) if row["dice"] else ()
        return play if isinstance(play, tuple) else ()

    state = read_xgid(row["xgid"])._replace(offer=Offer(row["kind"] == Kind.ANSWER))
    return svg.inline_board(state, steps("made"), better=steps("best"))
