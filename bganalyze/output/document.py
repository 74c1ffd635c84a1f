"""A titled set of tables, in each format that it can be passed on in."""

import io
import json
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from bganalyze.output.entries import SCHEMA
from bganalyze.output.tables import (
    markdown_table,
    markdown_text,
    number_format,
    text_table,
    title_of,
)
from bganalyze.output.terminal import Paint, safe, width
from bganalyze.reports.dice_counts import UNLIKELY
from bganalyze.reports.table import Table
from bganalyze.words import count_of

_OVERVIEW_ROWS = 12
_WORKSHEET_ROWS = 1_048_575  # Excel's limit, less the header
_WIDEST_COLUMN = 60
# The columns that fit a terminal or a forum post, for tables that have more.
_OVERVIEW_COLUMNS = {
    "matches": "path left right length left_score right_score valid",
    "players": "player matches matches_won games games_won points_won points_lost gammons_won "
    "gammons_lost unverified_games invalid_matches unfinished_matches money_sessions",
    "dice": "player test observed expected p_corrected verdict",
    "mistakes": "player dice made best loss cube_error path line game move",
    "ratings": "player pr pr_low pr_high checker_pr cube_pr decisions errors blunders luck",
}
_SHOWN_ONLY_IF_ANY = (
    "unverified_games", "invalid_matches", "unverified_doubles", "beavers", "slow_post_crawford",
    "cube_error", "unfinished_matches", "money_sessions",
)  # fmt: skip
_DETAIL = ("diagnostics", "games", "cube-actions", "placeholder-dice", "match-ratings", "decisions")


class Document(NamedTuple):
    title: str
    lead: Sequence[str]  # sentences above the tables
    tables: Sequence[Table]
    notes: Sequence[str] = ()

    def table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name == name and table.rows), None)


def overview(document: Document, rows: int = _OVERVIEW_ROWS) -> Document:
    """The part of a report that a person reads at one sitting, with a note of the rest."""
    shown = [table for table in document.tables if table.rows and table.name not in _DETAIL]
    shown = [_notable_dice(table) if table.name == "dice" else table for table in shown]
    cut = [
        f"{table.name} ({count_of(len(table.rows), 'row')})"
        for table in document.tables
        if table.rows and (table.name in (*_DETAIL, "dice") or len(table.rows) > rows)
    ]
    tables = [_narrowed(table.head(rows)) for table in shown]
    notes = [f"--table NAME gives a table in full. Not all shown: {', '.join(cut)}."] if cut else []
    return document._replace(tables=tables, notes=[*document.notes, *notes])


def _narrowed(table: Table) -> Table:
    columns = _OVERVIEW_COLUMNS.get(table.name, "").split() or table.columns
    rows = table.records()
    empty = {name for name in _SHOWN_ONLY_IF_ANY if not any(row.get(name) for row in rows)}
    return table.only([name for name in columns if name not in empty])


def _notable_dice(table: Table) -> Table:
    """The tests of everyone's rolls, which come first, and any other that raised a doubt."""
    rows = [row for row in table.rows if row[0] == table.rows[0][0] or row[-1] == UNLIKELY]
    return table._replace(rows=rows)


def _more(table: Table) -> str:
    return f"\n... and {count_of(table.more_rows, 'more row')}" if table.more_rows else ""


def as_text(document: Document, paint: Paint) -> str:
    parts = ["\n".join([paint(safe(document.title), "bold"), *map(safe, document.lead)])]
    for table in document.tables:
        body = text_table(table, paint) if table.rows else "None."
        parts.append(
            f"{paint(title_of(table), 'bold', 'blue')}\n{body}{paint(_more(table), 'dim')}"
        )
    parts.append("\n".join(map(safe, document.notes)))
    return "\n\n".join(filter(None, parts)) + "\n"


def as_markdown(document: Document) -> str:
    parts = [f"# {markdown_text(document.title)}", *map(markdown_text, document.lead)]
    for table in document.tables:
        parts += [f"## {title_of(table)}", markdown_table(table) if table.rows else "None."]
        parts.append(_more(table).strip())
    parts.append("\n".join(f"- {markdown_text(note)}" for note in document.notes))
    return "\n\n".join(filter(None, parts)) + "\n"


def as_json(content: Mapping[str, Any]) -> str:
    return json.dumps({"schema": SCHEMA, **content}, allow_nan=False) + "\n"


def as_workbook(document: Document) -> bytes:
    """A sheet for each table, and a last one for the text around them."""
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    about = [[line] for line in (document.title, *document.lead, *document.notes)]
    for table in (*document.tables, Table("about", ["about"], about)):
        for page, start in enumerate(range(0, len(table.rows) or 1, _WORKSHEET_ROWS), 1):
            sheet = workbook.create_sheet(table.name + (f" {page}" if page > 1 else ""))
            _fill(sheet, table._replace(rows=table.rows[start : start + _WORKSHEET_ROWS]))
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def _fill(sheet: Any, table: Table) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(column: str, value: Any) -> Any:
        if column == "date" and value and value != column:
            return date.fromisoformat(value)
        if not isinstance(value, str | float):
            return value
        made = WriteOnlyCell(sheet, safe(value) if isinstance(value, str) else value)
        if isinstance(value, str):
            made.data_type = "s"  # or a name that starts with = would be a formula
        else:
            made.number_format = number_format(column)
        return made

    sheet.freeze_panes = "A2"
    for index, column in enumerate(table.columns):
        texts = (row[index] for row in table.rows[:200] if isinstance(row[index], str))
        room = max(width(str(text)) for text in (column, *texts)) + 3
        sheet.column_dimensions[get_column_letter(index + 1)].width = min(room, _WIDEST_COLUMN)
    header = [cell(column, column) for column in table.columns]
    for heading in header:
        heading.font = Font(bold=True)
    sheet.append(header)
    for row in table.rows:
        sheet.append(list(map(cell, table.columns, row)))
