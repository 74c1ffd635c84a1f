"""Gathers the commands, and turns whatever stops one into a message and an exit code."""

import io
import os
import re
import signal
import sys
from collections.abc import Iterable
from glob import glob
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand

from bganalyze.cli.console import complain
from bganalyze.cli.options import flag
from bganalyze.errors import InputError
from bganalyze.version import VERSION

_COULD_NOT_RUN, _INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 2, 130, 141, 143
# `check` is the class `CheckCommand` in check.py, and so on. --help lists them in this order.
_COMMANDS = (
    "check", "score", "report", "analyze", "find", "fix", "standings", "record", "convert", "show",
    "samples", "cache",
)  # fmt: skip


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"bganalyze {VERSION}")
        raise typer.Exit


def _options(
    version: bool = flag("--version", "Show the version.", callback=_print_version, is_eager=True),
) -> None:
    """Validate, score, rate, repair and convert backgammon match records."""


class _Command(TyperCommand):
    def invoke(self, ctx: Any) -> None:
        """Typer makes the command from its options, and then it is run."""
        try:
            try:
                ctx.invoke(super().invoke(ctx).run)
            finally:
                sys.stdout.flush()
        except InputError as error:
            complain(str(error))
            raise typer.Exit(_COULD_NOT_RUN) from None
        except KeyboardInterrupt:
            complain("interrupted")
            raise typer.Exit(_INTERRUPTED) from None
        except OSError as error:
            # Python flushes again as it exits, which would fail in the same way.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                raise typer.Exit(_PIPE_CLOSED) from None
            complain(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
            raise typer.Exit(_COULD_NOT_RUN) from None


def build_app(commands: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="bganalyze",
        callback=_options,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in commands:
        module = import_module(f"bganalyze.cli.{name}")
        app.command(name, cls=_Command)(getattr(module, f"{name.title()}Command"))
    return app


def _expanded(argument: str) -> list[str]:
    """Windows shells leave `*.mat` to the program. Brackets there are part of a file's name."""
    path = os.path.expanduser(argument)  # noqa: PTH111 (a Path would respell other arguments)
    pattern = path.replace("[", "[[]")
    found = glob(pattern, recursive=True) if "*" in path or "?" in path else []  # noqa: PTH207
    return sorted(found) or [path]


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # An XGID without its prefix mostly starts with a dash, and would be taken for an option.
    arguments = [re.sub(r"^(?=-[-a-pA-P]{25}:)", "XGID=", each) for each in sys.argv[1:]]
    if sys.platform == "win32":
        arguments = [path for argument in arguments for path in _expanded(argument)]
    # Exiting by an exception lets an engine be stopped, and its files be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    # Loading a command and its options takes time, so only the one that is named is loaded.
    app = build_app([name for name in sys.argv[1:2] if name in _COMMANDS] or _COMMANDS)
    app(arguments, prog_name="bganalyze")
