"""How far a game's record has been followed, and what has been found in it."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from bganalyze.diagnostics import Code, Diagnostic, Severity, Span
from bganalyze.formats import limits
from bganalyze.record import (
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    PassEntry,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
    WrittenMove,
)
from bganalyze.replay.match import Move
from bganalyze.rules.cube import LEFT, Cube, Players, Seat, seat_name
from bganalyze.rules.dice import is_opening_roll
from bganalyze.rules.game import CubeAction, GameState, Rule
from bganalyze.rules.plays import as_written, is_half_played, legal_plays, readings
from bganalyze.rules.position import STARTS, Position

_LONGEST_GAME = 200  # turns


class Cursor(NamedTuple):
    """A place in a record: one entry of a game or, with no `entry_index`, its score line."""

    game: GameRecord
    game_index: int
    players: Players
    entry_index: int | None = None

    @property
    def entry(self) -> Entry | None:
        return None if self.entry_index is None else self.game.entries[self.entry_index]

    @property
    def later_entries(self) -> list[Entry]:
        """As many as are ever searched for evidence."""
        return list(islice(self._later(), _LONGEST_GAME))

    @property
    def next_entry(self) -> Entry | None:
        return next(self._later(), None)

    def _later(self) -> Iterator[Entry]:
        entries, first = self.game.entries, 0 if self.entry_index is None else self.entry_index + 1
        return (entries[index] for index in range(first, len(entries)))

    @property
    def play_goes_on(self) -> bool:
        """Whether a move follows. A resignation with a move after it was declined."""
        later = (entry for entry in self._later() if type(entry) is not ResignationEntry)
        return not isinstance(next(later, None), ResultEntry | None)

    def at(self, entry: Entry) -> "Cursor":
        """The cursor at an entry, which is looked for from the end of the game."""
        entries = self.game.entries
        indexes = (index for index in reversed(range(len(entries))) if entries[index] is entry)
        return Cursor(*self[:-1], next(indexes, self.entry_index))

    def name(self, seat: Seat) -> str:
        return seat_name(self.players, seat)

    def stands(self, code: Code) -> bool:
        """Whether the record holds a ruling that lets this irregularity stand here."""
        return code.can_stand and (self.entry.stands if self.entry else self.game.score_stands)

    def diagnostic(
        self,
        code: Code,
        message: str,
        span: Span | None = None,
        *,
        move: int | None = None,
        state: GameState | None = None,
        may_stand: bool = True,
    ) -> Diagnostic:
        game, severity = self.game, code.severity
        if may_stand and self.stands(code):
            severity, message = Severity.WARNING, f"{message} (it stands, by the comment)"
        span = span or (self.entry.span if self.entry else game.score_span or game.span)
        return Diagnostic(
            code,
            severity,
            message,
            span,
            game.number,
            move,
            state,
            self.game_index,
            self.entry_index,
        )


class Trust(Enum):
    """One cause gives one error. After it the board is in doubt, and a second fault loses it."""

    SURE = auto()
    IN_DOUBT = auto()
    LOST = auto()


class Doubts(NamedTuple):
    """What a damaged record leaves open. A sound one never has any."""

    trust: Trust = Trust.SURE
    since: int | None = None  # the entry that put the board in doubt
    is_turn_open: bool = False  # either player may be next
    # The rest of a record may or may not follow a faulty cube action. This is the cube under the
    # other reading, and it takes over when a later number agrees with it.
    rival_cube: Cube | None = None
    rival_if_taken: Cube | None = None
    reported: frozenset[Rule] = frozenset()  # breaking one of these again is the same fault


NO_DOUBTS = Doubts()
# These show that a move is missing, so not even the position that they are found in is known.
_AFTER_A_GAP = frozenset({
    Code.OUT_OF_TURN, Code.OPENING_DOUBLE, Code.DOUBLE_BEFORE_OPENING, Code.UNANSWERED_DOUBLE,
    Code.ANSWER_WITHOUT_DOUBLE, Code.PLAY_AFTER_GAME,
})  # fmt: skip


class Progress(NamedTuple):
    """The value that is folded over a game's entries."""

    state: GameState
    moves: tuple[Move, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    doubts: Doubts = NO_DOUBTS
    resignation: ResignationEntry | None = None
    result: ResultEntry | None = None
    pinned_at: int = 0  # how many moves came before the record last gave the whole board
    doubtful_from: int | None = None  # the first move since then that is not surely true

    @property
    def is_over(self) -> bool:
        return self.state.outcome is not None or self.result is not None

    @property
    def errors(self) -> int:
        return sum(diagnostic.is_error for diagnostic in self.diagnostics)

    def seen_by(self, seat: Seat) -> Position | None:
        """The board, unless it is lost."""
        return None if self.doubts.trust is Trust.LOST else self.state.seen_by(seat)

    def with_move(
        self,
        written: WrittenMove,
        next_state: GameState,
        after: Position | None = None,
        is_legal: bool = True,
    ) -> "Progress":
        move = Move(written, self.state, self.seen_by(written.seat), after, is_legal)
        return Progress(next_state, (*self.moves, move), *self[2:])

    def with_diagnostic(self, diagnostic: Diagnostic) -> "Progress":
        """An error in a move leaves all that follows it in doubt."""
        found = self.diagnostics
        is_hopeless = len(found) >= limits.FAULTS and found[-1].is_error
        progress = self if is_hopeless else self._replace(diagnostics=(*found, diagnostic))
        if not (diagnostic.is_error and diagnostic.move):
            return progress
        if diagnostic.code is Code.OUT_OF_TURN and diagnostic.move == 3:
            return progress.doubting_all()  # the two opening turns may be in the wrong order
        return progress.doubting(diagnostic.move - (diagnostic.code in _AFTER_A_GAP))

    def doubting(self, first: int) -> "Progress":
        earlier = self.doubtful_from
        return self._replace(doubtful_from=first if earlier is None else min(first, earlier))

    def doubting_all(self) -> "Progress":
        """A typo can be a legal play, so a game that breaks may have gone wrong at any turn."""
        return self.doubting(self.pinned_at)

    @property
    def marked_moves(self) -> tuple[Move, ...]:
        if (first := self.doubtful_from) is None:
            return self.moves
        return self.moves[:first] + tuple(Move(*m[:-1], is_sure=False) for m in self.moves[first:])

    def pinned_down(self, has_cube: bool) -> "Progress":
        """The record gives the whole board, so what follows is sure again if the cube is."""
        doubts = self.doubts._replace(trust=Trust.SURE, since=None)
        if doubts.rival_cube and not has_cube:
            return self._replace(doubts=doubts)
        return self._replace(
            moves=self.marked_moves,
            doubts=doubts._replace(rival_cube=None, rival_if_taken=None),
            pinned_at=len(self.moves),
            doubtful_from=None,
        )

    def reporting(
        self,
        at: Cursor,
        code: Code,
        message: str,
        span: Span | None = None,
        state: GameState | None = None,
    ) -> "Progress":
        """With a diagnostic about the move that is about to be made."""
        move = len(self.moves) + 1
        return self.with_diagnostic(at.diagnostic(code, message, span, move=move, state=state))

    def with_turn_open(self, is_open: bool = True) -> "Progress":
        return self._replace(doubts=self.doubts._replace(is_turn_open=is_open))

    def with_board_lost(self) -> "Progress":
        lost = self.doubts._replace(trust=Trust.LOST)
        return self.doubting(len(self.moves))._replace(doubts=lost)

    def reopened(self) -> "Progress":
        """The game did not end where its moves, as written, end it."""
        return self._replace(state=self.state._replace(outcome=None))


# Set positions: the board or the cube, taken from the file.


def state_set_up(state: GameState, setup: SetupEntry, later: Sequence[Entry]) -> GameState:
    """In a set position, whoever moves next is on roll."""
    if written := setup.position_after(state.seen_by(LEFT)):
        position = written.with_checkers(state.rules.variant.checkers)
        seats = (entry.seat for entry in later if isinstance(entry, WrittenMove))
        state = state._replace(position=position, seat=LEFT, is_opening=position in STARTS)
        state = state.turned_to(next(seats, LEFT))
    return state._replace(cube=setup.cube or state.cube)


def set_up(progress: Progress, setup: SetupEntry, at: Cursor) -> Progress:
    state = state_set_up(progress.state, setup, at.later_entries)
    progress = progress._replace(state=state)
    is_board_set = setup.position_after(progress.seen_by(LEFT)) is not None
    if is_board_set and (fault := why_impossible(state.position, state.rules.variant.checkers)):
        progress = progress.with_diagnostic(at.diagnostic(Code.IMPOSSIBLE_POSITION, fault))
        progress = progress.with_board_lost()
    elif setup.position:
        progress = progress.pinned_down(has_cube=setup.cube is not None)
    value, owner = state.cube
    is_complete = not isinstance(at.next_entry, SetupEntry)
    if is_complete and value > 1 and owner is None and not state.rules.is_money:
        fault = f"this position cannot occur: in a match, a cube on {value} has an owner"
        progress = progress.with_diagnostic(at.diagnostic(Code.IMPOSSIBLE_POSITION, fault))
        progress = progress.doubting(len(progress.moves))
    return progress


def why_impossible(position: Position, checkers: int, may_be_won: bool = False) -> str | None:
    is_won = may_be_won and position.is_won and not position.flipped().is_won
    if (position.is_possible or is_won) and max(map(sum, position)) <= checkers:
        return None
    return (
        f"this position cannot occur: each side needs 1 to {checkers} checkers "
        "in play, on points of its own"
    )


# What a written roll does to the board, allowing for exporters' habits.


def position_after(before: Position, roll: RollEntry) -> Position | None:
    """The board after a roll, or None if its play is an error."""
    if roll.illegal_board:
        return roll.illegal_board.with_checkers(sum(before.mover))
    if meant := readings(before, roll.dice, roll.play):
        return meant[0]
    if roll.stands:
        return as_written(before, roll.play)
    return omitted_play(before, roll)


def omitted_play(before: Position, roll: RollEntry) -> Position | None:
    """The board after a forced play that the exporter did not write."""
    if roll.play or roll.no_play is NoPlay.DANCE:
        return None
    plays = legal_plays(before, roll.dice)
    return next(iter(plays)) if len(plays) == 1 else None


def unplayed_at_the_end(before: Position, entries: Sequence[Entry], index: int) -> bool:
    """Whether a resignation cut this turn short.

    Exporters then write the dice alone, the steps made so far, or a dance.
    """
    roll = entries[index]
    later = (entries[at] for at in range(index + 1, len(entries)))
    ending = next((entry for entry in later if type(entry) is not ResignationEntry), None)
    if not isinstance(roll, RollEntry) or not isinstance(ending, ResultEntry | None):
        return False
    is_resigned = index + 1 < len(entries)
    if roll.play:
        return is_resigned and is_half_played(before, roll.dice, roll.play)
    has_won = ending is not None and ending.seat == roll.seat
    return roll.no_play is not NoPlay.DANCE or (is_resigned and not has_won)


def may_roll(state: GameState, roll: RollEntry) -> bool:
    return state.has_the_turn(roll.seat) and (not state.is_opening or is_opening_roll(roll.dice))


def follow_checkers(entries: Sequence[Entry], known: Sequence[GameState]) -> list[GameState]:
    """The state before each entry up to the first that breaks the board, or after the last.

    `known` holds the first one or more of them. The cube is left where it is, and nothing is
    explained, so that a repair can try a change in microseconds.
    """
    states = list(known)
    for index in range(len(states) - 1, len(entries)):
        if (state := _after_entry(states[-1], entries, index)) is None:
            break
        states.append(state)
    return states


def _after_entry(state: GameState, entries: Sequence[Entry], index: int) -> GameState | None:
    entry = entries[index]
    if type(entry) is RollEntry:
        if state.outcome:
            return None
        if not (entry.stands or may_roll(state, entry)):
            return None
        state = state.turned_to(entry.seat)
        if after := position_after(state.position, entry):
            return state.after_play(after)
        return state if unplayed_at_the_end(state.position, entries, index) else None
    if isinstance(entry, ResultEntry | ResignationEntry):
        return state
    if state.outcome or isinstance(entry, UnreadableEntry):
        return None
    if isinstance(entry, SetupEntry):
        return state_set_up(state, entry, entries[index + 1 :])
    if isinstance(entry, DoubleEntry) and not state.has_the_turn(entry.seat):
        return None
    return state.after_cube(CubeAction.PASS) if isinstance(entry, PassEntry) else state
