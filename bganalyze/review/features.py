"""What a play does, in the terms that players use, counted for any number of plays at once.

A board is an array of 2 x 26 checker counts: the player who moves, and then the opponent. Reasons,
`find --where` and leaks all count with these functions, so they agree.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bganalyze.rules.position import BAR, HOME, OFF

Boards: TypeAlias = NDArray[np.uint8]
Counts: TypeAlias = NDArray[np.int64]
Points: TypeAlias = NDArray[np.bool_]  # by point, from OFF to BAR

THEIR_HOME = BAR - HOME  # the lowest of the player's points in the opponent's home board
_THEIR_BAR_POINT, _THEIR_THREE_POINT = THEIR_HOME - 1, BAR - 3
_DEEPEST_LIVE_POINT = 3  # a checker further in can help to make no point that matters
_POINTS = np.arange(BAR + 1)
_ON_THE_BOARD = (_POINTS > OFF) & (_POINTS < BAR)


def _sum(counts: NDArray[np.generic]) -> Counts:
    return np.asarray(counts.sum(axis=-1, dtype=np.int64))


def pips(boards: Boards) -> Counts:
    """The player's, and then the opponent's."""
    return _sum(boards * _POINTS)


def in_contact(boards: Boards) -> Points:
    """The player's points that an opposing checker has yet to pass."""
    return np.asarray((boards[..., 1, ::-1].cumsum(axis=-1) > 0) & _ON_THE_BOARD)


def contact(boards: Boards) -> Points:
    rearmost = ((boards > 0) * _POINTS).max(axis=-1)
    return np.asarray(_sum(rearmost) > BAR)


def held(boards: Boards) -> Points:
    return np.asarray((boards[..., 0, :] > 1) & _ON_THE_BOARD)


def hits(before: Boards, after: Boards) -> Counts:
    return np.asarray(after[..., 1, BAR].astype(np.int64) - before[..., 1, BAR])


def loose_hits(before: Boards, after: Boards) -> Counts:
    """The hits in the player's home board that leave a blot on the point."""
    had_a_blot = before[..., 1, ::-1] == 1
    return _sum((had_a_blot & (after[..., 0, :] == 1))[..., 1 : HOME + 1])


def points_made(before: Boards, after: Boards) -> Counts:
    return _sum(held(after) & ~held(before))


def points_broken(before: Boards, after: Boards) -> Counts:
    return points_made(after, before)


def blots(boards: Boards) -> Counts:
    return _sum((boards[..., 0, :] == 1) & _ON_THE_BOARD)


def exposed_blots(boards: Boards) -> Counts:
    """The blots that an opposing checker is still behind."""
    return _sum((boards[..., 0, :] == 1) & in_contact(boards))


def home_points(boards: Boards) -> Counts:
    return _sum(held(boards)[..., : HOME + 1])


def anchors(boards: Boards) -> Points:
    """The points held in the opponent's home board, or on the opponent's bar point."""
    return np.asarray(held(boards) & in_contact(boards) & (_POINTS >= _THEIR_BAR_POINT))


def advanced_anchors(boards: Boards) -> Counts:
    return _sum(anchors(boards)[..., : _THEIR_THREE_POINT + 1])


def prime(boards: Boards) -> Counts:
    """The longest run of points that has an opposing checker behind it."""
    blocks = held(boards) & in_contact(boards)
    so_far = blocks.cumsum(axis=-1)
    return np.asarray((so_far - np.maximum.accumulate(so_far * ~blocks, axis=-1)).max(axis=-1))


def back(boards: Boards) -> Counts:
    """The checkers in the opponent's home board, or on the bar."""
    return _sum(boards[..., 0, THEIR_HOME:])


def buried(boards: Boards) -> Counts:
    """The checkers on the player's own 1-point and 2-point."""
    return _sum(boards[..., 0, 1:_DEEPEST_LIVE_POINT])


def outside(boards: Boards) -> Counts:
    """The checkers that are not yet home."""
    return _sum(boards[..., 0, HOME + 1 :])


def off(boards: Boards) -> Counts:
    return _sum(boards[..., 0, : OFF + 1])
