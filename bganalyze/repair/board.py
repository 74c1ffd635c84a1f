"""Finds the changes after which a broken game can be followed on the board to its end."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from lark import UnexpectedInput

from bganalyze.formats.mat.edits import NUMBERED_ROW, Dialect
from bganalyze.formats.mat.syntax import DICE_WIDTH, dice_in
from bganalyze.formats.notation import read_play
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    Entry,
    PassEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    UnreadableEntry,
)
from bganalyze.repair.changes import (
    BOTH_DICE,
    EXTRA_CELL,
    ILLEGAL_AT_THE_TABLE,
    MISSING_ROLL,
    ODD_SPELLING,
    ONE_DIE,
    REPEATED_CELL,
    SHIFTED_COLUMNS,
    SWAPPED_ROWS,
    WRONG_COLUMN,
    WRONG_MARK,
    Change,
    Splice,
    Typo,
    cost_of_a_play,
    cost_of_a_point,
    cost_of_garbling,
)
from bganalyze.repair.dice import Budget, fitted, is_supplied, refitted, supplied_text
from bganalyze.replay.match import Game
from bganalyze.replay.progress import position_after
from bganalyze.rules.cube import LEFT, RIGHT, Seat, other
from bganalyze.rules.dice import ROLLS, Dice
from bganalyze.rules.game import GameState
from bganalyze.rules.missing_dice import is_within
from bganalyze.rules.plays import Step, Steps, legal_plays, point_name, write_dice
from bganalyze.rules.position import BAR, OFF, Position
from bganalyze.words import excerpt

_NUMBER = re.compile(r"\d+|bar|off", re.IGNORECASE)
_OTHER_SLASH = re.compile(r"(?<=\w)[-.,\\|](?=\w)")
_LONGEST_CELL = 60
_MOST_NUMBERS = 12


class Retyping(NamedTuple):
    """One way that a cell could have been meant."""

    roll: RollEntry
    text: str | None  # None: spell it in the file's dialect, if it is ever needed
    cost: float
    reason: str


def _other_plays(roll: RollEntry, before: Position, after: Position | None) -> Iterator[Retyping]:
    """The other legal plays of the same dice. `after` is None if the written play is illegal."""
    plays = legal_plays(before, roll.dice)
    reason = "this play is legal, but the game does not follow from it" if after else "another play"
    for position, play in plays.items():
        if position != after:
            cost = cost_of_a_play(roll.play, play, len(plays), is_legal=after is not None)
            yield Retyping(RollEntry(roll.seat, roll.dice, play, roll.span), None, cost, reason)


def _other_dice(roll: RollEntry, before: Position, text: str) -> Iterator[Retyping]:
    for dice in ROLLS:
        # A die that was typed right keeps its place.
        dice = max((dice, (dice[1], dice[0])), key=lambda order: _dice_kept(order, roll.dice))
        kept, retyped = _dice_kept(dice, roll.dice), replace(roll, dice=dice, stands=False)
        if kept < 2 and position_after(before, retyped):
            cost = ONE_DIE if kept else BOTH_DICE
            cost += ODD_SPELLING * (not is_within(roll.play, dice))
            reason = "one die is mistyped" if kept else "the dice are mistyped"
            yield Retyping(retyped, write_dice(dice) + text[2:], cost, reason)


def _dice_kept(dice: Dice, written: Dice) -> int:
    return (dice[0] == written[0]) + (dice[1] == written[1])


def _other_points(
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
                cost = cost_of_a_point(written, point, len(numbers))
                retyped = write_dice(new.dice) + retyped[2:]
                yield Retyping(new, retyped, cost, "one point is mistyped")


def _play_in(cell: str) -> Steps:
    try:
        play = read_play(cell[DICE_WIDTH:])
    except UnexpectedInput:
        return ()
    return play if isinstance(play, tuple) else ()


def _any_turn(seat: Seat, before: Position) -> Iterator[Retyping]:
    for dice in ROLLS:
        for play in legal_plays(before, dice).values():
            cost = MISSING_ROLL
            yield Retyping(RollEntry(seat, dice, play), None, cost, "a turn is missing")


def _other_marks(cell: UnreadableEntry) -> Iterator[Retyping]:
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
            yield Retyping(roll, mended, WRONG_MARK, "a mark is mistyped")


def _readings_of(cell: UnreadableEntry, before: Position) -> Iterator[Retyping]:
    """The rolls that an unreadable cell could be. Their cost is left to the caller."""
    dice = dice_in(cell.text)
    for high, low in [dice] if dice else ROLLS:
        is_low_first = not dice and (cell.text.startswith(str(low)) or cell.text[1:2] == str(high))
        order = (low, high) if is_low_first else (high, low)
        for play in legal_plays(before, order).values():
            yield Retyping(
                RollEntry(cell.seat, order, play, cell.span), None, 0, "the cell is garbled"
            )


def _legible_steps(text: str) -> Steps:
    """What is left of the steps in a garbled cell, as a guide to their order."""
    pairs = re.findall(r"(?:^|\s)([0-9]{0,2})[^\s/]*/([0-9]{0,2})", text)
    return tuple(Step(int(origin or BAR), int(target or OFF)) for origin, target in pairs)


# The search.


# A skipped or repeated turn, or a swapped row, shows within a few cells.
_NEARBY = 6
_PAIRS_FOR_A_MISSING_ROW = 20_000
_MOVES = (RollEntry, DoubleEntry, BeaverEntry, TakeEntry, PassEntry, UnreadableEntry)


class Attempt(NamedTuple):
    """A change, and how far the game gets with it."""

    change: Change
    entries: list[Entry]
    states: list[GameState]
    first_changed: int

    @property
    def entries_left(self) -> int:
        return len(self.entries) + 1 - len(self.states)

    def described(
        self, cost: float, summary: str, reason: str, texts: dict[int, str] | None = None
    ) -> "Attempt":
        here = self.change.splices[0].anchor
        typos = (Typo(here.span if here else None, summary, reason),)
        change = replace(self.change, cost=cost, typos=typos, texts=texts or {})
        return self._replace(change=change)

    def refitted(self) -> "Attempt":
        """The same, with supplied dice that suit the boards of the changed game."""
        entries = refitted(self.entries, self.states)
        pairs = zip(self.entries, entries, strict=True)
        splices = tuple(Splice((old,), (new,)) for old, new in pairs if old is not new)
        change = replace(self.change, splices=self.change.splices + splices)
        return self._replace(change=change, entries=entries)


class BoardSearch:
    """The single typos that could explain the first break in these entries."""

    def __init__(
        self,
        game: Game,
        entries: list[Entry],
        budget: Budget,
        dialect: Dialect,
        settled: Container[int] = (),
    ) -> None:
        """`settled` holds the ids of the entries that an earlier change made. They stay."""
        self._game, self._entries, self._settled = game.index, entries, settled
        self._budget, self._dialect = budget, dialect
        self.states = budget.follow(entries, [game.start])
        self.break_at = len(self.states) - 1

    def common_typos(self) -> Iterator[Attempt]:
        for index, entry in enumerate(self._entries[: self.break_at + 1]):
            if isinstance(entry, RollEntry) and id(entry) not in self._settled:
                yield from self._retyped(index, entry, self._retypings(index, entry))
        yield from self._unreadable()
        yield from self._missing_cell()
        for index in self._nearby():
            yield from self._extra_cells(index)
            yield from self._wrong_columns(index)
            yield from self._swapped_rows(index)

    def rare_typos(self) -> Iterator[Attempt]:
        """These try every roll in several places, so they wait until the others have failed."""
        for index in self._nearby():
            yield from self._skipped_turn(index)
        for index in range(self.break_at + 1):
            if self._follows_a_missing_row(index):
                yield from self._missing_row(index)

    def ruling(self) -> Iterator[Attempt]:
        """No typo at all: the illegal play at the break was made, and stood."""
        at, state = self.break_at, self.states[-1]
        roll, later = self._entries[at], self._entries[at + 1 :]
        is_answered = any(isinstance(entry, RollEntry | DoubleEntry) for entry in later)
        if not isinstance(roll, RollEntry) or not is_answered or is_supplied(roll):
            return
        if state.has_the_turn(roll.seat):
            entries = [*self._entries[:at], replace(roll, stands=True), *later]
            summary = f"let {excerpt(self._dialect.text_of(roll))} stand"
            typo = Typo(roll.span, summary, "an illegal play stands once the opponent has rolled")
            change = Change(self._game, ILLEGAL_AT_THE_TABLE, (typo,), stands=roll)
            yield Attempt(change, entries, self._budget.follow(entries, self.states), at)

    def _nearby(self) -> list[int]:
        indexes = range(max(0, self.break_at - _NEARBY), self.break_at + 1)
        return [index for index in indexes if isinstance(self._entries[index], _MOVES)]

    def _try(self, index: int, removed: int, new: Sequence[Entry]) -> Attempt | None:
        """A splice, if it gets the game past its break. Few do, so it is described only then."""
        entries = [*self._entries[:index], *new, *self._entries[index + removed :]]
        # Who is on roll in a set position depends on the entry after it.
        is_after_setup = index > 0 and isinstance(entries[index - 1], SetupEntry)
        states = self._budget.follow(entries, self.states[: index + 1 - is_after_setup])
        gets_past = len(entries) - len(states) < len(self._entries) - len(self.states)
        if not gets_past or len(states) <= index + min(len(new), 1):
            return None
        old = self._entries[index : index + removed]
        splice = Splice(tuple(old), tuple(new), self._entries[index])
        return Attempt(Change(self._game, 0, (), (splice,)), entries, states, index)

    def _attempt(
        self, index: int, removed: int, new: Sequence[Entry], cost: float, summary: str, reason: str
    ) -> Iterator[Attempt]:
        if attempt := self._try(index, removed, new):
            yield attempt.described(cost, summary, reason)

    def _retypings(self, index: int, roll: RollEntry) -> Iterator[Retyping]:
        state = self.states[index]
        before = state.seen_by(roll.seat)
        if roll.illegal_board or state.outcome:
            return
        if is_supplied(roll) and not roll.play:
            turns = _any_turn(roll.seat, before)
            yield from (t._replace(roll=replace(t.roll, span=roll.span)) for t in turns)
            return
        if is_supplied(roll):
            # With no dice to contradict it, a wrong point is often legal and shows only later.
            text = supplied_text(roll, self._dialect)
            yield from _other_points(roll, state, text, self._dialect)
            roll = fitted(state, roll) or roll
        elif index == self.break_at:
            text = self._dialect.text_of(roll)
            yield from _other_dice(roll, before, text)
            yield from _other_points(roll, state, text, self._dialect)
        after = self.states[index + 1].seen_by(roll.seat) if index < self.break_at else None
        yield from _other_plays(roll, before, after)

    def _retyped(
        self, index: int, cell: RollEntry | UnreadableEntry, options: Iterable[Retyping]
    ) -> Iterator[Attempt]:
        written = self._dialect.text_of(cell)
        like = cell.play if isinstance(cell, RollEntry) else _legible_steps(written)
        for roll, text, cost, reason in options:
            if tried := self._try(index, 1, [roll]):
                text = text or self._dialect.cell(roll.dice, roll.play, like)
                cost = cost or cost_of_garbling(written, text)
                summary = f'{excerpt(written)} should be "{text}"'
                summary = f'insert "{text}"' if is_supplied(cell) and not cell.span else summary
                yield tried.described(cost, summary, reason, {id(roll): text})

    def _unreadable(self) -> Iterator[Attempt]:
        cell, state = self._entries[self.break_at], self.states[-1]
        if isinstance(cell, UnreadableEntry) and not state.outcome:
            before = state.seen_by(cell.seat)
            options = chain(_other_marks(cell), _readings_of(cell, before))
            yield from self._retyped(self.break_at, cell, options)

    def _inserted(
        self, index: int, turns: Sequence[Retyping], rest: Sequence[Entry] = (), extra: float = 0
    ) -> Iterator[Attempt]:
        """Put turns in before an entry. `rest` replaces as many of the entries from there on."""
        new = [*(turn.roll for turn in turns), *rest]
        if tried := self._try(index, len(rest), new):
            texts = {id(t.roll): self._dialect.cell(t.roll.dice, t.roll.play) for t in turns}
            summary = "insert " + " and ".join(f'"{text}"' for text in texts.values())
            summary += ", and move the later cells to the other column" if rest else ""
            cost = extra + sum(turn.cost for turn in turns)
            reason = "a row is missing" if len(turns) > 1 else turns[0].reason
            yield tried.described(cost, summary, reason, texts)

    def _missing_cell(self) -> Iterator[Attempt]:
        entry, state = self._entries[self.break_at], self.states[-1]
        if isinstance(entry, RollEntry | DoubleEntry) and not state.has_the_turn(entry.seat):
            for turn in _any_turn(other(entry.seat), state.seen_by(other(entry.seat))):
                yield from self._inserted(self.break_at, [turn])

    def _swapped(self, start: int, stop: int | None = None) -> list[Entry]:
        """Moves put in the other column. With no `stop`, all up to the game's result."""
        moves = []
        for entry in self._entries[start:stop]:
            if not isinstance(entry, _MOVES):
                break
            moves.append(replace(entry, seat=other(entry.seat)))
        return list(moves)

    def _skipped_turn(self, index: int) -> Iterator[Attempt]:
        entry, state = self._entries[index], self.states[index]
        if isinstance(entry, RollEntry | DoubleEntry) and not state.outcome:
            rest = self._swapped(index)
            for turn in _any_turn(entry.seat, state.seen_by(entry.seat)):
                yield from self._inserted(index, [turn], rest, SHIFTED_COLUMNS)

    def _extra_cells(self, index: int) -> Iterator[Attempt]:
        for count in (1, 2):
            cells = self._entries[index : index + count]
            if len(cells) < count or not all(isinstance(cell, _MOVES) for cell in cells):
                return
            texts = list(map(self._dialect.text_of, cells))
            earlier = list(map(self._dialect.text_of, self._entries[max(0, index - 2) : index]))
            is_repeat = all(text in earlier for text in texts)
            cost = REPEATED_CELL if is_repeat else EXTRA_CELL * count
            summary = "remove " + " and ".join(map(excerpt, texts))
            reason = "a repeat of what was just played" if is_repeat else "no part of this game"
            yield from self._attempt(index, count, [], cost, summary, reason)
            if count == 1 and is_repeat and (rest := self._swapped(index + 1)):
                summary += ", and move the later cells to the other column"
                cost += SHIFTED_COLUMNS
                yield from self._attempt(index, 1 + len(rest), rest, cost, summary, reason)

    def _wrong_columns(self, index: int) -> Iterator[Attempt]:
        text, reason = excerpt(self._dialect.text_of(self._entries[index])), "wrong column"
        cost, pair = WRONG_COLUMN, self._swapped(index, index + 2)
        yield from self._attempt(
            index, 1, pair[:1], cost, f"move {text} to the other column", reason
        )
        if len(pair) == 2:
            yield from self._attempt(
                index, 2, pair[::-1], cost, f"swap {text} with the next cell", reason
            )
        if len(rest := self._swapped(index)) > 1:
            summary = f"move {text} and the later cells to the other column"
            yield from self._attempt(index, len(rest), rest, cost + 2, summary, reason)

    def _swapped_rows(self, index: int) -> Iterator[Attempt]:
        cells = self._entries[index : index + 4]
        if [cell.seat for cell in cells if isinstance(cell, _MOVES)] == [LEFT, RIGHT] * 2:
            numbers = [self._row_number(cell) for cell in cells[::2]]
            is_shown = numbers[0] == numbers[1] + 1
            cost = SWAPPED_ROWS if is_shown else SWAPPED_ROWS * 3
            summary, reason = "swap this row with the next", "two rows are out of order"
            yield from self._attempt(index, 4, cells[2:] + cells[:2], cost, summary, reason)

    def _row_number(self, entry: Entry) -> int:
        """As the transcript labels the entry's line, or -1."""
        lines, span = self._dialect.lines, entry.span
        label = span and lines and NUMBERED_ROW.match(lines[span.line - 1])
        return int(label[1]) if label and not isinstance(entry, SetupEntry) else -1

    def _follows_a_missing_row(self, index: int) -> bool:
        """Whether the row numbers jump by two just before this entry."""
        numbers = list(map(self._row_number, self._entries[max(0, index - 1) : index + 1]))
        return len(numbers) == 2 and numbers[1] == numbers[0] + 2 and not self.states[index].outcome

    def _missing_row(self, index: int) -> Iterator[Attempt]:
        """Of some 200,000 possible rows, try those that leave the checkers needed later."""
        later, before = self._entries[index:], self.states[index].seen_by(LEFT)
        needs = [_checkers_needed(later, seat) for seat in (LEFT, RIGHT)]
        lefts = _turns_that_provide(LEFT, before, needs[LEFT])
        # The right player's turns depend a little on the left's, so list them for each kind of hit.
        rights: dict[bytes, list[Retyping]] = {}
        pairs = []
        for left, after in lefts:
            if after.opponent not in rights:
                turns = _turns_that_provide(RIGHT, after.flipped(), needs[RIGHT])
                rights[after.opponent] = [turn for turn, _ in turns]
            pairs += [[left, right] for right in rights[after.opponent]]
        for pair in pairs if len(pairs) <= _PAIRS_FOR_A_MISSING_ROW else ():
            yield from self._inserted(index, pair)


def _checkers_needed(entries: Sequence[Entry], seat: int) -> Counter[int]:
    """The fewest checkers that a player must have on each point to make these later plays."""
    needed: Counter[int] = Counter()
    moved: Counter[int] = Counter()
    for entry in entries:
        if isinstance(entry, RollEntry) and entry.seat == seat:
            moved.update(step.origin for step in entry.play if step.origin != BAR)
            moved.subtract(step.target for step in entry.play)
            needed |= moved
    return needed


def _turns_that_provide(
    seat: int, before: Position, needed: Counter[int]
) -> Iterator[tuple[Retyping, Position]]:
    for turn in _any_turn(seat, before):
        after = position_after(before, turn.roll)
        if after and all(after.mover[point] >= count for point, count in needed.items()):
            yield turn, after
