"""How a table is declared, and a finished one as plain values."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar, cast

from bganalyze.errors import InputError
from bganalyze.words import excerpt

if TYPE_CHECKING:
    import pandas as pd

Cell: TypeAlias = str | int | float | bool | None
Rows: TypeAlias = Sequence[Sequence[Cell]]
# A row as a table's function gives it: in the order of the columns, or by their names.
Row: TypeAlias = Sequence[Cell] | Mapping[str, Any]
Subject = TypeVar("Subject")
Build: TypeAlias = Callable[[Subject], Iterable[Row]]


class ColumnType(Enum):
    """What a column's cells are. Any of them may be empty."""

    TEXT = auto()
    PROSE = auto()  # text long enough to wrap
    REMARK = auto()  # a sentence, which text puts on a line of its own below its row
    DATE = auto()  # as ISO text
    FLAG = auto()
    COUNT = auto()
    FIGURE = auto()
    PERCENTAGE = auto()  # as a share of 1
    WRITTEN_FIGURE = auto()  # as text, because each row has its own unit
    COMMAND = auto()  # to paste into a shell, so text keeps it whole on a line of its own


class Column(NamedTuple):
    name: str  # in JSON, CSV, a workbook and a DataFrame
    holds: ColumnType
    meaning: str  # one sentence, for a key
    label: str = ""  # the heading, if it is not the name with spaces
    decimals: int = 2
    only_if_any: bool = False  # a short view drops it when all its cells are zero or empty
    zero: str = ""  # the word that people are shown for 0
    is_signed: bool = False  # it is written with its plus sign
    is_for_programs: bool = False  # so it is only in JSON, CSV, a workbook and a DataFrame

    @property
    def heading(self) -> str:
        return self.label or self.name.replace("_", " ")


def _column(holds: ColumnType, name: str, meaning: str, label: str = "", **more: Any) -> Column:
    return Column(name, holds, meaning, label, **more)


text = partial(_column, ColumnType.TEXT)
prose = partial(_column, ColumnType.PROSE)
day = partial(_column, ColumnType.DATE)
flag = partial(_column, ColumnType.FLAG)
count = partial(_column, ColumnType.COUNT)
figure = partial(_column, ColumnType.FIGURE)
percentage = partial(_column, ColumnType.PERCENTAGE)


class OnAPage(Enum):
    FIRST = auto()
    LAST = auto()  # a long list behind the summaries
    IF_CHOSEN = auto()  # a row a game or a decision, which belongs in a workbook


class Table(NamedTuple):
    name: str
    columns: Sequence[Column]
    rows: Rows
    title: str = ""
    more_rows: int = 0  # that were cut off
    lead: Sequence[str] = ()  # what the table says, in sentences to stand above it

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def records(self) -> list[dict[str, Cell]]:
        names = self.names
        return [dict(zip(names, row, strict=True)) for row in self.rows]

    def head(self, rows: int) -> "Table":
        return self._replace(rows=self.rows[:rows], more_rows=max(0, len(self.rows) - rows))

    def only(self, names: Sequence[str]) -> "Table":
        places = [self.names.index(name) for name in names if name in self.names]
        rows = [[row[place] for place in places] for row in self.rows]
        return self._replace(columns=[self.columns[place] for place in places], rows=rows)

    def without(self, names: Sequence[str]) -> "Table":
        kept = [name for name in self.names if name not in names]
        return self if len(kept) == len(self.columns) else self.only(kept)

    def frame(self) -> "pd.DataFrame":
        import pandas as pd  # slow to load, and most commands need none of it

        frame = pd.DataFrame(list(self.rows), columns=self.names)
        for column in self.columns:
            if column.holds in (ColumnType.FIGURE, ColumnType.PERCENTAGE):
                frame[column.name] = frame[column.name].astype(float)
            elif column.holds is ColumnType.COUNT and frame[column.name].isna().any():
                frame[column.name] = frame[column.name].astype("Int64")
        return frame


class TableSpec(NamedTuple, Generic[Subject]):
    """All that is known of one table."""

    name: str
    title: str
    build: Build[Subject]
    columns: Sequence[Column]
    other_columns: str = ""  # the meaning of columns that the data names, such as rounds
    overview: str = ""  # the columns that fit a terminal or a forum post, if not all do
    is_shown_empty: bool = False
    is_long: bool = False  # it has a row for every fault or decision, so a page cuts it short
    on_a_page: OnAPage = OnAPage.FIRST
    lead: Callable[[Subject], Sequence[str]] = lambda subject: ()

    def table(self, rows: Iterable[Row]) -> Table:
        """A sequence that is no list makes its rows on demand, and is left so."""
        if isinstance(rows, list | Iterator):
            names = [column.name for column in self.columns]
            rows = [tuple(r[name] for name in names) if isinstance(r, dict) else r for r in rows]
        return Table(self.name, self.columns, cast(Rows, rows), self.title)

    def narrowed(self, table: Table) -> Table:
        empty = [
            column.name
            for index, column in enumerate(table.columns)
            if column.only_if_any and not any(row[index] for row in table.rows)
        ]
        return table.only(self.overview.split() or table.names).without(empty)


def table(
    name: str, title: str, *columns: Column, **more: Any
) -> Callable[[Build[Subject]], TableSpec[Subject]]:
    """Declares a table above the function that gives its rows."""
    return lambda build: TableSpec(name, title, build, columns, **more)


AnySpec: TypeAlias = TableSpec[Any]


def names_of(specs: Sequence[AnySpec]) -> str:
    return ", ".join(spec.name for spec in specs)


def table_name(typed: str) -> str:
    return typed.lower().replace("_", "-")


def specs_named(asked: Sequence[str], specs: Sequence[AnySpec]) -> list[AnySpec]:
    """The tables that a user asked for, each once, in the order asked."""
    known, names = {spec.name: spec for spec in specs}, dict.fromkeys(map(table_name, asked))
    for name in names:
        if name not in known:
            raise InputError(f"there is no table {excerpt(name)}; the tables are {names_of(specs)}")
    return [known[name] for name in names]
