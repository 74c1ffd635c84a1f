"""The two promises to users of a release: their programs keep working, and their files open.

These tests use only the command line and the public library, so they outlive any redesign. What
lies in a release's folder came from that release. If a test fails, mend the code, not the folder.
"""

import gc
import io
import json
import runpy
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

FIRST, SECOND = RELEASES = [Path(__file__).with_name(name) for name in ("435193c", "e24ba0f")]
SAMPLES = Path(__file__).parents[2] / "samples"


class Ran(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


def command(*arguments):
    """Runs `python -m bganalyze` in this process, which saves loading pandas each time."""
    stdout, stderr, code = io.StringIO(), io.StringIO(), 0
    thresholds = gc.get_threshold()
    argv = patch("sys.argv", ["bganalyze", *map(str, arguments)])
    with argv, redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            runpy.run_module("bganalyze", run_name="__main__")
        except SystemExit as stop:
            code = stop.code or 0
        finally:
            gc.set_threshold(*thresholds)
    return Ran(code, stdout.getvalue(), stderr.getvalue())


def json_of(*arguments):
    return json.loads(command(*arguments, "--format", "json").stdout)
