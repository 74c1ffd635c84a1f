"""What is wrong or in doubt about an event, and the lines of the event file that settle it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bganalyze.replay.summary import Summary
from bganalyze.rules.cube import SEATS, Seat
from bganalyze.tournament.results import Result


class Code(StrEnum):
    """The kinds of discrepancy."""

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
    code: Code
    message: str
    row: int | None
    path: str | None


class Ruling(StrEnum):
    """What the event file may say of a row, besides the name of its winner."""

    AS_WRITTEN = "as written"
    VOID = "void"
    UNFINISHED = "unfinished"
    DOUBLE_FORFEIT = "double forfeit"


class Question(NamedTuple):
    """What the sheet does not prove, and the lines of the event file that would each settle it."""

    text: str
    answers: list[str]
    match: Result | None = None  # if a ruling on this one would settle it
    seats: Sequence[Seat] = SEATS  # if it is about unknown words, the players whom they name


@dataclass
class Findings:
    discrepancies: list[Discrepancy] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def report(
        self, code: Code, message: str, match: Result | None, log: Summary | None = None
    ) -> None:
        row, path = match.row if match else None, log.path if log else match.path if match else None
        players = match.players if match else log.players if log else ()
        place = ", ".join(filter(None, (f"sheet {match.place}" if match and row else "", path)))
        names = f" ({' v '.join(filter(None, players))})" if any(players) else ""
        self.discrepancies.append(Discrepancy(code, f"{place}{names}: {message}", row, path))

    def ask(self, text: str, *answers: str) -> None:
        self.questions.append(Question(text, list(answers)))


def setting(keys: Sequence[str], value: object, meaning: str = "") -> str:
    """A line of the event file. A JSON string, number or list is a TOML one.

    >>> setting(("stages", "Group A", "length"), 7)
    'stages."Group A".length = 7'
    """
    path = ".".join(map(_toml_key, keys))
    return f"{path} = {json.dumps(value, ensure_ascii=False)}" + f"  # {meaning}" * bool(meaning)


def to_fill(keys: Sequence[str], meaning: str = "") -> str:
    """A line of the event file that the director has to complete."""
    return setting(keys, "?", meaning).replace('= "?"', "= ?")


def _toml_key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)


def rule_on(label: str, ruling: str, meaning: str = "") -> str:
    return setting(("rulings", label), ruling, meaning)


def ask_about(match: Result, doubt: str, *rulings: Ruling) -> Question:
    """Either player may be named the winner."""
    answers = [rule_on(match.label, name, f"{name} won") for name in match.players if name]
    answers += (rule_on(match.label, ruling) for ruling in rulings)
    return Question(f"{match.label}: {doubt}", answers, match)
