"""Writes files whole or not at all, and over another only when asked."""

import os
import shutil
from itertools import count
from pathlib import Path

from bganalyze.errors import OutputError

BACKUP_SUFFIX = ".bak"


def refuse_to_overwrite(path: Path) -> None:
    # The second test finds missing/../a.mat, which `save` would resolve to a.mat.
    if os.path.lexists(path) or os.path.lexists(os.path.realpath(path)):
        raise OutputError(f"{path} already exists; use --force to replace it")


def save(path: Path, data: bytes, overwrite: bool = False, like: Path | None = None) -> None:
    """The file gets the permissions of the one that it replaces, or that it is `like`."""
    if not overwrite:
        refuse_to_overwrite(path)
    target = Path(os.path.realpath(path))  # so that a link stays a link
    if target.exists() and not target.is_file():
        raise OutputError(f"cannot write {path}: it is not an ordinary file")
    draft = target.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if like or target.exists():
                shutil.copymode(like or target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> OutputError:
    return OutputError(f"cannot write {path}: {(error.strerror or str(error)).lower()}")


def back_up(path: Path, data: bytes) -> Path:
    """Keeps a file's bytes beside it, under a name that is still free."""
    names = (f"{path.name}{f'.{number}' if number else ''}{BACKUP_SUFFIX}" for number in count())
    backup = next(name for name in map(path.with_name, names) if not os.path.lexists(name))
    save(backup, data, like=path)
    return backup
