"""Faults of a record. (Bad play is a *mistake*, and belongs to the analysis.)"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bganalyze.errors import Code as Code
from bganalyze.errors import InputError
from bganalyze.errors import Severity as Severity
from bganalyze.rules.game import GameState

_CONTEXT = 60  # characters of a long line shown on each side of the mark


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1."""

    line: int
    column: int
    length: int = 1

    def text_in(self, lines: Sequence[str]) -> str:
        return lines[self.line - 1][self.column - 1 :][: self.length]

    def quote(self, line: str) -> tuple[str, str, str]:
        """What comes before the stretch in its line, the stretch itself, and what follows."""
        start, end = self.column - 1, self.column - 1 + min(self.length, _CONTEXT)
        # An SGF file may be one line with many diagnostics, so no more than is shown is copied.
        before = line[max(0, start - _CONTEXT - 1) : start]
        after = line[end : end + _CONTEXT + 1].rstrip()
        before = f"...{before[-_CONTEXT:]}" if len(before) > _CONTEXT else before
        after = f"{after[:_CONTEXT]}..." if len(after) > _CONTEXT else after
        return before.expandtabs(), line[start:end].expandtabs(), after.expandtabs()


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: Code
    severity: Severity
    message: str
    span: Span | None = None
    game: int | None = None
    move: int | None = None
    state: GameState | None = None  # the board that an illegal play was made on
    game_index: int | None = None  # places in the record, since two games can have one number
    entry_index: int | None = None

    def quote(self, lines: Sequence[str]) -> tuple[str, str, str] | None:
        """Its part of the file, if the file is text."""
        span = self.span
        return span.quote(lines[span.line - 1]) if span and span.line <= len(lines) else None

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.column if self.span else None


def found(code: Code, message: str, span: Span | None = None) -> Diagnostic:
    """A diagnostic at its code's usual severity."""
    return Diagnostic(code, code.severity, message, span)


class UnreadableError(InputError):
    """A file that holds no record at all. It becomes that file's one diagnostic."""

    def __init__(
        self, message: str, code: Code = Code.UNREADABLE_FILE, span: Span | None = None
    ) -> None:
        super().__init__(message)
        self.diagnostic = found(code, message, span)
