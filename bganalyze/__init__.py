"""Validate, score and rate backgammon matches.

The names in `__all__` are the public API. Every module below this one is private.
"""

# ruff: noqa: F405

from importlib import import_module
from typing import TYPE_CHECKING

from bganalyze.rules import game as _game
from bganalyze.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from bganalyze.api import *  # noqa: F403

__all__ = [
    "Action", "AmbiguousPlayError", "Cube", "CubeAction", "Decision", "Diagnostic", "EngineError",
    "Game", "GameState", "IllegalActionError", "InputError", "InvalidValueError", "Match",
    "MatchState", "Move", "Outcome", "Play", "PositionAnalysis", "Rating", "Reading", "Resign",
    "Review", "Roll", "Rules", "__version__", "analyze", "build_match", "evaluate", "read",
    "read_content", "tables", "write",
]  # fmt: skip


class _StateNotation:
    """Gives a `GameState` its text and pictures. Each is loaded on first use."""

    def action(self, text: str, seat: int) -> _game.Action:
        from bganalyze.formats.notation import read_action

        return read_action(text, seat)

    def svg(self, state: _game.GameState, players: tuple[str, str]) -> str:
        from bganalyze.render.pages.picture import board_file

        return board_file(state, players)

    def board(self, state: _game.GameState) -> str:
        from bganalyze.render.board import plain_board

        return plain_board(state)


_game.GameState.notation = _StateNotation()


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line does not pay for what it does not need.
    if name not in __all__:
        raise AttributeError(f"module 'bganalyze' has no attribute {name!r}")
    return getattr(import_module("bganalyze.api"), name)


def __dir__() -> list[str]:
    return list(__all__)
