"""Reads the cells whose dice were left out, or written as `??`.

The transcript reader finds such a cell unreadable, or takes it for more of the cell to its left.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

from lark import Token, UnexpectedInput

from bganalyze.diagnostics import Span
from bganalyze.formats.mat.edits import Dialect, is_one_turn_a_line
from bganalyze.formats.mat.syntax import dice_in, read_cell
from bganalyze.formats.notation import read_play
from bganalyze.record import Entry, NoPlay, RollEntry, UnreadableEntry
from bganalyze.repair.supplied import bears_off, implied_dice, is_supplied, pips_of, supplied_roll
from bganalyze.rules.cube import LEFT, RIGHT, Seat
from bganalyze.rules.dice import Dice, dice_to_play
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import BAR

_UNKNOWN_DICE = re.compile(r"\?\?(?=\s|$)|(\?{1,3}|\?[1-6]|[1-6]\?|xx|--|__|\*\*)?:", re.IGNORECASE)
_GAP_BETWEEN_CELLS = 2
_MOST_WORDS = 12


def play_text(cell: str) -> str:
    """A cell without whatever stands for its unknown dice."""
    unknown = _UNKNOWN_DICE.match(cell)
    return cell[unknown.end() :].lstrip() if unknown else cell


def supplied_text(roll: RollEntry, dialect: Dialect) -> str:
    """The cell as it was written, behind its new dice."""
    play = play_text(dialect.text_of(roll)) if roll.span else ""
    return f"{write_dice(roll.dice)}: {play}" if play else dialect.cell(roll.dice, ())


def with_diceless_cells(entries: Sequence[Entry], dialect: Dialect) -> list[Entry]:
    """The entries, with a roll for each cell that lacks only its dice."""
    cells_on = Counter(entry.span.line for entry in entries if entry.span)
    split = _read_again(entries, dialect, {line for line, n in cells_on.items() if n == 1})
    # Where nearly every line has one turn, the few that look like two are typos.
    if is_one_turn_a_line(entries) and len(split) - len(entries) < len(entries) // 4:
        return _read_again(entries, dialect, ())
    return split


def _read_again(
    entries: Sequence[Entry], dialect: Dialect, may_hold_two: Container[int]
) -> list[Entry]:
    cells: list[Entry] = []
    for entry in entries:
        if not isinstance(entry, RollEntry | UnreadableEntry) or not entry.span or entry.stands:
            cells.append(entry)
            continue
        text, span = dialect.text_of(entry), entry.span
        whole = _diceless(text, entry.seat, span) or entry
        # Where the layout is lost, the reader gives a game's first cell to the right player.
        fills_a_row = span.line in may_hold_two and (entry.seat == LEFT or not cells)
        cells += (fills_a_row and _two_cells(whole, text, span)) or [whole]
    return cells


def _diceless(text: str, seat: Seat, span: Span) -> RollEntry | None:
    if dice_in(text):
        return None
    try:
        play = read_play(play_text(text))
    except UnexpectedInput:
        return None
    if play is NoPlay.HIDDEN:
        return None
    roll = replace(supplied_roll(seat, () if isinstance(play, NoPlay) else play), span=span)
    known = text.removesuffix(play_text(text))
    with_that_die = (d for d in implied_dice(roll.play) if any(str(die) in known for die in d))
    return replace(roll, dice=next(with_that_die, roll.dice))


def _cell(text: str, seat: Seat, line: int, column: int) -> Entry | None:
    token = Token("ROLL" if dice_in(text) else "CELL", text, line=line, column=column)
    cell = _diceless(text, seat, Span(line, column, len(text))) or read_cell(token, seat)
    return None if isinstance(cell, UnreadableEntry) else cell


def _two_cells(whole: Entry, text: str, span: Span) -> list[Entry]:
    """The left and right cells that were read as one, if they were."""
    if isinstance(whole, RollEntry) and not is_supplied(whole) and _is_complete(whole):
        return []
    gaps = list(re.finditer(r"\s+", text))[:_MOST_WORDS]
    for gap in sorted(gaps, key=lambda gap: -_width(gap[0])):
        is_wide = _width(gap[0]) >= _GAP_BETWEEN_CELLS
        if not is_wide and _is_possible(whole):
            break
        left = _cell(text[: gap.start()], LEFT, span.line, span.column)
        right = _cell(text[gap.end() :], RIGHT, span.line, span.column + gap.end())
        if left and right and is_supplied(right) and (is_wide or _are_two_plays(left, right)):
            return [left, right]
    return []


def _width(gap: str) -> int:
    return len(gap.expandtabs())


def _dice_for(roll: RollEntry) -> list[Dice]:
    """Of the dice that the steps imply, those that the cell allows."""
    implied = implied_dice(roll.play)
    return [dice for dice in implied if is_supplied(roll) or set(dice) == set(roll.dice)]


def _is_possible(cell: Entry) -> bool:
    return isinstance(cell, RollEntry) and bool(_dice_for(cell))


def _is_complete(roll: RollEntry) -> bool:
    """Whether the steps can use up a whole roll."""
    return any(
        pips_of(roll.play) == sum(dice) or (bears_off(roll.play) and len(roll.play) == len(dice))
        for dice in map(dice_to_play, _dice_for(roll))
    )


def _are_two_plays(left: Entry, right: RollEntry) -> bool:
    """With one space between them, only the steps can show that there are two cells."""
    enters = all(step.origin == BAR for step in right.play)
    is_left_whole = not isinstance(left, RollEntry) or _is_complete(left)
    return is_left_whole and (enters or _is_complete(right))
