"""Players' names, as people type them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from bganalyze.errors import InputError
from bganalyze.rules.cube import SEATS, Seat
from bganalyze.words import excerpt

# Word processors and phones curl apostrophes and lengthen hyphens unasked.
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u02bc\u2010\u2011\u2013", "'''---")


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or Unicode form are one player's."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(folded.translate(_PLAIN_MARKS).split())


def people_by_key(aliases: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each person, under the key of their own name and of each of their other names."""
    return {
        name_key(name): person for person, others in aliases.items() for name in (person, *others)
    }


class Aliases:
    """Says whose a name is, given each person's other names.

    >>> aliases = Aliases({"Ann Lee": ["annie77"]})
    >>> aliases.pair(("Annie77", "Bob"))
    ('Ann Lee', 'Bob')
    """

    def __init__(self, people: Mapping[str, Sequence[str]] | None = None) -> None:
        self._people = people_by_key(people or {})

    def person(self, name: str) -> str:
        """A name that is nobody's alias stays as it is."""
        return self._people.get(name_key(name), name)

    def pair(self, players: tuple[str, str]) -> tuple[str, str]:
        return self.person(players[0]), self.person(players[1])


def seats_of(names: Sequence[str], players: tuple[str, str]) -> list[Seat]:
    """The seats in which these players sit. No names at all means everyone."""
    keys = set(map(name_key, names))
    return [seat for seat in SEATS if not keys or name_key(players[seat]) in keys]


def refuse_strangers(names: Sequence[str], players: Iterable[str]) -> None:
    known = {name_key(player): player for player in players}
    for name in names:
        if name_key(name) not in known:
            close = get_close_matches(name_key(name), known, n=1)
            hint = f"; did you mean {excerpt(known[close[0]])}?" if close else ""
            raise InputError(f"no match has a player named {excerpt(name)}{hint}")
