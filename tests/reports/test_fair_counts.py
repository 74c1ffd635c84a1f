"""A report's figures count what they say they count, and one match cannot stop it."""

import json
import re

import pytest

import bganalyze
from bganalyze.reports import decisions, rows
from tests.helpers import SAMPLES, SHORT_MATCH, game, match_of, transcript, write

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
CASH = game(OPENING + "Doubles => 2 | Drops\n      Wins 1 point")
WON = transcript(game(OPENING + "      Wins 1 point"), length=1)
ANALYSED = SAMPLES / "matches/amber-indigo.sgf"
STORED = "--analyze", "--engine=stored", "--jobs=1"


@pytest.fixture
def folder(tmp_path):
    texts = {
        "won": WON,
        "won-again": WON,
        "unfinished": transcript(CASH, length=5),
        "money": transcript(CASH),
        "invalid": WON.replace("8/5", "9/5"),
        "strangers": WON.replace("8/5", "7/5").replace("Ann", "Cat").replace("Bob", "Dan"),
        "empty": "",
    }
    for name, text in texts.items():
        write(tmp_path / f"{name}.mat", text)
    return tmp_path


def test_only_decided_matches_are_matches(run_json, folder):
    ann = run_json("report", folder)["tables"]["players"][0]
    columns = "matches matches_won unfinished_matches money_sessions invalid_matches games"
    assert [ann[column] for column in columns.split()] == [1, 1, 1, 1, 1, 3]


def test_the_headline_counts_the_rows_of_the_matches_table(run, run_json, folder):
    assert len(run_json("report", folder)["tables"]["matches"]) == 5
    assert run("report", folder).stdout.splitlines()[1:4] == [
        "5 matches: 3 valid, 2 invalid, and 1 unreadable file.",
        "The valid records hold 1 decided match, 1 unfinished match and 1 money session.",
        "These counts leave out 1 copy: a match that was saved twice counts once.",
    ]


def test_a_filtered_report_says_so_and_counts_only_what_it_shows(run, run_json, folder):
    assert "filtered: it covers only Cat." in run("report", folder, "--player=Cat").stdout
    found = run_json("report", folder, "--player=Cat")
    assert found["filters"]["players"] == ["Cat"]
    assert found["totals"]["matches"] == len(found["tables"]["matches"]) == 1
    assert found["tables"]["duplicates"] == []
    faulty = {row["path"] for row in found["tables"]["diagnostics"]}
    assert faulty == {str(folder / "strangers.mat"), str(folder / "empty.mat")}


def test_a_least_loss_is_a_filter_too(run):
    assert "only losses of 0.1 or more" in run("report", ANALYSED, *STORED, "--min-loss=.1").stdout


def test_every_table_asked_for_is_given(run, run_json, folder):
    command = "report", folder, "--table=games", "--table=players"
    assert list(run_json(*command)["tables"]) == ["games", "players"]
    run(*command, "-o", folder / "page.html")
    assert 'id="games"' in (folder / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("module", "step"), [(decisions, "_record"), (rows, "_game_row")])
def test_a_failure_on_one_match_is_named_and_the_batch_goes_on(
    run, tmp_path, monkeypatch, module, step
):
    sound, calls = getattr(module, step), []

    def fails_once(*arguments):
        calls.append(arguments)
        if len(calls) == 1:
            raise KeyError("planted")
        return sound(*arguments)

    monkeypatch.setattr(module, step, fails_once)
    result = run("report", ANALYSED, SHORT_MATCH, *STORED, "--format=json")
    tables = json.loads(result.stdout)["tables"]
    failed = [row["path"] for row in tables["left-out"] if "planted" in row["reason"]]
    assert failed == [str(ANALYSED)]
    assert re.search(rf"{ANALYSED.name}.*: bganalyze failed on this match", result.stderr)
    assert str(SHORT_MATCH) in [row["path"] for row in tables["matches"]]


def review(text):
    return bganalyze.analyze([match_of(text)], level="quick")[0]


@pytest.mark.parametrize(
    "text",
    [
        transcript(game(OPENING + "65: 24/13 | 21: ????\n      Wins 5 points"), length=5),
        transcript(CASH, length=5),
        transcript(game(OPENING)),
        transcript(game(OPENING + "      Wins 1 point")),
        WON,
    ],
    ids=["given up", "unfinished", "money, in mid-game", "money, given up", "one point"],
)
def test_an_abandoned_match_has_no_luck_adjusted_result(text):
    assert [rating.luck_adjusted for rating in review(text).ratings] == [None, None]


@pytest.mark.parametrize("length", [0, 1])
def test_resigning_a_lost_game_is_not_abandoning_it(length):
    race = "; Set Pos=-BBB---------------ddd----/0\n21: 2/off 1/off | 21: 6/3\n      Wins 1 point"
    assert review(transcript(game(race), length=length)).ratings[0].luck_adjusted is not None


def test_a_session_that_stops_between_games_is_not_abandoned():
    text = transcript(CASH, game("", 2, (1, 0)))
    assert review(text).ratings[0].luck_adjusted is not None


def test_a_handful_of_decisions_gives_no_interval():
    text = transcript(game("31: 24/20 | 42: 8/2\n61: 13/6 | 53: 13/5\n      Wins 1 point"))
    ratings = bganalyze.tables([review(text)])["ratings"]
    assert ratings["pr"].gt(0).all()
    assert ratings[["pr_low", "pr_high"]].isna().all(axis=None)
