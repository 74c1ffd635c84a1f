"""The engine's opinion of one position."""

from typing import NamedTuple

from bganalyze.engines.evaluation import Turn
from bganalyze.engines.method import RatingMethod, evaluate_turns, load_engine, why_unratable
from bganalyze.engines.stored import stored_evaluation
from bganalyze.equity.values import Candidate, Chances, StoredAnalysis
from bganalyze.errors import EngineError
from bganalyze.review.cube import CubeVerdict, cube_verdict
from bganalyze.rules.actions import Play
from bganalyze.rules.cube import Offer
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import play_reaching
from bganalyze.rules.position import Position


class RatedPlay(NamedTuple):
    action: Play
    equity: float
    loss: float
    chances: Chances


class PositionAnalysis(NamedTuple):
    state: GameState
    method: RatingMethod
    candidates: tuple[Candidate, ...]
    cube: CubeVerdict | None

    @property
    def plays(self) -> list[RatedPlay]:
        """The best few plays, best first. There are none before the roll."""
        position, dice = self.state.position, self.state.dice
        return [
            RatedPlay(Play(play_reaching(position, dice, c.after)), c.equity, c.loss, c.chances)
            for c in self.candidates
            if dice
        ]


def study(
    state: GameState, method: RatingMethod, played: Position | None, stored: StoredAnalysis | None
) -> PositionAnalysis:
    """Ranks the plays or, before the roll, judges the cube."""
    if state.outcome:
        raise EngineError("the game is over, so there is nothing to evaluate")
    if reason := why_unratable(state.rules, state.score):
        raise EngineError(f"this position cannot be rated: {reason}")
    if state.offer > Offer.DOUBLE:
        raise EngineError("the answer to a beaver is not rated; show the double before it")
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
    if method.is_stored:
        cube, play, *_ = stored_evaluation(turn)
    else:
        [(cube, play, *_)] = evaluate_turns([turn], load_engine(method.engine), method)
    if (turn.ranks_plays and not play) or (turn.has_cube_decision and not cube):
        raise EngineError("no analysis is stored for this position")
    return PositionAnalysis(
        state, method, play.candidates if play else (), cube and cube_verdict(state, cube)
    )
