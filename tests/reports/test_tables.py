import pytest

import bganalyze
from tests.helpers import SAMPLES, SHORT_MATCH, game, match_of, transcript, write

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
# Ann cashes 1; Bob redoubles and Ann passes for 2; Ann takes and Bob resigns a gammon for 4.
SESSION = transcript(
    game(OPENING + "Doubles => 2 | Drops\n      Wins 1 point"),
    game(
        OPENING + "Doubles => 2 | Takes\n65: 24/13 | Doubles => 4\nDrops | Wins 2 points", 2, (1, 0)
    ),
    game(OPENING + "65: 24/13 | Doubles => 2\nTakes |\n      Wins 4 points", 3, (1, 2)),
)


def rows(table, *texts, columns):
    frame = bganalyze.tables(map(match_of, texts))[table]
    return frame[columns.split()].to_numpy().tolist()


def test_the_cube_table():
    columns = "player doubles redoubles takes passes take_rate"
    assert rows(
        "cube", SESSION, columns=f"{columns} points_after_doubling points_after_taking"
    ) == [
        ["Ann", 2, 0, 1, 1, 0.5, -0.5, 4],
        ["Bob", 2, 1, 1, 1, 0.5, -1, 2],
    ]


def test_a_row_for_each_double():
    columns = "doubler value doubler_score doubler_pips taker_pips answer outcome"
    assert rows("cube-actions", SESSION, columns=columns) == [
        ["Ann", 2, 0, 163, 161, "pass", "won"],
        ["Ann", 2, 1, 163, 161, "take", "lost"],
        ["Bob", 4, 0, 161, 152, "pass", "won"],
        ["Bob", 2, 2, 161, 152, "take", "lost"],
    ]


def test_the_players_table_counts_unverified_games_apart():
    columns = "player games games_won points_won gammons_won gammons_lost unverified_games"
    assert rows("players", SESSION, columns=columns) == [
        ["Ann", 3, 2, 5, 1, 0, 0],
        ["Bob", 3, 1, 2, 0, 1, 0],
    ]
    broken = SESSION.replace("8/5", "9/5", 1)
    assert rows("players", broken, columns=columns)[0] == ["Ann", 2, 1, 4, 1, 0, 1]
    assert rows("cube", broken, columns="player doubles unverified_doubles")[1] == ["Ann", 1, 1]


@pytest.mark.parametrize(("reply", "slow"), [("42: 8/4 6/4", 1), ("Doubles => 2\nTakes |", 0)])
def test_a_trailer_who_is_slow_to_double_after_crawford(reply, slow):
    text = transcript(game(f"31: 8/5 6/5 | {reply}\n      Wins 2 points", 7, (4, 2)), length=5)
    text = text.replace("Game 7", "Game 7 (post-Crawford)")
    assert dict(rows("cube", text, columns="player slow_post_crawford")) == {"Ann": 0, "Bob": slow}


@pytest.mark.parametrize("options", [[], ["--analyze"]])
@pytest.mark.parametrize("extension", ["txt", "json", "md", "html", "xlsx"])
def test_a_report_on_nothing_but_an_unreadable_file(run, tmp_path, options, extension):
    output = tmp_path / f"report.{extension}"
    assert run("report", write(tmp_path / "a.mat", ""), *options, "-o", output).exit_code == 0
    assert extension == "xlsx" or "this file is empty" in output.read_text()


def test_pr_is_pooled_over_matches_and_filters_apply(run_json):
    files = SHORT_MATCH, SAMPLES / "event/round2-saffron-amber.mat"
    options = "--analyze", "--level=quick", "--jobs=1", "--player=saffron"
    tables = run_json("report", *files, *options)["tables"]
    [rating], counted = tables["ratings"], [d["loss"] for d in tables["decisions"] if d["counted"]]
    assert rating["pr"] == pytest.approx(500 * sum(counted) / len(counted))
    assert rating["pr_low"] < rating["pr"] < rating["pr_high"]
    assert sum(row["decisions"] for row in tables["phases"]) == len(counted)
    blunders = run_json("report", *files, *options, "--min-loss=0.08")["tables"]["mistakes"]
    assert blunders == tables["mistakes"][: rating["blunders"]] != []
