"""A player's habits, and the kinds of position that cost more than they cost the opponents."""

import shlex
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from bganalyze.equity.pr import ERROR
from bganalyze.reports import columns as shared
from bganalyze.reports.decisions import CLASSES, RightAction
from bganalyze.reports.habits import HABITS, Habit, Tally, chance_of_excess, tallies
from bganalyze.reports.rated_play import (
    FEWEST_MATCHES,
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
    count,
    figure,
    percentage,
    table,
    text,
)
from bganalyze.review.decisions import Kind
from bganalyze.words import count_of

# In a large archive any difference is more than chance. One smaller than this is no leak.
_LEAST_RATIO = 1.2
_RISK = SIGNIFICANCE / 2  # of a false leak among the habits, and as much among the areas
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


_VERDICT = text("verdict", "Whether it stands out, even beside the opponents, by more than chance.")
_FIND = Column("find", ColumnType.COMMAND, "These commands list each row's errors.")
_LEAK = (
    shared.DECISIONS,
    shared.ERRORS,
    shared.EQUITY_LOST,
    shared.PR,
    shared.PR_LOW,
    shared.PR_HIGH,
    figure("other_pr", "The PR of all the player's other decisions.", "PR elsewhere"),
    figure("opponents_pr", "The opponents' PR in such decisions.", "opponents' PR"),
    _VERDICT,
    _FIND,
)
_RATES = (
    percentage("rate", "The errors, as a share of the decisions.", "error rate"),
    percentage("opponents_rate", "The opponents' rate in such decisions.", "opponents' rate"),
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
    """A habit's decisions are the chances to show it. Its errors are the times that it showed."""

    player: str
    name: str
    area: Area | Habit
    decisions: int
    errors: int
    equity_lost: float
    rate: float
    opponents_rate: float | None
    pr: float | None
    pr_low: float | None
    pr_high: float | None
    other_pr: float | None
    opponents_pr: float | None
    find: str
    verdict: str = Verdict.TOO_FEW.value
    excess: float = 0  # the equity lost beyond what was to be expected

    @property
    def kind(self) -> str:
        if isinstance(self.area, Habit):
            return "habit"
        if self.area is Area.CUBE:
            return "taker" if self.name in (RightAction.TAKE, RightAction.PASS) else "doubler"
        return self.area.replace("_", " ")

    def cells(self, columns: Sequence[Column] = _LEAK) -> list[Cell]:
        return [getattr(self, column.name) for column in columns]

    @property
    def where(self) -> str:
        if self.area is Area.SCORE:
            return _SCORES_IN_WORDS[self.name]
        if self.area is Area.CUBE:
            return _ACTIONS_IN_WORDS[self.name]
        return f"in {self.name} positions"

    @property
    def in_words(self) -> str:
        cost = f"for {self.equity_lost:.2f} of equity"
        if isinstance(self.area, Habit):
            times = f"{count_of(self.errors, 'time')} in {count_of(self.decisions, 'chance')}"
            return (
                f"{self.player} {self.area.words}: {times} ({self.rate:.0%}), {cost}. "
                f"The opponents make that mistake in {self.opponents_rate or 0:.0%} of theirs."
            )
        return (
            f"{self.where[0].upper()}{self.where[1:]}, the PR is {self.pr:.1f}, against "
            f"{self.other_pr:.1f} elsewhere, {cost}. The opponents' is {self.opponents_pr:.1f}."
        )


def verdicts(parts: Sequence[Sample], whole: Sample) -> list[Verdict]:
    """Which parts stand out from the rest of the player's play. They share one risk."""
    rests = [whole.without(part) for part in parts]
    testable = [part.is_enough and rest.is_enough for part, rest in zip(parts, rests, strict=True)]
    risk = _RISK / max(1, sum(testable))
    return [
        _verdict(_stands_out(part, rest, risk)) if is_testable else Verdict.TOO_FEW
        for part, rest, is_testable in zip(parts, rests, testable, strict=True)
    ]


def _verdict(is_a_leak: bool) -> Verdict:
    return Verdict.LEAK if is_a_leak else Verdict.NO_LEAK


def _stands_out(part: Sample, usual: Sample, risk: float) -> bool:
    pr, usual_pr = part.pr or 0, usual.pr or 0
    return pr >= _LEAST_RATIO * usual_pr and pr - usual_pr > margin_of_chance(part, usual, risk)


def _row(
    career: Career, name: str, area: Area | Habit, own: Tally, theirs: Tally, *search: str
) -> LeakRow:
    return LeakRow(
        *(career.player, name, area, own.chances.size, own.errors.size),
        equity_lost=float((own.errors if isinstance(area, Habit) else own.chances).lost.sum()),
        rate=own.rate or 0.0,
        opponents_rate=theirs.rate,
        pr=own.chances.pr,
        pr_low=own.chances.interval[0],
        pr_high=own.chances.interval[1],
        other_pr=career.whole.without(own.chances).pr,
        opponents_pr=theirs.chances.pr,
        find=shlex.join([*career.find, *search]),
    )


def _habit_rows(career: Career) -> Iterator[LeakRow]:
    """A weaker player makes more of every mistake. A habit is one that is commoner still."""
    both = career, career.opponents
    everything = [Tally(side.sample(side.losses >= ERROR), side.whole) for side in both]
    for habit, own, theirs in zip(HABITS, *map(tallies, both), strict=True):
        if not own.errors.size:
            continue
        own_rest, their_rest = (
            (every.errors.size - part.errors.size + 1) / (every.chances.size + 1)
            for every, part in zip(everything, (own, theirs), strict=True)
        )
        weakness = max(1, own_rest / their_rest)
        row = _row(career, habit.name, habit, own, theirs, f"--where={habit.where}")
        if min(own.chances.matches, theirs.chances.matches) >= FEWEST_MATCHES:
            risk = chance_of_excess(own, theirs, _LEAST_RATIO * weakness)
            excess = row.equity_lost * (1 - weakness * (theirs.rate or 0) / row.rate)
            row = row._replace(verdict=_verdict(risk < _RISK / len(HABITS)).value, excess=excess)
        yield row


def _area_rows(career: Career) -> Iterator[LeakRow]:
    """What is just as hard for the opponents, allowing for their level, is no leak."""
    both, found = (career, career.opponents), {}
    for area in Area:
        classes = [side.classes(area) for side in both]
        for name in filter(lambda name: (classes[0] == name).any(), CLASSES[area]):
            found[area, name] = [
                Tally(side.sample(is_in & (side.losses >= ERROR)), side.sample(is_in))
                for side, is_in in zip(both, (each == name for each in classes), strict=True)
            ]
    judged = verdicts([own.chances for own, _ in found.values()], career.whole)
    for ((area, name), (own, theirs)), verdict in zip(found.items(), judged, strict=True):
        search = [f"{_OPTIONS[area]}={name}"]
        if (career.uncounted_errors[area] == name).any():
            search += [f"--kind={kind}" for kind in _KINDS_IN_PR]
        row, faced = _row(career, name, area, own, theirs, *search), theirs.chances
        level, their_level = row.other_pr or 0, career.opponents.whole.without(faced).pr
        peers = faced._replace(lost=faced.lost * (level / their_level if their_level else 1))
        if verdict is Verdict.LEAK:
            verdict = _verdict(_stands_out(own.chances, peers, _RISK / len(found)))
        expected = max(level, peers.pr or 0) / (row.pr or 1)
        yield row._replace(verdict=verdict.value, excess=row.equity_lost * (1 - expected))


@once
def leak_rows(career: Career) -> list[LeakRow]:
    """The habits, and then each class of every area. Within each, the costliest come first."""
    rows = *_habit_rows(career), *_area_rows(career)
    return sorted(rows, key=lambda row: (isinstance(row.area, Area), -row.equity_lost))


def worst_rows(rows: Sequence[LeakRow]) -> list[LeakRow]:
    """Every leak and, if they are few, the rows that come nearest to being one."""
    leaks = [row for row in rows if row.verdict == Verdict.LEAK]
    others = [row for row in rows if row.verdict == Verdict.NO_LEAK and row.excess > 0]
    others.sort(key=lambda row: (isinstance(row.area, Area), -row.excess))
    nearest = others[: max(0, _ROWS_AT_LEAST - len(leaks))]
    return leaks + [row for row in rows if row in nearest]


def leaks_in_words(player: str, rows: Sequence[LeakRow]) -> list[str]:
    if not rows:
        return []
    if leaks := [row for row in rows if row.verdict == Verdict.LEAK]:
        named = leaks[:_LEAKS_IN_WORDS]
        lead = f"{player} has {count_of(len(leaks), 'leak')}."
        lead += " Habits come first, by their cost." if len(leaks) > 1 else ""
        return [lead, *(row.in_words for row in named)]
    if all(row.verdict == Verdict.TOO_FEW for row in rows):
        return [f"{player} has too few rated matches here to tell a leak from chance."]
    first = rows[0]
    spent = f"to {first.name} mistakes" if isinstance(first.area, Habit) else first.where
    return [
        f"{player} has no clear leak here: nothing stands out by more than chance.",
        f"The most equity went {spent}: "
        f"{first.equity_lost:.2f} in {count_of(first.decisions, 'decision')}.",
    ]


def _lead(play: RatedPlay, area: Area | type[Habit] | None = None) -> list[str]:
    found = {row.verdict for career in play.careers for row in leak_rows(career)}
    if len(play.careers) > 1 and found == {Verdict.TOO_FEW}:
        return ["Nobody has enough rated matches here to tell a leak from chance."]
    return play.in_words(lambda career: leaks_in_words(career.player, _in(area, career)))


def _in(area: Area | type[Habit] | None, *careers: Career) -> list[LeakRow]:
    rows = (row for career in careers for row in leak_rows(career))
    return [row for row in rows if area in (None, row.area, type(row.area))]


_UNSEEN = shared.PR_LOW, shared.PR_HIGH  # which would make the table too wide for people
_ANY_LEAK = [c._replace(is_for_programs=c in _UNSEEN) for c in (*_LEAK[:3], *_RATES, *_LEAK[3:])]


@table(
    "leaks",
    "Leaks, habits first",
    shared.PLAYER,
    text("name", "The habit, the type, the score, or the right cube action."),
    text("area", "A habit, a position type, a score, or a role in a cube decision."),
    *_ANY_LEAK,
    lead=_lead,
)
def leaks(play: RatedPlay) -> Rows:
    rows = (row for career in play.careers for row in worst_rows(leak_rows(career)))
    return [(row.player, row.name, row.kind, *row.cells(_ANY_LEAK)) for row in rows]


_HABIT = (
    count("decisions", "The decisions in which the mistake could be made.", "chances"),
    count("errors", "How often it was made, and lost 0.020 or more."),
    *(shared.EQUITY_LOST, *_RATES, _VERDICT, _FIND),
)


@table(
    "habits",
    "Losses by habit, costliest first",
    shared.PLAYER,
    shared.HABIT,
    *_HABIT,
    lead=lambda play: _lead(play, Habit),
)
def habits(play: RatedPlay) -> Rows:
    return [(row.player, row.name, *row.cells(_HABIT)) for row in _in(Habit, *play.careers)]


@table(
    "position-types",
    "Losses by position type, costliest first",
    shared.PLAYER,
    shared.POSITION_TYPE,
    *_LEAK,
    lead=lambda play: _lead(play, Area.POSITION_TYPE),
)
def position_types(play: RatedPlay) -> Rows:
    return [(row.player, row.name, *row.cells()) for row in _in(Area.POSITION_TYPE, *play.careers)]


@table(
    "scores",
    "Losses by match score, costliest first",
    shared.PLAYER,
    text("score", "The kind of score, seen by the player."),
    *_LEAK,
    lead=lambda play: _lead(play, Area.SCORE),
)
def scores(play: RatedPlay) -> Rows:
    return [(row.player, row.name, *row.cells()) for row in _in(Area.SCORE, *play.careers)]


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
    return [(row.player, row.name, row.kind, *row.cells()) for row in _in(Area.CUBE, *play.careers)]


TABLES = leaks, habits, position_types, scores, cube_leaks
