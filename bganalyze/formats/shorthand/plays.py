"""The legal plays that a turn in shorthand fits."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bganalyze.formats.shorthand.notes import Landings, Turn
from bganalyze.rules.dice import FACES, ROLLS, Dice, dice_to_play, is_doublet, is_opening_roll
from bganalyze.rules.plays import (
    Step,
    Steps,
    as_written,
    false_hits,
    legal_plays,
    plainly_legal,
    play_reaching,
    points_hit,
    readings,
    single_steps,
)
from bganalyze.rules.position import BAR, OFF, Position

# Several readings of a game mostly stand on one board.
plays_of = lru_cache(maxsize=256)(legal_plays)


class Fit(NamedTuple):
    dice: Dice
    steps: Steps
    after: Position
    is_loose: bool = False  # its points are out of the order of the dice, or too few


def steps_in(landings: Landings) -> Steps | None:
    """The play as it is written, if every checker's origin is."""
    steps = tuple(Step(e.origin, e.point, e.hit) for e in landings if e.origin is not None)
    return steps if len(steps) == len(landings) else None


def fits(position: Position, turn: Turn, is_opening: bool) -> list[Fit]:
    """One for each roll and distinct play. Bare dice fit a dance or a forced play."""
    if turn.dice and not turn.spellings:
        plays = plays_of(position, turn.dice)
        is_forced = len(plays) == 1 and (position in plays or not turn.is_dance)
        return [Fit(turn.dice, steps, after) for after, steps in plays.items() if is_forced]
    if not turn.spellings:
        unknown = dance(position) or (None if turn.is_dance else inevitable(position))
        return [unknown] if unknown else []
    rolls = [dice for dice in ROLLS if is_opening_roll(dice) or not is_opening]
    spelt = [
        fit
        for dice in ([turn.dice] if turn.dice else rolls)
        for landings in turn.spellings
        if turn.dice or _could_span(dice, landings)
        for fit in _fits(position, dice, landings)
    ]
    if len(turn.spellings) > 1:  # the x of 6/4x2 is no hit where there is no blot
        spelt = [fit for fit in spelt if not false_hits(position, fit.after, fit.steps)] or spelt
    strict = [fit for fit in spelt if not fit.is_loose] or spelt
    strict = list({(fit.dice, fit.after): fit for fit in strict}.values())
    if turn.dice:
        return strict
    as_said = [fit for fit in strict if _is_as_said(position, fit)] or strict
    # `8/5 6/5` is a 31, although 11 can make it too.
    return [fit for fit in as_said if len(fit.steps) == len(dice_to_play(fit.dice))] or as_said


def _is_as_said(position: Position, fit: Fit) -> bool:
    """Whether a roll makes the written steps with a die or more each, and no hit on the way."""
    has_the_dice = len(fit.steps) <= len(dice_to_play(fit.dice))
    return has_the_dice and fit.after == as_written(position, fit.steps)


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


def _could_span(dice: Dice, landings: Landings) -> bool:
    """Spares the move generator most of the rolls, when the dice are left out."""
    spans = {*dice, sum(dice), *(dice[0] * n for n in (3, 4) if is_doublet(dice))}
    pips = [each.origin - each.point for each in landings if each.origin and each.point != OFF]
    return spans.issuperset(pips) and sum(pips) <= max(spans)


def _fits(position: Position, dice: Dice, landings: Landings) -> list[Fit]:
    if (steps := steps_in(landings)) is not None:
        return [Fit(dice, steps, after) for after in readings(position, dice, steps)]
    order = dice * 2 if is_doublet(dice) else dice
    if len(landings) == len(order) and all(e.origin is None and e.point for e in landings):
        pairs = zip(landings, order, strict=True)
        steps = tuple(Step(each.point + die, each.point, each.hit) for each, die in pairs)
        if max(steps).origin <= BAR and (after := plainly_legal(position, dice, steps)):
            return [Fit(dice, steps, after)]
    points = [each.point for each in landings]
    origins = Counter(each.origin for each in landings if each.origin is not None)
    routes = [
        (steps, after)
        for steps, after in _routes(position, dice)
        if any(step.target == points[0] for step in steps)
        and (not origins or origins <= Counter(step.origin for step in steps))
    ]
    for rank, agrees in enumerate(_MEANINGS):
        meant = {after: s for s, after in routes if agrees(points, s, position, after)}
        if meant:
            found = [Fit(dice, steps, after, rank > 1) for after, steps in meant.items()]
            return _with_the_hits(position, landings, found)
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
