"""`show` with a changed position, `--play`, `--why` and `--by-score`."""

import pytest

import bganalyze
from tests.helpers import SAMPLES, game, transcript, write

START = "-b----E-C---eE---c-e----B-"
BLITZ = "aB--aBCBAAA-bA--b-bc--bbB-"
MATCH = SAMPLES / "matches/amber-cobalt.mat"


def xgid(rest="0:0:1:31:1:2:0:7", board=START):
    return f"XGID={board}:{rest}:10"


def mean_of(rolls, choice):
    return (
        sum((2 - (r["dice"][0] == r["dice"][1])) * r["plays"][choice]["equity"] for r in rolls) / 36
    )


@pytest.mark.parametrize(
    ("options", "by_hand"),
    [
        ("--dice 64", xgid("0:0:1:64:1:2:0:7")),
        ("--dice 00", xgid("0:0:1:00:1:2:0:7")),
        ("--away 3,5", xgid("0:0:1:31:4:2:0:7")),
        ("--away 9,2", xgid("0:0:1:31:0:7:0:9")),
        ("--away 4,1", xgid("0:0:1:31:3:6:1:7")),
        ("--away 4,1 --post-crawford", xgid("0:0:1:31:3:6:0:7")),
        ("--away 4,1 --cube 2 --owner opponent", xgid("1:-1:1:31:3:6:0:7")),
        ("--money --cube 4 --owner me", xgid("2:1:1:31:0:0:0:0")),
        ("--move-checker 13/8 --move-checker 6/off", xgid(board="-b----D-D---eD---c-e----B-")),
        ("--move-checker 8/13(2)", xgid(board="-b----E-A---eG---c-e----B-")),
        ("--move-opponent 24/20", xgid(board="-a---aE-C---eE---c-e----B-")),
    ],
)
def test_a_variation_gives_what_the_id_edited_by_hand_gives(run_json, options, by_hand):
    asked = "--analyze", "--level=quick"
    assert run_json("show", xgid(), *options.split(), *asked) == run_json("show", by_hand, *asked)


def test_the_first_of_a_pair_is_the_player_on_roll_whichever_side_that_is(run_json):
    shown = run_json("show", xgid("0:0:-1:31:0:0:0:7"), "--away=3,5", "--cube=2", "--owner=me")
    assert shown["xgid"] == xgid("1:-1:-1:31:2:4:0:7")


