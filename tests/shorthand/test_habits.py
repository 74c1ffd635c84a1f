"""Each habit of shorthand, with the move that it must give or the error that it must earn."""

import pytest

from bganalyze.notation.xgid import write_board
from bganalyze.rules.position import Position, side_with
from tests.helpers import errors, faults, match_of, matches_of

HEADING = "7 point match\nAnn v Bob\n"  # so the first turn is on line 3


def read(notes, heading=HEADING, **options):
    return match_of(heading + notes, shorthand=True, **options)


def set_up(ann, bob):
    """A line of its own, so the first turn is on line 4."""
    return f"; Set Pos={write_board(Position(side_with(ann), side_with(bob)))}/0\n"


def moves(match, game=0):
    assert errors(match) == []
    return [f"{match.players[move.seat][0]} {move}" for move in match.games[game].moves]


def the_error(match):
    [error] = match.errors
    return error.code.value, error.line, error.column, error.message


@pytest.mark.parametrize(
    "turn",
    [
        *("31 8/5 6/5", "31: 8/5 6/5", "3-1: 8-5 6-5", "3-1 8-5 6-5", "31:8/5,6/5", "8/5 6/5"),
        *("8-5 6-5", "6-5 8-5", "31 5 5", "31 5", "31 5(2)", "31 5pt", "31: 5 PT", "5pt", "315"),
        *("3155", "??: 8/5 6/5", "31 8/5 5", "31\t8/5 6/5", "31 - 8/5 6/5", "31   5 5", "31 5!"),
        *("1) 31 5", "1. 31 5", "1 31 5", "1: 31 5", "Ann: 31 5", "ANN 31 5", "A: 31 5", "31 5?"),
        *("31 5 ; good", "31 5 # good", "31 5 (the book play)", "31 5 // good", "Ann:\n31 5"),
        *("31 8\u20135 6\u20135", "31 8 / 5 6 / 5", "Game 1: 31 5", "Game 1\nAnn starts\n31 5"),
    ],
)
def test_ways_to_make_the_five_point(turn):
    assert moves(read(f"{turn}\n42 4")) == ["A 31: 8/5 6/5", "B 42: 8/4 6/4"]


@pytest.mark.parametrize(
    ("turn", "play"),
    [
        ("43 20 10", "43: 24/20 13/10"),
        ("34 10 20", "34: 24/20 13/10"),
        ("43 10 20", "43: 24/20 13/10"),
        ("432010", "43: 24/20 13/10"),
        ("65 13", "65: 24/13"),
        ("65 18 13", "65: 24/13"),
        ("21 11 23", "21: 24/23 13/11"),
        ("24/13", "65: 24/13"),
        ("44 20 20 9 9", "44: 24/20(2) 13/9(2)"),
        ("44 20(2) 9(2)", "44: 24/20(2) 13/9(2)"),
        ("44 5(2)", "44: 13/5(2)"),
        ("44 5", "44: 13/5(2)"),
        ("33 5pt 3pt", "33: 8/5(2) 6/3(2)"),
        ("61 bar point", "61: 13/7 8/7"),
        ("61 barpt", "61: 13/7 8/7"),
        ("66 18 7", "66: 24/18(2) 13/7(2)"),
        ("22 13/11(2) 4pt", "22: 13/11(2) 6/4(2)"),
    ],
)
def test_landing_points(turn, play):
    assert moves(read(f"42 4\n{turn}" if turn[:2] == "66" else f"53 3\n{turn}"))[1] == f"B {play}"


def test_the_order_of_the_dice_gives_each_point_its_die():
    board = set_up({9: 1, 8: 1, 7: 1, 6: 1}, {6: 2})
    assert moves(read(f"{board}31 5 6")) == ["A 31: 8/5 7/6"]
    assert moves(read(f"{board}13 5 6")) == ["A 13: 9/5"]


@pytest.mark.parametrize(
    "turn",
    ["b/22x 13/9", "bar-22* 13-9", "25/22 13/9", "b22 9", "22x 9", "bx22 9", "22 9", "bar 22 13/9"],
)
def test_entering_with_a_hit(turn):
    board = set_up({25: 1, 13: 2}, {3: 1, 6: 2})
    match = read(f"{board}34 {turn}")
    assert moves(match) == ["A 34: bar/22* 13/9"]
    assert [code for code, _ in faults(match)] == ["unfinished"]


@pytest.mark.parametrize(
    "turn",
    ["65 o o", "65 off off", "65 0 0", "65 o(2)", "65 o", "6500", "65oo", "6/o 5/0", "6-off 5-off"],
)
def test_bearing_off(turn):
    assert (
        moves(read(f"{set_up({6: 1, 5: 1, 1: 3}, {6: 2})}{turn}\n21 4 5"))[0] == "A 65: 6/off 5/off"
    )


def test_a_marked_hit_with_no_blot_is_a_warning():
    assert faults(read("31 5x"))[0] == ("false-hit", 3)


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ("43 9 21\n61 7\n31 5", '"31 5" could be 9/5 or 8/5 6/5; write the one that was played'),
        ("31 5\n42 4\n13/8", '"13/8" can be played with 32 or 41; write the dice'),
    ],
)
def test_what_fits_two_plays_names_both(notes, message):
    assert the_error(read(notes)) == ("ambiguous-play", 5, 1, message)


