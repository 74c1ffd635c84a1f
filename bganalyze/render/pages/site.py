"""A site of linked pages: an index, and pages for each match, each player and their mistakes.

What only the director should see is on the audit's page, if there is one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from bganalyze.app.matches import failure_reason
from bganalyze.app.site import Meeting, Published, Site, match_addresses, meetings_in
from bganalyze.app.standings import EventReport
from bganalyze.names import name_key
from bganalyze.render.pages.documents import (
    Section,
    cards_at,
    facts_at,
    section_of,
    standings_page,
    trend_of,
)
from bganalyze.render.pages.html import AUDIT, INDEX, Links, link, page_name, render, without_blanks
from bganalyze.render.pages.review import review_page
from bganalyze.render.tables import Document, cell_texts
from bganalyze.render.text.report import report_document
from bganalyze.render.text.standings import EventView, event_view
from bganalyze.reports import columns as shared
from bganalyze.reports.event import EVENT_SPECS, EventPart
from bganalyze.reports.leaks import habits_in
from bganalyze.reports.listing import worst_first
from bganalyze.reports.rated_play import Picks, RatedPlay
from bganalyze.reports.report import Report
from bganalyze.reports.table import Cell, Column, Table, count, figure, text
from bganalyze.rules.cube import LEFT, SEATS, Seat, other
from bganalyze.runtime.workers import failure_of
from bganalyze.tournament.results import Result
from bganalyze.words import count_of

Pages = Iterator[tuple[str, str]]  # each one's address and text

_STUDY_TABLES = "form", "leaks", "position-types", "cube-errors", "luck"
# The tables of a player's page, in order.
_ARCHIVE_TABLES = "players", "ratings", "matches", "head-to-head", *_STUDY_TABLES, "cube"
_EVENT_TABLES = "standings", "places", "leaderboard", "matches", "fixtures", "head-to-head"
_OWN_TITLES = {"players": "Record", "standings": "Record", "cube": "Cube decisions"}
# The large figures at the top of that page, by table and column.
_FIGURES = {
    "players": {"matches": "Matches decided", "matches_won": "Won"},
    "ratings": {"pr": "PR", "checker_pr": "Checker PR", "cube_pr": "Cube PR"},
    "standings": {"rank": "Place", "wins": "Won", "losses": "Lost"},
    "leaderboard": {"pr": "PR"},
}
_ARCHIVE_AUDIT = (
    "faults", "faults-by-file", "diagnostics", "duplicates", "dice", "placeholder-dice", "left-out",
)  # fmt: skip
_EVENT_AUDIT = "discrepancies", "results"

_SCORE = text("score", "The final score. If it is a link, it opens the match.")
_DETAILS = (
    shared.DATE,
    text("stage", "The stage of the event."),
    text("round", "The round."),
    text("length", "The points needed to win the match."),
    shared.PR,
    figure("opponent_pr", "The opponent's PR.", "opponent's PR"),
    text("note", "Why this is not an ordinary result."),
)
# Who won comes first, because a phone shows no more than that without scrolling.
_WINNER = text("left", "The winner, if the match has one.", "player")
_ALL_COLUMNS = _WINNER, _SCORE, text("right", "The other player.", "opponent"), *_DETAILS
_RESULT = text("result", "Whether the player won or lost.")
_OWN_COLUMNS = shared.PLAYER, shared.OPPONENT, _RESULT, _SCORE, *_DETAILS
_RIVAL_COLUMNS = (
    shared.PLAYER,
    shared.OPPONENT,
    count("matches", "The matches between the two that have a winner."),
    count("won", "How many of those the player won."),
    count("lost", "How many of those the opponent won."),
)


def archive_pages(
    site: Site, published: Published, has_audit: bool, chosen: Sequence[str]
) -> Pages:
    """The site of `report`. `chosen` are the players that the user named, if any."""
    links = _links(site, published, has_audit)
    yield from _match_pages(site, links)
    links, played = links._replace(title=site.event or "Match report"), site.meetings()
    report = site.report([name for name in _ARCHIVE_TABLES if name != "matches"], site.players)
    tables = {table.name: table for table in report.tables()}
    own = tables | {"matches": _own_matches(played, links)}
    yield from _player_pages(site, links, report, [own[n] for n in _ARCHIVE_TABLES if n in own])
    if has_audit:
        audit = site.report(_ARCHIVE_AUDIT, chosen)
        found = report_document(audit, audit.tables(), None)
        sections = [section_of(without_blanks(table), audit) for table in found.tables]
        yield AUDIT, _page(links, found._replace(title="Audit"), sections, {})

    def overall(*names: str) -> Iterator[Section]:
        for table in (tables[name] for name in names if name in tables):
            table = without_blanks(table._replace(lead=()))
            yield section_of(leading_to_mistakes(table, links), report)

    index = [
        *overall("ratings", "players"),
        Section(_all_matches(played, links, "Matches, latest first")),
        *worst_mistakes(report.play, links),
        *overall("cube", "cube-errors"),
    ]
    lead = [f"This site covers only the matches of {' and '.join(site.players)}."] if chosen else []
    lead += [f"Rated by {site.rater.method}."] if site.rater else []
    games = sum(match.games for match in site.shown.values())
    counts = {"Players": len(site.players), "Matches": len(played), "Games": games}
    figures = {label: f"{number:,}" for label, number in counts.items()}
    if played and played[0].date:
        figures["Latest match"] = played[0].date
    yield INDEX, _page(links, Document(links.title, lead, ()), index, figures)


def event_pages(site: Site, published: Published, has_audit: bool, event: EventReport) -> Pages:
    """The site of `standings`."""
    links = _links(site, published, has_audit)
    yield from _match_pages(site, links)
    links = links._replace(title=event.scored.event.name or site.event or "Standings")
    played = meetings_in(event.scored)
    study = site.report(_STUDY_TABLES if site.rated else (), site.players)
    built = {name: event.table(name) for name in EVENT_SPECS}
    own = built | {"matches": _own_matches(played, links), "head-to-head": _head_to_head(played)}
    if len(event.scored.stages) < 2:
        del own["places"]
    tables = [own[name].without(["row"]) for name in _EVENT_TABLES if name in own]
    yield from _player_pages(site, links, study, [*tables, *study.tables()])
    if has_audit:
        view = event_view(event, (), is_narrow=True)
        tables = [links.linked(without_blanks(built[name])) for name in ("stages", *_EVENT_AUDIT)]
        audit = view.document._replace(title="Audit", tables=tables)
        yield AUDIT, standings_page(view._replace(document=audit, stages=[]), links)
    yield INDEX, standings_page(_public_view(event, links, played), links)


def _links(site: Site, published: Published, has_audit: bool) -> Links:
    """They have no title yet, since it may come from the matches."""
    addresses = match_addresses(site.shown.values(), published)
    return Links("", set(map(name_key, site.players)), addresses, has_audit)


def _match_pages(site: Site, links: Links) -> Pages:
    """A match that cannot be drawn is reported, and nothing links to it."""
    for listed in site.reviews():
        label = listed.review.match.path
        try:
            page = review_page([listed], links._replace(up="../"))
        except Exception as error:
            site.warn(f"{label} has no page: {failure_reason(failure_of(error))}")
            del links.matches[label]
        else:
            yield links.matches[label], page


def _page(
    links: Links, document: Document, sections: Iterable[Section], figures: Mapping[str, str]
) -> str:
    """`figures` are the few large ones at the top."""
    linked = [
        section._replace(table=links.linked(section.table))
        for section in sections
        if section.table.rows or section.table.lead
    ]
    return render("report.html", site=links, document=document, sections=linked, figures=figures)


def _player_pages(site: Site, links: Links, report: Report, tables: Sequence[Table]) -> Pages:
    """Each has the player's rows of these tables, and what the ratings say of the player."""
    links, charts = links._replace(up="../"), report.form_charts()
    rows = _by_player(tables)
    for player in site.players:
        sections, figures, name = [], dict[str, str](), page_name(player)
        mistakes = mistakes_of(report.play, player)
        for table in tables:
            is_studied = table.name in _STUDY_TABLES and (player, "form") in rows
            own = table._replace(
                rows=rows.get((player, table.name), []),
                title=_OWN_TITLES.get(table.name, table.title),
                lead=report.findings(player, table.name) if is_studied else (),
            )
            own = leading_to_mistakes(own, links, mistakes)
            own = without_blanks(own.without(["player", "find"]))  # links replace `find` commands
            chart = charts.get(player) if table.name == "form" else None
            sections.append(Section(own, trends=[trend_of(player, chart)] if chart else []))
            figures |= _figures(own)
        if mistakes:
            more = link(f"List all {count_of(len(mistakes), 'mistake')}", f"../mistakes/{name}")
            sections += worst_mistakes(report.play, links, player, more)
            yield f"mistakes/{name}", mistakes_page(player, mistakes, links)
        yield f"players/{name}", _page(links, Document(player, (), ()), sections, figures)


