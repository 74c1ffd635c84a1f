"""Reads a transcript into records, one for each match in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby, pairwise
from operator import attrgetter

from lark import Token

from bganalyze.diagnostics import Code, Span, UnreadableError, found
from bganalyze.formats import limits
from bganalyze.formats.mat.syntax import (
    MatchText,
    SetPosition,
    Tag,
    read_cell,
    read_plain_lines,
    read_score_line,
    read_strictly,
    read_tag,
    span_of,
    split_transcript,
)
from bganalyze.formats.tags import rules_at_site, rules_from_tags, states_a_rule
from bganalyze.record import (
    Comment,
    DoubleEntry,
    GameRecord,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.ids import read_board
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules
from bganalyze.words import excerpt

_PLACED_COMMENT = re.compile(r"\[Game (\d{1,9}), Move (\d{1,9}): (.*)\]", re.IGNORECASE)


def read_mat(text: str) -> list[Record]:
    lines = lines_within_limits(text)
    reader = GameReader(text, lines)
    records = []
    heading: list[Token] = []
    matches = split_transcript(text)
    for index, match in enumerate(matches, 1):
        heading += match.heading
        # A length line with no game under it is a title, or the header of an empty file.
        if match.games:
            match = match._replace(games=_without_footers(match.games))
            next_heading = _take_next_heading(match.games[-1]) if index < len(matches) else []
            records.append(_read_match(match, heading, lines, reader))
            heading = next_heading
    if not records:
        has_length = len(matches) > 1
        missing = 'no "Game 1"' if has_length else 'no "7 point match" or "Game 1"'
        raise UnreadableError(f"this is not a match: it has {missing} line", Code.NOT_A_MATCH)
    return records


def lines_within_limits(text: str) -> list[str]:
    limits.refuse_above(limits.TRANSCRIPT_CHARACTERS, len(text), "the number of characters")
    limits.refuse_above(limits.LINES, text.count("\n"), "the number of lines")
    lines = text.split("\n")
    longest = max(lines, key=len)
    where = Span(lines.index(longest) + 1, 1)
    limits.refuse_above(limits.LINE_CHARACTERS, len(longest), "the length of this line", where)
    return lines


def _without_footers(games: list[list[Token]]) -> list[list[Token]]:
    """`Started: 19:30  Ended: 21:15` looks like a score line, but no game follows it."""
    kept = games[:1]
    for first, *rest in games[1:]:
        if first.type == "SCORE_LINE" and all(map(_could_be_heading, rest)):
            kept[-1] += [Token.new_borrow_pos("CELL", first.value, first), *rest]
        else:
            kept.append([first, *rest])
    return kept


def _take_next_heading(last_game: list[Token]) -> list[Token]:
    """Remove the tags and titles that stand between a match's last cell and the next match."""
    end = len(last_game)
    while end > 1 and _could_be_heading(last_game[end - 1]):
        end -= 1
    # A remark directly under the last row is still about that row.
    while end < len(last_game) and _is_attached(last_game[end], last_game[end - 1]):
        end += 1
    heading = last_game[end:]
    del last_game[end:]
    return heading


def _could_be_heading(token: Token) -> bool:
    is_title = token.type == "CELL" and not read_strictly("cell", token)
    return is_title or token.type in ("TAG", "COMMENT")


def _is_attached(token: Token, previous: Token) -> bool:
    is_next_line = (token.line or 0) <= (previous.end_line or 0) + 1
    return is_next_line and not _tag_in(token)


def _tag_in(token: Token) -> Tag | None:
    """A tag, or a comment such as `;Jacobi rule: True` that states a rule."""
    if token.type == "TAG":
        return read_tag(token)
    setting = read_strictly("comment", _comment_text(token))
    return setting if isinstance(setting, Tag) and states_a_rule(setting.name) else None


