"""What a higher level buys. These hold whatever the thresholds for looking deeper are."""

from functools import cache
from statistics import mean

import pytest

from tests.analysis.rating import decision, rated, set_up
from tests.helpers import SAMPLES, match_of, needs_sage

pytestmark = needs_sage


def depth(found):
    return found.cube.plies if found.cube else found.candidates[0].plies


@cache
def first_game(level):
    match = match_of(SAMPLES / "matches/amber-indigo.sgf")
    del match.games[1:]
    return rated(match, level, cache=False).decisions


@pytest.mark.parametrize(
    ("kind", "rows"), [("checker", "65: 8/2 8/3 |"), ("double", "Doubles => 2 | Takes")]
)
def test_standard_looks_deeper_than_quick_before_it_calls_a_blunder(kind, rows):
    quick, standard = (decision(rated(set_up(rows), at), kind) for at in ("quick", "standard"))
    assert standard.grade == "blunder"
    assert depth(standard) > depth(quick)


def test_standard_looks_again_at_plays_that_only_seem_right():
    plays = [found for found in first_game("standard") if found.kind == "checker"]
    assert max(depth(play) for play in plays if play.loss == 0) > 1


def test_standard_looks_deeper_than_quick_over_a_game():
    assert mean(map(depth, first_game("standard"))) > mean(map(depth, first_game("quick")))


@pytest.mark.parametrize("level", ["quick", "standard", "deep"])
def test_the_play_made_is_judged_at_the_same_depth_as_the_best(level):
    blunder = decision(rated(set_up("65: 8/2 8/3 |"), level), "checker")
    [made] = [play for play in blunder.candidates if play.after == blunder.played]
    assert made.plies == depth(blunder)


def test_deep_looks_again_at_a_play_that_quick_takes_on_sight():
    match = set_up("65: 24/13 |")
    quick, deep = (decision(rated(match, at), "checker") for at in ("quick", "deep"))
    assert depth(deep) > depth(quick)


def test_a_position_that_is_asked_about_gets_a_second_look_however_clear_its_cube(run_json):
    shown = run_json("show", "4HPwATDgc/ABMA", "--analyze", "--engine=sage", "--level=quick")
    assert shown["analysis"]["cube"]["plies"] > 1
