"""Why a play is illegal, and the comments that let one stand."""

import pytest

from tests.helpers import SAMPLES, converted, faults, game, match_of, transcript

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
