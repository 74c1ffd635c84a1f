"""The engine's fast move generator, against the rules' own."""

import numpy as np
from hypothesis import given, settings

from bganalyze.engine import boards
from bganalyze.rules.dice import ROLLS
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import Position, side_with
from tests.strategies import positions


def assert_the_plays_are_the_legal_ones(*positions):
    plays = boards.legal_plays(boards.to_boards(positions))
    by_roll = iter(np.split(plays.boards, plays.starts[1:-1]))
    for position in positions:
        for roll in ROLLS:
            found = sorted(boards.to_position(board).flipped() for board in next(by_roll))
            assert found == sorted(legal_plays(position, roll)), (position, roll)


@settings(max_examples=150)
@given(positions())
def test_every_legal_play_comes_once_and_no_other(position):
    assert_the_plays_are_the_legal_ones(position)


def test_a_last_checker_in_front_of_a_blot_or_a_point():
    assert_the_plays_are_the_legal_ones(
        *(
            Position(side_with({own: 1}), side_with({25 - theirs: count, 1: 2}))
            for own in range(2, 13)
            for theirs in range(1, own)
            for count in (1, 2)
        )
    )


def test_the_positions_with_the_most_plays_outgrow_the_first_array():
    loose = side_with(dict.fromkeys((24, 23, 21, 20, 18, 17, 15, 14, 12, 11, 9, 8, 6, 5, 3), 1))
    assert_the_plays_are_the_legal_ones(Position(loose, side_with({25: 1})))
