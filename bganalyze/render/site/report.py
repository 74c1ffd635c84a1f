"""The site of `report`."""

from collections.abc import Callable, Iterator, Sequence

from bganalyze.app.batch import Batch
from bganalyze.app.rating import Rater
from bganalyze.app.report import choose_tables
from bganalyze.app.site import labelled_rows, public_reviews
from bganalyze.names import Aliases
from bganalyze.render.files.document import Document
from bganalyze.render.page_tables import without_blanks
from bganalyze.render.report_page import Section, section_of
from bganalyze.render.site import meetings
from bganalyze.render.site.addresses import AUDIT, INDEX, Site, player_address
from bganalyze.render.site.matches import MatchPages
from bganalyze.render.site.players import (
    STUDY_TABLES,
    ByPlayer,
    Figure,
    Studies,
    mistake_sections,
    site_page,
)
from bganalyze.render.text.report import report_document
from bganalyze.replay.summary import Summary
from bganalyze.reports.headline import scope_of, totals_of
from bganalyze.reports.rated_rows import RatedRows
from bganalyze.reports.report import Report
from bganalyze.runtime.site_folder import SiteFolder

_PLAYER_TABLES = "ratings", "players", "head-to-head", "cube", *STUDY_TABLES
_AUDIT_TABLES = (
    "faults", "faults-by-file", "diagnostics", "duplicates", "dice", "placeholder-dice", "left-out",
)  # fmt: skip


def write_report_site(
    folder: SiteFolder,
    batch: Batch,
    rater: Rater | None,
    aliases: Aliases,
    players: Sequence[str],
    min_loss: float | None,
    has_audit: bool,
    warn: Callable[[str], None],
) -> None:
    """With `players`, the site has their pages and their matches alone."""
    matches = labelled_rows(batch, aliases, warn)
    summaries = [each.summary for each in matches]
    scope = scope_of(summaries, players)
    shown = {
        place: summaries[place]._replace(players=scope.names[place])
        for place in sorted(scope.to_rate)
        if summaries[place].is_readable
    }
    names = scope.spelled(players) or sorted({n for each in shown.values() for n in each.players})
    pages = MatchPages(folder, names, min_loss, warn)
    for place, review in public_reviews(batch, rater, shown, warn):
        pages.write(shown[place], review)
        if rater:
            pages.count(place, shown[place], review)
    title = pages.event or "Match report"
    site = pages.site._replace(title=title, has_audit=has_audit)

    def report_of(tables: Sequence[str], about: Sequence[str]) -> Report:
        specs = [spec for spec in choose_tables((), bool(rater)) if spec.name in tables]
        return Report(specs, matches, scope, pages.rated, about, min_loss)

    played = [_meeting(each, pages.rated.get(place)) for place, each in shown.items()]
    played.sort(key=lambda each: each.date or "", reverse=True)
    report = report_of(_PLAYER_TABLES, names)
    tables = report.tables()
    _write_players(folder, site.from_below(), names, played, pages, report, ByPlayer(tables))
    if has_audit:
        audit = report_of(_AUDIT_TABLES, players)
        found = report_document(audit, totals_of(summaries, scope), None, players, None)
        sections = (section_of(without_blanks(table), audit) for table in found.tables)
        folder.write(AUDIT, site_page(site, found._replace(title="Audit"), sections))
    overall = {table.name: without_blanks(table._replace(lead=())) for table in tables}
    index = [
        *(Section(overall[name]) for name in ("ratings", "players") if name in overall),
        Section(meetings.all_matches(played, site, "Matches, latest first")),
        *mistake_sections(pages.worst_mistakes(site)),
        *(section_of(overall[name], report) for name in ("cube", "cube-errors") if name in overall),
    ]
    lead = [f"This site covers only the matches of {' and '.join(names)}."] if players else []
    lead += [f"Rated by {rater.method}."] if rater else []
    figures = list(_figures(list(shown.values()), len(names)))
    folder.write(INDEX, site_page(site, Document(title, lead, ()), index, figures))


def _write_players(
    folder: SiteFolder,
    site: Site,
    names: Sequence[str],
    played: Sequence[meetings.Meeting],
    pages: MatchPages,
    report: Report,
    tables: ByPlayer,
) -> None:
    seats, studies = meetings.by_player(played), Studies(report, tables)
    for name in names:
        figures = [
            *tables.figures(name, "players", matches="Matches decided", matches_won="Won"),
            *tables.figures(name, "ratings", pr="PR", checker_pr="Checker PR", cube_pr="Cube PR"),
        ]
        record = tables.tables(name, "players")
        sections = [
            *(Section(table._replace(title="Record")) for table in record),
            *map(Section, tables.tables(name, "ratings")),
            Section(meetings.own_matches(seats[name], site)),
            *map(Section, tables.tables(name, "head-to-head")),
            *studies.sections(name),
            *(Section(t._replace(title="Cube decisions")) for t in tables.tables(name, "cube")),
            *mistake_sections(pages.worst_mistakes(site, name)),
        ]
        page = site_page(site, Document(name, (), ()), sections, figures)
        folder.write(player_address(name), page)


def _meeting(match: Summary, rated: RatedRows | None) -> meetings.Meeting:
    note = "the record has errors" if not match.valid else "unfinished" * match.is_unfinished
    return meetings.Meeting(
        match.players,
        match.score,
        match.winner,
        match.length,
        match.date.isoformat() if match.date else None,
        match.round,
        match.path,
        [rating.pr for rating in rated.ratings] if rated else (),
        note=note,
    )


def _figures(matches: Sequence[Summary], players: int) -> Iterator[Figure]:
    yield Figure("Players", f"{players:,}")
    yield Figure("Matches", f"{len(matches):,}")
    yield Figure("Games", f"{sum(match.games for match in matches):,}")
    if days := [match.date for match in matches if match.date]:
        yield Figure("Latest match", max(days).isoformat())
