"""Reads each line of a results sheet as a match: its players, its result, and its notes.

Every cell that speaks of the result is heard. If they do not all agree, or one is not understood,
the row is asked about.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bganalyze.errors import InputError
from bganalyze.names import name_key
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament import notes
from bganalyze.tournament.event import Event, Question, Result, Ruling, ask_about, setting, to_fill
from bganalyze.tournament.headings import RESULT_COLUMNS, UNKNOWN
from bganalyze.tournament.labels import stage_and_round, unaccented
from bganalyze.tournament.layouts import Line, Listing
from bganalyze.tournament.notes import NOTHING, SCORE, Remark, Says, Side, remembered, side_in
from bganalyze.tournament.roster import Roster, look_alike
from bganalyze.words import excerpt

_ADJUSTMENT = re.compile(
    r"(?i)bonus|penalt|deduct|adjust|handicap|extra|straf|void|cancel|counts|friendly|replay"
)
_MARK = r"([WL+-]|ff|dq|dsq|w/o|\d+)"
_TWO_MARKS = re.compile(rf"(?i)(?=.*[a-z+]){_MARK} ?[-:/] ?{_MARK}")  # such as W-L or 0-DQ
_SHORT_MARKS = {"+": "w/o", "-1": "ff", "f": "ff", "np": "ff"}  # only in the place of a score
_MADE_A_DATE = re.compile(r"(?=.*\d).*([-./]\w+[-./]|-[^\W\d]|[^\W\d]-)")
_FEWEST_FOR_A_HABIT = 3


@dataclass(slots=True)
class _Heard:
    """What the cells for the result say."""

    score: Score | None = None  # by seat
    winners: set[Seat] = field(default_factory=set)
    words: list[str] = field(default_factory=list)  # which are read as notes


class RowReader:
    """Reads the lines of one listing."""

    def __init__(self, listing: Listing, event: Event, roster: Roster) -> None:
        self.questions: list[Question] = []
        self._listing, self._event, self._roster = listing, event, roster
        self._columns: dict[str, Counter[str]] = defaultdict(Counter)
        for line in listing.lines:
            for key, text in line.cells.items():
                self._columns[key][text] += 1
        results = [*self._columns["score"], *self._columns["result"]]
        both_scores = (*self._columns["score1"], *self._columns["score2"])
        self._outcomes = notes.Outcomes([*results, *filter(str.isalpha, both_scores)])
        # Beside a column of winners, 7-3 may be the winner's score first, whichever seat won.
        scores = filter(None, map(SCORE.search, results))
        self._is_by_seat = any(int(score[1]) < int(score[2]) for score in scores)
        self._free = [key for key in self._columns if ":" in key and not key.startswith("ignore")]
        self._unknown_cells: dict[str, list[tuple[Result, str]]] = defaultdict(list)
        self._odd_cells: dict[str, str] = {}  # the first in each unknown column

    def read(self, line: Line, stage: str) -> Result | None:
        """None for a fixture whose players are both still to be decided."""
        cells = line.cells
        sides = [self._side(cells.get(key, "")) for key in ("player1", "player2")]
        first, second, *_ = *(self._roster.name(side.name) for side in sides if side.name), "", ""
        if not first:
            return None
        if first == second:
            raise InputError(f"{first} is both players")
        row = Result((first, second), row=line.number, worksheet=self._listing.worksheet)
        row.is_weekly, row.is_in_crosstable = self._listing.is_weekly, self._listing.is_crosstable
        row.stage, row.round = stage_and_round((stage, *line.headings), line.round)
        free = {key: cells[key] for key in self._free if cells.get(key, "").lower() not in NOTHING}
        terms = ";".join([line.round, *free.values()])
        row.length, row.best_of, row.is_re_entry = _terms(
            cells.get("length", ""), cells.get("series", ""), terms
        )
        row.is_re_entry |= any(side.is_re_entry for side in sides)
        for key, text in free.items():
            self._unknown_cells[key] += [(row, text)] * (key.startswith(UNKNOWN) and text != "0")
        if second:
            self._read_result(row, line, sides, free)
            self._read_prs(row, cells)
        else:
            self._read_bye(row, cells, free, any(side.is_bye for side in sides))
        return row

    def _side(self, cell: str) -> Side:
        side = side_in(cell)
        return Side("", is_bye=True) if self._roster.key(side.name) == "bye" else side

    def _read_bye(
        self, row: Result, cells: Mapping[str, str], free: Mapping[str, str], is_bye: bool
    ) -> None:
        results = [
            cells[key].lower() for key in cells.keys() & RESULT_COLUMNS - {"winner", "loser"}
        ]
        if is_bye or any(side_in(text).is_bye for text in cells.values()):
            row.winner, row.is_walkover = LEFT, True
            row.names_winner = any(re.search("[1-9]|^w", text) for text in results)
        elif not NOTHING.issuperset(results):
            raise InputError('a player is missing; for a bye, write "bye" as the opponent')
        for key, text in free.items():
            note = notes.with_seats(text, [row.players[:1], ()])
            remark = None if side_in(text).is_bye else notes.remark_in(note)
            if remark and remark.says in (Says.UNKNOWN, Says.IN_DOUBT):
                self._ask_about_note(row, key, text, note, remark)

    def _read_prs(self, row: Result, cells: Mapping[str, str]) -> None:
        first = cells.get("pr1") or cells.get("pr" if self._listing.is_by_player else "", "")
        row.prs = _pr(first), _pr(cells.get("pr2", ""))
        if "pr_winner" in cells or "pr_loser" in cells:
            prs = _pr(cells.get("pr_winner", "")), _pr(cells.get("pr_loser", ""))
            row.prs = prs[::-1] if row.winner == RIGHT else prs

    def _read_result(
        self, row: Result, line: Line, sides: Sequence[Side], free: Mapping[str, str]
    ) -> None:
        heard = self._hear(row, line.cells)
        if (tick := line.cells.get("walkover", "")).lower() not in (*NOTHING, "0", "n"):
            heard.words.append(f"{tick} forfeit")
        # "Cancelled" or "w/o" may stand where a round, a date or a table would.
        asides = [line.round, line.cells.get("date", ""), line.cells.get("match", "")]
        texts = [("note:", text) for text in heard.words] + list(free.items())
        texts += [("chat:", text) for text in asides if _speaks_of_a_result(text)]
        remarks, doubtful = [], []
        for key, text in texts:
            note = notes.with_seats(text, [(row.players[s], sides[s].name) for s in SEATS])
            if (remark := notes.remark_in(note)) and remark.says in (Says.UNKNOWN, Says.IN_DOUBT):
                doubtful.append((key, text, note, remark))
            elif remark:
                remarks.append(remark)
        row.is_adjourned = any(remark.says is Says.ADJOURNED for remark in remarks)
        if row.is_adjourned and self._listing.is_by_outcome:
            heard.winners.clear()  # somebody has to stand in the Winner column
        if doubt := _settle(row, heard, remarks, sides):
            self.questions.append(ask_about(row, doubt, Ruling.AS_WRITTEN, Ruling.VOID))
        else:
            for each in doubtful:
                self._ask_about_note(row, *each)

    def _ask_about_note(self, row: Result, key: str, text: str, note: str, remark: Remark) -> None:
        """Unless it is proved harmless. `note` is the text with seats for the names."""
        kind, _, heading = key.partition(":")
        question = ask_about(
            row, f"{excerpt(text)} may change the result", Ruling.AS_WRITTEN, Ruling.VOID
        )
        if remark.says is Says.IN_DOUBT:
            self.questions += [] if row.is_fixture else [question]
            return
        counts, rows = self._columns.get(key, Counter()), len(self._listing.lines)
        # Notes mark the exceptions. A column that differs from row to row only describes.
        is_of_exceptions = 2 * max(rows - counts.total(), *counts.values(), 0) > rows
        is_usual = counts[text] >= _FEWEST_FOR_A_HABIT and 2 * counts[text] > rows
        is_a_note = not is_usual and (kind == "note" or (kind == UNKNOWN and is_of_exceptions))
        is_the_reason = row.is_walkover and bool(row.players[1]) and f"@{row.winner}" not in note
        if is_the_reason or not (is_a_note or notes.tells_of_one(note)):
            return
        if kind == UNKNOWN:
            self._odd_cells.setdefault(heading, f"has {excerpt(text)} in {row.place}")
            return
        if len(heading) > 1:
            question.answers.append(setting(("columns", heading), "chat", "it holds no rulings"))
        self.questions.append(question._replace(is_vague="@" not in note))

    def _hear(self, row: Result, cells: Mapping[str, str]) -> _Heard:
        heard = _Heard()
        for key in ("winner", "loser"):
            if (text := cells.get(key, "")).lower() not in NOTHING:
                self._hear_a_name(heard, row, key, text)
        is_winner_first = False
        if marks := _TWO_MARKS.fullmatch(cells.get("score") or cells.get("result", "")):
            cells = {"score1": marks[1], "score2": marks[2]}
        if "score1" in cells or "score2" in cells:
            self._hear_two_scores(heard, SEATS, cells.get("score1", ""), cells.get("score2", ""))
        elif "score_winner" in cells and heard.winners:
            seats = SEATS[::-1] if RIGHT in heard.winners else SEATS
            self._hear_two_scores(heard, seats, cells["score_winner"], cells.get("score_loser", ""))
        for key in ("score", "result"):
            written, rest = _one_score(text := cells.get(key, ""))
            word, _, after = rest.partition(" ")
            is_a_win = self._outcomes.is_a_win(word)
            if is_a_win is not None:
                heard.winners.add(LEFT if is_a_win else RIGHT)
                rest = after
            elif (seat := self._seat_named(row, rest)) is not None:
                heard.winners.add(seat)
                rest = ""
            elif rest.lower() in NOTHING:
                rest = ""
            elif not (written or _speaks_of_a_result(notes.with_seats(rest, [*zip(row.players)]))):
                hint = "; the spreadsheet has made it a date, so format the column as text"
                hint *= bool(_MADE_A_DATE.match(text))
                raise InputError(f"the {key} {excerpt(text)} is not like 7-3{hint}")
            heard.words += filter(None, [rest])
            if written and not heard.score:
                is_named_here = not SCORE.fullmatch(text)
                heard.score = written
                is_winner_first = written[0] > written[1] and (
                    is_named_here or not self._is_by_seat
                )
                is_winner_first |= written[0] > written[1] and key == "score" and "result" in cells
        if heard.score and is_winner_first and heard.winners == {RIGHT}:
            heard.score = heard.score[::-1]
        if heard.score and -1 in heard.score:
            heard.words += [f"@{seat} ff" for seat in SEATS if heard.score[seat] < 0]
            heard.score = None
        return heard

    def _hear_a_name(self, heard: _Heard, row: Result, key: str, text: str) -> None:
        seat, number = self._seat_named(row, text), re.fullmatch(r"(?i)(?:p|player)? ?([12])", text)
        seat = int(number[1]) - 1 if number and seat is None else seat
        if seat is not None:
            heard.winners.add(seat if key == "winner" else other(seat))
            if not self._listing.is_by_outcome:  # or else it is the player's own cell
                is_marked = side_in(text).mark == "w/o"
                heard.words += ["walkover"] * is_marked
        elif _speaks_of_a_result(text):
            heard.words.append(text)
        else:
            message = f"the {key} {excerpt(text)} is neither {' nor '.join(row.players)}"
            for name in (name for name in row.players if look_alike(name, text[:60])):
                alias = setting(("aliases", name), [text])
                message += f"; if it is {name}, the event file can say {alias}"
            raise InputError(message)

    def _hear_two_scores(self, heard: _Heard, seats: Sequence[Seat], *texts: str) -> None:
        """Each cell holds one player's points, a W or an L, or a mark such as ff."""
        if score := _two_numbers(*texts):
            heard.score = score[seats[0]], score[seats[1]]
            return
        if texts[0].lower() == texts[1].lower() and re.fullmatch(notes.WALKOVER, texts[0].lower()):
            heard.words.append("walkover")
            return
        said = numbers = 0
        for seat, text in zip(seats, texts, strict=True):
            word = re.sub(r"^\d+ ", "", unaccented(text)).strip("().")
            if word in _SHORT_MARKS or notes.AWARD.fullmatch(word):
                heard.words.append(f"@{seat} {_SHORT_MARKS.get(word, word)}")
                said += 1
            elif re.fullmatch(notes.NUMBER, text):
                numbers += 1
            elif (is_a_win := self._outcomes.is_a_win(word)) is not None:
                heard.winners.add(seat if is_a_win else other(seat))
                said += 1
            elif text.lower() not in NOTHING:
                raise InputError(f"the score {excerpt(text)} is not a whole number")
        if numbers and not said:
            raise InputError("one of the two scores is missing")

    def _seat_named(self, row: Result, text: str) -> Seat | None:
        """By a whole name or an alias, or by a word that only one of the two names has."""
        if not text:
            return None
        keys = [self._roster.key(player) for player in row.players]
        for name in (text, side_in(text).name, text.partition("(")[0]):
            if (key := self._roster.key(name)) in keys:
                return keys.index(key)
        seats = [s for s in SEATS if name_key(text) in map(name_key, row.players[s].split())]
        return seats[0] if len(seats) == 1 and text.isalpha() and len(text) > 2 else None

    def about_columns(self) -> Iterator[Question]:
        """A column that is not understood may still add points, or say who went through."""
        for key, cells in self._unknown_cells.items():
            if cells and (found := self._doubt_about(heading := key.partition(":")[2], cells)):
                doubt, *answers = found
                text = f"{cells[0][0].place}: the column {excerpt(heading)} {doubt}"
                yield Question(text, [*answers, setting(("columns", heading), "ignore")])

    def _doubt_about(self, heading: str, cells: Sequence[tuple[Result, str]]) -> list[str]:
        """The doubt, and then the lines that would settle it."""
        keys, first, rows = ("columns", heading), cells[0][0], len(self._listing.lines)
        decimals = [row for row, text in cells if re.fullmatch(r"\d\d?[.,]\d+", text)]
        if self._event.pr_points and 2 * sum(None in row.prs for row in decimals) > len(cells):
            return ["may hold PRs, which earn points", setting(keys, "pr1"), setting(keys, "pr2")]
        are_marks = all(re.fullmatch(r"[-+]?\d\d?|\W", text) for _, text in cells)
        if _ADJUSTMENT.search(heading) or (are_marks and 2 * len(cells) < rows):
            extra = to_fill(("extra_points", first.players[0]), "and so on, as well")
            void = setting(("rulings", first.label), Ruling.VOID, "and so on, as well")
            return ["may change the results", extra, void]
        if all(self._seat_named(row, text) is not None for row, text in cells):
            odd = [row for row, text in cells if self._seat_named(row, text) != row.winner]
            if odd and (4 * len(odd) <= len(cells) or any(row.is_fixture for row in odd)):
                return [
                    f"seems to name the winners, but not in {odd[0].place}",
                    setting(keys, "winner"),
                ]
        elif len(cells) == rows and _parts_stages(cells):
            return ["seems to name stages", setting(keys, "flight", "it does")]
        if odd_cell := self._odd_cells.get(heading):
            as_stages = setting(keys, "flight", "it names stages")
            return [f"{odd_cell}, which may change a result", setting(keys, "note"), as_stages]
        return []


