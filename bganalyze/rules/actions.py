"""All that can happen next in a game."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import Seat, check_seat
from bganalyze.rules.dice import Dice, check_dice
from bganalyze.rules.play import Step, Steps
from bganalyze.rules.position import BAR, OFF
from bganalyze.rules.score import Win
from bganalyze.rules.spelling import DANCE, write_dice, write_play


@dataclass(frozen=True, slots=True)
class Roll:
    """A roll of the dice. In the opening roll, the first die is the left player's."""

    dice: Dice

    def __post_init__(self) -> None:
        object.__setattr__(self, "dice", check_dice(self.dice))

    def __str__(self) -> str:
        return write_dice(self.dice)


@dataclass(frozen=True, slots=True)
class Play:
    """A checker play. Each step is a pair of points, from and to. A dance has no steps."""

    steps: Steps = ()

    def __post_init__(self) -> None:
        if isinstance(self.steps, str):
            raise InvalidValueError(
                "a play takes pairs of points; `state.parse` reads one from text"
            )
        steps = tuple(Step(*step) for step in self.steps)
        if any(point not in range(OFF, BAR + 1) for step in steps for point in step[:2]):
            raise InvalidValueError(f"the points run from {OFF} (off) to {BAR} (the bar)")
        object.__setattr__(self, "steps", steps)

    def __str__(self) -> str:
        return write_play(self.steps) or DANCE


class CubeAction(StrEnum):
    DOUBLE = "double"
    TAKE = "take"
    PASS = "pass"
    BEAVER = "beaver"  # or, in answer to a beaver, a raccoon


@dataclass(frozen=True, slots=True)
class Resign:
    """A resignation that is accepted. `win` is 1, 2 for a gammon, or 3 for a backgammon."""

    seat: Seat
    win: Win = Win.SINGLE

    def __post_init__(self) -> None:
        check_seat(self.seat)
        if self.win not in list(Win):
            raise InvalidValueError("a resignation is 1, 2 (a gammon) or 3 (a backgammon)")
        object.__setattr__(self, "win", Win(self.win))

    def __str__(self) -> str:
        return f"resign {self.win.name.lower()}"


Action: TypeAlias = Roll | Play | CubeAction | Resign
