"""Reviews matches, and chooses the decisions to show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bganalyze.app.batch import Batch
from bganalyze.app.rating import Rater
from bganalyze.app.report import choose_tables
from bganalyze.names import Aliases, seats_of
from bganalyze.replay.summary import matches_with, summary_of
from bganalyze.reports.headline import scope_of
from bganalyze.reports.rated_rows import rated_rows
from bganalyze.reports.rows import match_rows
from bganalyze.reports.table import Table
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review

REVIEW_TABLES = choose_tables(
    ["matches", "ratings", "match-ratings", "mistakes", "decisions", "diagnostics", "left-out"],
    is_rated=True,
)


class ListedReview(NamedTuple):
    """A review, and the mistakes to show of the `total` that the user's filters leave."""

    review: Review
    mistakes: Sequence[Decision]
    total: int


def review_batch(
    batch: Batch,
    rater: Rater,
    players: Sequence[str],
    min_loss: float | None,
    top: int | None,
    aliases: Aliases,
) -> Iterator[ListedReview]:
    """An unknown player is refused at once. The reviews then come as they are finished."""
    summaries = batch.by_match(summary_of) if players else ()
    named = [each._replace(players=aliases.pair(each.players)) for each in summaries]
    wanted = matches_with(players, named) if players else None

    def listed(review: Review) -> ListedReview:
        review.match.record.players = aliases.pair(review.match.players)
        seats = seats_of(players, review.match.players)
        mistakes = [each for each in review.worse_than(min_loss) if each.seat in seats]
        return ListedReview(review, mistakes[:top], len(mistakes))

    return (listed(review) for _, review in rater.batch_reviews(batch, wanted))


def review_tables(
    reviews: Sequence[ListedReview],
    players: Sequence[str],
    min_loss: float | None,
    only_mistakes: bool,
) -> list[Table]:
    from bganalyze.reports.report import Report

    matches = [match_rows(each.review.match) for each in reviews]
    scope = scope_of([each.summary for each in matches])
    # The mistakes are chosen already. The other tables need every decision.
    chosen = (rated_rows(replace(each.review, decisions=list(each.mistakes))) for each in reviews)
    mistakes = choose_tables(["mistakes"], is_rated=True)
    tables = Report(mistakes, matches, scope, dict(enumerate(chosen)), (), 0).tables()
    if not only_mistakes:
        rated = {place: rated_rows(each.review) for place, each in enumerate(reviews)}
        others = [spec for spec in REVIEW_TABLES if spec not in mistakes]
        tables += Report(others, matches, scope, rated, players, min_loss).tables()
    return [table for spec in REVIEW_TABLES for table in tables if table.name == spec.name]


def doubles_of(review: Review) -> list[Decision]:
    """Every double and every answer."""
    return [d for d in review.decisions if d.cube and d.made != "no double"]


def cube_decisions_of(review: Review) -> list[Decision]:
    """Every double and every answer, and the doubles that were missed."""
    return [d for d in review.decisions if d.cube and (d.made != "no double" or d.grade)]
