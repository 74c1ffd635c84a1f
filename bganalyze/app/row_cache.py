"""Each file's rows, kept between runs in SQLite."""

import hashlib
import os
import sqlite3
import time
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Generic, TypeVar

from platformdirs import user_cache_path

from bganalyze.runtime.cache_file import CacheFile, sealed, unsealed

T = TypeVar("T")

FORMAT_VERSION = 1
FILE_NAME = f"matches-{FORMAT_VERSION}.sqlite3"  # so that releases never read each other's
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, code BLOB, written REAL, value BLOB);
    CREATE INDEX IF NOT EXISTS by_code ON entries (code, written);
"""
# Rows from another version of the code stay this long, in case that version is still in use.
_SECONDS_TO_KEEP_OLD_ROWS = 7 * 24 * 3600
_NO_BEARING_ON_ROWS = {"cli", "render", "__pycache__"}


def default_path() -> Path:
    folder = os.environ.get("BGANALYZE_CACHE_DIR") or user_cache_path("bganalyze", appauthor=False)
    return Path(folder) / "analysis.sqlite3"


def rows_path() -> Path:
    return default_path().with_name(FILE_NAME)


@cache
def code_digest() -> bytes:
    """Stands for all the code and data that make rows, so no change to them can be forgotten."""
    digest = hashlib.blake2b(digest_size=16)
    waiting = [files("bganalyze"), files("bganalyze.grammars")]
    for entry in waiting:
        if entry.is_dir():
            inside = (each for each in entry.iterdir() if each.name not in _NO_BEARING_ON_ROWS)
            waiting += sorted(inside, key=lambda each: each.name)
        elif entry.is_file():
            digest.update(entry.read_bytes())
    return digest.digest()


def key_of(content: bytes, *terms: object) -> bytes:
    """`terms` are all else that the rows depend on, as values with a full `repr`."""
    start = code_digest() + hashlib.blake2b(ascii(terms).encode()).digest()
    return hashlib.blake2b(start + content, digest_size=16).digest()


class Packer(Generic[T]):
    """Turns typed rows into compressed JSON and back."""

    def __init__(self, rows: type[T]) -> None:
        from pydantic import ConfigDict, TypeAdapter  # slow to load

        config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
        self._adapter: TypeAdapter[list[T]] = TypeAdapter(list[rows], config=config)  # type: ignore[valid-type]

    def pack(self, rows: list[T]) -> bytes:
        return zlib.compress(self._adapter.dump_json(rows, warnings="error"))

    def unpack(self, packed: bytes) -> list[T]:
        return self._adapter.validate_json(zlib.decompress(packed))


class RowCache(CacheFile):
    _may_hold_old_rows = True

    def get(self, key: bytes, packer: Packer[T]) -> list[T] | None:
        if not self._connection:
            return None
        try:
            query = self._connection.execute("SELECT value FROM entries WHERE key = ?", [key])
            found = query.fetchall()
            packed = unsealed(key, found[0][0]) if found else None
            return packer.unpack(packed) if packed else None
        except sqlite3.Error as error:
            self._recover(error)
        except (zlib.error, ValueError, TypeError):
            pass  # the entry is worked out again, and replaced
        return None

    def put(self, key: bytes, packer: Packer[T], rows: list[T]) -> None:
        if not self._connection or not self._is_writable:
            return
        try:
            entry = key, code_digest(), time.time(), sealed(key, packer.pack(rows))
            with self._connection:
                self._drop_old_rows(self._connection)
                self._connection.execute("REPLACE INTO entries VALUES (?, ?, ?, ?)", entry)
        except ValueError:
            pass  # text that JSON cannot hold, such as half a surrogate pair
        except sqlite3.Error as error:
            self._recover_from_writing(error, "rows")

    def _drop_old_rows(self, connection: sqlite3.Connection) -> None:
        if self._may_hold_old_rows:
            self._may_hold_old_rows = False
            terms = code_digest(), time.time() - _SECONDS_TO_KEEP_OLD_ROWS
            connection.execute("DELETE FROM entries WHERE code != ? AND written < ?", terms)

    def _prepare(self, connection: sqlite3.Connection) -> None:
        connection.executescript(_SCHEMA)

    def _discard(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self._warn(f"the cache {path} was damaged, and is begun again")
