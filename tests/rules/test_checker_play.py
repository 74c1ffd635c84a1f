import pytest

from bganalyze.formats.notation import read_play
from bganalyze.rules.plays import Step, generated_readings, legal_plays, points_hit, write_play
from bganalyze.rules.position import BAR, Variant
from tests.helpers import board

START = Variant.BACKGAMMON.start


def plays(position, dice):
    return {write_play(play) for play in legal_plays(board(position), dice).values()}


def test_both_dice_are_played_if_any_order_allows():
    assert plays("-M--b---------A---b---A---", (6, 4)) == {"22/12", "22/16 14/10"}


def test_the_larger_die_is_played_if_only_one_can_be():
    assert plays("-Nb----------A------------", (6, 5)) == {"13/7"}


def test_one_open_route_is_enough():
    assert plays("-----------bb-----b-----A-", (6, 5)) == {"24/13"}


def test_a_high_die_bears_off_from_the_highest_point():
    [play] = legal_plays(board("----A-A---------------b---"), (5, 5)).values()
    assert play == (Step(6, 1), Step(4, 0), Step(1, 0))


def test_the_small_die_may_go_first():
    assert plays("-A----A---------------b---", (6, 1)) == {"6/off 1/off", "6/off"}


def test_the_last_checker_plays_both_dice_even_if_that_hits():
    assert plays("-aA-----------------------", (2, 1)) == {"2/1* 1/off"}


def test_the_bar_is_entered_before_anything_else_moves():
    assert plays("------A------------b-----B", (6, 1)) == {"bar/24"}


def test_a_closed_board_loses_the_turn():
    assert plays("------A------------bbbbbbA", (6, 1)) == {""}


def test_a_checker_outside_stops_the_bear_off():
    assert plays("-A-----------A--------b---", (1, 1)) == {"13/9"}


def test_a_blot_is_hit_without_a_star():
    [after] = generated_readings(board("-----a--A-------------b---"), (3, 1), read_play("8/5 5/4"))
    assert after.opponent[BAR] == 1


@pytest.mark.parametrize(
    ("text", "hits"), [("24/13", set()), ("24/13*", {18}), ("24/18*/13", {18})]
)
def test_only_a_starred_step_takes_the_route_that_hits(text, hits):
    before = board("------------------a--b--A-")
    [after] = generated_readings(before, (6, 5), read_play(text))
    assert points_hit(before, after) == hits


def test_plays_are_compared_by_position_not_by_text():
    [after] = generated_readings(START, (6, 5), read_play("24/13"))
    assert generated_readings(START, (6, 5), read_play("18/13 24/18")) == [after]


@pytest.mark.parametrize(
    ("variant", "pips"),
    [(Variant.BACKGAMMON, 167), (Variant.NACKGAMMON, 194), (Variant.HYPERGAMMON, 69)],
)
def test_starting_pip_counts(variant, pips):
    assert variant.start.pips == (pips, pips)
