"""Stand-ins for machines that the tests do not run on: Windows, old processors, odd folders."""

import os
import re
import shlex
import sys
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import pytest

from bganalyze.engines import gnubg, method, processor
from bganalyze.engines.evaluation import Level
from bganalyze.equity import match_table
from bganalyze.errors import InputError
from bganalyze.review.turns import ratable_turns
from tests.analysis.rating import evaluated
from tests.helpers import SAMPLES, SHORT_MATCH, match_of, needs_gnubg, needs_sage, write

TYPO = SAMPLES / "broken/illegal-play.mat"
GNUBG_TABLE = Path("/usr/share/gnubg/met/Kazaross-XG2.xml")


def first_turns():
    return [placed.turn for placed in ratable_turns(match_of(SHORT_MATCH))[0][:2]]


@pytest.fixture
def processor_with(monkeypatch, tmp_path):
    def install(flags, machine="x86_64"):
        cpuinfo = tmp_path / "cpuinfo"
        monkeypatch.setattr(processor, "_CPUINFO", write(cpuinfo, flags) if flags else cpuinfo)
        monkeypatch.setattr("platform.machine", lambda: machine)
        processor.runs_sage.cache_clear()

    yield install
    processor.runs_sage.cache_clear()


@pytest.fixture
def no_avx2(processor_with, monkeypatch):
    processor_with("processor : 0\nflags : fpu sse4_2 avx\n")
    monkeypatch.setitem(sys.modules, "bganalyze.engines.sage", "not to be touched")


@pytest.mark.parametrize(
    ("flags", "machine", "runs"),
    [
        ("flags : avx fma avx2", "x86_64", True),
        ("flags : avx fma", "x86_64", False),
        ("flags : avx avx2", "x86_64", False),
        ("Features : asimd", "arm64", True),
    ],
)
def test_which_processors_run_sage(processor_with, flags, machine, runs):
    processor_with(flags, machine)
    assert processor.runs_sage() is runs


@pytest.mark.parametrize("has_avx2", [True, False])
def test_away_from_linux_numpy_says_what_the_processor_has(processor_with, monkeypatch, has_avx2):
    processor_with(None, "AMD64")
    features = {"AVX2": has_avx2, "FMA3": True}
    monkeypatch.setattr("numpy._core._multiarray_umath.__cpu_features__", features)
    assert processor.runs_sage() is has_avx2


@needs_gnubg
def test_without_avx2_gnu_backgammon_is_the_default(no_avx2):
    assert method.choose_method(None, Level.QUICK).engine == "gnubg"


@needs_sage
@pytest.mark.parametrize("options", [(), ("--engine=sage",)])
def test_without_avx2_or_another_engine_the_cause_is_named(no_avx2, run, monkeypatch, options):
    monkeypatch.setattr(gnubg, "find_gnubg", lambda: None)
    assert "needs a processor with AVX2" in run("analyze", SHORT_MATCH, *options).stderr


def test_without_avx2_fix_ranks_by_the_text(no_avx2, run, monkeypatch):
    monkeypatch.setattr("bganalyze.repair.play_odds.load_engine", lambda name: 1 / 0)
    assert run("fix", TYPO).stdout == run("fix", TYPO, "--no-engine").stdout


@pytest.fixture
def sage():
    module = pytest.importorskip("bganalyze.engines.sage")
    module.shared_sage.cache_clear()
    yield module
    module.shared_sage.cache_clear()


def test_sage_loads_from_a_folder_whose_name_cpp_cannot_be_given(sage, tmp_path, monkeypatch):
    """On Linux a name that is not UTF-8 fails, as every name beyond ASCII does on Windows."""
    expected = evaluated(first_turns(), evaluator=sage.Sage())
    folder = tmp_path / os.fsdecode(b"Jos\xe9" if sys.platform == "linux" else "José")
    folder.mkdir()
    for name in ("models", "data"):
        (folder / name).symlink_to(Path(sage.bearoff_db_path()).parent.parent / name)
        monkeypatch.setattr(f"bgsage.weights._{name}_dir", lambda name=name: str(folder / name))
    before = Path.cwd()
    assert evaluated(first_turns(), evaluator=sage.Sage()) == expected
    assert Path.cwd() == before


@pytest.mark.parametrize("content", [None, "not a database"])
def test_a_bear_off_database_that_does_not_load_is_an_error(sage, tmp_path, monkeypatch, content):
    path = content and str(write(tmp_path / "bearoff.db", content))
    monkeypatch.setattr(sage, "bearoff_db_path", lambda: path)
    with pytest.raises(InputError, match="cannot load its bear-off database"):
        sage.Sage()


def test_missing_neural_nets_are_an_error(sage, tmp_path, monkeypatch):
    monkeypatch.setattr("bgsage.weights._models_dir", lambda: str(tmp_path))
    with pytest.raises(InputError, match="cannot load its neural nets"):
        sage.Sage()


def test_fix_goes_on_when_sage_does_not_load(sage, run, monkeypatch):
    monkeypatch.setattr(sage, "bearoff_db_path", lambda: None)
    assert run("fix", TYPO).stdout == run("fix", TYPO, "--no-engine").stdout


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
