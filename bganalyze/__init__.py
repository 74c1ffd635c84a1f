"""Validate, score and rate backgammon matches.

The names in `__all__` are the public API. Every module below this one is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bganalyze.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from bganalyze.api import (
        Decision,
        Diagnostic,
        Game,
        InputError,
        Match,
        Rating,
        Reading,
        Review,
        analyze,
        read,
        read_content,
        tables,
    )

__all__ = [
    "Decision", "Diagnostic", "Game", "InputError", "Match", "Rating", "Reading", "Review",
    "__version__", "analyze", "read", "read_content", "tables",
]  # fmt: skip


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line does not pay for what it does not need.
    if name not in __all__:
        raise AttributeError(f"module 'bganalyze' has no attribute {name!r}")
    return getattr(import_module("bganalyze.api"), name)
