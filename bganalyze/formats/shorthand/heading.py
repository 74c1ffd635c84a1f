"""The lines above the first game: tags, titles and the match length."""

import re
from collections.abc import Sequence

from bganalyze.formats.mat.syntax import Tag, read_strictly
from bganalyze.formats.shorthand.lines import GAME_LINE, RawLine
from bganalyze.formats.shorthand.phrases import reads_as_moves
from bganalyze.formats.shorthand.syntax import numbers_in
from bganalyze.formats.tags import states_a_rule
from bganalyze.record import tag_key

_TAG = re.compile(r"""[;#\s]*\[(\w[\w /-]{0,99}?) *["“'](.*)["”'] *\]\s*""")
_LENGTH = re.compile(
    r"""(?<![\w-]) (?:
        \d+ [ -]* (?: (?:points?|pts?|p) \.? [ -]+ match | pointer )
      | match [ ]+ (?:to|of|length:?) [ ]+ \d+ (?:[ ]+ points?)?
      | money [ ]+ (?:session|game|play|match) | unlimited [ ]+ match
      | ^ \s* (?: (?:first[ ]+to|length:?) [ ]+ \d+ | money$ | unlimited$ )
    ) (?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
# This is the length only at the end of a title, and only if no other line gives one.
_POINTS = re.compile(r"(?<![\w-])(\d+)[ -]*(?:points?|pts?)\b(?=\W*$)", re.IGNORECASE)
# The start of a turn, however its end is mistyped. A date or a time of day is none.
_TURN = re.compile(
    r"""\s* (?: [^\W\d][^:]{0,40}:\s* | [^\W\d]+[ ]+ )?  # a name
    (?: [1-6]-?[1-6] (?: :(?!\d\d$) | \d*$ | \s+\S{0,3}\d{1,2}(?!\d) )  # dice
      | \d\d?[-/]\d\d? (?![-/.]?\d) | \d\d?pt\b  # a play
    ) | \s* (?: [1-6]{2} \s+ (?i: (?!jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec) [a-z]+ )$
      # Above, dice and a word. Below, two steps after mistyped dice.
      | \S{1,3} (?:[ ]\S)? \s+ \d\d?/\d\d? \*? \s+ \d\d?/\d\d? \*?$
    )""",
    re.VERBOSE,
)


def length_in(line: str) -> int | None:
    """The match length that a line gives. 0 is for money."""
    stated = _LENGTH.search(line)
    if not stated or re.search(r"(?i)\b(wins?|won|resigns)\b", line):
        return None
    return next(iter(numbers_in(stated[0])), 0)


def with_points_as_length(lines: list[RawLine]) -> list[RawLine]:
    """Spells `Ann v Bob, 7 points` as a length line, in notes that have no other."""
    if any(length_in(line.bare) is not None for line in lines):
        return lines
    end = heading_end(lines)
    titles = (line._replace(bare=_POINTS.sub(r"\1 pt match", line.bare)) for line in lines[:end])
    return [*titles, *lines[end:]]


def without_length(line: str) -> str:
    rest, lengths = _LENGTH.subn("", line)
    return rest.strip(" \t,.:-()" if lengths else None)


def tag_in(line: str) -> Tag | None:
    """A tag, or a remark such as `; Jacoby: On` that states a rule."""
    if tag := _TAG.fullmatch(line):
        return Tag(tag[1], tag[2])
    setting = read_strictly("comment", line.strip(";# \t")) if ":" in line else None
    return setting if isinstance(setting, Tag) and states_a_rule(setting.name) else None


def is_the_shorthand_tag(name: str, value: str) -> bool:
    return tag_key(name) == "notation" and value.strip().lower() == "shorthand"


def looks_like_a_turn(line: RawLine) -> bool:
    return bool(_TURN.match(line.bare)) or reads_as_moves(line.bare)


def heading_end(lines: Sequence[RawLine]) -> int:
    """The index of the line at which the first game starts."""
    for index, line in enumerate(lines):
        if length_in(line.bare) is not None:
            continue
        if GAME_LINE.match(line.bare) or "set pos=" in line.text.lower():
            return index
        # A title can look like a turn, but only if the length or `Game 1` is just below it.
        if looks_like_a_turn(line) and not any(map(_ends_the_titles, lines[index + 1 : index + 3])):
            return index
    return len(lines)


def _ends_the_titles(line: RawLine) -> bool:
    game = GAME_LINE.match(line.bare)
    return game[1] == "1" if game else length_in(line.bare) is not None
