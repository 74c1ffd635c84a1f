"""The doubling cube."""

from typing import NamedTuple, TypeAlias

# A player's column in the transcript. Scores and names are indexed by it.
Seat: TypeAlias = int
LEFT: Seat = 0
RIGHT: Seat = 1
SEATS = (LEFT, RIGHT)


def other(seat: Seat) -> Seat:
    return 1 - seat


class Cube(NamedTuple):
    """The cube's value, which has no ceiling, and its owner. Nobody owns a centred cube."""

    value: int = 1
    owner: Seat | None = None

    def is_available_to(self, seat: Seat) -> bool:
        return self.owner is None or self.owner == seat

    def taken_by(self, seat: Seat) -> "Cube":
        return Cube(self.value * 2, seat)

    @property
    def exponent(self) -> int:
        return self.value.bit_length() - 1


def is_cube_value(value: int) -> bool:
    return value > 0 and value.bit_count() == 1
