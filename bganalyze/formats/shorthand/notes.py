"""What a line of shorthand says, before the board has given it a meaning."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from bganalyze.diagnostics import Span
from bganalyze.record import SetupEntry
from bganalyze.rules.cube import Seat
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import CubeAction
from bganalyze.rules.score import Score, Win


class Landing(NamedTuple):
    """Where a checker lands and, if the notes say, where it came from."""

    point: int
    hit: bool = False
    origin: int | None = None


Landings: TypeAlias = tuple[Landing, ...]


@dataclass(frozen=True, kw_only=True)
class Note:
    span: Span
    text: str = ""
    seat: Seat | None = None  # if it names its player
    column: Seat | None = None  # if it starts a row of two, or stands alone far to the right
    stands: bool = False  # a ruling follows it


@dataclass(frozen=True, kw_only=True)
class Turn(Note):
    dice: Dice | None = None
    # Points run together, as in 432010, can be parted in several ways. Bare dice have none.
    spellings: tuple[Landings, ...] = ()
    is_dance: bool = False
    is_hidden: bool = False  # `65 ??`


Turns: TypeAlias = tuple[Turn, ...]


@dataclass(frozen=True, kw_only=True)
class Phrase(Note):
    """Words that make one turn or more. Each tier of ways to part them is less likely."""

    tiers: tuple[tuple[Turns, ...], ...]
    may_stop: bool = False  # no move follows, so its last roll may never have been played


@dataclass(frozen=True, kw_only=True)
class CubeNote(Note):
    action: CubeAction
    value: int | None = None


@dataclass(frozen=True, kw_only=True)
class EndNote(Note):
    """A resignation by its player, or a win."""

    is_resignation: bool
    points: int | None = None
    win: Win | None = None
    ends_match: bool = False


@dataclass(frozen=True, kw_only=True)
class Garbled(Note):
    reason: str
    dice: Dice | None = None  # if that much can be read
    is_prose: bool = False


@dataclass(frozen=True, kw_only=True)
class Remark(Note):
    pass


@dataclass(frozen=True, kw_only=True)
class SetupNote(Note):
    setup: SetupEntry


@dataclass(frozen=True, kw_only=True)
class Heading(Note):
    """A game's number, a score or a Crawford marker."""

    number: int | None = None
    score: Score | None = None
    crawford: bool | None = None
    is_unordered: bool = False  # a score with no names may have the leader first


def is_move(note: Note) -> bool:
    return isinstance(note, Phrase | CubeNote) or (isinstance(note, Garbled) and not note.is_prose)
