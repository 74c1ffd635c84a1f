"""Backgammon SGF, as GNU Backgammon and other programs write it."""

import re
from contextlib import suppress

from bganalyze.diagnostics import UnreadableError
from bganalyze.formats.text import text_of

_TREE = re.compile(r"\(\s*;\s*[A-Za-z]+\s*\[")
_CHARSET = re.compile(r"(?<![A-Z])CA\s*\[\s*([\w. :-]{1,40}?)\s*\]", re.ASCII)
# Programs on Windows say Latin-1 and write Windows-1252. Python's other names are no charsets.
_NO_GUIDE = re.compile("8859-1$|punycode|idna|escape|utf.?7", re.IGNORECASE)
_HEADER_LENGTH = 8192


def has_a_tree(text: str) -> bool:
    if not (tree := _TREE.search(text, endpos=_HEADER_LENGTH)):
        return False
    before = re.split("[\r\n]", text[: tree.start()])[-1]
    return not before.lstrip().startswith((";", "#"))  # a transcript's comment may quote anything


def sgf_text(data: bytes, encoding: str | None) -> str:
    """An SGF file names its charset, but a file that was saved again keeps the old name.

    Bytes that fit UTF-8 are UTF-8, and Latin-1, the default of SGF, fits any bytes.
    """
    header = data[:_HEADER_LENGTH].decode("latin-1")
    if encoding or not has_a_tree(header):  # as in UTF-16
        return text_of(data, encoding)
    data = data.rstrip(b"\0")  # padding after the last tree
    named = _CHARSET.findall(header)[:1]
    for charset in ("utf-8", *(name for name in named if not _NO_GUIDE.search(name)), "cp1252"):
        with suppress(UnreadableError, LookupError):
            if has_a_tree(text := text_of(data, charset)):
                return text
    return text_of(data, "latin-1")
