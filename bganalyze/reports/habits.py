"""The mistakes that players make again and again, each with the chances to make it.

Both are conditions of `find --where`. A chance never depends on what was played.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from bganalyze.equity.pr import ERROR
from bganalyze.reports.career import Career, Tally
from bganalyze.reports.decisions import Parts
from bganalyze.reports.scope import once
from bganalyze.reports.where import Facts, Where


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
