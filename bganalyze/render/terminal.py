"""Text for a terminal: colour, and users' text made harmless."""

import os
import re
import shutil
import sys
from typing import NamedTuple, TextIO

# Control characters, the marks that reorder a line, and what XML cannot hold.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def safe(text: str) -> str:
    """Characters that could command a terminal or break a document are spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def width(text: str) -> int:
    """The columns that text takes up."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # rich is slow to load, and plain text needs none of it

    return cell_len(text)


class Styler(NamedTuple):
    """Colours text, if colour is on. A file or a pipe has room for any number of `columns`."""

    is_on: bool = False
    columns: int = sys.maxsize

    def __call__(self, text: str, *styles: str) -> str:
        if not self.is_on or not text or not styles:
            return text
        from rich.style import Style

        return Style.parse(" ".join(styles)).render(text)


def styler_for(stream: TextIO) -> Styler:
    is_capable = stream.isatty() and os.environ.get("TERM") != "dumb"
    is_on = (is_capable or bool(os.environ.get("FORCE_COLOR"))) and not os.environ.get("NO_COLOR")
    return Styler(is_on, shutil.get_terminal_size().columns) if stream.isatty() else Styler(is_on)


def indented(text: str, spaces: int) -> str:
    return "\n".join(" " * spaces + line if line else "" for line in text.split("\n"))
