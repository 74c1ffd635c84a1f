"""Finds the files that a user's paths name, and reads their bytes."""

import io
import os
import re
import stat
import sys
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits
from bganalyze.formats.registry import OPENING_BYTES, SUFFIXES, looks_like_a_match
from bganalyze.runtime.saving import BACKUP_SUFFIX

STDIN = "-"
_ZIP = ".zip"
_ZIP_IN_A_PATH = re.compile(r"\.zip(?=[/\\])", re.IGNORECASE)
# Backups, and reports that may quote a match.
_SKIPPED_SUFFIXES = {BACKUP_SUFFIX, ".md", ".html", ".htm", ".csv", ".xml", ".svg"}


class MissingFileError(UnreadableError):
    """A path that the user named, and that leads nowhere."""


class Source(NamedTuple):
    """A file by its name. The bytes travel with it when a worker could not read them itself."""

    path: str
    data: bytes | None = None
    problem: UnreadableError | None = None
    member: "Member | None" = None  # if it lies in a .zip; its path is then `logs.zip/final.mat`

    def read(self, size: int | None = None) -> bytes:
        """All of it, or about `size` bytes from its start."""
        if self.problem:
            raise self.problem
        if self.data is not None:
            return self.data
        return self.member.read(size) if self.member else read_file(self.path, size)

    def loaded(self) -> "Source":
        try:
            return self._replace(data=self.read())
        except UnreadableError as error:
            return self._replace(problem=error.with_traceback(None))


def read_file(path: str, size: int | None = None) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (a Path for each file slows a batch)
            if size:
                return file.read(size)
            status = os.fstat(file.fileno())
            limits.refuse_above(limits.FILE_BYTES, status.st_size, "the size of this file in bytes")
            # A pipe has no size. One byte past the limit is enough for the reader to refuse it.
            return file.read(-1 if stat.S_ISREG(status.st_mode) else limits.FILE_BYTES + 1)
    except OSError as error:
        if archive_holding(path):
            raise UnreadableError(
                "this file is in a .zip, which is only searched for logs and is never changed; "
                "unpack it first"
            ) from None
        raise _cannot_read(error) from None


def archive_holding(path: str) -> str | None:
    """The .zip file that a path such as `logs.zip/day1/final.mat` leads into."""
    archives = (path[: found.end()] for found in _ZIP_IN_A_PATH.finditer(path))
    return next(filter(os.path.isfile, archives), None)


def _cannot_read(error: OSError) -> UnreadableError:
    return UnreadableError(f"cannot read this: {(error.strerror or str(error)).lower()}")


def source_at(path: str) -> Source:
    """A pipe can be read only once, so it is read now."""
    if path == STDIN:
        return Source(path, sys.stdin.buffer.read(limits.FILE_BYTES + 1))
    return Source(path) if os.path.isfile(path) else Source(path).loaded()  # noqa: PTH113


def find_sources(paths: Iterable[str], encoding: str | None = None) -> list[Source]:
    """Named files in the order given, and the files of each folder or .zip by their names.

    The encoding is for names in a .zip that does not say how they are written.
    """
    sources: dict[str, Source] = {}
    for path in dict.fromkeys(paths):
        for source in _sources_at(path, encoding):
            sources.setdefault(os.path.normpath(source.path), source)
    return list(sources.values())


def _sources_at(path: str, encoding: str | None) -> Iterable[Source]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on some errors)
        return _in_folder(path, encoding, set())
    if archive := archive_holding(f"{path}/"):
        inside = "/".join(filter(None, re.split(r"[/\\]", path[len(archive) :])))
        return _in_archive(archive, encoding, inside)
    if path != STDIN and _is_missing(path):
        problem = MissingFileError("cannot read this: no such file or directory")
        return [Source(path, problem=problem)]
    return [source_at(path)]


def _is_missing(path: str) -> bool:
    try:
        os.stat(path)  # noqa: PTH116 (a Path would take "" for the current folder)
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False


def _in_folder(folder: str, encoding: str | None, seen: set[str]) -> Iterator[Source]:
    """Links are followed, but no folder is entered twice, so a loop ends."""
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        yield Source(folder, problem=_cannot_read(error))
        return
    for entry in (entry for entry in entries if not entry.name.startswith(".")):
        try:
            if entry.is_dir():
                yield from _in_folder(entry.path, encoding, seen)
            elif not entry.is_file():
                entry.stat()  # raises for a broken link
            elif _suffix(entry.name) == _ZIP:
                yield from _in_archive(entry.path, encoding)
            elif _is_a_log(source := Source(entry.path)):
                yield source
        except OSError as error:
            if _suffix(entry.name) in SUFFIXES | {_ZIP}:
                yield Source(entry.path, problem=_cannot_read(error))


def _in_archive(archive: str, encoding: str | None, inside: str = "") -> list[Source]:
    """The logs in a .zip, or in the folder inside it. A member that is named is always read."""
    try:
        members = _members_of(archive, _directory_of(archive), encoding)
    except UnreadableError as error:
        is_misnamed = _starts_like_a_match(Source(archive))
        return [Source(archive, problem=None if is_misnamed else error.with_traceback(None))]
    if inside in members:
        return [members[inside]]
    folder = f"{inside}/" if inside else ""
    sources = [source for name, source in members.items() if name.startswith(folder)]
    if inside and not sources:
        problem = MissingFileError("cannot read this: the archive has no such file")
        return [Source(f"{archive}/{inside}", problem=problem)]
    return [source for source in sources if source.problem or _is_a_log(source)]


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _is_a_log(source: Source) -> bool:
    """A usual extension is taken at its word. Any other file has to look like a match."""
    suffix = _suffix(source.path)
    return suffix in SUFFIXES or (suffix not in _SKIPPED_SUFFIXES and _starts_like_a_match(source))


