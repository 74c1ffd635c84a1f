"""The Executors that jobs run on: local processes, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

from bganalyze.diagnostics import InputError

_SECONDS_TO_CONNECT = 15
_DASK_RETRIES = 2


@contextmanager
def process_pool(size: int, may_fork: bool) -> Iterator[tuple[Executor, int]]:
    """An executor and the number of jobs it runs at once."""
    # Forking saves each worker the start-up. It is safe only on Linux, and only with no threads.
    forks = may_fork and sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if forks else "spawn")
    bystanders = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(size, context, initializer=_start_worker)
    try:
        yield pool, size
    except BaseException:
        for worker in set(multiprocessing.active_children()) - bystanders:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def dask_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """The scheduler itself gives a dead worker's jobs to another."""
    try:
        from distributed import Client
    except ImportError:
        message = '--scheduler needs Dask: install bganalyze with its extra, as ".[dask]"'
        raise InputError(message) from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        threads = sum(client.nthreads().values())
        yield client.get_executor(pure=False, retries=_DASK_RETRIES), threads
