"""The engine's opinion of one position."""

from typing import NamedTuple

from bganalyze.engines.evaluation import Candidate, Turn
from bganalyze.engines.method import RatingMethod, load_engine, why_unratable
from bganalyze.errors import InputError
from bganalyze.record import StoredAnalysis
from bganalyze.review.decisions import CubeVerdict, cube_verdict
from bganalyze.rules.game import GameState, Offer
from bganalyze.rules.position import Position


class PositionAnalysis(NamedTuple):
    method: RatingMethod
    candidates: tuple[Candidate, ...]
    cube: CubeVerdict | None


def study(
    state: GameState, method: RatingMethod, played: Position | None, stored: StoredAnalysis | None
) -> PositionAnalysis:
    """Ranks the plays or, before the roll, judges the cube."""
    if reason := why_unratable(state.rules, state.score):
        raise InputError(f"this position cannot be rated: {reason}")
    if state.offer > Offer.DOUBLE:
        raise InputError("the answer to a beaver is not rated; show the double before it")
    state = state._replace(offer=Offer.NONE)
    is_rolled = state.dice is not None
    turn = Turn(
        state,
        state.may_double and not is_rolled,
        played=played,
        ranks_plays=is_rolled,
        is_study=True,
        stored=stored,
    )
    [(cube, play, _)] = load_engine(method.engine).evaluate([turn], method.level)
    if (turn.ranks_plays and not play) or (turn.has_cube_decision and not cube):
        raise InputError("no analysis is stored for this position")
    return PositionAnalysis(
        method, play.candidates if play else (), cube and cube_verdict(state, cube)
    )
