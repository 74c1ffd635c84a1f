"""A match as it was written: claims, with their places in the file. Nothing here is checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import lru_cache
from itertools import chain, repeat
from typing import ClassVar, NamedTuple, TypeAlias

from bganalyze.diagnostics import Code, Diagnostic, Span, found
from bganalyze.equity.values import StoredAnalysis
from bganalyze.rules.cube import LEFT, Cube, Seat
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Steps
from bganalyze.rules.position import BAR, Position, side_with
from bganalyze.rules.score import MONEY, Rules, Score, Win


class NoPlay(StrEnum):
    """What a roll with no steps says about itself. A bare roll says neither."""

    DANCE = "dance"  # "Cannot Move"
    HIDDEN = "hidden"  # "????": rolled, but no play recorded


@dataclass(slots=True)
class _Entry:
    # A ruling in the file lets whatever is irregular about this entry stand.
    stands: bool = field(default=False, kw_only=True)


@dataclass(slots=True)
class RollEntry(_Entry):
    seat: Seat
    dice: Dice
    play: Steps = ()
    span: Span | None = None
    no_play: NoPlay | None = None
    illegal_board: Position | None = None  # after a play that the file itself calls illegal
    analysis: StoredAnalysis | None = None
    is_stand_in: bool = False  # the dice were made up, because nobody noted them


@dataclass(slots=True)
class CubeEntry(_Entry):
    """Any cube action. Each has a class of its own, which `CUBE_ENTRIES` gives."""

    action: ClassVar[CubeAction]
    seat: Seat
    value: int | None = None  # what a double or a beaver says that it turns the cube to
    span: Span | None = None
    analysis: StoredAnalysis | None = None  # of a double and its answer, kept with the double


class DoubleEntry(CubeEntry):
    action = CubeAction.DOUBLE


class BeaverEntry(CubeEntry):
    action = CubeAction.BEAVER  # or, in answer to a beaver, a raccoon


class TakeEntry(CubeEntry):
    action = CubeAction.TAKE


class PassEntry(CubeEntry):
    action = CubeAction.PASS


@dataclass(slots=True)
class UnreadableEntry(_Entry):
    """A cell that is none of the others, or a note that fits no legal move or more than one.

    `span` is the cell, and `fault` the part to blame.
    """

    seat: Seat
    text: str
    reason: str
    span: Span | None = None
    fault: Span | None = None
    code: Code = Code.UNREADABLE
    state: GameState | None = None  # the board to show with the error


@dataclass(slots=True)
class ResignationEntry(_Entry):
    """Its seat is None where the file does not show who resigned."""

    seat: Seat | None
    span: Span | None = None
    points: int | None = None
    win: Win | None = None
    ends_match: bool = False  # the whole match is given up, or lost on time


@dataclass(slots=True)
class ResultEntry(_Entry):
    """`Wins 2 points`. The seat is None where the layout no longer shows the column."""

    seat: Seat | None
    points: int
    ends_match: bool = False
    span: Span | None = None


class BoardEdit(NamedTuple):
    """A change to the board as it stands, seen by the left player."""

    cleared: frozenset[int]  # points that both players' checkers leave; 25 is the bar
    added: Position  # the checkers that are then put on

    def applied_to(self, position: Position) -> Position:
        mirrored = {BAR - point or BAR for point in self.cleared}
        sides = zip(position, self.added, (self.cleared, mirrored), strict=True)
        return Position(
            *(
                side_with({p: added[p] + (0 if p in gone else side[p]) for p in range(1, BAR + 1)})
                for side, added, gone in sides
            )
        )


@dataclass(slots=True)
class SetupEntry(_Entry):
    """A set position, seen by the left player. None leaves the board or the cube as it was."""

    position: Position | None = None
    cube: Cube | None = None
    span: Span | None = None
    edit: BoardEdit | None = None  # in place of a whole position

    def position_after(self, before: Position | None) -> Position | None:
        """The board that this sets, if it sets one. An edit needs the board before it."""
        return self.edit.applied_to(before) if self.edit and before else self.position


CUBE_ENTRIES = {kind.action: kind for kind in (DoubleEntry, BeaverEntry, TakeEntry, PassEntry)}
# The moves of a game are what `--move` counts.
WrittenMove: TypeAlias = RollEntry | CubeEntry | UnreadableEntry
Entry: TypeAlias = WrittenMove | ResignationEntry | ResultEntry | SetupEntry


# A comment that starts with this word records a ruling: the irregularity above it stands.
STANDS = "stands"
# This comment, with the dice in its gap, marks the roll above it as made up.
STAND_IN = "the roll was not noted, and {} stands in for it"


class Comment(NamedTuple):
    after: int  # how many of the game's entries come before it
    text: str


@dataclass(slots=True)
class GameRecord:
    number: int
    span: Span | None = None
    players: tuple[str, str] | None = None
    score: Score | None = None
    score_span: Span | None = None
    crawford: bool | None = None  # the file's own marker
    entries: list[Entry] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    score_stands: bool = False

    def add_comments(self, lines: Iterable[str]) -> None:
        """They follow the entries that the game has so far."""
        self.comments += [Comment(len(self.entries), line) for line in lines]

    @property
    def result(self) -> ResultEntry | None:
        return next((entry for entry in self.entries if type(entry) is ResultEntry), None)

    @property
    def states_a_forfeit(self) -> bool:
        """Whether the loser gives up the match itself, and not a number of points."""
        resignations = (entry for entry in self.entries[-2:] if type(entry) is ResignationEntry)
        return any(entry.ends_match and entry.points is None for entry in resignations)

    @property
    def claims_the_match(self) -> bool:
        return any(
            isinstance(e, ResultEntry | ResignationEntry) and e.ends_match for e in self.entries
        )


@dataclass(slots=True)
class Record:
    """One match or money session. An unreadable file is a record with nothing but a diagnostic."""

    path: str = ""
    format: str | None = None  # its name in the registry
    players: tuple[str, str] = ("", "")
    rules: Rules = MONEY
    tags: dict[str, str] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)
    games: list[GameRecord] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    length_span: Span | None = None
    unread: Sequence[str] = ()  # a sentence on each part of the file that is not in the record
    lines: Sequence[str] = ()  # the text that the spans point into
    earlier_tags: list[tuple[str, str]] = field(default_factory=list)  # of a name that is repeated
    analyst: str = ""  # what made its analysis, if the file says

    @property
    def has_analysis(self) -> bool:
        """Whether any game or entry has some. Not every kind of either has the field."""
        parts = chain(self.games, *(game.entries for game in self.games))
        return any(map(getattr, parts, repeat("analysis"), repeat(None)))

    def add_tag(self, name: str, value: str) -> None:
        """The last value of a name is the one that counts, but none is lost."""
        if name in self.tags:
            self.earlier_tags.append((name, self.tags[name]))
        self.tags[name] = value

    def tag(self, name: str) -> str:
        """A tag's value, however the file spells its name. Empty if there is none."""
        key = tag_key(name)
        return next((value for tag, value in self.tags.items() if tag_key(tag) == key), "")


