"""Reads a few lines of notes, and says what came of them."""

from bganalyze.rules.ids import write_board
from bganalyze.rules.position import Position, side_with
from tests.helpers import errors, match_of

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
