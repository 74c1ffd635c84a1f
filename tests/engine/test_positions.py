"""Positions whose answer is known, put to each engine."""

import pytest

from tests.helpers import needs_gnubg, needs_sage

START = "-b----E-C---eE---c-e----B-"
CLOSED_OUT = "cBBBBBBC------bbb--bbb----"  # three checkers on the bar, against a closed board


@pytest.fixture(
    params=[
        "builtin",
        pytest.param("sage", marks=needs_sage),
        pytest.param("gnubg", marks=needs_gnubg),
    ]
)
def study(request, run_json):
    def study(xgid, level="quick"):
        options = "--analyze", "--engine", request.param, "--level", level
        return run_json("show", f"XGID={xgid}", *options)["analysis"]

    return study


@pytest.mark.parametrize(
    ("checkers", "rolls_that_win", "action"),
    [
        ("--AA--", 17, "no double, take"),
        ("-A--A-", 19, "double, take"),
        ("-B----", 26, "double, take"),
        ("A--A--", 29, "double, pass"),
    ],
)
def test_a_last_roll_cube_is_exact(study, checkers, rolls_that_win, action):
    cube = study(f"-{checkers}{'-' * 17}a-:0:0:1:00:0:0:0:0:10")["cube"]
    equity = 2 * rolls_that_win / 36 - 1
    assert (cube["no_double"], cube["double_take"]) == pytest.approx((equity, 2 * equity), abs=2e-3)
    assert cube["right_action"] == action
    assert cube["take_point"] == 0.25
    assert cube["taker"]["win"] == pytest.approx(1 - rolls_that_win / 36, abs=2e-3)


def test_an_opening_31_makes_the_five_point(study):
    assert study(f"{START}:0:0:1:31:0:0:0:0:10")["plays"][0]["play"] == "8/5 6/5"


@pytest.mark.parametrize("level", ["standard", "deep"])
def test_the_last_checker_runs_home_to_save_the_gammon_at_every_level(study, level):
    plays = study("-N-------A--------------c-:1:-1:1:21:0:0:0:0:10", level)["plays"]
    assert plays[0]["play"] == "9/6"


@pytest.mark.parametrize(
    ("xgid", "action"),
    [
        pytest.param(f"{START}:0:0:1:00:0:0:0:0:10", "no double, take", id="the start"),
        pytest.param("-CCCBBB-----------eee-----:0:0:1:00:0:0:0:0:10", "double, pass", id="a race"),
        pytest.param(f"{CLOSED_OUT}:1:1:1:00:0:0:0:0:10", "too good, pass", id="a close-out"),
        pytest.param(f"{CLOSED_OUT}:0:0:1:00:0:0:1:0:10", "double, pass", id="under Jacoby"),
        pytest.param(f"{START}:0:0:1:00:4:6:0:7:10", "double, take", id="post-Crawford"),
    ],
)
def test_textbook_cubes(study, xgid, action):
    assert study(xgid)["cube"]["right_action"] == action


def test_the_favourite_beavers_if_allowed(study):
    underdog = f"------B{'-' * 17}a-:0:0:1:00:0:0"  # only 33, 44, 55 and 66 win
    assert study(f"{underdog}:2:0:10")["cube"]["right_action"] == "no double, beaver"
    assert study(f"{underdog}:0:0:10")["cube"]["right_action"] == "no double, take"


@pytest.mark.parametrize(
    "terms",
    [
        pytest.param("0:0:1:00:4:6:1:7", id="the Crawford game"),
        pytest.param("0:0:1:00:6:4:0:7", id="a dead cube"),
        pytest.param("1:-1:1:00:0:0:0:7", id="the opponent's cube"),
    ],
)
def test_there_is_no_cube_decision_without_a_live_cube(study, terms):
    assert study(f"{START}:{terms}:10")["cube"] is None


def test_the_take_point_follows_the_score(study):
    # At 2-away 2-away a pass leaves 32.3% in the Crawford game, and a take plays for the match.
    assert study(f"{START}:0:0:1:00:5:5:0:7:10")["cube"]["take_point"] == pytest.approx(0.323, 0.01)


def test_a_won_race_with_no_gammon_in_it_is_never_too_good(study):
    cube = study("-CCCBBB-----------agg-----:0:0:1:00:0:0:0:0:10")["cube"]
    assert cube["right_action"] == "double, pass"
