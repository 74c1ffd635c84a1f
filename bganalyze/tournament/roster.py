"""Who is who: one name for each player, and the names that may be slips for one another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain, combinations

from bganalyze.names import name_key, people_by_key
from bganalyze.tournament.labels import unaccented

UNNAMED = "(unnamed)"
_SHORTEST_NAME_WITH_A_TYPO = 5
_SOUNDS = str.maketrans("vwcqzyj", "ffkksii", "h")  # so Stephen is Steven, and Erik is Eric
_MOST_NAMES_ALIKE = 8  # more than this are a pattern, such as numbered guests, and no typo
_LEAST_LIKENESS = 0.75  # as difflib measures it


class Roster:
    """Gives each player the name in the aliases or else the first spelling it was shown."""

    def __init__(self, aliases: Mapping[str, Sequence[str]] | None = None) -> None:
        self._names = people_by_key(aliases or {})
        self._seen: dict[str, str] = {}
        self._keys: dict[str, str] = {}

    def name(self, spelling: str) -> str:
        if spelling not in self._seen:
            tidy = " ".join(unicodedata.normalize("NFC", spelling).split())
            self._seen[spelling] = self._names.setdefault(name_key(spelling), tidy or UNNAMED)
        return self._seen[spelling]

    def strangers(self, spellings: Iterable[str]) -> list[str]:
        """Those that are no player's of the ones seen so far."""
        seen = set(map(name_key, self._seen.values()))
        return [spelling for spelling in spellings if self.key(spelling) not in seen]

    def key(self, spelling: str) -> str:
        """Equal for two spellings of one player."""
        if spelling not in self._keys:
            name = self._names.get(name_key(spelling), spelling or UNNAMED)
            self._keys[spelling] = name_key(name)
        return self._keys[spelling]

    def pair(self, spellings: tuple[str, str]) -> tuple[str, str]:
        """Nobody plays themselves, so one name in both seats is two players."""
        left, right = map(self.name, spellings)
        return left, f"{right} (right)" if left == right else right


def alike_pairs(names: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs that differ by one letter, or by spelling, accents, word order or a short form."""
    numbered, alike, in_full = defaultdict(list), defaultdict(list), defaultdict(list)
    for name in sorted(names):
        for short in _short_forms(name):
            in_full[short].append(name)
        numbered[tuple(_numbers(name))].append(name)
    for numbers, group in numbered.items():
        for name in group if len(group) > 1 else ():
            for form in {*_loose_forms(name), *_typo_forms(name)}:
                alike[form, numbers].append(name)
    groups = (group for group in alike.values() if len(group) <= _MOST_NAMES_ALIKE)
    pairs = {two for group in groups for two in combinations(group, 2)}
    for name in chain(*numbered.values()) if in_full else ():
        longer = in_full.get(" ".join(_words(name)), [])
        pairs |= {(name, each) for each in longer if len(longer) <= _MOST_NAMES_ALIKE}
    return sorted(two for two in pairs if not _differ_in_first_name(*two))


def are_close(rare: str, usual: str, may_be_a_typo: bool) -> bool:
    """Of two names that are alike. Jan and Dan are too short for one letter to be a slip."""
    longest = max(len("".join(_words(name))) for name in (rare, usual))
    is_a_typo = may_be_a_typo and longest >= _SHORTEST_NAME_WITH_A_TYPO
    return is_a_typo or not set(_loose_forms(rare)).isdisjoint(_loose_forms(usual))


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
    return re.findall(r"\d+", _bare(name))


def _bare(name: str) -> str:
    """Without a club or a seeding."""
    return re.sub(r"@.*|[(\[].*", "", name) or name


@lru_cache(maxsize=64)
def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unaccented(_bare(name)))


def _loose_forms(name: str) -> Iterator[str]:
    """Forms that survive accents, punctuation, word order or an initial."""
    words = _words(name)
    yield "".join(words)
    yield "".join(sorted(words))
    if len(words) > 1:
        yield f"{words[0][0]} {words[-1]}"


def _short_forms(name: str) -> set[str]:
    """Ian Booth may be written as Ian, Booth or Ian B."""
    first, *others = _words(name) or [""]
    is_full = others and len(others[-1]) > 1 and not _numbers(name)
    return {first, others[-1], f"{first} {others[-1][0]}"} if is_full else set()


def _typo_forms(name: str) -> Iterator[str]:
    """Forms that survive one wrong letter, or another spelling of the same sounds."""
    if len(joined := "".join(_words(name))) > 2:
        yield re.sub(r"(.)\1+", r"\1", joined.replace("ph", "f").translate(_SOUNDS))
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
