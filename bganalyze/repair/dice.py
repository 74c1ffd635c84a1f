"""Dice that the file does not give, and that a repair supplies."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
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
from bganalyze.rules.dice import ROLLS, Dice, dice_to_play, is_opening_roll, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.missing_dice import Fit, bears_off, could_make, is_a_guess, likeliest, pips_of
from bganalyze.rules.plays import Steps, as_written, readings, write_dice
from bganalyze.rules.position import BAR
from bganalyze.words import count_of, excerpt

_LIKELIEST_ROLLS = sorted(ROLLS, key=lambda dice: (ways(dice), dice), reverse=True)


class SuppliedDice(NamedTuple):
    """Equal to the plain roll, but free to change when a repair changes the board."""

    high: int
    low: int


def is_supplied(entry: Entry) -> TypeGuard[RollEntry]:
    return isinstance(entry, RollEntry) and isinstance(entry.dice, SuppliedDice)


@lru_cache(maxsize=4096)
def _implied_dice(play: Steps) -> list[Dice]:
    """The rolls that could give these steps with a die or more each, the likeliest first."""

    def oddity(dice: Dice) -> tuple[bool, int, int]:
        order, singles = dice_to_play(dice), sum(s.origin - s.target in dice for s in play)
        return bears_off(play) and len(play) != len(order), sum(order), -singles

    enough = (dice for dice in _LIKELIEST_ROLLS if len(play) <= len(dice_to_play(dice)))
    rolls = [dice for dice in enough if could_make(dice, play)]
    return sorted(rolls, key=oddity) if play else rolls


def supplied_roll(seat: Seat, play: Steps = (), known: str = "") -> RollEntry:
    """A play, or a dance, with the dice that its steps suggest. `known` may hold one of them."""
    agreeing = (dice for dice in _implied_dice(play) if any(str(die) in known for die in dice))
    dice = next(agreeing, (_implied_dice(play) or _LIKELIEST_ROLLS)[0])
    return RollEntry(seat, SuppliedDice(*dice), play, no_play=None if play else NoPlay.DANCE)


def fitting_rolls(state: GameState, roll: RollEntry) -> Iterator[Fit]:
    """Each choice of dice that makes a supplied roll legal.

    Its present dice come first, and any that would hit on the way come last.
    """
    before, play, hit_on_the_way = state.seen_by(roll.seat), roll.play, []
    rolls = dict.fromkeys((roll.dice, *_implied_dice(play)))
    for dice in filter(is_opening_roll, rolls) if state.is_opening else rolls:
        for after in readings(before, dice, play)[:1]:
            if after.opponent == before.opponent or after == as_written(before, play):
                yield Fit(dice, play, after)
            else:
                hit_on_the_way.append(Fit(dice, play, after))
    yield from hit_on_the_way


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
_MOST_WORDS = 12


def _play_text(cell: str) -> str:
    """A cell without whatever stands for its unknown dice."""
    unknown = _UNKNOWN_DICE.match(cell)
    return cell[unknown.end() :].lstrip() if unknown else cell


def play_in(text: str) -> Steps | None:
    """The steps of a play, of which a dance has none. None if the text is neither."""
    try:
        play = read_play(text)
    except UnexpectedInput:
        return None
    return None if play is NoPlay.HIDDEN else () if play is NoPlay.DANCE else play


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
    if dice_in(text) or (play := play_in(_play_text(text))) is None:
        return None
    return replace(supplied_roll(seat, play, known=text.removesuffix(_play_text(text))), span=span)


def _cell(text: str, seat: Seat, line: int, column: int) -> Entry | None:
    token = Token("ROLL" if dice_in(text) else "CELL", text, line=line, column=column)
    cell = _diceless(text, seat, Span(line, column, len(text))) or read_cell(token, seat)
    return None if isinstance(cell, UnreadableEntry) else cell


def _two_cells(whole: Entry, text: str, span: Span) -> list[Entry]:
    """The left and right cells that were read as one, if they were."""
    if isinstance(whole, RollEntry) and not is_supplied(whole) and _is_complete(whole):
        return []
    gaps = list(re.finditer(r"\s+", text))[:_MOST_WORDS]
    for gap in sorted(gaps, key=lambda gap: -len(gap[0].expandtabs())):
        is_wide = gap[0] != " "
        if not is_wide and isinstance(whole, RollEntry) and _dice_for(whole):
            break
        left = _cell(text[: gap.start()], LEFT, span.line, span.column)
        right = _cell(text[gap.end() :], RIGHT, span.line, span.column + gap.end())
        if left and right and is_supplied(right) and (is_wide or _are_two_plays(left, right)):
            return [left, right]
    return []


def _dice_for(roll: RollEntry) -> list[Dice]:
    """Of the dice that the steps imply, those that the cell allows."""
    implied = _implied_dice(roll.play)
    return [dice for dice in implied if is_supplied(roll) or set(dice) == set(roll.dice)]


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


def accounted_for(game: Game, dialect: Dialect) -> tuple[GameRecord, list[Typo]]:
    """The game with its made-up dice marked, so that they do not count as rolled.

    With it come a line on the plays that were given dice, and one on the dances.
    """
    entries, states = (
        list(game.written.entries),
        follow_supplied(game.written.entries, [game.start]),
    )
    plays, dances, guessed, is_board_open = [], [], [], False
    for index, roll in enumerate(entries):
        if not is_supplied(roll):
            continue
        state = states[min(index, len(states) - 1)]
        before = state.seen_by(roll.seat)
        rolls = likeliest(before, list(fitting_rolls(state, roll))) if index < len(states) else []
        entries[index] = replace(roll, is_stand_in=len(rolls) > 1 or not roll.play)
        if roll.play:
            plays.append(roll)
            guessed += [roll.span.line] if roll.span and is_a_guess(before, rolls) else []
        else:
            is_left = roll.seat == LEFT and index + 1 < len(entries)
            dances.append(roll.span or entries[index + 1 if is_left else index - 1].span)
            is_board_open |= len(rolls) < len(ROLLS)
    typos = [_of_plays(plays, guessed, dialect)] if plays else []
    if dances:
        reason = "the board is closed, so any roll will do"
        if is_board_open:
            reason = "the true dice are unknown, so a roll that cannot be played was supplied"
        typos.append(Typo(dances[0], f"supply {count_of(len(dances), 'dance')}", reason))
    return replace(game.written, entries=entries) if typos else game.written, typos


def _of_plays(plays: Sequence[RollEntry], guessed: Sequence[int], dialect: Dialect) -> Typo:
    first, reason = plays[0], "the steps imply them"
    summary = f"supply the dice of {count_of(len(plays), 'play')}"
    if len(plays) == 1:
        play = excerpt(_play_text(dialect.text_of(first)))
        summary = f"supply the dice {write_dice(first.dice)} for {play}"
    if lines := list(map(str, dict.fromkeys(guessed))):
        reason += f", but other dice fit as well on line{'s' * (len(lines) > 1)} "
        reason += ", ".join(lines[:_LINES_LISTED])
        reason += f" and {len(lines) - _LINES_LISTED} more" if len(lines) > _LINES_LISTED else ""
    return Typo(first.span, summary, reason, guesses=("dice in",) if guessed else ())
