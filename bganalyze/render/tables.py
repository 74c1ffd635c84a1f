"""Tables, and a titled set of them, as aligned text."""

import sys
from collections.abc import Sequence
from textwrap import fill
from typing import NamedTuple

from bganalyze.render.terminal import Styler, safe, width
from bganalyze.reports.table import Cell, Column, ColumnType, Table
from bganalyze.words import count_of

_GAP = "  "
_NARROW, _WIDEST_PROSE = 80, 100


def cell_text(column: Column, value: Cell) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        is_share = column.holds is ColumnType.PERCENTAGE
        sign = "+" if column.is_signed else ""
        return f"{value:z.1%}" if is_share else f"{value:{sign}z.{column.decimals}f}"
    if column.zero and value == 0:
        return column.zero
    return "" if value is None else safe(str(value))


def numeric_columns(table: Table) -> list[bool]:
    """Which columns line up on the right. One with no number in it does not."""
    return [
        column.holds is ColumnType.WRITTEN_FIGURE
        or any(type(row[index]) in (int, float) for row in table.rows)
        for index, column in enumerate(table.columns)
    ]


def cell_texts(table: Table) -> list[list[str]]:
    return [list(map(cell_text, table.columns, row)) for row in table.rows]


class _TextColumn(NamedTuple):
    heading: list[str]  # its lines
    cells: list[str]
    is_numeric: bool
    room: int

    def aligned(self, text: str) -> str:
        padding = " " * (self.room - width(text))
        return padding + text if self.is_numeric else text + padding


def text_table(table: Table, style: Styler) -> str:
    """A table too wide for the terminal goes on in blocks, each led by the rows' names."""
    below = [column.name for column in table.columns if column.holds is ColumnType.REMARK]
    remarks, table = [" ".join(row) for row in cell_texts(table.only(below))], table.without(below)
    rows, columns = cell_texts(table), []
    for at, is_numeric in enumerate(numeric_columns(table)):
        heading, cells = safe(table.columns[at].heading), [row[at] for row in rows]
        columns.append(
            _TextColumn([heading], cells, is_numeric, max(map(width, [heading, *cells])))
        )
    if _span(columns) > _NARROW:
        columns = list(map(_folded, columns))
    label = columns[1 if table.names[1:2] == ["player"] else 0]
    blocks = [columns[:2]]
    for column in columns[2:]:
        if _span([*blocks[-1], column]) > style.columns:
            blocks.append([label])
        blocks[-1].append(column)
    return "\n\n".join(_block(each, style, () if at else remarks) for at, each in enumerate(blocks))


def _span(columns: Sequence[_TextColumn]) -> int:
    return sum(column.room + len(_GAP) for column in columns) - len(_GAP)


def _block(columns: Sequence[_TextColumn], style: Styler, remarks: Sequence[str]) -> str:
    def line(cells: Sequence[str]) -> str:
        return _GAP.join(map(_TextColumn.aligned, columns, cells)).rstrip()

    depth = max(len(column.heading) for column in columns)
    header = zip(*([""] * (depth - len(c.heading)) + c.heading for c in columns), strict=True)
    rule = style(_GAP.join("─" * c.room for c in columns)[: style.columns], "dim")
    rows = list(map(line, zip(*(column.cells for column in columns), strict=True)))
    for at, remark in enumerate(remarks):
        rows[at] += f"\n{' ' * (columns[0].room + len(_GAP))}{style(remark, 'dim')}" * bool(remark)
    return "\n".join([*(style(line(cells), "bold") for cells in header), rule, *rows])


def _folded(column: _TextColumn) -> _TextColumn:
    """A heading that is wider than its cells goes on two lines."""
    words, widest = column.heading[0].split(" "), max(map(width, column.cells), default=0)
    if len(column.heading[0]) <= widest or len(words) == 1:
        return column
    folds = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words)))
    heading = min(folds, key=lambda lines: max(map(len, lines)))
    return column._replace(heading=heading, room=max(widest, *map(width, heading)))


class Document(NamedTuple):
    title: str
    lead: Sequence[str]  # sentences above the tables
    tables: Sequence[Table]
    notes: Sequence[str] = ()


def more_rows(table: Table) -> str:
    return f"\n... and {count_of(table.more_rows, 'more row')}" if table.more_rows else ""


def _wrapped(sentences: Sequence[str], style: Styler) -> list[str]:
    """With a blank line to set them off from the table below."""
    room = min(style.columns, _WIDEST_PROSE) if style.columns < sys.maxsize else sys.maxsize
    lines = [fill(safe(each), room, break_on_hyphens=False) for each in sentences]
    return [*lines, ""] if lines else []


def _is_about_one_player(table: Table) -> bool:
    """Whether the sentences above a table name the player of all its rows."""
    if not table.lead or "player" not in table.names:
        return False
    player, *others = {str(row[0]) for row in table.only(["player"]).rows}
    return not others and player in table.lead[0]


def _text_body(table: Table, style: Styler) -> str:
    """Commands go below the table, in the order of its rows, so that they can be copied."""
    if not table.rows:
        return "None."
    table = table._replace(rows=list(table.rows))
    names = [column.name for column in table.columns if column.holds is not ColumnType.COMMAND]
    if _is_about_one_player(table):
        names.remove("player")
    lines = [text_table(table.only(names), style) + style(more_rows(table), "dim")]
    for at, column in enumerate(table.columns):
        if column.holds is ColumnType.COMMAND:
            lines += ["", column.meaning, *(f"  {safe(str(row[at]))}" for row in table.rows)]
    return "\n".join(lines)


def as_text(document: Document, style: Styler) -> str:
    parts = ["\n".join([style(safe(document.title), "bold"), *map(safe, document.lead)])]
    for table in document.tables:
        title, lead = style(table.title, "bold", "blue"), _wrapped(table.lead, style)
        parts.append("\n".join([title, *lead, _text_body(table, style)]))
    parts.append("\n".join(_wrapped(document.notes, style)[:-1]))
    return "\n\n".join(filter(None, parts)) + "\n"
