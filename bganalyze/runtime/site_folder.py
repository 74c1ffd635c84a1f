"""A folder of pages that is brought up to date without harm to anything else in it.

The manifest is JSON, a value to a line: its version with what is remembered of each match, and
then each page's name with a digest of what was written. A line is added before its page is saved,
so a run that is cut short disowns nothing. A file is ours only while it has one of those digests.
"""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bganalyze.errors import OutputError
from bganalyze.runtime.saving import cannot_write, save

MANIFEST = ".bganalyze-site"
MANIFEST_VERSION = 1
_PAGE_NAME = re.compile(r"([a-z]+/)?[a-z0-9-]+\.html")  # so no manifest can lead out of the folder
_MATCH_PAGE = re.compile(r"matches/[0-9a-f]+\.html")


class SiteFolder:
    """With `force`, a page takes the place of any file of its name. Nothing else is touched."""

    def __init__(self, root: Path, force: bool, warn: Callable[[str], None]) -> None:
        self.root, self._force, self._warn = root, force, warn
        self._manifest = root / MANIFEST
        _refuse_link(self._manifest)
        self._written: dict[str, str] = {}
        self.matches: dict[str, list[str]] = {}  # by address; the site's to read and to fill in
        self._kept: set[str] = set()  # edited pages, which are ours again if the edit is undone
        try:
            earlier = self._read_manifest()
            is_taken = earlier is None and root.exists() and any(map(_is_shown, root.iterdir()))
        except OSError as error:
            raise cannot_write(root, error) from None
        if is_taken and not force:
            raise OutputError(
                f"{root} holds other files, and no site that bganalyze wrote; choose another "
                "folder, or use --force to write the pages among them"
            )
        self._earlier, self._is_begun = earlier or {}, False
        for folder in {(root / name).parent for name in self._earlier} - {root}:
            _refuse_link(folder)

    def write(self, name: str, page: str) -> None:
        path, data = self.root / name, page.encode(errors="backslashreplace")
        if path.parent != self.root:
            _refuse_link(path.parent)
        digest, found = _digest(data), _digest_of(path)
        if found != digest:
            if os.path.lexists(path) and not (self._force or self._is_ours(name, found)):
                self._warn(f"{path} was edited or added by hand, and is kept; --force replaces it")
                self._kept.add(name)
                return
            self._announce(name, digest)
            if path.is_symlink():
                path.unlink()  # or saving would replace the file behind it
            save(path, data, overwrite=True)
        self._written[name] = digest

    def finish(self) -> int:
        """Removes the pages that the site no longer has, and says how many it has now."""
        for name in sorted(self._earlier.keys() - self._written.keys() - self._kept):
            path = self.root / name
            if self._is_ours(name, _digest_of(path)):
                try:
                    path.unlink()
                except OSError as error:
                    raise cannot_write(path, error) from None
            elif os.path.lexists(path):
                self._warn(f"{path} is no longer part of the site, but was edited, so it is kept")
        kept = [(name, each) for name in self._kept for each in self._earlier.get(name, ())]
        self._save_manifest(sorted([*self._written.items(), *kept]))
        return len(self._written)

    def _is_ours(self, name: str, digest: str | None) -> bool:
        return digest in self._earlier.get(name, ())

    def _read_manifest(self) -> dict[str, set[str]] | None:
        try:
            first, *lines = self._manifest.read_bytes().splitlines()
            heading = json.loads(first)
            version = heading["version"]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        if version != MANIFEST_VERSION:
            raise OutputError(f"{self.root} was written by a later bganalyze; upgrade to update it")
        with suppress(AttributeError, TypeError):  # if it is damaged, the addresses start afresh
            self.matches = {
                name: list(map(str, signs))
                for name, signs in heading.get("matches", {}).items()
                if _MATCH_PAGE.fullmatch(name)
            }
        digests = defaultdict(set)
        for line in lines:
            with suppress(ValueError, TypeError):  # the last line may be cut short
                name, digest = json.loads(line)
                if _PAGE_NAME.fullmatch(name):
                    digests[name].add(digest)
        return digests

    def _save_manifest(self, pages: list[tuple[str, str]]) -> None:
        heading = {"version": MANIFEST_VERSION, "matches": self.matches}
        lines = (json.dumps(each) + "\n" for each in (heading, *pages))
        save(self._manifest, "".join(lines).encode(), overwrite=True)

    def _announce(self, name: str, digest: str) -> None:
        if not self._is_begun:
            self._is_begun = True
            self._save_manifest([(n, each) for n, own in self._earlier.items() for each in own])
        try:
            with self._manifest.open("a", encoding="ascii") as file:
                file.write(json.dumps((name, digest)) + "\n")
        except OSError as error:
            raise cannot_write(self._manifest, error) from None


def _refuse_link(path: Path) -> None:
    if path.is_symlink():
        raise OutputError(
            f"{path} is a symbolic link, and a site is never written through one; remove the link"
        )


def _is_shown(path: Path) -> bool:
    """A folder with nothing but the likes of .git or .DS_Store looks empty to its owner."""
    return not path.name.startswith(".")


def _digest(data: bytes) -> str:
    # Git on Windows changes line endings unasked, which is no edit.
    return hashlib.blake2b(data.replace(b"\r\n", b"\n"), digest_size=16).hexdigest()


def _digest_of(path: Path) -> str | None:
    try:
        return _digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else None
    except OSError:
        return None
