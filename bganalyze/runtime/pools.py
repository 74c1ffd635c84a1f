"""Where jobs run: in this machine's processes, or on a Dask cluster.

A pool starts with the first job that it is given, so a run that is all in the cache starts none.
"""

import _thread
import hashlib
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from multiprocessing import connection
from pathlib import Path
from typing import Any, NoReturn

from bganalyze.errors import InputError
from bganalyze.version import VERSION

_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more
_SECONDS_TO_CLEAN_UP = 2
_SECONDS_TO_WAIT = 15  # for an answer from the scheduler, or for a worker to join
_SECONDS_BETWEEN_CHECKS = 1
_RETRIES = 2
_in_a_job = threading.Lock()


class Processes:
    """After `close`, the next job starts new ones."""

    def __init__(self, size: int, may_fork: bool) -> None:
        self.width = min(size, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else size
        self._may_fork = may_fork
        self._executor: ProcessPoolExecutor | None = None

    def submit(self, function: Callable[[Any], Any], job: object) -> Future[Any]:
        self._executor = self._executor or self._start()
        try:
            return self._executor.submit(_run_here, function, job)
        except BrokenExecutor as error:
            broken: Future[Any] = Future()
            broken.set_exception(error)
            return broken

    def error_of(self, future: Future[Any]) -> BaseException | None:
        return future.exception()

    def close(self) -> None:
        """A worker is asked to stop, not killed, so it can end its programs and remove files."""
        if self._executor:
            with self._stop, self._stop_heard:
                if sys.exception():  # so nobody waits for the jobs any more
                    self._stop.send_bytes(b"stop")  # it is never read, so every worker sees it
                self._executor.shutdown(cancel_futures=True)
            self._executor = None

    def _start(self) -> ProcessPoolExecutor:
        # Forking saves each worker the start-up. It is safe only on Linux, and with no threads.
        forks = self._may_fork and sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if forks else "spawn")
        self._stop_heard, self._stop = context.Pipe(duplex=False)
        return ProcessPoolExecutor(self.width, context, _start_worker, (self._stop_heard,))


class _Stopped(SystemExit):
    """Unwinds the job of a worker that has to end."""


def _start_worker(stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_end_when_asked_or_orphaned, args=(stop,), daemon=True).start()


def _run_here(function: Callable[[Any], Any], job: object) -> Any:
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
        connection.wait([stop, parent.sentinel])
        _thread.interrupt_main(signal.SIGTERM)
        _in_a_job.acquire(timeout=_SECONDS_TO_CLEAN_UP)
        _end()


def _end() -> NoReturn:
    if sys.platform == "win32":
        time.sleep(0.5)  # there, the pool kills the other workers outright as soon as one ends
    os._exit(1)


class Cluster:
    """Its scheduler gives a dead worker's jobs to another.

    Raises InputError once the cluster is lost, or proves to be unfit.
    """

    def __init__(self, address: str, needs: Callable[[], str] | None) -> None:
        self.width, self._address, self._needs = 1, address, pickle.dumps(needs)
        self._client: Any = None
        self._closing = ExitStack()

    def submit(self, function: Callable[[Any], Any], job: object) -> Future[Any]:
        if not self._client:
            self._connect()
        arguments = self._needs, installation(self._needs), pickle.dumps((function, job))
        with self._scheduler():
            executor = self._client.get_executor(pure=False, retries=_RETRIES)
            future: Future[Any] = executor.submit(_job_runner(), *arguments)
        return future

    def error_of(self, future: Future[Any]) -> BaseException | None:
        while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
            self._wait_for_threads("has lost its last worker")
        if future.cancelled():
            raise self._lost()
        if isinstance(error := future.exception(), ImportError):
            raise InputError(f"a Dask worker cannot be used: {error}")
        return error

    def close(self) -> None:
        with suppress(OSError):  # it times out if the scheduler is gone
            self._closing.close()

    def _connect(self) -> None:
        try:
            from distributed import Client
        except ImportError:
            message = '--scheduler needs Dask: install bganalyze with its extra, as ".[dask]"'
            raise InputError(message) from None
        try:
            self._client = Client(self._address, timeout=_SECONDS_TO_WAIT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {self._address}: {error}") from None
        # The client logs a lost connection with tracebacks. We say it once, in a sentence.
        log = logging.getLogger("distributed.client")
        self._closing.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        self._closing.callback(self._client.close, timeout=2)
        self.width = self._wait_for_threads("has no workers")

    def _wait_for_threads(self, complaint: str) -> int:
        deadline = time.monotonic() + _SECONDS_TO_WAIT
        while time.monotonic() < deadline:
            with self._scheduler():
                threads: dict[str, int] = self._client.nthreads(callback_timeout=_SECONDS_TO_WAIT)
            if threads:
                return sum(threads.values())
            time.sleep(0.1)
        raise InputError(f"the Dask scheduler at {self._address} {complaint}")

    @contextmanager
    def _scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # What Dask raises depends on how far it has got in noticing the loss.
            if isinstance(error, OSError) or self._client.status != "running":
                raise self._lost() from None
            raise

    def _lost(self) -> InputError:
        return InputError(f"lost the connection to the Dask scheduler at {self._address}")


@cache
def installation(needs: bytes) -> str:
    """All that a worker must share with us. `needs` is the pickled `Workers.needs`.

    It has a digest of the source, since two clones can differ under one version.
    """
    package, digest = Path(__file__).parent.parent, hashlib.blake2b(digest_size=4)
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        if not name.startswith(("grammars/", "samples/")):  # a clone keeps these elsewhere
            digest.update((package / name).read_text(encoding="utf-8").encode())
    release, describe = f"bganalyze {VERSION} (build {digest.hexdigest()})", pickle.loads(needs)
    return f"{release} with {describe()}" if describe else release


def _job_runner() -> Callable[[bytes, str, bytes], Any]:
    """A nested function is sent whole, so it runs even where our code is missing or different.

    It checks before every job, because a worker can join at any time.
    """

    def run_job(needs: bytes, ours: str, pickled: bytes) -> Any:
        from distributed import get_worker

        try:
            from bganalyze.runtime.pools import installation  # the worker's own

            theirs = installation(needs)
        except Exception:  # which may not understand `needs`
            theirs = "another release of bganalyze, or none"
        if theirs != ours:
            raise ImportError(f"{get_worker().address} has {theirs}, but this machine has {ours}")
        function, job = pickle.loads(pickled)
        return function(job)

    return run_job
