"""Checker play: which plays are legal, how they are written, and why one is not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import accumulate, chain
from typing import NamedTuple, TypeAlias

from bganalyze.rules.dice import Dice, dice_to_play, is_doublet
from bganalyze.rules.position import BAR, HOME, OFF, Position, rearmost

# Plays, and what they do to the board whether or not they are legal.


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
    mover, opponent = list(position.mover), position.opponent
    for origin, target, _ in play:
        mover[origin] -= 1
        mover[target] += 1
        if OFF < target < BAR and opponent[BAR - target]:
            if opponent[BAR - target] > 1:
                return None
            opponent = _sent_to_bar(opponent, BAR - target)
    return Position(bytes(mover), opponent) if min(mover) >= 0 else None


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


# Every legal play of a roll. This is the definition of legal checker play.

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


# Whether a written play is legal, and which position it reaches.

_NONE_OUTSIDE = bytes(BAR - HOME)


def readings(position: Position, dice: Dice, play: Steps) -> list[Position]:
    """The same as `generated_readings`, by the quickest way that is sure."""
    for order in (play, sorted(play, reverse=True)):  # rearmost first is a legal order if any is
        if after := plainly_legal(position, dice, order):
            return [after]
    return generated_readings(position, dice, play) if play else []


def generated_readings(position: Position, dice: Dice, play: Steps) -> list[Position]:
    """The legal positions that a written play can mean. There are none if it is illegal.

    Two plays are the same when they reach the same position. There are several readings only
    when a step spans both dice and each of its routes hits a different blot.
    """
    written = as_written(position, play)
    if written is None or any(step.target >= step.origin for step in play):
        return []
    landed_on = points_hit(position, written)

    def surprises(after: Position) -> tuple[int, int]:
        # A starred step takes a route that hits; an unstarred one takes a route that does not.
        return len(false_hits(position, after, play)), after.opponent[BAR]

    routes = [
        after
        for after in legal_plays(position, dice)
        if after.mover == written.mover and landed_on <= points_hit(position, after)
    ]
    if len(routes) < 2:
        return routes
    fewest = min(map(surprises, routes))
    return [after for after in routes if surprises(after) == fewest]


def is_half_played(position: Position, dice: Dice, play: Steps) -> bool:
    """Whether these steps are only the start of the roll, with a die still to be played."""
    order, written = dice_to_play(dice), as_written(position, play)
    for dice_in_turn in {order, order[::-1]} if written else ():
        reached = {position}
        for die in dice_in_turn[:-1]:
            reached = {after for before in reached for _, after in single_steps(before, die)}
            if written in reached:
                return written not in legal_plays(position, dice)
    return False


def plainly_legal(position: Position, dice: Dice, play: Sequence[Step]) -> Position | None:
    """The position after an ordinary legal play, with its steps made in turn. None means unsure.

    This is the hot loop of `check`, some thirty times as fast as generating every play. It may
    only accept, and only a play whose stars are true: the generator decides whatever it leaves.
    """
    mover, opponent = bytearray(position.mover), position.opponent
    first, second = dice
    unplayed = [first] * 4 if first == second else [first, second]
    for step in play:
        origin, target = step.origin, step.target
        if not mover[origin] or (mover[BAR] and origin != BAR):
            return None
        if (pips := origin - target) in unplayed:
            unplayed.remove(pips)
        elif not _spend_other_dice(step, unplayed, mover, opponent):
            return None
        if target == OFF:
            if step.hit or not mover.endswith(_NONE_OUTSIDE):
                return None
        elif opposing := opponent[BAR - target]:
            if opposing > 1:
                return None
            opponent = _sent_to_bar(opponent, BAR - target)
        elif step.hit and not position.opponent[BAR - target]:
            return None
        mover[origin] -= 1
        mover[target] += 1
    after = tuple.__new__(Position, (bytes(mover), opponent))
    return after if not unplayed or _cannot_go_on(after, dice, unplayed) else None


def _spend_other_dice(step: Step, unplayed: list[int], mover: bytearray, opponent: bytes) -> bool:
    """Take the dice for a step that no one die fits, if the board plainly allows it."""
    spent, start = _take_dice(step, unplayed), BAR - step.origin
    if len(spent) < 2:  # a spare pip is lost only from the highest point
        return bool(spent) and rearmost(mover) == step.origin
    if step.target == OFF or mover[BAR] > 1:
        return False
    # It needs a route that touches no opposing checker.
    if spent[0] != spent[1]:
        return not (opponent[start + spent[0]] and opponent[start + spent[1]])
    return not any(opponent[start + spent[0] : BAR - step.target : spent[0]])


def _take_dice(step: Step, unplayed: list[int]) -> list[int]:
    """Remove the fewest and lowest dice that add up to the step or, in a bear-off, pass it."""
    pips, may_pass = step.origin - step.target, step.target == OFF
    for die in sorted(unplayed):
        if die == pips or (may_pass and die > pips > 0):
            unplayed.remove(die)
            return [die]
    for count, total in enumerate(accumulate(unplayed), 1):
        if total == pips or (may_pass and total > pips > 0):
            return [unplayed.pop() for _ in range(count)]
    return []


def _cannot_go_on(after: Position, dice: Dice, unplayed: list[int]) -> bool:
    """Whether these dice are plainly lost, so that no other play could have used more of them."""
    mover, opponent = after
    if mover[BAR]:
        return min(opponent[unplayed[0]], opponent[unplayed[-1]]) > 1
    if dice[0] == dice[1] or len(unplayed) == 2:
        # No step of a doublet takes another away, and a dance has no order to choose.
        return not any(any(single_steps(after, die)) for die in set(unplayed))
    # With a blot in the home board, the rule to play both dice could force a hit on the way off.
    return rearmost(mover) == OFF and 1 not in opponent[BAR - HOME : BAR]


# How players write a roll and a play.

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


# Says why a play is illegal, in a player's words.


def a_legal_play(position: Position, dice: Dice) -> str:
    return name_play(position, dice, next(iter(legal_plays(position, dice))))


def fits_the_dice(dice: Dice, play: Steps) -> bool:
    """Whether the steps are of the right lengths, so that the play is legal on some board."""
    return all(spent for _, spent in _spending(dice, play, list(dice_to_play(dice))))


def _spending(dice: Dice, play: Steps, unplayed: list[int]) -> Iterator[tuple[Step, list[int]]]:
    """Each step with the dice that it takes out of `unplayed`.

    The rearmost is first, but a step that matches a die keeps it from a step that does not.
    """
    origins = {step.origin for step in play}

    def order(step: Step) -> tuple[bool, bool, int]:
        is_odd = step.origin - step.target not in dice and step.target != OFF
        feeds_another = step.target in origins
        return step.target == OFF, is_odd and step.origin != BAR and not feeds_another, -step.origin

    for step in sorted(play, key=order):
        yield step, _take_dice(step, unplayed)


def why_illegal(position: Position, dice: Dice, play: Steps) -> str:
    """The plainest objection. Each check assumes that those before it have passed."""
    roll = write_dice(dice)
    for step in play:
        if step.target >= step.origin:
            direction = "goes nowhere" if step.target == step.origin else "moves backwards"
            return f"{roll} cannot play {write_step(step)}: it {direction}"
    board, unplayed = position, list(dice_to_play(dice))
    for step, spent in _spending(dice, play, unplayed):
        objection = _board_objection(board, step) or (
            _route_objection(board, step, spent) if spent else _lack_of_dice(step, dice, unplayed)
        )
        if objection:
            return f"{roll} cannot play {write_step(step)}: {objection}"
        board = as_written(board, (step,)) or board
    for die in unplayed:
        for step, _ in single_steps(board, die):
            return f"{roll} is not fully played: a {die} could also be played: {write_step(step)}"
    refusal = f"{roll} cannot play {write_steps(play)}"
    best, example = next(iter(legal_plays(position, dice).values())), a_legal_play(position, dice)
    if not best:
        return f"{refusal}: there is no legal play"
    if unplayed and len(best) == 1 and not is_doublet(dice):
        return f"{refusal}: only one die can be played, so the larger: {example}"
    return f"{refusal}: more of the roll can be played, as in {example}" if unplayed else refusal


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


def _lack_of_dice(step: Step, dice: Dice, unplayed: list[int]) -> str:
    pips = step.origin - step.target
    if not unplayed:
        return "all four dice are already played" if is_doublet(dice) else "both dice are played"
    if pips in dice:
        return f"the {pips} is already played"
    return f"it needs a {pips}" if pips <= HOME else f"it needs {pips} pips"


def _route_objection(board: Position, step: Step, spent: list[int]) -> str | None:
    rear = rearmost(board.mover)
    if len(spent) == 1 and spent[0] > step.origin - step.target and rear > step.origin:
        return f"a {spent[0]} must be played from the {rear}-point first"
    routes = [[step.origin - pips for pips in accumulate(d[:-1])] for d in (spent, spent[::-1])]
    blocks = [[p for p in route if p > OFF and board.opposing(p) > 1] for route in routes]
    if not all(blocks):
        return None
    points = sorted({block[0] for block in blocks})
    subject = " and the ".join(f"{point}-point" for point in points)
    return f"the {subject} on the way {'is' if len(points) == 1 else 'are'} blocked"
