"""Every legal play of a roll. This is the definition of legal checker play."""

from collections.abc import Iterator
from itertools import chain

from bganalyze.rules.dice import Dice, dice_to_play, is_doublet
from bganalyze.rules.play import Step, Steps
from bganalyze.rules.position import BAR, HOME, OFF, Position, rearmost

# By origin, target and hit. Looking a step up takes a quarter of the time of making one.
_STEPS = [[(Step(o, t), Step(o, t, hit=True)) for t in range(o)] for o in range(BAR + 1)]


def legal_plays(position: Position, dice: Dice) -> dict[Position, Steps]:
    """Each position the roll can reach, with one way to play it, a step a die.

    When nothing can be played, the one result is the unchanged position with no steps.
    """
    order = dice_to_play(dice)
    plays, used = _play_in_order(position, order)
    if is_doublet(dice):
        return plays
    low_first, low_used = _play_in_order(position, order[::-1])
    # As many dice as possible must be played, and if only one can be, the larger.
    if low_used > used:
        return low_first
    if low_used == used == 2:
        for after, play in low_first.items():
            plays.setdefault(after, play)
    return plays


def play_reaching(position: Position, dice: Dice, after: Position) -> Steps:
    """`legal_plays(position, dice)[after]`, mostly without generating the other plays."""
    order = dice_to_play(dice)
    routes = chain(_routes(position, order, after), _routes(position, order[::-1], after))
    return next(routes, None) or legal_plays(position, dice)[after]


def _routes(position: Position, order: tuple[int, ...], goal: Position) -> Iterator[Steps]:
    """The ways to reach the goal with all these dice, in this order."""
    if not order:
        yield from [()] if position == goal else []
        return
    for step, after in single_steps(position, order[0]):
        # No checker moves backwards, so the goal cannot have more of them this far back.
        if sum(after.mover[step.origin :]) >= sum(goal.mover[step.origin :]):
            yield from ((step, *rest) for rest in _routes(after, order[1:], goal))


def _play_in_order(position: Position, order: tuple[int, ...]) -> tuple[dict[Position, Steps], int]:
    """Play the dice in this order for as long as possible, and count how many were played."""
    plays: dict[Position, Steps] = {position: ()}
    for used, die in enumerate(order):
        longer: dict[Position, Steps] = {}
        for before, play in plays.items():
            for step, after in single_steps(before, die):
                if after not in longer:
                    longer[after] = (*play, step)
        if not longer:
            return plays, used
        plays = longer
    return plays, len(order)


def single_steps(position: Position, die: int) -> Iterator[tuple[Step, Position]]:
    """Every way to play one die, rearmost checker first."""
    mover, opponent = position
    rear = rearmost(mover)
    # A checker on the bar enters before anything else moves.
    for origin in (BAR,) if rear == BAR else range(rear, OFF, -1):
        if not mover[origin]:
            continue
        target = origin - die
        if target <= OFF:
            # Bearing off needs every checker home. A spare pip is lost only from the highest point.
            if rear > HOME or (target < OFF and origin < rear):
                continue
            target, opposing = OFF, 0
        elif (opposing := opponent[BAR - target]) > 1:
            continue
        moved = bytearray(mover)
        moved[origin] -= 1
        moved[target] += 1
        other = _sent_to_bar(opponent, BAR - target) if opposing else opponent
        yield _STEPS[origin][target][opposing], tuple.__new__(Position, (bytes(moved), other))


def _sent_to_bar(side: bytes, point: int) -> bytes:
    hit = bytearray(side)
    hit[point] = 0
    hit[BAR] += 1
    return bytes(hit)
