"""Says why a play is illegal, in a player's words."""

from collections.abc import Iterator
from itertools import permutations

from bganalyze.rules.dice import Dice, dice_to_play, is_doublet
from bganalyze.rules.movegen import legal_plays, single_steps
from bganalyze.rules.play import Step, Steps, as_written
from bganalyze.rules.position import BAR, HOME, OFF, Position, rearmost
from bganalyze.rules.spelling import name_play, point_name, write_dice, write_step, write_steps

_LONGEST_PLAY_SHOWN = 6


def why_illegal(position: Position, dice: Dice, play: Steps) -> str:
    return next(_reasons(position, dice, play))


def a_legal_play(position: Position, dice: Dice) -> str:
    return name_play(position, dice, next(iter(legal_plays(position, dice))))


def fits_the_dice(dice: Dice, play: Steps) -> bool:
    """Whether the steps are of the right lengths, so that the play is legal on some board."""
    unplayed = list(dice_to_play(dice))
    for step in _in_playing_order(play, dice):
        if step.target >= step.origin or not (spent := _dice_for(step, unplayed)):
            return False
        for die in spent:
            unplayed.remove(die)
    return True


def _reasons(position: Position, dice: Dice, play: Steps) -> Iterator[str]:
    """Every objection, the plainest first. Later ones assume that the earlier ones passed."""
    roll = write_dice(dice)
    for step in play:
        if step.target >= step.origin:
            direction = "goes nowhere" if step.target == step.origin else "moves backwards"
            yield f"{roll} cannot play {write_step(step)}: it {direction}"
    board, unplayed = position, list(dice_to_play(dice))
    for step in _in_playing_order(play, dice):
        objection = _board_objection(board, step)
        spent = _dice_for(step, unplayed)
        objection = objection or _dice_objection(board, step, spent, unplayed, dice)
        if objection:
            yield f"{roll} cannot play {write_step(step)}: {objection}"
        board = as_written(board, (step,)) or board
        for die in spent:
            unplayed.remove(die)
    for die in sorted(set(unplayed), reverse=True):
        for step, _ in single_steps(board, die):
            yield f"{roll} is not fully played: a {die} could also be played: {write_step(step)}"
    best = next(iter(legal_plays(position, dice).values()))
    written = write_steps(play[:_LONGEST_PLAY_SHOWN])
    if not best:
        yield f"{roll} cannot play {written}: there is no legal play"
    example = a_legal_play(position, dice)
    if unplayed and len(best) == 1 and not is_doublet(dice):
        yield f"{roll} cannot play {written}: only one die can be played, so the larger: {example}"
    if unplayed:
        yield f"{roll} cannot play {written}: more of the roll can be played, as in {example}"
    yield f"{roll} cannot play {written}"


def _in_playing_order(play: Steps, dice: Dice) -> list[Step]:
    """Rearmost first, but a step that matches a die keeps it from a step that does not."""

    def order(step: Step) -> tuple[bool, bool, int]:
        is_odd = step.origin - step.target not in dice and step.target != OFF
        feeds_another = any(other.origin == step.target for other in play)
        return step.target == OFF, is_odd and step.origin != BAR and not feeds_another, -step.origin

    return sorted(play, key=order)


def _board_objection(board: Position, step: Step) -> str | None:
    if board.mover[BAR] and step.origin != BAR:
        return "the checker on the bar must enter first"
    if not board.mover[step.origin]:
        where = "bar" if step.origin == BAR else f"{step.origin}-point"
        return f"there is no checker on the {where}"
    if step.target != OFF and board.opposing(step.target) > 1:
        return f"the {step.target}-point is blocked"
    if step.target == OFF:
        others = bytearray(board.mover)
        others[step.origin] -= 1
        if rearmost(others) > HOME:
            return f"the checker on the {point_name(rearmost(others))}-point is not home yet"
    return None


def _dice_for(step: Step, unplayed: list[int]) -> tuple[int, ...]:
    """The fewest dice that add up to the step or, in a bear-off, pass it."""
    pips = step.origin - step.target
    choices = [
        dice for size in range(1, len(unplayed) + 1) for dice in permutations(unplayed, size)
    ]
    exact = (dice for dice in choices if sum(dice) == pips)
    enough = (dice for dice in choices if step.target == OFF and sum(dice) > pips)
    return min((*exact, *enough), key=lambda dice: (len(dice), sum(dice)), default=())


def _dice_objection(
    board: Position, step: Step, spent: tuple[int, ...], unplayed: list[int], dice: Dice
) -> str | None:
    pips = step.origin - step.target
    if not unplayed:
        return "all four dice are already played" if is_doublet(dice) else "both dice are played"
    if not spent:
        if pips in dice:
            return f"the {pips} is already played"
        return f"it needs a {pips}" if pips <= HOME else f"it needs {pips} pips"
    if len(spent) == 1 and spent[0] > pips and rearmost(board.mover) > step.origin:
        return f"a {spent[0]} must be played from the {rearmost(board.mover)}-point first"
    routes = [
        [step.origin - sum(order[:used]) for used in range(1, len(order))]
        for order in set(permutations(spent))
    ]
    blocks = [[p for p in route if p > OFF and board.opposing(p) > 1] for route in routes]
    if all(blocks):
        points = sorted({block[0] for block in blocks})
        subject = " and the ".join(f"{point}-point" for point in points)
        return f"the {subject} on the way {'is' if len(points) == 1 else 'are'} blocked"
    return None
