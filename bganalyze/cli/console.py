"""Results go to stdout. Problems go to stderr, and so does progress when someone is watching."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

from bganalyze.render.terminal import safe, styler_for


def write(text: str) -> None:
    if text:
        sys.stdout.write(text)
        sys.stdout.flush()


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


class ProgressBar:
    """A progress bar with the time left. It steps aside while results are printed."""

    def __init__(self, label: str, total: int) -> None:
        self._move: Callable[[float], None] | None = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            self._progress = Progress(
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                speed_estimate_period=600,
            )
            task = self._progress.add_task(label, total=total)
            self._move = lambda done: self._progress.update(task, completed=done)

    def move_to(self, done: float) -> None:
        if self._move:
            self._progress.start()
            self._move(done)

    def hide(self) -> None:
        if self._move:
            self._progress.stop()


@contextmanager
def progress(label: str, total: int) -> Iterator[ProgressBar]:
    bar = ProgressBar(label, total)
    try:
        yield bar
    finally:
        bar.hide()
