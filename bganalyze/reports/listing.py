"""The lists of mistakes and of decisions."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bganalyze.reports import columns as shared
from bganalyze.reports.rated_play import Picks, RatedPlay, batches
from bganalyze.reports.scope import day_of, once
from bganalyze.reports.table import (
    Cell,
    Column,
    ColumnType,
    OnAPage,
    count,
    flag,
    prose,
    table,
    text,
)
from bganalyze.review.decisions import least_mistake
from bganalyze.review.reasons import reasons_for

EXPLAINED = 20  # how many rows of a list get their reasons, which take a hundredth of a second each
# Rows in order of loss come from all over an archive, so each fetch may unpack every match.
_FETCHED_AT_A_TIME, _LISTED_AT_A_TIME = 200_000, 2000

_DECISION = (
    shared.PATH,
    shared.PLAYER,
    shared.GAME,
    shared.MOVE,
    shared.LINE,
    text("kind", "A checker play, whether to double, an answer, or a resignation."),
    shared.PHASE,
    text("dice", "The roll."),
    text("made", "The choice that the player made."),
    text("best", "The engine's choice."),
    shared.LOSS,
    text("grade", "Error from a loss of 0.020, and blunder from 0.080."),
    shared.CUBE_ERROR,
    shared.MWC_LOST,
    shared.NO_DOUBLE,
    shared.DOUBLE_TAKE,
    text("xgid", "The position, to paste into another program.", "XGID"),
)
_SETTING = (
    shared.OPPONENT,
    shared.DATE,
    shared.LENGTH,
    count("away", "The points that the player needed, or 0 for money.", zero="money"),
    count("opponent_away", "The points that the opponent needed, or 0 for money.", zero="money"),
    count("cube", "The cube's value, before any double that is in question."),
    shared.POSITION_TYPE,
    text("depth", "How far ahead the engine looked."),
    text("engine", "The engine that rated the decision."),
    text("place", "What `show` takes to open the decision."),
)
REASONS = (
    Column("reason", ColumnType.REMARK, "Why the choice is wrong. Only the first rows have it."),
    prose("other_reasons", "What else is wrong with it.", is_for_programs=True),
)


@dataclass(frozen=True, eq=False)
class Listing(Sequence[Sequence[Cell]]):
    """Rows of decisions, made only as they are read, since an archive may have millions."""

    play: RatedPlay
    picks: Picks
    columns: Sequence[Column]
    explained: frozenset[int] = frozenset()  # the picks that get their reasons
    _reasons: dict[int, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.picks)

    def __getitem__(self, at: int | slice) -> Any:
        rows = list(replace(self, picks=np.atleast_1d(self.picks[at])))
        return rows if isinstance(at, slice) else rows[0]

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        for picks in batches(self.picks, _FETCHED_AT_A_TIME):
            self._explain(self.explained.intersection(picks.tolist()) - self._reasons.keys())
            details = self.play.part(picks, "details")
            for some in batches(np.arange(len(picks)), _LISTED_AT_A_TIME):
                yield from zip(*self._cells(picks[some], details[some]), strict=True)
            del details  # before the next are fetched

    def _explain(self, picks: frozenset[int]) -> None:
        if picks and self.play.look_up:
            whole = self.play.look_up(self.play.references(np.array(list(picks))))
            self._reasons.update(zip(picks, map(reasons_for, whole), strict=True))

    def _cells(self, picks: Picks, details: NDArray[np.void]) -> Iterator[Iterable[Cell]]:
        """A column at a time."""
        figures = self.play.decisions.iloc[picks]

        def stored(name: str) -> list[Any]:
            return _plain((figures[name] if name in figures else details[name]).tolist())

        matches = [self.play.scope.counted[at].summary for at in stored("match")]
        reasons = [self._reasons.get(pick, ()) for pick in picks.tolist()]
        derived: dict[str, Iterable[Cell]] = {
            "path": (match.path for match in matches),
            "date": map(day_of, matches),
            "length": (match.length for match in matches),
            "line": (line or None for line in stored("line")),
            "cube": (2**exponent for exponent in stored("cube_exponent")),
            "place": map(
                self._place, *map(stored, ("match", "game", "move", "line", "column", "made"))
            ),
            "reason": (own[0] if own else None for own in reasons),
            "other_reasons": (" ".join(own[1:]) or None for own in reasons),
        }
        return (derived.get(column.name) or stored(column.name) for column in self.columns)

    def _place(self, match: int, game: int, move: int, line: int, column: int, made: str) -> str:
        """What `show` takes to open a move. A double that was not made is before its roll."""
        path = self.play.scope.counted[match].summary.path
        moment = " --dice 00" if made == "no double" else ""
        if column:
            return shlex.quote(f"{path}:{line}:{column}") + moment
        number = match + 1 - self._first_in_file[path]
        which = f" --match {number}" if number > 1 else ""
        return f"{shlex.quote(path)}{which} --game {game} --move {move}{moment}"

    @cached_property
    def _first_in_file(self) -> dict[str, int]:
        matches = reversed(list(enumerate(self.play.scope.matches)))
        return {each.summary.path: at for at, each in matches}


def _plain(values: list[Any]) -> list[Any]:
    if isinstance(values[0], bytes):
        return [value.decode() or None for value in values]
    if isinstance(values[0], int):
        return values
    return [value if value == value else None for value in values]  # only NaN differs from itself


@once
def worst_first(play: RatedPlay) -> Picks:
    picks = play.worst_first(np.flatnonzero(play.chosen(least_mistake(play.min_loss))))
    if play.top is None:
        return picks
    return np.asarray(play.decisions.iloc[picks].groupby("match").head(play.top).index)


@table(
    "mistakes",
    "Mistakes, worst first",
    *_DECISION,
    *_SETTING,
    *REASONS,
    overview="player dice made best loss cube_error path line game move",
    is_long=True,
)
def mistakes(play: RatedPlay) -> Listing:
    picks = worst_first(play)
    return Listing(play, picks, mistakes.columns, frozenset(picks[:EXPLAINED].tolist()))


@table(
    "decisions",
    "Decisions",
    *_DECISION,
    flag("counted", "Whether it counts towards the PR."),
    shared.OWN_LUCK,
    *_SETTING,
    is_long=True,
    on_a_page=OnAPage.IF_CHOSEN,
)
def decisions(play: RatedPlay) -> Listing:
    return Listing(play, np.flatnonzero(play.chosen(play.min_loss or 0)), decisions.columns)
