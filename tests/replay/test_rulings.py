"""One test for each rule of the cube and the score."""

import pytest

from bganalyze.diagnostics import Code
from tests.helpers import SAMPLES, converted, errors, faults, game, match_of, transcript

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
LEFT_CASHES = OPENING + "Doubles => 2 | Drops\n      Wins 1 point"
RIGHT_CASHES = "31: 8/5 6/5 | Doubles => 2\nDrops | Wins 1 point"
LEFT_GETS = OPENING + "      Wins {} points"
RIGHT_GETS = OPENING + " | Wins {} points"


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


BROKEN_TWICE = (
    "31: 8/5 6/5 | 42: 8/5 6/4\n{}65: 24/13 | 21: 4/2 4/3\nDoubles => 2 | Drops\n      Wins 1 point"
)


def test_a_game_that_breaks_again_is_unverified_but_scored_and_the_next_is_checked():
    match = match_of(
        transcript(
            game(BROKEN_TWICE.format("")), game("33: 8/5(2) 6/3(2) |\n | Wins 1 point", 2, (1, 0))
        )
    )
    assert faults(match) == [("illegal-play", 4), ("opening-double", 11)]
    assert match.score == (1, 1)
    assert not match.games[0].verified
    assert match.games[0].trusted_moves == 0


@pytest.mark.parametrize("comment", ["; stands", "; Stands: the director ruled", "# stands."])
def test_a_comment_lets_a_play_stand_and_the_game_is_checked_on_from_there(comment):
    match = match_of(transcript(game(BROKEN_TWICE.format(comment + "\n"))))
    assert [(d.severity, d.line) for d in match.diagnostics] == [("warning", 4), ("error", 6)]


def test_a_boxed_remark_declares_an_illegal_play_by_its_row():
    box = "; +------------------+\n; | Game 1, Move 1:  |\n; | an illegal play  |\n"
    text = box + (SAMPLES / "broken/illegal-play.mat").read_text()
    assert match_of(text).valid
    assert not match_of(text.replace("Move 1", "Move 2")).valid


def test_a_remark_that_only_starts_with_the_word_is_no_ruling():
    assert not match_of(transcript(game("42: 8/5 6/4 |\n; stands to lose\n | Wins 1 point"))).valid


@pytest.mark.parametrize(
    ("board", "cell", "message"),
    [
        (None, "42: 8/5 6/4", "42 cannot play 8/5: it needs a 3"),
        (None, "51: 24/19 6/5", "51 cannot play 24/19: the 19-point is blocked"),
        (None, "61: 8/7", "61 is not fully played: a 6 could also be played: 24/18"),
        (None, "21: 7/5 6/5", "21 cannot play 7/5: there is no checker on the 7-point"),
        (None, "21: 6/8 6/5", "21 cannot play 6/8: it moves backwards"),
        (None, "65: 13/7 13/7", "65 cannot play 13/7: the 6 is already played"),
        (
            None,
            "65: 6/off 13/8",
            "65 cannot play 6/off: the checker on the 24-point is not home yet",
        ),
        (
            "------B---------------b--A",
            "21: 6/4 6/5",
            "21 cannot play 6/4: the checker on the bar must enter first",
        ),
        (
            "------------------bb----A-",
            "65: 24/13",
            "65 cannot play 24/13: the 18-point and the 19-point on the way are blocked",
        ),
        (
            "-Nb----------A------------",
            "65: 13/8",
            "65 cannot play 13/8: only one die can be played, so the larger: 13/7",
        ),
        (
            "-M--b---------A---b---A---",
            "64: 14/8",
            "64 cannot play 14/8: more of the roll can be played, as in 22/12",
        ),
        (
            "--B--B----------------b---",
            "65: 2/off(2)",
            "65 cannot play 2/off: a 5 must be played from the 5-point first",
        ),
    ],
)
def test_why_a_play_is_illegal(board, cell, message):
    setup = f"; Set Pos={board}/0\n" if board else ""
    assert match_of(transcript(game(f"{setup}{cell} |"))).diagnostics[0].message == message


def test_a_star_repeated_on_the_second_checker_is_a_habit():
    rows = "; Set Pos=-a----B---------------b---/0\n55: 6/1* 6/1* 1/off(2) |\n      Wins 1 point"
    assert faults(match_of(transcript(game(rows)))) == []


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


@pytest.mark.parametrize("ending", ["Resigns Match | Wins 1 point", "Resigns match |"])
@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
def test_a_resigned_match_keeps_its_winner_in_every_format(ending, target):
    match = match_of(transcript(game(OPENING + ending), length=7))
    assert match.valid
    assert match.winner == 1
    assert match_of(converted(match, target)).winner == 1


@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
def test_an_illegal_play_that_stood_may_end_the_game(target):
    rows = "; Set Pos=------A---------------b---/0\n21: 6/off |\n; stands\n      Wins 1 point"
    copy = match_of(converted(match_of(transcript(game(rows))), target))
    assert copy.valid
    assert copy.games[0].ending == "played-out"


@pytest.mark.parametrize(
    "remark",
    [
        "; Game 1, Move 1 looks illegal to me\n",
        "; | Game 1, Move 1 is not illegal |\n",
        "; | Game 1, Move 1: slow play |\n; | Game 2, Move 1: illegal play |\n",
    ],
)
def test_other_remarks_about_a_move_declare_nothing(remark):
    assert not match_of(remark + (SAMPLES / "broken/illegal-play.mat").read_text()).valid


@pytest.mark.parametrize(
    ("word", "fault", "winner"),
    [("Losses 1 point", "wrong-winner", 0), ("Resigns", "unclear-winner", 1)],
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


def test_a_pass_typed_for_a_take_is_one_error():
    rows = OPENING + "Doubles => 2 | Drops\n65: 24/13 | 65: 24/13\n | Wins 2 points"
    match = match_of(transcript(game(rows)))
    assert faults(match) == [("play-after-game", 6)]
    assert match.score == (0, 2)
