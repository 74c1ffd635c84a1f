"""What all pages share: their templates, their links, their tables and their terms.

A page fetches nothing. The templates escape everything that is not marked as markup.
"""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container
from functools import cache
from typing import Any, NamedTuple, Self

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bganalyze.names import name_key
from bganalyze.render import board, tables
from bganalyze.render.pages import picture
from bganalyze.render.pages.roll_map import roll_map
from bganalyze.render.terminal import safe, width
from bganalyze.reports.table import Cell, ColumnType, Table
from bganalyze.version import VERSION

INDEX, AUDIT = "index.html", "audit.html"
_NAME_COLUMNS = "player", "opponent", "left", "right", "winner", "doubler", "taker"
_FILE_COLUMNS = "path", "same_as"
_LONGEST_SLUG = 40
_WIDEST_CELL = 20  # in characters. On paper, longer text goes on to another line.
_LONGEST_WORD = 40  # that paper keeps whole
_RIGHT_TO_LEFT_BEFORE_A_FIGURE = re.compile(r"(?<=[\u0590-\u08ff])(?=,|[:.]? \(?\d)")


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("bganalyze.render.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(board=board, picture=picture, tables=tables, zip=zip)
    environment.globals.update(version=VERSION, site=None)
    environment.filters.update(
        roll_map=roll_map,
        in_order=_in_order,
        breakable=_breakable,
        column_classes=_column_classes,
        key=_key_of,
        characters_across=_characters_across,
    )
    environment.tests["matching"] = lambda text, pattern: re.search(pattern, text)
    return environment


def _printable(value: object) -> object:
    return safe(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _in_order(sentence: str) -> Markup:
    """Keeps a right-to-left name from changing places with the figure or the name after it."""
    return Markup("&lrm;").join(_RIGHT_TO_LEFT_BEFORE_A_FIGURE.split(safe(sentence)))


def _breakable(path: str) -> Markup:
    return escape(path).replace("/", Markup("/<wbr>"))


class Link(str):
    """A cell that leads somewhere."""

    url: str

    def __new__(cls, text: str, url: str) -> Self:
        link = super().__new__(cls, text)
        link.url = url
        return link


def link(text: str, url: str | None) -> str:
    return Link(text, url) if url else text


def page_name(player: str) -> str:
    """Lower-case ASCII, so it is the same file on every disk and in every link.

    The digest tells apart the names that the letters before it do not.

    >>> page_name("Zoë  O'Neil") == page_name("zoë o'neil")
    True
    """
    key = name_key(player)
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", key))[:_LONGEST_SLUG]
    digest = hashlib.blake2b(ascii(key).encode(), digest_size=6).hexdigest()
    return f"{letters or 'player'}-{digest}.html"


class Links(NamedTuple):
    """The pages of a site, as seen from one that lies `up` from the index."""

    title: str
    players: Container[str]  # by `name_key`
    matches: dict[str, str]  # each label, and the address of its page
    has_audit: bool = False
    up: str = ""

    @property
    def home(self) -> str:
        return self.up + INDEX

    @property
    def audit(self) -> str | None:
        return self.up + AUDIT if self.has_audit else None

    def player_url(self, name: str) -> str | None:
        return f"{self.up}players/{page_name(name)}" if name_key(name) in self.players else None

    def match_url(self, label: str | None) -> str | None:
        return self.up + self.matches[label] if label and label in self.matches else None

    def move_url(self, label: str, address: str) -> str:
        page = self.match_url(label)
        return f"{page}#{address}" if page else ""

    def linked(self, table: Table) -> Table:
        """With each name and each file leading to its page."""

        def cell(column: str, value: Cell) -> Cell:
            if isinstance(value, str) and column in _NAME_COLUMNS:
                return link(value, self.player_url(value))
            if isinstance(value, str) and column in _FILE_COLUMNS:
                return link(value, self.match_url(value))
            return value

        names = table.names
        return table._replace(rows=[list(map(cell, names, row)) for row in table.rows])


def without_blanks(table: Table) -> Table:
    """Leaves out each column that has nothing to say."""
    kept = [
        column.name
        for at, column in enumerate(table.columns)
        if any(row[at] if column.only_if_any else row[at] not in (None, "") for row in table.rows)
    ]
    return table.only(kept) if table.rows else table


def _column_classes(table: Table) -> list[str]:
    """The column that stays in view is the player's, or else the first that says which row."""
    pinned = next((n for n in ("player", "opponent", "left", "path") if n in table.names), None)
    classes = []
    for column, is_number in zip(table.columns, tables.numeric_columns(table), strict=True):
        applies = {
            "n": is_number,
            "name": column.name in _NAME_COLUMNS,
            "own": column.name == "player",
            "file": column.name in _FILE_COLUMNS,
            "prose": column.holds is ColumnType.PROSE,
            "mixed": table.name == "progress" and column.name not in ("rank", "player"),
            "pin": column.name == pinned,
        }
        classes.append(" ".join(name for name, is_so in applies.items() if is_so))
    return classes


def _key_of(table: Table) -> list[tuple[str, str]]:
    """Each heading with its meaning. A run of columns that mean the same has one entry."""
    headings = defaultdict(list)
    for column in table.columns:
        headings[column.meaning].append(column.heading)
    return [
        (f"{own[0]} to {own[-1]}" if len(own) > 2 else ", ".join(own), meaning)
        for meaning, own in headings.items()
    ]


def _characters_across(table: Table) -> int:
    """About how wide the table is on paper, where its type shrinks until every column fits."""
    across = 0
    for at, column in enumerate(table.columns):
        cells = {tables.cell_text(column, row[at]) for row in table.rows}
        room = map(width if column.name == "xgid" else _room_for, cells)
        across += 2 + max([0, *room, *map(width, column.heading.split())])
    return across


def _room_for(text: str) -> int:
    longest_word = max(map(width, re.split("[ /-]", text)))
    return max(min(width(text), _WIDEST_CELL), min(longest_word, _LONGEST_WORD))
