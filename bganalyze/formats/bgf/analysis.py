"""Decodes the analysis that BGBlitz leaves on a move.

For money its figures are equities on the scale that we use. In a match they are match-winning
chances, and `emg` is the same figure as an equity: cubeful for a play, cubeless before the roll.
"""

from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from bganalyze.equity.match_table import EquityScale, equity_scale
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.formats.bgf.schema import Part, Play
from bganalyze.rules.game import GameState
from bganalyze.rules.legality import readings
from bganalyze.rules.position import Position

_DEEPEST_PLY = 9
_LEAST_GAP = 0.001  # between two equities that a scale is worked out from
_LARGEST = 99  # BGBlitz writes -99 or -999 for "none"
_Figure = Annotated[float, Field(gt=-_LARGEST, lt=_LARGEST)]


class _CubeFigures(Part):
    eq_no_double: float
    eq_double_take: float
    eq_double_pass: float
    eq_cube_ful: float

    @property
    def is_live(self) -> bool:
        figures = self.eq_no_double, self.eq_double_take, self.eq_double_pass
        return max(map(abs, figures)) < _LARGEST


class _Evaluation(Part):
    equity: _Figure  # cubeless, for money
    my_wins: _Figure
    my_gammon: _Figure
    my_back_gammon: _Figure
    opp_gammon: _Figure
    opp_back_gammon: _Figure
    has_emg: bool = Field(False, alias="hasEMG")
    emg: float = 0.0
    match_equity: float = 0.0
    cube_decision: _CubeFigures | None = None

    @property
    def chances(self) -> Chances:
        wins = self.my_wins, self.my_gammon, self.my_back_gammon
        return Chances(*wins, self.opp_gammon, self.opp_back_gammon)

    @property
    def play_equity(self) -> float:
        cubeful = self.cube_decision.eq_cube_ful if self.cube_decision else self.equity
        equity = self.emg if self.has_emg else cubeful
        return equity if abs(equity) < _LARGEST else self.equity


class _RatedPlay(Part):
    move: Play
    eq: _Evaluation
    ply: Any = None


class _RatedPlays(Part):
    plays: list[_RatedPlay] = Field(max_length=2500)  # more than any roll has


class _Luck(Part):
    luck_plain: _Figure
    luck_weighted: _Figure
    mode: str = ""


class BgfAnalysis(NamedTuple):
    before_roll: Any
    plays: Any
    roll: Any
    plies: Any

    def cube(self, state: GameState) -> CubeEvaluation | None:
        try:
            evaluation = _Evaluation.model_validate(self.before_roll)
        except ValidationError:
            return None
        if not (figures := evaluation.cube_decision) or not figures.is_live:
            return None
        no_double, double_take = figures.eq_no_double, figures.eq_double_take
        if evaluation.has_emg or not state.rules.is_money:
            scale = _scale(evaluation, figures.eq_double_pass) or equity_scale(state)
            no_double, double_take = scale.equity(no_double), scale.equity(double_take)
        return CubeEvaluation(no_double, double_take, _depth(self.plies), evaluation.chances)

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        try:
            plays = _RatedPlays(plays=self.plays).plays
        except ValidationError:
            return []
        best = plays[0].eq.play_equity if plays else 0.0
        candidates = []
        for play in plays:
            equity, depth = play.eq.play_equity, _depth(play.ply)
            loss = max(0.0, best - equity)
            if after := _position_after(state, play.move):
                candidates.append(Candidate(after, equity, loss, depth, play.eq.chances))
        return candidates

    def luck(self) -> float | None:
        """The weighted figure is an equity in a match, but is multiplied by the cube for money."""
        try:
            luck = _Luck.model_validate(self.roll)
        except ValidationError:
            return None
        return luck.luck_weighted if luck.mode == "Match" else luck.luck_plain


def _position_after(state: GameState, play: Play) -> Position | None:
    legal = readings(state.position, state.dice, play.steps) if state.dice else []
    return legal[0] if legal else None


def _depth(plies: Any) -> Depth:
    """BGBlitz counts plies as we do."""
    return ply(plies) if plies in range(1, _DEEPEST_PLY + 1) else ROLLOUT


def _scale(evaluation: _Evaluation, double_pass: float) -> EquityScale | None:
    """BGBlitz has a match equity table of its own. Two figures that it gives both ways show it."""
    gap = 1 - evaluation.emg
    if not evaluation.has_emg or abs(gap) < _LEAST_GAP:
        return None
    per_equity = (double_pass - evaluation.match_equity) / gap
    return EquityScale(double_pass, double_pass - 2 * per_equity) if per_equity > 0 else None
