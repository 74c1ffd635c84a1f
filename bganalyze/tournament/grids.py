"""Turns a CSV file, a Markdown table or a workbook into grids of text, and what marks them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from enum import Enum
from itertools import compress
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
_BROKEN_CELL = re.compile(r"#(FORMULA|N/[ABD]|NV|[A-Z¡¿][\w/]+ ?[!?])|=[A-Z]+[(\d].*")
UNSAVED = "#FORMULA"


class Kind(Enum):
    TEXT = "text"  # among the results, or below them
    ASIDE = "title or text"  # above them, or on a worksheet that has none
    COMMENT = "comment"
    STRUCK = "struck-out text"
    BOLD = "bold text"  # of Markdown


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
    is_mentioned: bool = False  # its name fills a cell of some worksheet


class Line(NamedTuple):
    """One match, or one player's side of it, with its filled cells under what they hold."""

    number: int  # of its row
    cells: dict[str, str]
    headings: tuple[str, ...] = ()  # the titles and cells that name its stage
    round: str = ""


class Listing(NamedTuple):
    """The matches under one header."""

    worksheet: str
    lines: list[Line]
    rounds: Collection[str] = ()  # with those that have no players yet
    is_by_outcome: bool = False  # its only columns of players are Winner and Loser
    is_by_player: bool = False  # so each match may be there from both sides
    is_weekly: bool = False
    is_crosstable: bool = False
    winners: str = ""  # the heading of a column of winners beside the scores


def tabs(data: bytes, encoding: str | None) -> Iterator[Tab]:
    """Each worksheet, or a text's cells under each usual separator."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old .xls workbook; save it as .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        yield from _worksheets(data)
        return
    text, separators = plain(decode(data, encoding).text), ",;\t|"
    limits.refuse_above(limits.SHEET_ROWS, text.count("\n"), "the number of rows")
    marks: list[Jotting] = []
    if "|" in text and _MARKDOWN_RULE.search(text):
        bold = (re.findall(r"\*\*(.+?)\*\*", line) for line in text.split("\n"))
        marks = [
            Jotting("", number, cells, Kind.BOLD) for number, cells in enumerate(bold, 1) if cells
        ]
        text = _MARKDOWN_MARKS.sub("", _MARKDOWN_RULE.sub("", text)).replace("\\|", "/")
        text, separators = re.sub(r"(?m)^ *\|", "", text), "|,;\t"
    for separator in separators:
        limits.refuse_above(limits.SHEET_CELLS, text.count(separator), "the number of cells")
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            grid = [[" ".join(cell.split()) for cell in row] for row in reader]
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}") from None
        yield Tab("", grid, [*marks, *(_take_off_strokes(grid) if "~~" in text else ())])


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
            cells = {cell for tab in found for row in tab.grid for cell in row}
            return [tab._replace(is_mentioned=tab.name in cells) for tab in found]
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
    filled, is_used = 0, list(map(any, grid))  # a match may take two rows, merged in all its cells
    for first, last in re.findall(r'<mergeCell ref="(\w+):(\w+)"', xml):
        (top, column), (bottom, _) = coordinate_to_tuple(first), coordinate_to_tuple(last)
        for below in compress(grid[top:bottom], is_used[top:bottom]):
            filled += column
            limits.refuse_above(limits.SHEET_CELLS, filled, "the number of merged cells")
            below += [""] * (column - len(below))
            below[column - 1] = cell_at(grid[top - 1], column - 1)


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


def refuse_broken(
    worksheet: str, at: int, cells: Mapping[str, str], columns: Mapping[str, int]
) -> None:
    """`cells` and `columns` go by what they hold. The key of free text has a colon."""
    for key, text in cells.items():
        is_needed = text[0] in "#=" and (":" not in key or key.startswith("note"))
        if is_needed and _BROKEN_CELL.fullmatch(text):
            cell = f"{column_letters(columns[key])}{at + 1}"
            cause = f"holds the error {text}; mend its formula"
            if text == UNSAVED or text[0] == "=":
                cause = "is a formula with no saved value; open it in a spreadsheet and save it"
                cause += ', or have the event file "ignore" its column' * (key == "winner")
            raise InputError(f"{row_place(worksheet, at + 1)}: the cell {cell} {cause}")


def first_below(grid: Grid, at: int) -> list[str]:
    return next(filter(any, grid[at + 1 : at + 3]), [])


def column_letters(place: int) -> str:
    """As a spreadsheet heads it."""
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def cell_at(row: Sequence[str], place: int) -> str:
    return row[place] if place < len(row) else ""
