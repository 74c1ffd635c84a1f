"""What stands above a match's first game: its tags, titles, length and players."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from unicodedata import normalize

from bganalyze.diagnostics import Code, found
from bganalyze.formats import limits
from bganalyze.formats.mat.reader import stated_rules
from bganalyze.formats.mat.syntax import ScoreLine, Tag, read_score_line, read_strictly
from bganalyze.formats.shorthand import SHORTHAND
from bganalyze.formats.shorthand.layout import GAME_LINE, bare_lines, notes_of
from bganalyze.formats.shorthand.notes import (
    MASKS,
    Garbled,
    Heading,
    Line,
    Note,
    numbers_in,
    read_words,
    reads_as_moves,
)
from bganalyze.formats.tags import states_a_rule
from bganalyze.record import Record, tag_key
from bganalyze.rules.cube import SEATS, Players, Seat


def matches_in(text: list[str]) -> Iterator[tuple[Record, list[Note]]]:
    """For each match, a record of all but its games, and the notes of those."""
    lines = list(bare_lines(text))
    if all(length_in(line.bare) is None for line in lines):
        for index, line in enumerate(lines[: _heading_end(lines)]):
            lines[index] = line._replace(bare=_POINTS.sub(r"\1 pt match", line.bare))
    for match in _parted(lines):
        if (end := _heading_end(match)) < len(match):
            record = Record(format=SHORTHAND, lines=text)
            yield record, _read_heading(record, match[:end], match[end:])


def _parted(lines: list[Line]) -> Iterator[list[Line]]:
    """A second length line starts a new match, with the tags and names just above it."""
    start, lengths = 0, [at for at, line in enumerate(lines) if length_in(line.bare) is not None]
    for last, end in pairwise(lengths):
        if _heading_end(lines[last + 1 : end]) < end - last - 1:
            while end > last + 2 and (tag_in(lines[end - 1].text) or versus(lines[end - 1].bare)):
                end -= 1
            yield lines[start:end]
            start = end
    yield lines[start:]


def _read_heading(record: Record, heading: list[Line], body: list[Line]) -> list[Note]:
    """Fills the record in, and gives the notes that are left."""
    for tag in filter(None, (tag_in(line.text) for line in heading)):
        record.add_tag(*tag)
    heading = [line for line in heading if not tag_in(line.text)]
    # The names and the length may also stand under `Game 1`.
    near = [*heading, *(line for line in body[:3] if not _looks_like_a_turn(line))]
    titles = [without_length(GAME_LINE.sub("", line.bare, count=1)) for line in near]
    record.players = _players(titles, [line.bare for line in body], record)
    games = sum(bool(GAME_LINE.match(line.bare)) for line in body)
    record.rules = stated_rules(_read_length(record, near, body[0]), record, games)
    names, lines = Names(record.players), []
    for line in heading:
        record.comments += line.remarks
        if names.are_all_of(line):
            continue
        notes = notes_of([masked := names.masked(line._replace(remarks=()))])
        is_of_the_game = all(isinstance(note, Heading) or note.seat is not None for note in notes)
        if is_of_the_game and not any(isinstance(note, Garbled) for note in notes):
            lines.append(masked)  # the first game's score, or the name of its opener
        else:
            record.comments.append(line.bare.strip())
    for line in body:
        is_read = line in near[-3:] and names.are_all_of(line)
        lines.append(line._replace(bare="") if is_read else names.masked(line))
    return notes_of(lines)


def _read_length(record: Record, heading: Sequence[Line], first: Line) -> int:
    for line in heading:
        if (length := length_in(line.bare)) is not None:
            record.length_span = line.span(0, min(len(line.bare), len(line.text)))
            limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", record.length_span)
            return length
    message = 'a line such as "7 point match" must come before the first game'
    record.diagnostics.append(found(Code.MISSING_LENGTH, message, first.span(0, len(first.text))))
    return 0


# Tags, titles and the match length.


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
# As in `Ann v Bob, 7 points`. This is the length only at the end of a title, and only if no
# other line gives one.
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


def without_length(line: str) -> str:
    rest, lengths = _LENGTH.subn("", line)
    return rest.strip(" \t,.:-()" if lengths else None)


def tag_in(line: str) -> Tag | None:
    """A tag, or a remark such as `; Jacoby: On` that states a rule."""
    if tag := _TAG.fullmatch(line):
        return Tag(tag[1], tag[2])
    setting = read_strictly("comment", line.strip(";# \t")) if ":" in line else None
    return setting if isinstance(setting, Tag) and states_a_rule(setting.name) else None


def asks_for_shorthand(tag: tuple[str, str] | None) -> bool:
    return bool(tag and tag_key(tag[0]) == "notation" and tag[1].strip().lower() == SHORTHAND)


def _looks_like_a_turn(line: Line) -> bool:
    return bool(_TURN.match(line.bare)) or reads_as_moves(line.bare)


def _heading_end(lines: Sequence[Line]) -> int:
    """The index of the line at which the first game starts."""
    for index, line in enumerate(lines):
        if length_in(line.bare) is not None:
            continue
        if GAME_LINE.match(line.bare) or "set pos=" in line.text.lower():
            return index
        # A title can look like a turn, but only if the length or `Game 1` is just below it.
        if _looks_like_a_turn(line) and not any(
            map(_ends_the_titles, lines[index + 1 : index + 3])
        ):
            return index
    return len(lines)


def _ends_the_titles(line: Line) -> bool:
    game = GAME_LINE.match(line.bare)
    return game[1] == "1" if game else length_in(line.bare) is not None


# The players' names. They are masked, so that they can be any text.


_VERSUS = re.compile(r"(?:.*:\s)?\s*(\S.*?)\s+(?:vs?\.?|versus|against)\s+(\S.*)", re.IGNORECASE)
_BESIDE = re.compile(r"([^\W\d][^:]*?)(?:\s{2,}|\t|\s[-\u2013/&]\s)\s*([^\W\d][^:]*)")
_TWO_SCORES = re.compile(r"([^\W\d]\D*?):?\s+\d+[-,\s]+([^\W\d]\D*?):?\s+\d+")
_LABELLED = re.compile(r"(?:white|black|red|blue|player ?[12]) *: *([^\W\d].*)", re.IGNORECASE)
_SPEAKER = re.compile(r"([^\W\d][\w.' -]{0,40}?)(?: *:\s*(?=\S)| +(?=resigns|wins))", re.IGNORECASE)
_OTHER_WORDS = re.compile("an|and|by|the|to|bar|pt|point|bg|gammon|game|match|score|final")
_LONGEST_HEADING = 200


def versus(line: str) -> Players | None:
    both = _VERSUS.fullmatch(line.strip(" \t,-()")) if len(line) < _LONGEST_HEADING else None
    return (both[1].strip(), both[2].strip()) if both else None


def _players(titles: Sequence[str], body: Sequence[str], record: Record) -> Players:
    """By the first line that names both, or the tags, or else in the order of their first turns."""
    speakers = list(dict.fromkeys(_speakers(body)))
    lines = [line.strip() for line in titles if len(line) < _LONGEST_HEADING]
    tagged = record.tag("Player 1"), record.tag("Player 2")
    labelled = [label[1] for label in map(_LABELLED.fullmatch, lines) if label]
    beside = (pattern.fullmatch(line) for pattern in (_TWO_SCORES, _BESIDE) for line in lines[::-1])
    opposed = list(filter(None, map(versus, lines)))
    pairs = [
        *opposed,
        *(s.players for s in map(read_score_line, lines) if isinstance(s, ScoreLine)),
        *([tagged] if any(tagged) else []),
        *([(labelled[0], labelled[1])] if len(labelled) == 2 else []),
        *((both[1].strip(), both[2].strip()) for both in beside if both),
    ]
    # A title such as "Leeds v York" may come first, so the turns have the last word.
    for pair in pairs:
        if not speakers or Names(pair).seat(speakers[0]) is not None:
            return pair
    left, right, *_ = *{name.casefold(): name for name in speakers}.values(), "", ""
    return opposed[0] if opposed else (left, right)


def _speakers(lines: Iterable[str]) -> Iterable[str]:
    for line in lines:
        for cell in re.split(r"(?<=[^\s:])(?:\s{2,}|\t)", line.strip()):
            name = _SPEAKER.match(cell)
            is_heading = name and re.match(r"(?i)(final|score|result|game|date|round)\b", cell)
            if name and not is_heading and not isinstance(read_words(cell[name.end() :]), int):
                yield name[1]


class Names:
    """A player goes by the whole name, or by a part or an initial that is not also the other's."""

    def __init__(self, players: Players) -> None:
        self._players, forms = players, [_forms(name) for name in players]
        self._seats = {
            form: seat
            for seat in SEATS
            for form in forms[seat]
            if form not in forms[1 - seat]
            or form == players[seat].lower() != players[1 - seat].lower()
        }
        longest_first = sorted(self._seats, key=len, reverse=True)
        names = (form for form in longest_first if not re.fullmatch("[0-9]{1,2}", form))
        either = "|".join(re.escape(name) + _what_must_follow(name) for name in names) or "(?!)"
        rating = r"(?:, ?\d+(?= *:))?"
        self._pattern = re.compile(rf"(?<![\w/])({either})(?!\w){rating}", re.IGNORECASE)

    def seat(self, name: str) -> Seat | None:
        return self._seats.get(name.lower())

    def masked(self, line: Line) -> Line:
        def mask(name: re.Match[str]) -> str:
            seat = self.seat(name[1])
            return name[0] if seat is None else MASKS[seat] * len(name[0])

        return line._replace(
            bare=self._pattern.sub(mask, re.sub(f"[{MASKS}]", "\ufffd", line.bare))
        )

    def are_all_of(self, line: Line) -> bool:
        """Whether a line has nothing but both names, the match length, or all three."""
        rest = without_length(line.bare)
        masked = self.masked(line._replace(bare=rest)).bare
        is_filled = re.fullmatch(rf"\W*{MASKS[0]}+\W+{MASKS[1]}+\W*", masked)
        return not rest or bool(is_filled) or (versus(rest) == self._players and ":" not in rest)


def _forms(name: str) -> set[str]:
    parts = [part for part in name.lower().split() if part[0].isalpha()]
    initials = "".join(part[0] for part in parts)
    forms = {name.lower(), *parts, initials, initials[:1]} - {""}
    return {normalize(accents, form) for form in forms for accents in ("NFC", "NFD")}


def _what_must_follow(form: str) -> str:
    """A name that is also a word of the shorthand needs its colon, its verb or its score."""
    is_a_move = not isinstance(read_words(form), int)
    is_a_word = is_a_move or len(form) == 1 or bool(_OTHER_WORDS.fullmatch(form))
    if form.isdecimal():
        is_a_word = bool(re.fullmatch(r"[1-6][1-6]\d{0,4}", form))
    score = r"| +\d+(?: *[-,]| +[^\W\d]|$)" if len(form) > 2 else ""
    return rf"(?= *:| +(?:resign|win){score})" if is_a_word else ""
