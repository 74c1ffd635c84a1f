"""Plays, and what they do to the board whether or not they are legal."""

from typing import NamedTuple, TypeAlias

from bganalyze.rules.position import BAR, OFF, Position


class Step(NamedTuple):
    """One checker's move. As written it may span several dice, and `hit` is only a claim."""

    origin: int
    target: int
    hit: bool = False


Steps: TypeAlias = tuple[Step, ...]


def as_written(position: Position, play: Steps) -> Position | None:
    """The board after these steps, in any order and whatever the dice.

    None if no hand could make them: they take a checker that is not there, or land on a block.
    """
    mover, opponent = list(position.mover), bytearray(position.opponent)
    for origin, target, _ in play:
        mover[origin] -= 1
        mover[target] += 1
        if OFF < target < BAR and opponent[BAR - target]:
            if opponent[BAR - target] > 1:
                return None
            opponent[BAR - target] = 0
            opponent[BAR] += 1
    return Position(bytes(mover), bytes(opponent)) if min(mover) >= 0 else None


def points_hit(before: Position, after: Position) -> set[int]:
    """The mover's points on which a play hit a blot."""
    if before.opponent == after.opponent:
        return set()
    return {point for point in range(1, BAR) if after.opposing(point) < before.opposing(point)}


def false_hits(before: Position, after: Position, play: Steps) -> list[Step]:
    """The steps marked as hits that hit nothing, on the way or at the end."""
    old, new = before.opponent, after.opponent
    return [step for step in play if step.hit and old[_passed(step)] == new[_passed(step)]]


def _passed(step: Step) -> slice:
    """The opponent's points that a step passes over or lands on."""
    return slice(BAR - step.origin + 1, BAR - max(step.target, 1) + 1)
