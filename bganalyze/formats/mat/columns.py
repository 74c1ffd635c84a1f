"""Whose a cell is, when it is alone on its line.

Only its distance from the margin tells. Editors, e-mail and web pages trim and squeeze blanks, so
a narrow gap means "left" only in a file that still has its wide ones.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from bganalyze.rules.cube import LEFT, RIGHT, Seat

# Left cells start within 2 columns of a row number and 7 of the margin; right cells 25 or more.
_WIDE_AFTER_ROW_NUMBER = 10
_WIDE_AFTER_MARGIN = 14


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
