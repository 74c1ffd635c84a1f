"""Tests whether the dice look fair."""

from collections.abc import Iterator, Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr, chdtrc, ndtr

from bganalyze.reports.dice_counts import FAIR, ROLL_CLASSES, TOO_FEW, UNLIKELY, DiceCounts

EVERYONE = "(all players)"
# With fair dice, this share of reports will flag some row.
FALSE_ALARM_RATE = 0.05
_FEWEST_EXPECTED = 5  # in every cell, for the chi-squared and normal approximations to hold


class _Test(NamedTuple):
    test: str
    sample: int
    observed: int
    expected: float
    counting: str
    p_value: float | None  # None if the sample is too small


def dice_table(by_player: Mapping[str, DiceCounts]) -> pd.DataFrame:
    players = sorted(by_player.items(), key=lambda item: (-item[1].rolls, item[0]))
    everyone = (EVERYONE, sum(by_player.values(), DiceCounts()))
    rows = [(name, *test) for name, counts in (everyone, *players) for test in _tests(counts)]
    table = pd.DataFrame(rows, columns=["player", *_Test._fields]).astype({"p_value": float})
    table["p_corrected"] = _holm(table["p_value"].dropna())
    table["verdict"] = np.select(
        [table["p_value"].isna(), table["p_corrected"] < FALSE_ALARM_RATE],
        [TOO_FEW, UNLIKELY],
        FAIR,
    )
    return table


def _holm(p_values: "pd.Series[float]") -> "pd.Series[float]":
    """Holm's correction for the number of tests. It holds however they depend on each other."""
    ordered = p_values.sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1)


def _tests(counts: DiceCounts) -> Iterator[_Test]:
    yield from (_faces(counts), _doublets(counts), _entering(counts), _dependence(counts))


def _faces(counts: DiceCounts) -> _Test:
    """Shown as the face that is furthest from its share; tested on all six."""
    each = sum(counts.faces) / 6
    p_value = None
    if each >= _FEWEST_EXPECTED:
        p_value = chdtrc(5, sum((seen - each) ** 2 / each for seen in counts.faces))
    furthest = max(counts.faces, key=lambda seen: abs(seen - each))
    counting = f"{counts.faces.index(furthest) + 1}s, of {' '.join(map(str, counts.faces))}"
    return _Test("faces", sum(counts.faces), furthest, each, counting, p_value)


def _doublets(counts: DiceCounts) -> _Test:
    rolls, seen = counts.rolls, counts.doublets
    p_value = None
    if rolls / 6 >= _FEWEST_EXPECTED:
        as_few, as_many = bdtr(seen, rolls, 1 / 6), bdtr(rolls - seen, rolls, 5 / 6)
        p_value = min(1.0, 2 * min(as_few, as_many))
    return _Test("doubles", rolls, seen, rolls / 6, "doubles", p_value)


def _entering(counts: DiceCounts) -> _Test:
    expected, p_value = counts.expected_entries, None
    if counts.entry_variance >= _FEWEST_EXPECTED:
        distance = max(0.0, abs(counts.entries - expected) - 0.5)
        p_value = 2 * ndtr(-distance / sqrt(counts.entry_variance))
    return _Test("entering", counts.tries_to_enter, counts.entries, expected, "entries", p_value)


def _dependence(counts: DiceCounts) -> _Test:
    """Shown as how often a roll was of the same class as the one before; tested on all pairs."""
    seen = np.reshape(counts.sequels, (ROLL_CLASSES, ROLL_CLASSES))
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / max(1, seen.sum())
    p_value = None
    if expected.min() >= _FEWEST_EXPECTED:
        p_value = chdtrc((ROLL_CLASSES - 1) ** 2, ((seen - expected) ** 2 / expected).sum())
    alike = int(seen.trace()), float(expected.trace())
    return _Test("dependence", int(seen.sum()), *alike, "rolls like the last", p_value)
