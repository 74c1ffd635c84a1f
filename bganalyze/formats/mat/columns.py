"""Whose a cell is, when it is alone on its line.

Only its distance from the margin tells. Editors, e-mail and web pages trim and squeeze blanks, so
a narrow gap means "left" only in a file that still has its wide ones.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from lark import Token

from bganalyze.rules.cube import LEFT, RIGHT, Seat

# Left cells start within 2 columns of a row number and 7 of the margin; right cells 25 or more.
_WIDE_AFTER_ROW_NUMBER = 10
_WIDE_AFTER_MARGIN = 14
_NARROWEST_COLUMN = 25
_SAMPLE = 4000  # characters: a heading and a few dozen rows
_TWO_ROLLS = re.compile(r"([1-6][1-6]:[^:\n]{0,100}?)([ \t]+)[1-6][1-6]:")


def indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class Columns:
    def __init__(self, text: str, lines: Sequence[str]) -> None:
        self._text = text
        self._lines = lines

    def seat(self, before: str, margin: str) -> Seat | None:
        """The seat of a cell that follows `before`, in a game indented by `margin`."""
        row_number = before.rstrip()
        gap = before[len(row_number) :] if row_number else before.removeprefix(margin)
        width = self._width(before) - self._width(row_number or margin)
        if width >= (_WIDE_AFTER_ROW_NUMBER if row_number else _WIDE_AFTER_MARGIN):
            return RIGHT
        if "\t" in before and gap in ("", "\t"):
            return self._seat_after_one_tab(bool(row_number))
        if len(gap) > 1:
            return LEFT
        return LEFT if self._has_wide_gaps and (row_number or self._has_indents) else None

    def share_a_column(self, before: str, roll: Token) -> bool:
        """Whether the cell that follows `before` starts too near `roll` to be in another column."""
        taken = before[(roll.column or 1) - 1 :]
        gap = len(taken) - len(taken.rstrip())
        if "\t" in taken or len(taken) >= _NARROWEST_COLUMN:
            return False
        width, usual_gap = self._usual_row
        return gap < usual_gap and len(taken) < width - 2

    @cached_property
    def _usual_row(self) -> tuple[int, int]:
        """How far apart the two rolls of a row start, and the gap between them."""
        rows = [
            (self._width(left + gap), self._width(left + gap) - len(left))
            for left, gap in _TWO_ROLLS.findall(self._text, 0, _SAMPLE)
        ]
        if not rows:
            return (_NARROWEST_COLUMN, _WIDE_AFTER_ROW_NUMBER) if self._has_wide_gaps else (0, 0)
        widths, gaps = map(sorted, zip(*rows, strict=True))
        return widths[len(rows) // 2], gaps[len(rows) // 2]

    def _seat_after_one_tab(self, is_numbered: bool) -> Seat | None:
        if self._tabs_open_the_left_column:
            return LEFT if self._has_wide_gaps else None
        has_narrow_gaps = self._has_narrow_gaps if is_numbered else self._has_narrow_indents
        return RIGHT if has_narrow_gaps else None

    def _width(self, text: str) -> int:
        return len(text.expandtabs(self._tab_size)) if "\t" in text else len(text)

    @cached_property
    def _tab_size(self) -> int:
        """No gap is wider than some 50 columns, so a long run of tabs shows that each is narrow."""
        return 2 if "\t" * 13 in self._text else 4 if "\t" * 7 in self._text else 8

    def _has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._text))

    @cached_property
    def _has_wide_gaps(self) -> bool:
        return self._has(r"\S {3,}\S|\t\t")

    @cached_property
    def _has_narrow_gaps(self) -> bool:
        return self._has(r"\)  \S")

    @cached_property
    def _has_narrow_indents(self) -> bool:
        return self._has(r"\n {2,}(?i:win)")

    @cached_property
    def _tabs_open_the_left_column(self) -> bool:
        return self._has(r"\) ?\t\d\d:[^\t\n]*\t+\S")

    @cached_property
    def _has_indents(self) -> bool:
        return len({indent(line) for line in self._lines if line.strip()}) > 1
