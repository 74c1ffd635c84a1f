"""Tables as aligned text, CSV and Markdown."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bganalyze.output.terminal import Paint, safe, width
from bganalyze.reports.table import Cell, Table

_GAP = "  "
_NARROW = 80
_PERCENTAGES = {"take_rate", "mwc_lost", "win_chance", "gammon_chance"}
_DECIMALS = {
    "loss": 3, "equity_lost": 3, "no_double": 3, "double_take": 3, "equity": 3, "p_value": 4,
    "p_corrected": 4, "left_pr": 3, "right_pr": 3, "average_pr": 3, "expected": 1,
}  # fmt: skip
_CAPITALS = {word: word.upper() for word in ("pr", "mwc", "xgid", "fibs")} | {
    name: name.title() for name in ("crawford", "buchholz", "sonneborn", "berger")
}
_TITLES = {
    "faults": "Faults by code",
    "duplicates": "Duplicates, counted once",
    "cube": "Cube decisions by player",
    "dice": "Dice tests",
    "placeholder-dice": "Placeholder dice, left out of the tests",
    "ratings": "Ratings, with 95% intervals",
    "match-ratings": "Ratings by match",
    "cube-errors": "Cube errors by class",
    "phases": "Errors by phase of the game",
    "mistakes": "Mistakes, worst first",
    "left-out": "Left out of the ratings",
    "progress": "Progress by round",
    "results": "Results that count",
}


def title_of(table: Table) -> str:
    return _TITLES.get(table.name) or table.name.replace("-", " ").capitalize()


def heading_of(table: Table, column: str) -> str:
    if table.is_ready_made or not re.fullmatch(r"[a-z_]+", column):
        return safe(column)
    return " ".join(_CAPITALS.get(word, word) for word in column.split("_"))


def number_format(column: str) -> str:
    """As a spreadsheet spells it."""
    return "0.0%" if column in _PERCENTAGES else "0." + "0" * _DECIMALS.get(column, 2)


def cell_text(column: str, value: Cell) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return (
            f"{value:z.1%}" if column in _PERCENTAGES else f"{value:z.{_DECIMALS.get(column, 2)}f}"
        )
    return "" if value is None else safe(str(value))


def numeric_columns(table: Table) -> list[bool]:
    return [
        index > 0
        if table.is_ready_made
        else any(type(row[index]) in (int, float) for row in table.rows)
        for index in range(len(table.columns))
    ]


def _texts(table: Table) -> list[list[str]]:
    return [list(map(cell_text, table.columns, row)) for row in table.rows]


@dataclass(frozen=True)
class _Column:
    heading: list[str]
    cells: list[str]
    is_numeric: bool
    widest_cell: int

    @cached_property
    def room(self) -> int:
        return max(self.widest_cell, *map(width, self.heading))


def text_table(table: Table, paint: Paint) -> str:
    """A table too wide for the terminal goes on in blocks, each led by the rows' names."""
    columns = _text_columns(table)
    if _span(columns) > _NARROW:
        columns = [replace(c, heading=_folded(c.heading[0], c.widest_cell)) for c in columns]
    names = table.columns[:2]
    label = columns[names.index("player") if "player" in names else 0]
    blocks = [columns[:2]]
    for column in columns[2:]:
        if _span([*blocks[-1], column]) > paint.columns:
            blocks.append([label])
        blocks[-1].append(column)
    return "\n\n".join(_block(block, paint) for block in blocks)


def _text_columns(table: Table) -> list[_Column]:
    rows, columns = _texts(table), []
    for index, is_numeric in enumerate(numeric_columns(table)):
        cells, title = [row[index] for row in rows], heading_of(table, table.columns[index])
        columns.append(_Column([title], cells, is_numeric, max(map(width, cells), default=0)))
    return columns


def _span(columns: Sequence[_Column]) -> int:
    return sum(column.room + len(_GAP) for column in columns) - len(_GAP)


def _block(columns: Sequence[_Column], paint: Paint) -> str:
    def line(cells: Sequence[str]) -> str:
        return _GAP.join(map(_aligned, cells, columns)).rstrip()

    depth = max(len(column.heading) for column in columns)
    header = zip(*([""] * (depth - len(c.heading)) + c.heading for c in columns), strict=True)
    rule = paint(_GAP.join("─" * c.room for c in columns)[: paint.columns], "dim")
    rows = zip(*(column.cells for column in columns), strict=True)
    return "\n".join([*(paint(line(cells), "bold") for cells in header), rule, *map(line, rows)])


def _aligned(cell: str, column: _Column) -> str:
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
    return csv_rows([table.columns, *table.rows])


def markdown_text(text: str) -> str:
    text = safe(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|~#!$])", r"\\\1", text)


def markdown_table(table: Table) -> str:
    header = [markdown_text(heading_of(table, column)) for column in table.columns]
    rule = ["---:" if is_numeric else "---" for is_numeric in numeric_columns(table)]
    rows = (map(markdown_text, row) for row in _texts(table))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))