def _by_player(tables: Iterable[Table]) -> dict[tuple[Cell, str], list[Sequence[Cell]]]:
    """Each player's rows of each table. They are divided once, so no page has to search them."""
    rows = defaultdict(list)
    for table in tables:
        for row, cells in zip(table.rows, table.records(), strict=True):
            for column in ["player"] if "player" in cells else ["left", "right"]:
                rows[cells[column], table.name].append(row)
    return rows


def _figures(own: Table) -> dict[str, str]:
    cells = dict(zip(own.names, cell_texts(own)[0], strict=True)) if own.rows else {}
    return {label: cells[key] for key, label in _FIGURES.get(own.name, {}).items() if key in cells}


def _row(match: Meeting, seat: Seat, columns: Sequence[Column], links: Links) -> list[Cell]:
    """As this seat sees it."""
    rival, url = other(seat), links.match_url(match.label)
    score = f"{match.score[seat]}\N{EN DASH}{match.score[rival]}" if match.score else ""
    prs = match.prs or (None, None)
    cells = match._asdict() | {
        **dict.fromkeys(["player", "left"], match.players[seat]),
        **dict.fromkeys(["opponent", "right"], match.players[rival]),
        "result": None if match.winner is None else "won" if match.winner == seat else "lost",
        "score": link(score or "moves", url) if url else score,
        "length": "money" if match.length == 0 else match.length,
        "pr": prs[seat],
        "opponent_pr": prs[rival],
    }
    return [cells[column.name] for column in columns]


