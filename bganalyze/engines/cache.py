"""Evaluations kept between runs, in SQLite. A cache that fails never stops an analysis."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from bganalyze.engines.evaluation import Evaluation, PlayEvaluation, Turn
from bganalyze.engines.method import RatingMethod
from bganalyze.equity.values import Candidate, Chances, CubeEvaluation
from bganalyze.rules.position import BAR, Position

FORMAT_VERSION = 1
# Part of every key. Raise it when the tiers or an adapter change what a turn evaluates to.
_METHOD_REVISION = 2
_SECONDS_TO_WAIT_FOR_A_LOCK = 30
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def default_path() -> Path:
    folder = os.environ.get("BGANALYZE_CACHE_DIR") or user_cache_path("bganalyze", appauthor=False)
    return Path(folder) / "analysis.sqlite3"


def key_of(turn: Turn, method: RatingMethod) -> bytes:
    """All that the answer depends on and nothing else, so a position that recurs is found."""
    position, seat, cube, _, rules, crawford, dice, _, *_ = state = turn.state
    facts = (
        (_METHOD_REVISION, *method),
        (_hex(position), sorted(dice or ()), _hex(turn.played), turn.ranks_plays, turn.is_opening),
        (cube.value, None if cube.owner is None else cube.owner == seat, state.away, crawford),
        (rules.is_money and rules.jacoby, state.rules.allows_beavers),
        (rules.is_at_limit(cube), rules.is_at_limit(cube.taken_by(seat))),
        (turn.has_cube_decision, turn.doubled, turn.took),
    )
    return hashlib.blake2b(json.dumps(facts).encode(), digest_size=16).digest()


def _hex(position: Position | None) -> str | None:
    return b"".join(position).hex() if position else None


def _encode(evaluation: Evaluation) -> str:
    cube, play, luck = evaluation
    plays = play and ([(_hex(c.after), *c[1:]) for c in play.candidates], play.is_choice)
    return json.dumps([cube, plays, luck], separators=(",", ":"))


def _decode(text: str) -> Evaluation:
    cube, play, luck = json.loads(text)
    return Evaluation(
        cube and CubeEvaluation(cube[0], cube[1], cube[2], Chances(*cube[3])),
        play and PlayEvaluation(tuple(_candidate(*values) for values in play[0]), play[1]),
        luck,
    )


def _candidate(after: str, equity: float, loss: float, plies: int, chances: Any) -> Candidate:
    sides = bytes.fromhex(after)
    position = Position(sides[: BAR + 1], sides[BAR + 1 :])
    return Candidate(position, equity, loss, plies, Chances(*chances))


class Cache:
    """With no path it holds nothing. `warn` hears of each failure once."""

    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self._path, self._warn = path, warn
        self._connection: sqlite3.Connection | None = None
        self._is_writable = True
        self._may_rebuild = True
        self._open()

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Evaluation]:
        found: dict[bytes, Evaluation] = {}
        try:
            for key in keys if self._connection else ():
                for (text,) in self._execute("SELECT value FROM evaluations WHERE key = ?", key):
                    with suppress(ValueError, TypeError, LookupError):  # a damaged row is a miss
                        found[key] = _decode(text)
        except sqlite3.Error as error:
            self._recover(error)
        return found

    def put(self, evaluations: Iterable[tuple[bytes, Evaluation]]) -> None:
        if not self._connection or not self._is_writable:
            return
        rows = [(key, _encode(evaluation)) for key, evaluation in evaluations]
        try:
            with self._connection:
                self._connection.executemany("REPLACE INTO evaluations VALUES (?, ?)", rows)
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
            if version == 0:
                self._execute(
                    "CREATE TABLE IF NOT EXISTS evaluations (key BLOB PRIMARY KEY, value TEXT)"
                )
                self._execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            elif version != FORMAT_VERSION:
                self.close()
                self._warn(f"the cache {self._path} is from a newer release; going on without it")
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
