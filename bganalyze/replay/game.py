"""Replays one game, entry by entry, up to its result."""

from bganalyze.diagnostics import Code, Span
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    PassEntry,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    UnreadableEntry,
)
from bganalyze.replay.board import Board, Trust
from bganalyze.replay.doubling import Doubling
from bganalyze.replay.findings import Findings
from bganalyze.replay.match import Move
from bganalyze.rules.cube import LEFT, Cube, Seat, other
from bganalyze.rules.dice import is_doublet
from bganalyze.rules.game import GameState
from bganalyze.rules.legality import is_half_played
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.position import STARTS, Position
from bganalyze.rules.score import Ending, Rules, Score
from bganalyze.rules.spelling import write_dice


class Referee:
    """Watches one game. After `watch`, its attributes say how the game stood when it stopped."""

    def __init__(
        self,
        game: GameRecord,
        rules: Rules,
        score: Score,
        crawford: bool,
        cube: Cube,
        findings: Findings,
    ) -> None:
        self.game, self.rules, self.score = game, rules, score
        self.findings = findings
        self.doubling = doubling = Doubling(cube, rules, score, crawford, findings)

        # Not a method: a cycle through `self` would leave every game to the garbage collector.
        def state(roll: RollEntry, position: Position) -> GameState:
            return GameState(position, roll.seat, doubling.cube, score, rules, crawford, roll.dice)

        self.board = Board(rules.variant, findings, state)
        self.moves: list[Move] = []
        self.ending = Ending.UNFINISHED  # or played out, or passed: what the moves alone decide
        self.winner: Seat | None = None
        self.resignation: ResignationEntry | None = None
        self.result: ResultEntry | None = None
        self.result_entry = len(game.entries) - 1
        self._on_roll: Seat | None = None  # None while either player may be
        self._has_opened = False
        self._has_overrun = False

    def watch(self) -> "Referee":
        findings, entries, index = self.findings, self.game.entries, 0
        while index < len(entries):
            entry = entries[index]
            findings.entry, findings.move = index, len(self.moves) + 1
            index += 1
            if self.winner is not None or self.result:
                self._after_the_end(entry)
            elif type(entry) is RollEntry:
                self._roll(entry)
                index += self._plain_turns(index, other(entry.seat))
            else:
                self._other(entry)
        findings.entry, findings.move = self.result_entry, None
        return self

    def _plain_turns(self, start: int, seat: Seat) -> int:
        if self.winner is not None:
            return 0
        moves = self.board.plain_turns(self.game.entries, start, seat, self.doubling.cube)
        self.moves += moves
        self._on_roll = other(moves[-1].written.seat) if moves else seat
        return len(moves)

    def _next_entry(self) -> Entry | None:
        following = self.game.entries[self.findings.entry + 1 : self.findings.entry + 2]
        return following[0] if following else None

    def _play_goes_on(self) -> bool:
        """A resignation with more moves after it was declined."""
        entries = self.game.entries
        later = (entries[index] for index in range(self.findings.entry + 1, len(entries)))
        following = next(
            (entry for entry in later if not isinstance(entry, ResignationEntry)), None
        )
        return not isinstance(following, ResultEntry | None)

    def _roll(self, roll: RollEntry) -> None:
        seat, board, doubling = roll.seat, self.board, self.doubling
        if doubling.to_answer is not None:
            doubling.go_on_without_answer()
        if seat != self._on_roll:
            self._check_turn(roll)
        self._on_roll, self._has_opened = other(seat), True
        before = board.seen_by(seat)
        if before is None:
            self.moves.append(Move(roll, None, doubling.cube))
            return
        if self._is_cut_short(roll, before):
            self.moves.append(Move(roll, before, doubling.cube))
            return
        after, is_legal = board.play(roll, before, not roll.play and not self._play_goes_on())
        self.moves.append(Move(roll, before, doubling.cube, after, is_legal))
        if after and after.is_won:
            self.ending, self.winner = Ending.PLAYED_OUT, seat

    def _is_cut_short(self, roll: RollEntry, before: Position) -> bool:
        """A resignation can come in mid-turn. Exporters write the steps made so far, or a dance."""
        if roll.illegal_board or self._play_goes_on() or self._next_entry() is None:
            return False
        if roll.no_play is not NoPlay.DANCE:
            return bool(roll.play) and is_half_played(before, roll.dice, roll.play)
        result = self.game.result
        has_won = result is not None and result.seat == roll.seat
        return not has_won and before not in legal_plays(before, roll.dice)

    def _check_turn(self, roll: RollEntry) -> None:
        if not self._has_opened and is_doublet(roll.dice):
            message = f"the opening roll is one die each, so it cannot be {write_dice(roll.dice)}"
            self.board.fault(Code.OPENING_DOUBLE, message)
        elif self._on_roll is not None:
            name, skipped = self.findings.name(roll.seat), self.findings.name(self._on_roll)
            message = f"{name} rolls out of turn: a turn by {skipped} is missing"
            self.board.fault(Code.OUT_OF_TURN, message, span=self._row_with_the_gap(roll))

    def _row_with_the_gap(self, roll: RollEntry) -> Span | None:
        """A missing right cell is a fault of the row before."""
        previous = self.moves[-1].written if self.moves else roll
        return previous.span if previous.seat == roll.seat == LEFT else roll.span

    def _other(self, entry: Entry) -> None:
        match entry:
            case ResultEntry():
                self._note_result(entry)
            case ResignationEntry():
                self.resignation = None if self._play_goes_on() else entry
            case SetupEntry():
                self._set_up(entry)
            case UnreadableEntry():
                self._unreadable(entry)
            case DoubleEntry() if entry.seat == self.doubling.to_answer and self._may_be_a_beaver:
                self._answer(BeaverEntry(entry.seat, entry.value, entry.span))
            case DoubleEntry():
                self._double(entry)
            case TakeEntry() | PassEntry() | BeaverEntry():
                self._answer(entry)

    @property
    def _may_be_a_beaver(self) -> bool:
        """A double in answer to a double. After a faulty one, it is just the next double."""
        return self.rules.is_money or (self._on_roll is not None and not self.doubling.is_beavered)

    def _note_result(self, result: ResultEntry) -> None:
        self.result, self.result_entry = result, self.findings.entry

    def _note_move(
        self, move: DoubleEntry | BeaverEntry | TakeEntry | PassEntry | UnreadableEntry
    ) -> None:
        self.moves.append(Move(move, self.board.seen_by(move.seat), self.doubling.cube))

    def _set_up(self, setup: SetupEntry) -> None:
        self.findings.move = None
        written = setup.position_after(self.board.seen_by(LEFT))
        if written and (position := self.board.set(written, LEFT)):
            self._on_roll, self._has_opened = None, position not in STARTS
        if setup.cube:
            self.doubling.cube = setup.cube
        value, owner = self.doubling.cube
        is_complete = not isinstance(self._next_entry(), SetupEntry)
        if is_complete and value > 1 and owner is None and not self.rules.is_money:
            message = f"this position cannot occur: in a match, a cube on {value} has an owner"
            self.findings.report(Code.IMPOSSIBLE_POSITION, message)

    def _double(self, double: DoubleEntry) -> None:
        self.doubling.go_on_without_answer()
        errors = len(self.findings.diagnostics)
        self.doubling.double(double, self._has_opened, self._on_roll)
        self._note_move(double)
        is_faulty = len(self.findings.diagnostics) > errors
        self._on_roll = None if is_faulty or not self._has_opened else double.seat

    def _answer(self, answer: TakeEntry | PassEntry | BeaverEntry) -> None:
        doubling, name = self.doubling, self.findings.name(answer.seat)
        if doubling.to_answer is None:
            self._answer_to_nothing(answer)
            return
        seat = doubling.to_answer
        # A written take after a beaver is only a courtesy, and may stand in either column.
        is_courtesy = doubling.is_beavered and isinstance(answer, TakeEntry)
        if answer.seat != seat and not is_courtesy and self._on_roll is not None:
            self.findings.report(Code.OUT_OF_TURN, f"{name} cannot answer their own double")
        self._note_move(answer)
        if isinstance(answer, PassEntry):
            self._pass(seat)
        elif isinstance(answer, BeaverEntry):
            doubling.beaver(answer)
        else:
            doubling.take()

    def _pass(self, seat: Seat) -> None:
        self.doubling.withdraw()
        self.ending, self.winner = Ending.PASSED, other(seat)

    def _answer_to_nothing(self, answer: TakeEntry | PassEntry | BeaverEntry) -> None:
        name = self.findings.name(answer.seat)
        if isinstance(answer, PassEntry) and not self._play_goes_on():
            message = "this pass answers no double, so it is read as a resignation"
            self.findings.report(Code.PASS_WITHOUT_DOUBLE, message)
            self.resignation = ResignationEntry(None, answer.span)
            return
        self.findings.report(Code.ANSWER_WITHOUT_DOUBLE, f"{name} answers, but nobody has doubled")
        self._note_move(answer)
        self.doubling.rival = self.doubling.cube.taken_by(answer.seat)
        self._on_roll = None

    def _unreadable(self, cell: UnreadableEntry) -> None:
        """Report the cell, then go on as if it were whatever its neighbours call for."""
        is_score_line = not self._has_opened and self.game.score is None
        if not (is_score_line and self.findings.errors):  # its two halves are one fault
            self.findings.report(Code.UNREADABLE, cell.reason, cell.fault)
        if is_score_line:
            return
        doubling, following = self.doubling, self._next_entry()
        self._note_move(cell)
        if doubling.to_answer is not None and not doubling.is_beavered:
            if self._play_goes_on() and not isinstance(following, UnreadableEntry):
                doubling.take()
            else:
                self._pass(doubling.to_answer)
        elif isinstance(following, TakeEntry | PassEntry | BeaverEntry):
            doubling.double(DoubleEntry(cell.seat), has_opened=True, on_roll=None)
        elif following is not None:
            doubling.take()
            self.board.lose()
            self._on_roll, self._has_opened = None, True

    def _after_the_end(self, entry: Entry) -> None:
        if isinstance(entry, ResultEntry) and not self.result:
            self._note_result(entry)
        elif isinstance(entry, UnreadableEntry):
            self.findings.report(Code.UNREADABLE, entry.reason, entry.fault)
        elif self.board.trust is Trust.IN_DOUBT and self.ending is Ending.PLAYED_OUT:
            # The board as written ran out of checkers too soon.
            self.board.lose()
            self.ending, self.winner = Ending.UNFINISHED, None
        elif not isinstance(entry, ResignationEntry) and not self._has_overrun:
            self._has_overrun = True
            self.findings.report(Code.PLAY_AFTER_GAME, f"the game is over: {self._how_it_ended()}")
            if (
                isinstance(entry, RollEntry)
                and self.winner is not None
                and self._was_really_taken()
            ):
                self._resume(other(self.winner))
                self._roll(entry)

    def _was_really_taken(self) -> bool:
        """Nobody plays on after a pass, so whole turns after one make it a slip for a take."""
        later = self.game.entries[self.findings.entry :]
        rolls = sum(isinstance(entry, RollEntry) for entry in later)
        return self.ending is Ending.PASSED and not self.result and rolls > 1

    def _resume(self, taker: Seat) -> None:
        doubling = self.doubling
        doubling.cube, doubling.rival = doubling.cube.taken_by(taker), doubling.cube
        self.ending, self.winner = Ending.UNFINISHED, None
        self.board.is_broken_by_play = True

    def _how_it_ended(self) -> str:
        if self.winner is None or self.result:
            return "its result is already written"
        if self.ending is Ending.PASSED:
            return f"{self.findings.name(other(self.winner))} has passed"
        return f"{self.findings.name(self.winner)} has borne off every checker"
