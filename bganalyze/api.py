"""The library. `bganalyze` exports these names, and docs/library.md describes them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from bganalyze.app.convert import write_matches
from bganalyze.app.matches import Reading
from bganalyze.app.rating import Rater
from bganalyze.app.report import report_items
from bganalyze.diagnostics import Diagnostic
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName, RatingMethod, choose_method
from bganalyze.errors import (
    AmbiguousPlayError,
    EngineError,
    IllegalActionError,
    InputError,
    InvalidValueError,
)
from bganalyze.formats.sources import Source, find_sources
from bganalyze.replay.canonical import record_of
from bganalyze.replay.match import Game, Match, Move
from bganalyze.replay.replayer import replay
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Rating, Review
from bganalyze.review.study import PositionAnalysis, PositionView, study
from bganalyze.rules.cube import Cube
from bganalyze.rules.game import Action, CubeAction, GameState, MatchState, Play, Resign, Roll
from bganalyze.rules.score import Outcome, Rules
from bganalyze.runtime.workers import Workers

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

__all__ = [
    "Action", "AmbiguousPlayError", "Cube", "CubeAction", "Decision", "Diagnostic", "EngineError",
    "Game", "GameState", "IllegalActionError", "InputError", "InvalidValueError", "Match",
    "MatchState", "Move", "Outcome", "Play", "PositionAnalysis", "Rating", "Reading", "Resign",
    "Review", "Roll", "Rules", "analyze", "build_match", "evaluate", "read",
    "read_content", "tables", "write",
]  # fmt: skip


def read(*paths: str | os.PathLike[str], reading: Reading | None = None) -> list[Match]:
    """Read and replay every match in these files and folders.

    Bad input never raises. It comes back as a match that is not `valid`, with its `diagnostics`.
    """
    sources = find_sources(os.fspath(path) for path in paths)
    return [match for source in sources for match in (reading or Reading()).matches(source)]


def read_content(
    content: str | bytes, *, name: str = "", reading: Reading | None = None
) -> list[Match]:
    """Like `read`, for a file's content. `name` becomes each match's `path`."""
    reading = reading or Reading()
    if isinstance(content, str):
        content, reading = content.encode(errors="replace"), replace(reading, encoding="utf-8")
    return reading.matches(Source(name, content))


def build_match(
    actions: Iterable[Action], start: MatchState, players: tuple[str, str] = ("", "")
) -> Match:
    """The match that these actions play from `start`. An illegal one raises."""
    return replay(record_of(actions, _checked(start, MatchState), players))


def write(matches: Iterable[Match], format: str) -> str:
    """Valid matches as the text of one file: `mat`, `sgf` or `json`."""
    return write_matches(list(_each(matches, Match)), format)


def evaluate(
    state: GameState, *, level: str = "standard", engine: str | None = None
) -> PositionAnalysis:
    """Rank the plays of a state with dice or, before the roll, judge the cube."""
    return study(PositionView(_checked(state, GameState)), _method(engine, level))


def analyze(
    matches: Iterable[Match],
    *,
    level: str = "standard",
    engine: str | None = None,
    jobs: int = 1,
    cache: bool = True,
) -> list[Review]:
    """Rate the verified positions of each match.

    Raises `InputError` for a missing engine or an unknown option.
    With `jobs` above 1, call this from under `if __name__ == "__main__":`.
    """
    if jobs < 1:
        raise InputError("jobs must be 1 or more")
    rater, given = Rater(_method(engine, level), cache), list(_each(matches, Match))
    return [review for review, _ in rater.reviews(given, len(given), Workers(jobs))]


def tables(items: Iterable[Match | Review]) -> dict[str, "pd.DataFrame"]:
    """The tables of `bganalyze report`, by name. Reviews add the tables of rated play."""
    report = report_items(_each(items, Match, Review))
    return {table.name: table.frame() for table in report.data()}


def _checked(value: T, *kinds: type) -> T:
    if not isinstance(value, kinds):
        wanted = " or a ".join(kind.__name__ for kind in kinds)
        raise InvalidValueError(f"a {wanted} is needed here, and not a {type(value).__name__}")
    return value


def _each(values: Iterable[T], *kinds: type) -> Iterator[T]:
    if not isinstance(values, Iterable):
        raise InvalidValueError(f"a list is needed here, even for one {type(values).__name__}")
    return (_checked(value, *kinds) for value in values)


def _method(engine: str | None, level: str) -> RatingMethod:
    if level not in list(Level) or engine not in (None, *EngineName):
        raise InputError(
            f"the levels are {', '.join(Level)}, and the engines are {', '.join(EngineName)}"
        )
    return choose_method(EngineName(engine) if engine else None, Level(level))
