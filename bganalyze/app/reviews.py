"""Rates many matches. Each is cut into short jobs, so even one match uses every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from bganalyze.app.matches import failure_reason
from bganalyze.engines.cache import Cache
from bganalyze.engines.evaluation import Evaluation, Level, Turn
from bganalyze.engines.method import RatingMethod, evaluate_turns, load_engine
from bganalyze.engines.remembering import Answers, Remembering, UnansweredError
from bganalyze.engines.stored import completed, left_to_rate, stored_evaluation
from bganalyze.replay.match import Match
from bganalyze.review.review import ENGINE_FAILED, Review, review_of
from bganalyze.review.turns import LeftOut, PlacedTurn, ratable_turns
from bganalyze.runtime.workers import Failure, Workers, failure_of

_TURNS_IN_A_JOB, _TURNS_IN_A_ROLLOUT_JOB = 20, 2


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
    # All three go by a turn's place among the turns of the match.
    stored: dict[int, Evaluation] = field(default_factory=dict)
    questions: dict[int, Turn] = field(default_factory=dict)  # for the engine
    evaluations: dict[int, Evaluation] = field(default_factory=dict)  # from the engine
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
        on_progress(len(current.evaluations) / len(current.questions))


def failed_review(match: Match, method: RatingMethod, error: Exception) -> Review:
    """A review with no ratings, which gives the error as its reason."""
    reason = failure_reason(failure_of(error))
    return Review(match, method, [], {}, [LeftOut(None, 0, reason, is_breakdown=True)], {})


def _plan(pending: _Pending, cache: Cache) -> list[_Job]:
    """Evaluates the turns that need no engine, and gives the jobs for the rest."""
    try:
        pending.turns, pending.left_out = ratable_turns(pending.match)
        method, turns = pending.method, dict(enumerate(each.turn for each in pending.turns))
        if method.uses_stored:
            pending.stored = {index: stored_evaluation(turn) for index, turn in turns.items()}
        if method.is_stored:
            return []
        for index, turn in turns.items():
            if question := left_to_rate(turn, pending.stored.get(index, Evaluation())):
                pending.questions[index] = question
        memory = Remembering(None, method.engine_build)
        memory.known = cache.get(memory.key(turn.state) for turn in pending.questions.values())
        for index, turn in pending.questions.items():
            with suppress(UnansweredError):
                [pending.evaluations[index]] = evaluate_turns([turn], memory, method)
        return list(_jobs_for(pending, memory))
    except Exception as error:
        pending.error = error
        return []


def _jobs_for(pending: _Pending, memory: Remembering) -> Iterator[_Job]:
    left = [index for index in pending.questions if index not in pending.evaluations]
    size = _TURNS_IN_A_ROLLOUT_JOB if pending.method.level is Level.ROLLOUT else _TURNS_IN_A_JOB
    for _, game in groupby(left, lambda index: pending.turns[index].game.index):
        turns = [(index, pending.questions[index]) for index in game]
        for start in range(0, len(turns), size):
            some = dict(turns[start : start + size])
            keys = (memory.key(turn.state) for turn in some.values())
            yield _Job(pending.method, some, {key: memory.known.get(key, {}) for key in keys})


def _review(pending: _Pending) -> Review:
    match, method = pending.match, pending.method
    if pending.error:
        return failed_review(match, method, pending.error)
    try:
        stored, found, nothing = pending.stored, pending.evaluations, Evaluation()
        answers = [
            (placed, completed(stored.get(index, nothing), found.get(index, nothing)))
            for index, placed in enumerate(pending.turns)
        ]
        return _tried_out(review_of(match, method, answers, pending.left_out))
    except Exception as error:
        return failed_review(match, method, error)


def _tried_out(review: Review) -> Review:
    """Totals are worked out on demand, so a fault in them would otherwise reach the caller."""
    _ = review.ratings, review.mistakes
    return review
