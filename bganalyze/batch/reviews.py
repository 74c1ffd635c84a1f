"""Rates many matches. Each is cut into short jobs, so even one match uses every core."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from bganalyze.analysis.cache import Cache, key_of
from bganalyze.analysis.evaluation import Evaluation, Turn
from bganalyze.analysis.method import Method, load_engine
from bganalyze.analysis.review import ENGINE_FAILED, Review, review_of
from bganalyze.analysis.turns import LeftOut, PlacedTurn, ratable_turns
from bganalyze.batch.workers import Failure, Workers
from bganalyze.replay.match import Match

_TURNS_IN_A_JOB = 20


class _Job(NamedTuple):
    method: Method
    turns: dict[bytes, Turn]


@dataclass
class _Pending:
    match: Match
    turns: list[PlacedTurn]
    left_out: list[LeftOut]
    keys: list[bytes]
    known: dict[bytes, Evaluation]


def _evaluate(job: _Job) -> list[Evaluation]:
    return load_engine(job.method.engine).evaluate(list(job.turns.values()), job.method.level)


def each_review(
    matches: Iterable[Match],
    method: Method,
    cache: Cache,
    workers: Workers,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Review]:
    """Reviews in order. `on_progress` hears what share of the next one is done."""
    if method.is_stored:
        yield from (_stored_review(match, method) for match in matches)
        return
    pending: deque[_Pending] = deque()

    def jobs() -> Iterator[_Job | None]:
        for match in matches:
            turns, left_out = ratable_turns(match)
            keys = [key_of(placed.turn, method) for placed in turns]
            pending.append(_Pending(match, turns, left_out, keys, cache.get(keys)))
            yield from _jobs_for(pending[-1], method)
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
            answers = dict(zip(job.turns, result, strict=True))
            current.known |= answers
            cache.put(answers.items())
        on_progress(len(current.known) / len(current.keys))


def _jobs_for(pending: _Pending, method: Method) -> list[_Job]:
    jobs, asked = [], set(pending.known)
    for _, game in groupby(zip(pending.keys, pending.turns, strict=True), lambda p: id(p[1].game)):
        turns = [(key, p.turn._replace(stored=None)) for key, p in game if key not in asked]
        asked.update(key for key, _ in turns)
        starts = range(0, len(turns), _TURNS_IN_A_JOB)
        jobs += [_Job(method, dict(turns[start : start + _TURNS_IN_A_JOB])) for start in starts]
    return jobs


def _review(pending: _Pending, method: Method) -> Review:
    evaluations = (pending.known.get(key, Evaluation()) for key in pending.keys)
    answers = list(zip(pending.turns, evaluations, strict=True))
    return review_of(pending.match, method, answers, pending.left_out)


def _stored_review(match: Match, method: Method) -> Review:
    turns, left_out = ratable_turns(match)
    evaluations = load_engine(method.engine).evaluate([p.turn for p in turns], method.level)
    return review_of(match, method, list(zip(turns, evaluations, strict=True)), left_out)
