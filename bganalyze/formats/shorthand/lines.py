"""Takes the remarks and the row number off each line. All that is left keeps its column."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TO_THE_END = re.compile(r"(?:;|(?<!game )#|//|^\s*(?=\+-|\|.*[a-z]{4})).*", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[{]((?:[^()\[\]{}]|\(\d\))*)[)\]}]")
# In brackets, these are part of the notes. So is a score beside a game's number.
_NO_REMARK = re.compile(
    r"[\W\d]*|(post.?)?crawford( game)?|(a )?(single|(back)?gammon)|\d+ *(pt|point)s?|x ?\d|\d ?x",
    re.IGNORECASE,
)
_SCORE = re.compile(r"(\D+\d+[-, ]+\D+\d+|\D*\d+-\d+)(\W+(post.?)?crawford)?", re.IGNORECASE)
_BLANK_OR_RULED = re.compile(r"\s*+([-=_*~]{3,}\s*)?")
GAME_LINE = re.compile(r"[\W_]*game *#?(\d+)\W*", re.IGNORECASE)
_ROW_NUMBER = re.compile(r"\s*\(?\d{1,4}(\)|\.(?!\S*\.))")
_BARE_NUMBER = re.compile(
    r"\s*(\d{1,4}):?(?=\s+([1-6]-?[1-6]|[?.-]|[^\W\d][^:]{0,40}:|[dtp]\b|(\d+|b|bar)[-/]))",
    re.IGNORECASE,
)


class RawLine(NamedTuple):
    number: int
    text: str
    bare: str  # with blanks for its remarks and its row number
    remarks: tuple[str, ...]


def raw_lines(lines: Sequence[str], first: int = 1) -> Iterator[RawLine]:
    row = 0  # of rows numbered `3` or `3:`, which only their sequence tells from dice
    for number, text in enumerate(lines, first):
        if _BLANK_OR_RULED.fullmatch(text):
            continue
        bare, remarks = _without_remarks(text)
        label = _ROW_NUMBER.match(bare)
        found = None if label else _BARE_NUMBER.match(bare)
        if found and int(found[1]) in (1, row + 1):
            label, row = found, int(found[1])
        yield RawLine(number, text, (_blanked(bare, label) if label else bare).rstrip(), remarks)


def _without_remarks(text: str) -> tuple[str, tuple[str, ...]]:
    last = _TO_THE_END.search(text)
    bare, remarks = text[: last.start()] if last else text, []
    for found in _BRACKETS.finditer(bare):
        is_score = GAME_LINE.match(text) and _SCORE.fullmatch(found[1][:200])
        if not (is_score or _NO_REMARK.fullmatch(found[1])):
            bare = _blanked(bare, found)
            remarks.append(found[0] if found[0][0] == "[" else found[1].strip())
    if last:
        remarks.append(re.sub("^(;|#|//)", "", last[0].strip()).strip())
    return bare, tuple(remarks)


def _blanked(text: str, found: re.Match[str]) -> str:
    return text[: found.start()] + re.sub(r"\S", " ", found[0]) + text[found.end() :]
