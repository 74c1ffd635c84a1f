"""Answers kept between runs, in SQLite. A cache that fails never stops an analysis."""

import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from bganalyze.engines.remembering import Answers

# A file of this version may also hold a table `evaluations`, of whole turns rated by an outdated
# method. It is left as it is, so that the release which wrote it can still use the file.
FORMAT_VERSION = 1
_TABLE = """CREATE TABLE IF NOT EXISTS answers (
    position BLOB, question BLOB, answer BLOB, PRIMARY KEY (position, question)
) WITHOUT ROWID"""
_KEYS_IN_A_QUERY = 500
_SECONDS_TO_WAIT_FOR_A_LOCK = 30
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def default_path() -> Path:
    folder = os.environ.get("BGANALYZE_CACHE_DIR") or user_cache_path("bganalyze", appauthor=False)
    return Path(folder) / "analysis.sqlite3"


class Cache:
    """With no path it holds nothing. `warn` hears of each failure once."""

    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self._path, self._warn = path, warn
        self._connection: sqlite3.Connection | None = None
        self._is_writable = True
        self._may_rebuild = True
        self._open()

    def get(self, positions: Iterable[bytes]) -> Answers:
        """All that is known of these positions."""
        keys, found = sorted(set(positions)), Answers()
        try:
            for start in range(0, len(keys), _KEYS_IN_A_QUERY):
                some = keys[start : start + _KEYS_IN_A_QUERY]
                query = f"SELECT * FROM answers WHERE position IN ({','.join('?' * len(some))})"
                for position, question, answer in self._execute(query, *some):
                    found.setdefault(position, {})[question] = answer
        except sqlite3.Error as error:
            self._recover(error)
        return found

    def put(self, answers: Answers) -> None:
        if not self._connection or not self._is_writable:
            return
        rows = [(key, *answer) for key, known in answers.items() for answer in known.items()]
        try:
            with self._connection:
                self._connection.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)
        except sqlite3.Error as error:
            if _is_damage(error):
                self._recover(error)
            else:
                self._is_writable = False
                self._warn(f"cannot write the cache {self._path} ({error}); results are not kept")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _execute(self, statement: str, *values: object) -> list[Any]:
        return self._connection.execute(statement, values).fetchall() if self._connection else []

    def _open(self) -> None:
        if self._path is None:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT_FOR_A_LOCK)
            # A killed run still leaves the file whole. After a power cut, it may need rebuilding.
            self._execute("PRAGMA synchronous = OFF")
            [(version,)] = self._execute("PRAGMA user_version")
            if version > FORMAT_VERSION:
                self.close()
                self._warn(f"the cache {self._path} is from a newer release; going on without it")
                return
            self._execute(_TABLE)
            if version == 0:
                # Without its own table, the release before would refuse a file of this version.
                self._execute(
                    "CREATE TABLE IF NOT EXISTS evaluations (key BLOB PRIMARY KEY, value TEXT)"
                )
                self._execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        except (sqlite3.Error, OSError) as error:
            self._recover(error)

    def _recover(self, error: Exception) -> None:
        self.close()
        if self._path and self._may_rebuild and _is_damage(error):
            self._may_rebuild = False
            with suppress(OSError):
                aside = self._path.replace(self._path.with_suffix(".damaged"))
                self._warn(f"the cache was damaged; it is set aside as {aside}, and begun again")
                self._open()
                return
        self._warn(f"cannot use the cache {self._path} ({error}); going on without it")


def _is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
