"""Which dice were rolled, where a record gives only the play. Shorthand and repair both ask."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from bganalyze.rules.dice import FACES, ROLLS, Dice, dice_to_play
from bganalyze.rules.plays import Steps, as_written, legal_plays, play_reaching, single_steps
from bganalyze.rules.position import OFF, Position

# Several readings of a game mostly stand on one board.
plays_of = lru_cache(maxsize=256)(legal_plays)


class Fit(NamedTuple):
    """A roll and a legal play of it that agree with what is written."""

    dice: Dice
    steps: Steps
    after: Position


def pips_of(play: Steps) -> int:
    return sum(step.origin - step.target for step in play)


def bears_off(play: Steps) -> bool:
    return any(step.target == OFF for step in play)


def is_within(play: Steps, dice: Dice) -> bool:
    """Whether each step is as long as some of the dice."""
    spans = {*dice, *accumulate(dice_to_play(dice))}
    return all(step.target == OFF or step.origin - step.target in spans for step in play)


def could_make(dice: Dice, play: Steps) -> bool:
    """Whether a roll makes these steps on some board. It spares the move generator most rolls."""
    return pips_of(play) <= sum(dice_to_play(dice)) and is_within(play, dice)


def likeliest(position: Position, fits: Sequence[Fit]) -> Sequence[Fit]:
    """The rolls that a writer can have meant, who leaves out no hit and writes a step a die.

    So `8/5 6/5` is a 31, although 11 can make it too.
    """
    as_said = [
        fit
        for fit in fits
        if len(fit.steps) <= len(dice_to_play(fit.dice))
        and fit.after == as_written(position, fit.steps)
    ] or fits
    return [fit for fit in as_said if len(fit.steps) == len(dice_to_play(fit.dice))] or as_said


def is_a_guess(position: Position, fits: Sequence[Fit]) -> bool:
    """Whether it matters which is taken. It cannot if every roll forces the same play."""
    is_one_play = len({fit.after for fit in fits}) == 1
    return len(fits) > 1 and not (
        is_one_play and all(len(plays_of(position, fit.dice)) == 1 for fit in fits)
    )


def dance(position: Position) -> Fit | None:
    """A roll that cannot be played, if there is one."""
    stuck = [die for die in FACES if not any(single_steps(position, die))]
    return Fit((stuck[-1], stuck[-2:][0]), (), position) if stuck else None


def is_closed_out(position: Position) -> bool:
    return not any(any(single_steps(position, die)) for die in FACES)


def inevitable(position: Position) -> Fit | None:
    """The last play of a game, if every roll makes it."""
    if sum(position.mover[1:]) > 2:
        return None
    reached = {after for dice in ROLLS for after in plays_of(position, dice)}
    after = reached.pop()
    return None if reached else Fit((2, 1), play_reaching(position, (2, 1), after), after)
