"""Where a player loses equity faster than in the rest of their play."""

import shlex
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.pr import ERROR, performance_rating
from bganalyze.reports import columns as shared
from bganalyze.reports.decisions import CLASSES, RightAction
from bganalyze.reports.rated_play import (
    SIGNIFICANCE,
    Career,
    RatedPlay,
    Sample,
    margin_of_chance,
)
from bganalyze.reports.scope import once
from bganalyze.reports.table import (
    Cell,
    Column,
    ColumnType,
    Rows,
    figure,
    table,
    text,
)
from bganalyze.review.decisions import Kind
from bganalyze.words import count_of

# In a large archive any difference is more than chance. One smaller than this is no leak.
_LEAST_RATIO = 1.2
_ROWS_AT_LEAST = 5
_LEAKS_IN_WORDS = 3
_KINDS_IN_PR = Kind.CHECKER, Kind.DOUBLE, Kind.ANSWER


class Area(StrEnum):
    """A way to divide decisions. Its value is the figure that it divides them by."""

    POSITION_TYPE = "position_type"
    SCORE = "score"
    CUBE = "right_action"


class Verdict(StrEnum):
    LEAK = "leak"
    NO_LEAK = "no clear leak"
    TOO_FEW = shared.TOO_FEW


_LEAK = (
    shared.DECISIONS,
    shared.ERRORS,
    shared.EQUITY_LOST,
    shared.PR,
    shared.PR_LOW,
    shared.PR_HIGH,
    figure("other_pr", "The PR of all the player's other decisions.", "PR elsewhere"),
    figure("opponents_pr", "The opponents' PR in such decisions.", "opponents' PR"),
    text("verdict", "Whether the PR stands out by more than chance."),
    Column("find", ColumnType.COMMAND, "These commands list each row's errors."),
)
_OPTIONS = {Area.POSITION_TYPE: "--type", Area.SCORE: "--score", Area.CUBE: "--right-action"}
_SCORES_IN_WORDS = {
    "money": "in money play",
    "double-match-point": "at double match point",
    "crawford": "in the Crawford game",
    "post-crawford": "after the Crawford game",
    "both-2-away": "at 2-away, 2-away",
    "2-away": "when leading at 2-away",
    "opponent-2-away": "when the opponent leads at 2-away",
    "leading": "when leading at 3-away or more",
    "trailing": "when the opponent leads at 3-away or more",
    "level": "at a level score of 3-away or more",
}
_ACTIONS_IN_WORDS = {
    "no-double": "as doubler, when it is too early to double",
    "double": "as doubler, when it is a double and a take",
    "cash": "as doubler, when it is a double and a pass",
    "too-good": "as doubler, when too good to double",
    "take": "as taker, when it is a take",
    "pass": "as taker, when it is a pass",
}


class LeakRow(NamedTuple):
    player: str
    name: str
    area: Area
    decisions: int
    errors: int
    equity_lost: float
    pr: float
    pr_low: float | None
    pr_high: float | None
    other_pr: float | None
    opponents_pr: float | None
    opponents_other_pr: float | None
    verdict: str
    find: str

    @property
    def role(self) -> str:
        return "taker" if self.name in (RightAction.TAKE, RightAction.PASS) else "doubler"

    @property
    def cells(self) -> list[Cell]:
        return [getattr(self, column.name) for column in _LEAK]

    @property
    def where(self) -> str:
        if self.area is Area.SCORE:
            return _SCORES_IN_WORDS[self.name]
        if self.area is Area.CUBE:
            return _ACTIONS_IN_WORDS[self.name]
        return f"in {self.name} positions"

    @property
    def excess(self) -> float:
        """It grows with the equity lost beyond the player's rate elsewhere."""
        return (self.pr - (self.other_pr or 0)) * self.decisions


def verdicts(parts: Sequence[Sample], whole: Sample) -> list[Verdict]:
    """The parts share one risk: a player with no leak is told of one at most one time in 20."""
    rests = [whole.without(part) for part in parts]
    testable = [part.is_enough and rest.is_enough for part, rest in zip(parts, rests, strict=True)]

    def verdict(part: Sample, rest: Sample, is_testable: bool) -> Verdict:
        if not is_testable:
            return Verdict.TOO_FEW
        pr, usual = part.pr or 0, rest.pr or 0
        margin = margin_of_chance(part, rest, SIGNIFICANCE / sum(testable))
        stands_out = pr - usual > margin and pr >= _LEAST_RATIO * usual
        return Verdict.LEAK if stands_out else Verdict.NO_LEAK

    return list(map(verdict, parts, rests, testable))


@once
def leak_rows(career: Career) -> list[LeakRow]:
    """A row for each class of every area, costliest first."""
    own = {area: career.classes(area) for area in Area}
    classes = [(area, name) for area in Area for name in CLASSES[area] if (own[area] == name).any()]
    whole, parts = career.sample(), [career.sample(own[area] == name) for area, name in classes]
    theirs, uncounted = (
        career.others("opponent", True, *Area),
        career.others("player", False, *Area),
    )
    rows = []
    for (area, name), part, verdict in zip(classes, parts, verdicts(parts, whole), strict=True):
        (low, high), is_faced = part.interval, theirs[area] == name
        command = [*career.find, f"--player={career.player}", f"{_OPTIONS[area]}={name}"]
        if ((uncounted[area] == name) & (uncounted["loss"] >= ERROR)).any():
            command += [f"--kind={kind}" for kind in _KINDS_IN_PR]
        rows.append(
            LeakRow(
                player=career.player,
                name=name,
                area=area,
                decisions=part.size,
                errors=int((career.losses[own[area] == name] >= ERROR).sum()),
                equity_lost=float(part.lost.sum()),
                pr=part.pr or 0.0,
                pr_low=low,
                pr_high=high,
                other_pr=whole.without(part).pr,
                opponents_pr=_pr(theirs["loss"].to_numpy()[is_faced]),
                opponents_other_pr=_pr(theirs["loss"].to_numpy()[~is_faced]),
                verdict=verdict.value,
                find=shlex.join(command),
            )
        )
    return sorted(rows, key=lambda row: -row.equity_lost)


