"""What `check` loads. A module that it does not need slows every run."""

import subprocess
import sys

import pytest

from tests.helpers import SAMPLES


@pytest.fixture(scope="module")
def loaded():
    code = (
        "import atexit, sys; from bganalyze.cli import main; "
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    command = [sys.executable, "-c", code, "check", SAMPLES / "matches/money.mat"]
    return subprocess.check_output(command, text=True).split()


@pytest.mark.parametrize("name", ["engine", "review", "repair", "tournament", "cli.report"])
def test_check_loads_nothing_of_the_other_commands(loaded, name):
    assert f"bganalyze.{name}" not in loaded


def test_check_loads_its_own_command(loaded):
    assert "bganalyze.cli.check" in loaded
