"""Every way that one cell could have been meant."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lark import UnexpectedInput

from bganalyze.formats.mat.edits import Dialect
from bganalyze.formats.mat.syntax import DICE_WIDTH, dice_in
from bganalyze.formats.notation import read_play
from bganalyze.record import RollEntry, UnreadableEntry
from bganalyze.repair import likelihood
from bganalyze.repair.supplied import fitted, is_supplied, is_within
from bganalyze.replay.progress import position_after
from bganalyze.rules.cube import Seat
from bganalyze.rules.dice import ROLLS, Dice
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Step, Steps, legal_plays, point_name, write_dice
from bganalyze.rules.position import BAR, OFF, Position

_NUMBER = re.compile(r"\d+|bar|off", re.IGNORECASE)
_OTHER_SLASH = re.compile(r"(?<=\w)[-.,\\|](?=\w)")
_LONGEST_CELL = 60
_MOST_NUMBERS = 12


class Retyping(NamedTuple):
    roll: RollEntry
    text: str | None  # None: spell it in the file's dialect, if it is ever needed
    cost: float
    reason: str


def other_plays(roll: RollEntry, before: Position, after: Position | None) -> Iterator[Retyping]:
    """The other legal plays of the same dice. `after` is None if the written play is illegal."""
    plays = legal_plays(before, roll.dice)
    reason = "this play is legal, but the game does not follow from it" if after else "another play"
    for position, play in plays.items():
        if position != after:
            cost = likelihood.another_play(roll.play, play, len(plays), is_legal=after is not None)
            yield Retyping(RollEntry(roll.seat, roll.dice, play, roll.span), None, cost, reason)


def other_dice(roll: RollEntry, before: Position, text: str) -> Iterator[Retyping]:
    for dice in ROLLS:
        # A die that was typed right keeps its place.
        dice = max((dice, (dice[1], dice[0])), key=lambda order: _dice_kept(order, roll.dice))
        kept, retyped = _dice_kept(dice, roll.dice), replace(roll, dice=dice, stands=False)
        if kept < 2 and position_after(before, retyped):
            cost = likelihood.ONE_DIE if kept else likelihood.BOTH_DICE
            cost += likelihood.ODD_SPELLING * (not is_within(roll.play, dice))
            reason = "one die is mistyped" if kept else "the dice are mistyped"
            yield Retyping(retyped, write_dice(dice) + text[2:], cost, reason)


def _dice_kept(dice: Dice, written: Dice) -> int:
    return (dice[0] == written[0]) + (dice[1] == written[1])


def other_points(
    roll: RollEntry, state: GameState, text: str, dialect: Dialect
) -> Iterator[Retyping]:
    """The legal plays that differ from the cell's own text in one number."""
    numbers = list(_NUMBER.finditer(text, DICE_WIDTH))[:_MOST_NUMBERS]
    names = {BAR: dialect.bar, OFF: dialect.off}
    for number in numbers:
        word = number[0].lower()
        written = int(word) if word.isdecimal() else BAR if word == point_name(BAR) else OFF
        for point in range(BAR + 1):
            retyped = text[: number.start()] + names.get(point, str(point)) + text[number.end() :]
            play = _play_in(retyped) if point != written else ()
            is_worth_trying = play and (is_supplied(roll) or is_within(play, roll.dice))
            new = is_worth_trying and fitted(state, replace(roll, play=play, stands=False))
            if new and is_within(play, new.dice):
                cost = likelihood.one_point(written, point, len(numbers))
                retyped = write_dice(new.dice) + retyped[2:]
                yield Retyping(new, retyped, cost, "one point is mistyped")


def _play_in(cell: str) -> Steps:
    try:
        play = read_play(cell[DICE_WIDTH:])
    except UnexpectedInput:
        return ()
    return play if isinstance(play, tuple) else ()


def any_turn(seat: Seat, before: Position) -> Iterator[Retyping]:
    for dice in ROLLS:
        for play in legal_plays(before, dice).values():
            cost = likelihood.MISSING_ROLL
            yield Retyping(RollEntry(seat, dice, play), None, cost, "a turn is missing")


def other_marks(cell: UnreadableEntry) -> Iterator[Retyping]:
    """The rolls whose numbers are all there, with a slash, a space or the colon wrong or lost."""
    text = cell.text[:_LONGEST_CELL]
    texts = [
        text[:at] + mark + text[at + is_replaced :]
        for at in range(len(text))
        for is_replaced in ((False,) if text[at].isalnum() else (False, True))
        for mark in ("/", " ", ":", "")
    ]
    for mended in dict.fromkeys([*texts, _OTHER_SLASH.sub("/", text)]):
        if (dice := dice_in(mended)) and (play := _play_in(mended)):
            roll = RollEntry(cell.seat, dice, play, cell.span)
            yield Retyping(roll, mended, likelihood.WRONG_MARK, "a mark is mistyped")


def readings_of(cell: UnreadableEntry, before: Position) -> Iterator[Retyping]:
    """The rolls that an unreadable cell could be. Their cost is left to the caller."""
    dice = dice_in(cell.text)
    for high, low in [dice] if dice else ROLLS:
        is_low_first = not dice and (cell.text.startswith(str(low)) or cell.text[1:2] == str(high))
        order = (low, high) if is_low_first else (high, low)
        for play in legal_plays(before, order).values():
            yield Retyping(
                RollEntry(cell.seat, order, play, cell.span), None, 0, "the cell is garbled"
            )


def legible_steps(text: str) -> Steps:
    """What is left of the steps in a garbled cell, as a guide to their order."""
    pairs = re.findall(r"(?:^|\s)([0-9]{0,2})[^\s/]*/([0-9]{0,2})", text)
    return tuple(Step(int(origin or BAR), int(target or OFF)) for origin, target in pairs)
