"""Reviews matches, and chooses the decisions to show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bganalyze.app.batch import Batch
from bganalyze.app.rating import Rater
from bganalyze.names import Aliases, seats_of
from bganalyze.replay.summary import matches_with, summary_of
from bganalyze.reports.report import choose_tables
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


def doubles_of(review: Review) -> list[Decision]:
    """Every double and every answer."""
    return [d for d in review.decisions if d.cube and d.made != "no double"]


def cube_decisions_of(review: Review) -> list[Decision]:
    """Every double and every answer, and the doubles that were missed."""
    return [d for d in review.decisions if d.cube and (d.made != "no double" or d.grade)]
