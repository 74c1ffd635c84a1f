"""Spends engine time where it can change a rating: on close decisions and apparent mistakes."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from bganalyze.engines.evaluation import Level, Turn
from bganalyze.equity.values import DOUBLE_PASS, Candidate, Chances, CubeEvaluation, best_take
from bganalyze.rules.position import HOME, Position, rearmost

DEEPEST = 3


class Tier(NamedTuple):
    """Look again at `plies`, unless the decision made already leads by `lead`.

    A negative lead deepens only what looks like a mistake of that size. Of checker plays, the
    play made is deepened along with the `top` few that are `within` reach of the best.
    """

    plies: int
    lead: float
    top: int = 1
    within: float = 0.0


PLAY_TIERS = {
    Level.QUICK: (Tier(2, -0.01),),
    Level.STANDARD: (Tier(2, 0.02, top=2, within=0.04), Tier(3, -0.05)),
    Level.DEEP: (Tier(2, 0.16, top=8, within=0.16), Tier(3, 0.04, top=4, within=0.04)),
}
CUBE_TIERS = {
    Level.QUICK: (Tier(2, 0.03),),
    Level.STANDARD: (Tier(2, 0.1), Tier(3, -0.03)),
    Level.DEEP: (Tier(2, 0.3), Tier(3, 0.08)),
}
# In a study of one position, the ranking itself is what the user wants.
_RANKING_TIERS = (Tier(2, inf, top=10, within=0.3), Tier(3, inf, top=5, within=0.3))


def rank_plays(
    first_look: Sequence[Candidate],
    turn: Turn,
    level: Level,
    look_deeper: Callable[[Position, int], tuple[float, Chances]],
) -> list[Candidate]:
    """Every play, deepest first and then best first. `first_look` is best first, at 1-ply."""
    ranked, set_aside = list(first_look), list[Candidate]()
    played, tiers = turn.played, PLAY_TIERS[level]
    tiers = _RANKING_TIERS[: len(tiers)] if turn.is_study else tiers
    for tier in tiers:
        if not turn.is_study and _lead(ranked, played) >= tier.lead:
            break
        close = [c.after for c in ranked[: tier.top] if c.loss <= tier.within]
        if played and played not in close:
            close.append(played)
        if len(close) == 1 and not turn.is_study:
            break
        set_aside = [c for c in ranked if c.after not in close] + set_aside
        deeper = [(after, *look_deeper(after, tier.plies)) for after in close]
        deeper.sort(key=lambda play: -play[1])
        best = deeper[0][1]
        ranked = [Candidate(p, eq, best - eq, tier.plies, chances) for p, eq, chances in deeper]
    return ranked + set_aside


def _lead(ranked: Sequence[Candidate], played: Position | None) -> float:
    if len(ranked) == 1:
        return inf
    if ranked[0].after == played:
        return ranked[1].loss
    return -next((candidate.loss for candidate in ranked if candidate.after == played), inf)


def judge_cube(turn: Turn, level: Level, look: Callable[[int], CubeEvaluation]) -> CubeEvaluation:
    # A first look is unreliable in the last rolls, and depth is cheap there.
    if max(map(rearmost, turn.state.position)) <= HOME:
        return look(DEEPEST)
    evaluation = look(1)
    for tier in CUBE_TIERS[level]:
        if _cube_lead(turn, evaluation) >= tier.lead:
            break
        evaluation = look(tier.plies)
    return evaluation


def _cube_lead(turn: Turn, cube: CubeEvaluation) -> float:
    """By how much the less clear of the double and its answer was right."""
    if turn.is_study:
        return -inf
    take = best_take(cube.double_take, turn.state.rules.allows_beavers)
    gain = min(take, DOUBLE_PASS) - cube.no_double
    lead = gain if turn.doubled else -gain
    if turn.took is None:
        return lead
    return min(lead, DOUBLE_PASS - take if turn.took else take - DOUBLE_PASS)
