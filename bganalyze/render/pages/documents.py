"""The pages of tables: a report with its charts and boards, standings, and what `find` found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from bganalyze.render.cards import Card, card_of
from bganalyze.render.pages.html import Links, render, without_blanks
from bganalyze.render.tables import Document
from bganalyze.render.text.standings import PASTE, EventView
from bganalyze.reports.event import EVENT_TABLES
from bganalyze.reports.faults import diagnostics_in
from bganalyze.reports.form import ROLLING_MATCHES
from bganalyze.reports.listing import Listing, worst_first
from bganalyze.reports.rated_play import Picks, RatedPlay
from bganalyze.reports.report import Report
from bganalyze.reports.rows import DiagnosticRow
from bganalyze.reports.table import AnySpec, OnAPage, Table, text
from bganalyze.tournament.draw import Bracket, Tie

_ROWS_OF_A_LIST = 2000
_BOARDS = 12
_MISTAKE_COLUMNS = "player opponent dice made best loss cube_error position_type path game move"
_MOST_ROWS = 16  # of matches on paper, with room for two lines to a name
_TWO_LINES = 28  # characters


class Trend(NamedTuple):
    """A chart of one player's form. A place on it is across and down, in percent."""

    player: str
    ceiling: int
    dots: list[tuple[float, float, dict[str, Any]]]  # one for each match, with the undated last
    line: list[tuple[float, float]]  # the rolling average, which stops where the dates do
    rolling_matches: int = ROLLING_MATCHES


class Section(NamedTuple):
    """A table under its title, with whatever is drawn above it or in its place."""

    table: Table
    trends: Sequence[Trend] = ()
    bars: Sequence[tuple[str, int, float]] = ()  # each class of cube error, its count and its cost
    cards: Sequence[Card] = ()
    more: str = ""  # a link to the rest of them
    diagnostics: Sequence[tuple[str, DiagnosticRow]] = ()


def report_page(document: Document, report: Report, is_chosen: bool = False) -> str:
    """Tables that the user has chosen by name are all shown, even the long and the empty."""
    sections = [
        section_of(_fitted(table, report.specs[table.name], is_chosen), report)
        for table in _in_page_order(document.tables, report.specs.values())
        if is_chosen or (table.rows and report.specs[table.name].on_a_page is not OnAPage.IF_CHOSEN)
    ]
    return render("report.html", document=document, sections=sections)


def find_page(document: Document, cards: Sequence[Card]) -> str:
    return render("find.html", document=document, found=document.tables[0], cards=cards)


def standings_page(view: EventView, site: Links | None = None) -> str:
    document, at = view.document, view.stages_at
    tables = [*document.tables[:at], *_in_page_order(document.tables[at:], EVENT_TABLES)]
    document = document._replace(tables=tables)
    return render(
        "standings.html", document=document, view=view, paste=PASTE, site=site, sheets_of=_sheets_of
    )


def _in_page_order(tables: Sequence[Table], specs: Iterable[AnySpec]) -> list[Table]:
    """Summaries come before the long lists behind them."""
    last = {spec.name for spec in specs if spec.on_a_page is OnAPage.LAST}
    return sorted(tables, key=lambda table: table.name in last)


def _fitted(table: Table, spec: AnySpec, is_chosen: bool) -> Table:
    """Only a list that grows with every move or fault is cut, and the page then says so."""
    if spec.is_long:
        table = table.head(_ROWS_OF_A_LIST)
    if is_chosen:
        return table
    is_wide = spec.name == "mistakes"
    return without_blanks(table.only(_MISTAKE_COLUMNS.split()) if is_wide else table)


def section_of(table: Table, report: Report) -> Section:
    match table.name:
        case "form":
            return Section(table, trends=list(starmap(trend_of, report.form_charts().items())))
        case "cube-errors":
            return Section(table, bars=_bars(table))
        case "mistakes":
            return Section(table, cards=cards_at(report.play, worst_first(report.play)[:_BOARDS]))
        case "diagnostics":
            return Section(table, diagnostics=list(diagnostics_in(report.scope))[: len(table.rows)])
    return Section(table)


def facts_at(play: RatedPlay, picks: Picks, names: str) -> list[dict[str, Any]]:
    """These columns of each decision, by name."""
    columns = [text(name, "") for name in names.split()]
    return Table("decisions", columns, Listing(play, picks, columns)).records()


def cards_at(play: RatedPlay, picks: Picks) -> list[Card]:
    whole = play.look_up(play.references(picks)) if play.look_up and len(picks) else []
    return list(map(card_of, facts_at(play, picks, "player opponent date path"), whole))


def _bars(cube_errors: Table) -> list[tuple[str, int, float]]:
    """Over all the players in the table, costliest first."""
    counts, costs = Counter[str](), defaultdict[str, float](float)
    rows: Any = cube_errors.only(["cube_error", "count", "equity_lost"]).rows
    for name, count, cost in rows:
        counts[name] += count
        costs[name] += cost
    return sorted(((name, counts[name], costs[name]) for name in costs), key=lambda bar: -bar[2])


def trend_of(player: str, matches: Sequence[dict[str, Any]]) -> Trend:
    ceiling = 5 + 5 * int(max(row["pr"] or 0 for row in matches) // 5)

    def down(pr: float | None) -> float:
        return round(100 - 100 * (pr or 0) / ceiling, 1)

    step = 100 / (len(matches) - 1)
    dots = [(round(at * step, 1), down(row["pr"]), row) for at, row in enumerate(matches)]
    line = [(x, down(row["rolling_pr"])) for x, _, row in dots if row["date"]]
    return Trend(player, ceiling, dots, line)


def _sheets_of(bracket: Bracket) -> list[Bracket]:
    """The early rounds of each part of the draw, and then the later rounds. Or else the whole.

    A browser that breaks a tree across pages moves its matches, but not the lines between them.
    """
    longest = max(len(name) for tie in bracket.all_ties() for name in tie.match.players)
    most = max(2, _MOST_ROWS // (1 + longest // _TWO_LINES))
    if all(_rows(tie) <= most for tie in bracket.ties):
        return [bracket._replace(ties=ties) for ties in _packed(bracket.ties, most)]
    cut = max(
        column
        for column in range(len(bracket.rounds))
        if all(_rows(tie) <= most for tie in _before(bracket.ties, column))
    )
    early = bracket._replace(rounds=bracket.rounds[:cut], ties=list(_before(bracket.ties, cut)))
    late = list(filter(None, (_from(tie, cut) for tie in bracket.ties)))
    return _sheets_of(early) + _sheets_of(bracket._replace(rounds=bracket.rounds[cut:], ties=late))


def _packed(ties: list[Tie], most: int) -> list[list[Tie]]:
    sheets: list[list[Tie]] = [[]]
    for tie in ties:
        if sum(map(_rows, [*sheets[-1], tie])) > most:
            sheets.append([])
        sheets[-1].append(tie)
    return sheets


def _rows(tie: Tie) -> int:
    return sum(map(_rows, filter(None, tie.feeders))) or 1


def _before(ties: Iterable[Tie | None], column: int) -> Iterator[Tie]:
    """The latest matches before this column, from the top of the draw down."""
    for tie in filter(None, ties):
        yield from [tie] if tie.column < column else _before(tie.feeders, column)


def _from(tie: Tie | None, column: int) -> Tie | None:
    """The tree without the rounds before this column."""
    if not tie or tie.column < column:
        return None
    return Tie(tie.match, tie.column - column, tuple(_from(each, column) for each in tie.feeders))
