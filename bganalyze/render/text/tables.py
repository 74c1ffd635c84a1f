"""Tables as aligned text, CSV and Markdown."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bganalyze.render.text.terminal import Styler, safe, width
from bganalyze.reports.table import Cell, Column, ColumnType, Table

_GAP = "  "
_NARROW = 80


def number_format(column: Column) -> str:
    """As a spreadsheet spells it."""
    return "0.0%" if column.holds is ColumnType.PERCENTAGE else "0." + "0" * column.decimals


def cell_text(column: Column, value: Cell) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        is_share = column.holds is ColumnType.PERCENTAGE
        sign = "+" if column.is_signed else ""
        return f"{value:z.1%}" if is_share else f"{value:{sign}z.{column.decimals}f}"
    return "" if value is None else safe(str(value))


def numeric_columns(table: Table) -> list[bool]:
    """Which columns line up on the right. One with no number in it does not."""
    return [
        column.holds is ColumnType.WRITTEN_FIGURE
        or any(type(row[index]) in (int, float) for row in table.rows)
        for index, column in enumerate(table.columns)
    ]


def _texts(table: Table) -> list[list[str]]:
    return [list(map(cell_text, table.columns, row)) for row in table.rows]


@dataclass(frozen=True)
class _TextColumn:
    heading: list[str]
    cells: list[str]
    is_numeric: bool
    widest_cell: int

    @cached_property
    def room(self) -> int:
        return max(self.widest_cell, *map(width, self.heading))


def text_table(table: Table, style: Styler) -> str:
    """A table too wide for the terminal goes on in blocks, each led by the rows' names."""
    columns = _text_columns(table)
    if _span(columns) > _NARROW:
        columns = [replace(c, heading=_folded(c.heading[0], c.widest_cell)) for c in columns]
    names = table.names[:2]
    label = columns[names.index("player") if "player" in names else 0]
    blocks = [columns[:2]]
    for column in columns[2:]:
        if _span([*blocks[-1], column]) > style.columns:
            blocks.append([label])
        blocks[-1].append(column)
    return "\n\n".join(_block(block, style) for block in blocks)


def _text_columns(table: Table) -> list[_TextColumn]:
    rows, columns = _texts(table), []
    for index, is_numeric in enumerate(numeric_columns(table)):
        cells, title = [row[index] for row in rows], safe(table.columns[index].heading)
        columns.append(_TextColumn([title], cells, is_numeric, max(map(width, cells), default=0)))
    return columns


def _span(columns: Sequence[_TextColumn]) -> int:
    return sum(column.room + len(_GAP) for column in columns) - len(_GAP)


def _block(columns: Sequence[_TextColumn], style: Styler) -> str:
    def line(cells: Sequence[str]) -> str:
        return _GAP.join(map(_aligned, cells, columns)).rstrip()

    depth = max(len(column.heading) for column in columns)
    header = zip(*([""] * (depth - len(c.heading)) + c.heading for c in columns), strict=True)
    rule = style(_GAP.join("─" * c.room for c in columns)[: style.columns], "dim")
    rows = zip(*(column.cells for column in columns), strict=True)
    return "\n".join([*(style(line(cells), "bold") for cells in header), rule, *map(line, rows)])


def _aligned(cell: str, column: _TextColumn) -> str:
    padding = " " * (column.room - width(cell))
    return padding + cell if column.is_numeric else cell + padding


def _folded(heading: str, room: int) -> list[str]:
    """A heading that is wider than its cells goes on two lines."""
    words = heading.split(" ")
    if len(heading) <= room or len(words) == 1:
        return [heading]
    folds = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words)))
    return min(folds, key=lambda lines: max(map(len, lines)))


def csv_rows(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def _csv_cell(value: Cell) -> Cell:
    if not isinstance(value, str):
        return round(value, 6) if isinstance(value, float) else value
    # The apostrophe tells a spreadsheet that this is text, and no formula.
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) and len(value) > 1
    return safe(f"'{value}" if is_formula else value)


def csv_table(table: Table) -> str:
    return csv_rows([table.names, *table.rows])


def markdown_text(text: str) -> str:
    text = safe(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|~#!$])", r"\\\1", text)


def markdown_table(table: Table) -> str:
    header = [markdown_text(column.heading) for column in table.columns]
    rule = ["---:" if is_numeric else "---" for is_numeric in numeric_columns(table)]
    rows = (map(markdown_text, row) for row in _texts(table))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))
