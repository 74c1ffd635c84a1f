"""The local processes that jobs run on."""

import _thread
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any, NoReturn, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more
_SECONDS_TO_CLEAN_UP = 2
_in_a_job = threading.Lock()


class ProcessPool:
    def __init__(self, executor: ProcessPoolExecutor, width: int) -> None:
        self._executor, self.width = executor, width

    def submit(self, function: Callable[[Job], Answer], job: Job) -> Future[Answer]:
        return self._executor.submit(_run_job, function, job)

    def error_of(self, future: Future[Any]) -> BaseException | None:
        return future.exception()


@contextmanager
def process_pool(size: int, may_fork: bool) -> Iterator[ProcessPool]:
    # Forking saves each worker the start-up. It is safe only on Linux, and only with no threads.
    forks = may_fork and sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if forks else "spawn")
    size = min(size, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else size
    # Workers are asked to stop, not killed, so a job can end its programs and remove its files.
    stop_heard, stop = context.Pipe(duplex=False)
    with stop_heard, stop:
        executor = ProcessPoolExecutor(size, context, _start_worker, (stop_heard,))
        try:
            yield ProcessPool(executor, size)
        except BaseException:
            stop.send_bytes(b"stop")  # it is never read, so every worker sees it waiting
            raise
        finally:
            executor.shutdown(cancel_futures=True)


class _Stopped(SystemExit):
    """Unwinds the job of a worker that has to end."""


def _start_worker(stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_end_when_asked_or_orphaned, args=(stop,), daemon=True).start()


def _run_job(function: Callable[[Job], Answer], job: Job) -> Answer:
    try:
        with _in_a_job:
            return function(job)
    except _Stopped:
        _end()


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)  # a second one would cut the cleaning short
    if _in_a_job.locked():
        raise _Stopped
    _end()


def _end_when_asked_or_orphaned(stop: Any) -> None:
    if parent := multiprocessing.parent_process():
        wait([stop, parent.sentinel])
        _thread.interrupt_main(signal.SIGTERM)
        _in_a_job.acquire(timeout=_SECONDS_TO_CLEAN_UP)
        _end()


def _end() -> NoReturn:
    if sys.platform == "win32":
        time.sleep(0.5)  # there, the pool kills the other workers outright as soon as one ends
    os._exit(1)
