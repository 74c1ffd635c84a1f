"""Rolls of two dice."""

from typing import TypeAlias

from bganalyze.errors import InvalidValueError

Dice: TypeAlias = tuple[int, int]

FACES = range(1, 7)
ROLLS: tuple[Dice, ...] = tuple((high, low) for high in FACES for low in range(1, high + 1))


def check_dice(dice: Dice) -> Dice:
    if len(dice) != 2 or dice[0] not in FACES or dice[1] not in FACES:
        raise InvalidValueError(f"a roll is two dice from 1 to 6, not {dice!r}")
    return dice[0], dice[1]


def is_doublet(dice: Dice) -> bool:
    return dice[0] == dice[1]


def is_opening_roll(dice: Dice) -> bool:
    """Each player throws one die, and they throw again if the two are equal."""
    return dice[0] != dice[1]


def ways(dice: Dice) -> int:
    """In how many of the 36 throws this roll comes up."""
    return 1 if is_doublet(dice) else 2


def high_first(dice: Dice) -> Dice:
    return max(dice), min(dice)


def dice_to_play(dice: Dice) -> tuple[int, ...]:
    """A doublet is played four times."""
    return dice * 2 if is_doublet(check_dice(dice)) else high_first(dice)
