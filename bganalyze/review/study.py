"""One position, as it stands or with something changed, and the engine's opinion of it."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.engine.evaluation import Evaluation, Level, Turn
from bganalyze.engine.method import (
    EngineName,
    RatingMethod,
    choose_method,
    stored_evaluation,
    why_unratable,
)
from bganalyze.equity.cube import CubeVerdict, cube_verdict
from bganalyze.equity.values import Chances, StoredAnalysis
from bganalyze.errors import EngineError, InputError
from bganalyze.review.decisions import Decision, cube_decision, decisions_of, play_decision
from bganalyze.review.turns import PlacedTurn
from bganalyze.review.variations import Variation, every_score, varied
from bganalyze.review.why import Why, explain
from bganalyze.rules.cube import Offer
from bganalyze.rules.game import GameState, Play
from bganalyze.rules.ids import PLAYERS
from bganalyze.rules.plays import Steps, legal_plays
from bganalyze.rules.position import Position
from bganalyze.words import excerpt

NO_CUBE = "no cube"


class PositionView(NamedTuple):
    state: GameState
    players: tuple[str, str] = PLAYERS
    caption: str = ""  # where in a file this is, and what was done there
    played: Position | None = None
    stored: StoredAnalysis | None = None
    warning: str = ""
    made: str = ""  # the cube action that was taken here, if there was one to take
    comments: Sequence[str] = ()
    steps: Steps = ()  # of the play that was made, if it is legal
    resignation: PlacedTurn | None = None  # if the game was given up here
    hint: str = ""

    @property
    def plays(self) -> list[Steps]:
        """Every legal play. There are none in a dance, or before the roll."""
        position, dice = self.state.position, self.state.dice
        return [play for play in legal_plays(position, dice).values() if play] if dice else []

    def changed(self, change: Variation) -> "PositionView":
        """What was done in the match, and the file's analysis of it, no longer apply."""
        if change == Variation():
            return self
        caption = self.caption and f"Changed from {self.caption.partition(':')[0].lower()}"
        return PositionView(varied(self.state, change), self.players, caption)


class RatedPlay(NamedTuple):
    action: Play
    equity: float
    loss: float
    chances: Chances


class PositionAnalysis(NamedTuple):
    state: GameState
    method: RatingMethod
    play_decision: Decision | None = None
    cube_decision: Decision | None = None
    # Before the roll: the equity of the player on roll, with the best cube action, and the chances.
    equity: float | None = None
    chances: Chances | None = None
    resignation: Decision | None = None  # a wrong one that was made here
    asked: tuple[Position, ...] = ()  # the user's own plays
    why: Why | None = None
    by_score: Sequence["PositionAnalysis"] = ()

    @property
    def plays(self) -> list[RatedPlay]:
        """The best few plays, best first. There are none before the roll."""
        if not (decision := self.play_decision):
            return []
        return [
            RatedPlay(Play(decision.steps(each.after)), each.equity, each.loss, each.chances)
            for each in decision.candidates
        ]

    @property
    def cube(self) -> CubeVerdict | None:
        return self.cube_decision.cube if self.cube_decision else None

    @property
    def best(self) -> str:
        if self.play_decision:
            return self.play_decision.best
        return self.cube.right_action if self.cube else NO_CUBE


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


def study(
    view: PositionView,
    method: RatingMethod,
    plays: Sequence[str] = (),
    trials: int | None = None,
    why: bool = False,
    by_score: bool = False,
) -> PositionAnalysis:
    """Ranks the plays, with these `plays` among them, or before the roll judges the cube."""
    asked = tuple(_after(view.state, play) for play in plays)
    turn = turn_to_study(view.state, view.played, view.made, None if asked else view.stored)
    turn = turn._replace(also=asked, trials=trials)
    analysis = _analysis(view, turn, *_evaluated(turn, method))
    decision = analysis.play_decision or analysis.cube_decision
    if why and not decision:
        raise InputError("there is no decision to explain here; --dice gives the player a roll")
    return analysis._replace(
        resignation=_wrong_resignation(view.resignation, method) if view.resignation else None,
        asked=asked,
        why=explain(decision, asked, market_plies=2) if why and decision else None,
        by_score=_by_score(view.state, method) if by_score else (),
    )


def _after(state: GameState, text: str) -> Position:
    if not state.dice:
        raise InputError("--play needs a roll; give one with --dice")
    if not isinstance(play := state.parse(text), Play):
        raise InputError(f"--play takes a checker play such as 8/5 6/5, not {excerpt(text)}")
    return state.apply(play).seen_by(state.seat)


def _evaluated(turn: Turn, method: RatingMethod) -> tuple[Evaluation, RatingMethod]:
    """With the method that gave the answer. A match's move gets what its rating gets."""
    found = stored_evaluation(turn) if method.uses_stored else Evaluation()
    if found.is_play_stored if turn.ranks_plays else found.is_cube_stored:
        return found, choose_method(EngineName.STORED, method.level)
    if not method.is_stored:
        method = method._replace(prefers_stored=False)
        [found] = method.evaluate([turn])
        return found, choose_method(None, method.level) if found.is_builtin else method
    if not found.play and (turn.ranks_plays or turn.has_cube_decision):
        raise EngineError("no analysis is stored for this position")
    return found, method


def _analysis(
    view: PositionView, turn: Turn, found: Evaluation, method: RatingMethod
) -> PositionAnalysis:
    state = turn.state
    cube = cube_verdict(state, found.cube) if found.cube and turn.has_cube_decision else None
    if found.cube and not state.dice:
        equity = max(cube.no_double, cube.doubled) if cube else found.cube.no_double
        double = cube_decision(view.state, cube, view.made) if cube else None
        return PositionAnalysis(state, method, None, double, equity, found.cube.chances)
    ranking = found.play if found.play and found.play.candidates else None
    play = play_decision(state, ranking, view.played) if ranking else None
    # Before a roll that was made, the cube is worth a mention only if a double was missed.
    is_missed = cube and cube.lead_of("double") > 0
    missed = cube_decision(state, cube, "no double") if cube and is_missed else None
    return PositionAnalysis(state, method, play, missed)


def _by_score(state: GameState, method: RatingMethod) -> list[PositionAnalysis]:
    """Each score gets the look that a rating would give it, which is briefer than a study's."""
    turns = [
        Turn(each, each.may_double and not each.dice, doubled=None, ranks_plays=bool(each.dice))
        for each in every_score(state)
    ]
    if method.is_stored or method.level is Level.ROLLOUT:
        method = choose_method(None, Level.STANDARD)
    answers = zip(turns, method.evaluate(turns), strict=True)
    return [_analysis(PositionView(turn.state), turn, found, method) for turn, found in answers]


def _wrong_resignation(placed: PlacedTurn, method: RatingMethod) -> Decision | None:
    [found] = method.evaluate([placed.turn])
    return next(decisions_of(placed, found, method.engine.value), None)
