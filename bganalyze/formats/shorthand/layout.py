"""What the layout of a game's lines says: their remarks, row numbers, scores and columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from bganalyze.diagnostics import Span
from bganalyze.formats.mat.syntax import SetPosition, read_strictly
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
)
from bganalyze.formats.tags import under_a_ruling
from bganalyze.record import Comment, GameRecord, SetupEntry
from bganalyze.rules.cube import LEFT, RIGHT, Seat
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


def bare_lines(lines: Sequence[str], first: int = 1) -> Iterator[Line]:
    row = 0  # of rows numbered `3` or `3:`, which only their sequence tells from dice
    for number, text in enumerate(lines, first):
        if _BLANK_OR_RULED.fullmatch(text):
            continue
        bare, remarks = _without_remarks(text)
        label = _ROW_NUMBER.match(bare)
        found = None if label else _BARE_NUMBER.match(bare)
        if found and int(found[1]) in (1, row + 1):
            label, row = found, int(found[1])
        yield Line(number, text, (_blanked(bare, label) if label else bare).rstrip(), remarks)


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


# From lines to notes.


# Some exporters leave a name empty.
_ONE_NAME_EMPTY = re.compile(
    rf"\s*+(?!.*{MASKS[0]}.*{MASKS[1]}){MASKS[0]}* *: *(\d{{1,4}})\s++{MASKS[1]}* *: *(\d{{1,4}})"
)
_FAR_RIGHT = 10  # columns from the left cells, in a file with no row of two to measure


def notes_of(lines: Sequence[Line]) -> list[Note]:
    """Takes lines whose names are masked."""
    above = ["", *(line.bare for line in lines)]
    parts = [_headings(line, bool(GAME_LINE.fullmatch(above[at]))) for at, line in enumerate(lines)]
    columns = _Columns([rest for _, rest in parts if rest.bare.strip()])
    notes: list[Note] = []
    for headings, rest in parts:
        moves = notes_in(rest, columns.is_paired) if rest.bare.strip() else []
        if moves and not headings and (column := columns.of(rest, moves[0])) is not None:
            moves[0] = replace(moves[0], column=column)
        notes += [*headings, *moves, *(_remark_note(rest, text) for text in rest.remarks)]
    return _with_what_follows(_joined(notes))


def _remark_note(line: Line, text: str) -> Note:
    span = Span(line.number, 1, len(line.text))
    setup = read_strictly("comment", text) if text.lower().startswith("set pos") else None
    if isinstance(setup, SetPosition):
        return SetupNote(span=span, setup=SetupEntry(read_board(setup.board), setup.cube, span))
    return Remark(span=span, text=text)


def _headings(line: Line, follows_game_line: bool) -> tuple[list[Note], Line]:
    """A line's game number and score, and the rest of it."""
    masked, headings = line.bare, list[Note]()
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
        return [*headings, score], line._replace(bare="")
    masked = re.sub(r"(?i)\b(starts|opens|begins|(to play |plays )?first)\s*$", "", masked)
    return headings, line._replace(bare=masked)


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

    def of(self, line: Line, first: Note) -> Seat | None:
        indent = len(line.bare) - len(line.bare.lstrip())
        if len(line.text[:indent].expandtabs()) >= self._middle:
            return RIGHT
        # At the margin, the end of a game may be either player's.
        return LEFT if self.is_paired and (indent or not isinstance(first, EndNote)) else None


def _starts(line: Line) -> list[int]:
    """The columns at which a line's turns plainly start."""
    words = read_words(line.bare)
    if isinstance(words, int):
        return []
    starts, is_named = list[int](), False
    for group in groups_of(line, words):
        is_answer = group[0].kind == "cube" and starts and line.bare[group[0].start - 1] != " "
        if not is_named and not is_answer:
            starts.append(group[0].start)
        is_named = group[0].kind == "player"
        starts += [
            b.start
            for a, b in pairwise(group[1:])
            if line.is_wide(a, b) and line.bare[a.end] != ","
        ]
    return [len(line.text[:start].expandtabs()) for start in starts]


def _joined(notes: list[Note]) -> list[Note]:
    """Makes one note of a name and the turn under it, or of a resignation and what answers it."""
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
    return kept


def _with_what_follows(notes: list[Note]) -> list[Note]:
    """A turn may stop short if no move follows, and stands if a ruling follows its line."""
    may_stop, is_ruled, ruled_line = True, False, None
    for index, note in reversed(list(enumerate(notes))):
        if isinstance(note, Remark):
            is_ruled |= bool(under_a_ruling(GameRecord(1, comments=[Comment(0, note.text)])))
        elif not (isinstance(note, Garbled) and note.is_prose):
            ruled_line = note.span.line if is_ruled else ruled_line
            if isinstance(note, Phrase) and (may_stop or ruled_line == note.span.line):
                notes[index] = replace(note, may_stop=may_stop, stands=ruled_line == note.span.line)
            may_stop, is_ruled = not is_move(note), False
    return notes


def _says_who(result: EndNote, resignation: EndNote) -> bool:
    """Whether a result shows whose a resignation with no name was."""
    is_placed = result.seat is not None or result.column is not None
    is_unnamed = resignation.is_resignation and resignation.seat is None
    return is_unnamed and is_placed and not result.is_resignation
