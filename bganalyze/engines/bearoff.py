"""Answers exactly wherever a race is so near its end that every continuation can be counted."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from bganalyze.engines.bearoff_table import BearoffTable
from bganalyze.engines.evaluation import SAME_EQUITY, PlayEvaluation
from bganalyze.engines.evaluator import Evaluator, Wrapper
from bganalyze.equity.values import EXACT, Candidate, CubeEvaluation, Depth
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import OFF, Position, rearmost

# Counts, and no clock, bound the work, so every machine gives the same answer. Six checkers on the
# four-point can lead to 210 positions, and seven to 330.
_MOST_FOR_A_SIDE, _MOST_PAIRS = 330, 210 * 210
_LAST_POINT_SAFE_FROM_BACKGAMMON = 18


@lru_cache(maxsize=1024)
def positions_below(side: bytes) -> int:
    """How many sides can follow from this one at the most: those with no checker further back."""
    ways_to_place = [1]  # by how many checkers stand on the points counted so far, highest first
    for most in accumulate(side[:OFF:-1]):
        ways_to_place = list(accumulate(ways_to_place + [0] * (most + 1 - len(ways_to_place))))
    return sum(ways_to_place)


def is_solvable(position: Position) -> bool:
    if position.has_contact or max(map(rearmost, position)) > _LAST_POINT_SAFE_FROM_BACKGAMMON:
        return False
    mover, opponent = map(positions_below, position)
    return max(mover, opponent) <= _MOST_FOR_A_SIDE and mover * opponent <= _MOST_PAIRS


class ExactBearoffs(Wrapper):
    def __init__(self, inner: Evaluator) -> None:
        super().__init__(inner)
        self._table: BearoffTable | None = None

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        if not (table := self._table_for(state)):
            return super().cube(state, depth)
        _, chances = table.before_cube(state)
        return CubeEvaluation(table.no_double(state), table.double_take(state), EXACT, chances)

    def best_plays(
        self, state: GameState, depth: Depth, including: Position | None = None
    ) -> PlayEvaluation:
        if not state.dice or not is_solvable(state.position):
            return super().best_plays(state, depth, including)
        plays = [self.play(state, each, depth) for each in legal_plays(state.position, state.dice)]
        # Where the result is settled, the play that a person would make comes first.
        plays.sort(key=lambda play: (-play.equity, -play.after.mover[OFF]))
        ranked = tuple(play._replace(loss=plays[0].equity - play.equity) for play in plays)
        return PlayEvaluation(ranked, ranked[-1].loss >= SAME_EQUITY)

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        if not (table := self._table_for(state)):
            return super().play(state, after, depth)
        equity, chances = table.before_cube(state.after_play(after))
        return Candidate(after, -equity, 0.0, EXACT, chances.flipped())

    def luck(self, state: GameState, depth: Depth) -> float:
        if not (table := self._table_for(state)):
            return super().luck(state, depth)
        return self.best_plays(state, depth).candidates[0].equity - table.no_double(state)

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        if unsolved := [each for each in plays if not is_solvable(each[0].position)]:
            super().prepare(unsolved, depth)

    def _table_for(self, state: GameState) -> BearoffTable | None:
        """One table serves the rest of its game."""
        if not is_solvable(state.position):
            return None
        if not (self._table and self._table.covers(state)):
            self._table = BearoffTable(state)
        return self._table
