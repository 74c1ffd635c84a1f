"""What `report`, `find` and the library's tables ask of an archive."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bganalyze.app.archive import Archive, safe_index, safe_match_rows
from bganalyze.names import Aliases, refuse_strangers
from bganalyze.replay.match import Match
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.report import RATING_TABLES, Report, choose_tables
from bganalyze.reports.rows import as_one_archive
from bganalyze.reports.scope import ALL_TIME, Period, scope_of
from bganalyze.reports.search import Filters, search
from bganalyze.reports.table import AnySpec, Table
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.words import count_of

REVIEW_TABLES = choose_tables(
    ["matches", "ratings", "match-ratings", "mistakes", "decisions", "diagnostics", "left-out"],
    is_rated=True,
)


def report_archive(
    archive: Archive,
    specs: Sequence[AnySpec],
    players: Sequence[str],
    min_loss: float | None,
    find: Sequence[str] = (),
    top: int | None = None,
    period: Period = ALL_TIME,
    split: date | None = None,
) -> Report:
    """`find` is how a command that searches the same archive starts."""
    scope = scope_of(archive.matches, players).during(period)
    rated = archive.rated(scope.to_rate) if any(spec in RATING_TABLES for spec in specs) else {}
    asked = scope.spelled(players), min_loss, top, find, split
    return Report(specs, RatedPlay(scope, rated, *asked, archive.part, archive.decisions))


def report_items(items: Iterable[Match | Review]) -> Report:
    """Every table. A match that is given beside its review counts once."""
    given = list(items)
    reviewed = {id(item.match) for item in given if isinstance(item, Review)}
    items = [item for item in given if id(item) not in reviewed]
    rows = [safe_match_rows(item.match if isinstance(item, Review) else item) for item in items]
    reviews = {at: item for at, item in enumerate(items) if isinstance(item, Review)}
    indexes = {at: safe_index(review) for at, review in reviews.items()}
    play = RatedPlay(
        scope_of(as_one_archive(rows, Aliases())),
        {at: rated for at, (rated, _) in indexes.items()},
        fetch=lambda at, part: indexes[at][1][part],
        look_up=lambda wanted: [reviews[at].decisions[number] for at, number in wanted],
    )
    return Report(choose_tables((), bool(reviews)), play)


class Found(NamedTuple):
    table: Table  # with what was found, in words, as its lead
    decisions: Callable[[], list[Decision]]  # those of the table's rows, with their analysis


def find_decisions(archive: Archive, filters: Filters, top: int | None) -> Found:
    """Only the matches that could hold such a decision are rated. It warns of what it left out."""
    scope = scope_of(archive.matches, filters.players)
    refuse_strangers(filters.opponents, (name for pair in scope.names for name in pair))
    filters = filters._replace(
        players=scope.spelled(filters.players), opponents=scope.spelled(filters.opponents)
    )
    theirs = {
        at for at in scope.to_rate if filters.allow(scope.names[at], archive.summaries[at].length)
    }
    searched = replace(scope, chosen=theirs).during(filters.period)
    rated = archive.rated(searched.to_rate)
    for log in (archive.summaries[place] for place in scope.to_rate):
        if not log.is_readable:
            archive.warn(f"{log.path}: {log.first_error}")
    unrated = sum(bool(each.left_out) and not each.ratings for each in rated.values())
    for matches, reason in (
        (searched.undated, "with no date that can be read"),
        (unrated, "that could not be rated; `report --analyze --table left-out` says why"),
    ):
        if matches:
            archive.warn(f"the search leaves out {count_of(matches, 'match', 'matches')} {reason}")
    play = RatedPlay(scope, rated, filters.players, fetch=archive.part, look_up=archive.decisions)
    table, picks = search(play, filters, top)
    return Found(table, lambda: archive.decisions(play.references(picks)))
