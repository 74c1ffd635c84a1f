"""Runs jobs in parallel, and gives their results in order as they come."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

# Enough to keep every worker busy, and few enough that memory does not grow with the batch.
_JOBS_IN_FLIGHT_PER_WORKER = 4


class Failure(NamedTuple):
    """Stands in for the result of a job that raised, or killed its worker twice."""

    reason: str


class _Pool(Protocol):
    width: int  # how many jobs it runs at once

    def submit(self, function: Callable[[Job], Answer], job: Job) -> Future[Answer]: ...

    def error_of(self, future: Future[Any]) -> BaseException | None:
        """Waits for the job to end."""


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

    def run(
        self, function: Callable[[Job], Answer], jobs: Iterable[Job | None], may_fork: bool = False
    ) -> Iterator[tuple[Job, Answer | Failure] | None]:
        """Each job with its result. A None among the jobs is a marker, and keeps its place."""
        if self.count == 1 and not self.scheduler:
            yield from (None if job is None else (job, _attempt(function, job)) for job in jobs)
            return
        with ExitStack() as stack:
            queue = _Queue(self, function, may_fork, stack)
            for job in jobs:
                queue.add(job)
                while queue.is_full or queue.has_result:
                    yield queue.next_result()
            while queue:
                yield queue.next_result()


def _attempt(function: Callable[[Job], Answer], job: Job) -> Answer | Failure:
    try:
        return function(job)
    except Exception as error:
        return failure_of(error)


def _open_pool(workers: Workers, may_fork: bool) -> AbstractContextManager[_Pool]:
    if workers.scheduler:
        from bganalyze.runtime.cluster import dask_cluster

        return dask_cluster(workers.scheduler, workers.needs)
    from bganalyze.runtime.executors import process_pool

    return process_pool(workers.count, may_fork)


class _Queue(Generic[Job, Answer]):
    """The jobs in flight. The pool starts with the first of them, so a cached run has none."""

    def __init__(
        self, workers: Workers, function: Callable[[Job], Answer], may_fork: bool, stack: ExitStack
    ) -> None:
        self._workers, self._function = workers, function
        self._may_fork, self._stack = may_fork, stack
        self._pool: _Pool | None = None
        self._capacity = _JOBS_IN_FLIGHT_PER_WORKER
        self._waiting: deque[tuple[Job, Future[Answer]] | None] = deque()

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def is_full(self) -> bool:
        return len(self._waiting) > self._capacity

    @property
    def has_result(self) -> bool:
        return bool(self._waiting) and (self._waiting[0] is None or self._waiting[0][1].done())

    def add(self, job: Job | None) -> None:
        self._waiting.append(None if job is None else (job, self._submit(job)))

    def next_result(self) -> tuple[Job, Answer | Failure] | None:
        if (first := self._waiting.popleft()) is None:
            return None
        job, future = first
        if isinstance(error := self._started().error_of(future), BrokenExecutor):
            future = self._retry_alone(job)
            error = future.exception()
        return job, failure_of(error) if error else future.result()

    def _started(self) -> _Pool:
        if self._pool is None:
            self._pool = self._stack.enter_context(_open_pool(self._workers, self._may_fork))
            self._capacity = self._pool.width * _JOBS_IN_FLIGHT_PER_WORKER
        return self._pool

    def _submit(self, job: Job) -> Future[Answer]:
        try:
            return self._started().submit(self._function, job)
        except BrokenExecutor as error:
            broken: Future[Answer] = Future()
            broken.set_exception(error)
            return broken

    def _restart(self) -> None:
        self._stack.close()
        self._pool = None

    def _retry_alone(self, job: Job) -> Future[Answer]:
        """A dead worker fails every job in flight. Run alone, a job shows if it was the cause."""
        self._restart()
        future = self._submit(job)
        if isinstance(future.exception(), BrokenExecutor):
            self._restart()
        self._waiting = deque(
            entry and (entry if _has_succeeded(entry[1]) else (entry[0], self._submit(entry[0])))
            for entry in self._waiting
        )
        return future


def _has_succeeded(future: Future[Answer]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None
