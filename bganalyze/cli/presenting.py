"""Keeps a fault of ours in presenting one match from costing the user the other matches."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bganalyze.app.matches import unreadable
from bganalyze.app.reviews import failed_review
from bganalyze.app.sources import Source
from bganalyze.diagnostics import UnreadableError
from bganalyze.output.review import ListedReview
from bganalyze.replay.replayer import replay

T = TypeVar("T")


def presented(
    present: Callable[[Sequence[ListedReview]], T], listings: Sequence[ListedReview]
) -> tuple[T, Sequence[ListedReview]]:
    """The output, and the listings that it shows. One that cannot be shown becomes its error."""
    try:
        return present(listings), listings
    except Exception:
        shown = [_presentable(present, listing) for listing in listings]
    return present(shown), shown


def _presentable(
    present: Callable[[Sequence[ListedReview]], object], listing: ListedReview
) -> ListedReview:
    """The listing itself; or else its match with no ratings; or else only its file's name."""
    if (error := _error_in(present, listing)) is None:
        return listing
    match, method = listing.review.match, listing.review.method
    unrated = ListedReview(failed_review(match, method, error), [], 0)
    if _error_in(present, unrated) is None:
        return unrated
    reason = UnreadableError(str(unrated.review.left_out[0]))
    named = replay(unreadable(Source(match.path), reason))
    return ListedReview(failed_review(named, method, error), [], 0)


def _error_in(
    present: Callable[[Sequence[ListedReview]], object], listing: ListedReview
) -> Exception | None:
    try:
        present([listing])
    except Exception as error:
        return error
    return None
