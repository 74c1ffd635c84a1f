"""What a page needs to know of a table: its links, its names, its key and its width."""

import re
from collections import defaultdict
from typing import Self

from bganalyze.render.text.tables import cell_text, numeric_columns
from bganalyze.render.text.terminal import width
from bganalyze.reports.table import ColumnType, Table

NAME_COLUMNS = frozenset(("player", "opponent", "left", "right", "winner", "doubler", "taker"))
FILE_COLUMNS = frozenset(("path", "same_as"))
_WIDEST_CELL = 20  # in characters. On paper, longer text goes on to another line.
_LONGEST_WORD = 40  # that paper keeps whole


class Link(str):
    """A cell that leads somewhere."""

    url: str

    def __new__(cls, text: str, url: str) -> Self:
        link = super().__new__(cls, text)
        link.url = url
        return link


def link(text: str, url: str | None) -> str:
    return Link(text, url) if url else text


def without(table: Table, *names: str) -> Table:
    return table.only([name for name in table.names if name not in names])


def without_blanks(table: Table) -> Table:
    """Leaves out each column that has nothing to say."""
    kept = [
        column.name
        for at, column in enumerate(table.columns)
        if any(row[at] if column.only_if_any else row[at] not in (None, "") for row in table.rows)
    ]
    return table.only(kept) if table.rows else table


def column_classes(table: Table) -> list[str]:
    """The column that stays in view is the player's, or else the first that says which row."""
    pinned = next((n for n in ("player", "opponent", "left", "path") if n in table.names), None)
    classes = []
    for column, is_number in zip(table.columns, numeric_columns(table), strict=True):
        applies = {
            "n": is_number,
            "name": column.name in NAME_COLUMNS,
            "own": column.name == "player",
            "file": column.name in FILE_COLUMNS,
            "prose": column.holds is ColumnType.PROSE,
            "mixed": table.name == "progress" and column.name not in ("rank", "player"),
            "pin": column.name == pinned,
        }
        classes.append(" ".join(name for name, is_so in applies.items() if is_so))
    return classes


def key_of(table: Table) -> list[tuple[str, str]]:
    """Each heading with its meaning. A run of columns that mean the same has one entry."""
    headings = defaultdict(list)
    for column in table.columns:
        headings[column.meaning].append(column.heading)
    return [
        (f"{own[0]} to {own[-1]}" if len(own) > 2 else ", ".join(own), meaning)
        for meaning, own in headings.items()
    ]


def characters_across(table: Table) -> int:
    """About how wide the table is on paper, where its type shrinks until every column fits."""
    across = 0
    for at, column in enumerate(table.columns):
        cells = {cell_text(column, row[at]) for row in table.rows}
        room = map(width if column.name == "xgid" else _room_for, cells)
        across += 2 + max([0, *room, *map(width, column.heading.split())])
    return across


def _room_for(text: str) -> int:
    longest_word = max(map(width, re.split("[ /-]", text)))
    return max(min(width(text), _WIDEST_CELL), min(longest_word, _LONGEST_WORD))
