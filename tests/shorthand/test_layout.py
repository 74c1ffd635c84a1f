"""How notes are laid out, and what they say of names, endings, scores and rulings."""

import pytest

from tests.helpers import errors, faults, matches_of
from tests.shorthand.reading import HEADING, moves, read, the_error


@pytest.mark.parametrize(
    "notes",
    [
        "31 5   42 4\n65 13   61 7",
        "1) 31: 5   42: 4\n2) 65: 13   61: 7",
        "1. 31 5 42 4\n2. 65 13 61 7",
        "1\t31 5\t42 4\n2\t65 13\t61 7",
        "31 5 | 42 4\n65 13 | 61 7",
        "31 5, 42 4, 65 13, 61 7",
        "Ann: 31 5  Bob: 42 4\nAnn: 65 13  Bob: 61 7",
        "8/5 6/5    8/4 6/4\n24/13    13/7 8/7",
        "1) 31 5\n2) 42 4\n3) 65 13\n4) 61 7",
        "Game 1\nAnn : 0   Bob : 0\n1) 31: 8/5 6/5    8/4 6/4\n2) 65: 24/13    61: 13/7 8/7",
        "Game 1\nAnn : 0   Bob : 0\n1) 31: 8/5 6/5\n2) 42: 8/4 6/4\n3) 65: 24/13\n4) 61: 13/7 8/7",
        "Ann      Bob\n31 5     42 4\n65 13    61 7",
    ],
)
def test_layouts(notes):
    assert moves(read(notes)) == ["A 31: 8/5 6/5", "B 42: 8/4 6/4", "A 65: 24/13", "B 61: 13/7 8/7"]


@pytest.mark.parametrize(
    "notes",
    [
        "Bob: 31 5\n42 4\n65 13",
        "Bob: 31 5   42 4\n65 13",
        "1)         31 5\n2) 42 4    65 13",
        "\t31 5\n42 4\t65 13",
        "1) ...  31 5\n2) 42 4    65 13",
        "-  31 5\n42 4    65 13",
    ],
)
def test_the_second_player_opens(notes):
    assert moves(read(notes)) == ["B 31: 8/5 6/5", "A 42: 8/4 6/4", "B 65: 24/13"]


def test_a_number_that_is_a_roll_or_a_point_goes_by_the_board():
    assert moves(read("43 21 9 21 11 23".replace("43", "34") + "\n65 13 42 4"))[:2] == [
        "A 34: 24/21 13/9",
        "B 21: 24/23 13/11",
    ]


@pytest.mark.parametrize(
    ("ending", "score"),
    [
        *(
            (text, (1, 0))
            for text in ("D/P", "D\nP", "d p", "DP", "double, pass", "Doubles => 2\nDrops")
        ),
        *(
            (text, (1, 0))
            for text in ("Ann: D\nBob: P", "Ann doubles to 2, Bob drops", "D-P", "D / P")
        ),
        ("D/D", (1, 0)),
        ("D/P\nAnn wins 1 point", (1, 0)),
        ("D/P\nWins 1 point", (1, 0)),
        ("D/P\n1-0", (1, 0)),
        ("D/P\nScore: 1-0", (1, 0)),
        ("D/P\nAnn 1 Bob 0", (1, 0)),
        ("D/P\nBob 0 - Ann 1", (1, 0)),
        ("D/P\nAnn leads 1-0", (1, 0)),
        ("D/T\n65 13\nD/P", (0, 2)),
        ("D/T\n65 13\nR/P", (0, 2)),
        ("Bob resigns", (1, 0)),
        ("resigns", (0, 1)),
        ("resigns gammon\nAnn wins", (2, 0)),
        ("65\nAnn resigns", (0, 1)),
        ("65 ??\nresigns", (0, 1)),
        ("D/T\nBob resigns gammon", (4, 0)),
        ("D/T\nBob resigns a backgammon", (6, 0)),
        ("D/T\nBob resigns (gammon)", (4, 0)),
        ("D/T\nBob: resigns 4 points", (4, 0)),
        ("D/T\nBob resigns\nAnn wins 4 points", (4, 0)),
        ("D/T\nAnn wins a gammon", (4, 0)),
        ("D/T\nAnn wins 2", (2, 0)),
        ("D\nBob resigns", (1, 0)),
        ("Bob resigns the match", (7, 0)),
    ],
)
def test_endings(ending, score):
    match = read(f"31 5\n42 4\n{ending}")
    assert (errors(match), match.score, len(match.games)) == ([], score, 1)


