"""The cache's size, and clearing it. Its folder may hold other files, which are left alone."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bganalyze.app.row_cache import default_path
from bganalyze.errors import InputError
from bganalyze.runtime.cache_file import tables_in

# Each part's file, and the tables that tell it from a user's own file of the same name.
_PARTS = {
    "evaluations": ("analysis.sqlite3", {"answers", "evaluations"}),
    "matches": ("matches-1.sqlite3", {"entries"}),
}


class CachePart(NamedTuple):
    name: str
    files: dict[Path, int]  # with the size of each in bytes

    @property
    def size(self) -> int:
        return sum(self.files.values())


def cache_folder() -> Path:
    return default_path().parent


def cache_parts() -> list[CachePart]:
    parts = []
    for part, (name, tables) in _PARTS.items():
        path, sizes = cache_folder() / name, {}
        is_ours = set() < tables_in(path) <= tables
        own = [path, path.with_name(f"{name}-journal")] if is_ours else []
        for each in own + [path.with_suffix(".damaged")] * (path == default_path()):
            with suppress(OSError):  # another run's journal comes and goes
                sizes[each] = each.stat().st_size
        parts.append(CachePart(part, sizes))
    return parts


def clear_cache() -> list[CachePart]:
    """Gives what it removed."""
    parts = cache_parts()
    for path in (path for part in parts for path in part.files):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot remove {path}: {error.strerror or error}") from None
    return parts
