"""Finds the tables of results in a file, and the stage and round of each of their lines."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bganalyze.errors import InputError
from bganalyze.names import name_key
from bganalyze.tournament.labels import role_of, stage_and_round
from bganalyze.tournament.rounds import round_key, side_named
from bganalyze.tournament.sheet.columns import STAGE_COLUMNS, ColumnPlaces, read_header
from bganalyze.tournament.sheet.grid import Grid, read_grids
from bganalyze.tournament.sheet.row import row_place
from bganalyze.words import excerpt

_ROUND_TITLE = re.compile(
    r"round (\d+\b|of \d+|\w+$)|(semi|quarter)?[- ]?finals?(?= *($|[-(:,]))", re.IGNORECASE
)
_ROWS_TO_FIND_THE_HEADER = 100
_MOST_WORDS_IN_A_STAGE = 3
_NO_MATCH_IN = {"round", "length", "date", "note", *STAGE_COLUMNS}


class ResultsTable(NamedTuple):
    grid: Grid
    header: int  # its row number
    columns: ColumnPlaces
    worksheet: str = ""  # only if several hold results


class GridLine(NamedTuple):
    """A row that reports a match, with its filled cells under what their columns hold."""

    number: int
    cells: dict[str, str]
    stage: str
    round: str
    worksheet: str


def find_tables(data: bytes, worksheet: str | None, encoding: str | None) -> list[ResultsTable]:
    tables: dict[str | None, ResultsTable] = {}
    for name, grid in read_grids(data, encoding):
        if name and worksheet and name_key(name) != name_key(worksheet):
            continue
        for number, row in enumerate(grid[:_ROWS_TO_FIND_THE_HEADER], 1):
            try:
                columns = read_header(row)
            except InputError as error:
                raise InputError(f"{row_place(name or '', number)}: {error}") from None
            if columns:
                tables[name] = ResultsTable(grid, number, columns)
                break
        if None in tables:  # this separator fits the CSV file
            break
    if not tables:
        where = f" in the worksheet {excerpt(worksheet)}" if worksheet else ""
        raise InputError(
            f'no header row found{where}: it needs the columns "Player 1" and "Player 2", '
            'or "Winner" and "Loser"'
        )
    if len(tables) == 1:
        return list(tables.values())
    return [table._replace(worksheet=name or "") for name, table in tables.items()]


def lines_of(table: ResultsTable, notes: list[str]) -> Iterator[GridLine]:
    """A title such as "Round 2" or "Consolation" holds for the rows below it."""
    header = [cell.lower() for cell in table.grid[table.header - 1] if cell]
    columns, written_once = table.columns.items(), _written_once(table)
    stage_columns = _stage_columns(table)
    unread = table.columns.keys() & set(STAGE_COLUMNS)
    above: dict[str, str] = {}
    title, round_name = "", ""
    for number, row in enumerate(table.grid, 1):
        filled = [cell for cell in row if cell]
        cells = {key: row[at] for key, at in columns if at < len(row) and row[at]}
        if len(filled) == 1 and (heading := _heading(filled[0], number > table.header)):
            title, round_name = heading[0] or title, heading[1]
        elif number <= table.header or not filled or _is_header(filled, header):
            continue
        elif len(filled) == 1 or ("player2" not in cells and _is_a_total(filled[0])):
            place, text = row_place(table.worksheet, number), excerpt(" ".join(filled).lower())
            notes.append(f"sheet {place} is no match: {text}")
        elif cells.keys() - _NO_MATCH_IN:
            # A stage or a round is often written only once, beside its first match.
            here: dict[str, str] = {}
            for key in stage_columns:
                is_inherited = key in written_once and all(here[k] == above.get(k) for k in here)
                here[key] = cells.get(key) or (above.get(key, "") if is_inherited else "")
            round_name = cells.get("round", round_name if here == above or not above else "")
            above = here
            parts = [_spelled_out(key, text, table) for key, text in here.items()]
            stage, played = stage_and_round((table.worksheet, title, *parts), round_name)
            for key in unread:
                cells.pop(key, None)
            yield GridLine(number, cells, stage, played, table.worksheet)


def _is_header(filled: list[str], header: list[str]) -> bool:
    return filled[0].lower() == header[0] and list(map(str.lower, filled)) == header


def _is_a_total(text: str) -> bool:
    return text.lower().startswith(("total", "#"))


def _heading(text: str, is_below_the_header: bool) -> tuple[str, str] | None:
    """The stage and the round that a cell names, if it stands alone on its row."""
    if round_key(text).is_understood and not text.isdigit():
        return "", text
    if title := _ROUND_TITLE.match(text):
        return "", title[0]
    stage, round_name = stage_and_round((), text)
    if stage:
        return stage, round_name
    is_short = len(text.split()) <= _MOST_WORDS_IN_A_STAGE
    is_stage = is_below_the_header and is_short and role_of(text)
    return (text, "") if is_stage or (side_named(text) is not None and len(text) > 1) else None


def _column(table: ResultsTable, key: str) -> list[str]:
    at = table.columns[key]
    return [row[at] if at < len(row) else "" for row in table.grid[table.header :]]


def _stage_columns(table: ResultsTable) -> list[str]:
    """A Draw column may instead give each match's place in the draw, or say that none was drawn."""

    def divides(key: str) -> bool:
        cells = [cell.lower() for cell in _column(table, key) if cell]
        is_numbers = all(cell.isdigit() for cell in cells) and len(set(cells)) > len(cells) / 3
        return key != "draw" or not (is_numbers or set(cells) <= {"no", "yes", "false", "true"})

    return [key for key in STAGE_COLUMNS if key in table.columns and divides(key)]


def _written_once(table: ResultsTable) -> set[str]:
    """The stage columns in which an empty cell means "as above", and not "none"."""
    return {
        key
        for key in table.columns.keys() & set(STAGE_COLUMNS)
        if not any(upper and upper == lower for upper, lower in pairwise(_column(table, key)))
        or ("round" not in table.columns and key == "stage")
    }


def _spelled_out(column: str, text: str, table: ResultsTable) -> str:
    """An A in the Group column is Group A. A number in the Stage column may be a round."""
    may_be_a_round = column == "stage" and ("round" not in table.columns or text == "F")
    is_bare = re.fullmatch(r"[^\W_]|\d+|[IVX]+", text) and not may_be_a_round
    sides = {"w": "Winners", "l": "Losers"} if column == "bracket" else {}
    return sides.get(text.lower(), f"{column.capitalize()} {text}" if is_bare else text)
