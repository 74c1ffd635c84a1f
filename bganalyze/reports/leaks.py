"""A player's habits, and the kinds of position that cost more than they cost the opponents.

A habit is a mistake that players make again and again, with the chances to make it. Both are
conditions of `find --where`. A chance never depends on what was played.
"""

import shlex
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from bganalyze.equity.pr import ERROR
from bganalyze.reports import columns as shared
from bganalyze.reports.career import (
    FEWEST_MATCHES,
    SIGNIFICANCE,
    Career,
    Sample,
    Tally,
    chance_of_excess,
    margin_of_chance,
)
from bganalyze.reports.decisions import CLASSES, OPTIONS, Parts, RightAction
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.scope import once
from bganalyze.reports.table import (
    Column,
    ColumnType,
    Row,
    TableSpec,
    count,
    figure,
    percentage,
    table,
    text,
)
from bganalyze.reports.where import Facts, Where
from bganalyze.review.decisions import Kind
from bganalyze.words import count_of


class Habit(NamedTuple):
    name: str
    words: str  # after a player's name
    chance: str
    fault: str

    @property
    def where(self) -> str:
        return f"{self.chance} and {self.fault}"


def _more(name: str, *same: str) -> str:
    return " and ".join([f"played.{name} > best.{name}", *(f"played.{n} = best.{n}" for n in same)])


def _fewer(name: str, *same: str) -> str:
    return _more(name, *same).replace(">", "<")


# A hit changes much else, and an anchor changes the points and the blots. So where two plays differ
# in one of these, the rest is not held against the player too.
HABITS = (
    Habit("missed-hit", "does not hit when a hit is right",
          "best.hits and not best.loose_hits", _fewer("hits")),
    Habit("missed-loose-hit", "does not hit loose when that is right",
          "best.loose_hits", _fewer("loose_hits")),
    Habit("wrong-hit", "hits when another play is better",
          "opponent_exposed_blots", _more("hits", "loose_hits")),
    Habit("wrong-loose-hit", "hits loose when that is wrong",
          "opponent_exposed_blots and opponent_back", _more("loose_hits")),
    Habit("too-bold", "leaves more blots than the best play",
          "contact", _more("exposed_blots", "hits", "anchors")),
    Habit("too-safe", "plays safe when a bolder play is right",
          "best.exposed_blots", _fewer("exposed_blots", "hits", "anchors")),
    Habit("missed-point", "does not make a point when that is right",
          "contact and best.points_made", _fewer("points_made", "hits", "anchors")),
    Habit("broken-point", "gives up a point too soon",
          "contact", _more("points_broken", "hits", "anchors")),
    Habit("missed-anchor", "does not make an advanced anchor",
          "best.advanced_anchors > advanced_anchors", _fewer("advanced_anchors", "hits")),
    Habit("broken-anchor", "gives up an advanced anchor too soon",
          "0 < advanced_anchors = best.advanced_anchors", _fewer("advanced_anchors", "hits")),
    Habit("early-split", "splits from the 24-point too soon",
          "best.own(24) > 1", "played.own(24) < 2 and played.hits = best.hits"),
    Habit("late-split", "splits from the 24-point too late",
          "own(24) > 1 >= best.own(24)", "played.own(24) > 1 and played.hits = best.hits"),
    Habit("early-run", "runs a back checker too soon",
          "contact and best.back", _fewer("back", "hits")),
    Habit("late-run", "runs a back checker too late",
          "contact and best.back < back", _more("back", "hits")),
    Habit("buried-checker", "buries checkers on the 1-point and 2-point",
          "contact and best.outside", _more("buried", "hits")),
    Habit("slow-bear-in", "is slow to bring the checkers home",
          "not contact and best.outside < outside", _more("outside")),
    Habit("slow-bear-off", "takes too few checkers off", "best.off > off", _fewer("off")),
    Habit("missed-double", "misses doubles", "best.double and not best.cash", "missed_double"),
    Habit("missed-cash", "plays on when a double would cash", "best.cash", "missed_cash"),
    Habit("early-double", "doubles too early", "best.no_double", "early_double"),
    Habit("doubled-too-good", "doubles when too good", "best.too_good", "too_good"),
    Habit("wrong-take", "takes doubles that are passes", "best.pass", "wrong_take"),
    Habit("wrong-pass", "passes doubles that are takes", "best.take", "wrong_pass"),
    Habit("missed-beaver", "misses beavers", "money and best.take", "missed_beaver"),
    Habit("wrong-beaver", "beavers wrongly", "money and (best.take or best.pass)", "wrong_beaver"),
)  # fmt: skip

