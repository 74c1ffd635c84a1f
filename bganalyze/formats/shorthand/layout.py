"""Turns the lines of one match into notes, using what the layout says about them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from bganalyze.diagnostics import Span
from bganalyze.formats.mat.syntax import SetPosition, read_strictly
from bganalyze.formats.shorthand.lines import GAME_LINE, RawLine
from bganalyze.formats.shorthand.names import Names
from bganalyze.formats.shorthand.notes import (
    CubeNote,
    EndNote,
    Garbled,
    Heading,
    Note,
    Phrase,
    Remark,
    SetupNote,
    is_move,
)
from bganalyze.formats.shorthand.phrases import Line, groups_of, notes_in
from bganalyze.formats.shorthand.syntax import MASKS, numbers_in, read_tokens, read_words
from bganalyze.formats.tags import under_a_ruling
from bganalyze.record import Comment, GameRecord, SetupEntry
from bganalyze.rules.cube import LEFT, RIGHT, Seat
from bganalyze.rules.game import CubeAction
from bganalyze.rules.ids import read_board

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
