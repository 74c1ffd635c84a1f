import json
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir
from typer.testing import CliRunner

from bganalyze.cli.app import build_app

# Every run tries the same examples, and a busy machine fails none of them.
settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def pytest_configure(config):
    """Hypothesis keeps working files even without a database. They stay out of the checkout."""
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    set_hypothesis_home_dir(folder.name)


@pytest.fixture(autouse=True)
def _own_cache_and_no_colour(tmp_path, monkeypatch):
    monkeypatch.setenv("BGANALYZE_CACHE_DIR", str(tmp_path / ".cache"))
    monkeypatch.delenv("FORCE_COLOR", raising=False)


@pytest.fixture
def run():
    """Runs a command in this process."""

    def run(*arguments, input=None):
        return CliRunner().invoke(
            build_app(), list(map(str, arguments)), input, catch_exceptions=False
        )

    return run


@pytest.fixture
def run_json(run):
    return lambda *arguments: json.loads(run(*arguments, "--format", "json").stdout)
