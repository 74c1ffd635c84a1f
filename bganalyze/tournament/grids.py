"""Turns a CSV file, a Markdown table or a workbook into grids of text, and what marks them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from enum import Enum
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from bganalyze.errors import InputError
from bganalyze.formats import limits
from bganalyze.formats.text import decode, plain
from bganalyze.tournament.results import row_place

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

Grid: TypeAlias = list[list[str]]
_MARKDOWN_RULE = re.compile(r"(?m)^[ |:]*-[-|: ]*\|[-|: ]*$")
_MARKDOWN_MARKS = re.compile(r"(?m)^#+ |\*\*|__|`|\[(?=[^][\n]*\]\()|\]\([^()\n]*\)")
UNSAVED = "#FORMULA"


class Kind(Enum):
    TEXT = "text"  # among the results, or below them
    ASIDE = "title or text"  # above them, or on a worksheet that has none
    COMMENT = "comment"
    STRUCK = "struck-out text"


class Jotting(NamedTuple):
    """The cells of a row that are part of no match, or a mark on the row. It may be private."""

    worksheet: str
    number: int
    cells: list[str]
    kind: Kind

    @property
    def text(self) -> str:
        return ", ".join(self.cells)

    @property
    def place(self) -> str:
        return row_place(self.worksheet, self.number)


class Tab(NamedTuple):
    name: str  # empty for a text file
    grid: Grid
    marks: Sequence[Jotting] = ()
    is_hidden: bool = False


def tabs(data: bytes, encoding: str | None) -> Iterator[Tab]:
    """Each worksheet, or a text's cells under each usual separator."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old .xls workbook; save it as .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        yield from _worksheets(data)
        return
    text, separators = plain(decode(data, encoding).text), ",;\t|"
    limits.refuse_above(limits.SHEET_ROWS, text.count("\n"), "the number of rows")
    if "|" in text and _MARKDOWN_RULE.search(text):
        text = _MARKDOWN_MARKS.sub("", _MARKDOWN_RULE.sub("", text)).replace("\\|", "/")
        text, separators = re.sub(r"(?m)^ *\|", "", text), "|,;\t"
    for separator in separators:
        limits.refuse_above(limits.SHEET_CELLS, text.count(separator), "the number of cells")
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            grid = [[" ".join(cell.split()) for cell in row] for row in reader]
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}") from None
        yield Tab("", grid, list(_take_off_strokes(grid)) if "~~" in text else ())


def _take_off_strokes(grid: Grid) -> Iterator[Jotting]:
    """Markdown strikes text out as ~~this~~."""
    for number, row in enumerate(grid, 1):
        if struck := re.findall("~~(.+?)~~", "\n".join(row)):
            row[:] = (cell.replace("~~", "") for cell in row)
            yield Jotting("", number, struck, Kind.STRUCK)


def _worksheets(data: bytes) -> list[Tab]:
    from openpyxl import load_workbook

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        size = sum(member.file_size for member in archive.infolist())
        limits.refuse_above(limits.FILE_BYTES, size, "the decompressed size in bytes")
        has_strokes = any(b"strike" in archive.read(name) for name in archive.namelist())
        with warnings.catch_warnings(action="ignore"):  # about styles and other things not read
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
            found = []
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                grid = _cells(sheet.iter_rows(values_only=True))
                path = sheet._worksheet_path  # type: ignore[attr-defined]
                _fill_in(grid, xml := archive.read(path).decode(errors="replace"))
                marks = list(_comments(archive, path, sheet.title))
                marks += _struck_out(sheet, xml) if has_strokes else ()
                found.append(Tab(sheet.title, grid, marks, sheet.sheet_state != "visible"))
            return found
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
        raise InputError(f"this is not a readable .xlsx workbook ({error})") from None


def _struck_out(sheet: "Worksheet", xml: str) -> Iterator[Jotting]:
    """The cells of each row that are struck out, in whole or in part."""
    # In its quick mode, openpyxl drops the fonts of a text that is stored in its own cell.
    texts = re.findall(r'(?s)<c r="(\w+)"[^<>]*><is>(.*?)</is>', xml)
    inline = {cell for cell, text in texts if re.search(r'<strike(?! val="(0|false))', text)}
    for number, row in enumerate(sheet.iter_rows(), 1):
        struck = [
            _text(cell.value)
            for cell in row
            if cell.value is not None and (cell.coordinate in inline or _is_struck(cell))
        ]
        if struck:
            yield Jotting(sheet.title, number, struck, Kind.STRUCK)


def _is_struck(cell: Any) -> bool:
    parts = cell, *(cell.value if isinstance(cell.value, list) else ())
    return any(part.font.strike for part in parts if getattr(part, "font", None))


def _comments(archive: zipfile.ZipFile, path: str, title: str) -> Iterator[Jotting]:
    from openpyxl.comments.comment_sheet import CommentSheet
    from openpyxl.packaging.relationship import get_dependents, get_rels_path
    from openpyxl.utils.cell import coordinate_to_tuple
    from openpyxl.xml.constants import COMMENTS_NS
    from openpyxl.xml.functions import fromstring

    if (links := get_rels_path(path)) in archive.namelist():  # type: ignore[no-untyped-call]
        for link in get_dependents(archive, links).find(COMMENTS_NS):
            tree = fromstring(archive.read(link.Target))
            found = CommentSheet.from_tree(tree)  # type: ignore[arg-type]
            for cell, comment in found.comments if found else ():
                text = _text(comment.text).removeprefix(f"{comment.author}: ")
                yield Jotting(title, coordinate_to_tuple(cell)[0], [text], Kind.COMMENT)


def _fill_in(grid: Grid, xml: str) -> None:
    """Marks formulas with no saved value, and repeats a merged cell in each of its rows.

    openpyxl shows neither in its quick mode, and its other mode makes every cell of a vast range.
    """
    from openpyxl.utils.cell import coordinate_to_tuple

    formula = (
        r'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
    )
    for row, column in map(coordinate_to_tuple, re.findall(formula, xml)):
        grid[row - 1][column - 1] = UNSAVED
    filled = 0
    for first, last in re.findall(r'<mergeCell ref="(\w+):(\w+)"', xml):
        (top, column), (bottom, _) = coordinate_to_tuple(first), coordinate_to_tuple(last)
        for above, below in pairwise(grid[top - 1 : bottom]):
            filled += column
            limits.refuse_above(limits.SHEET_CELLS, filled, "the number of merged cells")
            below += [""] * (column - len(below))
            below[column - 1] = cell_at(above, column - 1)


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


def column_letters(place: int) -> str:
    """As a spreadsheet heads it."""
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def cell_at(row: Sequence[str], place: int) -> str:
    return row[place] if place < len(row) else ""