def _pr(losses: NDArray[np.float64]) -> float | None:
    return performance_rating(float(losses.sum()), len(losses))


def worst_rows(rows: Sequence[LeakRow]) -> list[LeakRow]:
    """Every leak and, if they are few, the rows that come nearest to being one."""
    leaks = [row for row in rows if row.verdict == Verdict.LEAK]
    others = [row for row in rows if row.verdict == Verdict.NO_LEAK and row.excess > 0]
    nearest = sorted(others, key=lambda row: -row.excess)[: max(0, _ROWS_AT_LEAST - len(leaks))]
    return leaks + [row for row in rows if row in nearest]


def leaks_in_words(player: str, rows: Sequence[LeakRow]) -> list[str]:
    if not rows:
        return []
    leaks = [row for row in rows if row.verdict == Verdict.LEAK]
    if leaks:
        named = leaks[:_LEAKS_IN_WORDS]
        lead = f"{player} has {count_of(len(leaks), 'leak')}, where equity goes faster than usual."
        lead += f" These {len(named)} cost the most." if len(leaks) > len(named) else ""
        return [lead, *map(_leak_in_words, named)]
    if all(row.verdict == Verdict.TOO_FEW for row in rows):
        return [f"{player} has too few rated matches here to tell a leak from chance."]
    costliest = f"The most equity went {rows[0].where}: {rows[0].equity_lost:.2f}"
    return [
        f"{player} has no clear leak here: no rate of loss stands out by more than chance.",
        f"{costliest} in {count_of(rows[0].decisions, 'decision')}.",
    ]


def _leak_in_words(row: LeakRow) -> str:
    return (
        f"{row.where[0].upper()}{row.where[1:]}, the PR is {row.pr:.1f}, against "
        f"{row.other_pr:.1f} elsewhere, and {row.equity_lost:.2f} of equity was lost.{_peers(row)}"
    )


def _peers(row: LeakRow) -> str:
    """Without the opponents' usual PR, a reader cannot tell what is hard for everyone."""
    there, elsewhere = row.opponents_pr, row.opponents_other_pr
    if there is None or elsewhere is None:
        return ""
    is_hard = there > _LEAST_RATIO * elsewhere
    whose = "The opponents find it hard too: their" if is_hard else "The opponents'"
    return f" {whose} PR there is {there:.1f}, against {elsewhere:.1f} elsewhere."


def _lead(play: RatedPlay, area: Area | None = None) -> list[str]:
    found = {row.verdict for career in play.careers for row in leak_rows(career)}
    if len(play.careers) > 1 and found == {Verdict.TOO_FEW}:
        return ["Nobody has enough rated matches here to tell a leak from chance."]
    return play.in_words(lambda career: leaks_in_words(career.player, _in(area, career)))


def _in(area: Area | None, *careers: Career) -> list[LeakRow]:
    return [row for career in careers for row in leak_rows(career) if area in (None, row.area)]


@table(
    "leaks",
    "Leaks, costliest first",
    shared.PLAYER,
    text("name", "The type, the score, or the right cube action."),
    text("area", "A position type, a score, or a role in a cube decision."),
    *_LEAK,
    lead=_lead,
)
def leaks(play: RatedPlay) -> Rows:
    areas = {Area.POSITION_TYPE: "position type", Area.SCORE: "score"}
    rows = (row for career in play.careers for row in worst_rows(leak_rows(career)))
    return [(row.player, row.name, areas.get(row.area, row.role), *row.cells) for row in rows]


@table(
    "position-types",
    "Losses by position type, costliest first",
    shared.PLAYER,
    shared.POSITION_TYPE,
    *_LEAK,
    lead=lambda play: _lead(play, Area.POSITION_TYPE),
)
def position_types(play: RatedPlay) -> Rows:
    return [(row.player, row.name, *row.cells) for row in _in(Area.POSITION_TYPE, *play.careers)]


@table(
    "scores",
    "Losses by match score, costliest first",
    shared.PLAYER,
    text("score", "The kind of score, seen by the player."),
    *_LEAK,
    lead=lambda play: _lead(play, Area.SCORE),
)
def scores(play: RatedPlay) -> Rows:
    return [(row.player, row.name, *row.cells) for row in _in(Area.SCORE, *play.careers)]


@table(
    "cube-leaks",
    "Losses by cube action, costliest first",
    shared.PLAYER,
    text("right_action", "What the player should have done."),
    text("role", "Whether the player was the doubler or the taker."),
    *_LEAK,
    lead=lambda play: _lead(play, Area.CUBE),
)
def cube_leaks(play: RatedPlay) -> Rows:
    return [(row.player, row.name, row.role, *row.cells) for row in _in(Area.CUBE, *play.careers)]


TABLES = leaks, position_types, scores, cube_leaks
