"""Turns a mended record into edits of its transcript, touching as few lines as it can."""

import re
from collections.abc import Iterator, Sequence
from statistics import mode
from typing import NamedTuple

from bganalyze.diagnostics import Span
from bganalyze.formats.format import Edit, NewCells
from bganalyze.formats.mat.dialect import NUMBERED_ROW, ROW_NUMBER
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
from bganalyze.rules.score import Score
from bganalyze.rules.spelling import write_dice

_USUAL_RIGHT_COLUMN = 33
_LEAST_RIGHT_COLUMN = 18  # a cell that is alone on its line and starts sooner is read as the left
WHOLE_FILE = slice(None)


def edits_for(record: Record, mended: Record, texts: NewCells, lines: Sequence[str]) -> list[Edit]:
    """`lines` are the file's own, with any odd blanks that the reader made plain."""
    new_lines: dict[int, list[str]] = {}
    for game, (old, new) in enumerate(zip(record.games, mended.games, strict=True)):
        if old.entries is not new.entries:
            cells = [
                _Cell(entry, texts.get((game, index)) or _written(entry, lines))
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
    for span, remark in sorted(_remarks(mended) - _remarks(record)):
        new_lines.setdefault(span.line, [lines[span.line - 1]]).append(f"; {remark}")
    edits = (Edit(number, tuple(new)) for number, new in sorted(new_lines.items()))
    return [edit for edit in edits if edit.lines != (lines[edit.line - 1],)]


def _remarks(record: Record) -> set[tuple[Span, str]]:
    """The comments that the record's entries need under their rows."""
    entries = [(e.span, e) for game in record.games for e in game.entries if e.span]
    return {(span, STANDS) for span, entry in entries if entry.stands} | {
        (span, STAND_IN.format(write_dice(entry.dice)))
        for span, entry in entries
        if isinstance(entry, RollEntry) and entry.is_stand_in
    }


def _with_score(line: str, score: Score) -> str:
    points = iter(score)
    return re.sub(r"(:\s*)\d+(?!\S)", lambda found: f"{found[1]}{next(points)}", line, count=2)


def _span(entry: Entry) -> Span:
    return entry.span or Span(0, 0)


def _written(entry: Entry, lines: Sequence[str]) -> str:
    line, column, length = _span(entry)
    return lines[line - 1][column - 1 :][:length]


def is_one_turn_a_line(entries: Sequence[Entry]) -> bool:
    """Whether a game's moves stand one under another. The first may be in the right column."""
    spans = [_span(entry) for entry in entries if isinstance(entry, WrittenMove)]
    columns = [span.column for span in spans[len(spans) > 2 :]]
    has_a_line_each = len({span.line for span in spans}) == len(spans) > 1
    return has_a_line_each and max(columns) - min(columns) < _LEAST_RIGHT_COLUMN // 2


class _Cell(NamedTuple):
    entry: WrittenMove | ResignationEntry | ResultEntry
    text: str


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
                above = new_lines[last][-1] if new_lines[last] else None
                new_lines[last].append(self._fresh_line(row, above))
            else:
                new_lines[home].append(self._reused_line(row, home, count))
                last = home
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
            for entry, text in reversed(row):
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
        for entry, text in row:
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
