"""How far a game's record has been followed, and what has been found in it."""

from enum import Enum, auto
from typing import NamedTuple

from bganalyze.diagnostics import Code, Diagnostic, Severity, Span
from bganalyze.record import Entry, GameRecord, ResignationEntry, ResultEntry, WrittenMove
from bganalyze.replay.match import Move
from bganalyze.rules.cube import Cube, Players, Seat, seat_name
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position
from bganalyze.rules.violations import Rule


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
        return self.game.entries[0 if self.entry_index is None else self.entry_index + 1 :]

    @property
    def next_entry(self) -> Entry | None:
        return next(iter(self.later_entries), None)

    @property
    def play_goes_on(self) -> bool:
        """Whether a move follows. A resignation with a move after it was declined."""
        later = (entry for entry in self.later_entries if type(entry) is not ResignationEntry)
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
    # The fault was a dance. If the game breaks again, a hit before it may be missing.
    may_lack_a_hit: bool = False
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
        progress = self._replace(diagnostics=(*self.diagnostics, diagnostic))
        if not (diagnostic.is_error and diagnostic.move):
            return progress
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
        return self.moves[:first] + tuple(m._replace(is_sure=False) for m in self.moves[first:])

    def pinned_down(self, has_cube: bool) -> "Progress":
        """The record gives the whole board, so what follows is sure again if the cube is."""
        doubts = self.doubts._replace(trust=Trust.SURE, since=None, may_lack_a_hit=False)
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
        progress = self.doubting_all() if self.doubts.may_lack_a_hit else self
        lost = self.doubts._replace(trust=Trust.LOST)
        return progress.doubting(len(self.moves))._replace(doubts=lost)

    def reopened(self) -> "Progress":
        """The game did not end where its moves, as written, end it."""
        return self._replace(state=self.state._replace(outcome=None))
