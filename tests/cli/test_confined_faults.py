"""A fault of ours in rating one match is that match's error, and no other's."""

import json
import pkgutil
import re
from pathlib import Path

import pytest
from openpyxl import load_workbook

import bganalyze
from bganalyze.engine.evaluation import Evaluation
from tests.helpers import SAMPLES, SHORT_MATCH, write

# Games with stored analysis. Each file gets its own, or one would count as a copy of the other.
GAMES = re.split(r"(?m)^(?=\(;)", (SAMPLES / "matches/amber-indigo.sgf").read_text())[1:]
REASON = "KeyError: 'planted'"
RATING_STEPS = [
    "bganalyze.review.review.ratable_turns",
    "bganalyze.review.review._add_turn",
    "bganalyze.review.review._rating",
]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("rated/bad.sgf"), GAMES[1].replace("Amber", "Ann"))
    write(Path("rated/good.sgf"), GAMES[0])
    write(Path("logs/bad.mat"), (SAMPLES / "event/round1-amber-teal.mat").read_bytes())
    write(Path("logs/good.mat"), SHORT_MATCH.read_bytes())


@pytest.fixture
def plant(monkeypatch):
    """Makes a function fail on the bad match, or on a review of it that has ratings."""

    def plant(name):
        real = pkgutil.resolve_name(name)

        def faulty(subject, *rest):
            match = getattr(subject, "match", subject)
            if Path(match.path).stem == "bad" and match.games and getattr(subject, "decisions", 1):
                raise KeyError("planted")
            return real(subject, *rest)

        monkeypatch.setattr(name, faulty)

    return plant


def text_of(path):
    if path.suffix == ".xlsx":
        return str([list(sheet.values) for sheet in load_workbook(path)])
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("step", RATING_STEPS)
@pytest.mark.parametrize(("folder", "engine"), [("rated", "stored"), ("logs", "builtin")])
def test_the_library_rates_the_other_matches(plant, step, folder, engine):
    plant(step)
    bad, good = bganalyze.analyze(bganalyze.read(folder), engine=engine, level="quick")
    assert REASON in str(bad.left_out[0])
    assert bad.ratings == []
    assert not bad.is_complete
    assert len(good.ratings) == 2


def test_an_engine_that_gives_too_few_answers_fails_only_that_match(monkeypatch):
    from bganalyze.engine.builtin import evaluate

    answers = iter([[Evaluation()]])
    monkeypatch.setattr(
        "bganalyze.engine.builtin.evaluate", lambda *job: next(answers, None) or evaluate(*job)
    )
    reviews = bganalyze.analyze(bganalyze.read("logs"), level="quick")
    assert [review.is_complete for review in reviews] == [False, True]


@pytest.mark.parametrize(
    ("extension", "step"),
    [
        ("txt", "bganalyze.review.review._add_turn"),
        ("html", "bganalyze.review.review._add_turn"),
        ("xlsx", "bganalyze.app.archive.rated_rows"),
    ],
)
def test_analyze_names_the_match_and_shows_the_others(run, plant, extension, step):
    plant(step)
    output = Path(f"review.{extension}")
    result = run("analyze", "rated", "--engine", "stored", "--min-loss", 0, "-j1", "-o", output)
    assert result.exit_code == 1
    [warning] = result.stderr.splitlines()
    assert "bad.sgf could not be analysed" in warning
    assert REASON in warning
    assert "Amber" in text_of(output)


def test_printed_json_stays_whole_and_keeps_the_verdict(run, plant):
    plant("bganalyze.review.review._add_turn")
    bad, good = json.loads(run("analyze", "rated", "--engine=stored", "-j1", "-f", "json").stdout)[
        "matches"
    ]
    assert bad["valid"]
    assert REASON in bad["left_out"][0]["reason"]
    assert len(good["ratings"]) == 2


@pytest.mark.parametrize("step", RATING_STEPS)
def test_standings_names_the_match_and_rates_the_others(run, plant, step):
    plant(step)
    write(Path("event.toml"), 'pr_points = true\nlevel = "quick"\n')
    result = run("standings", "logs", "--event", "event.toml", "--jobs", 1, "-f", "json")
    assert result.exit_code == 1
    assert "bad.mat could not be analysed" in result.stderr
    rows = json.loads(result.stdout)["standings"]
    assert {row["player"] for row in rows if row["average_pr"] is not None} == {"Cobalt", "Saffron"}
