"""A site of linked pages: an index, and pages for each match, each player and their mistakes.

What only the director should see is on the audit's page, if there is one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bganalyze.app.matches import failure_reason
from bganalyze.app.site import (
    WORST_DRAWN,
    Meeting,
    Mistake,
    Published,
    Site,
    match_addresses,
    meetings_in,
)
from bganalyze.app.standings import EventReport
from bganalyze.names import name_key
from bganalyze.render.cards import Card
from bganalyze.render.pages.documents import Section, section_of, standings_page, trend_of
from bganalyze.render.pages.html import (
    AUDIT,
    INDEX,
    Link,
    Links,
    link,
    page_name,
    render,
    without_blanks,
)
from bganalyze.render.pages.review import review_page
from bganalyze.render.tables import Document, cell_text
from bganalyze.render.text.report import report_document
from bganalyze.render.text.standings import EventView, event_view
from bganalyze.reports import columns as shared
from bganalyze.reports.event import EVENT_SPECS, EventPart
from bganalyze.reports.report import Report
from bganalyze.reports.table import Cell, Column, ColumnType, Table
from bganalyze.rules.cube import LEFT, SEATS, Seat, other
from bganalyze.runtime.workers import failure_of
from bganalyze.tournament.event import Result
from bganalyze.words import count_of

Pages = Iterator[tuple[str, str]]  # each one's address and text

_RECORD_TABLES = "ratings", "players", "head-to-head", "cube"
# The rated tables on a player's page, in order.
_STUDY_TABLES = "form", "leaks", "position-types", "cube-errors", "luck"
_ARCHIVE_AUDIT = (
    "faults", "faults-by-file", "diagnostics", "duplicates", "dice", "placeholder-dice", "left-out",
)  # fmt: skip
_EVENT_AUDIT = "discrepancies", "results"
# The column that names a row's class of mistakes, and how `Mistake.classes` spells it.
_CLASSES = {
    "leaks": ("name", "{}"),
    "position-types": ("position_type", "{}"),
    "cube-errors": ("cube_error", "error-{}"),
}
_MOST_OF_A_CLASS = 500

_WHEN = (
    shared.DATE,
    Column("stage", ColumnType.TEXT, "The stage of the event."),
    Column("round", ColumnType.TEXT, "The round."),
)
_SCORE = Column("score", ColumnType.TEXT, "The final score. If it is a link, it opens the match.")
_LENGTH = Column("length", ColumnType.TEXT, "The points needed to win the match.")
_NOTE = Column("note", ColumnType.TEXT, "Why this is not an ordinary result.")
_DETAILS = (
    *_WHEN,
    _LENGTH,
    shared.PR,
    Column("opponent_pr", ColumnType.FIGURE, "The opponent's PR.", "opponent's PR"),
    _NOTE,
)
# Who won comes first, because a phone shows no more than that without scrolling.
_ALL_COLUMNS = (
    Column("left", ColumnType.TEXT, "The winner, if the match has one.", "player"),
    _SCORE,
    Column("right", ColumnType.TEXT, "The other player.", "opponent"),
    *_DETAILS,
)
_OWN_COLUMNS = (
    shared.OPPONENT,
    Column("result", ColumnType.TEXT, "Whether the player won or lost."),
    _SCORE,
    *_DETAILS,
)
_RIVAL_COLUMNS = (
    shared.OPPONENT,
    Column("matches", ColumnType.COUNT, "The matches between the two that have a winner."),
    Column("won", ColumnType.COUNT, "How many of those the player won."),
    Column("lost", ColumnType.COUNT, "How many of those the opponent won."),
)
_MISTAKE_COLUMNS = (
    shared.LOSS,
    Column("made", ColumnType.TEXT, "The choice that was made. It opens the position.", "mistake"),
    Column("best", ColumnType.TEXT, "The engine's choice."),
    *(shared.OPPONENT, shared.DATE, shared.GAME, shared.MOVE),
)


def archive_pages(
    site: Site, published: Published, has_audit: bool, chosen: Sequence[str]
) -> Pages:
    """The site of `report`. `chosen` are the players that the user named, if any."""
    links = _links(site, published, has_audit)
    yield from _match_pages(site, links)
    links, played = links._replace(title=site.event or "Match report"), site.meetings()
    report = site.report(_RECORD_TABLES + _STUDY_TABLES, site.players)
    tables = report.tables()
    players = _Players(site, links, played, report, tables)
    for name in site.players:
        figures = players.figures(name, "players", matches="Matches decided", matches_won="Won")
        figures |= players.figures(
            name, "ratings", pr="PR", checker_pr="Checker PR", cube_pr="Cube PR"
        )
        sections = [
            *players.section(name, "players", "Record"),
            *players.section(name, "ratings"),
            Section(players.matches(name)),
            *players.section(name, "head-to-head"),
            *players.studies(name),
            *players.section(name, "cube", "Cube decisions"),
        ]
        yield from players.pages(name, figures, sections)
    if has_audit:
        audit = site.report(_ARCHIVE_AUDIT, chosen)
        found = report_document(audit, audit.tables(), None)
        sections = [section_of(without_blanks(table), audit) for table in found.tables]
        yield AUDIT, _page(links, found._replace(title="Audit"), sections, {})
    overall = {table.name: without_blanks(table._replace(lead=())) for table in tables}
    index = [
        *(Section(overall[name]) for name in ("ratings", "players") if name in overall),
        Section(_all_matches(played, links, "Matches, latest first")),
        *_worst_mistakes(site, links, site.players),
        *(
            section_of(_leading_to_mistakes(overall[name], site, links), report)
            for name in ("cube", "cube-errors")
            if name in overall
        ),
    ]
    lead = [f"This site covers only the matches of {' and '.join(site.players)}."] if chosen else []
    lead += [f"Rated by {site.rater.method}."] if site.rater else []
    games = sum(match.games for match in site.shown.values())
    counts = {"Players": len(site.players), "Matches": len(played), "Games": games}
    figures = {label: f"{count:,}" for label, count in counts.items()}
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
    record = ["standings", *["places"] * (len(event.scored.stages) > 1), "leaderboard"]
    tables = [
        *(built[name] for name in record),
        built["fixtures"].without(["row"]),
        *study.tables(),
    ]
    players = _Players(site, links, played, study, tables)
    for name in site.players:
        figures = players.figures(name, "standings", rank="Place", wins="Won", losses="Lost")
        figures |= players.figures(name, "leaderboard", pr="PR")
        sections = [
            *players.section(name, "standings", "Record"),
            *players.section(name, "places"),
            *players.section(name, "leaderboard"),
            Section(players.matches(name)),
            *players.section(name, "fixtures"),
            Section(players.head_to_head(name)),
            *players.studies(name),
        ]
        yield from players.pages(name, figures, sections)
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


class _Players:
    """The players' pages. Tables about everyone are divided once, so no page has to search them."""

    def __init__(
        self,
        site: Site,
        links: Links,
        played: Sequence[Meeting],
        report: Report,
        tables: Iterable[Table],
    ) -> None:
        self._site, self._links, self._report = site, links._replace(up="../"), report
        self._tables = {t.name: _leading_to_mistakes(t, site, self._links) for t in tables}
        self._charts = report.form_charts()
        self._rows: dict[tuple[Cell, str], list[Sequence[Cell]]] = defaultdict(list)
        for name, table in self._tables.items():
            for row, cells in zip(table.rows, table.records(), strict=True):
                for column in ["player"] if "player" in cells else ["left", "right"]:
                    self._rows[cells[column], name].append(row)
        self._seats: dict[str, list[tuple[Meeting, Seat]]] = defaultdict(list)
        for each in played:
            for seat in SEATS:
                self._seats[each.players[seat]].append((each, seat))

    def section(self, player: str, name: str, title: str = "") -> list[Section]:
        """The player's rows of a table, if any. The links replace its `find` commands."""
        if not (rows := self._rows.get((player, name))):
            return []
        table = self._tables[name]
        own = table._replace(rows=rows, lead=(), title=title or table.title)
        return [Section(without_blanks(own.without(["player", "find"])))]

    def figures(self, player: str, name: str, **labels: str) -> dict[str, str]:
        """The player's cells in these columns of one table, each under its label."""
        tables = (section.table for section in self.section(player, name))
        cells = {
            c.name: cell_text(c, v)
            for t in tables
            for c, v in zip(t.columns, t.rows[0], strict=True)
        }
        return {label: cells[key] for key, label in labels.items() if key in cells}

    def matches(self, player: str) -> Table:
        rows = [_cells(each, seat, self._links) for each, seat in self._seats[player]]
        return _matches("Matches", _OWN_COLUMNS, rows)

    def head_to_head(self, player: str) -> Table:
        """From the results alone, for an event that may have no records."""
        seats = self._seats[player]
        decided = [(m.players[other(s)], m.winner == s) for m, s in seats if m.winner is not None]
        played = Counter(name for name, _ in decided if name)
        won = Counter(name for name, is_won in decided if is_won)
        rows = [(name, count, won[name], count - won[name]) for name, count in played.most_common()]
        return Table("head-to-head", _RIVAL_COLUMNS, rows, "Head to head")

    def studies(self, player: str) -> Iterator[Section]:
        """What the ratings say of the player."""
        for name in _STUDY_TABLES if (player, "form") in self._rows else ():
            empty = Section(Table(name, [], [], self._report.specs[name].title))
            [own] = self.section(player, name) or [empty]
            table = own.table._replace(lead=self._report.findings(player, name))
            chart = self._charts.get(player) if name == "form" else None
            yield Section(table, trends=[trend_of(player, chart)] if chart else [])

    def pages(self, player: str, figures: Mapping[str, str], sections: Sequence[Section]) -> Pages:
        site, links, name = self._site, self._links, page_name(player)
        if mistakes := site.mistakes.get(player):
            more = Link(f"List all {count_of(len(mistakes), 'mistake')}", f"../mistakes/{name}")
            worst = _worst_mistakes(site, links, [player])
            sections = [*sections, *(each._replace(more=more) for each in worst)]
            yield f"mistakes/{name}", _mistakes_page(player, mistakes, links)
        yield f"players/{name}", _page(links, Document(player, (), ()), sections, figures)


