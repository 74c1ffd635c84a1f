"""Counts a match's rolls for the dice tests."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from operator import add
from typing import NamedTuple

from bganalyze.replay.match import Game
from bganalyze.rules.cube import Seat
from bganalyze.rules.dice import Dice, is_doublet
from bganalyze.rules.position import BAR, HOME, Position

ROLL_CLASSES = 4
FAIR, UNLIKELY = "like fair dice", "unlikely with fair dice"
TOO_FEW = "too few rolls to tell"


def roll_class(dice: Dice) -> int:
    """Low, middle, high or doublet. Exporters sort the two dice, so their order is no evidence."""
    return 3 if is_doublet(dice) else (sum(dice) > 5) + (sum(dice) > 8)


class Hindrance(IntEnum):
    """What stands in a roll's way. The more it is, the likelier that nobody noted the dice."""

    FREE = 0  # no checker is on the bar, or every point is open
    PARTLY_CLOSED = 1
    CLOSED = 2


class Dance(NamedTuple):
    closed: tuple[int, ...]  # the dice that cannot enter
    dice: Dice  # the higher first


# There are only a few hundred different dances, so an archive's matches share them.
_dance = cache(Dance)


def closed_points(position: Position | None) -> tuple[int, ...]:
    """The points that keep a checker on the bar out, if there is such a checker."""
    if not position or not position.mover[BAR]:
        return ()
    return tuple(point for point in range(1, HOME + 1) if position.opponent[point] > 1)


@dataclass(slots=True)
class DiceCounts:
    faces: list[int] = field(default_factory=lambda: [0] * 6)
    # How often each class of roll followed each class of the opponent's roll, row by row.
    sequels: list[int] = field(default_factory=lambda: [0] * ROLL_CLASSES**2)
    doublets: int = 0
    tries_to_enter: int = 0
    entries: int = 0
    expected_entries: float = 0.0
    entry_variance: float = 0.0

    @property
    def rolls(self) -> int:
        return sum(self.faces) // 2

    def count(self, dice: Dice) -> None:
        self.faces[dice[0] - 1] += 1
        self.faces[dice[1] - 1] += 1
        self.doublets += is_doublet(dice)

    def count_sequel(self, previous: Dice, dice: Dice) -> None:
        self.sequels[roll_class(previous) * ROLL_CLASSES + roll_class(dice)] += 1

    def count_try(self, dice: Dice, closed: tuple[int, ...]) -> None:
        # An open or a closed board says nothing about the dice.
        if 0 < len(closed) < HOME:
            chance = 1 - (len(closed) / HOME) ** 2
            self.tries_to_enter += 1
            self.entries += any(die not in closed for die in dice)
            self.expected_entries += chance
            self.entry_variance += chance * (1 - chance)

    def __add__(self, more: "DiceCounts") -> "DiceCounts":
        return DiceCounts(
            list(map(add, self.faces, more.faces)),
            list(map(add, self.sequels, more.sequels)),
            self.doublets + more.doublets,
            self.tries_to_enter + more.tries_to_enter,
            self.entries + more.entries,
            self.expected_entries + more.expected_entries,
            self.entry_variance + more.entry_variance,
        )


class MatchDice(NamedTuple):
    """The rolls are counted apart by what stood in their way, so that some can be left out."""

    counts: list[tuple[Seat, Hindrance, DiceCounts]]
    dances: tuple[Dance, ...]


def count_dice(games: Iterable[Game]) -> MatchDice:
    """Opening rolls are left out, because they are never doublets."""
    counts: dict[tuple[Seat, Hindrance], DiceCounts] = defaultdict(DiceCounts)
    dances = []
    for game in games:
        previous, previous_hindrance = None, Hindrance.FREE
        for move, roll in list(game.rolls())[1:]:
            seat, dice, hindrance = roll.seat, roll.dice, Hindrance.FREE
            if closed := closed_points(move.before):
                hindrance = Hindrance.CLOSED if len(closed) == HOME else Hindrance.PARTLY_CLOSED
                # Whether the checker entered is true even if the dice are made up.
                counts[seat, Hindrance.FREE].count_try(dice, closed)
                if dice[0] in closed and dice[1] in closed:
                    dances.append(_dance(closed, (max(dice), min(dice))))
            counts[seat, hindrance].count(dice)
            if previous:
                counts[seat, max(hindrance, previous_hindrance)].count_sequel(previous, dice)
            previous, previous_hindrance = dice, hindrance
    return MatchDice([(*key, each) for key, each in counts.items()], tuple(dances))
