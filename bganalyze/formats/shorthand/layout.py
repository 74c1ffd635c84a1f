"""What the layout of a match's lines says: its remarks, titles, names, scores and columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple
from unicodedata import normalize

from bganalyze.diagnostics import Span
from bganalyze.formats.mat.syntax import ScoreLine, SetPosition, Tag, read_score_line, read_strictly
from bganalyze.formats.shorthand.notes import (
    MASKS,
    CubeNote,
    EndNote,
    Garbled,
    Heading,
    Line,
    Note,
    Phrase,
    Remark,
    SetupNote,
    groups_of,
    is_move,
    notes_in,
    numbers_in,
    read_tokens,
    read_words,
    reads_as_moves,
)
from bganalyze.formats.tags import states_a_rule, under_a_ruling
from bganalyze.record import Comment, GameRecord, SetupEntry, tag_key
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Players, Seat
from bganalyze.rules.game import CubeAction
from bganalyze.rules.ids import read_board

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


# The lines above the first game: tags, titles and the match length.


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


# The players' names. They are masked, so that they can be any text.


_VERSUS = re.compile(r"(?:.*:\s)?\s*(\S.*?)\s+(?:vs?\.?|versus|against)\s+(\S.*)", re.IGNORECASE)
_BESIDE = re.compile(r"([^\W\d][^:]*?)(?:\s{2,}|\t|\s[-\u2013/&]\s)\s*([^\W\d][^:]*)")
_TWO_SCORES = re.compile(r"([^\W\d]\D*?):?\s+\d+[-,\s]+([^\W\d]\D*?):?\s+\d+")
_LABELLED = re.compile(r"(?:white|black|red|blue|player ?[12]) *: *([^\W\d].*)", re.IGNORECASE)
_SPEAKER = re.compile(r"([^\W\d][\w.' -]{0,40}?)(?: *:\s*(?=\S)| +(?=resigns|wins))", re.IGNORECASE)
_OTHER_WORDS = re.compile("an|and|by|the|to|bar|pt|point|bg|gammon|game|match|score|final")
_LONGEST_HEADING = 200


def versus(line: str) -> Players | None:
    found = _VERSUS.fullmatch(line.strip(" \t,-()")) if len(line) < _LONGEST_HEADING else None
    return (found[1].strip(), found[2].strip()) if found else None


def players_in(heading: Sequence[str], body: Sequence[str], tags: Mapping[str, str]) -> Players:
    """By the first line that names both, or the tags, or else in the order of their first turns."""
    speakers = list(dict.fromkeys(_speakers(body)))
    lines = [line.strip() for line in heading if len(line) < _LONGEST_HEADING]
    by_key = {tag_key(tag): value for tag, value in tags.items()}
    tagged = by_key.get("player1", ""), by_key.get("player2", "")
    labelled = [found[1] for found in map(_LABELLED.fullmatch, lines) if found]
    pairs = [
        *filter(None, map(versus, lines)),
        *(s.players for s in map(read_score_line, lines) if isinstance(s, ScoreLine)),
        *([tagged] if any(tagged) else []),
        *([(labelled[0], labelled[1])] if len(labelled) == 2 else []),
        *(
            (found[1].strip(), found[2].strip())
            for pattern in (_TWO_SCORES, _BESIDE)
            for found in map(pattern.fullmatch, reversed(lines))
            if found
        ),
    ]
    # A title such as "Leeds v York" may come first, so the turns have the last word.
    for pair in pairs:
        if not speakers or Names(pair).seat(speakers[0]) is not None:
            return pair
    left, right, *_ = *{name.casefold(): name for name in speakers}.values(), "", ""
    return (
        pairs[0] if pairs and versus(" v ".join(pairs[0])) in map(versus, lines) else (left, right)
    )


def _speakers(lines: Iterable[str]) -> Iterable[str]:
    for line in lines:
        for cell in re.split(r"(?<=[^\s:])(?:\s{2,}|\t)", line.strip()):
            found = _SPEAKER.match(cell)
            is_heading = found and re.match(r"(?i)(final|score|result|game|date|round)\b", cell)
            if found and not is_heading and not isinstance(read_words(cell[found.end() :]), int):
                yield found[1]


class Names:
    """A player goes by the whole name, or by a part or an initial that is not also the other's."""

    def __init__(self, players: Players) -> None:
        forms = [_forms(name) for name in players]
        self._seats = {
            form: seat
            for seat in SEATS
            for form in forms[seat]
            if form not in forms[1 - seat]
            or form == players[seat].lower() != players[1 - seat].lower()
        }
        patterns = [
            re.escape(form) + _what_must_follow(form)
            for form in sorted(self._seats, key=len, reverse=True)
            if not re.fullmatch("[0-9]{1,2}", form)
        ]
        either = "|".join(patterns) or "(?!)"
        self._pattern = re.compile(
            rf"(?<![\w/])(?:{either})(?!\w)(?:, ?\d+(?= *:))?", re.IGNORECASE
        )

    def seat(self, name: str) -> int | None:
        return self._seats.get(name.lower())

    def fill(self, line: str) -> bool:
        """Whether a line holds both names, and nothing else."""
        return bool(re.fullmatch(rf"\W*{MASKS[0]}+\W+{MASKS[1]}+\W*", self.masked(line)))

    def masked(self, line: str) -> str:
        def mask(found: re.Match[str]) -> str:
            seat = self.seat(found[0])
            seat = self.seat(found[0].rpartition(",")[0]) if seat is None else seat
            return found[0] if seat is None else MASKS[seat] * len(found[0])

        return self._pattern.sub(mask, re.sub(f"[{MASKS}]", "\ufffd", line))


