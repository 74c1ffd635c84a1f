"""The names of a site's pages.

Each is made of lower-case ASCII alone, so it is the same file on every disk and in every link.
It depends only on its own player or match, so a link that was shared survives the next run.
"""

import hashlib
import re
import unicodedata
from collections.abc import Container, Mapping
from typing import NamedTuple

from bganalyze.names import name_key
from bganalyze.render.page_tables import FILE_COLUMNS, NAME_COLUMNS, link
from bganalyze.replay.summary import Summary
from bganalyze.reports.table import Cell, Table
from bganalyze.tournament.result import Result

INDEX, AUDIT = "index.html", "audit.html"
_LONGEST_SLUG = 40
_TURNS_THAT_TELL_A_MATCH = 30


def player_address(name: str) -> str:
    """The digest tells apart the names that the letters before it do not.

    >>> player_address("Zoë  O'Neil") == player_address("zoë o'neil")
    True
    """
    key = name_key(name)
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", key))[:_LONGEST_SLUG]
    return f"players/{letters or 'player'}-{_digest(key)}.html"


def match_address(match: Summary, taken: Container[str]) -> str:
    """A match is known by how it began, whatever its file and its players are called later."""
    opening = match.turns[:_TURNS_THAT_TELL_A_MATCH]
    terms: tuple[object, ...] = (opening,)
    if len(opening) < _TURNS_THAT_TELL_A_MATCH:
        terms += sorted(map(name_key, match.players)), match.round, match.stamp, match.date
    while (address := f"matches/{_digest(terms)}.html") in taken:
        terms += (match.turns,)
    return address


def _digest(terms: object) -> str:
    return hashlib.blake2b(ascii(terms).encode(), digest_size=6).hexdigest()


class Site(NamedTuple):
    """The pages that there are to link to, as seen from a page that lies `up` from the index."""

    title: str
    players: Container[str]  # by `name_key`
    matches: Mapping[str, str]  # each label, and the address of its page
    has_audit: bool = False
    up: str = ""

    def from_below(self) -> "Site":
        return self._replace(up="../")

    @property
    def home(self) -> str:
        return self.up + INDEX

    @property
    def audit(self) -> str | None:
        return self.up + AUDIT if self.has_audit else None

    def player_url(self, name: str) -> str | None:
        return self.up + player_address(name) if name_key(name) in self.players else None

    def match_url(self, label: str | None) -> str | None:
        return self.up + self.matches[label] if label and label in self.matches else None

    def result_url(self, result: Result) -> str | None:
        return self.match_url(result.path)

    def linked(self, table: Table) -> Table:
        """With each name and each file leading to its page."""

        def cell(column: str, value: Cell) -> Cell:
            if isinstance(value, str) and column in NAME_COLUMNS:
                return link(value, self.player_url(value))
            if isinstance(value, str) and column in FILE_COLUMNS:
                return link(value, self.match_url(value))
            return value

        names = table.names
        return table._replace(rows=[list(map(cell, names, row)) for row in table.rows])
