"""Finds the changes after which a broken game can be followed on the board to its end."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from bganalyze.formats.mat.edits import NUMBERED_ROW, Dialect
from bganalyze.formats.mat.syntax import DICE_WIDTH, dice_in
from bganalyze.record import DoubleEntry, Entry, RollEntry, SetupEntry, UnreadableEntry, WrittenMove
from bganalyze.repair import costs
from bganalyze.repair.changes import Change, Guess, Splice
from bganalyze.repair.dice import Budget, fitted, is_supplied, play_in, refitted, supplied_text
from bganalyze.replay.match import Game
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
_NEARBY = 6  # a skipped or repeated turn, or a swapped row, shows within so many cells
_PAIRS_FOR_A_MISSING_ROW = 20_000
_MISSING_TURN = "a turn is missing"


@dataclass(frozen=True, kw_only=True)
class Attempt(Change):
    """A change, and how far the game gets with it."""

    entries: list[Entry]
    states: list[GameState]
    first_changed: int

    @property
    def entries_left(self) -> int:
        return len(self.entries) + 1 - len(self.states)

    def then(self, second: "Attempt") -> "Attempt":
        earlier, later = sorted((self, second), key=lambda each: each.first_changed)
        return replace(
            second,
            cost=self.cost + second.cost,
            typos=earlier.typos + later.typos,
            splices=self.splices + second.splices,
            texts=self.texts | second.texts,
            deletes_a_play=self.deletes_a_play or second.deletes_a_play,
            first_changed=earlier.first_changed,
        )

    def refitted(self) -> "Attempt":
        """The same, with supplied dice that suit the boards of the changed game."""
        entries = refitted(self.entries, self.states)
        pairs = zip(self.entries, entries, strict=True)
        splices = tuple(Splice(old, 1, [new]) for old, new in pairs if old is not new)
        return replace(self, splices=self.splices + splices, entries=entries)


class BoardSearch:
    """The single typos that could explain the first break in these entries."""

    def __init__(self, game: Game, entries: list[Entry], budget: Budget, dialect: Dialect) -> None:
        self._game, self._entries, self._budget, self._dialect = game, entries, budget, dialect
        self._states = budget.follow(entries, [game.start])
        self.break_at = len(self._states) - 1

    def attempts(self, guesses: Iterable[Guess]) -> Iterator[Attempt]:
        """One for each guess that gets the game past its break."""
        old = self._entries
        for guess in guesses:
            at, new = guess.at, [*guess.new, *guess.moved]
            entries = [*old[:at], *new, *old[at + guess.removed + len(guess.moved) :]]
            # Who is on roll in a set position depends on the entry after it.
            is_after_setup = at > 0 and isinstance(old[at - 1], SetupEntry)
            states = self._budget.follow(entries, self._states[: at + 1 - is_after_setup])
            gets_past = len(entries) - len(states) < len(old) - len(self._states)
            if gets_past and len(states) > at + bool(new):
                change = guess.as_change(self._game.index, old, self._dialect)
                yield Attempt(**vars(change), entries=entries, states=states, first_changed=at)

    def common_typos(self, settled: Container[int] = ()) -> Iterator[Guess]:
        """`settled` holds the ids of the entries that an earlier change made. They stay."""
        for at, entry in enumerate(self._entries[: self.break_at + 1]):
            if isinstance(entry, RollEntry) and id(entry) not in settled:
                yield from self._retypings(at, entry)
        cell, state = self._entries[self.break_at], self._states[-1]
        if isinstance(cell, UnreadableEntry) and not state.outcome:
            yield from self._other_marks(cell)
            yield from self._garbled_rolls(cell)
        if isinstance(cell, RollEntry | DoubleEntry) and not state.has_the_turn(cell.seat):
            for turn, _ in _turns(state.seat, state.position):
                yield Guess(self.break_at, 0, [turn], costs.MISSING_ROLL, _MISSING_TURN)
        for at in self._nearby():
            across = self._across(at)
            yield from self._extra_cells(at, across)
            yield from self._misplaced_cells(at, across)

    def rare_typos(self) -> Iterator[Guess]:
        """These try every roll in several places, so they wait until the others have failed."""
        for at in self._nearby():
            cell, state, rest = self._entries[at], self._states[at], self._across(at)
            if isinstance(cell, RollEntry | DoubleEntry) and not state.outcome:
                cost = costs.MISSING_ROLL + costs.SHIFTED_COLUMNS
                for turn, _ in _turns(cell.seat, state.seen_by(cell.seat)):
                    yield Guess(at, 0, [turn], cost, _MISSING_TURN, moved=rest)
        for at, state in enumerate(self._states[1:], 1):
            if self._row_number(at) == self._row_number(at - 1) + 2 and not state.outcome:
                for row in _rows_before(self._entries[at:], state.seen_by(LEFT)):
                    yield Guess(at, 0, row, 2 * costs.MISSING_ROLL, "a row is missing")

    def ruling(self) -> Iterator[Attempt]:
        """No typo at all: the illegal play at the break was made, and stood."""
        at, (roll, *later) = self.break_at, self._entries[self.break_at :]
        if not isinstance(roll, RollEntry) or is_supplied(roll):
            return
        is_answered = any(isinstance(entry, RollEntry | DoubleEntry) for entry in later)
        if is_answered and self._states[-1].has_the_turn(roll.seat):
            reason = "an illegal play stands once the opponent has rolled"
            summary = f"let {excerpt(self._dialect.text_of(roll))} stand"
            cost, standing = costs.ILLEGAL_AT_THE_TABLE, [replace(roll, stands=True)]
            guess = Guess(at, 0, [], cost, reason, moved=standing, summary=summary)
            yield from (replace(each, lets_stand=True) for each in self.attempts([guess]))

    def _nearby(self) -> list[int]:
        indexes = range(max(0, self.break_at - _NEARBY), self.break_at + 1)
        return [at for at in indexes if isinstance(self._entries[at], WrittenMove)]

    def _row_number(self, at: int) -> int:
        """As the transcript labels an entry's line, or -1."""
        lines, entry = self._dialect.lines, self._entries[at]
        label = entry.span and lines and NUMBERED_ROW.match(lines[entry.span.line - 1])
        return int(label[1]) if label and not isinstance(entry, SetupEntry) else -1

    # What one cell could have been.

    def _retypings(self, at: int, roll: RollEntry) -> Iterator[Guess]:
        state = self._states[at]
        if roll.illegal_board or state.outcome:
            return
        if not is_supplied(roll):
            if at == self.break_at:
                yield from self._other_dice(at, roll, self._dialect.text_of(roll))
                yield from self._other_points(at, roll, self._dialect.text_of(roll))
            yield from self._other_plays(at, roll)
        elif roll.play:
            # With no dice to contradict it, a wrong point is often legal and shows only later.
            yield from self._other_points(at, roll, supplied_text(roll, self._dialect))
            yield from self._other_plays(at, fitted(state, roll) or roll)
        else:
            for turn, _ in _turns(roll.seat, state.seen_by(roll.seat)):
                turn.span = roll.span
                text = self._dialect.cell(turn.dice, turn.play)
                summary = "" if roll.span else f'insert "{text}"'
                yield Guess(at, 1, [turn], costs.MISSING_ROLL, _MISSING_TURN, summary=summary)

    def _other_plays(self, at: int, roll: RollEntry) -> Iterator[Guess]:
        is_legal, reason = at < self.break_at, "another play"
        if is_legal:
            reason = "this play is legal, but the game does not follow from it"
        plays = legal_plays(self._states[at].seen_by(roll.seat), roll.dice)
        written = self._states[at + 1].seen_by(roll.seat) if is_legal else None
        for after, play in plays.items():
            if after != written:
                cost = costs.of_a_play(roll.play, play, len(plays), is_legal)
                yield Guess(at, 1, [RollEntry(roll.seat, roll.dice, play, roll.span)], cost, reason)

    def _other_dice(self, at: int, roll: RollEntry, text: str) -> Iterator[Guess]:
        def kept(dice: Dice) -> int:
            return (dice[0] == roll.dice[0]) + (dice[1] == roll.dice[1])

        for high, low in ROLLS:
            dice = max((high, low), (low, high), key=kept)  # a die that is right keeps its place
            if kept(dice) < 2:
                cost = costs.ONE_DIE if kept(dice) else costs.BOTH_DICE
                cost += costs.ODD_SPELLING * (not is_within(roll.play, dice))
                reason = "one die is mistyped" if kept(dice) else "the dice are mistyped"
                new = replace(roll, dice=dice, stands=False)
                if fitted(self._states[at], new):
                    yield Guess(at, 1, [new], cost, reason, write_dice(dice) + text[2:])

    def _other_points(self, at: int, roll: RollEntry, text: str) -> Iterator[Guess]:
        """The legal plays that differ from the cell's own text in one number."""
        numbers = list(_NUMBER.finditer(text, DICE_WIDTH))[:_MOST_NUMBERS]
        names = {BAR: self._dialect.bar, OFF: self._dialect.off}
        for number in numbers:
            word, head, tail = number[0].lower(), text[2 : number.start()], text[number.end() :]
            written = int(word) if word.isdecimal() else BAR if word == point_name(BAR) else OFF
            for point in (point for point in range(BAR + 1) if point != written):
                after_dice = f"{head}{names.get(point, point)}{tail}"
                play = play_in(after_dice[1:])
                if not play or not (is_supplied(roll) or is_within(play, roll.dice)):
                    continue
                new = fitted(self._states[at], replace(roll, play=play, stands=False))
                if new and is_within(play, new.dice):
                    cost = costs.of_a_point(written, point, len(numbers))
                    retyped = write_dice(new.dice) + after_dice
                    yield Guess(at, 1, [new], cost, "one point is mistyped", retyped)

    def _other_marks(self, cell: UnreadableEntry) -> Iterator[Guess]:
        """The rolls whose numbers are all there, with a slash, space or colon wrong or lost."""
        text = cell.text[:_LONGEST_CELL]
        texts = [
            text[:at] + mark + text[at + is_replaced :]
            for at in range(len(text))
            for is_replaced in ((False,) if text[at].isalnum() else (False, True))
            for mark in ("/", " ", ":", "")
        ]
        for mended in dict.fromkeys([*texts, _OTHER_SLASH.sub("/", text)]):
            if (dice := dice_in(mended)) and (play := play_in(mended[DICE_WIDTH:])):
                new = [RollEntry(cell.seat, dice, play, cell.span)]
                yield Guess(self.break_at, 1, new, costs.WRONG_MARK, "a mark is mistyped", mended)

    def _garbled_rolls(self, cell: UnreadableEntry) -> Iterator[Guess]:
        """Every legal turn with the cell's dice or, if those cannot be read either, with any."""
        written, dice = self._dialect.text_of(cell), dice_in(cell.text)
        rolls = [
            (low, high) if written[:1] == str(low) or written[1:2] == str(high) else (high, low)
            for high, low in ROLLS
        ]
        before, like = self._states[-1].seen_by(cell.seat), _legible_steps(written)
        for turn, _ in _turns(cell.seat, before, [dice] if dice else rolls):
            turn.span, text = cell.span, self._dialect.cell(turn.dice, turn.play, like)
            cost = costs.of_garbling(written, text)
            yield Guess(self.break_at, 1, [turn], cost, "the cell is garbled", text)

    # Cells that are not where they belong.

    def _across(self, start: int) -> list[Entry]:
        """The moves from here up to the game's result, each put in the other column."""
        moves: list[Entry] = []
        for entry in self._entries[start:]:
            if not isinstance(entry, WrittenMove):
                break
            moves.append(replace(entry, seat=other(entry.seat)))
        return moves

    def _extra_cells(self, at: int, across: list[Entry]) -> Iterator[Guess]:
        text_of = self._dialect.text_of
        earlier = set(map(text_of, self._entries[max(0, at - 2) : at]))
        for count in (1, 2)[: len(across)]:
            if not earlier.issuperset(map(text_of, self._entries[at : at + count])):
                yield Guess(at, count, [], costs.EXTRA_CELL * count, "no part of this game")
                continue
            repeat = Guess(at, count, [], costs.REPEATED_CELL, "a repeat of what was just played")
            yield repeat
            if count == 1 and across[1:]:
                yield repeat._replace(cost=repeat.cost + costs.SHIFTED_COLUMNS, moved=across[1:])

    def _misplaced_cells(self, at: int, across: list[Entry]) -> Iterator[Guess]:
        cells = self._entries[at : at + 4]
        guess = Guess(at, 0, [], costs.WRONG_COLUMN, "wrong column", moved=across[:1])
        yield guess
        if across[1:]:
            summary = f"swap {excerpt(self._dialect.text_of(cells[0]))} with the next cell"
            yield guess._replace(moved=[across[1], across[0]], summary=summary)
            yield guess._replace(moved=across, cost=guess.cost + costs.SHIFTED_COLUMNS)
        if [cell.seat for cell in cells if isinstance(cell, WrittenMove)] == [LEFT, RIGHT] * 2:
            is_shown = self._row_number(at) == self._row_number(at + 2) + 1
            cost = costs.SWAPPED_ROWS * (1 if is_shown else 3)
            reason, summary = "two rows are out of order", "swap this row with the next"
            yield Guess(at, 0, [], cost, reason, moved=cells[2:] + cells[:2], summary=summary)