_condition = cache(Where)


def with_habits(parts: Parts) -> Parts:
    """They are marked once, as a match is stored, so that a report needs none of its boards."""
    figures, facts = parts["figures"].copy(), Facts(parts["figures"], parts["boards"])
    for at, habit in enumerate(HABITS):
        bit = _condition(habit.chance).passes(facts) * np.uint32(1 << at)
        figures["chances_of"] |= bit
        figures["habits"] |= bit * _condition(habit.fault).passes(facts)
    figures["habits"] *= figures["loss"] >= ERROR
    return {**parts, "figures": figures}


def habits_in(bits: int) -> list[str]:
    return [habit.name for at, habit in enumerate(HABITS) if bits >> at & 1]


@once
def tallies(career: Career) -> list[Tally]:
    """One for each of `HABITS`."""
    chances, faults = career["chances_of"].to_numpy(), career["habits"].to_numpy()
    bits = (1 << at for at in range(len(HABITS)))
    return [career.tally(chances & bit > 0, faults & bit > 0) for bit in bits]


# Which of those habits, and which kinds of position, stand out as leaks.


# In a large archive any difference is more than chance. One smaller than this is no leak.
_LEAST_RATIO = 1.2
_RISK = SIGNIFICANCE / 2  # of a false leak among the habits, and as much among the areas
_ROWS_AT_LEAST = 5
_LEAKS_IN_WORDS = 3
_HABIT = "habit"
_KINDS_IN_PR = Kind.CHECKER, Kind.DOUBLE, Kind.ANSWER


class Verdict(StrEnum):
    LEAK = "leak"
    NO_LEAK = "no clear leak"
    TOO_FEW = shared.TOO_FEW


_CLASSES_IN_WORDS = {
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
    "no-double": "as doubler, when it is too early to double",
    "double": "as doubler, when it is a double and a take",
    "cash": "as doubler, when it is a double and a pass",
    "too-good": "as doubler, when too good to double",
    "take": "as taker, when it is a take",
    "pass": "as taker, when it is a pass",
}


