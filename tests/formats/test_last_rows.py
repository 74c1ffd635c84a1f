"""A result or a resignation that is written in the cell of the last roll."""

import pytest

from tests.helpers import errors, game, match_of, transcript

ROLLS = ["52:", "52: ????", "52: 13/8", "52: 13/8 13/11"]


def ending_with(row):
    return transcript(
        game(f"53: 8/3 6/3 | 61: 13/7 8/7\n{row}"),
    )


def in_column(seat, cell):
    return ending_with(f"21: 13/10 | {cell}" if seat else f"{cell} |")


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("roll", ROLLS)
@pytest.mark.parametrize(
    ("words", "is_win"), [("Wins 1 point", True), ("Resigns", False), ("Losses 1 point", False)]
)
def test_the_words_are_the_rollers(seat, roll, words, is_win):
    match = match_of(in_column(seat, f"{roll} {words}"))
    assert errors(match) == []
    assert match.games[0].winner == (seat if is_win else 1 - seat)


def test_a_few_more_spaces_do_not_reach_the_other_column():
    assert match_of(in_column(0, "52:      Wins 1 point")).score == (1, 0)


def test_a_roll_alone_in_the_right_column_keeps_its_result():
    assert match_of(transcript(game("| 52: Wins 1 point"))).score == (0, 1)


def test_a_resignation_and_the_result_may_share_the_row():
    match = match_of(ending_with("52: Resigns | Wins 1 point"))
    assert match.diagnostics == []
    assert match.score == (0, 1)


@pytest.mark.parametrize("roll", [*ROLLS, "22: 13/11 13/11 24/22 24/22"])
def test_a_result_in_the_next_column_is_the_opponents(roll):
    assert match_of(ending_with(f"{roll} | Wins 1 point")).score == (0, 1)


@pytest.mark.parametrize("gap", [" ", "  ", "    ", "\t"])
def test_where_one_gap_parts_all_cells_it_parts_these(gap):
    rows = f"  1) 53: 8/3 6/3{gap}61: 13/7 8/7\n  2) 52:{gap}Wins 1 point\n"
    assert match_of(transcript(game("") + rows)).score == (0, 1)