def _own_matches(played: Sequence[Meeting], links: Links) -> Table:
    """Each match twice, for the page of either player."""
    links = links._replace(up="../")
    rows = [_row(match, seat, _OWN_COLUMNS, links) for match in played for seat in SEATS]
    return Table("matches", _OWN_COLUMNS, rows, "Matches")


def _all_matches(played: Sequence[Meeting], links: Links, title: str) -> Table:
    rows = [_row(match, match.winner or LEFT, _ALL_COLUMNS, links) for match in played]
    return without_blanks(Table("matches", _ALL_COLUMNS, rows, title))


def _head_to_head(played: Sequence[Meeting]) -> Table:
    """From the results alone, for an event that may have no records."""
    met, won = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for match in played:
        for seat in SEATS if match.winner is not None and all(match.players) else ():
            pair = match.players[seat], match.players[other(seat)]
            met[pair] += 1
            won[pair] += match.winner == seat
    rows = [(*pair, times, won[pair], times - won[pair]) for pair, times in met.most_common()]
    return Table("head-to-head", _RIVAL_COLUMNS, rows, "Head to head")


def _public_view(event: EventReport, links: Links, played: Sequence[Meeting]) -> EventView:
    scored, view = event.scored, event_view(event._replace(is_public=True), (), is_narrow=True)
    public = (table for table in view.document.tables if table.name not in _EVENT_AUDIT)
    tables = _leading_to_matches(public, EventPart(scored).behind(), links)
    tables += [links.linked(_all_matches(played, links, "Results"))] * bool(played)
    stages = [
        shown._replace(
            tables=_leading_to_matches(shown.tables, EventPart(scored, stage).behind(), links)
        )
        for shown, stage in zip(view.stages, scored.stages, strict=True)
    ]
    return view._replace(document=Document(links.title, view.document.lead, tables), stages=stages)


def _leading_to_matches(
    tables: Iterable[Table], behind: Mapping[tuple[str, str], Sequence[Result]], links: Links
) -> list[Table]:
    """A result in a crosstable or in a table of rounds opens its match."""

    def cell(player: str, column: str, value: Cell) -> Cell:
        results = behind.get((player, column), ())
        if len(results) > 1:
            return link(str(value), f"{links.player_url(player)}#matches")
        return link(str(value), links.match_url(results[0].path)) if results else value

    def linked(table: Table) -> Table:
        if table.name == "fixtures":
            table = without_blanks(table.without(["row"]))
        elif table.name in ("crosstable", "progress"):
            rows = [[cell(str(r["player"]), *each) for each in r.items()] for r in table.records()]
            table = table._replace(rows=rows)
        return links.linked(table)

    return list(map(linked, tables))


