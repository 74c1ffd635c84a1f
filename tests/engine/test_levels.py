"""What a higher level buys. These hold whatever the thresholds for looking deeper are."""

from functools import cache
from statistics import mean

import pytest

from tests.helpers import SAMPLES, match_of
from tests.review.rating import decision, rated, set_up

LEVELS = ["quick", "standard", "deep"]
MATCH = SAMPLES / "matches/amber-indigo.sgf"


def depth(found):
    return (found.cube or found.candidates[0]).depth.plies


@cache
def first_game(level):
    match = match_of(MATCH)
    del match.games[1:]
    return rated(match, level, cache=False).decisions


def test_standard_looks_deeper_than_quick_before_it_calls_a_blunder():
    match = set_up("65: 8/2 8/3 |")
    quick, standard = (decision(rated(match, at), "checker") for at in ("quick", "standard"))
    assert standard.grade == "blunder"
    assert depth(standard) > depth(quick)


@pytest.mark.parametrize("level", LEVELS)
def test_a_missed_double_is_not_invented_where_only_2_ply_sees_one(level):
    # XGID=---BbBBbB-B-bC---Bcd-a-a--:0:0:1:00:0:0:0:3:10 is a double by 0.135 at 2-ply.
    match = set_up("21: 13/10 |", position="---BbBBbB-B-bC---Bcd-a-a--", length=3)
    assert decision(rated(match, level), "double").loss == 0


@pytest.mark.parametrize("level", LEVELS)
def test_a_loss_is_the_best_equity_less_the_plays_own_at_the_same_depth(level):
    rankings = [found.candidates for found in first_game(level) if found.candidates]
    assert len({plays[0].depth for plays in rankings}) > 1
    for plays in rankings:
        assert len({play.depth for play in plays}) == 1
        assert [p.loss for p in plays] == pytest.approx([plays[0].equity - p.equity for p in plays])
        assert [p.loss for p in plays] == sorted(p.loss for p in plays)


@pytest.mark.parametrize("level", ["quick", "standard"])
def test_show_gives_each_move_the_verdict_of_analyze(run_json, level):
    wanted = [d for d in first_game(level) if d.kind == "answer" or (d.played and d.loss)]
    assert {found.kind for found in wanted} == {"checker", "answer"}
    for found in wanted:
        arguments = "show", MATCH, "--move", found.move, "--analyze", "--level", level
        shown = run_json(*arguments)["analysis"]
        if found.cube:
            assert shown["cube"]["double_take"] == pytest.approx(found.cube.double_take)
        else:
            assert {p["play"]: p["loss"] for p in shown["plays"]}[found.made] == found.loss


def test_standard_looks_again_at_plays_that_only_seem_right():
    plays = [found for found in first_game("standard") if found.kind == "checker"]
    assert max(depth(play) for play in plays if play.loss == 0) > 1


def test_standard_looks_deeper_than_quick_over_a_game():
    assert mean(map(depth, first_game("standard"))) > mean(map(depth, first_game("quick")))


@pytest.mark.parametrize("level", LEVELS)
def test_the_play_made_is_judged_at_the_same_depth_as_the_best(level):
    blunder = decision(rated(set_up("65: 8/2 8/3 |"), level), "checker")
    [made] = [play for play in blunder.candidates if play.after == blunder.played]
    assert made.depth.plies == depth(blunder)


def test_deep_looks_again_at_a_play_that_quick_takes_on_sight():
    match = set_up("65: 24/13 |")
    quick, deep = (decision(rated(match, at), "checker") for at in ("quick", "deep"))
    assert depth(deep) > depth(quick)


def test_a_position_that_is_asked_about_gets_a_second_look_however_clear_its_cube(run_json):
    shown = run_json("show", "4HPwATDgc/ABMA", "--analyze", "--level=quick")
    assert shown["analysis"]["cube"]["plies"] > 1
