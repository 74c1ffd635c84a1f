"""Performance rating, and the grades of a mistake."""

from typing import Any, TypeVar, cast

ERROR, BLUNDER = 0.02, 0.08
_SCALE = 500

_Loss = TypeVar("_Loss", bound=Any)  # a number, or a column of them


def as_pr(mean_loss: _Loss) -> _Loss:
    """The average equity lost in a decision, on the scale that players quote."""
    return cast(_Loss, _SCALE * mean_loss)


def performance_rating(equity_lost: float, decisions: int) -> float | None:
    return as_pr(equity_lost / decisions) if decisions else None
