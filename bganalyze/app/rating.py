"""Runs the analysis of matches, with its cache and its progress."""

import warnings
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from bganalyze.app.batch import Batch
from bganalyze.app.reviews import each_review
from bganalyze.engine.method import EngineName, RatingMethod, engine_version
from bganalyze.errors import EngineError
from bganalyze.replay.match import Match
from bganalyze.review.review import Review
from bganalyze.runtime.workers import Workers


class ProgressDisplay(Protocol):
    def move_to(self, done: float) -> None: ...

    def hide(self) -> None: ...


@dataclass(frozen=True)
class Rater:
    method: RatingMethod
    use_cache: bool = True
    warn: Callable[[str], None] = warnings.warn
    # It is given the number of files.
    progress: Callable[[int], AbstractContextManager[ProgressDisplay | None]] = lambda files: (
        nullcontext()
    )

    def reviews(
        self,
        matches: Iterable[Match],
        workers: Workers,
        on_progress: Callable[[float], None] = lambda share: None,
    ) -> Iterator[Review]:
        workers = replace(workers, needs=partial(_installed, self.method.engine))
        if workers.count > 1:
            self.method.prepare()
        for review in each_review(matches, self.method, workers):
            on_progress(1)
            yield review

    def batch_reviews(
        self, batch: Batch, wanted: Container[int] | None = None
    ) -> Iterator[tuple[int, Review]]:
        """Reviews of a batch's matches, or of those wanted, each with its place among them all."""
        places: deque[tuple[int, float, float]] = deque()  # and the share of the files it spans

        def matches() -> Iterator[Match]:
            place = 0
            for file, source in enumerate(batch.sources):
                found = batch.reading.matches(source)
                for index, match in enumerate(found):
                    if wanted is None or place in wanted:
                        places.append((place, file + index / len(found), 1 / len(found)))
                        yield match
                    place += 1

        with self.progress(len(batch.sources)) as bar:

            def show(share: float) -> None:
                _, start, span = places[0]
                if bar:
                    bar.move_to(start + share * span)

            for review in self.reviews(matches(), batch.workers, show):
                if bar:
                    bar.hide()
                yield places.popleft()[0], review


def _installed(engine: EngineName) -> str:
    try:
        return f"{engine} {engine_version(engine)}"
    except EngineError:
        return f"no working {engine}"


def failure_message(review: Review) -> str:
    """Names the file of a review that has failed, with the gravest of its reasons."""
    gaps = sorted(review.left_out, key=lambda gap: not gap.is_breakdown)
    reason = gaps[0] if gaps else review.match.errors[0].message
    return f"{review.match.path} could not be analysed: {reason}"
