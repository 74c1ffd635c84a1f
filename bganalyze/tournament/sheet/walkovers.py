"""The words by which a results sheet marks a walkover or a forfeit."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bganalyze.rules.cube import Seat, other

WALKOVER = re.compile(r"\b(w[/.]?o\b\.?|walk[- ]?over\b)", re.IGNORECASE)
RETIRED = re.compile(r"\bret(ired|d)?\b\.?", re.IGNORECASE)
FORFEIT = re.compile(
    rf"\b(f/?f|forfeit(ed|s)?|default(ed)?|no[- ]?show)\b|{RETIRED.pattern}", re.IGNORECASE
)
_WON = re.compile(r"\b(won|wins?|to|for)\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(by|lost|loses|double|the|match|a)\b|[()\[\],:;.=\"]", re.IGNORECASE)
_NOMINAL_SCORE = re.compile(r"\b\d+ ?\W ?\d+\b")
_DENIED = re.compile(r"\bnot? (a )?(forfeit|walk|default)|\b(w/o|default) +\w", re.IGNORECASE)


class Walkover(NamedTuple):
    winner: Seat | None  # None if the words do not say


def unmarked(text: str) -> str:
    return FORFEIT.sub("", WALKOVER.sub("", text))


def walkover_in(
    text: str, seat_named: Callable[[str], Seat | None], has_score: bool
) -> Walkover | None:
    """A name such as Li Wo is no mark, and nor is a passing word such as "w/o clock"."""
    if unmarked(text) == text or seat_named(text) is not None:
        return None
    rest = _FILLER.sub(" ", _WON.sub("", unmarked(_NOMINAL_SCORE.sub("", text)))).strip()
    if not rest:
        return Walkover(None)
    if (seat := seat_named(rest)) is not None:
        has_won = _WON.search(text) or not FORFEIT.search(text)
        return Walkover(seat if has_won else other(seat))
    return None if has_score or _DENIED.search(text) else Walkover(None)
