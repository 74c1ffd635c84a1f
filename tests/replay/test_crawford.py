"""Which game of a record is the Crawford game."""

from tests.helpers import errors, game, match_of, transcript
from tests.replay.rows import LEFT_GETS, RIGHT_CASHES, RIGHT_GETS


def crawford_flags(match):
    return [game.crawford for game in match.games]


def test_the_crawford_game_happens_once():
    games = (
        game(LEFT_GETS.format(2)),
        game(RIGHT_GETS.format(1), 2, (2, 0)),
        game(RIGHT_CASHES, 3, (2, 1)),
    )
    match = match_of(transcript(*games, length=3))
    assert crawford_flags(match) == [False, True, False]
    assert errors(match) == []


def test_crawford_off_allows_the_double():
    games = game(LEFT_GETS.format(2)), game(RIGHT_CASHES, 2, (2, 0))
    match = match_of(transcript(*games, length=3))
    assert crawford_flags(match) == [False, True]
    assert errors(match) == [("crawford-double", 9)]
    match = match_of(transcript(*games, length=3, tags='; [Crawford "Off"]\n'))
    assert crawford_flags(match) == [False, False]
    assert errors(match) == []


def test_a_marker_settles_crawford_for_a_record_that_starts_mid_match():
    doubled = game(RIGHT_CASHES, 9, (6, 4))
    match = match_of(transcript(doubled, length=7))
    assert crawford_flags(match) == [False]
    assert errors(match) == []
    marked = doubled.replace("Game 9", "Game 9 (Crawford)")
    match = match_of(transcript(marked, length=7))
    assert crawford_flags(match) == [True]
    assert errors(match) == [("crawford-double", 4)]


def test_a_one_point_match_takes_either_marker():
    marked = game(LEFT_GETS.format(1)).replace("Bob : 0", "Bob : 0  Crawford")
    match = match_of(transcript(marked, length=1))
    assert crawford_flags(match) == [False]
    assert errors(match) == []


def test_a_marker_settles_crawford_even_against_a_trailer_with_no_points():
    marked = game(RIGHT_CASHES, 1, (6, 0)).replace("Game 1", "Game 1 (post-Crawford)")
    match = match_of(transcript(marked, length=7))
    assert crawford_flags(match) == [False]
    assert errors(match) == []


def test_double_match_point_is_never_the_crawford_game():
    marked = game(LEFT_GETS.format(1), 9, (6, 6)).replace("Game 9", "Game 9 (Crawford)")
    match = match_of(transcript(marked, length=7))
    assert crawford_flags(match) == [False]
    assert errors(match) == [("wrong-crawford", 2)]
