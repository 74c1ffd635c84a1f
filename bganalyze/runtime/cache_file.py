"""An SQLite file of things that can be worked out again. One that fails never stops a command."""

import sqlite3
import time
import weakref
import zlib
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

_SECONDS_TO_WAIT_FOR_A_LOCK = 30
# The entries of another edition of the code stay this long, in case it is still in use.
_SECONDS_TO_KEEP_OTHER_EDITIONS = 7 * 24 * 3600
_CHECKSUM_BYTES = 4
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR
_TABLE_NAMES = "SELECT name FROM sqlite_master WHERE type = 'table'"
_TABLE = """
    CREATE TABLE IF NOT EXISTS {0} (key BLOB PRIMARY KEY, edition BLOB, written REAL, value BLOB);
    CREATE INDEX IF NOT EXISTS {0}_by_edition ON {0} (edition, written);
"""


class CacheFile:
    """Tables of values by key. With no path it is a temporary file, which SQLite removes.

    `editions` names the tables, each with what stands for the code that fills it. A damaged entry
    is as good as none, and a damaged file is begun again, once. After any other failure the work
    goes on without the file. `warn` hears of each failure once.
    """

    def __init__(
        self,
        path: Path | None,
        version: int,
        editions: Mapping[str, bytes],
        warn: Callable[[str], None],
    ) -> None:
        self._path, self._version, self._editions, self._warn = path, version, editions, warn
        self._connection: sqlite3.Connection | None = None
        self._is_writable = self._may_rebuild = True
        self._unpruned = set(editions)
        self._open()

    def get(self, table: str, key: bytes) -> bytes | None:
        if not self._connection:
            return None
        key = self._editions[table] + key
        try:
            query = f"SELECT CAST(value AS BLOB) FROM {table} WHERE key = ?"
            for (entry,) in self._connection.execute(query, [key]).fetchall():
                if entry and _sealed(key, value := entry[_CHECKSUM_BYTES:]) == entry:
                    return bytes(value)
        except sqlite3.Error as error:
            self._recover(error)
        return None

    def put(self, table: str, values: Mapping[bytes, bytes]) -> bool:
        """Whether they were kept."""
        if not self._connection or not self._is_writable:
            return False
        edition, now = self._editions[table], time.time()
        rows = [(edition + k, edition, now, _sealed(edition + k, v)) for k, v in values.items()]
        try:
            with self._connection as connection:
                if table in self._unpruned:
                    self._unpruned.remove(table)
                    outdated = edition, now - _SECONDS_TO_KEEP_OTHER_EDITIONS
                    connection.execute(
                        f"DELETE FROM {table} WHERE edition != ? AND written < ?", outdated
                    )
                connection.executemany(f"REPLACE INTO {table} VALUES (?, ?, ?, ?)", rows)
            return True
        except sqlite3.Error as error:
            if _is_damage(error):
                self._recover(error)
            else:  # a file that is only full or read-only can still be read
                self._is_writable = False
                self._warn(f"cannot write {self._name} ({error}), so new results are not kept")
            return False

    @property
    def _name(self) -> str:
        return f"the cache {self._path}" if self._path else "a temporary file"

    def _open(self) -> None:
        try:
            if self._path:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            # It is closed by whichever thread collects it.
            self._connection = connection = sqlite3.connect(
                self._path or "", _SECONDS_TO_WAIT_FOR_A_LOCK, check_same_thread=False
            )
            self._close = weakref.finalize(self, connection.close)
            # A killed run still leaves the file whole. After a power cut, it may need rebuilding.
            connection.execute("PRAGMA synchronous = OFF")
            [(version, tables)] = connection.execute(
                "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
            )
            if version > self._version or (tables and not version):
                self._connection = None
                whose = "a newer release" if version else "another program"
                self._warn(f"{self._name} is from {whose}; going on without it")
            elif version < self._version:
                script = "".join(map(_TABLE.format, self._editions))
                connection.executescript(
                    f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {self._version}; COMMIT"
                )
        except (sqlite3.Error, OSError, UnicodeError) as error:
            self._recover(error)

    def _recover(self, error: Exception) -> None:
        if self._connection:
            self._close()
            self._connection = None
        if self._path and self._may_rebuild and _is_damage(error):
            self._may_rebuild = False
            with suppress(OSError):
                aside = self._path.replace(set_aside(self._path))
                self._warn(f"the cache was damaged; it is set aside as {aside}, and begun again")
                self._open()
                return
        self._warn(f"cannot use {self._name} ({error}); going on without it")


def _sealed(key: bytes, value: bytes) -> bytes:
    """SQLite does not notice a changed bit in a row, so each entry starts with a checksum."""
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(_CHECKSUM_BYTES) + value


def _is_damage(error: Exception) -> bool:
    return (
        isinstance(error, UnicodeError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
    )


def set_aside(path: Path) -> Path:
    return path.with_suffix(".damaged")


def holds_only(path: Path, tables: Collection[str]) -> bool:
    """Whether this is a database with some of these tables, and no other."""
    return set() < {name for (name,) in _read(path, _TABLE_NAMES)} <= set(tables)


def bytes_in(path: Path, table: str) -> int:
    return sum(int(size) for (size,) in _read(path, f"SELECT total(length(value)) FROM {table}"))


def _read(path: Path, query: str) -> list[Any]:
    address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    with (
        suppress(sqlite3.Error, UnicodeError),
        closing(sqlite3.connect(address, uri=True)) as connection,
    ):
        return connection.execute(query).fetchall()
    return []
