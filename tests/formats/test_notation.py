import pytest
from lark import UnexpectedInput

from bganalyze import GameState, Move
from bganalyze.formats.notation import read_play
from bganalyze.record import NoPlay, RollEntry
from bganalyze.rules.plays import Notation, write_play


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("25/22 6/0", [(25, 22, False), (6, 0, False)]),
        ("Bar/22 6/OFF", [(25, 22, False), (6, 0, False)]),
        ("b/22, 6/o", [(25, 22, False), (6, 0, False)]),
        ("6/1*(2)", [(6, 1, True)] * 2),
        ("6/1(2)*", [(6, 1, True)] * 2),
        ("13/7 (2)", [(13, 7, False)] * 2),
        ("24/18*/13", [(24, 18, True), (18, 13, False)]),
        ("6/5/4(2)", [(6, 5, False), (5, 4, False)] * 2),
        ("5/3*/Off", [(5, 3, True), (3, 0, False)]),
        ("25/20 0/0", [(25, 20, False)]),
        ("", []),
    ],
)
def test_spellings(text, steps):
    assert list(read_play(text)) == steps


@pytest.mark.parametrize("text", ["Cannot Move", "can't move", "CANNOT  MOVE"])
def test_a_dance_in_words(text):
    assert read_play(text) is NoPlay.DANCE


@pytest.mark.parametrize("text", ["26/20", "8/", "8 5", "8/5(5)", "8/56/5", "13/8 Cannot Move"])
def test_what_is_no_play(text):
    with pytest.raises(UnexpectedInput):
        read_play(text)


@pytest.mark.parametrize(
    ("steps", "standard"),
    [
        ("18/13 24/18", "24/13"),
        ("24/18* 18/13", "24/18* 18/13"),
        ("6/1 6/1* 25/20 25/20", "bar/20(2) 6/1*(2)"),
        ("13/8 13/8 8/3 8/3", "13/3(2)"),
    ],
)
def test_standard_notation(steps, standard):
    assert write_play(read_play(steps)) == standard


def test_numeric_notation():
    assert write_play(read_play("6/off bar/22*"), Notation.NUMERIC) == "25/22* 6/0"


@pytest.mark.parametrize(
    ("blank", "words"), [(NoPlay.HIDDEN, "53: unrecorded play"), (NoPlay.DANCE, "53: no play")]
)
def test_an_unrecorded_play_is_not_a_dance(blank, words):
    assert str(Move(RollEntry(0, (5, 3), no_play=blank), GameState.start(), None)) == words
