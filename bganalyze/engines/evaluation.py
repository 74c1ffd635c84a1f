"""What an engine is asked, and what it answers.

Equities are cubeful, seen by the mover, and scaled so that the present cube is worth 1.
Depths are in plies as Sage and eXtreme Gammon count them: GNU Backgammon's 2-ply is 3.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from bganalyze.record import StoredAnalysis
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

DOUBLE_PASS = 1.0
NEGLIGIBLE = 0.001
PLAYS_KEPT = 5
# Plays closer than this are no choice at all. It is the precision that eXtreme Gammon displays.
_SAME_EQUITY = 0.0001


class Level(StrEnum):
    QUICK = "quick"
    STANDARD = "standard"
    DEEP = "deep"


class Turn(NamedTuple):
    """A double, or else a roll along with the decision not to double before it."""

    state: GameState  # with no dice for a double
    has_cube_decision: bool
    doubled: bool = False
    took: bool | None = None
    played: Position | None = None
    ranks_plays: bool = False
    is_opening: bool = False
    is_study: bool = False  # look deeply, however clear the decision
    stored: StoredAnalysis | None = None


class Chances(NamedTuple):
    """Cubeless. Gammons include backgammons, and wins include both."""

    win: float
    gammon: float
    backgammon: float
    lose_gammon: float
    lose_backgammon: float

    def flipped(self) -> "Chances":
        return Chances(
            1 - self.win, self.lose_gammon, self.lose_backgammon, self.gammon, self.backgammon
        )


class Candidate(NamedTuple):
    after: Position
    equity: float
    loss: float  # against the best play at this same depth
    plies: int
    chances: Chances


class PlayEvaluation(NamedTuple):
    candidates: tuple[Candidate, ...]  # the best few, best first, and the play made
    is_choice: bool  # False if the play is forced, or all the plays are as good as each other


class CubeEvaluation(NamedTuple):
    no_double: float
    double_take: float  # a plain take, even where a beaver is allowed
    plies: int
    chances: Chances


class Evaluation(NamedTuple):
    cube: CubeEvaluation | None = None
    play: PlayEvaluation | None = None
    luck: float | None = None


class Engine(Protocol):
    def evaluate(self, turns: Sequence[Turn], level: Level) -> list[Evaluation]:
        """Evaluate turns from one game. No answer may depend on the other turns given."""


def play_evaluation(
    candidates: Sequence[Candidate], played: Position | None, spread: float
) -> PlayEvaluation:
    """Keep the candidates worth showing. `spread` is from the best legal play to the worst."""
    kept = [c for rank, c in enumerate(candidates) if rank < PLAYS_KEPT or c.after == played]
    return PlayEvaluation(tuple(kept), is_choice=spread >= _SAME_EQUITY)


def best_take(double_take: float, allows_beavers: bool) -> float:
    """The doubler's equity after a take. A taker who is the favourite beavers, if allowed."""
    return min(double_take, 2 * double_take) if allows_beavers else double_take


def allows_beavers(state: GameState) -> bool:
    return state.rules.is_money and bool(state.rules.beavers)
