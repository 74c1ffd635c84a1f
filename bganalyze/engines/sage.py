"""Open Sage (bgsage), through its extension module.

Its public analyzer deepens every legal play and reloads the weights for each cube decision, which
is some thirty times too slow for a batch. Contract tests hold these calls to its answers.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import bgbot_cpp as sage
from bgsage.weights import bearoff_db_path, default_weights

from bganalyze.engines.evaluation import SAME_EQUITY, PlayEvaluation
from bganalyze.engines.lookahead import Lookahead
from bganalyze.engines.sage_terms import (
    ascii_names,
    cube_owner,
    rule_terms,
    score_terms,
    to_board,
    to_position,
)
from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import (
    Candidate,
    Chances,
    CubeEvaluation,
    Depth,
    ply,
)
from bganalyze.errors import InputError
from bganalyze.rules.cube import other
from bganalyze.rules.dice import ROLLS, Dice, high_first, ways
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import Position

# One legal play as Sage ranks it: its board, equity and probs.
_SagePlay = dict[str, Any]
_PLAYS_LOOKED_AT = 10


def _is_cubeless(state: GameState) -> bool:
    """Sage knows no cube limit, so a money game that has reached one is rated without the cube."""
    return state.rules.is_money and state.rules.is_at_limit(state.cube)


def _cubeless_equity(chances: Chances) -> float:
    win, gammon, backgammon, lose_gammon, lose_backgammon = chances
    return 2 * win - 1 + gammon + backgammon - lose_gammon - lose_backgammon


def _only_legal(position: Position, dice: Dice, plays: list[_SagePlay]) -> list[_SagePlay]:
    """Sage misses no legal play, but lets a last checker come off with one die when the rules
    ask for both, and so spares a blot that must be hit on the way. Both plays win the same game,
    so Sage's own search is not misled."""
    if sum(position.mover[1:]) > 1:
        return plays
    legal = legal_plays(position, dice)
    return [play for play in plays if to_position(play["board"]) in legal]


def _candidate(play: _SagePlay) -> Candidate:
    return Candidate(
        to_position(play["board"]), play["equity"], 0.0, ply(1), Chances(*play["probs"])
    )


def _cannot_load(what: str) -> InputError:
    return InputError(f"Sage cannot load {what}. Install bgsage again, or use `--engine gnubg`")


