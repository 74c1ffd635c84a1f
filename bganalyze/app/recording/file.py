"""The file that a match is typed into."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from stat import S_IWUSR

from bganalyze.app.convert import why_unfaithful
from bganalyze.app.matches import Reading
from bganalyze.app.recording.lines import lines_of
from bganalyze.app.recording.sheet import Sheet
from bganalyze.errors import InputError, OutputError
from bganalyze.formats.registry import FORMATS, format_in, write_records
from bganalyze.formats.sources import Source, read_file
from bganalyze.record import GameRecord, Record, ResignationEntry
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.match import Match
from bganalyze.rules.cube import SEATS
from bganalyze.rules.plays import Notation
from bganalyze.runtime.saving import back_up, save

# Lines that an edit has left without a place are kept in the file, as remarks that start so.
_WAITING = "waiting to be entered: "


class MatchFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.backup: Path | None = None
        suffix = path.suffix.lower()
        format = next((f for f in FORMATS if suffix in (f".{f.name}", *f.suffixes)), None)
        if str(path) == "-" or suffix == ".zip" or (format and not format.write):
            raise InputError(f"{path} cannot be written; name a .mat, .sgf or .json file")
        if path.exists() and not path.is_file():
            raise OutputError(f"cannot write {path}: it is not an ordinary file")
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & S_IWUSR):
            raise OutputError(f"cannot write {path}: it is read-only")
        self._format = format.name if format else "mat"
        self._data = self._on_disk()
        # The same match as we write it. Where that differs, saving could lose some of the file.
        self._rewritten = self._data

    def _on_disk(self) -> bytes:
        return read_file(str(self.path)) if os.path.lexists(self.path) else b""

    def resume(self) -> tuple[Sheet, tuple[str, ...]] | None:
        """The match in the file and the lines that wait. None if there is no match yet."""
        if not self._data.strip():
            return None
        try:
            return self._resumed(Reading().matches(Source(str(self.path), self._data)))
        except InputError as error:
            raise InputError(
                f"{self.path} cannot be resumed, and is left as it is: {error}"
            ) from None

    def _resumed(self, matches: Sequence[Match]) -> tuple[Sheet, tuple[str, ...]]:
        match, *others = matches
        if others:
            raise InputError("it holds more than one match")
        for error in match.errors:
            raise InputError(f"line {error.line}: {error.message}" if error.line else error.message)
        if (format := format_in(self._data).name) != self._format:
            raise InputError(f"it holds {format}, but would be saved as {self._format}")
        if match.record.has_analysis:
            raise InputError("the analysis that is stored in it would be lost")
        record = canonical_record(match)
        waiting = tuple(c.removeprefix(_WAITING) for c in record.comments if c.startswith(_WAITING))
        left, right = (match.players[seat] or f"Player {seat + 1}" for seat in SEATS)
        heading = replace(
            record,
            players=(left, right),
            games=[],
            comments=[each for each in record.comments if not each.startswith(_WAITING)],
        )
        if match.winner is not None and match.rules.winner(match.score) is None:
            for entry in record.games[-1].entries:  # a forfeit
                if isinstance(entry, ResignationEntry):
                    entry.ends_match = True
        sheet = _reopened(heading, record.games)
        if reason := why_unfaithful(self._written(sheet, ()), [match.score]):
            raise InputError(f"once saved, {reason}")
        self._rewritten = self._written(sheet, waiting)
        return sheet, waiting

    def _written(self, sheet: Sheet, waiting: Sequence[str]) -> bytes:
        comments = [*sheet.heading.comments, *(_WAITING + line for line in waiting)]
        record = replace(sheet.heading, games=sheet.games, comments=comments)
        return write_records([record], self._format, Notation.STANDARD).encode(errors="replace")

    def save(self, sheet: Sheet, waiting: Sequence[str]) -> None:
        if self._on_disk() != self._data:
            raise OutputError(f"another program has changed {self.path}, so it is left as it is")
        data = self._written(sheet, waiting)
        if data == self._rewritten:
            return
        if self._data != self._rewritten:
            self.backup = back_up(self.path, self._data)
        save(self.path, data, overwrite=True)
        self._data = self._rewritten = data


def _reopened(heading: Record, games: Sequence[GameRecord]) -> Sheet:
    if not games or games[-1].result:
        return Sheet.starting(heading, games)
    sheet = Sheet.starting(heading, games[:-1], games[-1])
    for line in lines_of(games[-1], heading):
        sheet = sheet.entered(line.text, is_watched=True)
    return sheet
