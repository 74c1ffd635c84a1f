"""Stand-ins for Windows, each built on the branch that Typer or Python takes there."""

import concurrent.futures.process
import json
import os
from types import SimpleNamespace

import pytest

from bganalyze.cli.app import run
from bganalyze.runtime import executors
from tests.helpers import SHORT_MATCH, write


def test_a_pattern_that_the_shell_left_alone_is_expanded(tmp_path, monkeypatch, capsys):
    for name in ("a.mat", "b.mat", "c.txt"):
        write(tmp_path / name, SHORT_MATCH.read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("sys.argv", ["bganalyze", "check", "*.mat", "--format=json"])
    with pytest.raises(SystemExit):
        run()
    entries = json.loads(capsys.readouterr().out)["matches"]
    assert sorted(entry["path"] for entry in entries) == ["a.mat", "b.mat"]


def test_a_pool_is_no_larger_than_windows_allows(monkeypatch):
    for module in (executors, concurrent.futures.process):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    with executors.process_pool(128, may_fork=True) as pool:
        assert pool.width == 61
