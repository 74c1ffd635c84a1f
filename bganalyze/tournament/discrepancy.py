"""A place where an event's sheet and logs disagree, or cannot both be right."""

from enum import StrEnum
from typing import NamedTuple

from bganalyze.replay.summary import Summary
from bganalyze.tournament.result import Result
from bganalyze.tournament.sheet.row import SheetRow


class DiscrepancyCode(StrEnum):
    WRONG_WINNER = "wrong-winner"
    WRONG_SCORE = "wrong-score"
    WRONG_LENGTH = "wrong-length"
    MISSING_LOG = "missing-log"
    UNLISTED_LOG = "unlisted-log"
    INVALID_LOG = "invalid-log"
    UNFINISHED_LOG = "unfinished-log"
    NO_RESULT = "no-result"
    PLAYED_WALKOVER = "played-walkover"
    DUPLICATE_ROW = "duplicate-row"
    UNFINISHED_SCORE = "unfinished-score"
    IMPOSSIBLE_SCORE = "impossible-score"
    CONTRADICTION = "contradiction"
    CONFLICTING_COPIES = "conflicting-copies"
    TWICE_IN_A_ROUND = "twice-in-a-round"
    ALREADY_OUT = "already-out"
    CHANGED_NAME = "changed-name"
    UNNAMED_LOG = "unnamed-log"
    UNKNOWN_NAME = "unknown-name"


class Discrepancy(NamedTuple):
    code: DiscrepancyCode
    message: str
    row: int | None
    path: str | None


def about(
    code: DiscrepancyCode, message: str, row: SheetRow | None, log: Summary | Result | None
) -> Discrepancy:
    match, path = row or log, log.path if log else None
    place = ", ".join(filter(None, (f"sheet {row.place}" if row else "", path)))
    names = " v ".join(filter(None, match.players)) if match else ""
    players = f" ({names})" if names else ""
    return Discrepancy(code, f"{place}{players}: {message}", row.number if row else None, path)


def about_result(code: DiscrepancyCode, message: str, result: Result) -> Discrepancy:
    return about(code, message, result.row, result)
