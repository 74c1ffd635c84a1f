"""Open Sage (bgsage), an optional engine, through its public analyzer."""

import platform
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from typing import Any

from llvmlite.binding import get_host_cpu_features

from bganalyze.engine.evaluation import (
    Evaluation,
    Level,
    PlayEvaluation,
    Turn,
    at_one_depth,
    play_evaluation,
    worth_a_rollout,
)
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.errors import EngineError
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import BAR, Position

_LEVELS = {Level.QUICK: "2ply", Level.STANDARD: "3ply", Level.DEEP: "4ply", Level.ROLLOUT: "3ply"}
_ROLLOUT = "truncated2"


def version() -> str:
    try:
        found = metadata.version("bgsage")
    except metadata.PackageNotFoundError:
        advice = 'Run `pip install ".[sage]"` in a clone of bganalyze'
        raise EngineError(f"Sage is not installed. {advice}, or leave out --engine") from None
    # Asking Sage itself would kill the process.
    if platform.machine().lower() in ("x86_64", "amd64") and not get_host_cpu_features()["avx2"]:
        raise EngineError("Sage needs a processor with AVX2. Leave out --engine")
    return found


def evaluate(turns: Sequence[Turn], level: Level) -> list[Evaluation]:
    return [_evaluate(turn, level) for turn in turns]


def _evaluate(turn: Turn, level: Level) -> Evaluation:
    state = turn.state
    cube = _cube(state, _LEVELS[level]) if turn.has_cube_decision else None
    play = _plays(turn, _LEVELS[level]) if turn.ranks_plays else None
    if level is Level.ROLLOUT:
        wants_cube, wants_play = worth_a_rollout(turn, Evaluation(cube, play))
        cube = _cube(state, _ROLLOUT) if wants_cube else cube
        play = _plays(turn, _ROLLOUT) if wants_play else play
    return Evaluation(cube, play, _luck(state) if state.dice else None)


@cache
def _analyzer(level: str) -> Any:
    from bgsage import BgBotAnalyzer

    return BgBotAnalyzer(eval_level=level, parallel_threads=1)


def _cube(state: GameState, level: str) -> CubeEvaluation:
    found = _analyzer(level).cube_action(to_board(state.position), **_terms(state))
    take = found.equity_dt / (2 if found.is_beaver else 1)
    chances, error = Chances(*found.probs.to_list()), found.equity_dt_se
    return CubeEvaluation(found.equity_nd, take, _depth(found.eval_level), chances, error)


def _plays(turn: Turn, level: str) -> PlayEvaluation:
    position, dice = turn.state.position, turn.state.dice
    assert dice
    # Sage can leave a die unplayed as the last checker comes off, so only legal plays are kept.
    legal = {tuple(to_board(after)): after for after in legal_plays(position, dice)}
    forced = [to_board(turn.played)] if turn.played else None
    found = _analyzer(level).checker_play(
        to_board(position), *dice, force_boards=forced, **_terms(turn.state)
    )
    moves = [move for move in found.moves if tuple(move.board) in legal]
    plays = [
        Candidate(
            legal[tuple(move.board)],
            move.equity,
            max(moves[0].equity - move.equity, 0.0),
            _depth(move.eval_level),
            Chances(*move.probs.to_list()),
            move.std_error,
        )
        for move in moves
    ]
    spread = max((play.loss for play in plays), default=0.0)
    return at_one_depth(play_evaluation(plays, turn.played, spread), turn.played)


def _luck(state: GameState) -> float:
    from bgsage import roll_luck

    assert state.dice
    board, terms = to_board(state.position), _terms(state)
    rolls = _analyzer("2ply").cube_action(board, incl_2ply_details=True, **terms)
    return float(roll_luck(rolls, *state.dice, is_opening_roll=state.is_opening).luck)


def _depth(label: str) -> Depth:
    return ply(int(label[0])) if label[0].isdigit() else ROLLOUT


def to_board(position: Position) -> list[int]:
    """Sage's board: the opponent's bar, points 1-24 with the mover positive, the mover's bar."""
    mover, opponent = position
    points = [own - theirs for own, theirs in zip(mover[1:BAR], opponent[24:0:-1], strict=True)]
    return [opponent[BAR], *points, mover[BAR]]


def _terms(state: GameState) -> dict[str, Any]:
    rules, (value, owner) = state.rules, state.cube
    holder = "centered" if owner is None else "player" if owner == state.seat else "opponent"
    return {
        "cube_value": 1 if rules.is_money else min(value, 64),
        "cube_owner": holder,
        "away1": state.away[0],
        "away2": state.away[1],
        "is_crawford": state.crawford,
        "jacoby": rules.is_money and rules.jacoby,
        "beaver": rules.allows_beavers,
    }
