"""Finds the changes after which a broken game can be followed on the board to its end."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from bganalyze.formats.mat.edits import NUMBERED_ROW, Dialect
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
from bganalyze.repair import likelihood, retypings
from bganalyze.repair.budget import Budget
from bganalyze.repair.change import Change, Splice, Typo
from bganalyze.repair.diceless import supplied_text
from bganalyze.repair.retypings import Retyping
from bganalyze.repair.supplied import fitted, is_supplied, refitted
from bganalyze.replay.progress import position_after
from bganalyze.rules.cube import LEFT, RIGHT, other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, Position
from bganalyze.words import excerpt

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
        game: int,
        entries: list[Entry],
        start: GameState,
        budget: Budget,
        dialect: Dialect,
        settled: Container[int] = (),
    ) -> None:
        """`settled` holds the ids of the entries that an earlier change made. They stay."""
        self._settled = settled
        self._game, self._entries, self._budget, self._dialect = game, entries, budget, dialect
        self.states = budget.follow(entries, [start])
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
            turns = retypings.any_turn(roll.seat, before)
            yield from (t._replace(roll=replace(t.roll, span=roll.span)) for t in turns)
            return
        if is_supplied(roll):
            # With no dice to contradict it, a wrong point is often legal and shows only later.
            text = supplied_text(roll, self._dialect)
            yield from retypings.other_points(roll, state, text, self._dialect)
            roll = fitted(state, roll) or roll
        elif index == self.break_at:
            text = self._dialect.text_of(roll)
            yield from retypings.other_dice(roll, before, text)
            yield from retypings.other_points(roll, state, text, self._dialect)
        after = self.states[index + 1].seen_by(roll.seat) if index < self.break_at else None
        yield from retypings.other_plays(roll, before, after)

    def _retyped(
        self, index: int, cell: RollEntry | UnreadableEntry, options: Iterable[Retyping]
    ) -> Iterator[Attempt]:
        written = self._dialect.text_of(cell)
        like = cell.play if isinstance(cell, RollEntry) else retypings.legible_steps(written)
        for roll, text, cost, reason in options:
            if tried := self._try(index, 1, [roll]):
                text = text or self._dialect.cell(roll.dice, roll.play, like)
                cost = cost or likelihood.garbled(written, text)
                summary = f'{excerpt(written)} should be "{text}"'
                summary = f'insert "{text}"' if is_supplied(cell) and not cell.span else summary
                yield tried.described(cost, summary, reason, {id(roll): text})

    def _unreadable(self) -> Iterator[Attempt]:
        cell, state = self._entries[self.break_at], self.states[-1]
        if isinstance(cell, UnreadableEntry) and not state.outcome:
            before = state.seen_by(cell.seat)
            options = chain(retypings.other_marks(cell), retypings.readings_of(cell, before))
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
        if (
            isinstance(entry, RollEntry | DoubleEntry)
            and state.seat != entry.seat
            and not state.is_opening
        ):
            for turn in retypings.any_turn(other(entry.seat), state.seen_by(other(entry.seat))):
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
            for turn in retypings.any_turn(entry.seat, state.seen_by(entry.seat)):
                yield from self._inserted(index, [turn], rest, likelihood.SHIFTED_COLUMNS)

    def _extra_cells(self, index: int) -> Iterator[Attempt]:
        for count in (1, 2):
            cells = self._entries[index : index + count]
            if len(cells) < count or not all(isinstance(cell, _MOVES) for cell in cells):
                return
            texts = list(map(self._dialect.text_of, cells))
            earlier = list(map(self._dialect.text_of, self._entries[max(0, index - 2) : index]))
            is_repeat = all(text in earlier for text in texts)
            cost = likelihood.REPEATED_CELL if is_repeat else likelihood.EXTRA_CELL * count
            summary = "remove " + " and ".join(map(excerpt, texts))
            reason = "a repeat of what was just played" if is_repeat else "no part of this game"
            yield from self._attempt(index, count, [], cost, summary, reason)
            if count == 1 and is_repeat and (rest := self._swapped(index + 1)):
                summary += ", and move the later cells to the other column"
                cost += likelihood.SHIFTED_COLUMNS
                yield from self._attempt(index, 1 + len(rest), rest, cost, summary, reason)

    def _wrong_columns(self, index: int) -> Iterator[Attempt]:
        text, reason = excerpt(self._dialect.text_of(self._entries[index])), "wrong column"
        cost, pair = likelihood.WRONG_COLUMN, self._swapped(index, index + 2)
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
            cost = likelihood.SWAPPED_ROWS if is_shown else likelihood.SWAPPED_ROWS * 3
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
    for turn in retypings.any_turn(seat, before):
        after = position_after(before, turn.roll)
        if after and all(after.mover[point] >= count for point, count in needed.items()):
            yield turn, after
