"""Reads the results that a director's spreadsheet reports."""

from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from bganalyze.errors import InputError
from bganalyze.tournament.event import Event
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.sheet.cells import NOTHING, RowReader
from bganalyze.tournament.sheet.dates import is_day_first, possible_days
from bganalyze.tournament.sheet.row import SheetRow, row_place
from bganalyze.tournament.sheet.tables import find_tables, lines_of
from bganalyze.words import excerpt

_PROBLEMS_SHOWN = 10


class ResultsSheet(NamedTuple):
    rows: list[SheetRow]
    notes: list[str]
    jottings: list[str]  # notes that quote the rows which are no matches, and may be private


def read_sheet(
    data: bytes, event: Event, roster: Roster, log_dates: Collection[date], encoding: str | None
) -> ResultsSheet:
    dates: dict[SheetRow, str] = {}
    jottings: list[str] = []
    problems = []
    for table in find_tables(data, event.worksheet, encoding):
        lines = list(lines_of(table, jottings))
        reader = RowReader(lines, roster, table.columns.get("winner") == table.columns["player1"])
        for line in lines:
            try:
                if row := reader.read(line):
                    dates[row] = line.cells.get("date", "")
            except InputError as error:
                problems.append(f"{row_place(line.worksheet, line.number)}: {error}")
    if problems:
        raise InputError("\n".join(problems[:_PROBLEMS_SHOWN]))
    rows = list(dates)
    _refuse_repeated_worksheets(rows)
    doubts = _set_dates(dates, event, log_dates)
    if doubts and event.fibs:
        raise InputError(doubts[0])
    return ResultsSheet(
        rows, [f"sheet {doubt}; such dates are not used" for doubt in doubts[:1]], jottings
    )


def _refuse_repeated_worksheets(rows: list[SheetRow]) -> None:
    """A backup or a list of all results is no stage, and would count its matches twice."""
    reported: dict[str, set[object]] = {}
    for row in rows:
        if row.worksheet and row.score:
            reported.setdefault(row.worksheet, set()).add((row.players, row.score, row.date))
    earlier: dict[object, str] = {}
    for name, results in reported.items():
        repeated = [earlier[result] for result in results if result in earlier]
        if len(repeated) > max(1, len(results) / 2):
            raise InputError(
                f"the worksheets {min(repeated)}, {name} all hold results, and the same ones; "
                "name one with the event file's `worksheet` key, or hide the other"
            )
        earlier |= dict.fromkeys(results, name)


def _set_dates(texts: dict[SheetRow, str], event: Event, log_dates: Collection[date]) -> list[str]:
    """Dates only tell two meetings apart, so a doubtful one is left unused, and is returned."""
    dates = {text: possible_days(text) for text in set(texts.values())}
    day_first = is_day_first(list(dates), log_dates) if event.day_first is None else event.day_first
    doubts = []
    for row, text in texts.items():
        both = dates[text]
        if both and (both[0] == both[1] or day_first is not None):
            row.date = both[0] if day_first else both[1]
        elif both:
            doubts.append(
                f"{row.place}: the date {excerpt(text)} could be day or month first; "
                "set `day_first` in the event file"
            )
        elif text.lower() not in NOTHING:
            doubts.append(f"{row.place}: {excerpt(text)} is not a date with a year")
    return doubts