def test_a_moved_checker_hits_a_blot(run_json):
    shown = run_json("show", xgid(board="-a---aE-C---eE---c-e----B-"), "--move-checker=6/5")
    assert shown["xgid"] == xgid(board="aa---AD-C---eE---c-e----B-")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--dice=70"], "a roll such as 31"),
        (["--away=0,3"], "neither can be 0"),
        (["--away=2,3", "--money"], "not both"),
        (["--post-crawford"], "1-away"),
        (["--cube=3"], "not on 3"),
        (["--cube=2"], "has an owner"),
        (["--owner=me"], "nobody owns a cube that is on 1"),
        (["--owner=Bob"], "me, opponent or centre"),
        (["--move-checker=14/9"], "no checker on the 14-point"),
        (["--move-checker=24/20(3)"], "only 2 on the 24-point"),
        (["--move-opponent=bar/20"], "no checker on the bar"),
        (["--move-checker=13/12"], "the 12-point is blocked"),
        (["--move-checker=13/99"], "takes a move such as"),
        (["--play=8/4 6/5"], "it needs a 4"),
        (["--play=double"], "takes a checker play"),
        (["--dice=00", "--play=8/4"], "needs a roll"),
        (["--dice=00", "--away=1,3", "--why"], "no decision to explain"),
    ],
)
def test_an_impossible_change_names_its_cause(run, options, cause):
    result = run("show", xgid(), *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_play_of_ones_own_is_valued_at_the_depth_of_the_best(run_json):
    plays = run_json("show", xgid(), "--play", "6/2", "--play", "8/4")["analysis"]["plays"]
    assert {"6/2", "8/4"} <= {play["play"] for play in plays}
    assert {play["depth"] for play in plays} == {"3-ply"}


@pytest.mark.parametrize(
    "position",
    [
        xgid(),
        xgid("0:0:-1:21:0:0:0:0", BLITZ),
        xgid("1:1:1:21:0:0:0:0", "--BBB-----------------bbb-"),
    ],
)
def test_the_rolls_come_to_each_plays_equity(run_json, position):
    found = run_json("show", position, "--why")["analysis"]
    rolls, passes = found["why"]["rolls"], " ".join(found["why"]["notes"]).count("a pass")
    assert (len({row["dice"] for row in rolls}), passes) == (21, 0)
    for choice in (0, 1):
        assert mean_of(rolls, choice) == pytest.approx(found["plays"][choice]["equity"], abs=0.002)
    gaps = [mean_of([row], 0) - mean_of([row], 1) for row in rolls]
    assert gaps == sorted(gaps, reverse=True)


def test_a_cubes_rolls_come_to_its_equities_and_the_market_losers_lead(run_json):
    found = run_json("show", xgid("0:0:1:00:0:0:0:7", BLITZ), "--why")["analysis"]
    why, cube = found["why"], found["cube"]
    means = {choice: mean_of(why["rolls"], at) for at, choice in enumerate(why["choices"])}
    assert list(means) == ["double/take", "no double"]
    assert list(means.values()) == pytest.approx([cube["double_take"], cube["no_double"]], abs=0.01)
    assert why["rolls"][0]["market_loss"]["share"] > why["rolls"][-1]["market_loss"]["share"]
    assert "loses the market" in why["reasons"][1]


def test_market_losers_that_can_be_counted_on_paper(run_json):
    """The opponent needs two rolls but for 33 and up. With one checker left, any roll wins."""
    shown = run_json("show", xgid("0:0:1:00:0:0:0:0", "-C-----------------b------"), "--why")
    losses = {row["dice"]: row["market_loss"] for row in shown["analysis"]["why"]["rolls"]}
    assert losses["21"] == pytest.approx({"share": 32 / 36, "by": 1})


def test_a_matchs_move_is_set_beside_the_best_and_the_list_gives_its_first_reason(run, run_json):
    why = run_json("show", MATCH, "--move=26", "--why")["analysis"]["why"]
    assert why["choices"][1] == "8/6(3) 7/5"
    assert why["reasons"][0] == "It does not make the 5-point."
    listed = run("analyze", MATCH, "--level=quick", "--top=40", "--jobs=1").stdout
    assert why["reasons"][0] in listed.split("8/6(3) 7/5")[1]


def test_by_score_gives_each_score_what_its_own_id_gives(run_json):
    scores = run_json("show", xgid("0:0:1:00:0:0:0:7", BLITZ), "--by-score", "--level=quick")
    scores = {
        (s["away"], s["opponent_away"], s["crawford"]): s for s in scores["analysis"]["by_score"]
    }
    assert len(scores) == 1 + 49 + 12
    assert scores[4, 1, True]["best"] == scores[1, 4, False]["best"] == "no cube"
    for key in ((0, 0, False), (4, 2, False), (2, 5, False), (3, 1, False)):
        alone = run_json("show", scores[key]["xgid"], "--analyze")["analysis"]["cube"]
        assert scores[key]["best"] == alone["right_action"]
    assert scores[4, 2, False]["best"] != scores[2, 5, False]["best"]


@pytest.mark.parametrize("rest", ["0:0:1:00:0:0:0:0", "1:-1:1:00:0:0:0:0", "0:0:1:00:6:6:0:7"])
def test_before_the_roll_there_are_always_chances_and_an_equity(run_json, rest):
    found = run_json("show", xgid(rest), "--analyze")["analysis"]
    assert found["chances"]["win"] == pytest.approx(0.527, abs=0.01)
    assert abs(found["equity"]) < 0.2


def test_trials_set_the_length_of_a_rollout(run_json):
    race = xgid("0:0:1:00:0:0:0:0", "--BBBBBA-----------bbbbba-")
    few, many = (run_json("show", race, "--trials", n)["analysis"]["cube"] for n in (12, 200))
    assert few["depth"] == "rollout"
    assert many["standard_error"] < few["standard_error"] / 2


def test_a_file_and_a_line_open_the_move_that_find_lists_there(run_json):
    [review] = bganalyze.analyze(bganalyze.read(MATCH), level="quick")
    worst_by_line = {each.line: each for each in review.mistakes[::-1]}
    blunders = [
        each for each in worst_by_line.values() if each.kind == "checker" and each.loss > 0.1
    ]
    assert {each.seat for each in blunders} == {0, 1}
    for each in blunders:
        assert run_json("show", f"{MATCH}:{each.line}")["xgid"] == each.state.xgid


def test_a_column_chooses_between_the_moves_of_a_line(run, run_json):
    move = bganalyze.read(MATCH)[0].games[0].moves[4]
    shown = run_json("show", f"{MATCH}:{move.line}:{move.written.span.column}")
    assert shown["xgid"] == move.state.xgid
    before_the_roll = run_json("show", f"{MATCH}:{move.line}:{move.written.span.column} --dice 00")
    assert before_the_roll["xgid"] == move.state._replace(dice=None).xgid
    assert "line 1 of" in run("show", f"{MATCH}:1").stderr


def test_no_roll_follows_a_play_that_wins_the_game(run_json):
    shown = run_json("show", xgid("0:0:1:61:0:0:0:0", "-A----A-----------------c-"), "--why")
    assert {tuple(row["plays"][0].values()) for row in shown["analysis"]["why"]["rolls"]} == {
        ("the game is over", 1)
    }


def test_a_beaver_in_the_record_shows_that_beavers_were_allowed(run, tmp_path):
    rows = "31: 8/5 6/5 | Doubles => 2\nBeavers => 4 | Takes"
    path = write(tmp_path / "a.mat", transcript(game(rows), length=0))
    assert "Right answer: beaver" in run("show", path, "--move=3", "--analyze").stdout


def test_a_line_opens_its_own_game_where_two_games_have_one_number(run_json, tmp_path):
    path = write(tmp_path / "a.mat", MATCH.read_text().replace("Game 2", "Game 1"))
    move = bganalyze.read(path)[0].games[1].moves[4]
    shown = run_json("show", f"{path}:{move.line}:{move.written.span.column}")
    assert shown["xgid"] == move.state.xgid