def _starts_like_a_match(source: Source) -> bool:
    with suppress(UnreadableError):
        return looks_like_a_match(source.read(OPENING_BYTES))
    return False


# The members of a .zip file, which is never unpacked to disk.

_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800
# `zipfile` puts no bound on what bzip2 and LZMA give out, so they are fed only this many bytes.
_SIP = 32


class Member(NamedTuple):
    """It holds no open file, so it can be sent to a worker."""

    archive: str
    index_in_archive: int

    def read(self, size: int | None) -> bytes:
        """No more than about `size` bytes, whatever the packed data would grow to."""
        archive, size = _directory_of(self.archive), size or limits.FILE_BYTES
        info = archive.filelist[self.index_in_archive]
        largest = max(info.file_size, info.compress_size)
        limits.refuse_above(limits.FILE_BYTES, largest, "the size of this file in bytes")
        if info.flag_bits & _IS_ENCRYPTED:
            raise UnreadableError("this file is encrypted; unpack it with its password first")
        is_bounded = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        data = bytearray()
        try:
            with cast(zipfile.ZipExtFile, archive.open(info)) as file:
                file.MIN_READ_SIZE = step = min(size, limits.MB) if is_bounded else _SIP
                while len(data) <= size and (part := file.read1(step)):
                    data += part
        except NotImplementedError:
            message = "this file is compressed by a method that bganalyze lacks; unpack it first"
            raise UnreadableError(message) from None
        except Exception:  # each method of compression has errors of its own
            message = "this file is damaged in its archive, or its checksum is wrong"
            raise UnreadableError(message) from None
        return bytes(data)


class _ZipBytes(io.RawIOBase):
    """A file that is open only during a read, so that it is never locked or shared by a fork."""

    def __init__(self, path: str, size: int) -> None:
        self._path, self._size, self._at = path, size, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (at := offset + (0, self._at, self._size)[whence]) < 0:
            raise OSError
        self._at = at
        return at

    def read(self, size: int = -1) -> bytes:
        # `zipfile` reads a directory whole before it counts the members, so its size is held here.
        what = "the size of this archive's directory in bytes"
        limits.refuse_above(limits.ZIP_DIRECTORY_BYTES, size, what)
        with Path(self._path).open("rb") as file:
            file.seek(self._at)
            data = file.read(size)
        self._at += len(data)
        return data


def _directory_of(archive: str) -> zipfile.ZipFile:
    try:
        status = Path(archive).stat()
        return _directory(archive, status.st_size, status.st_ino, status.st_ctime_ns)
    except UnreadableError:
        raise
    except OSError as error:
        raise _cannot_read(error) from None
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise UnreadableError("this .zip file is cut short or damaged") from None


@lru_cache(maxsize=1)
def _directory(archive: str, size: int, *version: int) -> zipfile.ZipFile:
    """Each process reads it once, unless the file changes."""
    return zipfile.ZipFile(_ZipBytes(archive, size))


@lru_cache(maxsize=1)
def _members_of(
    archive: str, directory: zipfile.ZipFile, encoding: str | None
) -> dict[str, Source]:
    """The files by their names, in the order of a folder search. Hidden files are left out."""
    infos = directory.infolist()
    limits.refuse_above(limits.ZIP_MEMBERS, len(infos), "the number of files in this archive")
    # A member that is too large by itself is never decompressed.
    sizes = (max(info.file_size, info.compress_size) for info in infos)
    total = sum(size for size in sizes if size <= limits.FILE_BYTES)
    limits.refuse_above(limits.ZIP_BYTES, total, "the decompressed size of this archive in bytes")
    nested = UnreadableError("a .zip inside a .zip is not read; unpack the outer one first")
    members, copies = dict[str, Source](), Counter[str]()
    for parts, index in sorted((_parts(info, encoding), at) for at, info in enumerate(infos)):
        is_hidden = any(part.startswith(".") or part == "__MACOSX" for part in parts)
        if parts and _is_file(infos[index]) and not is_hidden:
            name = _unused("/".join(parts), members, copies)
            problem = nested if _suffix(name) == _ZIP else None
            members[name] = Source(f"{archive}/{name}", None, problem, Member(archive, index))
    return members


def _is_file(info: zipfile.ZipInfo) -> bool:
    return not info.filename.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16)


def _parts(info: zipfile.ZipInfo, encoding: str | None) -> list[str]:
    """The folders and the file's name. A name that climbs out of the archive stays inside it."""
    name = unicodedata.normalize("NFC", _name(info, encoding))
    return [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]


def _name(info: zipfile.ZipInfo, encoding: str | None) -> str:
    """macOS writes UTF-8 without saying so, and Windows its DOS code page."""
    if info.flag_bits & _HAS_UTF8_NAME or info.filename != info.orig_filename:
        return info.filename
    raw = info.filename.encode("cp437")
    # UTF-16 is no guide: it would turn any name into other characters.
    for charset in ["utf-8", *([encoding] if encoding and "/".encode(encoding) == b"/" else [])]:
        with suppress(UnicodeError):
            return raw.decode(charset)
    return raw.decode("cp850")


def _unused(name: str, members: Container[str], copies: Counter[str]) -> str:
    """Two members can have one name. The second is `final (2).mat`."""
    numbered, suffix = name, PurePosixPath(name).suffix
    while numbered in members:
        copies[name] += 1
        numbered = f"{name.removesuffix(suffix)} ({copies[name] + 1}){suffix}"
    return numbered
