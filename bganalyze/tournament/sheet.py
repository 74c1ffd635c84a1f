"""Reads the results that a director's spreadsheet reports."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from bganalyze.errors import InputError
from bganalyze.names import name_key
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament.event import Event
from bganalyze.tournament.grid import Grid, read_grids
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.sheet_columns import ColumnPlaces, read_header
from bganalyze.tournament.sheet_dates import is_day_first, readings
from bganalyze.tournament.sheet_walkovers import FORFEIT, WALKOVER, Walkover, unmarked, walkover_in
from bganalyze.words import excerpt

_NUMBER = r"'?([0-9]{1,4})(?:[.,]0+)?"
_SCORE = re.compile(rf"{_NUMBER} ?(?:[-\u2010-\u2015\u2212:/x]|to) ?{_NUMBER}")
_ROUND_TITLE = re.compile(
    r"round (\d+\b|of \d+|\w+$)|(semi|quarter)?[- ]?finals?(?= *($|[-(:,]))", re.IGNORECASE
)
_NOTHING = {"", "-", "\u2013", "\u2014", "?", "tbd", "n/a", "no", "false", "vs", "v"}
_ROWS_TO_FIND_THE_HEADER = 100
_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class SheetRow:
    number: int  # as the spreadsheet numbers it
    players: tuple[str, str]  # the second is empty for a bye
    winner: Seat | None = None
    score: Score | None = None
    is_walkover: bool = False
    round: str = ""
    length: int | None = None
    date: "date | None" = None

    @property
    def expects_a_log(self) -> bool:
        return not self.is_walkover and (self.winner is not None or self.score is not None)


@dataclass
class Sheet:
    rows: list[SheetRow]
    notes: list[str]


def read_sheet(
    data: bytes, event: Event, roster: Roster, log_dates: Collection[date], encoding: str | None
) -> Sheet:
    grid, start, columns = _find_table(data, event, encoding)
    reader = _RowReader(columns, roster)
    lines = list(reader.lines(grid, start))
    rows, problems = [], []
    for number, cells in lines:
        try:
            rows.append(reader.read(number, cells))
        except InputError as error:
            problems.append(f"row {number}: {error}")
    if problems:
        raise InputError("\n".join(problems[:_PROBLEMS_SHOWN]))
    texts = [cells.get("date", "") for _, cells in lines]
    return _with_dates(Sheet(rows, reader.notes), texts, event, log_dates)


def _find_table(data: bytes, event: Event, encoding: str | None) -> tuple[Grid, int, ColumnPlaces]:
    tables: dict[str | None, tuple[Grid, int, ColumnPlaces]] = {}
    for name, grid in read_grids(data, encoding):
        if name and event.worksheet and name_key(name) != name_key(event.worksheet):
            continue
        for number, row in enumerate(grid[:_ROWS_TO_FIND_THE_HEADER], 1):
            try:
                columns = read_header(row)
            except InputError as error:
                raise InputError(f"row {number}: {error}") from None
            if columns:
                tables.setdefault(name, (grid, number, columns))
                break
    if len(tables) > 1:
        raise InputError(
            f"the worksheets {', '.join(map(str, tables))} all hold results; "
            "name one with the event file's `worksheet` key"
        )
    if not tables:
        where = f" in the worksheet {excerpt(event.worksheet)}" if event.worksheet else ""
        raise InputError(
            f'no header row found{where}: it needs the columns "Player 1" and "Player 2", '
            'or "Winner" and "Loser"'
        )
    return next(iter(tables.values()))


class _RowReader:
    def __init__(self, columns: ColumnPlaces, roster: Roster) -> None:
        self._columns, self._roster = columns, roster
        self._scores_go_by_seat = False
        self.notes: list[str] = []

    def lines(self, grid: Grid, start: int) -> Iterator[tuple[int, dict[str, str]]]:
        """The rows that report a match. A line such as "Round 2" names the round of those below."""
        header = [cell.lower() for cell in grid[start - 1] if cell]
        round_name = ""
        for number, row in enumerate(grid, 1):
            filled = [cell.lower() for cell in row if cell]
            cells = {key: row[at] for key, at in self._columns.items() if at < len(row) and row[at]}
            is_title = len(filled) == 1 and not cells.keys() >= {"player1", "player2"}
            if is_title and (title := _ROUND_TITLE.match(next(cell for cell in row if cell))):
                round_name = title[0]
            elif number <= start or not filled or filled == header:
                continue
            elif is_title or (filled[0].startswith(("total", "#")) and "player2" not in cells):
                self.notes.append(f"sheet row {number} is no match: {excerpt(' '.join(filled))}")
            elif cells.keys() - {"round", "length", "date", "note"}:
                # A round is often written only once, above or beside its first match.
                round_name = cells.setdefault("round", round_name)
                score = _SCORE.search(cells.get("score", "") or cells.get("result", ""))
                self._scores_go_by_seat |= bool(score and int(score[1]) < int(score[2]))
                yield number, cells

    def read(self, number: int, cells: dict[str, str]) -> SheetRow:
        names = [cells.get(key, "") for key in ("player1", "player2")]
        row = SheetRow(number, ("", ""), round=cells["round"], length=_length(cells))
        present = [name for name in names if name.lower().strip("()") not in (*_NOTHING, "bye")]
        is_bye = any(cell.lower().strip("()") == "bye" for cell in cells.values())
        if len(present) == 1 and is_bye:
            players = self._roster.name(present[0]), ""
            return replace(row, players=players, winner=LEFT, is_walkover=True)
        if len(present) < 2:
            raise InputError('a player is missing; for a bye, write "bye" as the opponent')
        players = self._roster.name(names[0]), self._roster.name(names[1])
        if players[0] == players[1]:
            raise InputError(f"{players[0]} is both players")
        return self._with_result(replace(row, players=players), cells)

    def _with_result(self, row: SheetRow, cells: dict[str, str]) -> SheetRow:
        winner = self._named_winner(row, cells)
        score, marked = self._score(row, cells, winner)
        winner = marked if winner is None else winner
        walkovers = list(self._walkovers(row, cells, has_score=score not in (None, (0, 0))))
        for given in (each.winner for each in walkovers if each.winner is not None):
            if winner == other(given):
                raise InputError(f"{row.players[winner]} is the winner, but gave up the match")
            winner = given
        if score and score[0] != score[1]:
            leader = score.index(max(score))
            if winner == other(leader) and not walkovers:
                raise InputError(f"{row.players[winner]} is the winner, but has the lower score")
            winner = leader if winner is None else winner
        if walkovers and winner is None and not _is_double_forfeit(cells):
            raise InputError("this is a walkover or a forfeit, but it does not say who won")
        score = None if walkovers or (score == (0, 0) and winner is None) else score
        return replace(row, winner=winner, score=score, is_walkover=bool(walkovers))

    def _score(
        self, row: SheetRow, cells: dict[str, str], winner: Seat | None
    ) -> tuple[Score | None, Seat | None]:
        """The score by seat, or else the winner that the score cells mark."""
        if "score1" in cells or "score2" in cells:
            return _two_scores(cells.get("score1", ""), cells.get("score2", ""))
        if "winner_score" in cells and winner is not None:
            score, _ = _two_scores(cells["winner_score"], cells.get("loser_score", ""))
            is_winner_first = True
        else:
            score = self._one_score(row, cells)
            is_winner_first = not self._scores_go_by_seat and bool(score and score[0] > score[1])
        return (score[::-1] if score and winner == RIGHT and is_winner_first else score), None

    def _walkovers(
        self, row: SheetRow, cells: dict[str, str], has_score: bool
    ) -> Iterator[Walkover]:
        is_ticked = cells.get("walkover", "").lower() not in (*_NOTHING, "0", "n")
        if is_ticked or "+" in (cells.get("score1"), cells.get("score2")):
            yield Walkover(None)
        for key in sorted(cells.keys() - {"player1", "player2", "round", "date", "length"}):
            if walkover := walkover_in(cells[key], partial(self._seat_of, row), has_score):
                # These two columns say who won, whatever word stands beside the name.
                yield Walkover(None) if key in ("winner", "loser") else walkover

    def _seat_of(self, row: SheetRow, name: str) -> Seat | None:
        keys = [self._roster.key(player) for player in row.players]
        return keys.index(key) if (key := self._roster.key(name)) in keys else None

    def _seat_named(self, row: SheetRow, text: str) -> Seat | None:
        names = text, text.partition("(")[0], unmarked(text).strip(" ()")
        seats = (self._seat_of(row, name) for name in names)
        return next((seat for seat in seats if seat is not None), None)

    def _named_winner(self, row: SheetRow, cells: dict[str, str]) -> Seat | None:
        text = cells.get("winner", "")
        if (seat := self._seat_named(row, text)) is not None and text:
            return seat
        if text.lower() in _NOTHING:
            text = cells.get("result", "")
            return self._seat_named(row, text) if text and not FORFEIT.search(text) else None
        if number := re.fullmatch(r"(?:p|player)? ?([12])", text.lower()):
            return int(number[1]) - 1
        raise InputError(f"the winner {excerpt(text)} is neither {' nor '.join(row.players)}")

    def _one_score(self, row: SheetRow, cells: dict[str, str]) -> Score | None:
        for key in ("score", "result"):
            text = cells.get(key, "")
            if score := _SCORE.fullmatch(unmarked(text).strip(' ()="')):
                return int(score[1]), int(score[2])
            is_word = WALKOVER.search(text) or FORFEIT.search(text) or text.lower() in _NOTHING
            if not is_word and self._seat_named(row, text) is None:
                is_date = re.search(r"\d", text) and re.search(
                    r"[-./]\w+[-./]|-[^\W\d]|[^\W\d]-", text
                )
                hint = "; the spreadsheet has made it a date, so format the column as text"
                raise InputError(
                    f"the {key} {excerpt(text)} is not like 7-3{hint if is_date else ''}"
                )
        return None


def _two_scores(first: str, second: str) -> tuple[Score | None, Seat | None]:
    """The score in two cells, or else the winner that marks such as W and L, w/o or ff show."""
    numbers = [re.fullmatch(_NUMBER, text) for text in (first, second)]
    if numbers[0] and numbers[1]:
        return (int(numbers[0][1]), int(numbers[1][1])), None
    if (both := _SCORE.fullmatch(first)) and not second:
        return (int(both[1]), int(both[2])), None
    winners = set()
    for seat, text, number in zip(SEATS, (first, second), numbers, strict=True):
        if text.lower() in ("w", "win", "won", "+") or WALKOVER.fullmatch(text):
            winners.add(seat)
        elif text.lower() in ("l", "loss", "lost") or FORFEIT.fullmatch(text):
            winners.add(other(seat))
        elif not number and text.lower() not in _NOTHING:
            raise InputError(f"the score {excerpt(text)} is not a whole number")
    if not winners and any(numbers):
        raise InputError("one of the two scores is missing")
    return None, winners.pop() if len(winners) == 1 else None


def _is_double_forfeit(cells: dict[str, str]) -> bool:
    both_marked = all(FORFEIT.fullmatch(cells.get(key, "")) for key in ("score1", "score2"))
    return both_marked or any("double forfeit" in text.lower() for text in cells.values())


def _length(cells: dict[str, str]) -> int | None:
    text = cells.get("length", "").lower()
    if text in _NOTHING:
        return None
    if text in ("money", "unlimited"):
        return 0
    if length := re.fullmatch(rf"(?:to )?{_NUMBER}[- ]?(?:p|pts?\.?|points?)?(?: match)?", text):
        return int(length[1])
    raise InputError(f"the length {excerpt(text)} is not a number of points")


def _with_dates(sheet: Sheet, texts: list[str], event: Event, log_dates: Collection[date]) -> Sheet:
    """Dates only tell two meetings apart, so a doubtful one is left unused, except for ratings."""
    day_first = is_day_first(texts, log_dates) if event.day_first is None else event.day_first
    dates = {text: readings(text) for text in set(texts)}
    rows, doubts = [], []
    for row, text in zip(sheet.rows, texts, strict=True):
        both = dates[text]
        if both and (both[0] == both[1] or day_first is not None):
            row = replace(row, date=both[0] if day_first else both[1])
        elif both:
            doubts.append(
                f"row {row.number}: the date {excerpt(text)} could be day or month first; "
                "set `day_first` in the event file"
            )
        elif text.lower() not in _NOTHING:
            doubts.append(f"row {row.number}: {excerpt(text)} is not a date with a year")
        rows.append(row)
    if doubts and event.fibs:
        raise InputError(doubts[0])
    return Sheet(
        rows, sheet.notes + [f"sheet {doubt}; such dates are not used" for doubt in doubts[:1]]
    )
