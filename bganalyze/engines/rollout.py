"""Sage's truncated rollouts: it plays a position on for a few turns, many times over."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from statistics import fmean, stdev
from typing import Any

import bgbot_cpp as sage
from bgsage.weights import default_weights

from bganalyze.engines.evaluator import Evaluator, Wrapper
from bganalyze.engines.sage import shared_sage
from bganalyze.engines.sage_terms import ascii_names, cube_owner, rule_terms, score_terms, to_board
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position

# Each batch of 36 games opens with every throw once, so the luck of the first roll cancels out.
# Sage's own standard error still counts that luck, and can be nine times too large. We take the
# spread between the batches instead.
_SEEDS, _GAMES_IN_A_BATCH = range(1, 11), 36
_TURNS_PLAYED = 7
_Batch = dict[str, Any]


class Rollouts(Wrapper):
    """Answers the questions that are asked to the depth `ROLLOUT`. Threads change no answer."""

    def __init__(
        self,
        inner: Evaluator,
        threads: int = 1,
        on_progress: Callable[[float], None] | None = None,
    ) -> None:
        super().__init__(inner)
        self._threads, self._on_progress = threads, on_progress
        self._batches_done, self._batches_due = 0, len(_SEEDS)

    @cached_property
    def _player(self) -> Any:
        """The settings of Sage's own `truncated2` level."""
        weights, two_ply = default_weights(), sage.TrialEvalConfig(ply=2)
        with ascii_names(weights.weight_paths_list) as names:
            player = sage.create_rollout(
                weights.strategy_type, names, weights.hidden_sizes_list,
                n_trials=_GAMES_IN_A_BATCH, n_threads=self._threads,
                truncation_depth=_TURNS_PLAYED, truncation_ply=2,
                decision_ply=2, late_ply=1, late_threshold=1, ultra_late_threshold=9999,
                cube=two_ply, cube_late=two_ply,
            )  # fmt: skip
        sage.rollout_set_bearoff_db(player, shared_sage().bearoff_database)
        return player

    def prepare(self, plays: Sequence[tuple[GameState, Position | None]], depth: Depth) -> None:
        if depth == ROLLOUT:
            self._batches_done, self._batches_due = 0, len(plays) * len(_SEEDS)
        else:
            super().prepare(plays, depth)

    def cube(self, state: GameState, depth: Depth) -> CubeEvaluation:
        if depth != ROLLOUT:
            return super().cube(state, depth)
        roll_out = partial(self._player.cube_decision, to_board(state.position))
        batches = list(self._batches(roll_out, state))
        no_double = [batch["equity_nd"] for batch in batches]
        # Sage gives the equity after a beaver where that is the best answer.
        take = [batch["equity_dt"] / (2 if batch["is_beaver"] else 1) for batch in batches]
        error = max(map(_standard_error, (no_double, take)))
        return CubeEvaluation(fmean(no_double), fmean(take), ROLLOUT, _chances(batches), error)

    def play(self, state: GameState, after: Position, depth: Depth) -> Candidate:
        if depth != ROLLOUT:
            return super().play(state, after, depth)
        if after.is_won:
            return super().play(state, after, ply(1))._replace(depth=ROLLOUT, standard_error=0.0)
        boards = to_board(after), to_board(state.position)
        batches = list(self._batches(partial(self._player.cubeful_evaluate_board, *boards), state))
        equities = [batch["cubeful_equity"] for batch in batches]
        error = _standard_error(equities)
        return Candidate(after, fmean(equities), 0.0, ROLLOUT, _chances(batches), error)

    def _batches(self, roll_out: Callable[..., _Batch], state: GameState) -> Iterator[_Batch]:
        terms = {"owner": cube_owner(state), **score_terms(state), **rule_terms(state)}
        limit = (state.rules.cube_limit or 0) * terms["cube_value"] // state.cube.value
        for seed in _SEEDS:
            self._player.set_seed(seed)
            yield roll_out(**terms, max_cube_value=limit)
            self._batches_done += 1
            if self._on_progress:
                self._on_progress(min(1, self._batches_done / self._batches_due))


def _standard_error(batches: Sequence[float]) -> float:
    return float(stdev(batches) / len(batches) ** 0.5)


def _chances(batches: Sequence[_Batch]) -> Chances:
    return Chances(*map(fmean, zip(*(batch["probs"] for batch in batches), strict=True)))
