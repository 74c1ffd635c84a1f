"""Finds the files that a user's paths name, and reads their bytes."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.registry import OPENING_BYTES, SUFFIXES, looks_like_a_match
from bganalyze.runtime.saving import BACKUP_SUFFIX

STDIN = "-"
# Backups, and reports that may quote a match.
_SKIPPED_SUFFIXES = {BACKUP_SUFFIX, ".md", ".html", ".htm", ".csv", ".xml", ".svg"}


class Source(NamedTuple):
    """A file by its name. The bytes travel with it when a worker could not read them itself."""

    path: str
    data: bytes | None = None
    problem: UnreadableError | None = None

    def read(self) -> bytes:
        if self.problem:
            raise self.problem
        return read_file(self.path) if self.data is None else self.data

    def loaded(self) -> "Source":
        try:
            return self._replace(data=self.read())
        except UnreadableError as error:
            return self._replace(problem=error.with_traceback(None))


def read_file(path: str) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (a Path for each file slows a batch)
            status = os.fstat(file.fileno())
            limits.refuse_above(limits.FILE_BYTES, status.st_size, "the size of this file in bytes")
            # A pipe has no size. One byte past the limit is enough for the reader to refuse it.
            return file.read(-1 if stat.S_ISREG(status.st_mode) else limits.FILE_BYTES + 1)
    except OSError as error:
        raise _cannot_read(error) from None


def _cannot_read(error: OSError) -> UnreadableError:
    return UnreadableError(f"cannot read this: {(error.strerror or str(error)).lower()}")


def source_at(path: str) -> Source:
    """A pipe can be read only once, so it is read now."""
    if path == STDIN:
        return Source(path, sys.stdin.buffer.read(limits.FILE_BYTES + 1))
    return Source(path) if os.path.isfile(path) else Source(path).loaded()  # noqa: PTH113


def find_sources(paths: Iterable[str]) -> list[Source]:
    """Named files in the order given, and each folder's files in the order of their names."""
    sources: dict[str, Source] = {}
    for path in dict.fromkeys(paths):
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on some errors)
        for source in _walk(path, set()) if is_folder else [source_at(path)]:
            sources.setdefault(os.path.normpath(source.path), source)
    return list(sources.values())


def _walk(folder: str, seen: set[str]) -> Iterator[Source]:
    """Links are followed, but no folder is entered twice, so a loop ends."""
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: entry.name)
    except OSError as error:
        yield Source(folder, problem=_cannot_read(error))
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        try:
            if entry.is_dir():
                yield from _walk(entry.path, seen)
            elif _is_match_file(entry):
                yield Source(entry.path)
        except OSError as error:
            if _suffix(entry) in SUFFIXES:
                yield Source(entry.path, problem=_cannot_read(error))


def _suffix(entry: os.DirEntry[str]) -> str:
    return entry.name[entry.name.rfind(".") :].lower()


def _is_match_file(entry: os.DirEntry[str]) -> bool:
    """A usual extension is taken at its word. Any other file has to look like a match."""
    if not entry.is_file():
        entry.stat()  # raises for a broken link
        return False
    if _suffix(entry) in SUFFIXES | _SKIPPED_SUFFIXES:
        return _suffix(entry) in SUFFIXES
    with Path(entry.path).open("rb") as file:
        return looks_like_a_match(file.read(OPENING_BYTES))
