"""What bganalyze must know of a file format."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from bganalyze.record import Record
from bganalyze.rules.spelling import Notation


class Edit(NamedTuple):
    """Replaces one line of the original file by none, one or more."""

    line: int
    lines: tuple[str, ...]


# The text of each new cell of a record, by the index of its game and of its entry in that game.
NewCells: TypeAlias = Mapping[tuple[int, int], str]
# From a record, its mended copy, the new cells of that copy, and the file's lines.
Editor: TypeAlias = Callable[[Record, Record, NewCells, Sequence[str]], list[Edit]]


@dataclass(frozen=True, kw_only=True)
class Format:
    """Its functions import their modules on first use, because most runs need only one format.

    A reader that finds analysis in a file puts a `StoredAnalysis` on the entries that it covers.
    """

    name: str
    suffixes: tuple[str, ...]  # in a folder, a file with one of these is read without a look
    # Whether a file that starts with this text is of the format. See `registry.opening_of`.
    recognises: Callable[[str], object]
    # The same, for a file in a folder that has some other suffix. It must be sure.
    is_surely: Callable[[str], object]
    read: Callable[[bytes, str | None], list[Record]]  # the second is the user's --encoding
    write: Callable[[Sequence[Record], Notation], str] | None = None
    losses: Callable[[Record], Iterable[str]] = lambda record: ()  # what `write` cannot keep
    edit: Editor | None = None  # so that `fix` can mend the file itself
