"""What an engine is asked about a position. It is never told what a player did there."""

from collections.abc import Sequence
from typing import Protocol

from bganalyze.engines.evaluation import PlayEvaluation
from bganalyze.equity.values import Candidate, CubeEvaluation, Depth
from bganalyze.rules.dice import Dice
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

# The 36 throws in six sets, each of which shows every face equally often. A sample of the rolls is
# the first few sets. The doublets come last, because they cost the most for their weight.
ROLL_SETS: tuple[tuple[Dice, ...], ...] = (
    ((6, 1), (5, 2), (4, 3)),
    ((6, 4), (5, 3), (2, 1)),
    ((6, 2), (5, 4), (3, 1)),
    ((6, 5), (4, 1), (3, 2)),
    ((6, 3), (5, 1), (4, 2)),
    ((1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6)),
)


class Evaluator(Protocol):
    """An answer depends on its question alone, and names the depth that it really has."""

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        """The cube decision of a player who may double, and has not rolled."""

    def best_plays(
        self, state: GameState, depth: Depth, including: Position | None = None
    ) -> PlayEvaluation:
        """The best few plays of the state's dice, best first, and any one that is asked for."""

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        """One legal play, valued alone. Its loss is left at 0."""

    def sampled_cube(self, state: GameState, sets: int) -> CubeEvaluation:
        """The cube decision at 3-ply, which may be estimated from so many of the `ROLL_SETS`."""

    def sampled_play(self, state: GameState, after: Position, sets: int) -> Candidate:
        """One play at 3-ply, which may be estimated from so many sets of the opponent's rolls."""

    def luck(self, state: GameState, depth: Depth) -> float:
        """How much better the state's dice are than the average roll."""

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        """A hint that these states of one game come next, for an engine that works in batches."""


class Wrapper:
    """An evaluator that passes every question on. A subclass answers those that it can."""

    def __init__(self, inner: Evaluator) -> None:
        self.inner = inner

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        return self.inner.cube(state, depth)

    def best_plays(
        self, state: GameState, depth: Depth, including: Position | None = None
    ) -> PlayEvaluation:
        return self.inner.best_plays(state, depth, including)

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        return self.inner.play(state, after, depth)

    def sampled_cube(self, state: GameState, sets: int) -> CubeEvaluation:
        return self.inner.sampled_cube(state, sets)

    def sampled_play(self, state: GameState, after: Position, sets: int) -> Candidate:
        return self.inner.sampled_play(state, after, sets)

    def luck(self, state: GameState, depth: Depth) -> float:
        return self.inner.luck(state, depth)

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        self.inner.prepare(plays, depth)