def _forms(name: str) -> set[str]:
    parts = [part for part in name.lower().split() if part[0].isalpha()]
    initials = "".join(part[0] for part in parts)
    forms = {name.lower(), *parts, initials, initials[:1]} - {""}
    return {normalize(accents, form) for form in forms for accents in ("NFC", "NFD")}


def _what_must_follow(form: str) -> str:
    """A name that is also a word of the shorthand needs its colon, its verb or its score."""
    score = r"| +\d+(?: *[-,]| +[^\W\d]|$)" if len(form) > 2 else ""
    return rf"(?= *:| +(?:resign|win){score})" if _is_shorthand(form) else ""


def _is_shorthand(form: str) -> bool:
    if form.isdecimal():
        return bool(re.match("[1-6][1-6]", form)) and len(form) < 7
    is_move = not isinstance(read_words(form), int)
    return is_move or len(form) == 1 or bool(_OTHER_WORDS.fullmatch(form))


# From lines to notes.


# Some exporters leave a name empty.
_ONE_NAME_EMPTY = re.compile(
    rf"\s*+(?!.*{MASKS[0]}.*{MASKS[1]}){MASKS[0]}* *: *(\d{{1,4}})\s++{MASKS[1]}* *: *(\d{{1,4}})"
)
_FAR_RIGHT = 10  # columns from the left cells, in a file with no row of two to measure


def notes_of(raw: Sequence[RawLine], names: Names) -> list[Note]:
    lines = [Line(each.number, each.text, names.masked(each.bare)) for each in raw]
    above = ["", *(line.masked for line in lines)]
    parts = [_headings(line, bool(GAME_LINE.fullmatch(above[at]))) for at, line in enumerate(lines)]
    columns = _Columns([rest for _, rest in parts if rest.masked.strip()])
    notes: list[Note] = []
    for each, (headings, rest) in zip(raw, parts, strict=True):
        moves = notes_in(rest, columns.is_paired) if rest.masked.strip() else []
        if moves and not headings and (column := columns.of(rest, moves)) is not None:
            moves[0] = replace(moves[0], column=column)
        notes += [*headings, *moves, *(_remark_note(each, text) for text in each.remarks)]
    return _in_context(notes)


def _remark_note(line: RawLine, text: str) -> Note:
    span = Span(line.number, 1, len(line.text))
    setup = read_strictly("comment", text) if text.lower().startswith("set pos") else None
    if isinstance(setup, SetPosition):
        return SetupNote(span=span, setup=SetupEntry(read_board(setup.board), setup.cube, span))
    return Remark(span=span, text=text)


def _headings(line: Line, follows_game_line: bool) -> tuple[list[Note], Line]:
    """A line's game number and score, and the rest of it."""
    masked, headings = line.masked, list[Note]()
    if not re.search(rf"(?i)^\W*g|score|result|final|crawford|[{MASKS}]", masked):
        return headings, line
    start = len(masked) - len(masked.lstrip())
    span = line.span(start, len(masked))
    undecorated = re.sub(r"^[\s*=_#-]+|[*=_-]+$", lambda found: " " * len(found[0]), masked)
    if tokens := read_tokens("game_line", undecorated):
        headings.append(Heading(span=span, number=int(tokens[0])))
        start = (tokens[1].start_pos or 0) if len(tokens) > 1 else len(masked)
        masked = " " * start + undecorated[start:]
    if score := _score(re.sub(r"[()\[\]]", " ", masked), span, bool(headings), follows_game_line):
        return [*headings, score], line._replace(masked="")
    masked = re.sub(r"(?i)\b(starts|opens|begins|(to play |plays )?first)\s*$", "", masked)
    return headings, line._replace(masked=masked)


