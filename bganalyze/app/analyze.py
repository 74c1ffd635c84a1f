"""Reviews matches, and chooses the decisions to show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.names import seats_of
from bganalyze.replay.summary import matches_with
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


def review_archive(
    archive: Archive, players: Sequence[str], min_loss: float | None, top: int | None
) -> Iterator[ListedReview]:
    """An unknown player is refused at once. The reviews then come as they are finished."""

    def listed(review: Review) -> ListedReview:
        seats = seats_of(players, review.match.players)
        mistakes = [each for each in review.worse_than(min_loss) if each.seat in seats]
        return ListedReview(review, mistakes[:top], len(mistakes))

    places = sorted(matches_with(players, archive.summaries))
    return (listed(review) for _, review, _ in archive.reviews(places))


def doubles_of(review: Review) -> list[Decision]:
    """Every double and every answer."""
    return [d for d in review.decisions if d.cube and d.made != "no double"]


def cube_decisions_of(review: Review) -> list[Decision]:
    """Every double and every answer, and the doubles that were missed."""
    return [d for d in review.decisions if d.cube and (d.made != "no double" or d.grade)]