def _settle(row: Result, heard: _Heard, remarks: list[Remark], sides: Sequence[Side]) -> str:
    """Gives the row its winner and score. Returns what is in doubt about them, if anything."""
    score, named = heard.score, min(heard.winners, default=None)
    leader = score.index(max(score)) if score and score[0] != score[1] else None
    row.winner, row.names_winner = leader if named is None else named, named is not None
    row.score = None if score == (0, 0) and named is None else score
    doubt = _apply(row, remarks, sides, leader) if remarks or sides[0].mark or sides[1].mark else ""
    if len(heard.winners) > 1 and row.winner is not None:
        return "its cells name different winners"
    if named is not None and leader == other(named) and not row.is_walkover:
        row.score = None
        return f"{row.players[named]} is the winner, but has the lower score"
    return doubt


def _apply(row: Result, remarks: list[Remark], sides: Sequence[Side], leader: Seat | None) -> str:
    """A match that was given up goes to the opponent, whatever the score. Returns any doubt."""
    marks = [
        notes.remark_in(f"@{seat} {side.mark}") for seat, side in enumerate(sides) if side.mark
    ]
    claims = []
    for remark in filter(None, (*remarks, *marks)):
        loser = row.players[other(remark.winner or LEFT)]
        row.disqualified += (loser,) * remark.is_disqualified
        row.withdrawn += (loser,) * remark.has_withdrawn
        has_left = remark.has_withdrawn or remark.is_disqualified
        if has_left and remark not in remarks and row.winner is not None:
            continue  # a site marks all the rows of a player who has left, even those played out
        if not (remark.has_withdrawn and row.score):
            claims.append(remark)
        elif remark.winner == leader or remark.is_later:
            row.names_winner = True
        else:
            return f"{loser} withdrew, but it does not say whether that was after this match"
    awards = {claim.winner for claim in claims if claim.says is Says.AWARDED}
    if awards >= set(SEATS) or any(claim.says is Says.DOUBLE_FORFEIT for claim in claims):
        row.winner, row.score, row.is_walkover = None, None, True
        return ""
    claimed = {claim.winner for claim in claims} - {None}
    stands = row.names_winner or (row.winner is not None and not awards)
    if len(claimed | ({row.winner} if stands else set())) > 1:
        return "its cells and its notes name different winners"
    if claimed:
        row.winner, row.names_winner = claimed.pop(), True
    if awards:
        # The player who retires may well be ahead, so only a nominal score such as 7-0 tells.
        if not row.names_winner and not (row.score and min(row.score) == 0):
            row.winner, row.lacks_winner = None, True
        row.score, row.is_walkover = None, not row.lacks_winner
    return ""


