"""The kind of game that a position belongs to, as a player would name it.

A type is read from the checkers alone, so it is the same under every engine. It describes the
game and not one side of it: the attacker and the defender are both in a blitz.
"""

from collections.abc import Callable
from enum import StrEnum
from functools import cached_property

from bganalyze.rules.position import BAR, HOME, OFF, Position, pip_count, rearmost

# Points are in each side's own numbering, so these are the opponent's ace point and so on.
_THEIR_ACE, _THEIR_THREE, _THEIR_SIX, _THEIR_BAR_POINT = 24, 22, 19, 18
_MIDPOINT = 13
_ZONE = 11  # a checker on this point or lower can join an attack
_NEARLY_HOME = 9
_OPENING_PIPS = 140  # about three rolls from the start
_BACK_GAME_DEFICIT = 40
_SHORTEST_PRIME = 4


class PositionType(StrEnum):
    OPENING = "opening"
    BLITZ = "blitz"
    PRIME_AGAINST_PRIME = "prime-against-prime"
    PRIMING_GAME = "priming-game"
    HOLDING_GAME = "holding-game"
    MUTUAL_HOLDING_GAME = "mutual-holding-game"
    ONE_CHECKER_BACK = "one-checker-back"
    BACK_GAME = "back-game"
    CONTAINMENT = "containment"
    ACE_POINT_GAME = "ace-point-game"
    BEARING_IN_AGAINST_CONTACT = "bearing-in-against-contact"
    MIDDLE_GAME = "middle-game"
    RACE = "race"
    BEAR_OFF = "bear-off"


class _Side:
    def __init__(self, checkers: bytes) -> None:
        self.checkers = checkers
        self.pips, self.rearmost = pip_count(checkers), rearmost(checkers)
        self.points = [point for point in range(1, BAR) if checkers[point] > 1]
        self.anchors = [point for point in self.points if point >= _THEIR_SIX]
        self.home_points = sum(point <= HOME for point in self.points)
        self.back = sum(checkers[_THEIR_BAR_POINT:])

    @cached_property
    def has_advanced_anchor(self) -> bool:
        return any(_THEIR_BAR_POINT <= point <= _THEIR_THREE for point in self.points)

    def prime_against(self, other: "_Side") -> int:
        """The longest run of points on this side's half of the board that has a checker behind."""
        longest = run = 0
        for point in range(max(1, BAR + 1 - other.rearmost), _MIDPOINT):
            run = run + 1 if self.checkers[point] > 1 else 0
            longest = max(longest, run)
        return longest


def _is_contained(side: _Side, other: _Side) -> bool:
    """A late hit: the rest of the checkers are home or off, and the hitter has yet to close out."""
    stragglers = sum(side.checkers[HOME + 1 :])
    is_loose = stragglers == side.back and max(side.points, default=0) <= HOME
    is_late = side.checkers[OFF] > 0 or is_loose
    return is_late and side.back > 0 and stragglers <= 3 and other.rearmost > HOME


def _plays_back_game(side: _Side, other: _Side) -> bool:
    return len(side.anchors) > 1 and side.pips - other.pips >= _BACK_GAME_DEFICIT


def _plays_ace_point_game(side: _Side, other: _Side) -> bool:
    is_stuck = side.anchors == [_THEIR_ACE] and not side.has_advanced_anchor
    return is_stuck and other.rearmost <= _MIDPOINT and other.home_points >= 3


def _bears_in(side: _Side, other: _Side) -> bool:
    if side.rearmost <= HOME:
        return True
    # With blots to pick up and points still to close, it is attacking and not clearing.
    return side.rearmost <= _NEARLY_HOME and (bool(other.anchors) or side.home_points >= 5)


def _has_prime(side: _Side, other: _Side) -> bool:
    return side.prime_against(other) >= _SHORTEST_PRIME


def _both_have_primes(side: _Side, other: _Side) -> bool:
    return _has_prime(side, other) and _has_prime(other, side)


def _blitzes(side: _Side, other: _Side) -> bool:
    if other.anchors or side.prime_against(other) > _SHORTEST_PRIME:
        return False
    in_the_zone, targets = sum(side.checkers[1 : _ZONE + 1]), sum(other.checkers[_THEIR_SIX:])
    if other.checkers[BAR]:
        return in_the_zone >= 9 and side.home_points + targets >= 4 and side.home_points >= 2
    return in_the_zone >= 10 and side.home_points >= 3 and targets >= 2


def _holds(side: _Side, other: _Side) -> bool:
    """It waits for a shot on a point that the other side, which has escaped, must still pass."""
    held = max(side.points, default=0)
    is_straggling = side.back > 0 and held <= _MIDPOINT
    return not other.back and not is_straggling and held + other.rearmost > BAR


def _both_hold(side: _Side, other: _Side) -> bool:
    return side.has_advanced_anchor and other.has_advanced_anchor


def _has_just_begun(side: _Side, other: _Side) -> bool:
    return all(each.pips >= _OPENING_PIPS and each.home_points <= 2 for each in (side, other))


def _has_one_back(side: _Side, other: _Side) -> bool:
    return side.back == 1


# The first test that either side passes names the position.
_CONTACT_TYPES: tuple[tuple[PositionType, Callable[[_Side, _Side], bool]], ...] = (
    (PositionType.BACK_GAME, _plays_back_game),
    (PositionType.CONTAINMENT, _is_contained),
    (PositionType.ACE_POINT_GAME, _plays_ace_point_game),
    (PositionType.BEARING_IN_AGAINST_CONTACT, _bears_in),
    (PositionType.PRIME_AGAINST_PRIME, _both_have_primes),
    (PositionType.BLITZ, _blitzes),
    (PositionType.HOLDING_GAME, _holds),
    (PositionType.PRIMING_GAME, _has_prime),
    (PositionType.MUTUAL_HOLDING_GAME, _both_hold),
    (PositionType.OPENING, _has_just_begun),
    (PositionType.ONE_CHECKER_BACK, _has_one_back),
)


def position_type(position: Position) -> PositionType:
    if not position.has_contact:
        return PositionType.BEAR_OFF if rearmost(position.mover) <= HOME else PositionType.RACE
    mover, opponent = map(_Side, position)
    for name, test in _CONTACT_TYPES:
        if test(mover, opponent) or test(opponent, mover):
            return name
    return PositionType.MIDDLE_GAME
