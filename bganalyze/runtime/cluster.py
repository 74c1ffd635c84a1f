"""A Dask cluster that jobs run on. Its scheduler gives a dead worker's jobs to another."""

import hashlib
import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from bganalyze.errors import InputError
from bganalyze.version import VERSION

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_SECONDS_TO_WAIT = 15  # for an answer from the scheduler, or for a worker to join
_SECONDS_BETWEEN_CHECKS = 1
_RETRIES = 2


@cache
def _release() -> str:
    """The version and a digest of the source, since two clones can differ under one version."""
    package, digest = Path(__file__).parent.parent, hashlib.blake2b(digest_size=4)
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        if not name.startswith(("grammars/", "samples/")):  # a clone keeps these elsewhere
            digest.update((package / name).read_text(encoding="utf-8").encode())
    return f"bganalyze {VERSION} (build {digest.hexdigest()})"


@cache
def installation(needs: bytes | None) -> str:
    """All that a worker must share with us. `needs` is the pickled `Workers.needs`."""
    return f"{_release()} with {pickle.loads(needs)()}" if needs else _release()


def _job_runner() -> Callable[[dict[bytes | None, str], bytes], Any]:
    """A nested function is sent whole, so it runs even where our code is missing or different.

    It checks before every job, because a worker can join at any time.
    """

    def run_job(expected: dict[bytes | None, str], pickled: bytes) -> Any:
        from distributed import get_worker

        for needs, ours in expected.items():
            try:
                from bganalyze.runtime.cluster import installation  # the worker's own

                theirs = installation(needs)
            except ImportError:
                theirs = "another release of bganalyze, or none"
            if theirs != ours:
                address = get_worker().address
                raise ImportError(f"{address} has {theirs}, but this machine has {ours}")
        function, job = pickle.loads(pickled)
        return function(job)

    return run_job


class Cluster:
    """Raises InputError once the cluster is lost, or proves to be unfit."""

    def __init__(self, client: Any, address: str, needs: Callable[[], str] | None) -> None:
        # The release is compared first, because another one may not understand `needs`.
        questions = [None, pickle.dumps(needs)] if needs else [None]
        self._expected = {question: installation(question) for question in questions}
        self._client, self._address = client, address
        self._executor = client.get_executor(pure=False, retries=_RETRIES)
        self._run_job = _job_runner()
        self.width = self._wait_for_threads("has no workers")

    def submit(self, function: Callable[[Job], Answer], job: Job) -> Future[Answer]:
        arguments = self._expected, pickle.dumps((function, job))
        with self._scheduler():
            future: Future[Answer] = self._executor.submit(self._run_job, *arguments)
        return future

    def error_of(self, future: Future[Any]) -> BaseException | None:
        while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
            self._wait_for_threads("has lost its last worker")
        if future.cancelled():
            raise self._lost()
        if isinstance(error := future.exception(), ImportError):
            raise InputError(f"a Dask worker cannot be used: {error}")
        return error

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


@contextmanager
def dask_cluster(address: str, needs: Callable[[], str] | None = None) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        message = '--scheduler needs Dask: install bganalyze with its extra, as ".[dask]"'
        raise InputError(message) from None
    try:
        client = Client(address, timeout=_SECONDS_TO_WAIT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with ExitStack() as stack:
        # The client logs a lost connection with tracebacks. We say it once, in a sentence.
        log = logging.getLogger("distributed.client")
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL + 1)
        stack.callback(_close, client)
        yield Cluster(client, address, needs)


def _close(client: Any) -> None:
    with suppress(OSError):  # it times out if the scheduler is gone
        client.close(timeout=2)
