"""The legal plays that a turn in shorthand fits."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from bganalyze.formats.shorthand.notes import Landings, Turn
from bganalyze.rules.dice import ROLLS, Dice, dice_to_play, is_doublet, is_opening_roll
from bganalyze.rules.missing_dice import Fit, could_make, dance, inevitable, likeliest, plays_of
from bganalyze.rules.plays import (
    Step,
    Steps,
    false_hits,
    plainly_legal,
    points_hit,
    readings,
    single_steps,
)
from bganalyze.rules.position import BAR, OFF, Position


def steps_in(landings: Landings) -> Steps | None:
    """The play as it is written, if every checker's origin is."""
    steps = tuple(Step(e.origin, e.point, e.hit) for e in landings if e.origin is not None)
    return steps if len(steps) == len(landings) else None


def fits(position: Position, turn: Turn, is_opening: bool) -> tuple[Sequence[Fit], bool]:
    """One for each roll and distinct play, and whether the points are out of order or too few.

    Bare dice fit a dance or a forced play.
    """
    if turn.dice and not turn.spellings:
        plays = plays_of(position, turn.dice)
        is_forced = len(plays) == 1 and (position in plays or not turn.is_dance)
        return [Fit(turn.dice, steps, after) for after, steps in plays.items() if is_forced], False
    if not turn.spellings:
        unknown = dance(position) or (None if turn.is_dance else inevitable(position))
        return [unknown] if unknown else [], False
    rolls = [turn.dice] if turn.dice else filter(is_opening_roll, ROLLS) if is_opening else ROLLS
    spellings = [(landings, steps_in(landings)) for landings in turn.spellings]
    spelt = [
        each
        for dice in rolls
        for landings, steps in spellings
        if turn.dice or could_make(dice, steps or ())
        for each in _fits(position, dice, landings)
    ]
    if len(spellings) > 1:  # the x of 6/4x2 is no hit where there is no blot
        spelt = [s for s in spelt if not false_hits(position, s[0].after, s[0].steps)] or spelt
    strict = [fit for fit, is_loose in spelt if not is_loose]
    found = list({(f.dice, f.after): f for f in strict or (fit for fit, _ in spelt)}.values())
    return found if turn.dice else likeliest(position, found), not strict


def steps_by_the_dice(dice: Dice, landings: Landings) -> Steps | None:
    """The play in which each point is reached with its own die, in the order of the dice."""
    order = dice * 2 if is_doublet(dice) else dice
    if len(order) != len(landings) or any(each.point == OFF for each in landings):
        return None
    pairs = zip(landings, order, strict=True)
    steps = tuple(Step(e.origin or e.point + die, e.point, e.hit) for e, die in pairs)
    return steps if max(steps).origin <= BAR else None


def _fits(position: Position, dice: Dice, landings: Landings) -> list[tuple[Fit, bool]]:
    if (steps := steps_in(landings)) is not None:
        return [(Fit(dice, steps, after), False) for after in readings(position, dice, steps)]
    origins = Counter(each.origin for each in landings if each.origin is not None)
    steps = None if origins else steps_by_the_dice(dice, landings)
    if steps and (after := plainly_legal(position, dice, steps)):
        return [(Fit(dice, steps, after), False)]
    points = [each.point for each in landings]
    routes = [
        (steps, after)
        for steps, after in _routes(position, dice)
        if any(step.target == points[0] for step in steps)
        and (not origins or origins <= Counter(step.origin for step in steps))
    ]
    for rank, agrees in enumerate(_MEANINGS):
        if meant := {after: s for s, after in routes if agrees(points, s, position, after)}:
            found = [Fit(dice, steps, after) for after, steps in meant.items()]
            return [(fit, rank > 1) for fit in _with_the_hits(position, landings, found)]
    return []


def _routes(position: Position, dice: Dice) -> Iterator[tuple[Steps, Position]]:
    """Every way to make each legal play, with its steps in the order of the dice."""
    plays = plays_of(position, dice)
    if len(dice_to_play(dice)) == 4:
        yield from ((steps, after) for after, steps in plays.items())
        return
    for way in (1, -1):
        first, second = dice[::way]
        for step, between in single_steps(position, first):
            routes: list[tuple[Steps, Position]] = [
                ((step, last)[::way], after) for last, after in single_steps(between, second)
            ]
            yield from (route for route in routes or [((step,), between)] if route[1] in plays)


def _arrivals(before: Position, after: Position) -> Counter[int]:
    """Where the checkers that moved came to rest."""
    return +Counter(dict(enumerate(n - m for m, n in zip(before.mover, after.mover, strict=True))))


def _one_for_each_die(points: list[int], steps: Steps, before: Position, after: Position) -> bool:
    targets = [step.target for step in steps]
    return targets == points or (len(steps) > 2 and sorted(targets) == sorted(points))


def _last_or_made(points: list[int], steps: Steps, before: Position, after: Position) -> bool:
    """Each number is one checker's last point, or a point that two checkers make."""
    written, arrived = Counter(points), _arrivals(before, after)
    if len(points) >= len(steps) or written.keys() != arrived.keys():
        return False
    return all(
        arrived[point] == count
        or (count == 1 and arrived[point] == 2 and (point == OFF or before.mover[point] < 2))
        for point, count in written.items()
    )


def _in_any_order(points: list[int], steps: Steps, before: Position, after: Position) -> bool:
    return sorted(step.target for step in steps) == sorted(points)


def _each_point_once(points: list[int], steps: Steps, before: Position, after: Position) -> bool:
    """Every point that a checker ends on is named, and perhaps some on the way."""
    is_named = _arrivals(before, after).keys() <= set(points)
    return is_named and Counter(points) <= Counter(step.target for step in steps)


# What landing points can mean. The first meaning that fits any legal play is the only one tried.
_MEANINGS: tuple[Callable[[list[int], Steps, Position, Position], bool], ...] = (
    _one_for_each_die,
    _last_or_made,
    _in_any_order,
    _each_point_once,
)


def _with_the_hits(position: Position, landings: Landings, found: list[Fit]) -> list[Fit]:
    """A marked hit rules out the plays with none. If all are, the replay warns of the mark."""
    marked = {each.point for each in landings if each.hit}
    if not marked:
        return found
    return [fit for fit in found if len(points_hit(position, fit.after)) >= len(marked)] or [
        fit._replace(steps=tuple(s._replace(hit=s.hit or s.target in marked) for s in fit.steps))
        for fit in found
    ]
