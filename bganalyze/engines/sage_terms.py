"""Our positions, scores and file names, as Sage's extension module takes them."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from typing import Any

import bgbot_cpp as sage

from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR, CHECKERS, Position

_changing_folder = threading.Lock()


def to_board(position: Position) -> list[int]:
    """Sage's board: the opponent's bar, points 1-24 with the mover positive, the mover's bar."""
    mover, opponent = position
    points = [own - theirs for own, theirs in zip(mover[1:BAR], opponent[24:0:-1], strict=True)]
    return [opponent[BAR], *points, mover[BAR]]


def to_position(board: Sequence[int]) -> Position:
    mover = [count if count > 0 else 0 for count in board[1:]]
    opponent = [-count if count < 0 else 0 for count in board[24:0:-1]] + [board[0]]
    return Position(
        bytes([CHECKERS - sum(mover), *mover]), bytes([CHECKERS - sum(opponent), *opponent])
    )


def cube_owner(state: GameState) -> Any:
    owner = state.cube.owner
    if owner is None:
        return sage.CubeOwner.CENTERED
    return sage.CubeOwner.PLAYER if owner == state.seat else sage.CubeOwner.OPPONENT


def score_terms(state: GameState) -> dict[str, Any]:
    away, opponent_away = state.away
    return {
        "cube_value": 1 if state.rules.is_money else min(state.cube.value, 64),
        "away1": away,
        "away2": opponent_away,
        "is_crawford": state.crawford,
    }


def rule_terms(state: GameState) -> dict[str, bool]:
    rules = state.rules
    return {"jacoby": rules.is_money and rules.jacoby, "beaver": state.rules.allows_beavers}


@contextmanager
def ascii_names(paths: Sequence[str]) -> Iterator[Sequence[str]]:
    """Names by which Sage can open its files. It passes UTF-8 to C++, which Windows reads in the
    local code page, so under a folder such as C:\\Users\\José we open them from close by."""
    if all(path.isascii() for path in paths):
        yield paths
        return
    folder = os.path.commonpath(paths)
    with _changing_folder, chdir(folder):
        yield [os.path.relpath(path, folder) for path in paths]
