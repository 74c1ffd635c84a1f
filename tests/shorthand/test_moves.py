"""Each way to type a turn, with the move that it must give or the error that it must earn."""

import pytest

from tests.helpers import converted, errors, faults, match_of
from tests.shorthand.reading import moves, read, set_up, the_error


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


@pytest.mark.parametrize(
    "turn",
    [
        *("13/11(2) 6/4x2", "13/11x2 6/4x2", "13/11 x2 6/4 x2", "13/11 x 2 6/4 X 2", "11x2 4x2"),
        *("13-11\u00d72 6-4\u00d72", "13/11*2 6/4*2", "13/11(x2) 6/4(2x)", "6/4x2, 13/11x2"),
    ],
)
def test_x2_is_two_checkers_where_it_can_hit_nothing(turn):
    assert moves(read(f"31 5\n22 {turn}"))[1] == "B 22: 13/11(2) 6/4(2)"


@pytest.mark.parametrize(
    ("ann", "bob", "turn", "play"),
    [
        ({13: 2, 8: 2}, {6: 2}, "33 13/10x2 8/5x2", "33: 13/10(2) 8/5(2)"),
        ({13: 2, 8: 2}, {15: 1, 6: 2}, "33 13/10*x2 8/5x2", "33: 13/10*(2) 8/5(2)"),
        ({6: 2, 5: 4}, {6: 2}, "55 5/ox2 6/1x2", "55: 6/1(2) 5/off(2)"),
        ({8: 2, 6: 2}, {21: 1, 6: 2}, "31 8/5x4", "31: 8/4*"),
        ({8: 2, 6: 2}, {21: 1, 6: 2}, "42 8x4 6x4", "42: 8/4* 6/4"),
        ({8: 2, 6: 2}, {21: 1, 6: 2}, "8x4 8/6", "42: 8/6 8/4*"),
    ],
)
def test_the_board_shows_whether_an_x_repeats_or_hits(ann, bob, turn, play):
    assert moves(read(set_up(ann, bob) + turn)) == [f"A {play}"]


@pytest.mark.parametrize(("blot", "hit"), [(23, "6/2*"), (21, "6/4* 4/2")])
def test_an_x_that_may_repeat_or_hit_is_an_error_with_both_readings(blot, hit):
    board = set_up({13: 2, 6: 3}, {blot: 1, 6: 2})
    code, line, _, message = the_error(read(f"{board}22 13/11(2) 6/4x2"))
    assert (code, line) == ("ambiguous-play", 4)
    assert f"(2) or 13/11(2) {hit};" in message


def test_a_pass_with_no_double_and_no_name_gives_nobody_the_game():
    assert errors(read("31 5\n42 4\nP")) == [("answer-without-double", 5)]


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


def test_an_unclear_play_is_still_an_error_when_a_typo_follows_it():
    match = read("43 9 21\n61 7\n31 5\n42 4q\n65 13")
    assert errors(match) == [("ambiguous-play", 5), ("unreadable", 6)]


def test_a_play_without_dice_is_read_as_a_die_for_each_step():
    assert moves(read("42 4\n8/5 6/5"))[1] == "B 31: 8/5 6/5"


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
        assert match_of(converted(match, "mat")).games[0].moves[1].written.is_stand_in

    def test_a_dance_that_no_roll_allows(self):
        assert the_error(read("31 5\n??\n42 4"))[:2] == ("false-dance", 4)

    def test_a_player_who_is_closed_out_may_still_double(self):
        assert "Ann's double or Bob's double" in the_error(read(f"{self.closed}D/P"))[3]
        assert read(f"{self.closed}Ann: D/P").score == (1, 0)
        assert read(f"{self.closed}Bob: D/P").score == (0, 1)
        assert read(f"{self.closed}64\n43 7 9\nD/P").score == (1, 0)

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

    @pytest.mark.parametrize(
        ("ending", "readings"),
        [
            ("D/P", "Ann's double or Bob's double"),
            ("D/T", "Ann's double or Bob's double"),
            ("D/P\nWins 1 point", "Ann's double or Bob's double"),
            ("D/P\nGame 2\n31 5", "Ann's double or Bob's double"),
            ("resigns", "Ann's resignation or Bob's resignation"),
            ("Wins 1 point", "Ann's win or Bob's win"),
        ],
    )
    def test_an_ending_that_could_be_either_players_is_an_error(self, ending, readings):
        code, line, _, message = the_error(read(self.hit + ending))
        assert (code, line, readings in message) == ("ambiguous-play", 5, True)

    @pytest.mark.parametrize(
        ("ending", "score"),
        [
            *((text, (1, 0)) for text in ("Ann: D/P", "D/P\nAnn wins", "D/P\n1-0", "D\nBob: P")),
            *((text, (0, 1)) for text in ("Bob: D/P", "D/P\nBob wins", "D\nAnn: P", "55\nD/P")),
            ("D/P\nScore 0-1", (0, 1)),
            ("D/P\nGame 2\nAnn 0 Bob 1\n31 5", (0, 1)),
            ("resigns\nAnn 1 Bob 0", (1, 0)),
            ("Wins 1 point\nGame 2\nAnn 0 Bob 1\n31 5", (0, 1)),
            ("D/P\n31 5\nBob resigns\nFinal score 2-0", (2, 0)),
            ("D/P\n62 18 11\n61 7\n66\nAnn resigns", (1, 1)),
        ],
    )
    def test_a_name_a_result_a_score_or_a_written_dance_settles_it(self, ending, score):
        match = read(self.hit + ending)
        assert (errors(match), match.score) == ([], score)

    def test_a_final_score_does_not_settle_two_doubts_that_cancel_out(self):
        game = "{}: 62 18 11\n61 7\nD/P\n"
        match = read(game.format("Ann") + game.format("Bob") + "Final score: Ann 1, Bob 1")
        assert errors(match) == [("ambiguous-play", 5), ("ambiguous-play", 8)]

    def test_a_reading_that_ends_the_game_before_its_last_turn_is_no_rival(self):
        notes = set_up({25: 1, 6: 2}, {1: 4}) + "Bob: 65\n11\n21 o o"  # 11 could win for Bob
        assert moves(read(notes))[1] == "A 11: no play"

    def test_a_last_turn_that_every_roll_wins_may_be_left_out(self):
        match = read(f"{set_up({1: 4}, {6: 5})}21\n65 o 1\nGame 2\n31 5")
        assert (errors(match), match.score) == ([], (1, 0))