def _cells(match: Meeting, seat: Seat, links: Links) -> dict[str, Cell]:
    """As this seat sees it."""
    rival, url = other(seat), links.match_url(match.label)
    score = f"{match.score[seat]}\N{EN DASH}{match.score[rival]}" if match.score else ""
    prs = match.prs or (None, None)
    return match._asdict() | {
        "left": match.players[seat],
        "right": match.players[rival],
        "opponent": match.players[rival],
        "result": None if match.winner is None else "won" if match.winner == seat else "lost",
        "score": link(score or "moves", url) if url else score,
        "length": "money" if match.length == 0 else match.length,
        "pr": prs[seat],
        "opponent_pr": prs[rival],
    }


def _matches(title: str, columns: Sequence[Column], rows: Sequence[dict[str, Cell]]) -> Table:
    cells = [[row[column.name] for column in columns] for row in rows]
    return without_blanks(Table("matches", columns, cells, title))


def _all_matches(played: Sequence[Meeting], links: Links, title: str) -> Table:
    return _matches(title, _ALL_COLUMNS, [_cells(m, m.winner or LEFT, links) for m in played])


def _worst_mistakes(site: Site, links: Links, players: Iterable[str]) -> list[Section]:
    cards = [
        Card(decision, match.players, str(match.date or ""), url=f"{url}#{decision.address}")
        for player in players
        for decision, match in site.worst.get(player, ())
        if (url := links.match_url(match.path))
    ]
    cards.sort(key=lambda card: -card.decision.loss)
    table = Table("mistakes", [], [], "Worst mistakes", lead=["Each links to its move."])
    return [Section(table, cards=cards[:WORST_DRAWN])] if cards else []


