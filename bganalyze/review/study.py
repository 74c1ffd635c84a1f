"""The engine's opinion of one position."""

from itertools import repeat
from typing import NamedTuple

from bganalyze.engine.evaluation import Evaluation, Level, Turn
from bganalyze.engine.method import EngineName, RatingMethod, choose_method, why_unratable
from bganalyze.engine.stored import stored_evaluation
from bganalyze.equity.cube import CubeVerdict, cube_verdict
from bganalyze.equity.values import Candidate, Chances, StoredAnalysis
from bganalyze.errors import EngineError
from bganalyze.review.decisions import Decision, decisions_of
from bganalyze.review.turns import PlacedTurn
from bganalyze.review.variations import every_score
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
    # Before the roll: the equity of the player on roll, with the best cube action, and the chances.
    equity: float | None = None
    chances: Chances | None = None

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
    return _analysis(turn, method, found)


def _analysis(turn: Turn, method: RatingMethod, found: Evaluation) -> PositionAnalysis:
    state, plays = turn.state, found.play.candidates if found.play else ()
    cube = cube_verdict(state, found.cube) if found.cube and turn.has_cube_decision else None
    if state.dice or not found.cube:
        # Before a roll that was made, the cube is worth a mention only if a double was missed.
        is_missed = cube and cube.lead_of("double") > 0
        return PositionAnalysis(state, method, plays, cube if is_missed else None)
    equity = max(cube.no_double, cube.doubled) if cube else found.cube.no_double
    return PositionAnalysis(state, method, plays, cube, None, equity, found.cube.chances)


def study_by_score(state: GameState, method: RatingMethod) -> list[PositionAnalysis]:
    """Each score gets the look that a rating would give it, which is briefer than a study's."""
    turns = [
        Turn(each, each.may_double and not each.dice, doubled=None, ranks_plays=bool(each.dice))
        for each in every_score(state)
    ]
    is_ours = method.is_stored or method.level is Level.ROLLOUT
    method = choose_method(None, Level.STANDARD) if is_ours else method
    return list(map(_analysis, turns, repeat(method), method.evaluate(turns)))


def wrong_resignation(placed: PlacedTurn, method: RatingMethod) -> Decision | None:
    [found] = method.evaluate([placed.turn])
    return next(decisions_of(placed, found, method.engine.value), None)
