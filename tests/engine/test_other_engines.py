"""GNU Backgammon and Sage, also on machines that the tests do not run on."""

import re
import shlex
from importlib import metadata
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import pytest

from bganalyze.engine import gnubg, sage
from bganalyze.equity import match_table
from bganalyze.errors import InputError
from bganalyze.review.turns import ratable_turns
from bganalyze.rules.plays import DANCE
from tests.helpers import SHORT_MATCH, match_of, needs_gnubg, needs_sage, write
from tests.review.rating import evaluated

ENGINES = [pytest.param("sage", marks=needs_sage), pytest.param("gnubg", marks=needs_gnubg)]
GNUBG_TABLE = Path("/usr/share/gnubg/met/Kazaross-XG2.xml")


def first_turns():
    return [placed.turn for placed in ratable_turns(match_of(SHORT_MATCH))[0][:2]]


@needs_sage
def test_sage_is_refused_on_a_processor_that_it_would_crash_on(run, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "AMD64")
    monkeypatch.setattr(sage, "get_host_cpu_features", lambda: {"avx2": False})
    assert "needs a processor with AVX2" in run("analyze", SHORT_MATCH, "--engine=sage").stderr


@pytest.mark.parametrize(("engine", "advice"), [("gnubg", "apt-get"), ("sage", ".[sage]")])
def test_one_message_says_how_to_get_a_missing_engine(run, monkeypatch, engine, advice):
    monkeypatch.setattr(gnubg, "find_gnubg", lambda: None)
    monkeypatch.setattr(sage.metadata, "version", lambda name: metadata.distribution("absent"))
    result = run("analyze", SHORT_MATCH, "--engine", engine)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert advice in result.stderr


@pytest.mark.parametrize("engine", ENGINES)
def test_another_engine_rates_turns_much_as_ours_does(engine):
    for ours, theirs in zip(
        evaluated(first_turns()), evaluated(first_turns(), engine), strict=True
    ):
        assert theirs.luck == pytest.approx(ours.luck, abs=0.08)
        assert theirs.play.candidates[0].equity == pytest.approx(
            ours.play.candidates[0].equity, abs=0.05
        )
        assert len({play.depth for play in theirs.play.candidates}) == 1


@pytest.mark.parametrize("engine", ["builtin", *ENGINES])
@pytest.mark.parametrize(
    ("board", "dice", "only"),
    [("--a-A-----------------c---", 52, "4/2* 2/off"), ("-------------------bbbbbbA", 21, DANCE)],
)
def test_only_legal_plays_are_ranked(run_json, engine, board, dice, only):
    xgid = f"XGID={board}:0:0:1:{dice}:0:0:0:3:10"
    plays = run_json("show", xgid, "--analyze", "--level=quick", "--engine", engine)["analysis"]
    assert {play["play"] for play in plays["plays"]} <= {only}


def use_as_gnubg(script, tmp_path, monkeypatch):
    program = write(tmp_path / "gnubg", f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setattr(gnubg, "find_gnubg", lambda: str(program))


@needs_gnubg
def test_gnu_backgammon_finds_our_files_after_changing_folder(tmp_path, monkeypatch):
    (temp := tmp_path / 'José O\'Neil "5%" a\\b').mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temp))
    real = shlex.quote(gnubg.find_gnubg())
    use_as_gnubg(f'cd {shlex.quote(str(tmp_path))} && exec {real} "$@"', tmp_path, monkeypatch)
    evaluations = evaluated(first_turns(), "gnubg")
    assert [evaluation.play.is_choice for evaluation in evaluations] == [True, True]


def test_on_windows_gnu_backgammon_escapes_with_a_percent_sign(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert gnubg.quoted_path(PureWindowsPath(r"C:\Ann Lee\5%.sgf")) == r'"C:\Ann Lee\5%%.sgf"'


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo No game.", "ended with: No game."),
        ("exit 3", "code 3"),
        ("exec sleep 9", "no answer"),
    ],
)
def test_a_failure_of_gnu_backgammon_is_named(tmp_path, monkeypatch, script, message):
    use_as_gnubg(script, tmp_path, monkeypatch)
    monkeypatch.setattr(gnubg, "_SECONDS_FOR_A_TURN", 0.1 if "sleep" in script else 30)
    with pytest.raises(InputError, match=message):
        evaluated(first_turns(), "gnubg")


@pytest.mark.skipif(not GNUBG_TABLE.exists(), reason="GNU Backgammon's tables are not installed")
@pytest.mark.parametrize("notice", [r"Copyright .*?Kazaross", r"Copying and .*?warranty\."])
def test_the_equity_table_keeps_its_authors_notice(notice):
    ours = Path(match_table.__file__).with_name("kazaross_xg2.txt").read_text()
    theirs = re.search(notice, " ".join(GNUBG_TABLE.read_text().split()))[0]
    assert theirs in " ".join(ours.replace("#", "").split())


@pytest.mark.skipif(not GNUBG_TABLE.exists(), reason="GNU Backgammon's tables are not installed")
def test_the_equity_table_is_the_one_that_its_notice_names():
    rows = ElementTree.parse(GNUBG_TABLE).findall("pre-crawford-table/row")
    theirs = [float(cell.text) for row in rows for cell in row]
    aways = range(1, 26)
    ours = [match_table.match_chance(away, other, False) for away in aways for other in aways]
    assert ours == pytest.approx(theirs, abs=1e-5)
