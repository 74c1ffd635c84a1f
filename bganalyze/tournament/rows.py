"""Reads each line of a results sheet as a match: its players, its result, and its notes.

Every cell that speaks of the result is heard. If they do not all agree, or one is not understood,
the row is asked about.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice

from bganalyze.errors import InputError
from bganalyze.names import name_key
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament import notes
from bganalyze.tournament.event import Event
from bganalyze.tournament.findings import Question, Ruling, ask_about, rule_on, setting
from bganalyze.tournament.free_columns import FreeColumn, about_column, free_column, names_a_part
from bganalyze.tournament.grids import Line, Listing
from bganalyze.tournament.headings import RESULT_COLUMNS, UNKNOWN
from bganalyze.tournament.labels import stage_and_round, unaccented
from bganalyze.tournament.notes import (
    LONGEST_NOTE,
    NOTHING,
    SCORE,
    Remark,
    Says,
    Side,
    remembered,
    side_in,
)
from bganalyze.tournament.results import Result
from bganalyze.tournament.roster import Roster, look_alike
from bganalyze.words import excerpt, write_score

_MARK = r"([WL+-]|ff|dq|dsq|w/o|\d+)"
_TWO_MARKS = re.compile(rf"(?i)(?=.*[a-z+]){_MARK} ?[-:/] ?{_MARK}")  # such as W-L or 0-DQ
_SHORT_MARKS = {"+": "w/o", "-1": "ff", "f": "ff", "np": "ff"}  # only in the place of a score
_MADE_A_DATE = re.compile(r"(?=.*\d).*([-./]\w+[-./]|-[^\W\d]|[^\W\d]-)")
_SLOTS = re.compile("([A-H][1-4]){2}|([1-4][A-H]){2}")  # A1 v B2, by their places in the groups
_TIME_OR_DAY = re.compile(r"\b(1\d|2\d|3[01])(?P<minutes>:(00|30|45)\b)|\b(1[2-9]|[23]\d)[:/]\d")
_COUNTS = re.compile(
    rf"(?i){UNKNOWN}:.*(count|league|played|valid|confirmed|official|rated|ranked)"
)
_EXAMPLE = re.compile(
    r"(?i)^e\.g\b|\b(example|sample|beispiel|exemple|voorbeeld|ejemplo)\b(?!\.\w)"
)
_SHARED = re.compile("split|shar|chop")
_NO = "no", "n", "false", "nein", "non", "nee"
_SCORE_COLUMNS = "score1", "score2", "score", "result"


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
        columns: dict[str, Counter[str]] = defaultdict(Counter)
        filled = Counter(chain.from_iterable(line.cells.items() for line in listing.lines))
        for (key, text), times in filled.items():
            columns[key][text] = times
        self._free = {
            key: free_column(key, texts, len(listing.lines))
            for key, texts in columns.items()
            if ":" in key and not key.startswith("ignore")
        }
        results = columns["score"] + columns["result"]
        marks = filter(str.isalpha, (*columns["score1"], *columns["score2"]))
        self._outcomes = notes.Outcomes([*results, *marks], listing.is_by_player)
        # Beside a column of winners, 7-3 may be the winner's score first, whichever seat won.
        scores = filter(None, map(SCORE.search, results))
        self._is_by_seat = any(int(score[1]) < int(score[2]) for score in scores)
        self._side = cache(self._side_in)
        self._has_prs = any(key.startswith("pr") for key in columns)
        self._has_scores = any(
            islice((line for line in listing.lines if _is_scored(line.cells)), 1, 2)
        )
        self._has_dashes = 2 * sum("-" in text for text in results.elements()) > results.total()
        # League points are none for a loss. Any others are the players' totals so far.
        played = (
            line.cells for line in listing.lines if _is_scored(line.cells) or "winner" in line.cells
        )
        self._points_tell = all(
            [c.get("points1"), c.get("points2")].count("0") == 1 for c in played
        )

    def read(self, line: Line, stage: str) -> Result | None:
        """None for a fixture whose players are both still to be decided."""
        cells, listing = line.cells, self._listing
        sides = self._side(cells.get("player1", "")), self._side(cells.get("player2", ""))
        first, second = (sides[0].name, sides[1].name) if sides[0].name else (sides[1].name, "")
        is_to_be_decided = _SLOTS.fullmatch(first + second) and RESULT_COLUMNS.isdisjoint(cells)
        if not first or is_to_be_decided:
            return None
        if first == second:
            raise InputError(f"{first} is both players")
        row = Result((first, second), row=line.number, worksheet=listing.worksheet)
        row.is_weekly, row.is_in_crosstable = listing.is_weekly, listing.is_crosstable
        free, words, headings = [], line.round, (stage, *line.headings)
        for key, column in self._free.items():
            if (text := cells.get(key, "")).lower() not in NOTHING and text != "0":
                column.cells.append((row, text))
                words += f";{text}"
                if text in column.parts:
                    headings += (text,)
                elif text not in column.labels:
                    free.append((column, text))
        # A match may go by its round, but an F is only the sixth of A, B, C and so on.
        if len(label := cells.get("match", "")) > 1 and names_a_part(label):
            headings += (label,)
        row.stage, row.round = stage_and_round(headings, line.round)
        terms = _terms(cells.get("length", ""), cells.get("series", ""), words)
        row.length, row.best_of, is_re_entry = terms
        row.is_re_entry = is_re_entry or sides[0].is_re_entry or sides[1].is_re_entry
        if second:
            self._read_result(row, line, sides, free)
            if self._has_prs:
                _read_prs(row, cells, listing.is_by_player)
        else:
            _read_bye(row, cells, sides[0].is_bye or sides[1].is_bye)
            self._remarks(row, line, [each for each in free if not side_in(each[1]).is_bye])
            if row.is_fixture and any(notes.LEAVING.match(unaccented(text)) for _, text in free):
                row.withdrawn = (first,)
        return row

    def _side_in(self, cell: str) -> Side:
        """The event file may say that a name is a bye or TBD, or that such a word is a name."""
        side = Side(cell) if self._event.aliases.get(cell) == [] else side_in(cell)
        if side.name and (key := self._roster.key(side.name)) in ("bye", "tbd"):
            return Side("", is_bye=key == "bye")
        return side._replace(name=side.name and self._roster.name(side.name))

    def _read_result(
        self, row: Result, line: Line, sides: Sequence[Side], free: list[tuple[FreeColumn, str]]
    ) -> None:
        cells, asked = line.cells, len(self.questions)
        heard = self._hear(row, cells)
        # A name under "Walkover" may be that of either player, so those words name no side.
        for key, words in ("forfeit", "{} forfeit"), ("walkover", "{} under walkover"):
            if cells.get(key, "").lower() not in (*NOTHING, "0", "n"):
                heard.words.append(words.format(cells[key]))
        free += [(FreeColumn("note", notes=[text]), text) for text in heard.words]
        # "Cancelled" or "w/o" may stand where a round, a date or a table would.
        asides = line.round, cells.get("date", ""), cells.get("match", "")
        free += [(FreeColumn("chat"), text) for text in asides if _speaks_of_a_result(text)]
        remarks = self._remarks(row, line, free) if free else []
        row.is_adjourned = Remark(Says.ADJOURNED) in remarks
        if row.is_adjourned and self._listing.is_by_outcome:
            heard.winners.clear()  # somebody has to stand in the Winner column
        if doubt := _settle(row, heard, remarks, sides):
            # Cells that name both players as the winner cannot stand as they are written.
            other_way = Ruling.UNFINISHED if len(heard.winners) > 1 else Ruling.AS_WRITTEN
            self.questions[asked:] = [ask_about(row, doubt, other_way, Ruling.VOID)]
        elif row.is_walkover:
            # An unknown note that does not name the winner only gives the reason.
            self.questions[asked:] = [q for q in self.questions[asked:] if row.winner in q.seats]
        elif row.winner is not None and not remarks:
            self.questions += self._about_a_plain_result(row, line)

    def _about_a_plain_result(self, row: Result, line: Line) -> Iterator[Question]:
        """It may be no result at all. Later rounds can bear it out, so it names no seats."""
        cells, heading = line.cells, self._listing.winners
        text = cells.get("score") or cells.get("result", "")
        when = _TIME_OR_DAY.search(text)
        denials = [key for key in self._free if cells.get(key, "").lower() in _NO]
        is_unscored = self._has_scores and row.winner == RIGHT and not any(row.score or ())
        if line is self._listing.lines[0] and any(map(_EXAMPLE.search, cells.values())):
            doubt = "this may only show how to fill in the sheet"
        elif when and (when["minutes"] or self._has_dashes) and not row.names_winner:
            doubt = f"{excerpt(text)} may say when it is to be played"
        elif is_unscored and cells.get("result", "").lower() == "false":
            doubt = "there is no score, so this may only be a box that is not ticked yet"
        elif is_unscored and heading:
            # That is what =IF(D2>E2, B2, C2) makes of a match with no score.
            doubt = f"there is no score, so {excerpt(heading)} may only hold a formula"
        elif denial := next(filter(_COUNTS.match, denials), ""):
            doubt = f"it has {excerpt(cells[denial])} under {excerpt(denial.partition(':')[2])}"
        else:
            return
        rulings = Ruling.UNFINISHED, Ruling.AS_WRITTEN, Ruling.VOID
        answers = [rule_on(row.label, ruling) for ruling in rulings]
        if "formula" in doubt and "winner" in cells:
            answers.append(setting(("columns", heading), "ignore", "the scores decide all rows"))
        yield Question(f"{row.label}: {doubt}", answers, row, seats=())

    def _remarks(
        self, row: Result, line: Line, texts: Iterable[tuple[FreeColumn, str]]
    ) -> list[Remark]:
        """What the texts say. Those that may bear on the result in other ways are asked about."""
        written = side_in(line.cells.get("player1", "")), side_in(line.cells.get("player2", ""))
        names = [(row.players[seat], written[seat].name * bool(row.players[1])) for seat in SEATS]
        remarks = []
        for column, text in texts:
            if not (remark := notes.remark_in(note := notes.with_seats(text, names))):
                continue
            if note == "not played" and not line.cells.keys() & RESULT_COLUMNS:
                continue
            remarks.append(remark)
            must_be_known = text in column.notes or notes.tells_of_one(note)
            is_unknown = remark.says is Says.UNKNOWN and must_be_known
            if is_unknown and column.kind == UNKNOWN:
                column.odd = column.odd or f"has {excerpt(text)} in {row.place}"
            elif is_unknown or remark.says is Says.IN_DOUBT:
                doubt = f"{excerpt(text, LONGEST_NOTE)} may change the result"
                question = ask_about(row, doubt, *Ruling)
                if is_unknown and column.kind == "note" and len(column.heading) > 1:
                    chat = setting(("columns", column.heading), "chat", "it holds no rulings")
                    question.answers.append(chat)
                if row.key.is_final and _SHARED.search(note):
                    places = "stages", row.stage or "Main", "places"
                    question.answers.extend(
                        setting((*places, n), 1, "as well") for n in row.players
                    )
                named = [seat for seat in SEATS if f"@{seat}" in note or not is_unknown]
                self.questions.append(question._replace(seats=named))
        return remarks

    def _hear(self, row: Result, cells: Mapping[str, str]) -> _Heard:
        heard = _Heard()
        for key in ("winner", "loser"):
            if key in cells and cells[key].lower() not in NOTHING:
                self._hear_a_name(heard, row, key, cells[key])
        points = cells.get("points1"), cells.get("points2")
        if self._points_tell and "0" in points and {"1", "2", "3"}.intersection(points):
            heard.winners.add(other(points.index("0")))
        if marks := _TWO_MARKS.fullmatch(cells.get("score") or cells.get("result", "")):
            cells = {"score1": marks[1], "score2": marks[2]}
        if "score1" in cells or "score2" in cells:
            self._hear_two_scores(heard, SEATS, cells.get("score1", ""), cells.get("score2", ""))
        elif "score_winner" in cells and heard.winners:
            seats = SEATS[::-1] if RIGHT in heard.winners else SEATS
            self._hear_two_scores(heard, seats, cells["score_winner"], cells.get("score_loser", ""))
        for key in ("result", "score"):
            if key in cells:
                self._hear_one_cell(heard, row, key, cells[key])
        if heard.score and -1 in heard.score:
            heard.words += [f"@{seat} ff" for seat in SEATS if heard.score[seat] < 0]
            heard.score = None
        return heard

    def _hear_one_cell(self, heard: _Heard, row: Result, key: str, text: str) -> None:
        """Such as "7-3", "W 7-3", "Ann 7-3" or "4-2 ret."."""
        score, rest = _one_score(text)
        word, _, after = re.sub(r"(?i) (to|against|vs?)$", "", rest).partition(" ")
        is_a_win = self._outcomes.is_a_win(word) if word else None
        name = re.sub(r"(?i) (won|wins)$", "", rest)
        seat = self._seat_named(row, name) if is_a_win is None else LEFT if is_a_win else RIGHT
        if seat is not None:
            heard.winners.add(seat)
            heard.words += [after] if after and is_a_win is not None else []
        elif rest.lower() not in NOTHING:
            if not (score or _speaks_of_a_result(notes.with_seats(rest, [*zip(row.players)]))):
                hint = "; the spreadsheet has made it a date, so make the column text and retype it"
                hint *= bool(_MADE_A_DATE.match(text))
                raise InputError(f"the {key} {excerpt(text)} is not like 7-3{hint}")
            heard.words.append(rest)
        if score and heard.score and sorted(score) != sorted(heard.score):
            heard.words.append(write_score(score))  # a second score is asked about
        elif score and not heard.score:
            is_winners_first = score[0] > score[1] and (seat is not None or not self._is_by_seat)
            heard.score = score[::-1] if is_winners_first and heard.winners == {RIGHT} else score

    def _hear_a_name(self, heard: _Heard, row: Result, key: str, text: str) -> None:
        seat, number = self._seat_named(row, text), re.fullmatch(r"(?i)(?:p|player)? ?([12])", text)
        seat = int(number[1]) - 1 if number and seat is None else seat
        if seat is not None:
            heard.winners.add(seat if key == "winner" else other(seat))
            heard.words += ["walkover"] if side_in(text).mark == "w/o" else []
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
        both = texts[0].lower() if texts[0].lower() == texts[1].lower() else ""
        if both == "p" or re.fullmatch(notes.WALKOVER, both):
            heard.words.append("postponed" if both == "p" else "walkover")
            return
        marks = [
            (s, text) for s, text in zip(seats, texts, strict=True) if text.lower() not in NOTHING
        ]
        if len(marks) == 1 and re.fullmatch(notes.NUMBER, marks[0][1]) and marks[0][1] != "-1":
            raise InputError("one of the two scores is missing")
        for seat, text in marks:
            word = re.sub(r"^\d+ ", "", unaccented(text)).strip("().")
            if word in _SHORT_MARKS or notes.AWARD.fullmatch(word):
                heard.words.append(f"@{seat} {_SHORT_MARKS.get(word, word)}")
            elif (is_a_win := self._outcomes.is_a_win(word)) is not None and not word.isdigit():
                heard.winners.add(seat if is_a_win else other(seat))
            elif not re.fullmatch(notes.NUMBER, text):
                raise InputError(f"the score {excerpt(text)} is not a whole number")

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
        for column in self._free.values():
            yield from about_column(column, self._event, self._seat_named)


def _is_scored(cells: Mapping[str, str]) -> bool:
    return any(re.search("[1-9]", cells.get(key, "")) for key in (*_SCORE_COLUMNS, "score_winner"))


def _read_bye(row: Result, cells: Mapping[str, str], is_bye: bool) -> None:
    """A row with one player is a bye if a cell says so, and else it waits for an opponent."""
    results = [cells[key].lower() for key in _SCORE_COLUMNS if key in cells]
    is_bye |= any(re.fullmatch(notes.WALKOVER, text) for text in results)
    if is_bye or any(side_in(text).is_bye for text in cells.values()):
        row.winner, row.is_walkover = LEFT, True
        row.names_winner = any(re.search("[1-9]|^w", text) for text in results)
        if (score := SCORE.search(":".join(results))) and min(map(int, score.groups())) > 0:
            word = next((text for text in cells.values() if side_in(text).is_bye), "bye")
            name = setting(("aliases", word), [])
            hint = f"if it is a name, the event file can say {name}"
            raise InputError(f"a bye scores no points; {hint}")
    elif not NOTHING.issuperset(results):
        raise InputError('a player is missing; for a bye, write "bye" as the opponent')


def _read_prs(row: Result, cells: Mapping[str, str], is_by_player: bool) -> None:
    first = cells.get("pr1") or cells.get("pr" if is_by_player else "", "")
    both = re.fullmatch(r"([\d.,]+)(?: ?[-/:;|] ?| vs?\.? |, )([\d.,]+)", cells.get("pr", ""))
    row.prs = (_pr(both[1]), _pr(both[2])) if both else (_pr(first), _pr(cells.get("pr2", "")))
    if "pr_winner" in cells or "pr_loser" in cells:
        prs = _pr(cells.get("pr_winner", "")), _pr(cells.get("pr_loser", ""))
        row.prs = prs[::-1] if row.winner == RIGHT else prs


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
        row.expelled += (loser,) * (remark.is_disqualified and remark.is_from_the_event)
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
    claimed = {claim.winner for claim in claims if claim.winner is not None}
    stands = row.names_winner or (row.winner is not None and not awards)
    if len(claimed | ({row.winner} if stands else set())) > 1:
        return "its cells and its notes name different winners"
    # A note with unknown words may explain a forfeit, but it overrules no score.
    is_sure = any(claim.is_plain and claim.winner is not None for claim in claims)
    if claimed and claimed != {row.winner} and not is_sure and (row.score or not awards):
        return f"a note may give it to {row.players[min(claimed)]}"
    if claimed:
        [row.winner], row.names_winner = claimed, True
    if awards:
        # The player who retires may well be ahead, so only a nominal score such as 7-0 tells.
        if not row.names_winner and not (row.score and min(row.score) == 0):
            row.winner, row.lacks_winner = None, True
        row.score, row.is_walkover = None, not row.lacks_winner
    is_suspect = not claimed and any(row.winner in claim.suspects for claim in claims)
    return f"a note may say that {row.winner_name} forfeited it" if is_suspect else ""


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


@remembered
def _pr(text: str) -> float | None:
    if text.lower() in NOTHING:
        return None
    if not re.fullmatch(r"-?[0-9]{1,3}([.,][0-9]+)?", text):
        raise InputError(f"the PR {excerpt(text)} is not a number")
    return abs(float(text.replace(",", ".")))  # GNU Backgammon writes it with a minus sign
