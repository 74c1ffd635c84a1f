"""Keeps a fault of ours in presenting one match from costing the user the other matches."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bganalyze.app.analyze import ListedReview
from bganalyze.app.matches import unreadable_match
from bganalyze.app.reviews import failed_review

T = TypeVar("T")


def presented(
    present: Callable[[Sequence[ListedReview]], T], reviews: Sequence[ListedReview]
) -> tuple[T, Sequence[ListedReview]]:
    """The output, and the reviews that it shows. One that cannot be shown becomes its error."""
    try:
        return present(reviews), reviews
    except Exception:
        presentable = [_presentable(present, listed) for listed in reviews]
    return present(presentable), presentable


def _presentable(
    present: Callable[[Sequence[ListedReview]], object], listed: ListedReview
) -> ListedReview:
    """The review itself; or else its match with no ratings; or else only its file's name."""
    if (error := _error_in(present, listed)) is None:
        return listed
    match, method = listed.review.match, listed.review.method
    unrated = ListedReview(failed_review(match, method, error), [], 0)
    if _error_in(present, unrated) is None:
        return unrated
    named = unreadable_match(match.path, str(unrated.review.left_out[0]))
    return ListedReview(failed_review(named, method, error), [], 0)


def _error_in(
    present: Callable[[Sequence[ListedReview]], object], listed: ListedReview
) -> Exception | None:
    try:
        present([listed])
    except Exception as error:
        return error
    return None