class Sage:
    def __init__(self) -> None:
        weights, database = default_weights(), bearoff_db_path()
        if database is None:
            raise _cannot_load("its bear-off database, which is missing")
        self.bearoff_database = sage.BearoffDB()
        with ascii_names([database, *weights.weight_paths_list]) as (name, *names):
            if not self.bearoff_database.load(name):
                raise _cannot_load(f"its bear-off database, {database}")
            try:
                nets = sage.create_strategy(weights.strategy_type, names, weights.hidden_sizes_list)
            except RuntimeError as error:
                raise _cannot_load(f"its neural nets ({error})") from None
        self._net = sage.BearoffStrategy(nets, self.bearoff_database)
        self._lookahead = Lookahead(self)
        self._ranking = lru_cache(maxsize=4)(lambda state, roll: self.ranked(state, [roll])[0])

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        before = state._replace(dice=None)
        if depth.plies == 2:
            return self._lookahead.two_ply(before, state.position)
        take, chances = self.double_take(before, depth.plies)
        return CubeEvaluation(self._no_double(before, depth.plies), take, depth, chances)

    def best_plays(
        self, state: GameState, depth: Depth, including: Position | None = None
    ) -> PlayEvaluation:
        plays, wanted = self._plays(state), including and to_board(including)
        found = [
            _candidate(play)
            if depth.plies == 1
            else self.play(state, to_position(play["board"]), depth)
            for rank, play in enumerate(plays)
            if rank < _PLAYS_LOOKED_AT or play["board"] == wanted
        ]
        found.sort(key=lambda play: -play.equity)
        ranked = tuple(play._replace(loss=found[0].equity - play.equity) for play in found)
        return PlayEvaluation(ranked, plays[0]["equity"] - plays[-1]["equity"] >= SAME_EQUITY)

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        if depth.plies == 1:
            board = to_board(after)
            return next(_candidate(play) for play in self._plays(state) if play["board"] == board)
        equity, chances = self.after_play(state, after, depth.plies)
        return Candidate(after, equity, 0.0, depth, chances)

    def sampled_cube(self, state: GameState, sets: int) -> CubeEvaluation:
        return self._lookahead.sampled_cube(state, sets)

    def sampled_play(self, state: GameState, after: Position, sets: int) -> Candidate:
        return self._lookahead.sampled_play(state, after, sets)

    def luck(self, state: GameState, depth: Depth) -> float:
        """Always at 1-ply, where the average roll comes free with the position's 2-ply value."""
        return self._lookahead.luck(state)

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        """Sage gains nothing from a batch."""

    def equities(self, state: GameState, dice: Dice) -> dict[Position, float]:
        """Every legal play at 1-ply, best first."""
        [plays] = self.ranked(state, [dice])
        return {to_position(play["board"]): play["equity"] for play in plays}

    def best_play(self, state: GameState, roll: Dice) -> Position:
        return to_position(self._ranking(state, roll)[0]["board"])

    def _plays(self, state: GameState) -> list[_SagePlay]:
        assert state.dice
        return self._ranking(state._replace(dice=None), high_first(state.dice))

    def _no_double(self, state: GameState, plies: int) -> float:
        if plies == 1:
            return self.before_roll(state, 1)[0]
        # Sage's search values only the better cube action, so roll on by hand.
        plays = ((roll, self.best_play(state, roll)) for roll in ROLLS)
        return sum(ways(roll) * self.after_play(state, p, plies - 1)[0] for roll, p in plays) / 36

    def ranked(self, state: GameState, rolls: Sequence[Dice]) -> list[list[_SagePlay]]:
        """For each roll, its legal plays at 1-ply, best first."""
        job = {"board": to_board(state.position), "cube_owner": cube_owner(state)}
        job |= score_terms(state)
        jobs = [{**job, "die1": high, "die2": low} for high, low in rolls]
        results = sage.batch_checker_play(jobs, self._net, n_threads=1, **rule_terms(state))
        rankings = [
            _only_legal(state.position, roll, result["moves"])
            for roll, result in zip(rolls, results, strict=True)
        ]
        if _is_cubeless(state):
            for plays in rankings:
                for play in plays:
                    play["equity"] = play["cubeless_equity"]
                plays.sort(key=lambda play: -play["equity"])
        return rankings

    def before_roll(
        self, state: GameState, plies: int, root: Position | None = None
    ) -> tuple[float, Chances]:
        """The mover's equity with the best cube action. `root` chooses among Sage's nets."""
        result = sage.cubeful_probs_and_equity_nply(
            to_board(state.position),
            cube_owner(state),
            self._net,
            plies,
            bearoff_db=self.bearoff_database,
            root_board=to_board(root or state.position),
            **score_terms(state),
            **rule_terms(state),
        )
        chances = Chances(*result["probs"])
        return (_cubeless_equity(chances) if _is_cubeless(state) else result["equity"]), chances

    def after_play(self, state: GameState, after: Position, plies: int) -> tuple[float, Chances]:
        reply = state._replace(position=after.flipped(), seat=other(state.seat))
        equity, chances = self.before_roll(reply, plies, root=state.position)
        return -equity, chances.flipped()

    def take_from_chances(
        self, state: GameState, chances: Chances, is_cube_dead: bool = False
    ) -> float:
        """The equity of a double and take by Janowski's formula, with no search."""
        position = state.position
        efficiency = sage.cube_efficiency(chances, not position.has_contact, *position.pips)
        found = sage.cube_decision_1ply(
            chances,
            owner=cube_owner(state),
            cube_x=0 if is_cube_dead else efficiency,
            **score_terms(state),
        )
        return float(found.equity_dt)

    def double_take(
        self, state: GameState, plies: int, root: Position | None = None
    ) -> tuple[float, Chances]:
        taken = state._replace(cube=state.cube.taken_by(other(state.seat)))
        equity, chances = self.before_roll(taken, plies, root)
        return equity_scale(state).equity(equity_scale(taken).value(equity)), chances


@cache
def shared_sage() -> Sage:
    """The weights take a tenth of a second to load, so a process loads them once."""
    return Sage()
