"""Rates of loss, with errors that allow for good and bad days.

The decisions of one match share an opponent, a mood and often one misjudged position, so they are
no independent trials. Each function here takes totals by match, and judges the spread of those.
"""

from math import inf, sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import FEWEST_DECISIONS, as_pr, pr_interval, t_beyond

ByMatch: TypeAlias = NDArray[np.float64]

SIGNIFICANCE = 0.05
FEWEST_MATCHES = 8


class Sample(NamedTuple):
    """The equity lost and the decisions counted in each of a player's matches."""

    lost: ByMatch
    decisions: ByMatch

    @property
    def size(self) -> int:
        return int(self.decisions.sum())

    @property
    def matches(self) -> int:
        return int(np.count_nonzero(self.decisions))

    @property
    def is_enough(self) -> bool:
        return self.size >= FEWEST_DECISIONS and self.matches >= FEWEST_MATCHES

    @property
    def pr(self) -> float | None:
        return float(as_pr(self.lost.sum() / self.size)) if self.size else None

    @property
    def residuals(self) -> ByMatch:
        """How far each match pulls the PR. Their squares add up to its variance."""
        excess = self.lost - self.decisions * self.lost.sum() / self.size
        return np.asarray(as_pr(excess / self.size) * sqrt(self.matches / (self.matches - 1)))

    @property
    def interval(self) -> tuple[float | None, float | None]:
        return pr_interval(self.lost.tolist(), self.decisions.tolist())

    def where(self, is_kept: NDArray[np.bool_]) -> "Sample":
        return Sample(self.lost * is_kept, self.decisions * is_kept)

    def without(self, part: "Sample") -> "Sample":
        return Sample(np.maximum(self.lost - part.lost, 0), self.decisions - part.decisions)

    def pooled(self, groups: NDArray[np.intp]) -> "Sample":
        """With the matches of each group, such as a day, taken as one."""
        return Sample(*(np.bincount(groups, totals).astype(float) for totals in self))


def margin_of_chance(one: Sample, another: Sample, risk: float) -> float:
    """The lead of one PR over another that chance exceeds with only this probability.

    Both samples run over the same matches. It is infinite if either is too small.
    """
    if not (one.is_enough and another.is_enough):
        return inf
    error = float(np.linalg.norm(one.residuals - another.residuals))
    return t_beyond(risk, min(one.matches, another.matches) - 1) * error