class Leak(NamedTuple):
    """A habit or a class of positions, whether or not it proves to be a leak."""

    player: str
    name: str
    area: str  # a habit, a position type, a score, or the doubler's or taker's cube decisions
    words: str  # a habit's follow the player's name, and the others' say where
    own: Tally
    theirs: Tally  # the opponents'
    whole: Sample  # of all the player's decisions
    find: Sequence[str]  # the command that lists the errors
    verdict: Verdict = Verdict.TOO_FEW
    excess: float = 0  # the equity lost beyond what was to be expected

    @property
    def equity_lost(self) -> float:
        return float((self.own.errors if self.area == _HABIT else self.own.chances).lost.sum())

    @property
    def other_pr(self) -> float | None:
        return self.whole.without(self.own.chances).pr

    @property
    def cells(self) -> dict[str, Any]:
        return self.own.chances.cells | {
            "player": self.player,
            "errors": self.own.errors.size,
            "equity_lost": self.equity_lost,
            "rate": self.own.rate,
            "opponents_rate": self.theirs.rate,
            "other_pr": self.other_pr,
            "opponents_pr": self.theirs.chances.pr,
            "verdict": self.verdict.value,
            "find": shlex.join(self.find),
        }

    @property
    def in_words(self) -> str:
        (errors, chances), cost = self.own, f"for {self.equity_lost:.2f} of equity"
        if self.area == _HABIT:
            times = f"{count_of(errors.size, 'time')} in {count_of(chances.size, 'chance')}"
            return (
                f"{self.player} {self.words}: {times} ({self.own.rate:.0%}), {cost}. "
                f"The opponents make that mistake in {self.theirs.rate or 0:.0%} of theirs."
            )
        return (
            f"{self.words[0].upper()}{self.words[1:]}, the PR is {chances.pr:.1f}, against "
            f"{self.other_pr:.1f} elsewhere, {cost}. "
            f"The opponents' is {self.theirs.chances.pr:.1f}."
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


def _habits(career: Career) -> Iterator[Leak]:
    """A weaker player makes more of every mistake. A habit is one that is commoner still."""
    both = career, career.opponents
    everything = [side.tally(np.ones(side.whole.size, bool)) for side in both]
    for habit, own, theirs in zip(HABITS, *map(tallies, both), strict=True):
        if not own.rate:
            continue
        own_rest, their_rest = (
            (every.errors.size - part.errors.size + 1) / (every.chances.size + 1)
            for every, part in zip(everything, (own, theirs), strict=True)
        )
        weakness = max(1, own_rest / their_rest)
        find = [*career.find, f"--where={habit.where}"]
        leak = Leak(career.player, habit.name, _HABIT, habit.words, own, theirs, career.whole, find)
        if min(own.chances.matches, theirs.chances.matches) >= FEWEST_MATCHES:
            risk = chance_of_excess(own, theirs, _LEAST_RATIO * weakness)
            excess = leak.equity_lost * (1 - weakness * (theirs.rate or 0) / own.rate)
            leak = leak._replace(verdict=_verdict(risk < _RISK / len(HABITS)), excess=excess)
        yield leak


def _classes(career: Career, figure: str) -> Iterator[Leak]:
    """Those of this figure that the player has met, not yet judged."""
    own, theirs = career[figure], career.opponents[figure]
    for name in filter(lambda name: (own == name).any(), CLASSES[figure]):
        role = "taker" if name in (RightAction.TAKE, RightAction.PASS) else "doubler"
        area = role if figure == "right_action" else figure.replace("_", " ")
        words = _CLASSES_IN_WORDS.get(name, f"in {name} positions")
        find = [*career.find, f"{OPTIONS[figure]}={name}"]
        if (career.uncounted_errors[figure] == name).any():
            find += [f"--kind={kind}" for kind in _KINDS_IN_PR]
        pair = (
            career.tally(np.asarray(own == name)),
            career.opponents.tally(np.asarray(theirs == name)),
        )
        yield Leak(career.player, name, area, words, *pair, career.whole, find)


def _positions(career: Career) -> Iterator[Leak]:
    """What is just as hard for the opponents, allowing for their level, is no leak."""
    figures = "position_type", "score", "right_action"
    found = [leak for figure in figures for leak in _classes(career, figure)]
    judged = verdicts([leak.own.chances for leak in found], career.whole)
    for leak, verdict in zip(found, judged, strict=True):
        own, faced = leak.own.chances, leak.theirs.chances
        level, their_level = leak.other_pr or 0, career.opponents.whole.without(faced).pr
        peers = faced._replace(lost=faced.lost * (level / their_level if their_level else 1))
        if verdict is Verdict.LEAK:
            verdict = _verdict(_stands_out(own, peers, _RISK / len(found)))
        expected = max(level, peers.pr or 0) / (own.pr or 1)
        yield leak._replace(verdict=verdict, excess=leak.equity_lost * (1 - expected))


@once
def _judged(career: Career) -> list[Leak]:
    found = *_habits(career), *_positions(career)
    return sorted(found, key=lambda leak: (leak.area != _HABIT, -leak.equity_lost))


def leaks_of(career: Career, areas: Collection[str] = ()) -> list[Leak]:
    """In these areas, or else in all: the habits, and then the rest, each by their cost."""
    return [leak for leak in _judged(career) if not areas or leak.area in areas]


def leaks_in_words(career: Career, areas: Collection[str] = ()) -> list[str]:
    if not (found := leaks_of(career, areas)):
        return []
    if leaks := [each for each in found if each.verdict is Verdict.LEAK]:
        lead = f"{career.player} has {count_of(len(leaks), 'leak')}."
        lead += " Habits come first, by their cost." if len(leaks) > 1 else ""
        return [lead, *(each.in_words for each in leaks[:_LEAKS_IN_WORDS])]
    if all(each.verdict is Verdict.TOO_FEW for each in found):
        return [f"{career.player} has too few rated matches here to tell a leak from chance."]
    first = found[0]
    spent = f"to {first.name} mistakes" if first.area == _HABIT else first.words
    return [
        f"{career.player} has no clear leak here: nothing stands out by more than chance.",
        f"The most equity went {spent}: "
        f"{first.equity_lost:.2f} in {count_of(first.own.chances.size, 'decision')}.",
    ]


def _lead(play: RatedPlay, areas: Collection[str] = ()) -> list[str]:
    found = {leak.verdict for career in play.careers for leak in leaks_of(career)}
    if len(play.careers) > 1 and found == {Verdict.TOO_FEW}:
        return ["Nobody has enough rated matches here to tell a leak from chance."]
    return play.in_words(partial(leaks_in_words, areas=areas))


_COST = shared.DECISIONS, shared.ERRORS, shared.EQUITY_LOST
_RATES = (
    percentage("rate", "The errors, as a share of the decisions.", "error rate"),
    percentage("opponents_rate", "The opponents' rate in such decisions.", "opponents' rate"),
)
_PRS = (
    shared.PR,
    shared.PR_LOW,
    shared.PR_HIGH,
    figure("other_pr", "The PR of all the player's other decisions.", "PR elsewhere"),
    figure("opponents_pr", "The opponents' PR in such decisions.", "opponents' PR"),
)
_VERDICT = (
    text("verdict", "Whether it stands out, even beside the opponents, by more than chance."),
    Column("find", ColumnType.COMMAND, "These commands list each row's errors."),
)


@table(
    "leaks",
    "Leaks, habits first",
    shared.PLAYER,
    text("name", "The habit, the type, the score, or the right cube action."),
    text("area", "A habit, a position type, a score, or a role in a cube decision."),
    *_COST,
    *_RATES,
    # The interval would make the table too wide for people.
    *(pr._replace(is_for_programs=pr in (shared.PR_LOW, shared.PR_HIGH)) for pr in _PRS),
    *_VERDICT,
    lead=_lead,
)
def leaks(play: RatedPlay) -> Iterator[Row]:
    """Every leak and, if they are few, the rows that come nearest to being one."""
    for found in map(leaks_of, play.careers):
        shown = [each for each in found if each.verdict is Verdict.LEAK]
        others = [each for each in found if each.verdict is Verdict.NO_LEAK and each.excess > 0]
        others.sort(key=lambda each: (each.area != _HABIT, -each.excess))
        nearest = {each.name for each in others[: max(0, _ROWS_AT_LEAST - len(shown))]}
        for each in *shown, *(each for each in found if each.name in nearest):
            yield each.cells | {"name": each.name, "area": each.area}


def _losses_by(
    name: str, subject: str, areas: Collection[str], *columns: Column
) -> TableSpec[RatedPlay]:
    """The table of some areas. The first of `columns` names its rows."""

    def rows(play: RatedPlay) -> Iterator[Row]:
        for each in (leak for career in play.careers for leak in leaks_of(career, areas)):
            yield each.cells | {
                columns[0].name: each.name,
                "role": each.area,
                "meaning": each.words,
            }

    title, lead = f"Losses by {subject}, costliest first", partial(_lead, areas=areas)
    return TableSpec(name, title, rows, (shared.PLAYER, *columns, *_VERDICT), lead=lead)


_MEANING = text("meaning", "What the player does.")
_CHANCES = count("decisions", "The decisions in which the mistake could be made.", "chances")
_TIMES = count("errors", "How often it was made, and lost 0.020 or more.")
_SCORE = text("score", "The kind of score, seen by the player.")
_ACTION = text("right_action", "What the player should have done.")
_ROLE = text("role", "Whether the player was the doubler or the taker.")
TABLES = (
    leaks,
    _losses_by(
        "habits",
        "habit",
        [_HABIT],
        shared.HABIT,
        _MEANING,
        _CHANCES,
        _TIMES,
        shared.EQUITY_LOST,
        *_RATES,
    ),
    _losses_by(
        "position-types", "position type", ["position type"], shared.POSITION_TYPE, *_COST, *_PRS
    ),
    _losses_by("scores", "match score", ["score"], _SCORE, *_COST, *_PRS),
    _losses_by("cube-leaks", "cube action", ["doubler", "taker"], _ACTION, _ROLE, *_COST, *_PRS),
)
