"""Who is who: one name for each player, however it was typed."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations

from bganalyze.names import name_key, people_by_key

UNNAMED = "(unnamed)"
_SHORTEST_NAME_WITH_A_TYPO = 5
_MOST_MATCHES_OF_A_TYPO = 2
_MOST_NAMES_ALIKE = 8  # more than this are a pattern, such as numbered guests, and no typo
_LEAST_LIKENESS = 0.75  # as difflib measures it


class Roster:
    """Gives each player the name in the aliases or else the first spelling it was shown."""

    def __init__(self, aliases: Mapping[str, Sequence[str]] | None = None) -> None:
        self._names = people_by_key(aliases or {})
        self._seen: dict[str, str] = {}

    def name(self, spelling: str) -> str:
        if spelling not in self._seen:
            tidy = " ".join(unicodedata.normalize("NFC", spelling).split())
            self._seen[spelling] = self._names.setdefault(name_key(spelling), tidy or UNNAMED)
        return self._seen[spelling]

    def key(self, spelling: str) -> str:
        """Equal for two spellings of one player."""
        return name_key(self._names.get(name_key(spelling), spelling or UNNAMED))

    def pair(self, spellings: tuple[str, str]) -> tuple[str, str]:
        """Nobody plays themselves, so one name in both seats is two players."""
        left, right = map(self.name, spellings)
        return left, f"{right} (right)" if left == right else right


def near_misses(pairings: Iterable[tuple[tuple[str, str], Hashable]]) -> list[tuple[str, str]]:
    """Pairs of names that may be one player's, given each match's players and its round, if any.

    Two who have played each other, or in the same round, are two. A typo of one letter is rare, so
    two such names that are both in regular use are two as well.
    """
    occasions: dict[str, set[Hashable]] = defaultdict(set)
    matches: Counter[str] = Counter()
    for number, (players, round_played) in enumerate(pairings):
        for name in players:
            matches[name] += 1
            occasions[name].add(number if round_played is None else round_played)
    numbered = defaultdict(list)
    for name in sorted(matches):
        numbered[tuple(_numbers(name))].append(name)
    alike: dict[Hashable, list[str]] = defaultdict(list)
    for numbers, names in numbered.items():
        for name in names if len(names) > 1 else ():
            for form in {*_loose_forms(name), *_typo_forms(name)}:
                alike[form, numbers].append(name)

    def may_be_one(first: str, second: str) -> bool:
        is_rare = min(matches[first], matches[second]) <= _MOST_MATCHES_OF_A_TYPO
        return (
            not _differ_in_first_name(first, second)
            and occasions[first].isdisjoint(occasions[second])
            and (is_rare or not set(_loose_forms(first)).isdisjoint(_loose_forms(second)))
        )

    return sorted({
        pair
        for names in alike.values()
        if 1 < len(names) <= _MOST_NAMES_ALIKE
        for pair in combinations(names, 2)
        if may_be_one(*pair)
    })  # fmt: skip


def look_alike(first: str, second: str) -> bool:
    """A looser test than that for near misses, for names that something else already links."""
    one, another = _words(first), _words(second)
    if set(one) <= set(another) or set(another) <= set(one):
        return True
    if _numbers(first) != _numbers(second) or _differ_in_first_name(first, second):
        return False
    return (
        not set(_loose_forms(first)).isdisjoint(_loose_forms(second))
        or SequenceMatcher(None, "".join(one), "".join(another)).ratio() >= _LEAST_LIKENESS
    )


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", _without_club(name))


def _without_club(name: str) -> str:
    return name.partition("@")[0] or name


@lru_cache(maxsize=64)
def _words(name: str) -> list[str]:
    marked = unicodedata.normalize("NFKD", _without_club(name))
    letters = (letter for letter in marked if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())


def _loose_forms(name: str) -> Iterator[str]:
    """Forms that survive accents, punctuation, word order or an initial."""
    words = _words(name)
    yield "".join(words)
    yield "".join(sorted(words))
    if len(words) > 1:
        yield f"{words[0][0]} {words[-1]}"


def _typo_forms(name: str) -> Iterator[str]:
    """Forms that survive one wrong letter."""
    joined = "".join(_words(name))
    if len(joined) >= _SHORTEST_NAME_WITH_A_TYPO:
        yield from (joined[:index] + joined[index + 1 :] for index in range(min(len(joined), 60)))


def _differ_in_first_name(first: str, second: str) -> bool:
    """Either Ann Lee or Adam Lee may be A. Lee, but they are not each other."""
    one, another = _words(first), _words(second)
    if min(len(one), len(another)) < 2 or one[-1] != another[-1]:
        return False
    shorter, longer = sorted((one[0], another[0]), key=len)
    return (
        not longer.startswith(shorter)
        and set(_typo_forms(first)).isdisjoint({*_typo_forms(second), "".join(another)})
        and "".join(one) not in _typo_forms(second)
    )
