"""Turns a mended record into edits of its transcript, touching as few lines as it can."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import mode

from bganalyze.diagnostics import Span
from bganalyze.formats.format import Edit
from bganalyze.formats.mat.dialect import NUMBERED_ROW
from bganalyze.record import STANDS, Entry, GameRecord, Record, ResultEntry, RollEntry, SetupEntry
from bganalyze.rules.cube import LEFT, RIGHT
from bganalyze.rules.score import Score

_ROW_NUMBER = re.compile(r"\s*[\d*][\w*]{0,3}[).]")
_USUAL_RIGHT_COLUMN = 33
WHOLE_FILE = slice(None)


def edits_for(
    record: Record, mended: Record, texts: Mapping[int, str], lines: Sequence[str]
) -> list[Edit]:
    """`lines` are the file's own, with any odd blanks that the reader made plain."""
    new_lines: dict[int, list[str]] = {}
    for old, new in zip(record.games, mended.games, strict=True):
        if old.entries is not new.entries:
            new_lines |= _Layout(old, lines, texts).rewritten(new.entries)
        if old.score_span and new.score and new.score != old.score:
            number = old.score_span.line
            new_lines[number] = [_with_score(lines[number - 1], new.score)]
    if record.length_span and mended.rules.length != record.rules.length:
        number = record.length_span.line
        new_lines[number] = [re.sub(r"\d+", str(mended.rules.length), lines[number - 1], count=1)]
    for span in _new_rulings(record, mended):
        new_lines.setdefault(span.line, [lines[span.line - 1]]).append(f"; {STANDS}")
    edits = (Edit(number, tuple(new)) for number, new in sorted(new_lines.items()))
    return [edit for edit in edits if edit.lines != (lines[edit.line - 1],)]


def _new_rulings(record: Record, mended: Record) -> list[Span]:
    before, after = (
        {entry.span for game in each.games for entry in game.entries if entry.stands and entry.span}
        for each in (record, mended)
    )
    return sorted(after - before)


def _with_score(line: str, score: Score) -> str:
    points = iter(score)
    return re.sub(r"(:\s*)\d+(?!\S)", lambda found: f"{found[1]}{next(points)}", line, count=2)


def _span(entry: Entry) -> Span:
    return entry.span or Span(0, 0)


class _Layout:
    """Lays one game's cells out again on the lines that it had."""

    def __init__(self, game: GameRecord, lines: Sequence[str], texts: Mapping[int, str]) -> None:
        self._lines, self._texts = lines, texts
        cells = [entry for entry in game.entries if not isinstance(entry, SetupEntry)]
        self._seats = {cell.span: cell.seat for cell in cells}
        self._on_line: dict[int, list[Entry]] = {}
        for cell in cells:
            self._on_line.setdefault(_span(cell).line, []).append(cell)
        rights = [
            _span(c).column - 1 for c in cells if isinstance(c, RollEntry) and c.seat == RIGHT
        ]
        self._right_column = mode(rights) if rights else _USUAL_RIGHT_COLUMN

    def rewritten(self, entries: Sequence[Entry]) -> dict[int, list[str]]:
        new_lines: dict[int, list[str]] = {number: [] for number in self._on_line}
        last = min(new_lines)
        for row in self._rows(entries):
            # A row goes on the first free line that one of its cells came from, or under the last.
            homes = (_span(cell).line for cell in row)
            home = next((line for line in homes if line >= last and not new_lines[line]), None)
            if home is None:
                above = new_lines[last][-1] if new_lines[last] else None
                new_lines[last].append(self._fresh_line(row, above))
            else:
                new_lines[home].append(self._reused_line(row, home))
                last = home
        for number, kept in new_lines.items():
            if not kept and (remark := self._tail(number).strip()):
                kept.append(remark)
        return new_lines

    def _rows(self, entries: Sequence[Entry]) -> Iterator[list[Entry]]:
        row: list[Entry] = []
        for entry in entries:
            if isinstance(entry, SetupEntry):
                continue
            if row and not self._is_beside(row[-1], entry):
                yield row
                row = []
            row.append(entry)
        if row:
            yield row

    def _is_in_place(self, cell: Entry) -> bool:
        return not isinstance(cell, SetupEntry) and self._seats.get(cell.span, -1) == cell.seat

    def _is_beside(self, left: Entry, right: Entry) -> bool:
        share_a_line = _span(left).line == _span(right).line
        if self._is_in_place(left) and self._is_in_place(right) and share_a_line:
            return True
        if isinstance(left, SetupEntry) or isinstance(right, SetupEntry | ResultEntry):
            return False
        had_own_line = self._on_line.get(_span(right).line, [None])[0] is right
        is_settled = self._is_in_place(left) and self._is_in_place(right) and had_own_line
        return left.seat == LEFT and right.seat == RIGHT and not is_settled

    def _text(self, cell: Entry) -> str:
        line, column, length = _span(cell)
        return self._texts.get(id(cell)) or self._lines[line - 1][column - 1 :][:length]

    def _tail(self, number: int) -> str:
        _, column, length = _span(self._on_line[number][-1])
        return self._lines[number - 1][column - 1 + length :]

    def _reused_line(self, row: list[Entry], number: int) -> str:
        line, old = self._lines[number - 1], self._on_line[number]
        if [cell.span for cell in row] == [cell.span for cell in old] and all(
            map(self._is_in_place, row)
        ):
            for cell in reversed(row):
                line = _retyped(line, _span(cell), self._text(cell), self._right_column)
            return line
        label = _ROW_NUMBER.match(line)
        return self._laid_out(label[0] if label else " " * 4, row) + self._tail(number)

    def _fresh_line(self, row: list[Entry], above: str | None) -> str:
        number = NUMBERED_ROW.match(above or "")
        label = f"{int(number[1]) + 1})".rjust(number.end()) if number else "  1)"
        return self._laid_out(" " * len(label) if isinstance(row[0], ResultEntry) else label, row)

    def _laid_out(self, label: str, row: list[Entry]) -> str:
        line = label
        for cell in row:
            if not isinstance(cell, SetupEntry) and cell.seat == RIGHT:
                line = line.ljust(self._right_column - 1)
            line += (" " if isinstance(cell, RollEntry) else "  ") + self._text(cell)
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
