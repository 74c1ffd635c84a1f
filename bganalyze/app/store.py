"""What is kept between runs, in one SQLite file.

`decisions` holds each rated match's decisions whole, under what was played and the method. They
cost an engine's time, so they outlive any change to a file's name, tags or format. `rows` is an
index for the tables, under each file's content. It spares a run from reading and replaying files.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, cast

from platformdirs import user_cache_path

from bganalyze.errors import InputError
from bganalyze.runtime.cache_file import CacheFile, bytes_in, holds_only, set_aside

T = TypeVar("T")
TableName: TypeAlias = Literal["decisions", "rows"]

FORMAT_VERSION = 2
# The code that makes each table's entries. An entry made by other code is worked out again.
_MAKERS: dict[TableName, tuple[str, ...]] = {
    "decisions": ("bganalyze.engine", "bganalyze.equity", "bganalyze.review", "bganalyze.rules"),
    "rows": ("bganalyze", "bganalyze.grammars"),
}
_NO_BEARING = {"cli", "render", "samples", "__pycache__"}
# Version 1 had these tables, and a second file. Their methods are outdated, so they only take room.
_OLD_TABLES, _OLD_FILE, _OLD_FILES_TABLES = (
    ("answers", "evaluations"),
    "matches-1.sqlite3",
    ["entries"],
)


def store_path() -> Path:
    folder = os.environ.get("BGANALYZE_CACHE_DIR") or user_cache_path("bganalyze", appauthor=False)
    return Path(folder) / "analysis.sqlite3"


class Store:
    """What the file cannot take, or must not keep, lasts for the run in a temporary one."""

    def __init__(self, is_kept: bool, warn: Callable[[str], None]) -> None:
        editions = {
            str(table): digest_of(*packages) if is_kept else b""
            for table, packages in _MAKERS.items()
        }
        self._scratch = CacheFile(None, FORMAT_VERSION, editions, warn)
        self._file = CacheFile(store_path(), FORMAT_VERSION, editions, warn) if is_kept else None

    def get(self, table: TableName, key: bytes) -> bytes | None:
        return self._scratch.get(table, key) or (self._file.get(table, key) if self._file else None)

    def waiting(self, table: TableName, key: bytes) -> bytes | None:
        """Only what this run has put there, which is therefore safe to unpickle."""
        return self._scratch.get(table, key)

    def put(self, table: TableName, values: Mapping[bytes, bytes], is_lasting: bool = True) -> None:
        if not (is_lasting and self._file and self._file.put(table, values)):
            self._scratch.put(table, values)


@cache
def digest_of(*packages: str) -> bytes:
    """Stands for all their code and data, so that no change to them can be forgotten."""
    digest, waiting = hashlib.blake2b(digest_size=8), list(map(files, packages))
    for entry in waiting:
        if entry.is_dir():
            inside = (each for each in entry.iterdir() if each.name not in _NO_BEARING)
            waiting += sorted(inside, key=lambda each: each.name)
        elif entry.is_file():
            digest.update(entry.read_bytes())
    return digest.digest()


def key_of(content: bytes, *terms: object) -> bytes:
    """`terms` are all else that the value depends on, as tuples or values with a full `repr`."""
    start = hashlib.blake2b(json.dumps(terms, default=repr).encode()).digest()
    return hashlib.blake2b(start + content, digest_size=16).digest()


def pack(kind: Any, value: object) -> bytes:
    """Empty for what JSON cannot hold, such as half a surrogate pair."""
    with suppress(ValueError):
        return zlib.compress(_adapter(kind).dump_json(value, warnings="error"), 1)
    return b""


def unpack(kind: type[T], packed: bytes | None) -> T | None:
    with suppress(ValueError):
        if packed:
            return cast(T, _adapter(cast(Any, kind)).validate_json(zlib.decompress(packed)))
    return None


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter  # slow to load

    return TypeAdapter(kind, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


def cache_files() -> dict[Path, int]:
    """With the size of each. The folder may hold a user's own files, even under these names."""
    path, old = store_path(), store_path().with_name(_OLD_FILE)
    found, sizes = [set_aside(path)], {}
    for file, tables in (path, [*_MAKERS, *_OLD_TABLES]), (old, _OLD_FILES_TABLES):
        found += [file, Path(f"{file}-journal")] if holds_only(file, tables) else []
    for file in found:
        with suppress(OSError):  # another run's journal comes and goes
            sizes[file] = file.stat().st_size
    return sizes


def cache_sizes() -> dict[str, int]:
    """The bytes of the index of matches, and of all the rest."""
    total = sum(cache_files().values())
    index = min(total, bytes_in(store_path(), "rows"))
    return {"evaluations": total - index, "matches": index}


def clear_cache() -> None:
    for path in cache_files():
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot remove {path}: {error.strerror or error}") from None
