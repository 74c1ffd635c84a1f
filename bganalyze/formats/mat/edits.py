"""Mends a transcript in place, in its own dialect and layout."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import mode
from typing import NamedTuple, TypeAlias

from bganalyze.diagnostics import Span
from bganalyze.errors import InputError
from bganalyze.formats.text import decode
from bganalyze.record import (
    STAND_IN,
    STANDS,
    Entry,
    GameRecord,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    WrittenMove,
)
from bganalyze.rules.cube import LEFT, RIGHT
from bganalyze.rules.dice import Dice
from bganalyze.rules.plays import Step, Steps, write_dice, write_play, write_steps
from bganalyze.rules.score import Score

# Spells a new cell the way that the rest of its file would.

ROW_NUMBER = re.compile(r"\s*[\d*][\w*]{0,3}[).]")  # even a mistyped one
NUMBERED_ROW = re.compile(r"\s*([0-9]{1,4})\)")


class Dialect(NamedTuple):
    bar: str
    off: str
    dance: str
    marks_hits: bool
    collapses: bool
    lines: Sequence[str]

    def text_of(self, entry: Entry) -> str:
        """An entry as the file has it. Only transcripts have cells, so others get a spelling."""
        if entry.span and self.lines:
            return entry.span.text_in(self.lines)
        if isinstance(entry, RollEntry):
            return f"{write_dice(entry.dice)}: {write_steps(entry.play)}".strip()
        return type(entry).__name__

    def cell(self, dice: Dice, play: Steps, like: Steps = ()) -> str:
        """A roll and its play. Steps that resemble those of `like` keep their places."""
        text = write_play(play) if self.collapses else write_steps(_in_order_of(play, like))
        text = text.replace("bar", self.bar).replace("off", self.off)
        text = text if self.marks_hits else text.replace("*", "")
        return f"{write_dice(dice)}: {text or self.dance}".strip()

    def word(self, usual: str) -> str:
        """A word such as `Takes`, in the file's letter case."""
        title = next((line for line in self.lines if re.match(r"(?i)\s*game\s+\d", line)), "")
        return usual.upper() if title.isupper() else usual.lower() if title.islower() else usual


def _in_order_of(play: Steps, like: Steps) -> Steps:
    def place(step: Step) -> int:
        shared = [(step.origin == old.origin) + (step.target == old.target) for old in like]
        return shared.index(max(shared)) if any(shared) else len(like)

    return tuple(sorted(play, key=place))


def dialect_of(record: Record, lines: Sequence[str]) -> Dialect:
    blank = Dialect("bar", "off", "", True, False, lines)
    rolls = [
        entry for game in record.games for entry in game.entries if isinstance(entry, RollEntry)
    ]
    text = "\n".join(blank.text_of(roll) for roll in rolls if not roll.illegal_board)

    def spelling(pattern: str, usual: str) -> str:
        found = re.search(pattern, text, re.IGNORECASE)
        return found[0] if found else usual

    bar = spelling(r"\b(bar|25)(?=/)", "")
    off = spelling(r"(?<=/)(off|0)\b", "off" if bar.isalpha() else "0")
    return Dialect(
        bar=bar or ("bar" if off.isalpha() else "25"),
        off=off,
        dance=spelling(r"can\S* move", ""),
        marks_hits="*" in text,
        collapses="(" in text,
        lines=lines,
    )


# Turns a mended record into edits of its transcript, touching as few lines as it can.

_USUAL_RIGHT_COLUMN = 33
_LEAST_RIGHT_COLUMN = 18  # a cell that is alone on its line and starts sooner is read as the left
WHOLE_FILE = slice(None)


class Edit(NamedTuple):
    """Replaces one line of the original file by none, one or more."""

    line: int
    lines: tuple[str, ...]


# The text of each new cell of a record, by the index of its game and of its entry in that game.
NewCells: TypeAlias = Mapping[tuple[int, int], str]


