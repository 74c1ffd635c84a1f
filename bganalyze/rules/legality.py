"""Whether a written play is legal, and which position it reaches."""

from bganalyze.rules.dice import Dice, dice_to_play
from bganalyze.rules.movegen import legal_plays, single_steps
from bganalyze.rules.play import Steps, as_written, false_hits, points_hit
from bganalyze.rules.position import BAR, HOME, OFF, Position, rearmost

_NONE_OUTSIDE = bytes(BAR - HOME)


def readings(position: Position, dice: Dice, play: Steps) -> list[Position]:
    """The same as `generated_readings`, by the quickest way that is sure."""
    if after := plainly_legal(position, dice, play):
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


def plainly_legal(position: Position, dice: Dice, play: Steps) -> Position | None:
    """The position after an ordinary legal play, found by making its steps. None means unsure.

    This is the hot loop of `check`, some thirty times as fast as generating every play. It may
    only accept, and only a play whose stars are true: the generator decides whatever it leaves.
    """
    own, opponent = position
    mover = bytearray(own)
    unplayed = [*dice, *dice] if dice[0] == dice[1] else [*dice]
    # Rearmost first is a legal order if any is.
    for origin, target, starred in sorted(play, reverse=True):
        if not mover[origin] or (mover[BAR] and origin != BAR) or not unplayed:
            return None
        if target == OFF and (starred or not mover.endswith(_NONE_OUTSIDE)):
            return None
        if starred and position.opponent[BAR - target] != 1:
            return None
        pips = origin - target
        if pips in unplayed:
            unplayed.remove(pips)
        elif target == OFF and pips < (die := max(unplayed)) and rearmost(mover) == origin:
            unplayed.remove(die)
        elif not _spend_on_open_route(mover, opponent, origin, target, unplayed):
            return None
        mover[origin] -= 1
        mover[target] += 1
        if target != OFF and (opposing := opponent[BAR - target]):
            if opposing > 1:
                return None
            hit = bytearray(opponent)
            hit[BAR - target] = 0
            hit[BAR] += 1
            opponent = bytes(hit)
    after = tuple.__new__(Position, (bytes(mover), opponent))
    return after if not unplayed or _cannot_go_on(after, dice, unplayed) else None


def _spend_on_open_route(
    mover: bytearray, opponent: bytes, origin: int, target: int, unplayed: list[int]
) -> bool:
    """Take the dice for a step over several of them, if it has a route past no opposing checker."""
    if target == OFF or mover[BAR] > 1 or len(unplayed) < 2:
        return False
    first, second = unplayed[:2]
    pips = origin - target
    if first != second:
        used = 2
        is_open = pips == first + second and not (
            opponent[BAR - origin + first] and opponent[BAR - origin + second]
        )
    else:
        used, spare = divmod(pips, first)
        is_open = (
            not spare
            and 1 < used <= len(unplayed)
            and not any(opponent[BAR - origin + first : BAR - target : first])
        )
    if is_open:
        del unplayed[:used]
    return is_open


def _cannot_go_on(after: Position, dice: Dice, unplayed: list[int]) -> bool:
    """Whether these dice are plainly lost, so that no other play could have used more of them."""
    mover, opponent = after
    if mover[BAR]:
        return opponent[unplayed[0]] > 1 < opponent[unplayed[-1]]
    if dice[0] == dice[1] or len(unplayed) == 2:
        # No step of a doublet takes another away, and a dance has no order to choose.
        return not any(any(single_steps(after, die)) for die in set(unplayed))
    # With a blot in the home board, the rule to play both dice could force a hit on the way off.
    return rearmost(mover) == OFF and 1 not in opponent[BAR - HOME : BAR]
