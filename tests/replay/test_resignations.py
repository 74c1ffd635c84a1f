"""Games that stop before the last checker is off."""

import pytest

from tests.helpers import converted, faults, game, match_of, transcript

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
RIGHT_WINS, LEFT_WINS = " | Wins 1 point", "      Wins 1 point"


def codes(rows, length=1):
    return [code for code, _ in faults(match_of(transcript(game(rows), length=length)))]


@pytest.mark.parametrize(
    "cell", ["61: 13/7", "61: 8/7", "44: 24/20(2) 13/9", "44: 13/5", "61: Cannot Move", "61:"]
)
@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
def test_a_player_may_resign_in_mid_turn(cell, target):
    match = match_of(transcript(game(f"{OPENING}{cell} |\n{RIGHT_WINS}"), length=1))
    assert faults(match) == []
    assert match.score == (0, 1)
    assert faults(match_of(converted(match, target))) == []


def test_the_opponent_may_resign_in_mid_turn_too():
    assert codes(f"{OPENING}61: 13/7 | Resigns\n{LEFT_WINS}") == []


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        (f"61: 13/8 |\n{RIGHT_WINS}", "illegal-play"),
        (f"61: 13/7 | 65: 24/13\n{RIGHT_WINS}", "illegal-play"),
        (f"61: Cannot Move |\n{LEFT_WINS}", "false-dance"),
    ],
)
def test_a_resignation_excuses_nothing_else(rows, code):
    assert codes(OPENING + rows) == [code]


def test_half_a_play_with_no_result_is_still_an_error():
    assert "illegal-play" in codes(OPENING + "61: 13/7 |")


@pytest.mark.parametrize(
    ("board", "cell", "found"),
    [
        pytest.param("-D-----------------ccc----", "21: 1/off(2) |", True, id="a sure win"),
        pytest.param("-D----------------------a-", "21: 1/off(2) |", False, id="Bob is on roll"),
        pytest.param("-B----------------------c-", " | 21: 1/off(2)", True, id="Ann is on roll"),
        pytest.param("-CCC-----------eee--------", "21: 1/off 2/off |", True, id="a huge lead"),
        pytest.param("-J-----------------c------", "21: 1/off(2) |", False, id="wasted pips"),
        pytest.param("-aC----------------ccc----", "21: 2/off 2/1* |", False, id="contact"),
    ],
)
def test_a_win_for_the_side_that_had_lost_is_doubted(board, cell, found):
    assert codes(f"; Set Pos={board}/0\n{cell}\n{RIGHT_WINS}") == ["unlikely-winner"] * found


@pytest.mark.parametrize(
    ("result", "found"),
    [
        ("Wins 11 points", True),
        ("Wins 11 points and the match", True),
        ("Wins 7 points and the match", False),
        ("Wins 4016 point", False),
    ],
)
def test_a_number_that_takes_the_match_must_be_plausible(result, found):
    assert codes(f"{OPENING}      {result}", length=7) == ["excess-resignation"] * found


def test_a_large_number_is_quiet_where_the_game_could_have_won_the_match():
    assert codes(f"{OPENING}      Wins 11 points", length=3) == []


def test_a_double_repeat_match_is_refused_and_nobody_wins_it():
    first = game(f"{OPENING}65: 24/13 | Doubles => 2\nTakes | 65: 24/13\n{LEFT_WINS}")
    again = game(f" | 21: 4/2 4/3\n21: 5/3 5/4 |\n{LEFT_WINS}", 2, (1, 0))
    match = match_of(transcript(first, again, length=3))
    assert [code for code, _ in faults(match)] == ["unsupported-variant"]
    assert match.winner is None


def test_a_gammon_in_the_losers_column_is_blamed_on_the_column():
    rows = "; Set Pos=-D-----------------eee----/0\n21: 1/off(2) |\n | Wins 2 points"
    assert codes(rows, length=0) == ["unlikely-winner"]


GAMMON_IN_SIGHT = "; Set Pos=-D----------eee-----------/{}\n21: 1/off(2) |\n"
BACKGAMMON_IN_SIGHT = "; Set Pos=-Dc---------edc-----------/0\n21: 1/off(2) |\n"


def ending(rows, length=3):
    match = match_of(transcript(game(rows), length=length))
    for copy in (match_of(converted(match, target)) for target in ("mat", "sgf", "json")):
        assert copy.games[0].outcome.win == match.games[0].outcome.win
        assert copy.games[0].is_forfeit == match.games[0].is_forfeit
    assert match.winner == 0
    return match.games[0].outcome.win, match.games[0].is_forfeit


@pytest.mark.parametrize(
    ("rows", "length"),
    [
        (OPENING + "      Wins 3 points and the match", 3),
        (OPENING + "      Wins 2 points", 2),
        (OPENING + "      Wins 2 points and the match", 7),
        ("31: 8/5 6/5 | Losses 3 point\n      Wins 3 point and the match", 3),
        (BACKGAMMON_IN_SIGHT + "      Wins 3 points\n; Bob lost on time", 3),
        (BACKGAMMON_IN_SIGHT.rstrip() + " Resigns match\n      Wins 3 points", 3),
        (GAMMON_IN_SIGHT.format(0) + "      Wins 3 points", 3),
    ],
)
def test_a_match_that_is_given_up_is_no_gammon(rows, length):
    assert ending(rows, length) == (1, True)


@pytest.mark.parametrize(
    ("rows", "length", "win"),
    [
        (GAMMON_IN_SIGHT.format(1) + "      Wins 3 points and the match", 3, 2),
        (GAMMON_IN_SIGHT.format(2) + "      Wins 7 points", 7, 2),
        (GAMMON_IN_SIGHT.format(0) + "      Wins 2 points", 2, 2),
        (BACKGAMMON_IN_SIGHT + "      Wins 3 points", 3, 3),
        (OPENING + "      Wins 3 points", 1, 1),
    ],
)
def test_the_board_gives_the_size_of_a_resignation_that_ends_the_match(rows, length, win):
    assert ending(rows, length) == (win, False)
