"""Performance rating, and the grades of a mistake."""

from collections.abc import Sequence
from math import exp, sqrt
from typing import Any, TypeVar, cast

ERROR, BLUNDER = 0.02, 0.08
_SCALE = 500
STANDARD_ERRORS_IN_95_PERCENT = 1.96
# Most decisions lose nothing and a few lose much, so fewer than this say little of the spread.
FEWEST_DECISIONS = 30
# The size of the mistake in which an average unit of equity is lost, and how far the PR swings from
# match to match beyond that, as a share of itself. Club matches give 0.19 and 0.26. The swing is
# set higher, so that the interval also holds for an erratic player.
_USUAL_LOSS, _USUAL_SWING = 0.2, 0.4
_WEIGHT_OF_THE_USUAL = 8  # in matches

_Loss = TypeVar("_Loss", bound=Any)  # a number, or a column of them


def as_pr(mean_loss: _Loss) -> _Loss:
    """The average equity lost in a decision, on the scale that players quote."""
    return cast(_Loss, _SCALE * mean_loss)


def performance_rating(equity_lost: float, decisions: int) -> float | None:
    return as_pr(equity_lost / decisions) if decisions else None


def pr_interval(
    equity_lost: Sequence[float], decisions: Sequence[float]
) -> tuple[float, float] | tuple[None, None]:
    """A PR's 95% interval, from the totals of each match. It is wider above, as losses are.

    The decisions of one match go well or badly together, so it is the matches that are trials. A
    few of them can agree by chance, so their spread is averaged with the usual one. There is no
    interval for a handful of decisions, or for less loss than one usual mistake.
    """
    matches = sum(map(bool, decisions))
    lost, size = sum(equity_lost), sum(decisions)
    if size < FEWEST_DECISIONS or lost < _USUAL_LOSS:
        return None, None
    # Both are variances of the logarithm of the PR.
    residuals = (own / lost - n / size for own, n in zip(equity_lost, decisions, strict=True))
    seen = matches * sum(residual**2 for residual in residuals)
    usual = _USUAL_LOSS / lost + sum((_USUAL_SWING * n / size) ** 2 for n in decisions)
    freedom = _WEIGHT_OF_THE_USUAL + matches - 1
    error = sqrt((_WEIGHT_OF_THE_USUAL * usual + seen) / freedom)
    pr, factor = as_pr(lost / size), exp(t_beyond(0.025, freedom) * error)
    return pr / factor, pr * factor


def t_beyond(risk: float, freedom: float) -> float:
    """The value that Student's t exceeds with this probability."""
    from scipy.special import stdtrit  # SciPy is slow to load

    return float(stdtrit(freedom, 1 - risk))