def _legible_steps(text: str) -> Steps:
    """What is left of the steps in a garbled cell, as a guide to their order."""
    pairs = re.findall(r"(?:^|\s)([0-9]{0,2})[^\s/]*/([0-9]{0,2})", text)
    return tuple(Step(int(origin or BAR), int(target or OFF)) for origin, target in pairs)


def _turns(
    seat: Seat, before: Position, rolls: Iterable[Dice] = ROLLS
) -> Iterator[tuple[RollEntry, Position]]:
    """Every legal play of these rolls, with the board that it leaves."""
    for dice in rolls:
        for after, play in legal_plays(before, dice).items():
            yield RollEntry(seat, dice, play), after


def _rows_before(later: Sequence[Entry], before: Position) -> list[list[RollEntry]]:
    """Of some 200,000 possible rows, those that leave the checkers that later plays need."""

    def providing(seat: Seat, board: Position) -> Iterator[tuple[RollEntry, Position]]:
        needed = _checkers_needed(later, seat).items()
        for turn, after in _turns(seat, board):
            if all(after.mover[point] >= count for point, count in needed):
                yield turn, after

    # The right player's turns depend a little on the left's, so list them for each kind of hit.
    rights: dict[bytes, list[RollEntry]] = {}
    rows = []
    for left, after in providing(LEFT, before):
        if after.opponent not in rights:
            rights[after.opponent] = [turn for turn, _ in providing(RIGHT, after.flipped())]
        rows += [[left, right] for right in rights[after.opponent]]
    return rows if len(rows) <= _PAIRS_FOR_A_MISSING_ROW else []


def _checkers_needed(entries: Sequence[Entry], seat: Seat) -> Counter[int]:
    """The fewest checkers that a player must have on each point to make these later plays."""
    needed: Counter[int] = Counter()
    moved: Counter[int] = Counter()
    for entry in entries:
        if isinstance(entry, RollEntry) and entry.seat == seat:
            moved.update(step.origin for step in entry.play if step.origin != BAR)
            moved.subtract(step.target for step in entry.play)
            needed |= moved
    return needed
