"""A cluster that fails, or is not what it should be, ends the run with one sentence."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from bganalyze.errors import InputError
from bganalyze.runtime import pools
from bganalyze.runtime.cache_file import bytes_in
from bganalyze.runtime.workers import Workers
from tests.helpers import SAMPLES, SHORT_MATCH, finished, start, wait_until

distributed = pytest.importorskip("distributed")


@pytest.fixture
def threaded():
    """A scheduler and one worker on loopback, in this process, which is quick to start."""
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    options["worker_dashboard_address"] = "127.0.0.1:0"
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as local:
        yield local


def pretend_the_worker_has(monkeypatch, other):
    """Only code on a worker finds the worker, so only there is the installation different."""
    real = pools.installation

    def installation(engine):
        on_worker = hasattr(distributed.worker.thread_state, "execution_state")
        return other(real(engine)) if on_worker else real(engine)

    monkeypatch.setattr(pools, "installation", installation)


def test_a_worker_of_another_release_is_refused(threaded, run, monkeypatch):
    pretend_the_worker_has(monkeypatch, lambda ours: "bganalyze 9.9")
    result = run("check", SHORT_MATCH, "--scheduler", threaded.scheduler_address)
    assert result.exit_code == 2
    assert "has bganalyze 9.9, but this machine has bganalyze" in result.stderr


def test_another_engine_version_bars_a_worker_only_from_rating(threaded, run, monkeypatch):
    pretend_the_worker_has(monkeypatch, lambda ours: ours.replace("builtin ", "builtin 0."))
    options = SHORT_MATCH, "--scheduler", threaded.scheduler_address
    assert run("check", *options).exit_code == 0
    assert "with builtin 0." in run("analyze", *options).stderr


def test_a_worker_too_old_to_say_what_it_has_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "bganalyze.runtime.pools", None)
    monkeypatch.setattr(distributed, "get_worker", lambda: SimpleNamespace(address="w"))
    with pytest.raises(ImportError, match="w has another release of bganalyze, or none"):
        pools._job_runner()(b"", "ours", b"")


def test_the_loss_of_the_last_worker_ends_the_run(threaded, monkeypatch):
    monkeypatch.setattr(pools, "_SECONDS_TO_WAIT", 2)

    def jobs():
        yield 0.01
        threaded.scale(0)
        wait_until(lambda: not threaded.scheduler.workers)
        yield 0.01

    with pytest.raises(InputError, match="has lost its last worker"):
        list(Workers(scheduler=threaded.scheduler_address).run(time.sleep, jobs()))


def test_the_loss_of_the_scheduler_is_one_line(tmp_path):
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
            process = subprocess.Popen(
                [*command, f"--scheduler-file={contact}"], cwd=tmp_path, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler, _ = dask("scheduler", "--port=0"), dask("worker", "--nthreads=1", "--no-nanny")
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        process = start("analyze", SAMPLES / "event", "--scheduler", address)
        stack.callback(process.kill)
        cache = tmp_path / os.environ["BGANALYZE_CACHE_DIR"] / "analysis.sqlite3"
        wait_until(lambda: cache.exists() and bytes_in(cache, "decisions") > 5_000)
        scheduler.kill()
        code, _, said = finished(process)
    assert said == f"error: lost the connection to the Dask scheduler at {address}\n"
    assert code == 2
