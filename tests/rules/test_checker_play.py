import random
from itertools import islice

import pytest

from bganalyze.notation.plays import read_play, write_play
from bganalyze.rules.dice import ROLLS
from bganalyze.rules.legality import generated_readings, plainly_legal
from bganalyze.rules.movegen import legal_plays, play_reaching
from bganalyze.rules.play import Step, points_hit
from bganalyze.rules.position import BAR, Variant
from tests.helpers import board, needs_sage
from tests.selfplay import random_turns

START = Variant.BACKGAMMON.start


def plays(position, dice):
    return {write_play(play) for play in legal_plays(board(position), dice).values()}


def turns(seed):
    rng = random.Random(seed)
    while True:
        yield from random_turns(rng)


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
    assert generated_readings(START, (6, 5), read_play("18/13 24/18")) == generated_readings(
        START, (6, 5), read_play("24/13")
    ) != []  # fmt: skip


@pytest.mark.parametrize(
    ("variant", "pips"),
    [(Variant.BACKGAMMON, 167), (Variant.NACKGAMMON, 194), (Variant.HYPERGAMMON, 69)],
)
def test_starting_pip_counts(variant, pips):
    assert variant.start.pips == (pips, pips)


@needs_sage
def test_the_generator_agrees_with_sage_on_ten_thousand_positions():
    import bgsage

    from bganalyze.analysis.engines.sage import to_board

    for position, dice, _, _ in islice(turns(seed=1), 10_000):
        theirs = bgsage.possible_moves(to_board(position), *dice) or [to_board(position)]
        assert sorted(map(to_board, legal_plays(position, dice))) == sorted(map(list, theirs))


def test_the_play_that_reaches_a_position_is_the_generators():
    for position, dice, _, _ in islice(turns(seed=4), 1000):
        for after, play in legal_plays(position, dice).items():
            assert play_reaching(position, dice, after) == play


def test_the_fast_check_accepts_only_what_the_generator_does():
    rng, accepted, legal = random.Random(2), 0, 0
    for position, dice, play, after in islice(turns(seed=3), 3000):
        collapsed = read_play(write_play(play))
        for spelling in (play, play[::-1], collapsed):
            assert after in generated_readings(position, dice, spelling)
            assert plainly_legal(position, dice, spelling) in (after, None)
        legal += 1
        accepted += plainly_legal(position, dice, play) is not None
        starred = tuple(step._replace(hit=rng.random() < 0.5) for step in collapsed)
        slipped = tuple(Step(s.origin, max(0, s.target - rng.randrange(2))) for s in collapsed)
        for written in (play[1:], play[:-1], play + play[:1], starred, slipped, collapsed):
            for roll in (dice, rng.choice(ROLLS)):
                if fast := plainly_legal(position, roll, written):
                    assert generated_readings(position, roll, written) == [fast]
    assert accepted > 0.9 * legal