@pytest.mark.parametrize(("cube", "points"), [("D/B", 4), ("D\nbeaver\nT", 4), ("D/B/R", 8)])
def test_beavers_in_a_money_session(cube, points):
    match = read(f"31 5\n42 4\n{cube}\n65 13\nBob resigns", "Money session\nAnn v Bob\n")
    assert (match.diagnostics, match.score) == ([], (points, 0))


def test_options_reach_the_results_that_are_worked_out():
    match = read("31 5\nBob resigns gammon", "Money\nAnn v Bob\n", jacoby=True)
    assert (match.diagnostics, match.score) == ([], (1, 0))


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ("Ann wins 2 points", "wrong-points"),
        ("Bob wins 1 point", "wrong-winner"),
        ("Bob wins", "wrong-winner"),
        ("Ann wins a gammon", "wrong-points"),
        ("Final score: 2-0", "wrong-score"),
        ("Game 2 (Ann 0, Bob 1)\n31 5", "wrong-score"),
        ("Game 2 (Crawford)\n31 5", "wrong-crawford"),
        ("65 20 20\nGame 2\n31 5", "play-after-game"),
    ],
)
def test_what_is_stated_is_checked(claim, code):
    assert errors(read(f"31 5\n42 4\nD/P\n{claim}")) == [(code, 6)]


def test_games_scores_and_crawford_follow_from_the_moves():
    game = "31 5\n42 4\nD/P\n"
    match = read(
        game * 2 + "31 5\nAnn resigns\nBob: 31 5\n42 4\nD/T\n65 13", "3 point match\nAnn v Bob\n"
    )
    assert [(each.start_score, each.crawford) for each in match.games[2:]] == [
        ((2, 0), True),
        ((2, 1), False),
    ]
    assert [code for code, _ in faults(match)] == ["unfinished"]
    assert errors(read(game * 3, "3 point match\nAnn v Bob\n")) == [("crawford-double", 11)]


@pytest.mark.parametrize(
    "heading",
    [
        "Club night, 12 March\n7 point match\nAnn Lee v Bob\n",
        "Ann Lee vs. Bob\n7pt match\n12-3-2024\nGame 1\n",
        "Ann Lee v Bob, 7-point match\n",
        "Final: Ann Lee versus Bob\nMatch to 7\n",
        '[Player 1 "Ann Lee"]\n[Player 2 "Bob"]\n7 point match\n',
        "7 point match\nGame 1\nAnn Lee : 0    Bob : 0\n",
        "7 point match\nGame 1\nAnn Lee v Bob\n",
        "7 point match\nAnn Lee - Bob\n",
        "Ann Lee vs. Bob, 7 points\n",
        "Ann Lee v Bob (7 pts)\n",
        "Ann Lee v Bob\n7 pts\n",
        "7 point match\nWhite: Ann Lee\nBlack: Bob\n",
        "Player 1: Ann Lee\nPlayer 2: Bob\n7 point match\n",
        "7 point match\nAnn Lee v Bob\n12 march\n",
        "Leeds v York\n7 point match\nAnn Lee v Bob\n",
    ],
)
def test_headings(heading):
    match = read("Bob: 31 5\nAnn: 42 4\nD/P", heading)
    assert (errors(match), match.players, match.length, match.score) == (
        [],
        ("Ann Lee", "Bob"),
        7,
        (0, 1),
    )


