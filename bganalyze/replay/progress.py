"""How far a game's record has been followed, and what has been found in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice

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
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import as_written, is_half_played, legal_plays, readings
from bganalyze.rules.position import STARTS, Position

_LONGEST_GAME = 200  # turns
# These show that a move is missing, so not even the position that they are found in is known.
_AFTER_A_GAP = frozenset({
    Code.OUT_OF_TURN, Code.OPENING_DOUBLE, Code.DOUBLE_BEFORE_OPENING, Code.UNANSWERED_DOUBLE,
    Code.ANSWER_WITHOUT_DOUBLE, Code.PLAY_AFTER_GAME,
})  # fmt: skip


@dataclass(slots=True)
class Cursor:
    """A place in a record: one entry of a game or, with no `entry_index`, its score line."""

    written: GameRecord
    game_index: int
    players: Players
    entry_index: int | None = None
    diagnostics: list[Diagnostic] = field(default_factory=list)

    def name(self, seat: Seat) -> str:
        return seat_name(self.players, seat)

    def later_entries(self) -> Iterator[Entry]:
        entries = self.written.entries
        return (entries[index] for index in range((self.entry_index or 0) + 1, len(entries)))

    def evidence(self) -> list[Entry]:
        """As many of the later entries as are ever searched."""
        return list(islice(self.later_entries(), _LONGEST_GAME))

    @property
    def next_entry(self) -> Entry | None:
        return next(self.later_entries(), None)

    @property
    def play_goes_on(self) -> bool:
        """Whether a move follows. A resignation with a move after it was declined."""
        later = (entry for entry in self.later_entries() if type(entry) is not ResignationEntry)
        return not isinstance(next(later, None), ResultEntry | None)

    def index_of(self, entry: Entry) -> int | None:
        """The place of an entry that has been reached."""
        earlier = range(self.entry_index or 0, -1, -1)
        return next((at for at in earlier if self.written.entries[at] is entry), self.entry_index)

    def stands(self, code: Code) -> bool:
        """Whether the record holds a ruling that lets this irregularity stand here."""
        game, index = self.written, self.entry_index
        return code.can_stand and (
            game.score_stands if index is None else game.entries[index].stands
        )

    def report(
        self,
        code: Code,
        message: str,
        span: Span | None = None,
        *,
        about: Entry | None = None,
        move: int | None = None,
        state: GameState | None = None,
        may_stand: bool = True,
    ) -> None:
        """Add a diagnostic at this place, or `about` an earlier entry."""
        game, severity = self.written, code.severity
        if may_stand and self.stands(code):
            severity, message = Severity.WARNING, f"{message} (it stands, by the comment)"
        index = self.index_of(about) if about else self.entry_index
        place = (
            game.score_span or game.span if index is None else (about or game.entries[index]).span
        )
        numbers = game.number, move, state, self.game_index, index
        self.add(Diagnostic(code, severity, message, span or place, *numbers))

    def add(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)


class Trust(Enum):
    """One cause gives one error. After it the board is in doubt, and a second fault loses it."""

    SURE = auto()
    IN_DOUBT = auto()
    LOST = auto()


@dataclass(slots=True, kw_only=True)
class Progress(Cursor):
    """A game up to the entry at the cursor. Following an entry changes it."""

    state: GameState
    moves: list[Move] = field(default_factory=list)
    resignation: ResignationEntry | None = None
    result: ResultEntry | None = None

    # The rest is what a damaged record leaves open. A sound one never changes it.
    trust: Trust = Trust.SURE
    doubted_at: int | None = None  # the entry that put the board in doubt
    doubtful_from: int | None = None  # the first move that is not surely true
    pinned_at: int = 0  # how many moves came before the record last gave the whole board
    is_turn_open: bool = False  # either player may be next
    # The rest of a record may or may not follow a faulty cube action. This is the cube under the
    # other reading, and it takes over when a later number agrees with it.
    rival_cube: Cube | None = None
    rival_if_taken: Cube | None = None
    broken: frozenset[Code] = frozenset()  # breaking one of these again is the same fault

    @property
    def is_over(self) -> bool:
        return self.state.outcome is not None or self.result is not None

    @property
    def errors(self) -> int:
        return sum(diagnostic.is_error for diagnostic in self.diagnostics)

    @property
    def next_move(self) -> int:
        return len(self.moves) + 1

    def seen_by(self, seat: Seat) -> Position | None:
        """The board, unless it is lost."""
        return None if self.trust is Trust.LOST else self.state.seen_by(seat)

    def make(
        self, written: WrittenMove, after: Position | None = None, is_legal: bool = True
    ) -> None:
        """List a move as made from the present state."""
        self.moves.append(Move(written, self.state, self.seen_by(written.seat), after, is_legal))

    def add(self, diagnostic: Diagnostic) -> None:
        found = self.diagnostics
        is_hopeless = len(found) >= limits.FAULTS and found[-1].is_error
        if not is_hopeless or diagnostic.code is Code.UNREADABLE:
            found.append(diagnostic)

    def flag(
        self,
        code: Code,
        message: str,
        *,
        about: Entry | None = None,
        state: GameState | None = None,
        may_stand: bool = True,
    ) -> None:
        """Report the move that is about to be made. An error leaves all that follows in doubt."""
        move = self.next_move
        self.report(code, message, about=about, move=move, state=state, may_stand=may_stand)
        if code.severity is Severity.WARNING or (may_stand and self.stands(code)):
            return
        if code is Code.OUT_OF_TURN and move == 3:
            self.doubt_all()  # the two opening turns may be in the wrong order
        else:
            self.doubt(move - (code in _AFTER_A_GAP))

    def doubt(self, first: int) -> None:
        if self.doubtful_from is None or first < self.doubtful_from:
            self.doubtful_from = first

    def doubt_all(self) -> None:
        """A typo can be a legal play, so a game that breaks may have gone wrong at any turn."""
        self.doubt(self.pinned_at)

    def lose_board(self) -> None:
        self.trust = Trust.LOST
        self.doubt(len(self.moves))

    def reopen(self) -> None:
        """The game did not end where its moves, as written, end it."""
        self.lose_board()
        self.state = self.state._replace(outcome=None)

    def mark_doubtful_moves(self) -> None:
        if (first := self.doubtful_from) is not None:
            self.moves[first:] = [Move(*move[:-1], is_sure=False) for move in self.moves[first:]]

    def pin_down(self, has_cube: bool) -> None:
        """The record gives the whole board, so what follows is sure again if the cube is."""
        self.trust, self.doubted_at = Trust.SURE, None
        if has_cube or not self.rival_cube:
            self.mark_doubtful_moves()
            self.pinned_at = len(self.moves)
            self.doubtful_from = self.rival_cube = self.rival_if_taken = None

    def take(self) -> None:
        """The offer that is waiting, if there is one, is taken."""
        if self.state.offer:
            self.state = self.state.after_cube(CubeAction.TAKE)
            self.rival_cube = self.rival_if_taken


def state_set_up(state: GameState, setup: SetupEntry, later: Sequence[Entry]) -> GameState:
    """In a set position, whoever moves next is on roll."""
    if written := setup.position_after(state.seen_by(LEFT)):
        position = written.with_checkers(state.rules.variant.checkers)
        seats = (entry.seat for entry in later if isinstance(entry, WrittenMove))
        state = state._replace(position=position, seat=LEFT, is_opening=position in STARTS)
        state = state.turned_to(next(seats, LEFT))
    return state._replace(cube=setup.cube or state.cube)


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
