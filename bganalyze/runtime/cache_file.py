"""An SQLite file of things that can be worked out again. One that fails never stops a command."""

import sqlite3
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

_SECONDS_TO_WAIT_FOR_A_LOCK = 30
_CHECKSUM_BYTES = 4
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class CacheFile(ABC):
    """With no path it holds nothing. `warn` hears of each failure once.

    A damaged file is begun again, once. After any other failure the work goes on without it.
    """

    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self._path, self._warn = path, warn
        self._connection: sqlite3.Connection | None = None
        self._is_writable = self._may_rebuild = True
        self._open()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @abstractmethod
    def _prepare(self, connection: sqlite3.Connection) -> None:
        """Makes the tables that the file lacks."""

    @abstractmethod
    def _discard(self, path: Path) -> None:
        """Gets a damaged file out of the way, and warns of it."""

    def _open(self) -> None:
        if self._path is None:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT_FOR_A_LOCK)
            # A killed run still leaves the file whole. After a power cut, it may need rebuilding.
            self._connection.execute("PRAGMA synchronous = OFF")
            self._prepare(self._connection)
        except (sqlite3.Error, OSError) as error:
            self._recover(error)

    def _recover(self, error: Exception) -> None:
        self.close()
        if self._path and self._may_rebuild and _is_damage(error):
            self._may_rebuild = False
            with suppress(OSError):
                self._discard(self._path)
                self._open()
                return
        self._warn(f"cannot use the cache {self._path} ({error}); going on without it")

    def _recover_from_writing(self, error: sqlite3.Error, what: str) -> None:
        """A file that is only full or read-only can still be read."""
        if _is_damage(error):
            self._recover(error)
        else:
            self._is_writable = False
            self._warn(f"cannot write the cache {self._path} ({error}); {what} are not kept")


def sealed(key: bytes, value: bytes) -> bytes:
    """SQLite does not notice a changed bit in a row, so each entry starts with a checksum."""
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(_CHECKSUM_BYTES) + value


def unsealed(key: bytes, entry: object) -> bytes | None:
    """None if the entry is damaged, or belongs under another key."""
    if isinstance(entry, bytes) and sealed(key, value := entry[_CHECKSUM_BYTES:]) == entry:
        return value
    return None


def tables_in(path: Path) -> set[str]:
    """There are none in a file that is not a database."""
    address = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
        found = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {name for (name,) in found}
    return set()


def _is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