def _read_match(
    match: MatchText, heading: list[Token], lines: list[str], reader: "GameReader"
) -> Record:
    record = Record(format="mat", lines=lines)
    for token in heading:
        _read_heading_line(record, token)
    reader.record = record
    for tokens in match.games:
        record.games.append(reader.read(tokens, record.games[-1].number + 1 if record.games else 1))
    place_comments(record)
    # The Player 1 tag is the right column in some files, so the seats come from the score line.
    named = (game.players for game in record.games if game.players)
    record.players = next(named, None) or (record.tag("Player 1"), record.tag("Player 2"))
    try:
        record.rules = _read_rules(match, record)
    except UnreadableError as error:  # the file's other matches can still be read
        where = error.diagnostic.span or record.games[0].span
        return Record(diagnostics=[replace(error.diagnostic, span=where)], lines=lines)
    return record


def _read_heading_line(record: Record, token: Token) -> None:
    if tag := _tag_in(token):
        record.add_tag(tag.name, tag.value)
    else:
        record.comments.append(_comment_text(token))


def place_comments(record: Record) -> None:
    """Move each `[Game 2, Move 9: text]` of the header to the move that it names."""
    games = {game.number: game for game in reversed(record.games)}
    general = []
    for text in record.comments:
        placed = _PLACED_COMMENT.fullmatch(text)
        game = games.get(int(placed[1])) if placed else None
        if placed and game and int(placed[2]) <= len(game.entries):
            game.comments.append(Comment(int(placed[2]), placed[3]))
        else:
            general.append(text)
    record.comments = general


def _read_rules(match: MatchText, record: Record) -> Rules:
    if match.length_line is None:
        if match.games[0][0].type != "NAMES_LINE":  # a one-game export is a game for money
            message = 'a line such as "7 point match" must come before the first game'
            record.diagnostics.append(found(Code.MISSING_LENGTH, message, record.games[0].span))
        return rules_from_tags(0, record.tags)
    record.length_span = span_of(match.length_line)
    length = read_strictly("length_line", match.length_line.value)
    if not isinstance(length, int):
        length = limits.MATCH_LENGTH + 1
    limits.refuse_above(limits.MATCH_LENGTH, length, "the match length", record.length_span)
    return stated_rules(length, record, len(record.games))


def stated_rules(length: int, record: Record, games: int) -> Rules:
    return rules_at_site(rules_from_tags(length, record.tags), record, games)


# Builds one game of the record from its lines and cells.

_GAM_NAME_WIDTH = 31
_ENDING = re.compile("win|los[es]|resign", re.IGNORECASE)


def _comment_text(token: Token) -> str:
    return str(token[1:] if token[0] in ";#" else token).strip()


class GameReader:
    """Reads the games of one file."""

    record: Record  # the match in hand, which takes the faults of layout and the ratings

    def __init__(self, text: str, lines: Sequence[str]) -> None:
        self._lines, self._columns = lines, Columns(text, lines)
        self._unreadable = 0

    def read(self, tokens: list[Token], expected_number: int) -> GameRecord:
        game = GameRecord(expected_number, span_of(tokens[0]))
        self._margin = _indent(self._line(tokens[0]))
        self._last_line = tokens[-1].end_line
        for _, group in groupby(tokens, attrgetter("end_line")):
            row = list(group)
            if row[0].type in ("PLAIN_GAME", "PLAIN_ROWS"):
                for cell in read_plain_lines(row[0], game):
                    self._add(game, cell, self._columns.seat(self._before(cell), self._margin))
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
        if row[0].type in ("GAME_LINE", "SCORE_LINE", "NAMES_LINE"):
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
                self.record.diagnostics.append(found(Code.JOINED_ROWS, message, span_of(cells[0])))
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
            self.record.diagnostics.append(found(Code.STRAY_TEXT, message, entry.span))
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
        if token.type == "NAMES_LINE":
            game.players = _two_names(token)
        elif token.type == "GAME_LINE" and (heading := read_strictly("game_line", token.value)):
            game.number, game.crawford = heading
        elif token.type == "SCORE_LINE" and (title := read_score_line(token)):
            game.players, game.score, game.score_span = title.players, title.score, span_of(token)
            game.crawford = game.crawford if title.crawford is None else title.crawford
            for seat in SEATS:
                if title.ratings[seat]:
                    self.record.tags.setdefault(f"Player {seat + 1} Elo", title.ratings[seat])
        else:
            message = f"{excerpt(token)} is not a game number or a score line"
            self.record.diagnostics.append(found(Code.UNREADABLE, message, span_of(token)))

    def _read_comment(self, game: GameRecord, token: Token) -> None:
        text = _comment_text(token)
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


