"""Sums up many matches in tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from bganalyze.app.batch import Batch
from bganalyze.app.matches import failure_reason, unreadable_match
from bganalyze.app.rating import Rater
from bganalyze.errors import InputError
from bganalyze.replay.match import Match
from bganalyze.reports.headline import Totals, scope_of, totals_of
from bganalyze.reports.rating_tables import RATING_TABLES
from bganalyze.reports.record_tables import RECORD_TABLES
from bganalyze.reports.rows import MatchRows, RatedRows, match_rows, rated_rows
from bganalyze.reports.table import AnySpec, specs_named, table_name
from bganalyze.review.review import Review
from bganalyze.review.turns import LeftOut
from bganalyze.runtime.workers import failure_of

if TYPE_CHECKING:
    from bganalyze.reports.report import Report


def choose_tables(asked: Sequence[str], is_rated: bool) -> Sequence[AnySpec]:
    """The tables asked for, or else all that can be built."""
    for name in () if is_rated else map(table_name, asked):
        if any(spec.name == name for spec in RATING_TABLES):
            raise InputError(f"the {name} table needs --analyze")
    available: list[AnySpec] = [*RECORD_TABLES, *(RATING_TABLES if is_rated else ())]
    return specs_named(asked, available) or available


def report_batch(
    batch: Batch,
    specs: Sequence[AnySpec],
    rater: Rater | None,
    players: Sequence[str],
    min_loss: float | None,
    warn: Callable[[str], None],
) -> tuple["Report", Totals]:
    matches = list(batch.by_match(_match_rows))
    summaries = [each.summary for each in matches]
    scope = scope_of(summaries, players)
    for each in matches:
        if each.failure:
            warn(f"{each.summary.path}: {each.failure}")
    rated = {}
    if rater and any(spec in RATING_TABLES for spec in specs):
        for index, review in rater.batch_reviews(batch, scope.to_rate):
            rated[index] = _rated_rows(review)
            for gap in rated[index].left_out:
                if gap.is_breakdown:
                    warn(f"{review.match.path}: {gap}")
    # pandas comes last: it is slow to load, and its threads would stop the workers being forked.
    from bganalyze.reports.report import Report

    return Report(specs, matches, scope, rated, players, min_loss), totals_of(summaries, scope)


def report_items(items: Iterable[Match | Review]) -> "Report":
    """Every table. A match that is given beside its review counts once."""
    from bganalyze.reports.report import Report

    given = list(items)
    reviewed = {id(item.match) for item in given if isinstance(item, Review)}
    items = [item for item in given if id(item) not in reviewed]
    matches = [_match_rows(item.match if isinstance(item, Review) else item) for item in items]
    rated = {i: _rated_rows(item) for i, item in enumerate(items) if isinstance(item, Review)}
    scope = scope_of([each.summary for each in matches])
    return Report(choose_tables((), bool(rated)), matches, scope, rated)


def _match_rows(match: Match) -> MatchRows:
    """A match that cannot be turned into rows counts as an unreadable file, so a batch goes on."""
    try:
        return match_rows(match)
    except Exception as error:
        reason = failure_reason(failure_of(error))
        return match_rows(unreadable_match(match.path, reason))._replace(failure=reason)


def _rated_rows(review: Review) -> RatedRows:
    """A review that cannot be turned into rows is left out of the ratings, so a batch goes on."""
    try:
        return rated_rows(review)
    except Exception as error:
        gap = LeftOut(None, 0, failure_reason(failure_of(error)), is_breakdown=True)
        return RatedRows([], [], [gap])
