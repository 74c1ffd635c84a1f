"""The terms of a match, and what a game is worth under them."""

from enum import IntEnum, StrEnum
from typing import Any, NamedTuple, Self, TypeAlias

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import CENTRED, LEFT, Cube, Seat
from bganalyze.rules.position import BAR, HOME, OFF, Position, Variant, rearmost

Score: TypeAlias = tuple[int, int]


class Win(IntEnum):
    """The size of a win, which multiplies the cube."""

    SINGLE = 1
    GAMMON = 2
    BACKGAMMON = 3


class Ending(StrEnum):
    PLAYED_OUT = "played-out"
    PASSED = "passed"
    RESIGNED = "resigned"
    UNFINISHED = "unfinished"


class Outcome(NamedTuple):
    """How a game ended. Only the record of an unfinished game has no winner."""

    ending: Ending
    cube: int
    winner: Seat | None = None
    points: int = 0  # in full, even where that passes the match length
    win: Win = Win.SINGLE
    is_forfeit: bool = False  # the match was given up or lost on time, which is never a gammon


class _Fields(NamedTuple):
    length: int = 0  # 0 is a money session
    variant: Variant = Variant.BACKGAMMON
    crawford: bool = True
    jacoby: bool = False
    beavers: bool | None = None  # None: not stated, so a beaver in the record implies it
    auto_doubles: int = 0  # the most that one game may have
    cube_limit: int | None = None
    point_cap: int | None = None  # the most that one game of a money session can win


class Rules(_Fields):
    """What the players agreed. Jacoby, beavers and automatic doubles count only for money."""

    __slots__ = ()

    def __new__(cls, *values: Any, **named: Any) -> Self:
        rules = super().__new__(cls, *values, **named)
        counts = rules.length, rules.auto_doubles, rules.cube_limit or 0, rules.point_cap or 0
        if not all(isinstance(count, int) and count >= 0 for count in counts):
            raise InvalidValueError("a match length or a limit is a whole number, and not negative")
        if rules.variant not in list(Variant):
            raise InvalidValueError(f"the variants are {', '.join(Variant)}")
        return rules._replace(variant=Variant(rules.variant))

    @property
    def is_money(self) -> bool:
        return self.length == 0

    @property
    def allows_beavers(self) -> bool:
        return self.is_money and bool(self.beavers)

    def check_score(self, score: Score) -> None:
        if not isinstance(score, tuple) or len(score) != 2 or min(score) < 0:
            raise InvalidValueError(f"a score is a pair such as (2, 0), not {score!r}")

    def away(self, score: Score, seat: Seat) -> int:
        """The points a player still needs, or 0 for money."""
        return 0 if self.is_money else self.length - score[seat]

    def winner(self, score: Score) -> Seat | None:
        return None if self.is_money or max(score) < self.length else score.index(max(score))

    def capped(self, score: Score) -> Score:
        if self.is_money:
            return score
        return min(score[0], self.length), min(score[1], self.length)

    def is_match_point(self, score: Score) -> bool:
        """Whether a player is one point from the match, as in and after the Crawford game."""
        return self.length > 1 and max(score) == self.length - 1

    def is_dead(self, cube: Cube, score: Score, seat: Seat) -> bool:
        """A cube is dead for a player who already wins the match with a single game."""
        return not self.is_money and cube.value >= self.away(score, seat)

    def is_at_limit(self, cube: Cube) -> bool:
        return self.cube_limit is not None and cube.value * 2 > self.cube_limit

    @property
    def opening_cubes(self) -> list[Cube]:
        """What automatic doubles can make of the cube before the first move."""
        if not (self.is_money and self.auto_doubles):
            return [CENTRED]
        values = [2**doubles for doubles in range(1 + self.auto_doubles)]
        return [Cube(value) for value in values if value <= (self.cube_limit or value)]

    def counted(self, win: Win, cube: Cube) -> Win:
        """Under the Jacoby rule, gammons count only once the cube has been turned."""
        return Win.SINGLE if self.is_money and self.jacoby and cube.owner is None else win

    def within_cap(self, points: int) -> int:
        return min(points, self.point_cap or points)

    def points(self, cube: Cube, win: Win) -> int:
        return self.within_cap(cube.value * self.counted(win, cube))

    def outcome(self, ending: Ending, cube: Cube, winner: Seat, win: Win) -> Outcome:
        return Outcome(ending, cube.value, winner, self.points(cube, win), self.counted(win, cube))


MONEY = Rules()


def added(score: Score, seat: Seat, points: int) -> Score:
    return (score[0] + points, score[1]) if seat == LEFT else (score[0], score[1] + points)


def size_of_win(position: Position) -> Win:
    """What the mover wins by bearing off the last checker now."""
    if position.opponent[OFF]:
        return Win.SINGLE
    return Win.BACKGAMMON if rearmost(position.opponent) >= BAR - HOME else Win.GAMMON


def largest_possible_win(position: Position) -> Win:
    """The most that the mover can still win, and so the most the opponent can resign."""
    if position.has_contact and not position.opponent[OFF]:
        return Win.BACKGAMMON
    return size_of_win(position)
