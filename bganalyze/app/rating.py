"""Rates matches, each once: in a worker, unless the store has its decisions."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from bganalyze.app.matches import failure_reason
from bganalyze.app.store import Store, key_of, pack, unpack
from bganalyze.engine.method import EngineName, RatingMethod, engine_version, stored_evaluation
from bganalyze.errors import EngineError
from bganalyze.replay.match import Match
from bganalyze.review.decisions import Decision, line_of
from bganalyze.review.review import Luck, Review, review_match
from bganalyze.review.turns import LeftOut, Place, ratable_turns
from bganalyze.runtime.workers import Failure, Workers

# Given the number of matches, it gives what shows how many are done, or with None steps aside.
Progress: TypeAlias = Callable[[int], AbstractContextManager[Callable[[float | None], None]]]


class Analysis(NamedTuple):
    """A review without its match, as a worker sends it and the store keeps it."""

    decisions: list[Decision]
    luck: list[tuple[Place, Luck]]
    left_out: list[LeftOut]

    def review(self, match: Match, method: RatingMethod) -> Review:
        """The same moves may have been rated from a file that has them on other lines."""
        decisions = [
            replace(each, line=line_of(match.games[each.place.game_index], each.move))
            for each in self.decisions
        ]
        return Review(match, method, decisions, dict(self.luck), self.left_out)


class _Job(NamedTuple):
    match: Match
    key: bytes  # in the store
    cached: Analysis | None


@dataclass(frozen=True)
class Rater:
    method: RatingMethod
    use_cache: bool = True
    warn: Callable[[str], None] = warnings.warn
    progress: Progress = lambda matches: nullcontext(lambda done: None)

    @cached_property
    def store(self) -> Store:
        return Store(self.use_cache, self.warn)

    def reviews(
        self, matches: Iterable[Match], count: int, workers: Workers
    ) -> Iterator[tuple[Review, bytes]]:
        """In order, each with its key in the store.

        A fault in rating one match does not raise: its review has failed, and says why.
        """
        needs = partial(_installed, self.method.engine)
        workers = replace(workers, count=min(workers.count, count), needs=needs)
        prepare, done = cache(self.method.prepare), 0

        def job_for(match: Match) -> _Job:
            cached = self.cached(key := self._key(match))
            if not cached and workers.count > 1:
                prepare()
            return _Job(match, key, cached)

        with self.progress(count) as show:
            work = partial(_analyse, self.method)
            if not workers.are_elsewhere:  # from where progress within a match cannot be shown
                work = partial(work, on_progress=lambda share: show(done + share))
            for job, result in workers.run(work, map(job_for, matches), known=attrgetter("cached")):
                analysis = job.cached or self._kept(job.key, result)
                show(None)
                yield analysis.review(job.match, self.method), job.key
                done += 1
                show(done)

    def cached(self, key: bytes) -> Analysis | None:
        return unpack(Analysis, self.store.get("decisions", key)) if key else None

    def _kept(self, key: bytes, found: Analysis | Failure) -> Analysis:
        """A rating that broke down is tried again by the next run."""
        if isinstance(found, Failure):
            gap = LeftOut(None, 0, failure_reason(found), is_breakdown=True)
            return Analysis([], [], [gap])
        is_sound = not any(gap.is_breakdown for gap in found.left_out)
        self.store.put("decisions", {key: pack(Analysis, found)} if key else {}, is_sound)
        return found

    def _key(self, match: Match) -> bytes:
        """Stands for what was played, and the method. It is empty if that cannot be told."""
        with suppress(Exception):  # the same fault will be met, and reported, in rating the match
            turns, left_out = ratable_turns(match)
            played = [
                (
                    *(game.index, game.number, index, turn._replace(stored=None)),
                    turn.doubled and type(game.answer_to(index)).__name__,
                    self.method.uses_stored and stored_evaluation(turn),
                )
                for game, index, turn in turns
            ]
            return key_of(b"", self.method, played, left_out)
        return b""


def _analyse(method: RatingMethod, job: _Job, **options: Any) -> Analysis:
    review = review_match(job.match, method, **options)
    _ = review.ratings  # worked out on demand, so a fault in them would otherwise reach the caller
    return Analysis(review.decisions, list(review.luck.items()), review.left_out)


def _installed(engine: EngineName) -> str:
    try:
        return f"{engine} {engine_version(engine)}"
    except EngineError:
        return f"no working {engine}"
