"""Performance rating, and the grades of a mistake."""

from math import sqrt
from typing import Any, TypeVar, cast

ERROR, BLUNDER = 0.02, 0.08
_SCALE = 500
STANDARD_ERRORS_IN_95_PERCENT = 1.96
# Most decisions lose nothing and a few lose much, so fewer than this say little of the spread.
FEWEST_DECISIONS = 30

_Loss = TypeVar("_Loss", bound=Any)  # a number, or a column of them


def as_pr(mean_loss: _Loss) -> _Loss:
    """The average equity lost in a decision, on the scale that players quote."""
    return cast(_Loss, _SCALE * mean_loss)


def performance_rating(equity_lost: float, decisions: int) -> float | None:
    return as_pr(equity_lost / decisions) if decisions else None


def pr_margin(equity_lost: float, squared_loss: float, decisions: int) -> float | None:
    """Half of a PR's 95% interval, from the spread of its losses. None if they show no spread."""
    if decisions < FEWEST_DECISIONS:
        return None
    spread = round(squared_loss / decisions - (equity_lost / decisions) ** 2, 15)
    if spread <= 0:
        return None
    return as_pr(STANDARD_ERRORS_IN_95_PERCENT * sqrt(spread / (decisions - 1)))
