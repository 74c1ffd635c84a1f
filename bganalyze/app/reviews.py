"""Rates many matches, each in one job."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from bganalyze.app.matches import failure_reason
from bganalyze.engine.method import RatingMethod
from bganalyze.replay.match import Match
from bganalyze.review.review import Review, review_match
from bganalyze.review.turns import LeftOut
from bganalyze.runtime.workers import Failure, Workers, failure_of


def each_review(
    matches: Iterable[Match], method: RatingMethod, workers: Workers
) -> Iterator[Review]:
    """In order. A fault in rating one match does not raise: its review has failed, and says why."""
    for finished in workers.run(partial(_tried_out, method), matches):
        assert finished
        match, found = finished
        if isinstance(found, Failure):
            yield _failed(match, method, found)
        else:
            yield replace(found, match=match)


def _tried_out(method: RatingMethod, match: Match) -> Review:
    """Totals are worked out on demand, so a fault in them would otherwise reach the caller."""
    review = review_match(match, method)
    _ = review.ratings, review.mistakes
    return review


def failed_review(match: Match, method: RatingMethod, error: Exception) -> Review:
    return _failed(match, method, failure_of(error))


def _failed(match: Match, method: RatingMethod, failure: Failure) -> Review:
    gap = LeftOut(None, 0, failure_reason(failure), is_breakdown=True)
    return Review(match, method, [], {}, [gap], {})
