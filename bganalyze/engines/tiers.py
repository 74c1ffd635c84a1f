"""Spends engine time where it can change a rating: on close decisions and apparent mistakes.

docs/accuracy.md says how the thresholds were chosen. An answer that is no search, such as an exact
one, is final, and no tier looks deeper.
"""

from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from bganalyze.engines.evaluation import (
    NEGLIGIBLE,
    PLAYS_KEPT,
    Evaluation,
    Level,
    PlayEvaluation,
    Turn,
)
from bganalyze.engines.evaluator import ROLL_SETS, Evaluator
from bganalyze.equity.values import (
    Basis,
    Candidate,
    CubeEvaluation,
    Depth,
    best_answer,
    ply,
)
from bganalyze.rules.game import GameState
from bganalyze.rules.position import HOME, Position, rearmost

_ALL_SETS = len(ROLL_SETS)


class Sample(NamedTuple):
    """A look at 3-ply, on so many sets of rolls, while the play made is in doubt."""

    sets: int
    least_loss: float  # a play that loses less is right enough; a negative loss is a lead
    plain_loss: float  # a play that loses more is plainly wrong, and only the best can be in doubt
    within: float  # how near to the best another play must be, to stay a rival


class PlayTiers(NamedTuple):
    """The rivals at 2-ply are the `top` few `within` reach of the best at 1-ply, less those that
    are too far `behind` the play made. At most `rivals` of them go on to the samples."""

    top: int
    within: float
    behind: float
    rivals: int
    samples: tuple[Sample, ...]


class CubeTiers(NamedTuple):
    """Not doubling gets a sample of so many `sets`, unless it is right by `lead` at 2-ply."""

    sets: int
    lead: float
    is_searched: bool  # whether a double, or what still seems a missed one, gets the whole 3-ply


PLAY_TIERS = {
    Level.QUICK: PlayTiers(
        top=3, within=0.06, behind=0.01, rivals=1, samples=(Sample(1, 0.012, 0.04, 0.0),)
    ),
    Level.STANDARD: PlayTiers(
        top=4,
        within=0.12,
        behind=0.08,
        rivals=3,
        samples=(
            Sample(1, 0.0, inf, 0.03),
            Sample(2, 0.012, 0.05, 0.02),
            Sample(3, 0.015, 0.04, 0.012),
        ),
    ),
    Level.DEEP: PlayTiers(
        top=8,
        within=0.16,
        behind=0.12,
        rivals=3,
        samples=(
            Sample(1, -0.02, inf, 0.05),
            Sample(2, -0.008, inf, 0.03),
            Sample(4, 0.0, inf, 0.02),
            Sample(6, 0.008, 0.1, 0.012),
        ),
    ),
}
CUBE_TIERS = {
    Level.QUICK: CubeTiers(2, 0.0, is_searched=False),
    Level.STANDARD: CubeTiers(2, 0.03, is_searched=True),
    Level.DEEP: CubeTiers(_ALL_SETS, 0.1, is_searched=True),
}
# With no play to rate, the ranking itself is what the user wants: so many plays at each depth.
_RANKING = {Level.QUICK: {2: 10}, Level.STANDARD: {2: 10, 3: 5}, Level.DEEP: {2: 10, 3: 5}}
_WORTH_RANKING = 0.3


def evaluate_in_tiers(turn: Turn, evaluator: Evaluator, level: Level) -> Evaluation:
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


def _is_final(answer: Candidate | CubeEvaluation) -> bool:
    return answer.depth.basis is not Basis.SEARCH


def rank_plays(turn: Turn, evaluator: Evaluator, level: Level) -> PlayEvaluation:
    """The plays worth showing, best first. A study of a play that was made is its rating."""
    state, played = turn.state, turn.played
    first_look = evaluator.best_plays(state, ply(1))
    plays = list(first_look.candidates)
    if played and all(play.after != played for play in plays):
        plays.append(evaluator.play(state, played, ply(1)))
    if _is_final(plays[0]):
        looks = [plays]
    elif played:
        looks = _looks_at_a_play(state, played, plays, evaluator, PLAY_TIERS[level])
    else:
        looks = _looks_for_a_ranking(state, plays, evaluator, level)
    ranked = on_one_scale(looks)
    shown = [play for n, play in enumerate(ranked) if n < PLAYS_KEPT or play.after == played]
    return PlayEvaluation(tuple(shown), first_look.is_choice)


