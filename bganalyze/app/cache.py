"""The cache's size, and clearing it. Its folder may hold other files, which are left alone."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bganalyze.engines.cache import default_path
from bganalyze.errors import InputError

_SUFFIX = r"\.(damaged|sqlite3(-journal|-wal|-shm)?)"


class CachePart(NamedTuple):
    name: str
    files: dict[Path, int]  # with the size of each in bytes

    @property
    def size(self) -> int:
        return sum(self.files.values())


def cache_folder() -> Path:
    return default_path().parent


def cache_parts() -> list[CachePart]:
    stems = {"evaluations": re.escape(default_path().stem), "matches": "matches-[0-9]+"}
    sizes = {}
    for path in sorted(cache_folder().glob("*")):
        with suppress(OSError):  # another run's journal comes and goes
            if path.is_file():
                sizes[path] = path.stat().st_size
    return [
        CachePart(name, {p: n for p, n in sizes.items() if re.fullmatch(stem + _SUFFIX, p.name)})
        for name, stem in stems.items()
    ]


def clear_cache() -> list[CachePart]:
    """Gives what it removed."""
    parts = cache_parts()
    for path in (path for part in parts for path in part.files):
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot remove {path}: {error.strerror or error}") from None
    return parts
