"""The errors that bganalyze raises, and the codes of the faults that it finds in a record."""

from enum import StrEnum
from typing import Self


class InputError(ValueError):
    """Input that cannot be used. It is the base of all the others, and its message is for users."""


class InvalidValueError(InputError):
    """A position, cube, roll, score or ID that cannot occur, or text that names none."""


class IllegalActionError(InputError):
    """An action that the rules do not allow at this point of the game."""


class AmbiguousPlayError(IllegalActionError):
    """A play that could mean either of two legal plays."""


class EngineError(InputError):
    """An engine that is missing, does not run, or cannot evaluate the position."""


class OutputError(InputError):
    """A file that cannot be written, or that must not be."""


class Severity(StrEnum):
    ERROR = "error"  # the record cannot be true, or breaks a rule
    WARNING = "warning"  # irregular, but the result stands


_WARNING, _CAN_STAND, _ON_THE_BOARD, _BEYOND_REPAIR = range(4)


class Code(StrEnum):
    """The one table of diagnostic codes. They are public: add to them, and never rename one."""

    severity: Severity
    can_stand: bool  # it can really happen at the table, so a ruling can let it stand
    is_on_the_board: bool  # it stops the checkers from being followed, so its cause may lie earlier
    may_be_a_typo: bool  # `fix` looks for a repair

    def __new__(cls, name: str, *traits: int) -> Self:
        code = str.__new__(cls, name)
        code._value_ = name
        code.severity = Severity.WARNING if _WARNING in traits else Severity.ERROR
        code.can_stand, code.is_on_the_board = _CAN_STAND in traits, _ON_THE_BOARD in traits
        code.may_be_a_typo = _WARNING not in traits and _BEYOND_REPAIR not in traits
        return code

    # The file
    UNREADABLE_FILE = "unreadable-file", _BEYOND_REPAIR
    NOT_A_MATCH = "not-a-match", _BEYOND_REPAIR
    TOO_LARGE = "too-large", _BEYOND_REPAIR
    UNSUPPORTED_VARIANT = "unsupported-variant", _BEYOND_REPAIR
    MISSING_LENGTH = "missing-length", _BEYOND_REPAIR
    UNREADABLE = "unreadable", _ON_THE_BOARD
    STRAY_TEXT = "stray-text", _WARNING
    JOINED_ROWS = "joined-rows", _WARNING
    IMPOSSIBLE_POSITION = "impossible-position", _BEYOND_REPAIR
    # Checker play
    ILLEGAL_PLAY = "illegal-play", _CAN_STAND, _ON_THE_BOARD
    FALSE_DANCE = "false-dance", _CAN_STAND, _ON_THE_BOARD
    HIDDEN_PLAY = "hidden-play", _ON_THE_BOARD
    OPENING_DOUBLE = "opening-double", _CAN_STAND, _ON_THE_BOARD
    OUT_OF_TURN = "out-of-turn", _CAN_STAND, _ON_THE_BOARD
    DECLARED_ILLEGAL_PLAY = "declared-illegal-play", _WARNING
    OMITTED_PLAY = "omitted-play", _WARNING
    FALSE_HIT = "false-hit", _WARNING
    AMBIGUOUS_ROUTE = "ambiguous-route", _WARNING
    # Shorthand
    AMBIGUOUS_PLAY = "ambiguous-play", _BEYOND_REPAIR
    SUPPLIED_ROLL = "supplied-roll", _WARNING
    # The cube
    DOUBLE_BEFORE_OPENING = "double-before-opening", _CAN_STAND
    CRAWFORD_DOUBLE = "crawford-double", _CAN_STAND
    DOUBLE_WITHOUT_CUBE = "double-without-cube", _CAN_STAND
    CUBE_LIMIT = "cube-limit", _CAN_STAND
    WRONG_CUBE_VALUE = "wrong-cube-value"
    UNANSWERED_DOUBLE = "unanswered-double"
    ANSWER_WITHOUT_DOUBLE = "answer-without-double"
    ILLEGAL_BEAVER = "illegal-beaver", _CAN_STAND, _BEYOND_REPAIR
    DEAD_CUBE_DOUBLE = "dead-cube-double", _WARNING
    PASS_WITHOUT_DOUBLE = "pass-without-double", _WARNING
    # Results
    WRONG_POINTS = "wrong-points", _CAN_STAND
    WRONG_WINNER = "wrong-winner"
    PLAY_AFTER_GAME = "play-after-game", _ON_THE_BOARD
    EXCESS_RESIGNATION = "excess-resignation", _WARNING
    RESULT_COLUMN = "result-column", _WARNING
    UNCLEAR_WINNER = "unclear-winner", _BEYOND_REPAIR
    UNLIKELY_WINNER = "unlikely-winner", _WARNING
    MISSING_RESULT = "missing-result", _WARNING
    # The match
    WRONG_SCORE = "wrong-score", _CAN_STAND
    WRONG_CRAWFORD = "wrong-crawford", _BEYOND_REPAIR
    GAME_AFTER_MATCH = "game-after-match"
    FALSE_MATCH_END = "false-match-end", _WARNING
    STARTS_MID_MATCH = "starts-mid-match", _WARNING
    UNFINISHED = "unfinished", _WARNING
    GAME_NUMBER = "game-number", _WARNING
    PLAYER_CHANGED = "player-changed", _WARNING
