"""Where the checkers stand."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from operator import mul
from typing import NamedTuple

OFF = 0
BAR = 25
HOME = 6
CHECKERS = 15


class Position(NamedTuple):
    """The board seen by the mover.

    Each side is 26 checker counts in that player's own numbering: index 0 is borne off, 1-24 are
    the points and 25 is the bar. The mover's point `p` is the opponent's point `25 - p`.
    """

    mover: bytes
    opponent: bytes

    def flipped(self) -> "Position":
        return tuple.__new__(Position, self[::-1])  # half the time of Position(), on every turn

    def from_side(self, seat: int) -> "Position":
        """Turns the left player's view of the board into this seat's, or back."""
        return self.flipped() if seat else self

    def opposing(self, point: int) -> int:
        """How many of the opponent's checkers stand on the mover's point (1-24)."""
        return self.opponent[BAR - point]

    def with_checkers(self, checkers: int) -> "Position":
        """The same board in a game of this many checkers a side. The rest are borne off."""
        return Position(*(side_with(dict(enumerate(side)), checkers) for side in self))

    @property
    def pips(self) -> tuple[int, int]:
        return pip_count(self.mover), pip_count(self.opponent)

    @property
    def is_won(self) -> bool:
        """Whether the mover has borne off every checker."""
        return not any(self.mover[1:])

    @property
    def has_contact(self) -> bool:
        return rearmost(self.mover) + rearmost(self.opponent) > BAR

    @property
    def is_possible(self) -> bool:
        """Whether play can go on from here: both sides are on the board, and share no point."""
        shared = any(self.mover[point] and self.opposing(point) for point in range(1, BAR))
        return not shared and all(any(side[1:]) and sum(side) <= CHECKERS for side in self)


def pip_count(side: bytes) -> int:
    return sum(map(mul, side, range(BAR + 1)))


def rearmost(side: bytes | bytearray) -> int:
    """The highest point that holds a checker: 25 for the bar, 0 when all are off."""
    return len(side.rstrip(b"\0")) - 1


def side_with(points: Mapping[int, int], checkers: int = CHECKERS) -> bytes:
    """One side of a position. Checkers that are on no point have been borne off."""
    side = bytearray(BAR + 1)
    for point, count in points.items():
        if count and OFF < point <= BAR:
            side[point] = min(count, 255)
    side[OFF] = max(0, checkers - sum(side))
    return bytes(side)


def from_signed_counts(counts: Sequence[int]) -> Position:
    """From the opponent's bar, points 1 to 24 with the mover's positive, and the mover's bar."""
    mover = {point: counts[point] for point in range(1, BAR) if counts[point] > 0}
    opponent = {BAR - point: -counts[point] for point in range(1, BAR) if counts[point] < 0}
    mover[BAR], opponent[BAR] = abs(counts[BAR]), abs(counts[0])
    return Position(side_with(mover), side_with(opponent))


def signed_counts(position: Position) -> tuple[int, ...]:
    points = (position.mover[point] - position.opposing(point) for point in range(1, BAR))
    return -position.opponent[BAR], *points, position.mover[BAR]


class Variant(StrEnum):
    BACKGAMMON = "backgammon"
    NACKGAMMON = "nackgammon"
    HYPERGAMMON_1 = "hypergammon-1"
    HYPERGAMMON_2 = "hypergammon-2"
    HYPERGAMMON = "hypergammon"

    @property
    def checkers(self) -> int:
        return sum(_LAYOUTS[self].values())

    @property
    def start(self) -> Position:
        return _START_OF[self]


_LAYOUTS = {
    Variant.BACKGAMMON: {24: 2, 13: 5, 8: 3, 6: 5},
    Variant.NACKGAMMON: {24: 2, 23: 2, 13: 4, 8: 3, 6: 4},
    Variant.HYPERGAMMON_1: {24: 1},
    Variant.HYPERGAMMON_2: {24: 1, 23: 1},
    Variant.HYPERGAMMON: {24: 1, 23: 1, 22: 1},
}
_START_OF = {
    variant: Position(side_with(layout, checkers=0), side_with(layout, checkers=0))
    for variant, layout in _LAYOUTS.items()
}
STARTS = frozenset(_START_OF.values())
