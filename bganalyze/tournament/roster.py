"""Who is who: one name for each player, however it was typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from bganalyze.names import name_key

UNNAMED = "(unnamed)"
_SHORTEST_NAME_WITH_A_TYPO = 4
_MOST_NAMES_ALIKE = 8  # more than this are a pattern, such as numbered guests, and no typo


class Roster:
    """Gives each player the name in the aliases or else the first spelling it was shown."""

    def __init__(self, aliases: Mapping[str, Sequence[str]] | None = None) -> None:
        self._names = {
            name_key(spelling): name
            for name, others in (aliases or {}).items()
            for spelling in (name, *others)
        }

    def name(self, spelling: str) -> str:
        tidy = " ".join(unicodedata.normalize("NFC", spelling).split())
        return self._names.setdefault(name_key(spelling), tidy or UNNAMED)

    def key(self, spelling: str) -> str:
        """Equal for two spellings of one player."""
        return name_key(self._names.get(name_key(spelling), spelling or UNNAMED))

    def pair(self, spellings: tuple[str, str]) -> tuple[str, str]:
        """Nobody plays themselves, so one name in both seats is two players."""
        left, right = map(self.name, spellings)
        return left, f"{right} (right)" if left == right else right


def near_misses(pairings: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Pairs of names that may be one player's. Two who have played each other are not."""
    met = {frozenset(pair) for pair in pairings}
    alike: dict[str, list[str]] = defaultdict(list)
    for name in sorted({name for pair in met for name in pair}):
        for form in set(_loose_forms(name)):
            alike[form].append(name)
    return sorted({
        (first, second)
        for names in alike.values()
        if len(names) <= _MOST_NAMES_ALIKE
        for first, second in combinations(names, 2)
        if frozenset((first, second)) not in met and _numbers(first) == _numbers(second)
    })  # fmt: skip


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", _without_club(name))


def _without_club(name: str) -> str:
    return name.partition("@")[0] or name


def _loose_forms(name: str) -> Iterator[str]:
    """Forms that survive accents, punctuation, word order, an initial, or one wrong letter."""
    marked = unicodedata.normalize("NFKD", _without_club(name))
    letters = (letter for letter in marked if not unicodedata.combining(letter))
    words = re.findall(r"[^\W_]+", "".join(letters).casefold())
    joined = "".join(words)
    yield joined
    yield "".join(sorted(words))
    if len(words) > 1:
        yield f"{words[0][0]} {words[-1]}"
    if len(joined) >= _SHORTEST_NAME_WITH_A_TYPO:
        yield from (joined[:index] + joined[index + 1 :] for index in range(min(len(joined), 60)))
