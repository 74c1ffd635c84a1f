"""How players write a roll and a play."""

from collections import Counter
from enum import StrEnum

from bganalyze.rules.dice import Dice
from bganalyze.rules.movegen import play_reaching
from bganalyze.rules.play import Step, Steps
from bganalyze.rules.position import BAR, OFF, Position

DANCE = "cannot move"


class Notation(StrEnum):
    STANDARD = "standard"  # 24/13 bar/22 6/off(2)
    NUMERIC = "numeric"  # 24/18 18/13 25/22 6/0 6/0


def write_dice(dice: Dice) -> str:
    return f"{dice[0]}{dice[1]}"


def point_name(point: int) -> str:
    return "bar" if point == BAR else "off" if point == OFF else str(point)


def write_step(step: Step, notation: Notation = Notation.STANDARD) -> str:
    name = str if notation is Notation.NUMERIC else point_name
    return f"{name(step.origin)}/{name(step.target)}{'*' if step.hit else ''}"


def write_steps(play: Steps, notation: Notation = Notation.STANDARD) -> str:
    """The steps one by one, in their own order."""
    return " ".join(write_step(step, notation) for step in play)


def routes_of(play: Steps) -> list[Step]:
    """Each checker's steps joined into one, except where it stops to hit."""
    routes: list[Step] = []
    for step in sorted(play, reverse=True):
        if earlier := next((r for r in routes if r.target == step.origin and not r.hit), None):
            routes[routes.index(earlier)] = step._replace(origin=earlier.origin)
        else:
            routes.append(step)
    return routes


def write_play(play: Steps, notation: Notation = Notation.STANDARD) -> str:
    """A legal play, given a step a die, in its canonical spelling."""
    if notation is Notation.NUMERIC:
        return write_steps(tuple(sorted(play, reverse=True)), notation)
    joined = routes_of(play)
    hits = {step[:2] for step in joined if step.hit}
    return " ".join(
        write_step(Step(*route, hit=route in hits)) + (f"({times})" if times > 1 else "")
        for route, times in Counter(step[:2] for step in sorted(joined, reverse=True)).items()
    )


def name_play(position: Position, dice: Dice, after: Position) -> str:
    """The usual name of the legal play that reaches `after`."""
    return write_play(play_reaching(position, dice, after)) or DANCE