def _leading_to_mistakes(table: Table, site: Site, links: Links) -> Table:
    """Each row of leaks or of cube errors opens the player's mistakes of its class."""
    if table.name not in _CLASSES or not table.rows:
        return table
    (column, spelling), records = _CLASSES[table.name], table.records()
    made = {
        player: {c for each in own for c in each.classes} for player, own in site.mistakes.items()
    }
    for row in records:
        if (name := spelling.format(row[column])) in made.get(player := str(row["player"]), ()):
            row[column] = Link(str(row[column]), f"{links.up}mistakes/{page_name(player)}#{name}")
    return table._replace(rows=[list(row.values()) for row in records])


def _mistakes_page(player: str, mistakes: Sequence[Mistake], links: Links) -> str:
    """The address chooses the class that is shown. A long career has the worst of each class."""
    rows, classes, counts = [], [], Counter[str]()
    for each in sorted(mistakes, key=lambda each: -each.loss):
        counts.update(each.classes)
        if min(counts[name] for name in each.classes) <= _MOST_OF_A_CLASS:
            match, url = each.match, links.match_url(each.match.path)
            url = url and f"{url}#{each.address}"
            made = link(f"{each.dice}: {each.made}" if each.dice else each.made, url)
            against = match.players[other(each.seat)], str(match.date or "")
            rows.append((each.loss, made, each.best, *against, each.game, each.move))
            classes.append(each.classes)
    lead = [f"Only the {_MOST_OF_A_CLASS} worst of each kind are listed."] * (
        len(rows) < len(mistakes)
    )
    table = links.linked(without_blanks(Table("mistakes", _MISTAKE_COLUMNS, rows, "Mistakes")))
    document = Document(f"The mistakes of {player}", lead, [table])
    return render(
        "mistakes.html",
        site=links,
        document=document,
        player=player,
        classes=classes,
        counts=counts,
    )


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
