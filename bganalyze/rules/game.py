"""One moment of a match."""

from enum import IntEnum
from typing import NamedTuple

from bganalyze.rules.cube import Cube, Seat, other
from bganalyze.rules.dice import Dice
from bganalyze.rules.position import Position
from bganalyze.rules.score import Rules, Score


class Offer(IntEnum):
    """How far an exchange of doubles has gone without a take."""

    NONE = 0
    DOUBLE = 1
    BEAVER = 2
    RACCOON = 3


class GameState(NamedTuple):
    """All that a decision depends on. `seat` is on roll, and `position` is seen from there."""

    position: Position
    seat: Seat
    cube: Cube
    score: Score
    rules: Rules
    crawford: bool = False
    dice: Dice | None = None
    offer: Offer = Offer.NONE

    @property
    def away(self) -> tuple[int, int]:
        """The points that the mover and the opponent need. Both are 0 for money."""
        return self.rules.away(self.score, self.seat), self.rules.away(self.score, other(self.seat))

    @property
    def may_double(self) -> bool:
        """Whether the mover has a live cube to turn."""
        return (
            self.cube.is_available_to(self.seat)
            and not self.crawford
            and not self.rules.is_dead(self.cube, self.score, self.seat)
            and not self.rules.is_at_limit(self.cube)
        )
