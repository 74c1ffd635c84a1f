"""Turns the text of one cell into an entry of the record."""

import re
from collections.abc import Callable
from functools import lru_cache

from lark import Token, UnexpectedInput

from bganalyze.diagnostics import Span
from bganalyze.formats.mat.syntax import read_strictly
from bganalyze.notation.plays import read_play
from bganalyze.record import Entry, NoPlay, RollEntry, UnreadableEntry
from bganalyze.rules.cube import LEFT, RIGHT, Seat
from bganalyze.rules.dice import Dice
from bganalyze.rules.play import Steps
from bganalyze.words import excerpt

_DICE = {f"{first}{second}:": (first, second) for first in range(1, 7) for second in range(1, 7)}
DICE_WIDTH = len("31:")
_new = tuple.__new__  # builds a NamedTuple in half the time


def span_of(token: Token) -> Span:
    return Span(token.line or 1, token.column or 1, len(token))


def dice_in(cell: str) -> Dice | None:
    return _DICE.get(cell[:DICE_WIDTH])


@lru_cache(maxsize=2**16)
def _plain_roll(text: str) -> tuple[Dice, Steps, NoPlay | None]:
    """The dice and the play of a well-formed cell."""
    dice, play = _DICE[text[:DICE_WIDTH]], read_play(text[DICE_WIDTH:])
    return (dice, (), play) if isinstance(play, NoPlay) else (dice, play, None)


def read_plain_rows(token: Token) -> list[RollEntry]:
    """The token starts at the end of the line above its first row."""
    rolls = []
    for number, row in enumerate(token.split("\n"), token.line or 1):
        if (left := row.find(":") + 1 - DICE_WIDTH) > 0:
            right = row.rfind(":") + 1 - DICE_WIDTH
            dice, play, no_play = _plain_roll(cell := row[left:right].rstrip())
            span = _new(Span, (number, left + 1, len(cell)))
            rolls.append(RollEntry(LEFT, dice, play, span, no_play))
            dice, play, no_play = _plain_roll(cell := row[right:].rstrip())
            span = _new(Span, (number, right + 1, len(cell)))
            rolls.append(RollEntry(RIGHT, dice, play, span, no_play))
    return rolls


def read_cell(token: Token, seat: Seat) -> Entry | None:
    """The cell's entry. None for a cell that says only that nothing happened."""
    text: str = token.value
    span = span_of(token)
    fault_at = None
    if token.type == "ROLL":
        try:
            play = read_play(text[DICE_WIDTH:])
        except UnexpectedInput as error:
            fault_at = DICE_WIDTH + (error.pos_in_stream or 0)
        else:
            if isinstance(play, NoPlay):
                return RollEntry(seat, _DICE[text[:DICE_WIDTH]], (), span, play)
            return RollEntry(seat, _DICE[text[:DICE_WIDTH]], play, span)
    make: Callable[..., Entry | None] | object = read_strictly("cell", text)
    if callable(make):
        entry: Entry | None = make(seat=seat, span=span)
        return entry
    return _unreadable(text, seat, span, fault_at)


def _unreadable(text: str, seat: Seat, span: Span, fault_at: int | None) -> UnreadableEntry:
    if fault_at is not None:
        words = list(re.finditer(r"\S+", text))
        word = next((word for word in words if word.end() > fault_at), words[-1])
        reason = f"{excerpt(word[0])} is not a step such as 13/8, bar/22* or 6/off(2)"
        fault = Span(span.line, span.column + word.start(), len(word[0]))
        return UnreadableEntry(seat, text, reason, span, fault)
    if dice_in(text) and (play := text[DICE_WIDTH:].strip()):
        reason = f"{excerpt(play)} is not a play such as 24/20 13/10"
        fault = Span(span.line, span.column + text.rindex(play), len(play))
        return UnreadableEntry(seat, text, reason, span, fault)
    if dice := re.match(r"\S{1,3}:(?=\s|$)", text):
        reason = f"{excerpt(dice[0][:-1])} is not a roll: it takes two dice from 1 to 6"
        return UnreadableEntry(seat, text, reason, span, span._replace(length=len(dice[0])))
    reason = f"{excerpt(text)} is not a roll, a cube action or a result"
    return UnreadableEntry(seat, text, reason, span, span)