def _score(text: str, span: Span, is_headed: bool, follows_game_line: bool) -> Heading | None:
    if unnamed := _ONE_NAME_EMPTY.fullmatch(text):
        return Heading(span=span, score=(int(unnamed[1]), int(unnamed[2])))
    tokens = read_tokens("score_line", text)
    kinds = [token.type for token in tokens]
    seats = [MASKS.index(token[0]) for token in tokens if token.type == "PLAYER"]
    numbers = [n for t in tokens if t.type in ("NUMBER", "SCORE") for n in numbers_in(t)]
    is_announced = is_headed or re.search("(?i)score|result|final|lead|crawford", text)
    # `Ann: 6-5` is a roll, and so are both halves of `Ann: 65  Bob: 43`.
    is_rolls = len(numbers) == 2 and all(re.fullmatch("[1-6]{2}", str(n)) for n in numbers)
    is_rolls = is_rolls and not (follows_game_line or re.search(" :|[-,]", text))
    if not tokens or not (is_announced or (len(seats) == 2 and not is_rolls)):
        return None
    if seats[:1] == [RIGHT]:
        numbers.reverse()
    return Heading(
        span=span,
        score=(numbers[0], numbers[1]) if numbers else None,
        crawford="post" not in tokens[-1].lower() if "CRAWFORD" in kinds else None,
        is_unordered=not seats,
    )


class _Columns:
    """Whether a file has two turns to a row, and where its columns start."""

    def __init__(self, lines: Sequence[Line]) -> None:
        starts = [found for found in map(_starts, lines) if found]
        pairs = [found for found in starts if len(found) > 1]
        self.is_paired = bool(pairs) and 3 * len(pairs) >= len(starts)
        self._middle = min((found[0] for found in starts), default=0) + _FAR_RIGHT
        if self.is_paired:
            left, right = (median_low(found[side] for found in pairs) for side in (LEFT, RIGHT))
            self._middle = left + max(3, 2 * (right - left) // 3)

    def of(self, line: Line, notes: Sequence[Note]) -> Seat | None:
        indent = len(line.masked) - len(line.masked.lstrip())
        if len(line.text[:indent].expandtabs()) >= self._middle:
            return RIGHT
        # At the margin, the end of a game may be either player's.
        return LEFT if self.is_paired and (indent or not isinstance(notes[0], EndNote)) else None


def _starts(line: Line) -> list[int]:
    """The columns at which a line's turns plainly start."""
    words = read_words(line.masked)
    if isinstance(words, int):
        return []
    starts, is_named = list[int](), False
    for group in groups_of(line, words):
        is_answer = group[0].kind == "cube" and starts and line.masked[group[0].start - 1] != " "
        if not is_named and not is_answer:
            starts.append(group[0].start)
        is_named = group[0].kind == "player"
        starts += [
            b.start
            for a, b in pairwise(group[1:])
            if line.is_wide(a, b) and line.masked[a.end] != ","
        ]
    return [len(line.text[:start].expandtabs()) for start in starts]


def _in_context(notes: list[Note]) -> list[Note]:
    """Gives each note what its neighbours say about it."""
    kept: list[Note] = []
    seat = None
    for note in notes:
        last = kept[-1] if kept else None
        is_take = isinstance(note, CubeNote) and note.action is CubeAction.TAKE
        if type(note) is Note:  # a name on a line of its own
            seat = note.seat
        elif is_take and isinstance(last, EndNote):
            continue  # a resignation is accepted
        elif isinstance(last, EndNote) and isinstance(note, EndNote) and _says_who(note, last):
            kept[-1] = replace(note, win=note.win or last.win)
        elif seat is not None and is_move(note):
            kept.append(replace(note, seat=seat if note.seat is None else note.seat))
            seat = None
        else:
            kept.append(note)
    may_stop, ruled_line = True, None
    for index in reversed(range(len(kept))):
        note = kept[index]
        if isinstance(note, Remark):
            ruled_line = 0 if _is_ruling(note.text) else ruled_line
        elif not (isinstance(note, Garbled) and note.is_prose):
            ruled_line = note.span.line if ruled_line == 0 else ruled_line
            if isinstance(note, Phrase) and (may_stop or ruled_line == note.span.line):
                kept[index] = replace(note, may_stop=may_stop, stands=ruled_line == note.span.line)
            may_stop = not is_move(note)
    return kept


def _says_who(result: EndNote, resignation: EndNote) -> bool:
    """Whether a result shows whose a resignation with no name was."""
    is_placed = result.seat is not None or result.column is not None
    is_unnamed = resignation.is_resignation and resignation.seat is None
    return is_unnamed and is_placed and not result.is_resignation


def _is_ruling(remark: str) -> bool:
    return bool(under_a_ruling(GameRecord(1, comments=[Comment(0, remark)])))
