"""Reads the players and the result from the cells of one row."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial

from bganalyze.errors import InputError
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.sheet.row import SheetRow
from bganalyze.tournament.sheet.tables import GridLine
from bganalyze.tournament.sheet.walkovers import (
    FORFEIT,
    RETIRED,
    WALKOVER,
    Walkover,
    unmarked,
    walkover_in,
)
from bganalyze.words import excerpt

NOTHING = {"", "-", "\u2013", "\u2014", "?", "tbd", "tba", "n/a", "no", "false", "vs", "v"}

_NUMBER = r"'?([0-9]{1,4})(?:[.,]0+)?"
_SCORE = re.compile(rf"{_NUMBER} ?(?:[-\u2010-\u2015\u2212:/x]|to) ?{_NUMBER}")
_BYES = {"bye", "freilos", "exempt", "vrij", "spielfrei"}
_TO_BE_DECIDED = re.compile(r"(?i)(winner|loser)( of .+| (match|game|m|qf|sf|semi\S*|#) ?\d+| \d+)")
_ADJOURNED = re.compile(
    r"(?i)(?<!was )\b(adjourned|unfinished|suspended|postponed|in progress|not finished)\b"
    r"(?!.*\b(finished|resumed|completed|played)\b)"
)
_RE_ENTRY = re.compile(r"(?i) ?[(\[]?\b(re-?entry|re-?entered|re-?buy)\b[)\]]?")
_NO_RESULT_IN = {"player1", "player2", "round", "date", "length"}
_remembered = lru_cache(maxsize=8192)  # a sheet repeats its names and scores


class RowReader:
    def __init__(self, lines: Iterable[GridLine], roster: Roster, is_by_outcome: bool) -> None:
        """`is_by_outcome` if the only columns of players are Winner and Loser."""
        self._roster, self._is_by_outcome = roster, is_by_outcome
        texts = (line.cells.get("score") or line.cells.get("result", "") for line in lines)
        scores = filter(None, map(_SCORE.search, texts))
        self._scores_go_by_seat = any(int(score[1]) < int(score[2]) for score in scores)

    def read(self, line: GridLine) -> SheetRow | None:
        """None for a fixture whose players are both still to be decided."""
        cells = line.cells
        row = SheetRow(line.number, ("", ""), round=line.round, length=_length(cells))
        row.stage, row.worksheet = line.stage, line.worksheet
        row.is_re_entry = any(map(_says_re_entry, cells.values()))
        row.is_adjourned = any(map(_says_adjourned, cells.values()))
        if row.is_re_entry:
            cells = {key: _RE_ENTRY.sub("", text) for key, text in cells.items()}
        names = [cells.get(key, "") for key in ("player1", "player2")]
        present = [self._roster.name(name) for name in names if _is_a_name(name)]
        if len(present) < 2:
            return _without_an_opponent(row, present, cells)
        if present[0] == present[1]:
            raise InputError(f"{present[0]} is both players")
        row.players = present[0], present[1]
        return self._with_result(row, cells)

    def _with_result(self, row: SheetRow, cells: dict[str, str]) -> SheetRow:
        winner = self._named_winner(row, cells)
        score, marked = self._score(row, cells, winner)
        if row.is_adjourned and self._is_by_outcome:
            winner = None  # somebody has to stand in the Winner column
        winner = marked if winner is None else winner
        row.names_winner = winner is not None
        walkovers = list(self._walkovers(row, cells, has_score=score not in (None, (0, 0))))
        for given in (each.winner for each in walkovers if each.winner is not None):
            if winner == other(given):
                raise InputError(f"{row.players[winner]} is the winner, but gave up the match")
            winner = given
        # The player who retires may well be ahead.
        has_retired = walkovers and RETIRED.search(cells.get("score") or cells.get("result", ""))
        if score and score[0] != score[1] and not has_retired:
            leader = score.index(max(score))
            if winner == other(leader) and not walkovers:
                raise InputError(f"{row.players[winner]} is the winner, but has the lower score")
            winner = leader if winner is None else winner
        if walkovers and winner is None and not _is_double_forfeit(cells):
            raise InputError("this is a walkover or a forfeit, but it does not say who won")
        score = None if walkovers or (score == (0, 0) and winner is None) else score
        row.winner, row.score, row.is_walkover = winner, score, bool(walkovers)
        return row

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
        is_ticked = cells.get("walkover", "").lower() not in (*NOTHING, "0", "n")
        if is_ticked or "+" in (cells.get("score1"), cells.get("score2")):
            yield Walkover(None)
        for key in sorted(cells.keys() - _NO_RESULT_IN):
            if cells[key].isdigit():
                continue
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
        if text and (seat := self._seat_named(row, text)) is not None:
            return seat
        if text.lower() in NOTHING:
            text = cells.get("result", "")
            return self._seat_named(row, text) if text and not FORFEIT.search(text) else None
        if number := re.fullmatch(r"(?:p|player)? ?([12])", text.lower()):
            return int(number[1]) - 1
        raise InputError(f"the winner {excerpt(text)} is neither {' nor '.join(row.players)}")

    def _one_score(self, row: SheetRow, cells: dict[str, str]) -> Score | None:
        for key in ("score", "result"):
            text = cells.get(key, "")
            if score := _SCORE.fullmatch(unmarked(_ADJOURNED.sub("", text)).strip(' ()="')):
                return int(score[1]), int(score[2])
            is_word = WALKOVER.search(text) or FORFEIT.search(text) or text.lower() in NOTHING
            if not is_word and not _ADJOURNED.search(text) and self._seat_named(row, text) is None:
                is_date = re.search(r"\d", text) and re.search(
                    r"[-./]\w+[-./]|-[^\W\d]|[^\W\d]-", text
                )
                hint = "; the spreadsheet has made it a date, so format the column as text"
                raise InputError(
                    f"the {key} {excerpt(text)} is not like 7-3{hint if is_date else ''}"
                )
        return None


@_remembered
def _says_re_entry(text: str) -> bool:
    return bool(_RE_ENTRY.search(text))


@_remembered
def _says_adjourned(text: str) -> bool:
    return bool(_ADJOURNED.search(text))


@_remembered
def _is_a_name(text: str) -> bool:
    word = text.lower().strip("()")
    return not (word in NOTHING or word in _BYES or _TO_BE_DECIDED.fullmatch(word))


def _without_an_opponent(
    row: SheetRow, present: list[str], cells: dict[str, str]
) -> SheetRow | None:
    if any(cell.lower().strip("()") in _BYES for cell in cells.values()):
        row.winner, row.is_walkover = LEFT, True
    elif any(cells[key].lower() not in NOTHING for key in cells.keys() - _NO_RESULT_IN - {"note"}):
        raise InputError('a player is missing; for a bye, write "bye" as the opponent')
    if not present:
        return None
    row.players = present[0], ""
    return row


@_remembered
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
        elif not number and text.lower() not in NOTHING:
            raise InputError(f"the score {excerpt(text)} is not a whole number")
    if not winners and any(numbers):
        raise InputError("one of the two scores is missing")
    return None, winners.pop() if len(winners) == 1 else None


def _is_double_forfeit(cells: dict[str, str]) -> bool:
    both_marked = all(FORFEIT.fullmatch(cells.get(key, "")) for key in ("score1", "score2"))
    return both_marked or any("double forfeit" in text.lower() for text in cells.values())


def _length(cells: dict[str, str]) -> int | None:
    text = cells.get("length", "").lower()
    if text in NOTHING:
        return None
    if text in ("money", "unlimited"):
        return 0
    if length := re.fullmatch(rf"(?:to )?{_NUMBER}[- ]?(?:p|pts?\.?|points?)?(?: match)?", text):
        return int(length[1])
    raise InputError(f"the length {excerpt(text)} is not a number of points")