def _parts_stages(cells: Sequence[tuple[Result, str]]) -> bool:
    """Players have two opponents in one round, but never under one of this column's few values."""
    seats = [
        (text, (row.stage, row.round, row.players[seat]), row.players[other(seat)])
        for row, text in cells
        for seat in SEATS
        if row.round and row.players[1]
    ]
    turns, meetings = {turn for _, turn, _ in seats}, {seat[1:] for seat in seats}
    is_once_each = len({seat[:2] for seat in seats}) == len(set(seats))
    is_few = 3 * len({text for _, text in cells}) <= len(cells)
    return is_few and is_once_each and len(meetings) > len(turns) + 1


@remembered
def _speaks_of_a_result(text: str) -> bool:
    remark = notes.remark_in(unaccented(text))
    return remark is not None and remark.says is not Says.UNKNOWN


@remembered
def _two_numbers(first: str, second: str) -> Score | None:
    both = SCORE.fullmatch(f"{first}:{second}" if second else first)
    return (int(both[1]), int(both[2])) if both else None


@remembered
def _one_score(text: str) -> tuple[Score | None, str]:
    """The score in a cell, and its other words. A series such as 7-3, 2-7, 7-5 is won 2-1."""
    scores = [(int(left), int(right)) for left, right in SCORE.findall(text)]
    rest = SCORE.sub("", text).strip(' ()=",;/')
    if len(scores) < 2:
        return next(iter(scores), None), rest
    lead = sum((left > right) - (left < right) for left, right in scores)
    return None, rest or ("W" if lead > 0 else "L" if lead else "unfinished")


