"""Turns the text of one cell into an entry of the record."""

import re
from collections.abc import Callable

from lark import Token, UnexpectedInput

from bganalyze.diagnostics import Span, excerpt
from bganalyze.formats.mat.syntax import read_strictly
from bganalyze.notation.plays import read_play
from bganalyze.record import Blank, Entry, Roll, Unreadable
from bganalyze.rules.cube import Seat

_DICE = {f"{first}{second}:": (first, second) for first in range(1, 7) for second in range(1, 7)}
_DICE_WIDTH = len("31:")


def span_of(token: Token) -> Span:
    return Span(token.line or 1, token.column or 1, len(token))


def read_cell(token: Token, seat: Seat) -> Entry | None:
    """The cell's entry. None for a cell that says only that nothing happened."""
    text: str = token.value
    span = span_of(token)
    fault_at = None
    if token.type == "ROLL":
        try:
            play = read_play(text[_DICE_WIDTH:])
        except UnexpectedInput as error:
            fault_at = _DICE_WIDTH + (error.pos_in_stream or 0)
        else:
            if isinstance(play, Blank):
                return Roll(seat, _DICE[text[:_DICE_WIDTH]], (), span, play)
            return Roll(seat, _DICE[text[:_DICE_WIDTH]], play, span)
    make: Callable[..., Entry | None] | object = read_strictly("cell", text)
    if callable(make):
        entry: Entry | None = make(seat=seat, span=span)
        return entry
    return _unreadable(text, seat, span, fault_at)


def _unreadable(text: str, seat: Seat, span: Span, fault_at: int | None) -> Unreadable:
    if fault_at is not None:
        words = list(re.finditer(r"\S+", text))
        word = next((word for word in words if word.end() > fault_at), words[-1])
        reason = f"{excerpt(word[0])} is not a step such as 13/8, bar/22* or 6/off(2)"
        fault = Span(span.line, span.column + word.start(), len(word[0]))
        return Unreadable(seat, text, reason, span, fault)
    if dice := re.match(r"\S{1,3}:(?=\s|$)", text):
        reason = f"{excerpt(dice[0][:-1])} is not a roll: it takes two dice from 1 to 6"
        return Unreadable(seat, text, reason, span, span._replace(length=len(dice[0])))
    reason = f"{excerpt(text)} is not a roll, a cube action or a result"
    return Unreadable(seat, text, reason, span, span)
