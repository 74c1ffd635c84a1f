"""Races whose winner is plain without an engine."""

from bganalyze.rules.position import BAR, HOME, Position, pip_count, rearmost
from bganalyze.rules.score import Win, size_of_win

_WASTED_PIPS = 5
_DICE_IN_A_DOUBLET = 4


def cannot_lose(position: Position, is_on_roll: bool) -> bool:
    """Whether the mover is off first even with 21 every turn, against 66 every turn."""
    if position.has_contact:
        return False
    return _most_rolls(position.mover) < _fewest_rolls(position.opponent) + is_on_roll


def is_far_ahead(position: Position) -> bool:
    """Whether the mover leads a race by a quarter of its length and a roll."""
    own, theirs = map(_effective_pips, position)
    return not position.has_contact and theirs >= 1.25 * own + 8


def win_in_sight(position: Position) -> Win:
    """The largest win that the mover is close enough to for the opponent to resign it."""
    winner, loser = map(_points, position)
    if position.has_contact and rearmost(position.mover) > HOME:
        return Win.SINGLE
    # Each die takes a checker one quarter of the board further, or off.
    to_win = sum(-(-point // HOME) for point in winner)
    to_save_gammon = sum((point - 1) // HOME for point in loser) + 1
    return size_of_win(position) if to_save_gammon >= to_win - _DICE_IN_A_DOUBLET else Win.SINGLE


def _points(side: bytes) -> list[int]:
    return [point for point in range(1, BAR + 1) for _ in range(side[point])]


def _fewest_rolls(side: bytes) -> int:
    sixes = sum(-(-point // 6) for point in _points(side))
    return -(-sixes // 4)


def _most_rolls(side: bytes) -> int:
    points, rolls = _points(side), 0
    while points:
        rolls += 1
        for die in (2, 1):
            if points and (point := points.pop() - die) > 0:
                points = sorted([*points, point])
    return rolls


def _effective_pips(side: bytes) -> int:
    """Low checkers waste most of a roll: two of them take a roll of some seven pips."""
    rolls = -(-sum(side[1:]) // 2)
    return max(pip_count(side) + _WASTED_PIPS, 7 * rolls + 1)
