import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from tests import fuzzing
from tests.formats import xg_files
from tests.helpers import SAMPLES, converted, game, match_of, transcript

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
WON = game(OPENING + "      Wins 1 point")
DECLARED = converted(match_of(SAMPLES / "broken/declared-illegal-play.mat"), "sgf")
ONCE_RAISED = {
    "a garbled cell straight after a set position": (
        (SAMPLES / "broken/ambiguous-route.mat").read_text().replace("65: 24/13", "65: 24/13]"),
        False,
    ),
    "two games with one number": (transcript(WON, " Game 1\n      Wins 1 point\n Game 1\n"), True),
    "a declined resignation after a roll with no play": (
        transcript(game("31: 8/5 6/5 | 42:\nResigns |\n65: 24/13 |")),
        False,
    ),
    "a beaver written as a double, with a wrong value": (
        transcript(game(OPENING + "Doubles => 2 | Doubles => 8\nTakes |\n65: 24/13 |")),
        False,
    ),
    "a long name over a game of one play": (
        (SAMPLES / "broken/result-column.mat").read_text().replace("Ann :", "Ann" * 12 + " :"),
        True,
    ),
    "a tag with an endless name": (DECLARED.replace("[Jacoby", "[" + "x" * 5000), True),
    "a line break in a name, in an illegal-play record": (DECLARED.replace("Ann", "\nAnn"), True),
}


@pytest.mark.parametrize(
    "reader", ["text", "sgf", "json", "xg", "bgf", "zip", "id", "position", "csv", "xlsx", "event"]
)
def test_damaged_input_is_read_or_refused_but_never_raises(reader):
    verdicts = set()

    @settings(max_examples=150)
    @given(st.randoms(use_true_random=True))
    def try_one(rng):
        data = fuzzing.damaged(reader, rng)
        note(repr(data))
        verdicts.add(fuzzing.is_accepted(reader, data))

    try_one()
    assert verdicts == {True, False}


@pytest.mark.parametrize("case", ONCE_RAISED)
def test_input_that_once_raised(case):
    text, is_valid = ONCE_RAISED[case]
    fuzzing.use_match(text.encode())
    assert match_of(text).valid == is_valid


def test_a_nul_in_an_xg_comment_is_read():
    data = xg_files.archive(xg_files.raccoon_records(), b"{\\\\r\0f1\\ansi \\u233? r")
    assert fuzzing.is_accepted("xg", data)


def test_an_impossible_character_in_an_xg_comment_is_refused():
    data = xg_files.archive(xg_files.raccoon_records(), rb"{\rtf1\ansi \u" + b"9" * 5000 + b" a}")
    assert not fuzzing.is_accepted("xg", data)


def test_an_xg_score_of_ten_digits_is_refused():
    game_header = xg_files.record(1, {12: 2_000_000_000, 48: 1})
    data = xg_files.archive(xg_files.money_header() + game_header + xg_files.opening_play())
    assert not fuzzing.is_accepted("xg", data)