def edits_for(record: Record, mended: Record, texts: NewCells, lines: Sequence[str]) -> list[Edit]:
    """`lines` are the file's own, with any odd blanks that the reader made plain."""
    new_lines: dict[int, list[str]] = {}
    for game, (old, new) in enumerate(zip(record.games, mended.games, strict=True)):
        if old.entries is not new.entries:
            cells = [
                _Cell(
                    entry,
                    texts.get((game, index)) or _span(entry).text_in(lines),
                    (game, index) in texts,
                )
                for index, entry in enumerate(new.entries)
                if not isinstance(entry, SetupEntry)
            ]
            new_lines |= _Layout(old, lines).rewritten(cells)
        if old.score_span and new.score and new.score != old.score:
            number = old.score_span.line
            new_lines[number] = [_with_score(lines[number - 1], new.score)]
    if record.length_span and mended.rules.length != record.rules.length:
        number = record.length_span.line
        new_lines[number] = [re.sub(r"\d+", str(mended.rules.length), lines[number - 1], count=1)]
    for span in sorted(_rulings(mended) - _rulings(record)):
        new_lines.setdefault(span.line, [lines[span.line - 1]]).append(f"; {STANDS}")
    edits = (Edit(number, tuple(new)) for number, new in sorted(new_lines.items()))
    return [edit for edit in edits if edit.lines != (lines[edit.line - 1],)]


def _rulings(record: Record) -> set[Span]:
    return {e.span for game in record.games for e in game.entries if e.stands and e.span}


def _with_score(line: str, score: Score) -> str:
    points = iter(score)
    return re.sub(r"(:\s*)\d+(?!\S)", lambda found: f"{found[1]}{next(points)}", line, count=2)


def _span(entry: Entry) -> Span:
    return entry.span or Span(0, 0)


def is_one_turn_a_line(entries: Sequence[Entry]) -> bool:
    """Whether a game's moves stand one under another. The first may be in the right column."""
    spans = [_span(entry) for entry in entries if isinstance(entry, WrittenMove)]
    columns = [span.column for span in spans[len(spans) > 2 :]]
    has_a_line_each = len({span.line for span in spans}) == len(spans) > 1
    return has_a_line_each and max(columns) - min(columns) < _LEAST_RIGHT_COLUMN // 2


class _Cell(NamedTuple):
    entry: WrittenMove | ResignationEntry | ResultEntry
    text: str
    is_new: bool