def test_points_in_a_title_or_under_a_game_are_not_the_length():
    match = read("31 5\nD/P\nAnn wins\n1 point\nGame 2\n42 4", f"League, 2 points\n{HEADING}")
    assert (match.length, len(match.games)) == (7, 2)


def test_a_ruled_line_between_games_is_no_turn():
    assert moves(read("31 5\nD/P\n-----\n42 4"), 1) == ["A 42: 8/4 6/4"]


def test_a_score_that_looks_like_two_rolls():
    match = read("Game 9\nAnn 12  Bob 11\n31 5\nD/P", "15 point match\nAnn v Bob\n")
    assert (errors(match), match.score) == ([], (12, 12))


@pytest.mark.parametrize(
    ("heading", "players"),
    [
        ("Raccoon v mi\nGame 1\nRaccoon 0 - mi 0", ("Raccoon", "mi")),
        ("Game 1\nAnn : 0        : 0", ("Ann", "")),
        ("Game 1\n  : 0      Bob : 0", ("", "Bob")),
    ],
)
def test_awkward_names(heading, players):
    match = read("31 5\nD/P", f"3 point match\n{heading}\n")
    assert (errors(match), match.players, match.score) == ([], players, (0, 1))


def test_names_may_come_from_the_turns_alone():
    assert read("Zoë: 31 5\nbob77: 42 4\nD/P", "7 point match\n").players == ("Zoë", "bob77")


def test_one_file_can_hold_several_matches():
    text = "1 point match\nAnn v Bob\n31 5\nBob resigns\n\nCy v Di\n1 point match\n31 5\nCy resigns"
    found = [(each.players, each.score) for each in matches_of(text, shorthand=True)]
    assert found == [(("Ann", "Bob"), (1, 0)), (("Cy", "Di"), (0, 1))]


def test_remarks_stay_with_their_moves():
    match = read("31 5 ; book\n42 4\n# slow\nD/P", "; at the club\n" + HEADING)
    assert (match.record.comments, match.record.games[0].comments) == (
        ["at the club"],
        [(1, "book"), (2, "slow")],
    )


def test_an_illegal_play_can_stand():
    match = read("31 5\n42 8/5 6/4\n; stands\n65 13")
    assert (errors(match), faults(match)[0]) == ([], ("illegal-play", 4))


def test_a_ruling_does_not_let_a_turn_stand_that_cannot_be_followed():
    assert errors(read("31 5\n42 17\n; stands\n65 13")) == [("illegal-play", 4)]


def test_notes_have_a_format_of_their_own():
    assert read("31 5").record.format == "shorthand"


@pytest.mark.parametrize("games", ["Game {}\n", ""])
@pytest.mark.parametrize(
    ("typo", "code", "column", "words"),
    [
        ("42 4 5", "illegal-play", 1, "42 cannot play 7/5: there is no checker on the 7-point"),
        ("42 17", "illegal-play", 1, 'no legal play of Bob\'s fits "42 17"'),
        ("42 8/5 6/4", "illegal-play", 1, "42 cannot play 8/5: it needs a 3"),
        ("42", "false-dance", 1, "Bob must play 42"),
        ("42 4q", "unreadable", 4, '"4q" is not a roll, a step'),
        ("42 29 4", "unreadable", 4, '"29" is not on the board'),
        ("47 4", "unreadable", 1, '"47" is not a roll'),
        ("Rob: 42 4", "unreadable", 1, '"Rob" is not the name of either player'),
        ("Ann: 42 4", "out-of-turn", 6, "a turn by Bob is missing"),
    ],
)
def test_one_bad_line_is_one_error_and_later_games_are_read(typo, code, column, words, games):
    first, second = (games.format(number) for number in (1, 2))
    match = read(f"{first}31 5\n{typo}\n65 13\n61 7\nD/P\n{second}31 5\n42 4\nD/P")
    *place, message = the_error(match)
    assert place == [code, 4 + bool(games), column]
    assert words in message
    assert [str(move) for move in match.games[1].moves][:2] == ["31: 8/5 6/5", "42: 8/4 6/4"]
