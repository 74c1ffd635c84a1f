"""Spends engine time where it can change a rating: on close decisions and apparent mistakes."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from bganalyze.engines.evaluation import PLAYS_KEPT, Evaluation, Level, PlayEvaluation, Turn
from bganalyze.engines.evaluator import Evaluator
from bganalyze.equity.values import (
    DOUBLE_PASS,
    Basis,
    Candidate,
    CubeEvaluation,
    Depth,
    best_take,
    ply,
)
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


def evaluate_in_tiers(turn: Turn, evaluator: Evaluator, level: Level) -> Evaluation:
    """An answer that is no search, such as an exact one, is final: no tier looks deeper."""
    return Evaluation(
        cube=judge_cube(turn, evaluator, level) if turn.has_cube_decision else None,
        play=rank_plays(turn, evaluator, level) if turn.ranks_plays else None,
        luck=evaluator.luck(turn.state, ply(1)) if turn.state.dice else None,
    )


def evaluate_once(turn: Turn, evaluator: Evaluator, depth: Depth) -> Evaluation:
    """For an engine that has tiers of its own."""
    state = turn.state
    return Evaluation(
        cube=evaluator.cube(state, depth) if turn.has_cube_decision else None,
        play=evaluator.best_plays(state, depth, turn.played) if turn.ranks_plays else None,
        luck=evaluator.luck(state, depth) if state.dice else None,
    )


def rank_plays(turn: Turn, evaluator: Evaluator, level: Level) -> PlayEvaluation:
    """The plays worth showing, deepest first and then best first."""
    state, played, tiers = turn.state, turn.played, PLAY_TIERS[level]
    first_look = evaluator.best_plays(state, ply(1))
    ranked, set_aside = list(first_look.candidates), list[Candidate]()
    if played and all(candidate.after != played for candidate in ranked):
        made = evaluator.play(state, played, ply(1))
        ranked.append(made._replace(loss=ranked[0].equity - made.equity))
    tiers = _RANKING_TIERS[: len(tiers)] if turn.is_study else tiers
    for tier in tiers if ranked[0].depth.basis is Basis.SEARCH else ():
        if not turn.is_study and _lead(ranked, played) >= tier.lead:
            break
        close = [c.after for c in ranked[: tier.top] if c.loss <= tier.within]
        if played and played not in close:
            close.append(played)
        if len(close) == 1 and not turn.is_study:
            break
        set_aside = [c for c in ranked if c.after not in close] + set_aside
        deeper = [evaluator.play(state, after, ply(tier.plies)) for after in close]
        deeper.sort(key=lambda play: -play.equity)
        ranked = [play._replace(loss=deeper[0].equity - play.equity) for play in deeper]
    shown = [c for n, c in enumerate(ranked + set_aside) if n < PLAYS_KEPT or c.after == played]
    return PlayEvaluation(tuple(shown), first_look.is_choice)


def _lead(ranked: Sequence[Candidate], played: Position | None) -> float:
    if len(ranked) == 1:
        return inf
    if ranked[0].after == played:
        return ranked[1].loss
    return -next((candidate.loss for candidate in ranked if candidate.after == played), inf)


def judge_cube(turn: Turn, evaluator: Evaluator, level: Level) -> CubeEvaluation:
    # A first look is unreliable in the last rolls, and depth is cheap there.
    if max(map(rearmost, turn.state.position)) <= HOME:
        return evaluator.cube(turn.state, ply(DEEPEST))
    evaluation = evaluator.cube(turn.state, ply(1))
    for tier in CUBE_TIERS[level]:
        if evaluation.depth.basis is not Basis.SEARCH or _cube_lead(turn, evaluation) >= tier.lead:
            break
        evaluation = evaluator.cube(turn.state, ply(tier.plies))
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
