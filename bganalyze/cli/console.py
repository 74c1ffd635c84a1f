"""Results go to stdout. Problems go to stderr, and so does progress when someone is watching."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

from bganalyze.render.terminal import safe, styler_for


def write(text: str) -> None:
    print(text, end="", flush=True)


def write_all(pieces: Iterable[str]) -> None:
    for piece in pieces:
        write(piece)


def _tell(label: str, colour: str, message: str) -> None:
    for line in message.split("\n"):
        print(f"{styler_for(sys.stderr)(label, 'bold', colour)} {safe(line)}", file=sys.stderr)


def complain(message: str) -> None:
    _tell("error:", "red", message)


def warn(message: str) -> None:
    _tell("warning:", "yellow", message)


def inform(message: str) -> None:
    if sys.stderr.isatty():
        print(safe(message), file=sys.stderr)


def finish(has_failed: bool) -> NoReturn:
    raise typer.Exit(int(has_failed))


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[float | None], None]]:
    """Gives what moves a bar with the time left. None takes it away while results are printed."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = Progress(
        console=console, transient=True, redirect_stdout=False, speed_estimate_period=600
    )
    task = bar.add_task(label, total=total)

    def show(done: float | None) -> None:
        if done is None:
            bar.stop()
        else:
            bar.start()
            bar.update(task, completed=done)

    try:
        yield show
    finally:
        bar.stop()
