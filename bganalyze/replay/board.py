"""Follows the checkers through one game."""

from collections.abc import Callable
from enum import Enum, auto

from bganalyze.diagnostics import Code, Span
from bganalyze.record import Entry, NoPlay, RollEntry
from bganalyze.replay.findings import Findings
from bganalyze.replay.match import Move
from bganalyze.rules.cube import LEFT, Cube, Seat
from bganalyze.rules.game import GameState
from bganalyze.rules.legality import generated_readings, plainly_legal
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.play import as_written, false_hits
from bganalyze.rules.position import OFF, Position, Variant
from bganalyze.rules.reasons import a_legal_play, why_illegal
from bganalyze.rules.spelling import name_play, write_dice, write_step


class Trust(Enum):
    """One cause gives one error. After it the board is in doubt, and a second fault loses it."""

    SURE = auto()
    IN_DOUBT = auto()
    LOST = auto()


class Board:
    def __init__(
        self,
        variant: Variant,
        findings: Findings,
        describe: Callable[[RollEntry, Position], GameState],
    ) -> None:
        self.trust = Trust.SURE
        # A slip can be a legal play, so a game that breaks may have gone wrong at any earlier turn.
        self.is_broken_by_play = False
        self._faulty_entry: int | None = None
        self._position = variant.start
        self._seen_by = LEFT
        self._checkers = variant.checkers
        self._findings = findings
        self._describe = describe

    def seen_by(self, seat: Seat) -> Position | None:
        if self.trust is Trust.LOST:
            return None
        return self._position if seat == self._seen_by else self._position.flipped()

    def set(self, position: Position, seat: Seat, may_be_won: bool = False) -> Position | None:
        """Take the board from the file, if it is one that can occur."""
        position = position.with_checkers(self._checkers)
        is_won = may_be_won and position.is_won and not position.flipped().is_won
        if not (position.is_possible or is_won) or max(map(sum, position)) > self._checkers:
            message = (
                f"this position cannot occur: each side needs 1 to {self._checkers} checkers "
                "in play, on points of its own"
            )
            self._findings.report(Code.IMPOSSIBLE_POSITION, message)
            self.trust = Trust.LOST
            return None
        self._position, self._seen_by = position, seat
        return position

    def lose(self) -> None:
        self.is_broken_by_play |= self.trust is Trust.IN_DOUBT
        self.trust = Trust.LOST

    def fault(
        self, code: Code, message: str, span: Span | None = None, board: GameState | None = None
    ) -> None:
        """Report a fault that may have left the checkers in the wrong places."""
        if self._findings.stands(code):
            self._findings.report(code, message, span, board)
        elif self.trust is Trust.SURE:
            self._findings.report(code, message, span, board)
            self.trust, self._faulty_entry = Trust.IN_DOUBT, self._findings.entry
        elif self._findings.entry != self._faulty_entry:
            self.lose()

    def plain_turns(self, entries: list[Entry], start: int, seat: Seat, cube: Cube) -> list[Move]:
        """Play the run of turns from `start` on that call for no ruling. Nearly all are such."""
        moves: list[Move] = []
        if (before := self.seen_by(seat)) is None:
            return moves
        for index in range(start, len(entries)):
            roll = entries[index]
            if type(roll) is not RollEntry or roll.seat != seat or roll.illegal_board:
                break
            after = plainly_legal(before, roll.dice, roll.play)
            if after is None or after.mover[OFF] == self._checkers:
                break
            moves.append(tuple.__new__(Move, (roll, before, cube, after, True)))
            before, seat = after.flipped(), 1 - seat
        self._position, self._seen_by = before, seat
        return moves

    def play(
        self, roll: RollEntry, before: Position, is_last: bool
    ) -> tuple[Position | None, bool]:
        """Make the play. Gives the board after it, if it was played, and whether it was legal."""
        after = None if roll.illegal_board else plainly_legal(before, roll.dice, roll.play)
        if after:
            is_legal = True
        elif roll.illegal_board:
            after, is_legal = self._declared(roll, roll.illegal_board), False
        elif roll.play:
            after, is_legal = self._unusual(roll, before)
        else:
            after, is_legal = self._blank(roll, before, is_last)
        if after:
            self._position, self._seen_by = after, roll.seat
            self._check_stars(roll, before, after, is_legal)
        return after, is_legal

    def _declared(self, roll: RollEntry, illegal_board: Position) -> Position | None:
        after = self.set(illegal_board, roll.seat, may_be_won=True)
        if after:
            message = f"the file marks this {write_dice(roll.dice)} as an illegal play that stood"
            self._findings.report(Code.DECLARED_ILLEGAL_PLAY, message)
        return after

    def _unusual(self, roll: RollEntry, before: Position) -> tuple[Position | None, bool]:
        readings = generated_readings(before, roll.dice, roll.play)
        if len(readings) > 1:
            chosen = name_play(before, roll.dice, readings[0])
            message = f"this play hits on either route, and does not say where; read as {chosen}"
            self._findings.report(Code.AMBIGUOUS_ROUTE, message)
        if readings:
            return readings[0], True
        after = as_written(before, roll.play)
        reason = why_illegal(before, roll.dice, roll.play)
        board = self._describe(roll, before)
        if after:
            self.fault(Code.ILLEGAL_PLAY, reason, board=board)
            return (None if self.trust is Trust.LOST else after), False
        if self.trust is Trust.SURE:
            # No ruling can let a play stand that no hand could have made.
            self._findings.report(Code.ILLEGAL_PLAY, reason, board=board, may_stand=False)
        self.trust, self.is_broken_by_play = Trust.LOST, True
        return None, False

    def _blank(
        self, roll: RollEntry, before: Position, is_last: bool
    ) -> tuple[Position | None, bool]:
        plays = legal_plays(before, roll.dice)
        if before in plays:
            return before, True
        if is_last and roll.no_play is not NoPlay.DANCE:
            return None, True  # rolled, and then the game was resigned
        dice, example = write_dice(roll.dice), a_legal_play(before, roll.dice)
        is_forced = len(plays) == 1 and roll.no_play is not NoPlay.DANCE
        if is_forced and not self._findings.stands(Code.FALSE_DANCE):
            if self.trust is Trust.SURE:
                message = f"no play is written for {dice}; it is forced: {example}"
                self._findings.report(Code.OMITTED_PLAY, message)
            return next(iter(plays)), True
        if roll.no_play is NoPlay.HIDDEN:
            message = f"the play of {dice} is not recorded, so the game cannot be followed"
            self._findings.report(Code.HIDDEN_PLAY, message)
            self.lose()
            return None, False
        message = f"{dice} is written as a dance, but it can be played: {example}"
        self.fault(Code.FALSE_DANCE, message, board=self._describe(roll, before))
        return (None if self.trust is Trust.LOST else before), False

    def _check_stars(
        self, roll: RollEntry, before: Position, after: Position, is_legal: bool
    ) -> None:
        if is_legal and self.trust is Trust.SURE:
            for step in false_hits(before, after, roll.play)[:1]:
                message = f"{write_step(step)} is marked as a hit, but there is no blot to hit"
                self._findings.report(Code.FALSE_HIT, message)
