"""Compiles the engine's inner loops with numba, once for each installation."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """numba notices a change only in a function's own file, so call none from another file."""
    options = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    try:
        return cast(_Function, njit(function, cache=True, **options))
    except RuntimeError:  # neither the package's folder nor the user's can be written to
        return cast(_Function, njit(function, **options))


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait. Unless a program has set up logging, the line goes to standard error."""

    has_spoken = False

    def on_start(self, event: event.Event) -> None:
        is_ours = str(event.data["dispatcher"].__module__).startswith("bganalyze")
        if is_ours and not self.has_spoken:
            self.has_spoken = True
            message = "Compiling the engine for this machine, which takes some seconds."
            logging.getLogger("bganalyze").warning(message)

    def on_end(self, event: event.Event) -> None:
        """Nothing more needs saying."""


event.register("numba:compile", _Announcer())
