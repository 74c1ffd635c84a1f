"""A titled set of tables as CSV, Markdown or a workbook."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from bganalyze.render.tables import Document, as_text, cell_texts, more_rows, numeric_columns
from bganalyze.render.terminal import Styler, safe, width
from bganalyze.reports.table import Cell, Column, ColumnType, Table

_WORKSHEET_ROWS = 1_048_575  # Excel's limit, less the header
_WIDEST_COLUMN = 60
_ABOUT = Column("about", ColumnType.PROSE, "The text around the tables.")


def rendered(document: Document, extension: str, style: Styler, is_saved: bool) -> str | bytes:
    """Any format but JSON and HTML, which each command lays out in its own way."""
    if extension == "xlsx":
        return as_workbook(document)
    if extension == "csv":
        text = csv_rows([document.tables[0].names, *document.tables[0].rows])
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        return f"\ufeff{text}" if is_saved and not text.isascii() else text
    return as_markdown(document) if extension == "md" else as_text(document, style)


def as_markdown(document: Document) -> str:
    parts = [f"# {markdown_text(document.title)}", *map(markdown_text, document.lead)]
    for table in document.tables:
        parts += [f"## {markdown_text(table.title)}", *map(markdown_text, table.lead)]
        parts += [markdown_table(table) if table.rows else "None.", more_rows(table).strip()]
    parts.append("\n".join(f"- {markdown_text(note)}" for note in document.notes))
    return "\n\n".join(filter(None, parts)) + "\n"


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
            is_share = column.holds is ColumnType.PERCENTAGE
            made.number_format = "0.0%" if is_share else "0." + "0" * column.decimals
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


def markdown_text(text: str) -> str:
    text = safe(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"([\\`*_\[\]|~#!$])", r"\\\1", text)


def markdown_table(table: Table) -> str:
    table = table._replace(rows=list(table.rows))
    header = [markdown_text(column.heading) for column in table.columns]
    rule = ["---:" if is_numeric else "---" for is_numeric in numeric_columns(table)]
    rows = (map(markdown_text, row) for row in cell_texts(table))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))
