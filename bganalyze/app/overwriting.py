"""Tells whether an output would take the place of an input."""

import os
import re
import sys
from collections.abc import Hashable

from bganalyze.app.matches import Reading
from bganalyze.formats.sources import STDIN, Source, archive_holding

# The lines that mark the text of `report`, `standings` and `analyze`, in that order.
_REPORT_LINE = re.compile(
    rb"\AMatch report\b|^[0-9,]+ players?, [0-9,]+ results?, |^Rated by .*\.$",
    re.MULTILINE,
)


def file_identity(path: str | os.PathLike[str]) -> Hashable | None:
    """The same for every spelling of one file's path, and None if there is no such file.

    A file in a .zip has the identity of the .zip, since that is what writing would destroy.
    """
    try:
        # Saving resolves missing/../a.mat to a.mat, although the system would not open it.
        real = os.path.realpath(archive_holding(os.fspath(path)) or path)
        status = os.fstat(sys.stdin.fileno()) if path == STDIN else os.stat(real)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    # Some network disks give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else real.casefold()


def is_earlier_report(source: Source, reading: Reading) -> bool:
    """A folder search finds a report saved as .txt, and a rerun may replace it.

    Holding no match is not enough, since a log that we cannot read is still somebody's log.
    """
    source = source.loaded()
    if source.member or not _REPORT_LINE.search(source.data or b""):
        return False
    return not any(match.is_readable for match in reading.matches(source))