class _Layout:
    """Lays one game's cells out again on the lines that it had."""

    def __init__(self, game: GameRecord, lines: Sequence[str]) -> None:
        self._lines = lines
        cells = [entry for entry in game.entries if not isinstance(entry, SetupEntry)]
        self._is_afresh = is_one_turn_a_line(cells)
        self._seats = {} if self._is_afresh else {cell.span: cell.seat for cell in cells}
        self._on_line: dict[int, list[Entry]] = {}
        for cell in cells:
            self._on_line.setdefault(_span(cell).line, []).append(cell)
        rights = [
            _span(c).column - 1 for c in cells if isinstance(c, RollEntry) and c.seat == RIGHT
        ]
        self._right_column = mode(rights) if rights and self._seats else _USUAL_RIGHT_COLUMN

    def rewritten(self, cells: Sequence[_Cell]) -> dict[int, list[str]]:
        new_lines: dict[int, list[str]] = {number: [] for number in self._on_line}
        last = min(new_lines)
        for count, row in enumerate(self._rows(cells), 1):
            # A row goes on the first free line that one of its cells came from, or under the last.
            homes = (_span(cell.entry).line for cell in row)
            home = next((line for line in homes if line >= last and not new_lines[line]), None)
            if home is None:
                above = next((line for line in new_lines[last][::-1] if line[:1] != ";"), None)
                new_lines[last].append(self._fresh_line(row, above))
            else:
                new_lines[home].append(self._reused_line(row, home, count))
                last = home
            new_lines[last] += [
                f"; {STAND_IN.format(write_dice(entry.dice))}"
                for entry, _, is_new in row
                if is_new and isinstance(entry, RollEntry) and entry.is_stand_in
            ]
        for number, kept in new_lines.items():
            if not kept and (remark := self._tail(number).strip()):
                kept.append(remark)
        return new_lines

    def _rows(self, cells: Sequence[_Cell]) -> Iterator[list[_Cell]]:
        row: list[_Cell] = []
        for cell in cells:
            if row and not self._is_beside(row[-1], cell):
                yield row
                row = []
            row.append(cell)
        if row:
            yield row

    def _is_in_place(self, cell: _Cell) -> bool:
        return self._seats.get(cell.entry.span, -1) == cell.entry.seat

    def _is_beside(self, left: _Cell, right: _Cell) -> bool:
        line = _span(right.entry).line
        are_in_place = self._is_in_place(left) and self._is_in_place(right)
        if are_in_place and _span(left.entry).line == line:
            return True
        if isinstance(right.entry, ResultEntry):
            return False
        is_settled = are_in_place and self._on_line[line][0] is right.entry
        return left.entry.seat == LEFT and right.entry.seat == RIGHT and not is_settled

    def _tail(self, number: int) -> str:
        _, column, length = _span(self._on_line[number][-1])
        return self._lines[number - 1][column - 1 + length :]

    def _reused_line(self, row: list[_Cell], number: int, count: int) -> str:
        line, old = self._lines[number - 1], self._on_line[number]
        if [cell.entry.span for cell in row] == [entry.span for entry in old] and all(
            map(self._is_in_place, row)
        ):
            for entry, text, _ in reversed(row):
                line = _retyped(line, _span(entry), text, self._right_column)
            return line
        found = None if self._is_afresh else ROW_NUMBER.match(line)
        is_numbered = self._is_afresh and not isinstance(row[0].entry, ResultEntry)
        label = found[0] if found else f"{count:3})" if is_numbered else " " * 4
        return self._laid_out(label, row) + self._tail(number)

    def _fresh_line(self, row: list[_Cell], above: str | None) -> str:
        number = NUMBERED_ROW.match(above or "")
        label = f"{int(number[1]) + 1})".rjust(number.end()) if number else "  1)"
        is_result = isinstance(row[0].entry, ResultEntry)
        return self._laid_out(" " * len(label) if is_result else label, row)

    def _laid_out(self, label: str, row: list[_Cell]) -> str:
        line = label
        for entry, text, _ in row:
            if entry.seat == RIGHT:
                least = _LEAST_RIGHT_COLUMN if len(row) == 1 else 0
                line = line.ljust(max(self._right_column, least) - 1)
            line += (" " if isinstance(entry, RollEntry) else "  ") + text
        return line


def _retyped(line: str, span: Span, text: str, usual_column: int) -> str:
    """Put new text in a cell, and keep whatever follows in its column if there is room."""
    head, tail = line[: span.column - 1], line[span.column - 1 + span.length :]
    gap = len(tail) - len(tail.lstrip(" "))
    was_pushed_by_the_typo = len(head + text) + gap == usual_column
    if gap and tail.strip() and not was_pushed_by_the_typo:
        tail = " " * max(1, gap + span.length - len(text)) + tail[gap:]
    return head + text + tail


def edited(lines: Sequence[str], edits: Sequence[Edit], part: slice = WHOLE_FILE) -> list[str]:
    replaced, indexes = dict(edits), range(len(lines))[part]
    return [new for index in indexes for new in replaced.get(index + 1, (lines[index],))]


# A transcript's bytes, opened for editing so that all else in it stays byte for byte.


class Transcript:
    def __init__(self, data: bytes, encoding: str | None = None) -> None:
        text, self._encoding = decode(data, encoding)
        self._byte_order_mark = data.removesuffix(text.encode(self._encoding))
        # Some code pages spell one character in two ways, and writing would keep only one.
        self._is_exact = self._byte_order_mark != data
        pieces = re.split(r"(\r\n|\r|\n)", text)
        self.lines, self._line_ends = pieces[::2], [*pieces[1::2], ""]

    def with_edits(self, edits: Sequence[Edit]) -> bytes:
        if not self._is_exact:
            raise InputError(f"saving it as {self._encoding} would change other text; use UTF-8")
        replaced, usual_end = dict(edits), self._line_ends[0] or "\n"
        text = "".join(
            (end or usual_end).join(new) + end
            for number, (line, end) in enumerate(zip(self.lines, self._line_ends, strict=True), 1)
            if (new := replaced.get(number, (line,)))
        )
        return self._byte_order_mark + text.encode(self._encoding)
