"""Bytes to text."""

import codecs
from contextlib import suppress
from typing import NamedTuple

from bganalyze.diagnostics import UnreadableError

_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# Spaces from web pages, the byte-order mark of a second file pasted on, and DOS's end-of-file.
_ODD_BLANKS = "\x0b\x0c\x1a\x85\xa0\u2028\u2029\u202f\u3000\ufeff"
_ODD_BLANKS += "".join(map(chr, range(0x2000, 0x200C)))


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """The text without its byte-order mark, and an encoding that writes none."""
    named = encoding and codecs.lookup(encoding).name.removesuffix("-sig")
    marked = _UTF_16.get(data[:2]) if named in (None, "utf-16") else None
    # Detection among all code pages misreads Western names, so only these two are tried.
    for candidate in [only] if (only := marked or named) else ["utf-8", "cp1252"]:
        with suppress(UnicodeError, LookupError):
            if "\0" not in (text := data.decode(candidate)):
                return Decoded(text.removeprefix("\ufeff"), candidate)
    expected = encoding or "UTF-8, Windows-1252 or UTF-16 with a byte-order mark"
    raise UnreadableError(f"this is not text in {expected}; if it is text, name its --encoding")


def plain(text: str) -> str:
    """The text with ordinary line ends and spaces. Every character keeps its line and column."""
    for blank in _ODD_BLANKS:
        text = text.replace(blank, " ")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_of(data: bytes, encoding: str | None) -> str:
    """What a reader of a text format starts from."""
    text = plain(decode(data, encoding).text)
    if not text.strip():
        raise UnreadableError("this file is empty")
    return text


def loose_text(data: bytes, encoding: str | None) -> str:
    """Text to search for IDs, which are ASCII whatever the encoding of the words around them."""
    try:
        text = decode(data, encoding).text
    except UnreadableError:
        text = data.replace(b"\0", b"").decode(errors="replace")
    return plain(text.replace("\u200b", ""))  # forums put one wherever a long word may break


def lines_of(text: str) -> list[str]:
    """The lines of a comment, trimmed, and without the empty ones."""
    return [line.strip() for line in text.splitlines() if line.strip()]