def test_a_play_without_dice_hits_no_blot_that_it_does_not_name():
    board = set_up({8: 2, 6: 2}, {18: 1, 6: 2})  # 11 could play 8/7*/5 6/5
    assert moves(read(f"{board}Bob: 21 4 5\n8/5 6/5"))[1] == "A 31: 8/5 6/5"


def test_a_play_without_dice_has_no_more_steps_than_its_roll_has_dice():
    assert moves(read("42 4\n8/7 8/7 7/6 6/5"))[1].startswith("B 11:")


@pytest.mark.parametrize("turn", ["3,1 8/5 6/5", "3 1 8/5 6/5", "61 bar", "31 FIVE", "e1 8/5 6/5"])
def test_a_mistyped_first_turn_is_not_taken_for_a_title(turn):
    assert errors(read(f"{turn}\n42 4\n65 13")) == [("unreadable", 3)]


def test_a_dash_that_can_be_a_roll_or_a_step():
    board = set_up({13: 1, 8: 2, 4: 1}, {13: 1, 6: 2})
    assert moves(read(f"{board}4-2 8-6 8-4")) == ["A 42: 8/6 8/4"]
    after_implied_dice = read(f"{board}Bob: 13-7 6-1\n4-2 8-6 8-4")
    assert the_error(after_implied_dice)[:2] == ("ambiguous-play", 5)


def test_a_last_point_with_a_blot_on_the_way_is_ambiguous_until_the_hit_is_marked():
    board = set_up({24: 1, 6: 2}, {7: 1, 4: 2})
    assert "24/18* 18/13 or 24/13" in the_error(read(f"{board}65 13"))[3]
    assert moves(read(f"{board}65 13x")) == ["A 65: 24/18* 18/13"]
    assert moves(read(f"{board}65 24/13")) == ["A 65: 24/13"]


class TestDances:
    closed = set_up({25: 1, 3: 2}, {13: 3} | dict.fromkeys(range(1, 7), 2)) + "Bob: 21 11 12\n"
    on_the_bar = set_up({25: 1, 3: 2}, {13: 3, 6: 2, 5: 2}) + "Bob: 21 11 12\n"

    @pytest.mark.parametrize(
        "dance", ["64", "64:", "6-4", "64 fan", "64: Cannot Move", "64 -", "64 NM"]
    )
    def test_the_dice_alone(self, dance):
        match = read(f"{self.closed}{dance}\n43 7 9")
        assert moves(match)[1:] == ["A 64: no play", "B 43: 12/9 11/7"]
        assert [code for code, _ in faults(match)] == ["unfinished"]

    @pytest.mark.parametrize("board", [closed, on_the_bar])
    @pytest.mark.parametrize("dance", ["", "??", "Ann: ??", "??:", "dance", "-"])
    def test_an_unknown_roll_is_supplied_and_the_user_is_told(self, board, dance):
        match = read(f"{board}{dance}\n43 7 9")
        assert moves(match)[1:] == ["A 65: no play", "B 43: 12/9 11/7"]
        assert "65 stands in for it" in match.diagnostics[0].message

    def test_a_dance_that_no_roll_allows(self):
        assert the_error(read("31 5\n??\n42 4"))[:2] == ("false-dance", 4)

    def test_a_double_after_an_omitted_turn_is_not_the_closed_out_players(self):
        assert read(f"{self.closed}D/P").score == (0, 1)
        assert read(f"{self.closed}Ann: D/P").score == (1, 0)

    both_on_the_bar = set_up({25: 1, 8: 2}, {25: 1, 8: 2, 7: 1, 6: 2, 5: 2})

    def test_later_turns_show_whose_a_turn_was(self):
        notes = f"{self.both_on_the_bar}Bob: 21 23 6\n"  # Ann may now dance, or play 43 21 5
        assert moves(read(f"{notes}41 21 7\n21 21 7"))[1] == "A 41: bar/21 8/7"
        assert moves(read(f"{notes}41 19 7\nAnn: 21 23 7"))[1:3] == [
            "A 65: no play",
            "B 41: 23/19 8/7",
        ]

    def test_two_readings_that_both_last_are_ambiguous(self):
        code, line, _, message = the_error(read(f"{self.on_the_bar}43 7 9\nD/P"))
        assert (code, line) == ("ambiguous-play", 6)
        assert "Ann's double or Bob's double" in message

    hit = set_up({20: 1, 3: 2}, {8: 3, 6: 2}) + "Bob: 31 5x\n"

    def test_a_pass_that_an_omitted_dance_would_give_to_the_other_player_is_pointed_out(self):
        assert faults(read(f"{self.hit}D/P"))[0] == ("unclear-winner", 5)

    @pytest.mark.parametrize(
        "ending", ["Ann: D/P", "D/P\nAnn wins", "D/P\n1-0", "D/P\nScore 1-0", "55\nD/P"]
    )
    def test_a_name_a_result_a_score_or_a_written_dance_settles_who_passed(self, ending):
        assert [code for code, _ in faults(read(self.hit + ending))] == ["unfinished"]

    def test_a_last_turn_that_every_roll_wins_may_be_left_out(self):
        match = read(f"{set_up({1: 4}, {6: 5})}21\n65 o 1\nGame 2\n31 5")
        assert (errors(match), match.score) == ([], (1, 0))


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