@lru_cache(maxsize=1024)
def tag_key(name: str) -> str:
    return name.replace(" ", "").lower()


# A file that holds one position, as XG's .xgp and GNU Backgammon's "save position" do.

SEE_SHOW = "`bganalyze show` draws it"


@dataclass(slots=True)
class SavedPosition(GameRecord):
    """A game of one turn at most, with what its entries cannot say of a player yet to roll."""

    seat: Seat = LEFT  # on roll
    analysis: StoredAnalysis | None = None  # of the cube decision
    is_doubled: bool = False  # the question is how to answer the double that its entries end with


def holds_one_turn(record: Record) -> bool:
    """Whether the record is a set position with at most one roll or double, and no result."""
    entries = record.games[0].entries
    moves = [entry for entry in entries if isinstance(entry, WrittenMove)]
    turns = sum(isinstance(move, RollEntry | DoubleEntry) for move in moves)
    is_set = any(isinstance(entry, SetupEntry) for entry in entries)
    return len(record.games) == 1 and is_set and turns <= 1 and not record.games[0].result


def mark_as_position(
    record: Record, seat: Seat, analysis: StoredAnalysis | None, is_doubled: bool = False
) -> None:
    [game] = record.games
    values = {field.name: getattr(game, field.name) for field in fields(game)}
    record.games = [SavedPosition(**values, seat=seat, analysis=analysis, is_doubled=is_doubled)]
    message = f"this is one position, not a whole match; {SEE_SHOW}"
    record.diagnostics.append(found(Code.UNFINISHED, message))
