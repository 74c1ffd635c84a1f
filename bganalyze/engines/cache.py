"""Answers kept between runs, in SQLite."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from bganalyze.engines.remembering import Answers
from bganalyze.runtime.cache_file import CacheFile, sealed, unsealed

# A file of this version may also hold a table `evaluations`, of whole turns rated by an outdated
# method. It is left as it is, so that the release which wrote it can still use the file.
FORMAT_VERSION = 1
_TABLE = """CREATE TABLE IF NOT EXISTS answers (
    position BLOB, question BLOB, answer BLOB, PRIMARY KEY (position, question)
) WITHOUT ROWID"""
_KEYS_IN_A_QUERY = 500
_SEALED = b"#"  # starts the question of an answer with a checksum, which earlier releases lack


def default_path() -> Path:
    folder = os.environ.get("BGANALYZE_CACHE_DIR") or user_cache_path("bganalyze", appauthor=False)
    return Path(folder) / "analysis.sqlite3"


class Cache(CacheFile):
    def get(self, positions: Iterable[bytes]) -> Answers:
        """All that is known of these positions."""
        keys, found = sorted(set(positions)), Answers()
        try:
            for start in range(0, len(keys), _KEYS_IN_A_QUERY):
                some = keys[start : start + _KEYS_IN_A_QUERY]
                query = f"SELECT * FROM answers WHERE position IN ({','.join('?' * len(some))})"
                for position, question, entry in self._execute(query, *some):
                    is_whole = isinstance(position, bytes) and isinstance(question, bytes)
                    if is_whole and (answer := unsealed(position + question, entry)):
                        found.setdefault(position, {})[question.removeprefix(_SEALED)] = answer
        except sqlite3.Error as error:
            self._recover(error)
        return found

    def put(self, answers: Answers) -> None:
        if not self._connection or not self._is_writable:
            return
        rows = [
            (key, _SEALED + question, sealed(key + _SEALED + question, answer))
            for key, known in answers.items()
            for question, answer in known.items()
        ]
        try:
            with self._connection:
                self._connection.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)
        except sqlite3.Error as error:
            self._recover_from_writing(error, "results")

    def _execute(self, statement: str, *values: object) -> list[Any]:
        return self._connection.execute(statement, values).fetchall() if self._connection else []

    def _prepare(self, connection: sqlite3.Connection) -> None:
        [(version,)] = connection.execute("PRAGMA user_version")
        if version > FORMAT_VERSION:
            self.close()
            self._warn(f"the cache {self._path} is from a newer release; going on without it")
            return
        connection.execute(_TABLE)
        if version == 0:
            # Without its own table, the release before would refuse a file of this version.
            connection.execute(
                "CREATE TABLE IF NOT EXISTS evaluations (key BLOB PRIMARY KEY, value TEXT)"
            )
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _discard(self, path: Path) -> None:
        aside = path.replace(path.with_suffix(".damaged"))
        self._warn(f"the cache was damaged; it is set aside as {aside}, and begun again")
