"""The rules of the cube, as a record breaks or keeps them."""

import pytest

from tests.helpers import errors, faults, game, match_of, transcript
from tests.replay.rows import LEFT_CASHES, LEFT_GETS, OPENING


def test_the_cube_has_no_ceiling_at_64():
    rows = (
        "; Set Pos=-b----E-C---eE---c-e----B-/-6\n"
        + OPENING
        + "Doubles => 128 | Takes\n      Wins 384 points"
    )
    assert (match := match_of(transcript(game(rows)))).score == (384, 0)
    assert match.valid


@pytest.mark.parametrize(
    ("rows", "cube"),
    [
        ("Doubles => 2 | Beavers => 4\n65: 24/13 |", 4),
        ("Doubles => 2 | Beavers => 4\nTakes |\n65: 24/13 |", 4),
        ("Doubles => 2 | Beavers => 4\nRaccoons => 8 | Takes\n65: 24/13 |", 8),
        ("Doubles => 2 | Beavers => 4\nBeavers => 8 |\n65: 24/13 | Doubles => 16\nTakes |", 16),
        ("Doubles => 2 | Beavers => 4\nDrops |", 2),
    ],
)
def test_beavers_and_raccoons_leave_the_cube_with_the_beaverer(rows, cube):
    match = match_of(transcript(game(f"{OPENING}{rows}\n | Wins {cube} points")))
    assert match.games[0].cube == cube
    assert faults(match) == []


def test_a_beaver_is_an_error_where_beavers_are_off():
    text = transcript(game(OPENING + "Doubles => 2 | Beavers => 4\n65: 24/13 |\n | Wins 4 points"))
    assert faults(match_of(text, beavers=False)) == [("illegal-beaver", 5)]


def test_automatic_doubles_are_inferred_only_when_they_are_on():
    text = transcript(game(OPENING + "Doubles => 8 | Drops\n      Wins 4 points"))
    assert faults(match_of(text, auto_doubles=2)) == []
    assert (
        faults(match_of(text, auto_doubles=1))
        == faults(match_of(text))
        == [("wrong-cube-value", 5)]
    )


@pytest.mark.parametrize(
    ("rows", "terms", "fault"),
    [
        ("Doubles => 2 | Beavers => 4\n65: 24/13 |", {"tags": '; [CubeLimit "2"]\n'}, "cube-limit"),
        ("Doubles => 2 | Beavers => 4\n | Raccoons => 8\n65: 24/13 |", {}, "out-of-turn"),
        ("Doubles => 4 | Beavers => 8\n65: 24/13 |", {}, "wrong-cube-value"),
        ("Doubles => 2 | Doubles => 4\nTakes |\n65: 24/13 |", {"length": 8}, "illegal-beaver"),
        (
            "Doubles => 2 | Takes\n65: 24/13 | Doubles => 4\nTakes |",
            {"tags": '; [CubeLimit "1"]\n'},
            "cube-limit",
        ),
    ],
)
def test_one_fault_in_an_exchange_of_doubles_is_one_error(rows, terms, fault):
    match = match_of(transcript(game(f"{OPENING}{rows}\n | Wins 8 points"), **terms))
    assert [code for code, _ in errors(match)] == [fault]


def test_automatic_doubles_keep_within_the_cube_limit():
    text = transcript(game(LEFT_GETS.format(12)), tags='; [CubeLimit "2"]\n')
    assert errors(match_of(text, auto_doubles=3)) == [("wrong-points", 6)]


def test_a_game_cannot_stop_at_a_double_if_the_match_goes_on():
    games = game(OPENING + "Doubles => 2 |"), game(LEFT_CASHES, 2, (1, 0))
    assert faults(match_of(transcript(*games))) == [("unanswered-double", 5)]


def test_a_pass_typed_for_a_take_is_one_error():
    rows = OPENING + "Doubles => 2 | Drops\n65: 24/13 | 65: 24/13\n | Wins 2 points"
    match = match_of(transcript(game(rows)))
    assert faults(match) == [("play-after-game", 6)]
    assert match.score == (0, 2)


def test_a_beaver_of_a_beaver_is_called_a_raccoon():
    rows = "31: 8/5 6/5 | Doubles => 2\nBeavers => 4 | Beavers => 8"
    moves = match_of(transcript(game(rows))).games[0].moves
    assert list(map(str, moves[1:])) == ["doubles", "beavers", "raccoons"]