# The mistakes on a site: the worst as boards, and all of each player's as a list.


Mistake: TypeAlias = dict[str, Any]  # its `_FACTS`

_FACTS = (
    "opponent date path address game move dice made best loss "
    "kind position_type score right_action cube_error habits"
)
_WORST_DRAWN = 9
# The column that names a row's class of mistakes, and how an address spells it.
# "Too good" is both a right action and an error, so errors have a prefix.
_CLASSES = {
    "leaks": ("name", "{}"),
    "position-types": ("position_type", "{}"),
    "cube-errors": ("cube_error", "error-{}"),
}
_MOST_OF_A_CLASS = 500
_MISTAKE_COLUMNS = (
    shared.LOSS,
    text("made", "The choice that was made. It opens the position.", "mistake"),
    text("best", "The engine's choice."),
    *(shared.OPPONENT, shared.DATE, shared.GAME, shared.MOVE),
)


def _picks(play: RatedPlay, player: str | None) -> Picks:
    picks = worst_first(play) if play.matches else np.empty(0, np.intp)
    if player is None or not len(picks):
        return picks
    return np.compress(play.decisions["player"].iloc[picks] == player, picks)


def mistakes_of(play: RatedPlay, player: str) -> list[Mistake]:
    """The worst first."""
    return facts_at(play, _picks(play, player), _FACTS)


def _classes(mistake: Mistake) -> list[str]:
    """Those of the tables of leaks and cube errors, none of which counts a resignation."""
    if mistake["kind"] == "resignation":
        return ["resignation"]
    error = mistake["cube_error"] and f"error-{mistake['cube_error']}"
    classes = mistake["position_type"], mistake["score"], mistake["right_action"], error
    return [*filter(None, classes), *habits_in(mistake["habits"])]


def worst_mistakes(
    play: RatedPlay, links: Links, player: str | None = None, more: str = ""
) -> list[Section]:
    """One section, unless there are none."""
    cards = [
        card._replace(path="", url=links.move_url(card.path, card.decision.address))
        for card in cards_at(play, _picks(play, player)[:_WORST_DRAWN])
    ]
    table = Table("mistakes", [], [], "Worst mistakes", lead=["Each links to its move."])
    return [Section(table, cards=cards, more=more)] if cards else []


def leading_to_mistakes(table: Table, links: Links, mistakes: Sequence[Mistake] = ()) -> Table:
    """Each row of leaks or of cube errors opens the player's mistakes of its class.

    A cube error always has some. Any other class is looked for among these `mistakes`.
    """
    if table.name not in _CLASSES:
        return table
    (column, spelling), records = _CLASSES[table.name], table.records()
    made = {name for each in mistakes for name in _classes(each)}
    for row in records:
        name, page = spelling.format(row[column]), page_name(str(row["player"]))
        if name in made or table.name == "cube-errors":
            row[column] = link(str(row[column]), f"{links.up}mistakes/{page}#{name}")
    return table._replace(rows=[list(row.values()) for row in records])


def mistakes_page(player: str, mistakes: Sequence[Mistake], links: Links) -> str:
    """The address chooses the class that is shown. A long career has the worst of each class."""
    rows, classes, counts = [], [], Counter[str]()
    for each in mistakes:
        counts.update(own := _classes(each))
        if min(counts[name] for name in own) <= _MOST_OF_A_CLASS:
            made = f"{each['dice']}: {each['made']}" if each["dice"] else each["made"]
            cells = each | {"made": link(made, links.move_url(each["path"], each["address"]))}
            rows.append([cells[column.name] for column in _MISTAKE_COLUMNS])
            classes.append(own)
    is_cut = len(rows) < len(mistakes)
    lead = [f"Only the {_MOST_OF_A_CLASS} worst of each kind are listed."] if is_cut else []
    table = links.linked(without_blanks(Table("mistakes", _MISTAKE_COLUMNS, rows, "Mistakes")))
    document = Document(f"The mistakes of {player}", lead, [table])
    facts = {"player": player, "classes": classes, "counts": counts}
    return render("mistakes.html", site=links, document=document, **facts)
