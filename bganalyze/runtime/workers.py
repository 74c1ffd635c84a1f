"""Runs jobs in parallel, and gives their results in order as they come."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

# Enough to keep every worker busy, and few enough that memory does not grow with the batch.
_JOBS_IN_FLIGHT_PER_WORKER = 4


class Failure(NamedTuple):
    """Stands in for the result of a job that raised, or killed its worker twice."""

    reason: str


def failure_of(error: BaseException) -> Failure:
    if isinstance(error, BrokenExecutor):
        return Failure("the worker process died")
    return Failure(f"{type(error).__name__}: {error}")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    count: int = 1
    scheduler: str | None = None
    # Describes what else the jobs need of a machine. A cluster's workers must give our answer.
    needs: Callable[[], str] | None = None

    @property
    def are_elsewhere(self) -> bool:
        """Whether the jobs leave this process."""
        return self.count > 1 or bool(self.scheduler)

    def run(
        self,
        function: Callable[[Job], Answer],
        jobs: Iterable[Job],
        may_fork: bool = False,
        known: Callable[[Job], Answer | None] = lambda job: None,
    ) -> Iterator[tuple[Job, Answer | Failure]]:
        """Each job with its result. One whose answer is `known` needs no worker."""
        if not self.are_elsewhere:
            yield from ((job, known(job) or _attempt(function, job)) for job in jobs)
            return
        from bganalyze.runtime.pools import Cluster, Processes  # slow to load

        pool = (
            Cluster(self.scheduler, self.needs)
            if self.scheduler
            else Processes(self.count, may_fork)
        )
        waiting: deque[tuple[Job, Future[Answer]]] = deque()

        def next_result() -> tuple[Job, Answer | Failure]:
            job, future = waiting.popleft()
            if isinstance(pool.error_of(future), BrokenExecutor):
                # A dead worker fails every job in flight. Alone, a job shows if it was the cause.
                pool.close()
                future = pool.submit(function, job)
                if pool.error_of(future):
                    pool.close()
                for at, (other, begun) in enumerate(list(waiting)):
                    if not begun.done() or begun.cancelled() or begun.exception():
                        waiting[at] = other, pool.submit(function, other)
            return job, failure_of(error) if (error := future.exception()) else future.result()

        with closing(pool):
            for job in jobs:
                answer = known(job)
                waiting.append((job, _done(answer) if answer else pool.submit(function, job)))
                most = pool.width * _JOBS_IN_FLIGHT_PER_WORKER
                while waiting and (len(waiting) > most or waiting[0][1].done()):
                    yield next_result()
            while waiting:
                yield next_result()


def _attempt(function: Callable[[Job], Answer], job: Job) -> Answer | Failure:
    try:
        return function(job)
    except Exception as error:
        return failure_of(error)


def _done(answer: Answer) -> Future[Answer]:
    future: Future[Answer] = Future()
    future.set_result(answer)
    return future
