"""One player's decisions, summed by match, and the tests of whether two such sums differ."""

from collections.abc import Sequence
from functools import cached_property
from math import inf, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import (
    ERROR,
    FEWEST_DECISIONS,
    as_pr,
    performance_rating,
    pr_interval,
    t_beyond,
)

if TYPE_CHECKING:
    import pandas as pd

ByMatch: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

SIGNIFICANCE = 0.05
FEWEST_MATCHES = 8


class Sample(NamedTuple):
    """The equity lost and the decisions counted in each of a player's matches.

    The decisions of one match share an opponent, a mood and often one misjudged position, so they
    are no independent trials. Errors are judged by the spread between matches.
    """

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
        return performance_rating(float(self.lost.sum()), self.size)

    @property
    def residuals(self) -> ByMatch:
        """How far each match pulls the PR. Their squares add up to its variance."""
        excess = self.lost - self.decisions * self.lost.sum() / self.size
        return np.asarray(as_pr(excess / self.size) * sqrt(self.matches / (self.matches - 1)))

    @property
    def cells(self) -> dict[str, Any]:
        low, high = pr_interval(self.lost.tolist(), self.decisions.tolist())
        return {"decisions": self.size, "pr": self.pr, "pr_low": low, "pr_high": high}

    def where(self, is_kept: Mask) -> "Sample":
        return Sample(self.lost * is_kept, self.decisions * is_kept)

    def without(self, part: "Sample") -> "Sample":
        return Sample(np.maximum(self.lost - part.lost, 0), self.decisions - part.decisions)


def margin_of_chance(one: Sample, another: Sample, risk: float) -> float:
    """The lead of one PR over another that chance exceeds with only this probability.

    Both samples run over the same matches. It is infinite if either is too small.
    """
    if not (one.is_enough and another.is_enough):
        return inf
    error = float(np.linalg.norm(one.residuals - another.residuals))
    return t_beyond(risk, min(one.matches, another.matches) - 1) * error


class Tally(NamedTuple):
    """Some errors, and the chances to make them."""

    errors: Sample
    chances: Sample

    @property
    def rate(self) -> float | None:
        return self.errors.size / self.chances.size if self.chances.size else None

    @property
    def scatter(self) -> float:
        """How far the matches stray from the rate. Independent errors would give their number."""
        expected = self.chances.decisions * (self.rate or 0)
        return float(np.sum((self.errors.decisions - expected) ** 2))

    def where(self, is_kept: Mask) -> "Tally":
        return Tally(self.errors.where(is_kept), self.chances.where(is_kept))


def chance_of_excess(own: Tally, theirs: Tally, ratio: float = 1) -> float:
    """The chance of so large a share of the errors, if the true rates are in this ratio.

    It is a binomial test. Errors that come in runs, such as one double missed for several turns,
    count as fewer.
    """
    from scipy.special import betainc  # SciPy is slow to load

    if not own.errors.size or not theirs.chances.size:
        return 1
    errors, chances = own.errors.size + theirs.errors.size, own.chances.size + theirs.chances.size
    # What one independent trial is worth, in errors. It is less where errors are the rule.
    trial = max(1 - errors / (chances + 1), (own.scatter + theirs.scatter) / errors)
    share = ratio * own.chances.size / (ratio * own.chances.size + theirs.chances.size)
    beside = theirs.errors.size + max(1, trial)
    return float(betainc(own.errors.size / trial, beside / trial, share))


class Career:
    """`seats` are the player's rows of `RatedPlay.seats`, and `decisions` are everyone's."""

    def __init__(
        self,
        player: str,
        seats: "pd.DataFrame",
        decisions: "pd.DataFrame",
        find: Sequence[str] = (),  # how a search of the player's decisions starts
        role: str = "player",
    ) -> None:
        self.player, self.seats, self.find, self._all = player, seats, find, decisions
        self._own = np.flatnonzero((decisions[role] == player) & decisions["counted"])
        seat_in = np.zeros(seats["match"].max() + 1, np.intp)
        seat_in[seats["match"]] = np.arange(len(seats))
        self._seats, self._losses = seat_in[self["match"]], self["loss"].to_numpy()
        self.whole = self.sample(slice(None))

    def __getitem__(self, figure: str) -> "pd.Series[Any]":
        """Of the player's decisions that count."""
        return self._all[figure].iloc[self._own]

    @cached_property
    def opponents(self) -> "Career":
        """Their decisions in the same matches."""
        return Career(self.player, self.seats, self._all, role="opponent")

    @cached_property
    def uncounted_errors(self) -> "pd.DataFrame":
        errors = self._all[~self._all["counted"] & (self._all["loss"] >= ERROR)]
        return errors[errors["player"] == self.player]

    def sample(self, kept: Mask | slice) -> Sample:
        seats, size = self._seats[kept], len(self.seats)
        lost = np.bincount(seats, self._losses[kept], size)
        return Sample(lost.astype(float), np.bincount(seats, minlength=size).astype(float))

    def tally(self, is_a_chance: Mask, is_the_fault: Mask | bool = True) -> Tally:
        is_an_error = is_a_chance & is_the_fault & (self._losses >= ERROR)
        return Tally(self.sample(is_an_error), self.sample(is_a_chance))
