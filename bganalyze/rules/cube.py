"""The two seats, and the doubling cube between them."""

from enum import IntEnum
from typing import NamedTuple, Self, TypeAlias

from bganalyze.errors import InvalidValueError

# A player's column in the transcript. Scores and names are indexed by it.
Seat: TypeAlias = int
LEFT: Seat = 0
RIGHT: Seat = 1
SEATS = (LEFT, RIGHT)

Players: TypeAlias = tuple[str, str]
NO_NAMES: Players = ("", "")


def other(seat: Seat) -> Seat:
    return 1 - seat


def check_seat(seat: Seat) -> Seat:
    if seat not in SEATS:
        raise InvalidValueError(f"a seat is 0 (left) or 1 (right), not {seat!r}")
    return seat


def seat_name(players: Players, seat: Seat) -> str:
    """A player's name for a message. Some exporters leave it empty."""
    return players[seat] or ("the left player", "the right player")[seat]


def is_cube_value(value: int) -> bool:
    return isinstance(value, int) and value > 0 and value.bit_count() == 1


class _Fields(NamedTuple):
    value: int
    owner: Seat | None


class Cube(_Fields):
    """The cube's value, which has no ceiling, and its owner. Nobody owns a centred cube."""

    __slots__ = ()

    def __new__(cls, value: int = 1, owner: Seat | None = None) -> Self:
        if not is_cube_value(value):
            raise InvalidValueError(f"the cube is on 1, 2, 4, 8 and so on, not on {value!r}")
        return super().__new__(cls, value, None if owner is None else check_seat(owner))

    def is_available_to(self, seat: Seat) -> bool:
        return self.owner is None or self.owner == seat

    def taken_by(self, seat: Seat) -> "Cube":
        return Cube(self.value * 2, seat)

    @property
    def exponent(self) -> int:
        return self.value.bit_length() - 1


CENTRED = Cube()


class Offer(IntEnum):
    """How far an exchange of doubles has gone without a take."""

    NONE = 0
    DOUBLE = 1
    BEAVER = 2
    RACCOON = 3
