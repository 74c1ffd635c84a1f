"""A spreadsheet's cells as text, from CSV or xlsx."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import TypeAlias

from bganalyze.errors import InputError
from bganalyze.formats import limits
from bganalyze.formats.text import decode, plain

Grid: TypeAlias = list[list[str]]

_SEPARATORS = ",;\t|"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_grids(data: bytes, encoding: str | None) -> Iterator[tuple[str | None, Grid]]:
    """Each worksheet with its name or, of a CSV file, the cells under each usual separator."""
    if data.startswith(_OLD_EXCEL):
        raise InputError("this is an old .xls workbook; save it as .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        yield from _worksheets(data)
        return
    text = plain(decode(data, encoding).text)
    limits.refuse_above(limits.SHEET_ROWS, text.count("\n"), "the number of rows")
    for separator in _SEPARATORS:
        limits.refuse_above(limits.SHEET_CELLS, text.count(separator), "the number of cells")
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            yield None, [[" ".join(cell.split()) for cell in row] for row in reader]
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}") from None


def _worksheets(data: bytes) -> list[tuple[str | None, Grid]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.refuse_above(limits.FILE_BYTES, size, "the decompressed size in bytes")
        with warnings.catch_warnings(action="ignore"):  # about styles and other things not read
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            grids: list[tuple[str | None, Grid]] = []
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    grids.append((sheet.title, _cells(sheet.iter_rows(values_only=True))))
            return grids
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
        raise InputError(f"this is not a readable .xlsx workbook ({error})") from None


def _cells(rows: Iterator[tuple[object, ...]]) -> Grid:
    grid: Grid = []
    cells = 0
    for row in rows:
        cells += len(row) + 1
        limits.refuse_above(limits.SHEET_CELLS, cells, "the number of cells")
        grid.append([_text(value) for value in row])
    return grid


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case datetime():
            return value.date().isoformat()
        case date():
            return value.isoformat()
        case time():  # what a spreadsheet makes of a score typed 7:3
            return f"{value.hour}:{value.minute}"
        case timedelta():
            return "{}:{}".format(*divmod(int(value.total_seconds()) // 60, 60))
        case float() if value.is_integer():
            return str(int(value))
    return " ".join(str(value).split())
