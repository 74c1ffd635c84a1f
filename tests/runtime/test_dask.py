"""A real scheduler and two workers on loopback. They run in another folder, so that the paths
given to the command mean nothing to them."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.helpers import SAMPLES, finished, start, wait_until

distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_the_same_results_even_if_a_worker_is_killed(run, tmp_path, monkeypatch):
    contact = tmp_path / "scheduler.json"
    monkeypatch.chdir(SAMPLES)
    with ExitStack() as stack:

        def dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
            command += [f"--scheduler-file={contact}"]
            process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port=0")
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        doomed, _ = (dask("worker", "--nthreads=1", "--no-nanny", f"--name={n}") for n in "ab")
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=60)

        check = "check", "broken", "matches"
        assert finished(start(*check, "--scheduler", address))[1] == run(*check).stdout

        analyze = "analyze", "matches", "--level=quick", "--no-cache", "--format=json"
        remote = start(*analyze, "--scheduler", address)
        workers = client.scheduler_info()["workers"]
        [place] = [place for place, worker in workers.items() if worker["name"] == "a"]
        wait_until(lambda: client.processing()[place])
        doomed.kill()
        assert finished(remote)[:2] == (0, run(*analyze, "--jobs=1").stdout)


def test_an_address_that_is_no_scheduler(run):
    result = run("check", SAMPLES / "matches", "--scheduler", "nonsense://x")
    assert (result.exit_code, "cannot reach a Dask scheduler" in result.stderr) == (2, True)
