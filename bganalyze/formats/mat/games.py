"""Builds one game of the record from its lines and cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter

from lark import Token

from bganalyze.diagnostics import Code, Diagnostic, found
from bganalyze.formats import limits
from bganalyze.formats.mat.cells import read_cell, read_plain_rows, span_of
from bganalyze.formats.mat.columns import Columns, indent
from bganalyze.formats.mat.syntax import (
    GameLine,
    ScoreLine,
    SetPosition,
    read_score_line,
    read_strictly,
)
from bganalyze.notation.xgid import read_board
from bganalyze.record import (
    Comment,
    DoubleEntry,
    GameRecord,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, Seat, other
from bganalyze.rules.position import Variant
from bganalyze.words import excerpt

_GAM_NAME_WIDTH = 31
_ENDING = re.compile("win|los[es]|resign", re.IGNORECASE)


def comment_text(token: Token) -> str:
    return str(token[1:] if token[0] in ";#" else token).strip()


class GameReader:
    """Reads the games of one file. Faults of layout go to `diagnostics`."""

    def __init__(self, lines: Sequence[str], columns: Columns) -> None:
        self._lines = lines
        self._columns = columns
        self.diagnostics: list[Diagnostic] = []
        self.ratings = ("", "")
        self._unreadable = 0

    def read(self, tokens: list[Token], expected_number: int) -> GameRecord:
        game = GameRecord(expected_number, span_of(tokens[0]))
        self._margin = indent(self._line(tokens[0]))
        self._last_line = tokens[-1].end_line
        for _, group in groupby(tokens, attrgetter("end_line")):
            row = list(group)
            if row[0].type == "PLAIN_ROWS":
                game.entries += read_plain_rows(row[0])
                continue
            comment = row.pop() if row[-1].type in ("COMMENT", "TAG") else None
            if row:
                self._read_line(game, row)
            if comment:
                self._read_comment(game, comment)
        _read_dummy_opening(game)
        return game

    def _line(self, token: Token) -> str:
        return self._lines[(token.line or 1) - 1]

    def _before(self, token: Token) -> str:
        return self._line(token)[: (token.column or 1) - 1]

    def _read_line(self, game: GameRecord, row: list[Token]) -> None:
        if row[0].type == "NAMES_LINE":
            game.players = _two_names(row[0])
            return
        if row[0].type in ("GAME_LINE", "SCORE_LINE"):
            self._read_title(game, row[0])
            return
        if not game.entries and row[0].type == "CELL" and len(row) == 1:
            marker = read_strictly("marker_line", row[0].value)
            if isinstance(marker, bool):
                game.crawford = marker
                return
        for number, cells in enumerate(self._split_at_row_numbers(row)):
            if number == 1:
                message = "a second row starts on this line"
                self.diagnostics.append(found(Code.JOINED_ROWS, message, span_of(cells[0])))
            self._add_row(game, self._by_column(cells))

    def _by_column(self, cells: list[Token]) -> list[list[Token]]:
        """A game that ends in mid-turn may have its result in the cell of the last roll."""
        columns = [cells[:1]]
        for previous, cell in pairwise(cells):
            is_ending = previous.type == "ROLL" and _ENDING.match(cell)
            if is_ending and self._columns.share_a_column(self._before(cell), previous):
                columns[-1].append(cell)
            else:
                columns.append([cell])
        return columns

    def _add_row(self, game: GameRecord, columns: list[list[Token]]) -> None:
        if len(columns) > 2:
            self._add_crowded_row(game, [cell for cells in columns for cell in cells])
            return
        is_alone, before = len(columns) == 1, self._before(columns[0][0])
        seats = [self._columns.seat(before, self._margin)] if is_alone else [LEFT, RIGHT]
        for seat, cells in zip(seats, columns, strict=True):
            for cell in cells:
                self._add(game, cell, seat)

    def _split_at_row_numbers(self, row: list[Token]) -> Iterator[list[Token]]:
        start = 0
        for index in range(1, len(row)):
            gap = self._before(row[index])[(row[index - 1].end_column or 1) - 1 :]
            if gap.strip() and len(row) > 2:
                yield row[start:index]
                start = index
        yield row[start:]

    def _add_crowded_row(self, game: GameRecord, cells: list[Token]) -> None:
        """More than two cells: a typo has split one, or a result follows both players' cells."""
        seat = LEFT
        for cell in cells:
            self._add(game, cell, None if cell is cells[-1] and cell.type != "ROLL" else seat)
            if not (game.entries and isinstance(game.entries[-1], UnreadableEntry)):
                seat = other(seat)

    def _add(self, game: GameRecord, token: Token, seat: Seat | None) -> None:
        entry = read_cell(token, self._seat_by_turn(game, token) if seat is None else seat)
        if isinstance(entry, UnreadableEntry):
            self._unreadable += 1
            what = "the number of unreadable cells"
            limits.refuse_above(limits.UNREADABLE_CELLS, self._unreadable, what, entry.span)
        if isinstance(entry, UnreadableEntry) and self._is_stray(game, token):
            message = f"{excerpt(token)} belongs to no game; start a remark with a semicolon"
            self.diagnostics.append(found(Code.STRAY_TEXT, message, entry.span))
            game.comments.append(Comment(len(game.entries), str(token)))
        elif seat is None and isinstance(entry, ResultEntry | ResignationEntry):
            game.entries.append(replace(entry, seat=None))
        elif isinstance(entry, ResignationEntry) and not self._before(token).strip():
            game.entries.append(replace(entry, seat=None))  # Galaxy's margin is for either player
        elif entry:
            game.entries.append(entry)

    def _is_stray(self, game: GameRecord, token: Token) -> bool:
        has_ended = bool(game.entries) and isinstance(game.entries[-1], ResultEntry)
        return has_ended and not self._before(token).rstrip().endswith(")")

    def _seat_by_turn(self, game: GameRecord, token: Token) -> Seat:
        """Where the layout is lost: only the first row of a game can leave its left cell empty."""
        is_opening = not game.entries or isinstance(game.entries[-1], SetupEntry)
        return RIGHT if is_opening and token.line != self._last_line else LEFT

    def _read_title(self, game: GameRecord, token: Token) -> None:
        is_game_line = token.type == "GAME_LINE"
        title = read_strictly("game_line", token.value) if is_game_line else read_score_line(token)
        if isinstance(title, GameLine):
            game.number, game.crawford = title
        elif isinstance(title, ScoreLine):
            game.players, game.score, game.score_span = title.players, title.score, span_of(token)
            game.crawford = game.crawford if title.crawford is None else title.crawford
            self.ratings = title.ratings
        else:
            message = f"{excerpt(token)} is not a game number or a score line"
            self.diagnostics.append(found(Code.UNREADABLE, message, span_of(token)))

    def _read_comment(self, game: GameRecord, token: Token) -> None:
        text = comment_text(token)
        if not text.lower().startswith("set pos"):
            game.comments.append(Comment(len(game.entries), text))
        elif isinstance(setup := read_strictly("comment", text), SetPosition):
            # A cube that stays in the centre keeps any automatic doubles, which 0 cannot show.
            cube = setup.cube if setup.cube.owner is not None or _has_cube_action(game) else None
            game.entries.append(SetupEntry(read_board(setup.board), cube, span_of(token)))
        else:
            reason = "a set position is 26 letters and dashes, then a slash and the cube"
            game.entries.append(UnreadableEntry(LEFT, text, reason, span_of(token), span_of(token)))


def _has_cube_action(game: GameRecord) -> bool:
    last = next(
        (e for e in reversed(game.entries) if isinstance(e, DoubleEntry | SetupEntry)), None
    )
    return isinstance(last, DoubleEntry) or bool(last and last.cube)


def _two_names(line: str) -> tuple[str, str]:
    """They stand on either side of the widest gap, if there is one."""
    line = line.strip()
    gaps = re.finditer(r"\s{2,}|\t", line)
    gap = max(gaps, key=lambda gap: len(gap[0].expandtabs()), default=None)
    middle = gap.end() if gap else _GAM_NAME_WIDTH
    return line[:middle].strip(), line[middle:].strip()


def _read_dummy_opening(game: GameRecord) -> None:
    """DailyGammon sets up Nackgammon with a dummy illegal play before the opening roll."""
    first = game.entries[0] if game.entries else None
    if isinstance(first, RollEntry) and first.illegal_board == Variant.NACKGAMMON.start:
        game.entries[0] = SetupEntry(first.illegal_board, span=first.span)
