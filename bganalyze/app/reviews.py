"""Rates many matches. Each is cut into short jobs, so even one match uses every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from bganalyze.engines.cache import Cache, key_of
from bganalyze.engines.evaluation import Evaluation, Turn
from bganalyze.engines.method import RatingMethod, load_engine
from bganalyze.replay.match import Match
from bganalyze.review.review import ENGINE_FAILED, Review, review_of
from bganalyze.review.turns import LeftOut, PlacedTurn, ratable_turns
from bganalyze.runtime.workers import Failure, Workers, failure_of

_TURNS_IN_A_JOB = 20


class _Job(NamedTuple):
    method: RatingMethod
    turns: dict[bytes, Turn]


@dataclass
class _Pending:
    match: Match
    turns: list[PlacedTurn] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    keys: list[bytes] = field(default_factory=list)
    known: dict[bytes, Evaluation] = field(default_factory=dict)
    error: Exception | None = None  # a fault of ours, which costs this match its ratings


def _evaluate(job: _Job) -> list[Evaluation]:
    return load_engine(job.method.engine).evaluate(list(job.turns.values()), job.method.level)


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
    if method.is_stored:
        yield from (_stored_review(match, method) for match in matches)
        return
    pending: deque[_Pending] = deque()

    def jobs() -> Iterator[_Job | None]:
        for match in matches:
            pending.append(_Pending(match))
            yield from _plan(pending[-1], method, cache)
            yield None

    for finished in workers.run(_evaluate, jobs()):
        current = pending[0]
        if finished is None:
            yield _review(pending.popleft(), method)
            continue
        job, result = finished
        if isinstance(result, Failure):
            gap = LeftOut(None, 0, f"{ENGINE_FAILED}: {result.reason}", is_breakdown=True)
            if gap not in current.left_out:
                current.left_out.append(gap)
        else:
            try:
                answers = dict(zip(job.turns, result, strict=True))
                cache.put(answers.items())
                current.known |= answers
            except Exception as error:
                current.error = error
        on_progress(len(current.known) / len(current.keys))


def failed_review(match: Match, method: RatingMethod, error: Exception) -> Review:
    """A review with no ratings, which gives the error as its reason."""
    reason = f"bganalyze failed on this match, which may well be sound: {failure_of(error).reason}"
    return Review(match, method, [], {}, [LeftOut(None, 0, reason, is_breakdown=True)], {})


def _plan(pending: _Pending, method: RatingMethod, cache: Cache) -> list[_Job]:
    """Finds a match's turns and their cached answers, and gives the jobs for the rest."""
    try:
        pending.turns, pending.left_out = ratable_turns(pending.match)
        pending.keys = [key_of(placed.turn, method) for placed in pending.turns]
        pending.known = cache.get(pending.keys)
        return _jobs_for(pending, method)
    except Exception as error:
        pending.error = error
        return []


def _jobs_for(pending: _Pending, method: RatingMethod) -> list[_Job]:
    jobs, asked = [], set(pending.known)
    for _, game in groupby(zip(pending.keys, pending.turns, strict=True), lambda p: id(p[1].game)):
        turns = [(key, p.turn._replace(stored=None)) for key, p in game if key not in asked]
        asked.update(key for key, _ in turns)
        starts = range(0, len(turns), _TURNS_IN_A_JOB)
        jobs += [_Job(method, dict(turns[start : start + _TURNS_IN_A_JOB])) for start in starts]
    return jobs


def _review(pending: _Pending, method: RatingMethod) -> Review:
    if pending.error:
        return failed_review(pending.match, method, pending.error)
    try:
        evaluations = (pending.known.get(key, Evaluation()) for key in pending.keys)
        answers = list(zip(pending.turns, evaluations, strict=True))
        return _tried_out(review_of(pending.match, method, answers, pending.left_out))
    except Exception as error:
        return failed_review(pending.match, method, error)


def _stored_review(match: Match, method: RatingMethod) -> Review:
    try:
        turns, left_out = ratable_turns(match)
        evaluations = load_engine(method.engine).evaluate([p.turn for p in turns], method.level)
        answers = list(zip(turns, evaluations, strict=True))
        return _tried_out(review_of(match, method, answers, left_out))
    except Exception as error:
        return failed_review(match, method, error)


def _tried_out(review: Review) -> Review:
    """Totals are worked out on demand, so a fault in them would otherwise reach the caller."""
    _ = review.ratings, review.mistakes
    return review