# Whose a cell is, when it is alone on its line.
# Only its distance from the margin tells. Editors, e-mail and web pages trim and squeeze blanks, so
# a narrow gap means "left" only in a file that still has its wide ones.

# Left cells start within 2 columns of a row number and 7 of the margin; right cells 25 or more.
_WIDE_AFTER_ROW_NUMBER = 10
_WIDE_AFTER_MARGIN = 14
_NARROWEST_COLUMN = 25
_SAMPLE = 4000  # characters: a heading and a few dozen rows
_WIDE_GAP, _NARROW_GAP, _NARROW_INDENT = r"\S {3,}\S|\t\t", r"\)  \S", r"\n {2,}(?i:win)"
_TAB_BEFORE_A_LEFT_CELL = r"\) ?\t\d\d:[^\t\n]*\t+\S"
_TWO_ROLLS = re.compile(r"([1-6][1-6]:[^:\n]{0,100}?)([ \t]+)[1-6][1-6]:")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class Columns:
    def __init__(self, text: str, lines: Sequence[str]) -> None:
        self._text, self._lines = text, lines
        self._has = cache(lambda pattern: bool(re.search(pattern, text)))

    def seat(self, before: str, margin: str) -> Seat | None:
        """The seat of a cell that follows `before`, in a game indented by `margin`."""
        row_number = before.rstrip()
        gap = before[len(row_number) :] if row_number else before.removeprefix(margin)
        width = self._width(before) - self._width(row_number or margin)
        if width >= (_WIDE_AFTER_ROW_NUMBER if row_number else _WIDE_AFTER_MARGIN):
            return RIGHT
        if "\t" in before and gap in ("", "\t"):
            return self._seat_after_one_tab(bool(row_number))
        if len(gap) > 1:
            return LEFT
        return LEFT if self._has(_WIDE_GAP) and (row_number or self._has_indents) else None

    def share_a_column(self, before: str, roll: Token) -> bool:
        """Whether the cell that follows `before` starts too near `roll` to be in another column."""
        taken = before[(roll.column or 1) - 1 :]
        gap = len(taken) - len(taken.rstrip())
        if "\t" in taken or len(taken) >= _NARROWEST_COLUMN:
            return False
        width, usual_gap = self._usual_row
        return gap < usual_gap and len(taken) < width - 2

    @cached_property
    def _usual_row(self) -> tuple[int, int]:
        """How far apart the two rolls of a row start, and the gap between them."""
        rows = [
            (self._width(left + gap), self._width(left + gap) - len(left))
            for left, gap in _TWO_ROLLS.findall(self._text, 0, _SAMPLE)
        ]
        if not rows:
            return (_NARROWEST_COLUMN, _WIDE_AFTER_ROW_NUMBER) if self._has(_WIDE_GAP) else (0, 0)
        widths, gaps = map(sorted, zip(*rows, strict=True))
        return widths[len(rows) // 2], gaps[len(rows) // 2]

    def _seat_after_one_tab(self, is_numbered: bool) -> Seat | None:
        if self._has(_TAB_BEFORE_A_LEFT_CELL):
            return LEFT if self._has(_WIDE_GAP) else None
        return RIGHT if self._has(_NARROW_GAP if is_numbered else _NARROW_INDENT) else None

    def _width(self, text: str) -> int:
        return len(text.expandtabs(self._tab_size)) if "\t" in text else len(text)

    @cached_property
    def _tab_size(self) -> int:
        """No gap is wider than some 50 columns, so a long run of tabs shows that each is narrow."""
        return 2 if "\t" * 13 in self._text else 4 if "\t" * 7 in self._text else 8

    @cached_property
    def _has_indents(self) -> bool:
        return len({_indent(line) for line in self._lines if line.strip()}) > 1
