"""Lists and reads the members of a .zip file, without unpacking it to disk.

The directory is read once. Each `Member` then holds all that is needed to read it, so any process
can do that with one seek, and no archive is kept open.
"""

import bz2
import io
import lzma
import re
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats import limits

_LOCAL_HEADER = struct.Struct("<4s22xHH")  # its mark, and the sizes of the name and extra fields
_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800
_LZMA_MEMORY = 256 * limits.MB


class Member(NamedTuple):
    archive: str
    offset: int
    packed_size: int
    size: int
    method: int
    checksum: int
    is_encrypted: bool

    def read(self) -> bytes:
        data = self.opening(self.size)
        if zlib.crc32(data) != self.checksum:
            raise _damaged("its checksum is wrong")
        return data

    def opening(self, size: int) -> bytes:
        """No more than `size` bytes, whatever the packed data would grow to."""
        largest = max(self.size, self.packed_size)
        limits.refuse_above(limits.FILE_BYTES, largest, "the size of this file in bytes")
        if self.is_encrypted:
            raise UnreadableError("this file is encrypted; unpack it with its password first")
        with Path(self.archive).open("rb") as file:
            file.seek(self.offset)
            header = file.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size)
            mark, name_size, extra_size = _LOCAL_HEADER.unpack(header)
            if mark != b"PK\x03\x04":
                raise _damaged("it is not where the directory says")
            file.seek(name_size + extra_size, io.SEEK_CUR)
            packed = file.read(self.packed_size)
        try:
            return _decompress(packed, self.method, size) if size else b""
        except (zlib.error, lzma.LZMAError, OSError):
            raise _damaged("it does not decompress") from None


def _damaged(how: str) -> UnreadableError:
    return UnreadableError(f"this file is damaged in its archive: {how}")


def _decompress(packed: bytes, method: int, size: int) -> bytes:
    """`zipfile` itself puts no bound on what bzip2 and LZMA give out."""
    match method:
        case zipfile.ZIP_STORED:
            return packed[:size]
        case zipfile.ZIP_DEFLATED:
            return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, size)
        case zipfile.ZIP_BZIP2:
            return bz2.BZ2Decompressor().decompress(packed, size)
        case zipfile.ZIP_LZMA:  # as an .lzma file: five bytes of settings, and a size left open
            stream = packed[4:9] + b"\xff" * 8 + packed[9:]
            return lzma.LZMADecompressor(lzma.FORMAT_ALONE, _LZMA_MEMORY).decompress(stream, size)
    raise UnreadableError(
        f"this file is compressed by a method that bganalyze lacks (number {method}); "
        "unpack it first"
    )


class _BoundedFile(io.FileIO):
    """`zipfile` reads a directory whole before it counts the members, so its size is held here."""

    def read(self, size: int | None = -1) -> bytes:
        what = "the size of this archive's directory in bytes"
        limits.refuse_above(limits.ZIP_DIRECTORY_BYTES, size or 0, what)
        return super().read(size)


def members_of(archive: str, encoding: str | None = None) -> dict[str, Member]:
    """The files by their names, in the order of a folder search. Hidden files are left out."""
    try:
        with _BoundedFile(archive) as file, zipfile.ZipFile(file) as opened:
            infos = opened.infolist()
    except UnreadableError:
        raise
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise UnreadableError("this .zip file is cut short or damaged") from None
    limits.refuse_above(limits.ZIP_MEMBERS, len(infos), "the number of files in this archive")
    # A member that is too large by itself is never decompressed.
    sizes = (max(info.file_size, info.compress_size) for info in infos)
    total = sum(size for size in sizes if size <= limits.FILE_BYTES)
    limits.refuse_above(limits.ZIP_BYTES, total, "the decompressed size of this archive in bytes")
    named = sorted(((_parts(info, encoding), info) for info in infos), key=lambda pair: pair[0])
    members: dict[str, Member] = {}
    copies: Counter[str] = Counter()
    for parts, info in named:
        if parts and _is_file(info) and not any(map(_is_hidden, parts)):
            members[_unused("/".join(parts), members, copies)] = Member(
                archive,
                min(max(info.header_offset, 0), 2**62),
                info.compress_size,
                info.file_size,
                info.compress_type,
                info.CRC,
                bool(info.flag_bits & _IS_ENCRYPTED),
            )
    return members


def _is_file(info: zipfile.ZipInfo) -> bool:
    return not info.filename.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16)


def _is_hidden(part: str) -> bool:
    return part.startswith(".") or part == "__MACOSX"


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


def _unused(name: str, members: dict[str, Member], copies: Counter[str]) -> str:
    """Two members can have one name. The second is `final (2).mat`."""
    numbered, suffix = name, PurePosixPath(name).suffix
    while numbered in members:
        copies[name] += 1
        numbered = f"{name.removesuffix(suffix)} ({copies[name] + 1}){suffix}"
    return numbered
