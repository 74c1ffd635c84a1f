"""The site of `standings`. What only the director should see is on the audit's page, if any."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from bganalyze.app.batch import Batch
from bganalyze.app.rating import Rater
from bganalyze.app.report import choose_tables
from bganalyze.app.site import public_reviews
from bganalyze.app.standings import EventReport
from bganalyze.names import Aliases
from bganalyze.render.files.document import Document
from bganalyze.render.page_tables import link, without, without_blanks
from bganalyze.render.report_page import Section
from bganalyze.render.site import meetings
from bganalyze.render.site.addresses import AUDIT, INDEX, Site, player_address
from bganalyze.render.site.matches import MatchPages
from bganalyze.render.site.players import (
    STUDY_TABLES,
    ByPlayer,
    Studies,
    mistake_sections,
    site_page,
)
from bganalyze.render.text.standings import EventView, event_view, standings_page
from bganalyze.replay.summary import Summary
from bganalyze.reports.headline import Scope
from bganalyze.reports.report import Report
from bganalyze.reports.rows import MatchRows
from bganalyze.reports.table import Cell, Table
from bganalyze.runtime.site_folder import SiteFolder
from bganalyze.tournament.result import Result
from bganalyze.tournament.scoring import ScoredEvent
from bganalyze.tournament.stages.stage import Stage
from bganalyze.words import count_of

_AUDIT_TABLES = "discrepancies", "results"


def write_event_site(
    folder: SiteFolder,
    report: EventReport,
    batch: Batch | None,
    logs: Sequence[MatchRows],
    rater: Rater | None,
    has_audit: bool,
    warn: Callable[[str], None],
) -> None:
    """`logs` are the labelled rows that the event was scored from."""
    scored = report.scored
    names = [standing.player for standing in scored.standings]
    pages, shown = MatchPages(folder, names, None, warn), _logs_of_results(scored, logs)
    for place, review in public_reviews(batch, rater, shown, warn) if batch else ():
        pages.write(shown[place], review)
        if place in scored.ratings:
            pages.count(place, shown[place], review)
    title = scored.event.name or pages.event or "Standings"
    site = pages.site._replace(title=title, has_audit=has_audit)
    played = [_meeting(result, scored) for result in scored.results]
    seating = [shown.get(place, each.summary).players for place, each in enumerate(logs)]
    specs = choose_tables(STUDY_TABLES, is_rated=True) if pages.rated else ()
    study = Report(specs, logs, Scope({}, set(pages.rated), seating), pages.rated, names)
    _write_players(folder, site.from_below(), report, played, pages, study)
    if has_audit:
        folder.write(AUDIT, standings_page(_audit_view(report, site), site))
    elif scored.discrepancies:
        found = count_of(len(scored.discrepancies), "discrepancy", "discrepancies")
        warn(f"the event has {found}, which the site does not show; run without --site to see why")
    for first, second in scored.near_misses:
        warn(f'"{first}" and "{second}" have a page each; if they are one player, add an alias')
    folder.write(INDEX, standings_page(_public_view(report, site, played), site))


def _logs_of_results(scored: ScoredEvent, logs: Sequence[MatchRows]) -> dict[int, Summary]:
    """The logs behind the results that count, by place, under the names of the standings."""
    places = {each.summary.path: place for place, each in enumerate(logs)}
    people: dict[str, list[str]] = {standing.player: [] for standing in scored.standings}
    people |= {name: list(others) for name, others in scored.event.aliases.items()}
    for found in scored.nicknames:
        people.setdefault(found.player, []).append(found.nickname)
    aliases, shown = Aliases(people), {}
    for result in scored.results:
        if result.path and (log := logs[place := places[result.path]].summary).is_readable:
            names = aliases.pair(log.players) if result.log is None else result.players
            shown[place] = log._replace(players=names)
    return shown


def _meeting(result: Result, scored: ScoredEvent) -> meetings.Meeting:
    return meetings.Meeting(
        result.players,
        result.score,
        None if result.is_bye else result.winner,
        result.length,
        result.date.isoformat() if result.date else None,
        result.round,
        result.path,
        [rating.pr for rating in scored.ratings.get(result.log, ())],
        result.stage if len(scored.stages) > 1 else "",
        "bye" if result.is_bye else "walkover" * result.is_walkover,
    )


def _write_players(
    folder: SiteFolder,
    site: Site,
    report: EventReport,
    played: Sequence[meetings.Meeting],
    pages: MatchPages,
    study: Report,
) -> None:
    is_staged = len(report.stages) > 1
    record = ["standings", *["places"] * is_staged, "leaderboard"]
    tables = ByPlayer([*(t for t in report.tables if t.name in record), *study.tables()])
    seats, studies = meetings.by_player(played), Studies(study, tables)
    fixtures = _fixtures_by_player(report)
    for name in (standing.player for standing in report.scored.standings):
        figures = [
            *tables.figures(name, "standings", rank="Place", wins="Won", losses="Lost"),
            *tables.figures(name, "leaderboard", pr="PR"),
        ]
        own = [
            *(t._replace(title="Record") for t in tables.tables(name, "standings")),
            *tables.tables(name, *record[1:]),
            meetings.own_matches(seats[name], site),
            *fixtures.get(name, ()),
            meetings.head_to_head(seats[name]),
        ]
        boards = pages.worst_mistakes(site, name)
        sections = [*map(Section, own), *studies.sections(name), *mistake_sections(boards)]
        page = site_page(site, Document(name, (), ()), sections, figures)
        folder.write(player_address(name), page)


def _fixtures_by_player(report: EventReport) -> dict[Cell, list[Table]]:
    [table] = (without(each, "row") for each in report.tables if each.name == "fixtures")
    rows = defaultdict(list)
    for row, fixture in zip(table.rows, table.records(), strict=True):
        for side in "left", "right":
            rows[fixture[side]].append(row)
    return {name: [without_blanks(table._replace(rows=own))] for name, own in rows.items()}


def _public_view(report: EventReport, site: Site, played: Sequence[meetings.Meeting]) -> EventView:
    plain = [each._replace(stage=replace(each.stage, assumptions=[])) for each in report.stages]
    scored = replace(report.scored, stages=[each.stage for each in plain])
    scored = replace(scored, nicknames=[], near_misses=[], notes=[])
    view = event_view(report._replace(scored=scored, stages=plain), (), is_narrow=True)
    results = sum(not result.is_bye for result in scored.results)
    counts = f"{count_of(len(scored.standings), 'player')}, {count_of(results, 'result')}."
    lead = [counts, *view.document.lead[1:]]  # the first line counts the discrepancies too
    tables = [
        _linked(_public_columns(table), scored.stages, site)
        for table in view.document.tables
        if table.name not in _AUDIT_TABLES
    ]
    tables += [site.linked(meetings.all_matches(played, site, "Results"))] * bool(played)
    stages = [
        shown._replace(tables=[_linked(table, [stage], site) for table in shown.tables])
        for shown, stage in zip(view.stages, scored.stages, strict=True)
    ]
    return view._replace(document=Document(site.title, lead, tables), stages=stages)


def _public_columns(table: Table) -> Table:
    return without_blanks(without(table, "row")) if table.name == "fixtures" else table


def _audit_view(report: EventReport, site: Site) -> EventView:
    view = event_view(report, (), is_narrow=True)
    built = {table.name: table for table in report.tables}
    tables = [site.linked(without_blanks(built[name])) for name in ("stages", *_AUDIT_TABLES)]
    return view._replace(document=view.document._replace(title="Audit", tables=tables), stages=[])


def _linked(table: Table, stages: Iterable[Stage], site: Site) -> Table:
    """A result in a crosstable or in a table of rounds opens its match."""
    if table.name not in ("crosstable", "progress"):
        return site.linked(table)
    own = defaultdict(list)
    for stage in stages:
        in_rounds = (result for played in stage.rounds for result in played)
        for result in stage.results if table.name == "crosstable" else in_rounds:
            for name in result.players:
                own[name].append(result)
    names = [str(row[1]) for row in table.rows]
    rows = []
    for name, row in zip(names, table.rows, strict=True):
        cells = [str(cell or "") for cell in row[2:]]
        if table.name == "crosstable":
            behind = [[r for r in own[name] if {*r.players} == {name, rival}] for rival in names]
        elif sum(map(bool, cells)) == len(own[name]):
            in_order = iter(own[name])
            behind = [[next(in_order)] if cell else [] for cell in cells]
        else:  # some round holds several of the player's matches
            behind = [own[name] if cell else [] for cell in cells]
        urls = (_url_of(results, name, site) for results in behind)
        rows.append([*row[:2], *map(link, cells, urls)])
    return site.linked(table._replace(rows=rows))


def _url_of(results: Sequence[Result], player: str, site: Site) -> str | None:
    """Several matches in one cell lead to the player's list of them."""
    if len(results) > 1:
        return f"{site.player_url(player)}#matches"
    return site.result_url(results[0]) if results else None
