"""Counts one player's rolls for the dice tests."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import add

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

    def count(self, dice: Dice, previous: Dice | None, position: Position | None) -> None:
        self.faces[dice[0] - 1] += 1
        self.faces[dice[1] - 1] += 1
        self.doublets += is_doublet(dice)
        if previous:
            self.sequels[roll_class(previous) * ROLL_CLASSES + roll_class(dice)] += 1
        if position and position.mover[BAR]:
            closed = [point for point in range(1, HOME + 1) if position.opponent[point] > 1]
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


def count_dice(games: Iterable[Game], seat: Seat) -> DiceCounts:
    """Opening rolls are left out, because they are never doublets."""
    counts = DiceCounts()
    for game in games:
        previous = None
        for move, roll in list(game.rolls())[1:]:
            if roll.seat == seat:
                counts.count(roll.dice, previous, move.before)
            previous = roll.dice
    return counts
