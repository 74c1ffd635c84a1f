"""What a game is worth, and who won it, when a record gives its own result and score."""

import pytest

from bganalyze.diagnostics import Code
from tests.helpers import SAMPLES, converted, errors, faults, game, match_of, transcript
from tests.replay.rows import LEFT_CASHES, LEFT_GETS, OPENING


def last_roll(loser, points, cube=0):
    """Ann bears off her last checker. `loser` is Bob's side of the board, from her 13-point on."""
    position = f"{loser[0]}A-{loser[1]}{'-' * 9}{loser[2]}{'-' * 9}{loser[3]}--"
    return game(f"; Set Pos={position}/{cube}\n21: 1/off |\n      Wins {points} points")


SINGLE, GAMMON, ON_THE_BAR, IN_HER_HOME = "---n", "--an", "a--n", "-a-n"


@pytest.mark.parametrize("code", list(Code))
def test_each_code_has_a_sample_that_gives_it_alone(code):
    [path] = (SAMPLES / "broken").glob(f"{code}.*")
    assert [found.code for found in match_of(path).diagnostics] == [code]


@pytest.mark.parametrize(
    ("loser", "points"), [(SINGLE, 2), (GAMMON, 4), (ON_THE_BAR, 6), (IN_HER_HOME, 6)]
)
def test_a_win_is_the_cube_times_its_size(loser, points):
    match = match_of(transcript(last_roll(loser, points, cube=1)))
    assert match.score == (points, 0)
    assert faults(match) == []


def test_wrong_points_are_recomputed_and_explained():
    match = match_of(transcript(last_roll(GAMMON, 2, cube=1)))
    assert match.score == (4, 0)
    assert [d.message for d in match.diagnostics] == [
        "a gammon with the cube on 2 is worth 4, not 2"
    ]


@pytest.mark.parametrize(("cube", "points"), [(0, 1), (1, 4)])
def test_under_jacoby_a_gammon_needs_a_turned_cube(cube, points):
    assert faults(match_of(transcript(last_roll(GAMMON, points, cube)), jacoby=True)) == []


def test_jacoby_is_for_money_only():
    assert match_of(transcript(last_roll(GAMMON, 2), length=2), jacoby=True).score == (2, 0)


@pytest.mark.parametrize(
    ("written", "is_valid"), [(6, True), (5, True), (3, True), (4, False), (7, False)]
)
def test_points_may_be_cut_to_the_length_or_to_what_was_needed(written, is_valid):
    last = (
        last_roll(ON_THE_BAR, written, cube=1)
        .replace("Game 1", "Game 2")
        .replace("Ann : 0", "Ann : 2")
    )
    match = match_of(transcript(game(LEFT_GETS.format(2)), last, length=5))
    assert match.valid == is_valid
    assert match.score == (5, 0)
    assert match.games[1].points == 6


@pytest.mark.parametrize("points", [5, 4016])
def test_a_resignation_that_gives_up_the_match_may_pass_three_times_the_cube(points):
    match = match_of(transcript(game(LEFT_GETS.format(points)), length=5))
    assert match.score == (5, 0)
    assert faults(match) == []


def test_any_other_resignation_is_one_two_or_three_times_the_cube():
    assert errors(match_of(transcript(game(LEFT_GETS.format(4))))) == [("wrong-points", 5)]


def test_a_loss_on_time_gives_the_match_at_any_score():
    match = match_of(transcript(game(OPENING + " | Wins 1 point and the match"), length=7))
    assert match.winner == 1
    assert match.score == (0, 1)
    assert faults(match) == [("unfinished", 5)]


@pytest.mark.parametrize(
    ("results", "scores", "line"),
    [
        ((1, 1, 1), (0, 2, 2), 8),  # a typo in one score line
        ((1, 1, 1), (1, 1, 2), 3),  # even in the first
        ((2, 1, 1), (0, 1, 2), 5),  # a typo in a resigned game's result
    ],
)
def test_later_score_lines_tell_which_number_is_wrong(results, scores, line):
    games = [game(LEFT_GETS.format(results[n]), n + 1, (scores[n], 0)) for n in range(3)]
    match = match_of(transcript(*games))
    assert [at for _, at in faults(match)] == [line]
    assert match.score == (3, 0)


def test_a_wrong_result_that_the_players_carried_on_with_is_one_error():
    first = game(LEFT_CASHES.replace("Wins 1", "Wins 2"))
    match = match_of(transcript(first, game(LEFT_CASHES, 2, (2, 0)), game(LEFT_CASHES, 3, (3, 0))))
    assert faults(match) == [("wrong-points", 6)]
    assert match.score == (3, 0)


def test_a_result_in_the_wrong_column_is_a_warning_if_the_next_score_agrees():
    first = game(OPENING + "Doubles => 2 | Drops\n | Wins 1 point")
    assert faults(match_of(transcript(first, game(LEFT_CASHES, 2, (1, 0))))) == [
        ("result-column", 6)
    ]


@pytest.mark.parametrize(
    ("first", "line", "last", "fault"),
    [
        (3, 2, 1, ("wrong-points", 5)),  # as written, the match would be over
        (1, 2, 1, ("wrong-points", 5)),  # as written, it would never end
        (2, 1, 1, ("wrong-score", 8)),
    ],
)
def test_the_last_game_tells_whether_its_score_line_or_the_result_before_is_wrong(
    first, line, last, fault
):
    games = game(LEFT_GETS.format(first)), game(LEFT_GETS.format(last), 2, (line, 0))
    match = match_of(transcript(*games, length=3))
    assert faults(match) == [fault]
    assert match.score == (3, 0)


@pytest.mark.parametrize(("line", "fault"), [(1, 6), (2, 5)])
def test_losses_must_agree_with_the_result(line, fault):
    first = game(OPENING + " | Losses 1 point\n      Wins 2 point")
    match = match_of(transcript(first, game(LEFT_CASHES, 2, (line, 0))))
    assert faults(match) == [("wrong-points", fault)]
    assert match.score == (line + 1, 0)


@pytest.mark.parametrize("ending", ["Resigns Match | Wins 1 point", "Resigns match |"])
@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
def test_a_resigned_match_keeps_its_winner_in_every_format(ending, target):
    match = match_of(transcript(game(OPENING + ending), length=7))
    assert match.valid
    assert match.winner == 1
    assert match_of(converted(match, target)).winner == 1


@pytest.mark.parametrize(
    ("word", "fault", "winner"),
    [("Losses 1 point", "wrong-winner", 0), ("Resigns", "unclear-winner", None)],
)
def test_a_win_in_the_column_of_the_player_who_resigned(word, fault, winner):
    match = match_of(transcript(game(f"31: 8/5 6/5 | {word}\n | Wins 1 point"), length=1))
    assert faults(match) == [(fault, 5)]
    assert match.winner == winner


def test_losses_at_the_margin_is_either_players():
    assert (
        faults(match_of(transcript(game(OPENING + " Losses 1 point\n\n      Wins 1 point")))) == []
    )


@pytest.mark.parametrize(
    ("result", "fault"),
    [("Wins 2 points", []), ("Wins 1 point", ["wrong-points"]), ("", ["missing-result"])],
)
def test_a_resignation_that_names_its_size(result, fault):
    match = match_of(transcript(game(f"{OPENING}Resigns gammon | {result}")))
    assert [code for code, _ in faults(match)] == fault
    assert match.score == (0, 2)
