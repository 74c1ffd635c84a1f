"""Stand-ins for Windows, each built on the branch that Typer or Python takes there."""

import json
import os
import sys
from types import SimpleNamespace

import pytest

from bganalyze.cli.app import run
from bganalyze.runtime import pools
from tests.helpers import SHORT_MATCH, write


@pytest.mark.parametrize(
    ("argument", "found"),
    [
        ("*.mat", ["final1.mat", "final[1].mat"]),
        ("final[1].mat", ["final[1].mat"]),
        ("final[1].*", ["final[1].mat"]),
    ],
)
def test_only_a_star_or_a_question_mark_is_expanded(tmp_path, monkeypatch, capsys, argument, found):
    for name in ("final1.mat", "final[1].mat", "c.txt"):
        write(tmp_path / name, SHORT_MATCH.read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    argv = ["bganalyze", "check", argument, "--format=json"]
    windows = SimpleNamespace(**vars(sys) | {"platform": "win32", "argv": argv})
    monkeypatch.setattr("bganalyze.cli.app.sys", windows)
    with pytest.raises(SystemExit):
        run()
    assert [entry["path"] for entry in json.loads(capsys.readouterr().out)["matches"]] == found


def test_a_pool_is_no_larger_than_windows_allows(monkeypatch):
    monkeypatch.setattr(pools, "sys", SimpleNamespace(platform="win32"))
    assert pools.Processes(128, may_fork=True).width == 61
