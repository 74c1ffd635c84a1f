"""Textbook positions. Each side is written as point:checkers, in its own numbering."""

import pytest

from bganalyze.review.position_types import PositionType, position_type
from bganalyze.rules.position import Position, side_with

START = "24:2 13:5 8:3 6:5"
BEARING_IN = "8:2 7:2 6:3 5:3 4:3 3:2"
TEXTBOOK = [
    ("opening", START, START),
    ("opening", "24:2 13:4 8:2 6:4 5:2 9:1", "24:1 21:1 13:4 11:1 8:3 6:5"),
    ("blitz", "24:2 13:4 8:1 6:4 3:2 1:2", "25:2 13:4 11:1 8:3 6:5"),
    ("blitz", "24:2 13:2 8:1 6:2 5:2 4:2 3:2 1:2", "25:1 23:1 13:5 8:3 6:5"),
    ("prime-against-prime", "23:2 8:3 7:2 6:3 5:3 4:2", "23:2 8:3 7:2 6:3 5:3 4:2"),
    ("priming-game", "24:2 13:2 8:2 7:2 6:3 5:2 4:2", "24:2 13:4 8:3 6:4 3:2"),
    ("holding-game", "13:4 8:3 6:4 4:2 3:2", "20:2 13:3 8:3 6:3 5:2 4:2"),
    ("holding-game", "13:3 8:3 6:4 5:3 4:2", "18:2 8:3 6:4 5:2 4:2 3:2"),
    ("mutual-holding-game", "20:2 13:3 8:3 6:3 4:2 3:2", "20:2 13:3 8:3 6:3 4:2 2:2"),
    ("one-checker-back", "13:4 9:2 8:3 6:4 5:2", "24:1 13:4 8:3 6:3 5:2 4:2"),
    ("back-game", "13:2 9:2 8:2 7:2 6:3 5:2 4:2", "24:2 22:2 13:2 8:2 6:3 5:2 4:2"),
    ("back-game", "6:4 5:4 4:4 1:3", "23:2 22:2 7:1 6:3 5:3 4:2 3:2"),
    ("containment", "15:1 10:1 8:2 7:2 6:3 5:2 4:2 3:2", "25:1 3:2 2:3 1:3"),
    ("ace-point-game", BEARING_IN, "24:2 8:2 6:3 5:3 4:3 3:2"),
    ("ace-point-game", "5:3 4:3 3:3 2:3", "24:2 6:3 5:3 4:3 3:2 2:2"),
    ("bearing-in-against-contact", "8:2 7:2 6:4 5:3 3:2 2:2", "21:2 6:3 5:3 4:3 3:2 2:2"),
    ("bearing-in-against-contact", "6:3 5:3 4:3 3:2 2:2 1:2", "25:1 8:3 6:4 5:3 4:2 3:2"),
    ("middle-game", "24:2 13:2 8:2 6:3 5:2 4:2 2:2", "22:2 13:3 8:2 6:4 4:2 3:2"),
    ("race", "13:2 8:3 6:4 5:3 4:3", "11:2 8:3 6:4 5:3 4:3"),
    ("bear-off", "6:3 5:3 4:3 2:2", "6:2 5:4 3:3 1:2"),
]


def side(text):
    return side_with(dict(map(int, each.split(":")) for each in text.split()))


@pytest.mark.parametrize(("name", "one", "another"), TEXTBOOK)
def test_a_textbook_position_from_either_side(name, one, another):
    position = Position(side(one), side(another))
    assert position.is_possible
    assert position_type(position) == name
    assert position_type(position.flipped()) == name


def test_every_type_has_a_textbook_position():
    assert {name for name, _, _ in TEXTBOOK} == set(PositionType)
