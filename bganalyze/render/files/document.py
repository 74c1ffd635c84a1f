"""A titled set of tables, in each format that it can be passed on in."""

import io
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import islice
from textwrap import fill
from typing import Any, NamedTuple

from bganalyze.render.files.match_json import SCHEMA
from bganalyze.render.text.tables import (
    csv_table,
    markdown_table,
    markdown_text,
    number_format,
    text_table,
)
from bganalyze.render.text.terminal import Styler, safe, width
from bganalyze.reports.table import Column, ColumnType, Table
from bganalyze.words import count_of

_WORKSHEET_ROWS = 1_048_575  # Excel's limit, less the header
_WIDEST_COLUMN, _WIDEST_PROSE = 60, 100
_JSON_ROWS_AT_A_TIME = 1000
_ABOUT = Column("about", ColumnType.PROSE, "The text around the tables.")


class Document(NamedTuple):
    title: str
    lead: Sequence[str]  # sentences above the tables
    tables: Sequence[Table]
    notes: Sequence[str] = ()


def rendered(document: Document, extension: str, style: Styler, is_saved: bool) -> str | bytes:
    """Any format but JSON and HTML, which each command lays out in its own way."""
    if extension == "xlsx":
        return as_workbook(document)
    if extension == "csv":
        text = csv_table(document.tables[0])
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        return f"\ufeff{text}" if is_saved and not text.isascii() else text
    return as_markdown(document) if extension == "md" else as_text(document, style)


def _more(table: Table) -> str:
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
    lines = [text_table(table.only(names), style) + style(_more(table), "dim")]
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


def as_markdown(document: Document) -> str:
    parts = [f"# {markdown_text(document.title)}", *map(markdown_text, document.lead)]
    for table in document.tables:
        parts += [f"## {markdown_text(table.title)}", *map(markdown_text, table.lead)]
        parts.append(
            markdown_table(table._replace(rows=list(table.rows))) if table.rows else "None."
        )
        parts.append(_more(table).strip())
    parts.append("\n".join(f"- {markdown_text(note)}" for note in document.notes))
    return "\n\n".join(filter(None, parts)) + "\n"


def as_json(content: Mapping[str, Any]) -> str:
    return json.dumps({"schema": SCHEMA, **content}, allow_nan=False) + "\n"


def json_pieces(content: Mapping[str, Any]) -> Iterator[str]:
    """Like `as_json`, with each table as a list of rows, and never all of a long one at once."""
    yield from _json_pieces({"schema": SCHEMA, **content})
    yield "\n"


def _json_pieces(value: object) -> Iterator[str]:
    if isinstance(value, Table):
        yield "["
        rows, separator = iter(value.rows), ""
        while some := value._replace(rows=list(islice(rows, _JSON_ROWS_AT_A_TIME))).records():
            yield separator + json.dumps(some, allow_nan=False, check_circular=False)[1:-1]
            separator = ", "
        yield "]"
    elif isinstance(value, dict):
        yield "{"
        for at, (key, each) in enumerate(value.items()):
            yield f"{', ' * bool(at)}{json.dumps(key)}: "
            yield from _json_pieces(each)
        yield "}"
    else:
        yield json.dumps(value, allow_nan=False)


def as_workbook(document: Document) -> bytes:
    """A sheet for each table, and a last one for the text around them."""
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    findings = [sentence for table in document.tables for sentence in table.lead]
    about = [[line] for line in (document.title, *document.lead, *findings, *document.notes)]
    for table in (*document.tables, Table("about", [_ABOUT], about)):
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

    def cell(column: Column, value: Any) -> Any:
        if column.holds is ColumnType.DATE and value and value != column.name:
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
        room = max(width(str(text)) for text in (column.name, *texts)) + 3
        sheet.column_dimensions[get_column_letter(index + 1)].width = min(room, _WIDEST_COLUMN)
    header = [cell(column, column.name) for column in table.columns]
    for heading in header:
        heading.font = Font(bold=True)
    sheet.append(header)
    for row in table.rows:
        sheet.append(list(map(cell, table.columns, row)))
