"""What an engine, or the analysis stored in a file, says of a play or a cube decision.

Equities are cubeful, seen by the mover, and scaled so that the present cube is worth 1.
Depths are in plies as Sage and eXtreme Gammon count them: GNU Backgammon's 2-ply is 3.
"""

from enum import StrEnum
from typing import NamedTuple, Protocol

from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

DOUBLE_PASS = 1.0
NEGLIGIBLE = 0.001


class Basis(StrEnum):
    SEARCH = "search"
    BOOK = "book"
    EXACT = "exact"
    ROLLOUT = "rollout"
    ROLLER = "XG Roller"  # eXtreme Gammon's short rollouts
    ROLLER_PLUS = "XG Roller+"
    ROLLER_PLUS_PLUS = "XG Roller++"


class Depth(NamedTuple):
    """How hard to look at a position, or how a value was found."""

    basis: Basis
    plies: int = 0  # of a search

    def __str__(self) -> str:
        return f"{self.plies}-ply" if self.basis is Basis.SEARCH else self.basis.value


BOOK, EXACT, ROLLOUT = Depth(Basis.BOOK), Depth(Basis.EXACT), Depth(Basis.ROLLOUT)


def ply(plies: int) -> Depth:
    return Depth(Basis.SEARCH, plies)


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
    depth: Depth
    chances: Chances
    standard_error: float | None = None  # of a rollout


class CubeEvaluation(NamedTuple):
    no_double: float
    double_take: float  # a plain take, even where a beaver is allowed
    depth: Depth
    chances: Chances
    standard_error: float | None = None  # of a rollout


class StoredAnalysis(Protocol):
    """What a file says of one turn. It is decoded only when it is asked for."""

    def cube(self, state: GameState) -> CubeEvaluation | None: ...

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        """Best first. They are the file's own claims, and need not be legal."""

    def luck(self) -> float | None: ...


def best_take(double_take: float, allows_beavers: bool) -> float:
    """The doubler's equity after a take. A taker who is the favourite beavers, if allowed."""
    return min(double_take, 2 * double_take) if allows_beavers else double_take


def best_answer(double_take: float, allows_beavers: bool) -> float:
    """The doubler's equity after whichever of a take, a beaver and a pass is right."""
    return min(best_take(double_take, allows_beavers), DOUBLE_PASS)
