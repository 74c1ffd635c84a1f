import json

import pytest
from typer.testing import CliRunner

from bganalyze.cli.app import app


@pytest.fixture(autouse=True)
def _own_cache_and_no_colour(tmp_path, monkeypatch):
    monkeypatch.setenv("BGANALYZE_CACHE_DIR", str(tmp_path / ".cache"))
    monkeypatch.delenv("FORCE_COLOR", raising=False)


@pytest.fixture
def run():
    """Runs a command in this process."""

    def run(*arguments, input=None):
        return CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture
def run_json(run):
    return lambda *arguments: json.loads(run(*arguments, "--format", "json").stdout)
