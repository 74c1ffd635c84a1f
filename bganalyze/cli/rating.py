"""Runs the analysis for a command, with its cache and its progress bar."""

from collections import deque
from collections.abc import Container, Iterator
from contextlib import closing

from bganalyze.app.reviews import each_review
from bganalyze.cli.console import progress, warn
from bganalyze.cli.options import Batch
from bganalyze.engines.cache import Cache, default_path
from bganalyze.engines.method import RatingMethod
from bganalyze.replay.match import Match
from bganalyze.review.review import Review


def failure_message(review: Review) -> str:
    """Names the file of a review that has failed, with the gravest of its reasons."""
    gaps = sorted(review.left_out, key=lambda gap: not gap.is_breakdown)
    reason = gaps[0] if gaps else review.match.errors[0].message
    return f"{review.match.path} could not be analysed: {reason}"


def reviews(
    batch: Batch, method: RatingMethod, no_cache: bool, wanted: Container[int] | None = None
) -> Iterator[tuple[int, Review]]:
    """Reviews of a batch's matches, or of those wanted, each with its place among them all."""
    places: deque[tuple[int, float, float]] = deque()  # and the share of the files that it spans

    def matches() -> Iterator[Match]:
        place = 0
        for file, source in enumerate(batch.sources):
            found = batch.reading.matches(source)
            for index, match in enumerate(found):
                if wanted is None or place in wanted:
                    places.append((place, file + index / len(found), 1 / len(found)))
                    yield match
                place += 1

    path = None if no_cache or method.is_stored else default_path()
    with closing(Cache(path, warn)) as cache, progress("Analysing", len(batch.sources)) as bar:

        def show(share: float) -> None:
            _, start, span = places[0]
            bar.move_to(start + share * span)

        for review in each_review(matches(), method, cache, batch.workers, show):
            bar.hide()
            yield places.popleft()[0], review