@remembered
def _terms(length: str, series: str, words: str) -> tuple[int | None, int | None, bool]:
    """A match's length, the matches in its series, and whether it is a re-entry."""
    stated = notes.STATED_LENGTH.search(words)
    best_of = notes.BEST_OF.search(f"{words} {length} bo{series}")
    points = _length(length)
    return (
        int(stated[1]) if stated and points is None else points,
        int(best_of[1].lower().replace("three", "3")) if best_of else None,
        bool(notes.RE_ENTRY.search(words)),
    )


def _length(text: str) -> int | None:
    word = notes.BEST_OF.sub("", text.lower()).strip(" ,()")
    if word in NOTHING:
        return None
    if word in ("money", "unlimited"):
        return 0
    found = re.fullmatch(r"(?:to )?'?([0-9]{1,4})(?:[.,]0+)?[- ]?(?:p[a-z]*\.?)?(?: match)?", word)
    if not found:
        raise InputError(f"the length {excerpt(text)} is not a number of points")
    return int(found[1])


def _pr(text: str) -> float | None:
    if text.lower() in NOTHING:
        return None
    if not re.fullmatch(r"-?[0-9]{1,3}([.,][0-9]+)?", text):
        raise InputError(f"the PR {excerpt(text)} is not a number")
    return abs(float(text.replace(",", ".")))  # GNU Backgammon writes it with a minus sign
