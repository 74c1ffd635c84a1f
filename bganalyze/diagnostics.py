"""Faults of a record. (Bad play is a *mistake*, and belongs to the analysis.)"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bganalyze.errors import InputError
from bganalyze.rules.game import GameState

# The one table of diagnostic codes. Codes are public: add to them, and never rename one.


class Severity(StrEnum):
    ERROR = "error"  # the record cannot be true, or breaks a rule
    WARNING = "warning"  # irregular, but the result stands


class Code(StrEnum):
    # The file
    UNREADABLE_FILE = "unreadable-file"
    NOT_A_MATCH = "not-a-match"
    TOO_LARGE = "too-large"
    UNSUPPORTED_VARIANT = "unsupported-variant"
    MISSING_LENGTH = "missing-length"
    UNREADABLE = "unreadable"
    STRAY_TEXT = "stray-text"
    JOINED_ROWS = "joined-rows"
    IMPOSSIBLE_POSITION = "impossible-position"
    # Checker play
    ILLEGAL_PLAY = "illegal-play"
    FALSE_DANCE = "false-dance"
    HIDDEN_PLAY = "hidden-play"
    OPENING_DOUBLE = "opening-double"
    OUT_OF_TURN = "out-of-turn"
    DECLARED_ILLEGAL_PLAY = "declared-illegal-play"
    OMITTED_PLAY = "omitted-play"
    FALSE_HIT = "false-hit"
    AMBIGUOUS_ROUTE = "ambiguous-route"
    # Shorthand
    AMBIGUOUS_PLAY = "ambiguous-play"
    SUPPLIED_ROLL = "supplied-roll"
    # The cube
    DOUBLE_BEFORE_OPENING = "double-before-opening"
    CRAWFORD_DOUBLE = "crawford-double"
    DOUBLE_WITHOUT_CUBE = "double-without-cube"
    CUBE_LIMIT = "cube-limit"
    WRONG_CUBE_VALUE = "wrong-cube-value"
    UNANSWERED_DOUBLE = "unanswered-double"
    ANSWER_WITHOUT_DOUBLE = "answer-without-double"
    ILLEGAL_BEAVER = "illegal-beaver"
    DEAD_CUBE_DOUBLE = "dead-cube-double"
    PASS_WITHOUT_DOUBLE = "pass-without-double"
    # Results
    WRONG_POINTS = "wrong-points"
    WRONG_WINNER = "wrong-winner"
    PLAY_AFTER_GAME = "play-after-game"
    EXCESS_RESIGNATION = "excess-resignation"
    RESULT_COLUMN = "result-column"
    UNCLEAR_WINNER = "unclear-winner"
    UNLIKELY_WINNER = "unlikely-winner"
    MISSING_RESULT = "missing-result"
    # The match
    WRONG_SCORE = "wrong-score"
    WRONG_CRAWFORD = "wrong-crawford"
    GAME_AFTER_MATCH = "game-after-match"
    FALSE_MATCH_END = "false-match-end"
    STARTS_MID_MATCH = "starts-mid-match"
    UNFINISHED = "unfinished"
    GAME_NUMBER = "game-number"
    PLAYER_CHANGED = "player-changed"

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self in _WARNINGS else Severity.ERROR

    @property
    def can_stand(self) -> bool:
        """Whether this can really happen at the table, so that a ruling can let it stand."""
        return self in _CAN_STAND

    @property
    def is_on_the_board(self) -> bool:
        """Whether this stops the checkers from being followed, so its cause may lie earlier."""
        return self in _ON_THE_BOARD

    @property
    def may_be_a_typo(self) -> bool:
        """Whether `fix` looks for a repair."""
        return self.severity is Severity.ERROR and self not in _BEYOND_REPAIR


_WARNINGS = frozenset({
    Code.STRAY_TEXT, Code.JOINED_ROWS, Code.DECLARED_ILLEGAL_PLAY, Code.OMITTED_PLAY,
    Code.FALSE_HIT, Code.AMBIGUOUS_ROUTE, Code.DEAD_CUBE_DOUBLE, Code.PASS_WITHOUT_DOUBLE,
    Code.EXCESS_RESIGNATION, Code.RESULT_COLUMN, Code.MISSING_RESULT,
    Code.STARTS_MID_MATCH, Code.UNFINISHED, Code.GAME_NUMBER, Code.PLAYER_CHANGED,
    Code.FALSE_MATCH_END, Code.UNLIKELY_WINNER, Code.SUPPLIED_ROLL,
})  # fmt: skip
_ON_THE_BOARD = frozenset({
    Code.ILLEGAL_PLAY, Code.FALSE_DANCE, Code.HIDDEN_PLAY, Code.OPENING_DOUBLE, Code.OUT_OF_TURN,
    Code.UNREADABLE, Code.PLAY_AFTER_GAME,
})  # fmt: skip
_BEYOND_REPAIR = frozenset({
    Code.UNREADABLE_FILE, Code.NOT_A_MATCH, Code.TOO_LARGE, Code.UNSUPPORTED_VARIANT,
    Code.MISSING_LENGTH, Code.IMPOSSIBLE_POSITION, Code.ILLEGAL_BEAVER, Code.WRONG_CRAWFORD,
    Code.AMBIGUOUS_PLAY, Code.UNCLEAR_WINNER,
})  # fmt: skip
_CAN_STAND = frozenset({
    Code.ILLEGAL_PLAY, Code.FALSE_DANCE, Code.OPENING_DOUBLE, Code.OUT_OF_TURN,
    Code.DOUBLE_BEFORE_OPENING, Code.CRAWFORD_DOUBLE, Code.DOUBLE_WITHOUT_CUBE, Code.CUBE_LIMIT,
    Code.ILLEGAL_BEAVER, Code.WRONG_POINTS, Code.WRONG_SCORE,
})  # fmt: skip


# A fault that was found, and its place in the file.

_CONTEXT = 60  # characters of a long line shown on each side of the mark


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1."""

    line: int
    column: int
    length: int = 1

    def quote(self, line: str) -> tuple[str, str, str]:
        """What comes before the stretch in its line, the stretch itself, and what follows."""
        start, end = self.column - 1, self.column - 1 + min(self.length, _CONTEXT)
        # An SGF file may be one line with many diagnostics, so no more than is shown is copied.
        before = line[max(0, start - _CONTEXT - 1) : start]
        after = line[end : end + _CONTEXT + 1].rstrip()
        before = f"...{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before
        after = f"{after[:_CONTEXT]}..." if len(after) > _CONTEXT else after
        return before.expandtabs(), line[start:end].expandtabs(), after.expandtabs()


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: Code
    severity: Severity
    message: str
    span: Span | None = None
    game: int | None = None
    move: int | None = None
    state: GameState | None = None  # the board that an illegal play was made on
    game_index: int | None = None  # places in the record, since two games can have one number
    entry_index: int | None = None

    def quote(self, lines: Sequence[str]) -> tuple[str, str, str] | None:
        """Its part of the file, if the file is text."""
        span = self.span
        return span.quote(lines[span.line - 1]) if span and span.line <= len(lines) else None

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.column if self.span else None


def found(code: Code, message: str, span: Span | None = None) -> Diagnostic:
    """A diagnostic at its code's usual severity."""
    return Diagnostic(code, code.severity, message, span)


class UnreadableError(InputError):
    """A file that holds no record at all. It becomes that file's one diagnostic."""

    def __init__(
        self, message: str, code: Code = Code.UNREADABLE_FILE, span: Span | None = None
    ) -> None:
        super().__init__(message)
        self.diagnostic = found(code, message, span)
