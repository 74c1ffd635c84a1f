"""The engine's opinion of one position."""

from typing import NamedTuple

from bganalyze.engine.evaluation import Evaluation, Turn
from bganalyze.engine.method import EngineName, RatingMethod, choose_method, why_unratable
from bganalyze.engine.stored import stored_evaluation
from bganalyze.equity.cube import CubeVerdict, cube_verdict
from bganalyze.equity.values import Candidate, Chances, StoredAnalysis
from bganalyze.errors import EngineError
from bganalyze.review.decisions import Decision, decisions_of
from bganalyze.review.turns import PlacedTurn
from bganalyze.rules.cube import Offer
from bganalyze.rules.game import GameState, Play
from bganalyze.rules.plays import play_reaching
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
    resignation: Decision | None = None  # a wrong one that was made here

    @property
    def plays(self) -> list[RatedPlay]:
        """The best few plays, best first. There are none before the roll."""
        position, dice = self.state.position, self.state.dice
        return [
            RatedPlay(Play(play_reaching(position, dice, c.after)), c.equity, c.loss, c.chances)
            for c in self.candidates
            if dice
        ]


def turn_to_study(
    state: GameState, played: Position | None, made: str, stored: StoredAnalysis | None
) -> Turn:
    """`played` and `made` say what was done here in a match, as a play or as a cube action."""
    if state.outcome:
        raise EngineError("the game is over, so there is nothing to evaluate")
    if reason := why_unratable(state.rules, state.score):
        raise EngineError(f"this position cannot be rated: {reason}")
    if state.offer > Offer.DOUBLE:
        raise EngineError("the answer to a beaver is not rated; show the double before it")
    state = state._replace(offer=Offer.NONE)
    return Turn(
        state,
        has_cube_decision=state.may_double and (not state.dice or played is not None),
        doubled=bool(made),
        played=played,
        ranks_plays=state.dice is not None,
        is_study=True,
        stored=stored,
    )


def study(turn: Turn, method: RatingMethod) -> PositionAnalysis:
    """Ranks the plays or, before the roll, judges the cube. A match's move gets its rating."""
    found = stored_evaluation(turn) if method.uses_stored else Evaluation()
    is_stored = found.is_play_stored if turn.ranks_plays else found.is_cube_stored
    if is_stored:
        method = choose_method(EngineName.STORED, method.level)
    elif not method.is_stored:
        method = method._replace(prefers_stored=False)
        [found] = method.evaluate([turn])
        method = choose_method(None, method.level) if found.is_builtin else method
    elif not found.play and (turn.ranks_plays or turn.has_cube_decision):
        raise EngineError("no analysis is stored for this position")
    cube = found.cube and cube_verdict(turn.state, found.cube)
    # Before a roll that was made, the cube is worth a mention only if a double was missed.
    if cube and turn.ranks_plays and not cube.is_double:
        cube = None
    return PositionAnalysis(turn.state, method, found.play.candidates if found.play else (), cube)


def wrong_resignation(placed: PlacedTurn, method: RatingMethod) -> Decision | None:
    [found] = method.evaluate([placed.turn])
    return next(decisions_of(placed, found, method.engine.value), None)
