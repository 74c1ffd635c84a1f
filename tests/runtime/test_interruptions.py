"""However a run is stopped, no GNU Backgammon process and no temporary folder outlives it."""

import os
import signal
from contextlib import suppress

import pytest

from tests.helpers import SAMPLES, finished, start, wait_until, write

# Like the real one, it does not die of Ctrl-C. It notes its process id, and thinks for a long time.
BUSY_GNUBG = """#!/bin/sh
grep -q analyse || exit 0
trap "" INT
touch "$ENGINES/$$"
exec sleep 100
"""


def is_running(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, 0)
        return True
    return False


@pytest.mark.parametrize(
    ("jobs", "send", "number", "code"),
    [
        pytest.param(1, os.killpg, signal.SIGINT, 130, id="Ctrl-C with one job"),
        pytest.param(2, os.killpg, signal.SIGINT, 130, id="Ctrl-C with two jobs"),
        pytest.param(1, os.kill, signal.SIGTERM, 143, id="terminated"),
        pytest.param(2, os.kill, signal.SIGKILL, -signal.SIGKILL, id="workers orphaned"),
    ],
)
def test_nothing_is_left_behind(tmp_path, jobs, send, number, code):
    write(tmp_path / "bin/gnubg-cli", BUSY_GNUBG).chmod(0o755)
    (temp := tmp_path / "temp").mkdir()
    (engines := tmp_path / "engines").mkdir()
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    process = start(
        *("analyze", SAMPLES / "event", "--engine=gnubg", f"--jobs={jobs}"),
        env=os.environ | {"PATH": path, "TMPDIR": str(temp), "ENGINES": str(engines)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: len(list(engines.iterdir())) == jobs)
    send(process.pid, number)
    exit_code, _, said = finished(process)  # the workers hold its pipes until they end
    assert exit_code == code
    assert "Traceback" not in said
    assert [pid.name for pid in engines.iterdir() if is_running(int(pid.name))] == []
    assert list(temp.iterdir()) == []
