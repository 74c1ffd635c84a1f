"""Validate, score and rate backgammon matches.

The names in `__all__` are the public API. Every module below this one is private.
"""

# ruff: noqa: F405

from importlib import import_module
from typing import TYPE_CHECKING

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


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line does not pay for what it does not need.
    if name not in __all__:
        raise AttributeError(f"module 'bganalyze' has no attribute {name!r}")
    return getattr(import_module("bganalyze.api"), name)


def __dir__() -> list[str]:
    return list(__all__)
