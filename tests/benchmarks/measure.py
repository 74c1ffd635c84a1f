"""Runs whole processes, and measures them."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

from bganalyze.engine.gnubg import find_gnubg


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the process and its workers
    megabytes: float  # the peak of the largest of them


def run(command, stdin="", **environment):
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if stdin else None,
        # An installed package has its bytecode, so let a checkout have it too.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment,
    )
    with process.stdin:
        process.stdin.write(stdin.encode())
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{command[:4]} exited with {process.returncode}")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def bganalyze(*arguments, **environment):
    return run([sys.executable, "-m", "bganalyze", *arguments], **environment)


def gnubg(*commands):
    return run([find_gnubg(), "-t", "-q", "-r"], "\n".join(["set display off", *commands]) + "\n")


def medians(runs, *measurements):
    """Take the measurements in turn, so that a busy moment falls on all of them alike."""
    rounds = [[measure() for measure in measurements] for _ in range(runs)]
    return [sorted(costs)[runs // 2] for costs in zip(*rounds, strict=True)]
