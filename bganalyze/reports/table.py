"""How a table is declared, and a finished one as plain values. Nothing here loads pandas."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from bganalyze.errors import InputError
from bganalyze.words import excerpt

if TYPE_CHECKING:
    import pandas as pd

Cell: TypeAlias = str | int | float | bool | None
Rows: TypeAlias = Sequence[Sequence[Cell]]
Frames = TypeVar("Frames")


class ColumnType(Enum):
    """What a column's cells are. Any of them may be empty."""

    TEXT = auto()
    PROSE = auto()  # text long enough to wrap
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
    only_if_any: bool = False  # an overview drops it when all its cells are zero or empty

    @property
    def heading(self) -> str:
        return self.label or self.name.replace("_", " ")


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


class TableSpec(NamedTuple, Generic[Frames]):
    """All that is known of one table. Only calling `build` loads pandas."""

    name: str
    title: str
    build: Callable[[Frames], "pd.DataFrame"]
    columns: Sequence[Column]  # every column that it can have
    other_columns: str = ""  # the meaning of columns that the data names, such as rounds
    overview: str = ""  # the columns that fit a terminal or a forum post, if not all do
    overview_rows: Callable[[Rows], Rows] | None = None
    is_detail: bool = False  # an overview only says that it exists
    is_shown_empty: bool = False
    on_a_page: OnAPage = OnAPage.FIRST
    lead: Callable[[Frames], Sequence[str]] | None = None
    # For a table too long to hold: its rows, made only as they are read.
    listing: Callable[[Frames], Rows] | None = None

    def table(self, frame: "pd.DataFrame") -> Table:
        """Python values only, with None for anything missing."""
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        return Table(self.name, [self._column(name) for name in frame.columns], rows, self.title)

    def _column(self, name: str) -> Column:
        declared = {column.name: column for column in self.columns}
        if name not in declared and self.other_columns:
            return Column(name, ColumnType.TEXT, self.other_columns, label=name)
        return declared[name]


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
