"""The terms of a match, and what a game is worth under them."""

from enum import IntEnum, StrEnum
from typing import Any, NamedTuple, Self, TypeAlias

from bganalyze.errors import InvalidValueError
from bganalyze.rules.cube import CENTRED, LEFT, Cube, Seat
from bganalyze.rules.position import BAR, HOME, OFF, Position, Variant, pip_count, rearmost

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
        if isinstance(rules.variant, Variant):
            return rules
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


# Races whose winner is plain without an engine.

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
