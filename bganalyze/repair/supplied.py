"""Dice that the file does not give, and that a repair supplies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeGuard

from bganalyze.record import Entry, NoPlay, RollEntry
from bganalyze.replay.progress import follow_checkers, position_after
from bganalyze.rules.cube import Seat
from bganalyze.rules.dice import ROLLS, Dice, dice_to_play, is_opening_roll, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Steps, as_written
from bganalyze.rules.position import OFF


class SuppliedDice(NamedTuple):
    """Equal to the plain roll, but free to change when a repair changes the board."""

    high: int
    low: int


def _by_chance(dice: Dice) -> tuple[int, Dice]:
    return ways(dice), dice


_ANY_ROLL = tuple(SuppliedDice(*dice) for dice in sorted(ROLLS, key=_by_chance, reverse=True))


def is_supplied(entry: Entry) -> TypeGuard[RollEntry]:
    return isinstance(entry, RollEntry) and isinstance(entry.dice, SuppliedDice)


def supplied_roll(seat: Seat, play: Steps = ()) -> RollEntry:
    """A play, or a dance, with the dice that its steps suggest."""
    dice = (implied_dice(play) or _ANY_ROLL)[0]
    return RollEntry(seat, dice, play, no_play=None if play else NoPlay.DANCE)


def pips_of(play: Steps) -> int:
    return sum(step.origin - step.target for step in play)


def bears_off(play: Steps) -> bool:
    return any(step.target == OFF for step in play)


def is_within(play: Steps, dice: Dice) -> bool:
    """Whether each step is as long as some of the dice."""
    spans = {*dice, *accumulate(dice_to_play(dice))}
    return all(step.target == OFF or step.origin - step.target in spans for step in play)


@lru_cache(maxsize=4096)
def implied_dice(play: Steps) -> tuple[SuppliedDice, ...]:
    """The rolls that could give these steps on some board, the likeliest first."""

    def spare_pips(dice: Dice) -> int:
        return sum(dice_to_play(dice)) - pips_of(play)

    def oddity(dice: Dice) -> tuple[bool, int, int]:
        singles = sum(step.origin - step.target in dice for step in play)
        return bears_off(play) and len(play) != len(dice_to_play(dice)), spare_pips(dice), -singles

    rolls = (
        dice
        for dice in _ANY_ROLL
        if len(play) <= len(dice_to_play(dice)) and spare_pips(dice) >= 0 and is_within(play, dice)
    )
    return tuple(sorted(rolls, key=oddity) if play else rolls)


def fitting_rolls(state: GameState, roll: RollEntry) -> Iterator[RollEntry]:
    """The roll, with each choice of dice that makes its play legal. Written dice are no choice."""
    before = state.seen_by(roll.seat)
    others = implied_dice(roll.play) if is_supplied(roll) else ()
    hit_on_the_way = []  # a transcriber would have written such a hit, so these come last
    for dice in dict.fromkeys((roll.dice, *others)):
        tried = roll if dice is roll.dice else replace(roll, dice=dice)
        may_be_rolled = is_opening_roll(dice) or not state.is_opening
        if after := may_be_rolled and position_after(before, tried):
            if (
                others
                and after.opponent != before.opponent
                and after != as_written(before, roll.play)
            ):
                hit_on_the_way.append(tried)
            else:
                yield tried
    yield from hit_on_the_way


def fitted(state: GameState, roll: RollEntry) -> RollEntry | None:
    return next(fitting_rolls(state, roll), None)


def follow_supplied(entries: Sequence[Entry], known: Sequence[GameState]) -> list[GameState]:
    """`follow_checkers`, with other dice wherever the supplied ones do not fit."""
    states = follow_checkers(entries, known)
    while (index := len(states) - 1) < len(entries) and is_supplied(roll := entries[index]):
        better = fitted(states[-1], roll)
        if better is None or better is roll:
            break
        entries = [*entries[:index], better, *entries[index + 1 :]]
        states = follow_checkers(entries, states)
    return states


def with_fitting_dice(entries: list[Entry], start: GameState) -> list[Entry]:
    """The entries with the best dice for each board, as far as the game can be followed."""
    states = [start]
    while True:
        states = follow_supplied(entries, states)
        better = refitted(entries, states)
        first = next((at for at, entry in enumerate(entries) if entry is not better[at]), None)
        if first is None:
            return entries
        entries, states = [*better[: first + 1], *entries[first + 1 :]], states[: first + 1]


def refitted(entries: Sequence[Entry], states: Sequence[GameState]) -> list[Entry]:
    """The entries with the dice that `follow_supplied` used to reach these states."""
    followed = [
        (is_supplied(entry) and fitted(state, entry)) or entry
        for entry, state in zip(entries, states, strict=False)
    ]
    return [*followed, *entries[len(followed) :]]
