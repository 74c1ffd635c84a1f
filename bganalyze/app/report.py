"""What `report`, `find` and `analyze` ask of an archive."""

from collections.abc import Iterable, Sequence
from datetime import date

from bganalyze.app.archive import Archive, safe_index, safe_match_rows
from bganalyze.names import Aliases
from bganalyze.replay.match import Match
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.report import RATING_TABLES, Report, choose_tables
from bganalyze.reports.rows import as_one_archive
from bganalyze.reports.scope import ALL_TIME, Period, scope_of
from bganalyze.reports.table import AnySpec
from bganalyze.review.review import Review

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
