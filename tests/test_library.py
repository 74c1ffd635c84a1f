"""The library's examples run, and use only its public names."""

import doctest
import random
import re
import shutil

import pytest

import bganalyze
from bganalyze.engine.gnubg import run_gnubg
from bganalyze.rules import game
from tests.helpers import ROOT, SAMPLES, match_of, needs_gnubg

MANUAL = (ROOT / "docs/library.md").read_text(encoding="utf-8")
STEPPING, SELF_PLAY, READING, RATING = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(autouse=True)
def _beside_the_samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        (STEPPING, r"24/13 XGID="),
        (READING, r"XGID=\S+ \d+/\d+"),
        (RATING, r"line \d+: .* loses 0\.\d+ to "),
    ],
    ids=["stepping", "reading", "rating"],
)
def test_an_example_of_the_manual(capsys, example, printed):
    exec(example, {})
    assert re.search(printed, capsys.readouterr().out)


@pytest.mark.parametrize("module", [game])
def test_the_examples_in_docstrings(module):
    results = doctest.testmod(module)
    assert results.attempted > results.failed == 0


@needs_gnubg
@pytest.mark.parametrize("seed", range(3))
def test_gnubg_imports_a_random_match_to_the_same_score(tmp_path, seed):
    random.seed(seed)
    exec(SELF_PLAY, names := {})
    commands = ["set display off", f"import mat {tmp_path / 'random.mat'}", "show score"]
    said = run_gnubg(commands, tmp_path, timeout=60)
    assert not re.search(r"(?i)warning|unrecogni|invalid|illegal", said)
    points = map(int, re.search(r"Ann (\d+), Bob (\d+)", said).groups())
    assert tuple(min(each, 5) for each in points) == names["played"].score


def test_dir_lists_the_public_names_and_the_manual_has_each():
    assert dir(bganalyze) == sorted(bganalyze.__all__)
    assert [name for name in dir(bganalyze) if f"`{name}" not in MANUAL] == ["__version__"]


@pytest.mark.parametrize("format", ["mat", "sgf", "json"])
@pytest.mark.parametrize("last", [[], [bganalyze.Resign(1, 2)]], ids=["unfinished", "resigned"])
def test_a_built_match_can_stop_after_a_roll(format, last):
    actions = [bganalyze.Roll((1, 3)), bganalyze.Play([(8, 5), (6, 5)]), bganalyze.Roll((6, 5))]
    built = bganalyze.build_match(actions + last, bganalyze.MatchState(bganalyze.Rules(3)))
    again = match_of(bganalyze.write([built], format))
    assert again.score == (2 * len(last), 0)
    assert [str(move.action) for move in again.games[0].moves] == ["8/5 6/5", "None"]


def test_building_names_the_illegal_action():
    actions = [bganalyze.Roll((3, 1)), bganalyze.Play([(8, 4), (6, 5)])]
    with pytest.raises(bganalyze.IllegalActionError, match="action 2, 8/4 6/5: 31 cannot play"):
        bganalyze.build_match(actions, bganalyze.MatchState())


@pytest.mark.parametrize(("path", "format"), [("broken/wrong-points.mat", "mat"), ("event", "pdf")])
def test_what_cannot_be_written_is_refused(path, format):
    with pytest.raises(bganalyze.InputError):
        bganalyze.write(bganalyze.read(SAMPLES / path), format)


def test_a_match_that_is_over_takes_no_further_game():
    match = bganalyze.MatchState(bganalyze.Rules(length=1))
    outcome = match.new_game().apply(bganalyze.Resign(1)).outcome
    with pytest.raises(bganalyze.IllegalActionError, match="the match is over"):
        match.after(outcome).after(outcome)


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (
            lambda: bganalyze.evaluate(bganalyze.GameState.start().xgid, engine="stored"),
            "GameState",
        ),
        (lambda: bganalyze.MatchState(5), "Rules"),
        (lambda: bganalyze.build_match([], bganalyze.Rules()), "MatchState"),
        (lambda: bganalyze.analyze("final.mat", engine="stored"), "Match"),
        (lambda: bganalyze.write(bganalyze.read(SAMPLES / "event")[0], "mat"), "list"),
        (lambda: bganalyze.Play("8/5 6/5"), "parse"),
    ],
)
def test_a_value_of_the_wrong_kind_is_told_what_is_needed(call, hint):
    with pytest.raises(bganalyze.InvalidValueError, match=hint):
        call()
