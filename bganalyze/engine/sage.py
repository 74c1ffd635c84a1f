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
    cube_lead,
    play_evaluation,
    worth_a_rollout,
)
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, Depth, ply
from bganalyze.errors import EngineError
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays
from bganalyze.rules.position import BAR, Position

# It deepens every legal play, which is slow. So only a choice that seems wrong, or close, at
# 2-ply gets the level's own depth.
_LEVELS = {Level.STANDARD: "3ply", Level.DEEP: "4ply", Level.ROLLOUT: "3ply"}
_PLAIN_LEAD = 0.02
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
    first_look = _analyzer("2ply").cube_action(
        to_board(state.position), incl_2ply_details=True, **_terms(state)
    )
    cube = _as_cube(first_look) if turn.has_cube_decision else None
    play = _plays(turn, "2ply") if turn.ranks_plays else None
    if level in _LEVELS:
        is_open = turn.is_study and not (turn.played or turn.doubled)
        if cube and (is_open or cube_lead(turn, cube) < _PLAIN_LEAD):
            cube = _cube(state, _LEVELS[level])
        if play and play.is_choice and (is_open or play.loss_of(turn.played)):
            play = _plays(turn, _LEVELS[level])
    if level is Level.ROLLOUT:
        wants_cube, wants_play = worth_a_rollout(turn, Evaluation(cube, play))
        cube = _cube(state, _ROLLOUT) if wants_cube else cube
        play = _plays(turn, _ROLLOUT) if wants_play else play
    return Evaluation(cube, play, _luck(state, first_look) if state.dice else None)


@cache
def _analyzer(level: str) -> Any:
    from bgsage import BgBotAnalyzer

    return BgBotAnalyzer(eval_level=level, parallel_threads=1)


def _cube(state: GameState, level: str) -> CubeEvaluation:
    return _as_cube(_analyzer(level).cube_action(to_board(state.position), **_terms(state)))


def _as_cube(found: Any) -> CubeEvaluation:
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


def _luck(state: GameState, rolls: Any) -> float:
    from bgsage import roll_luck

    assert state.dice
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