def _best_first(plays: Iterable[Candidate]) -> list[Candidate]:
    return sorted(plays, key=lambda play: -play.equity)


def _looks_at_a_play(
    state: GameState,
    played: Position,
    first_look: list[Candidate],
    evaluator: Evaluator,
    tiers: PlayTiers,
) -> list[list[Candidate]]:
    """Ever deeper looks at ever fewer plays. The play made is in each of them."""
    made = next(play for play in first_look if play.after == played)
    floor = max(first_look[0].equity - tiers.within, made.equity - tiers.behind)
    rivals = [play for play in first_look[: tiers.top] if play is not made and play.equity >= floor]
    if not rivals:
        return [first_look]
    made = evaluator.play(state, played, ply(2))
    rivals = _best_first(evaluator.play(state, play.after, ply(2)) for play in rivals)
    looks = [first_look, _best_first([made, *rivals])]
    for sets, least_loss, plain_loss, within in tiers.samples:
        floor = max(rivals[0].equity - within, made.equity + least_loss)
        rivals = [play for play in rivals[: tiers.rivals] if play.equity >= floor]
        if not rivals or (len(rivals) == 1 and rivals[0].equity - made.equity > plain_loss):
            break
        made, *rivals = (
            play if _is_final(play) else evaluator.sampled_play(state, play.after, sets)
            for play in (made, *rivals)
        )
        rivals = _best_first(rivals)
        looks.append(_best_first([made, *rivals]))
    return looks


def _looks_for_a_ranking(
    state: GameState, first_look: list[Candidate], evaluator: Evaluator, level: Level
) -> list[list[Candidate]]:
    looks = [first_look]
    for plies, top in _RANKING[level].items():
        close = [p for p in looks[-1][:top] if looks[-1][0].equity - p.equity <= _WORTH_RANKING]
        looks.append(_best_first(evaluator.play(state, play.after, ply(plies)) for play in close))
    return looks


def on_one_scale(looks: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Every play from its deepest look, best first, so that a loss is the best equity less its own.

    Each look is best first, and the next holds its leader. Equities from two depths cannot be
    compared, so a play that was left behind keeps its distance from the leader of its last look.
    """
    plays = {play.after: play for play in looks[-1]}
    for look in reversed(looks[:-1]):
        shift = plays[look[0].after].equity - look[0].equity
        for play in look:
            plays.setdefault(play.after, play._replace(equity=play.equity + shift))
    ranked = _best_first(plays.values())
    return [play._replace(loss=ranked[0].equity - play.equity) for play in ranked]


def judge_cube(turn: Turn, evaluator: Evaluator, level: Level) -> CubeEvaluation:
    """A study looks as deeply as the rating of a double or a missed double, so that they agree."""
    state, tiers = turn.state, CUBE_TIERS[level]
    # A first look is unreliable in the last rolls, and depth is cheap there.
    if max(map(rearmost, state.position)) <= HOME:
        return evaluator.cube(state, ply(3))
    cube = evaluator.cube(state, ply(2))
    if _is_final(cube):
        return cube
    if not (turn.doubled or turn.is_study):
        if _gain_from_doubling(state, cube) <= -tiers.lead:
            return cube
        cube = evaluator.sampled_cube(state, tiers.sets)
        if _gain_from_doubling(state, cube) < NEGLIGIBLE:
            return cube
    return (
        evaluator.cube(state, ply(3))
        if tiers.is_searched
        else evaluator.sampled_cube(state, tiers.sets)
    )


def _gain_from_doubling(state: GameState, cube: CubeEvaluation) -> float:
    return best_answer(cube.double_take, state.rules.allows_beavers) - cube.no_double
