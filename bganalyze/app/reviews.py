"""Rates many matches. Each is cut into short jobs, so even one match uses every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from bganalyze.app.matches import failure_reason
from bganalyze.engines.cache import Cache
from bganalyze.engines.evaluation import Evaluation, Turn
from bganalyze.engines.method import RatingMethod, evaluate_turns, load_engine
from bganalyze.engines.remembering import Answers, Remembering, UnansweredError
from bganalyze.engines.stored import stored_evaluation
from bganalyze.replay.match import Match
from bganalyze.review.review import ENGINE_FAILED, Review, review_of
from bganalyze.review.turns import LeftOut, PlacedTurn, ratable_turns
from bganalyze.runtime.workers import Failure, Workers, failure_of

_TURNS_IN_A_JOB = 20


class _Job(NamedTuple):
    method: RatingMethod
    turns: dict[int, Turn]  # by their place among the turns of the match
    known: Answers  # a worker may share no disk with us, so it is sent what the cache holds


@dataclass
class _Pending:
    match: Match
    method: RatingMethod
    turns: list[PlacedTurn] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    evaluations: dict[int, Evaluation] = field(default_factory=dict)
    error: Exception | None = None  # a fault of ours, which costs this match its ratings


def _evaluate(job: _Job) -> tuple[list[Evaluation], Answers]:
    evaluator = Remembering(load_engine(job.method.engine), job.method.engine_build, job.known)
    return evaluate_turns(list(job.turns.values()), evaluator, job.method), evaluator.learned


def each_review(
    matches: Iterable[Match],
    method: RatingMethod,
    cache: Cache,
    workers: Workers,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Review]:
    """Reviews in order. `on_progress` hears what share of the next one is done.

    A fault in rating one match does not raise. That match's review has failed, and says why.
    """
    pending: deque[_Pending] = deque()

    def jobs() -> Iterator[_Job | None]:
        for match in matches:
            pending.append(_Pending(match, method))
            yield from _plan(pending[-1], cache)
            yield None

    for finished in workers.run(_evaluate, jobs()):
        current = pending[0]
        if finished is None:
            yield _review(pending.popleft())
            continue
        job, result = finished
        if isinstance(result, Failure):
            gap = LeftOut(None, 0, f"{ENGINE_FAILED}: {result.reason}", is_breakdown=True)
            if gap not in current.left_out:
                current.left_out.append(gap)
        else:
            try:
                evaluations, learned = result
                current.evaluations.update(zip(job.turns, evaluations, strict=True))
                cache.put(learned)
            except Exception as error:
                current.error = error
        on_progress(len(current.evaluations) / len(current.turns))


def failed_review(match: Match, method: RatingMethod, error: Exception) -> Review:
    """A review with no ratings, which gives the error as its reason."""
    reason = failure_reason(failure_of(error))
    return Review(match, method, [], {}, [LeftOut(None, 0, reason, is_breakdown=True)], {})


def _plan(pending: _Pending, cache: Cache) -> list[_Job]:
    """Evaluates the turns that need no engine, and gives the jobs for the rest."""
    try:
        pending.turns, pending.left_out = ratable_turns(pending.match)
        if pending.method.is_stored:
            pending.evaluations = dict(enumerate(stored_evaluation(p.turn) for p in pending.turns))
            return []
        memory = Remembering(None, pending.method.engine_build)
        memory.known = cache.get(memory.key(placed.turn.state) for placed in pending.turns)
        for index, placed in enumerate(pending.turns):
            with suppress(UnansweredError):
                [pending.evaluations[index]] = evaluate_turns([placed.turn], memory, pending.method)
        return list(_jobs_for(pending, memory))
    except Exception as error:
        pending.error = error
        return []


def _jobs_for(pending: _Pending, memory: Remembering) -> Iterator[_Job]:
    left = [(i, placed) for i, placed in enumerate(pending.turns) if i not in pending.evaluations]
    for _, game in groupby(left, lambda each: each[1].game.index):
        turns = [(index, placed.turn._replace(stored=None)) for index, placed in game]
        for start in range(0, len(turns), _TURNS_IN_A_JOB):
            some = dict(turns[start : start + _TURNS_IN_A_JOB])
            keys = (memory.key(turn.state) for turn in some.values())
            yield _Job(pending.method, some, {key: memory.known.get(key, {}) for key in keys})


def _review(pending: _Pending) -> Review:
    match, method = pending.match, pending.method
    if pending.error:
        return failed_review(match, method, pending.error)
    try:
        found = pending.evaluations
        answers = [(placed, found.get(i, Evaluation())) for i, placed in enumerate(pending.turns)]
        return _tried_out(review_of(match, method, answers, pending.left_out))
    except Exception as error:
        return failed_review(match, method, error)


def _tried_out(review: Review) -> Review:
    """Totals are worked out on demand, so a fault in them would otherwise reach the caller."""
    _ = review.ratings, review.mistakes
    return review
