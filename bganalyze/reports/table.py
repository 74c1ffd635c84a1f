"""A finished table as plain values, for output that has no need of pandas."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Cell: TypeAlias = str | int | float | bool | None


class Table(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    more_rows: int = 0  # that were cut off
    is_ready_made: bool = False  # headings and figures are text already, after a column of labels

    def records(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def head(self, rows: int) -> "Table":
        return self._replace(rows=self.rows[:rows], more_rows=max(0, len(self.rows) - rows))

    def only(self, columns: Sequence[str]) -> "Table":
        places = [self.columns.index(column) for column in columns if column in self.columns]
        rows = [[row[place] for place in places] for row in self.rows]
        return self._replace(columns=[self.columns[place] for place in places], rows=rows)


# Every table of `report`, in the order shown.
RECORD_TABLES = (
    "faults", "faults-by-file", "diagnostics", "duplicates", "matches", "games", "players", "cube",
    "cube-actions", "dice", "placeholder-dice",
)  # fmt: skip
RATING_TABLES = (
    "ratings", "match-ratings", "cube-errors", "phases", "mistakes", "decisions", "left-out",
)  # fmt: skip
