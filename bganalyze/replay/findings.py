"""Collects a game's diagnostics, and honours the comments that let an irregularity stand."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bganalyze.diagnostics import Code, Diagnostic, Severity, Span
from bganalyze.record import STANDS, Entry, GameRecord, Record, ResultEntry, RollEntry, SetupEntry
from bganalyze.replay.match import seat_name
from bganalyze.rules.cube import LEFT, Seat
from bganalyze.rules.game import GameState

_RULING = re.compile(rf"{STANDS}\s*($|[:,.;(-])", re.IGNORECASE)
_PLACE = re.compile(r"game (\d{1,4}),? move (\d{1,4})", re.IGNORECASE)
_ILLEGAL = re.compile(r"(?<!\bno )(?<!\bnot )(?<!\bnot an )illegal", re.IGNORECASE)
SCORE_LINE = -1  # the index of the "entry" before the first


def boxed_rulings(record: Record) -> dict[int, set[int]]:
    """The rows, by game number, that a boxed "Game 2, Move 9: illegal play" declares."""
    remarks = record.comments + [comment.text for game in record.games for comment in game.comments]
    rows: dict[int, set[int]] = {}
    for is_box, lines in groupby(remarks, lambda remark: remark.startswith("|")):
        # A box breaks its sentences over lines, and may hold a remark on each of several moves.
        before, *parts = _PLACE.split(" ".join(lines).replace("|", " ") if is_box else "")
        for game, row, remark in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if _ILLEGAL.search(before + remark if len(parts) == 3 else remark):
                rows.setdefault(int(game), set()).add(int(row))
    return rows


def _entries_in_rows(entries: Sequence[Entry], rows: set[int]) -> Iterator[int]:
    row = 0
    for index, entry in enumerate(entries):
        if not isinstance(entry, SetupEntry):
            row += entry.seat == LEFT or row == 0
            if row in rows and isinstance(entry, RollEntry):
                yield index


def standing_entries(game: GameRecord, boxed_rows: set[int]) -> set[int]:
    """A `stands` comment covers the row above it: the last entry of each player."""
    covered = set(_entries_in_rows(game.entries, boxed_rows)) if boxed_rows else set()
    for after, text in game.comments:
        if _RULING.match(text):
            covered.add(after - 1)
            if after > 1 and _share_a_row(game.entries[after - 2], game.entries[after - 1]):
                covered.add(after - 2)
    return covered


def _share_a_row(first: Entry, second: Entry) -> bool:
    if isinstance(first, SetupEntry) or isinstance(second, SetupEntry):
        return False
    is_beside = bool(first.span and second.span and first.span.line == second.span.line)
    return is_beside or (first.seat == LEFT != second.seat and not isinstance(second, ResultEntry))


class Findings:
    """The diagnostics of one game. The replayer keeps `entry` and `move` at the place it reads."""

    def __init__(self, game: GameRecord, players: tuple[str, str], standing: set[int]) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.entry = SCORE_LINE
        self.move: int | None = None
        self._game = game
        self._players = players
        self._standing = standing

    def name(self, seat: Seat) -> str:
        return seat_name(self._players, seat)

    def stands(self, code: Code) -> bool:
        return code.can_stand and self.entry in self._standing

    def report(
        self,
        code: Code,
        message: str,
        span: Span | None = None,
        board: GameState | None = None,
        may_stand: bool = True,
    ) -> None:
        severity = code.severity
        if may_stand and self.stands(code):
            severity, message = Severity.WARNING, f"{message} (it stands, by the comment)"
        span = span or self._span()
        number = self._game.number
        self.diagnostics.append(Diagnostic(code, severity, message, span, number, self.move, board))

    def _span(self) -> Span | None:
        if self.entry == SCORE_LINE:
            return self._game.score_span or self._game.span
        return self._game.entries[self.entry].span

    @property
    def faulty_moves(self) -> set[int]:
        return {found.move for found in self.diagnostics if found.is_error and found.move}

    @property
    def errors(self) -> int:
        return sum(diagnostic.is_error for diagnostic in self.diagnostics)
