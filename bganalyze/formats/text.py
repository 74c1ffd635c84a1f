"""Bytes to text."""

import codecs
import re
from typing import NamedTuple

from charset_normalizer import from_bytes

from bganalyze.diagnostics import UnreadableError

# Left to choose among all code pages, detection misreads Western names.
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Spaces from web pages, the byte-order mark of a second file pasted on, and DOS's end-of-file.
_ODD_BLANKS = re.compile("[\x0b\x0c\x1a\x85\xa0\u2000-\u200b\u2028\u2029\u202f\u3000\ufeff]")


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    named = encoding and codecs.lookup(encoding).name.removesuffix("-sig")
    candidates = [named] if named else _USUAL_ENCODINGS
    # Notation is too unlike prose to judge by its looks. Given no sample to judge, the library
    # takes the first encoding that fits the bytes, and it tries UTF-8 first.
    best = from_bytes(
        data, steps=1, chunk_size=1, cp_isolation=candidates, preemptive_behaviour=False
    ).best()
    if best is None or "\0" in str(best):
        expected = encoding or "UTF-8, Windows-1252 or UTF-16 with a byte-order mark"
        raise UnreadableError(f"this is not text in {expected}; if it is text, name its --encoding")
    return Decoded(str(best), best.encoding)


def plain(text: str) -> str:
    """The text with ordinary line ends and spaces. Every character keeps its line and column."""
    return _ODD_BLANKS.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))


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


def without_nul(text: str) -> str:
    """One NUL, from a name or a comment, would make a whole written file binary."""
    return text.replace("\0", "\ufffd")
