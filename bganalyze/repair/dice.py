"""Dice that the file does not give, and that a repair supplies."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeGuard

from lark import Token, UnexpectedInput

from bganalyze.diagnostics import Span
from bganalyze.formats.mat.edits import Dialect, is_one_turn_a_line
from bganalyze.formats.mat.syntax import dice_in, read_cell
from bganalyze.formats.notation import read_play
from bganalyze.record import Entry, GameRecord, NoPlay, RollEntry, UnreadableEntry
from bganalyze.repair.changes import Typo
from bganalyze.replay.match import Game
from bganalyze.replay.progress import follow_checkers, position_after
from bganalyze.rules.cube import LEFT, RIGHT, Seat
from bganalyze.rules.dice import ROLLS, Dice, dice_to_play, is_opening_roll
from bganalyze.rules.game import GameState
from bganalyze.rules.missing_dice import (
    LIKELIEST_ROLLS,
    Fit,
    bears_off,
    implied_dice,
    is_a_guess,
    likeliest,
    pips_of,
    rolls_that_play,
)
from bganalyze.rules.plays import Steps, write_dice
from bganalyze.rules.position import BAR, Position
from bganalyze.words import count_of, excerpt


class SuppliedDice(NamedTuple):
    """Equal to the plain roll, but free to change when a repair changes the board."""

    high: int
    low: int


def is_supplied(entry: Entry) -> TypeGuard[RollEntry]:
    return isinstance(entry, RollEntry) and isinstance(entry.dice, SuppliedDice)


def supplied_roll(seat: Seat, play: Steps = (), known: str = "") -> RollEntry:
    """A play, or a dance, with the dice that its steps suggest. `known` may hold one of them."""
    rolls = implied_dice(play) or LIKELIEST_ROLLS
    dice = next((d for d in implied_dice(play) if any(str(die) in known for die in d)), rolls[0])
    return RollEntry(seat, SuppliedDice(*dice), play, no_play=None if play else NoPlay.DANCE)


def fitting_rolls(state: GameState, roll: RollEntry) -> Iterator[Fit]:
    """Each choice of dice that makes a supplied roll legal, with its present dice first."""
    rolls = dict.fromkeys((roll.dice, *implied_dice(roll.play)))
    possible = filter(is_opening_roll, rolls) if state.is_opening else rolls
    return rolls_that_play(state.seen_by(roll.seat), roll.play, possible)


def fitted(state: GameState, roll: RollEntry) -> RollEntry | None:
    """The roll, if it is legal or other dice can be supplied. Written dice are no choice."""
    if not isinstance(roll.dice, SuppliedDice):
        may_be_rolled = is_opening_roll(roll.dice) or not state.is_opening
        return roll if may_be_rolled and position_after(state.seen_by(roll.seat), roll) else None
    fit = next(fitting_rolls(state, roll), None)
    return fit and (roll if fit.dice == roll.dice else replace(roll, dice=SuppliedDice(*fit.dice)))


def follow_supplied(entries: Sequence[Entry], known: Sequence[GameState]) -> list[GameState]:
    """`follow_checkers`, with other dice wherever the supplied ones do not fit."""
    states = follow_checkers(entries, known)
    while (index := len(states) - 1) < len(entries) and is_supplied(roll := entries[index]):
        better = fitted(states[-1], roll)
        if better is None or better is roll:
            break
        entries = [*entries[:index], better, *entries[index + 1 :]]
        states = follow_checkers(entries, states)
    return states


def with_fitting_dice(entries: list[Entry], start: GameState) -> list[Entry]:
    """The entries with the best dice for each board, as far as the game can be followed."""
    states = [start]
    while True:
        states = follow_supplied(entries, states)
        better = refitted(entries, states)
        first = next((at for at, entry in enumerate(entries) if entry is not better[at]), None)
        if first is None:
            return entries
        entries, states = [*better[: first + 1], *entries[first + 1 :]], states[: first + 1]


def refitted(entries: Sequence[Entry], states: Sequence[GameState]) -> list[Entry]:
    """The entries with the dice that `follow_supplied` used to reach these states."""
    followed = [
        (is_supplied(entry) and fitted(state, entry)) or entry
        for entry, state in zip(entries, states, strict=False)
    ]
    return [*followed, *entries[len(followed) :]]


# The budget counts moves, and not seconds, so that every machine gives the same answer.


_COPIES_A_MOVE = 200  # copying so many entries for a trial takes as long as trying one


class OverBudgetError(Exception):
    pass


class Budget:
    def __init__(self, moves: int) -> None:
        self._left = moves

    def spend(self, moves: int) -> None:
        self._left -= moves
        if self._left < 0:
            raise OverBudgetError

    def follow(self, entries: Sequence[Entry], known: Sequence[GameState]) -> list[GameState]:
        """`follow_supplied`, at its cost."""
        states = follow_supplied(entries, known)
        self.spend(len(states) - len(known) + 1 + len(entries) // _COPIES_A_MOVE)
        return states


# The cells whose dice were left out, or written as `??`. The transcript reader finds such a cell
# unreadable, or takes it for more of the cell to its left.


_UNKNOWN_DICE = re.compile(r"\?\?(?=\s|$)|(\?{1,3}|\?[1-6]|[1-6]\?|xx|--|__|\*\*)?:", re.IGNORECASE)
_GAP_BETWEEN_CELLS = 2
_MOST_WORDS = 12


def _play_text(cell: str) -> str:
    """A cell without whatever stands for its unknown dice."""
    unknown = _UNKNOWN_DICE.match(cell)
    return cell[unknown.end() :].lstrip() if unknown else cell


def supplied_text(roll: RollEntry, dialect: Dialect) -> str:
    """The cell as it was written, behind its new dice."""
    play = _play_text(dialect.text_of(roll)) if roll.span else ""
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
        play = read_play(_play_text(text))
    except UnexpectedInput:
        return None
    if play is NoPlay.HIDDEN:
        return None
    steps, known = () if isinstance(play, NoPlay) else play, text.removesuffix(_play_text(text))
    return replace(supplied_roll(seat, steps, known), span=span)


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


# What was supplied, in words.


_LINES_LISTED = 6


def _supplied(game: Game) -> Iterator[tuple[int, RollEntry, Position, Sequence[Fit]]]:
    """Each supplied roll, with its index, its board and the dice that it may really have been."""
    entries = game.written.entries
    states = follow_supplied(entries, [game.start])
    for index, roll in enumerate(entries):
        if is_supplied(roll):
            state = states[min(index, len(states) - 1)]
            before = state.seen_by(roll.seat)
            rolls = list(fitting_rolls(state, roll)) if index < len(states) else []
            yield index, roll, before, likeliest(before, rolls)


def with_stand_ins(game: Game) -> GameRecord:
    """Dice that were made up get a remark, so that they do not count as rolled."""
    entries = list(game.written.entries)
    for index, roll, _, rolls in _supplied(game):
        entries[index] = replace(roll, is_stand_in=len(rolls) > 1 or not roll.play)
    has_none = entries == game.written.entries
    return game.written if has_none else replace(game.written, entries=entries)


def what_was_supplied(game: Game, dialect: Dialect) -> Iterator[Typo]:
    """A line on the plays that were given dice, and one on the dances."""
    plays, dances, guessed, is_board_open = [], [], [], False
    for index, roll, before, rolls in _supplied(game):
        span = roll.span or _beside(game.written.entries, index).span
        if roll.play:
            plays.append(roll)
            guessed += [span.line] if span and is_a_guess(before, rolls) else []
        else:
            dances.append(span)
            is_board_open |= len(rolls) < len(ROLLS)
    if plays:
        summary = f"supply the dice of {count_of(len(plays), 'play')}"
        if len(plays) == 1:
            summary = f"supply the dice {write_dice(plays[0].dice)} for "
            summary += excerpt(_play_text(dialect.text_of(plays[0])))
        reason = "the steps imply them"
        reason += f", but other dice fit as well on {_lines(guessed)}" if guessed else ""
        yield Typo(plays[0].span, summary, reason, guesses=("dice in",) if guessed else ())
    if dances:
        reason = "the board is closed, so any roll will do"
        if is_board_open:
            reason = "the true dice are unknown, so a roll that cannot be played was supplied"
        yield Typo(dances[0], f"supply {count_of(len(dances), 'dance')}", reason)


def _beside(entries: Sequence[Entry], index: int) -> Entry:
    """The other cell of a roll's row."""
    is_left = is_supplied(roll := entries[index]) and roll.seat == LEFT
    return entries[index + 1 if is_left and index + 1 < len(entries) else index - 1]


def _lines(numbers: Sequence[int]) -> str:
    lines = list(map(str, dict.fromkeys(numbers)))
    more = f" and {len(lines) - _LINES_LISTED} more" if len(lines) > _LINES_LISTED else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(lines[:_LINES_LISTED])}{more}"
