"""Reads what each line of a results sheet says: its players, its result, and its notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bganalyze.errors import InputError
from bganalyze.formats.dates import readings
from bganalyze.names import name_key
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.score import Score
from bganalyze.tournament.event import (
    Event,
    Question,
    Result,
    Ruling,
    ask_about,
    players_in,
    row_place,
    setting,
    toml_key,
)
from bganalyze.tournament.grids import COMMENT, UNREAD, Jotting
from bganalyze.tournament.labels import (
    Naming,
    names_a_stage,
    names_a_time,
    round_key,
    stage_and_round,
    unaccented,
)
from bganalyze.tournament.layouts import OTHER, Line, Listing, find_listings
from bganalyze.tournament.roster import Roster, look_alike
from bganalyze.words import excerpt

_DASHES = "-", "--", "---", "\u2013", "\u2014", "-:-"
_NOTHING = {"", *_DASHES, "?", "tbd", "tba", "n/a", "no", "false", "vs", "v"}
_NUMBER = r"'?(-1|[0-9]{1,4})(?:[.,]0+)?"  # Challonge gives -1 to a player who forfeits
_SCORE = re.compile(
    rf"(?<![\w./-]){_NUMBER} ?(?:[-\u2010-\u2015\u2212:/x]|to) ?{_NUMBER}(?![-./]?\w)"
)
_BYE = re.compile(
    r"\W*(bye|freilos|exempt|vrij(geloot)?|spielfrei|riposo|descansa|oversidder|no opponent|free"
    r"|sits out|libre|folga|isento|frirond|pause|pauza|wolny los|walk ?o[vw]er|dummy)[\W\d_]*"
)
_TO_BE_DECIDED = re.compile(
    r"(winner|loser|sieger|verlierer|gagnant|perdant|winnaar|ganador)\W+"
    r"(of .+|(match|game|m|qf|sf|hf|vf|semi\S*|#)? ?\d+|.+(/| vs?\.? | or |-).+)"
)
_BEST_OF = re.compile(r"(?i)\b(?:best[- ]of[- ]|bo|leg \d of )([3579]|three)\b")
# A clause such as "match to 11" in a note, or "(11 points)" after a round.
_STATED_LENGTH = re.compile(
    r"(?i)(?:^|[;,.(]) ?(?:(?:match|played|race|first|final) )?"
    r"(?:to |(?=\d+[- ]?p(?:oin)?ts?(?: match|\))))(\d\d?)"
    r"(?:[- ]?p(?:oin)?ts?)?(?: match)? ?(?:$|[;,.)])"
)
_RE_ENTRY = re.compile(r"(?i) ?[(\[]?\b(re-?entry|re-?entered|re-?buy)\b[)\]]?")
_ADJUSTMENT = re.compile(
    r"(?i)bonus|penalt|deduct|adjust|handicap|extra|straf|void|cancel|counts|friendly|replay"
)

# These see a text in lower case, with no accents, and with @0 and @1 for the row's players.
_WITHDREW = (
    r"withdr\w+|w/?d|dropped(?: out)?|pulled out|zur[uü]ckgezogen|retirad[oa]|ritirat[oa]"
    r"|retir[eé]e?|teruggetrokken"
)
_DISQUALIFIED = r"dis?quali\w+|des[cq]u?alifi\w+|squalifi\w+|dq'?e?d?|dsq"
_GAVE_UP = (
    rf"{_WITHDREW}|{_DISQUALIFIED}|f/?f|forfeit\w*|default(?:ed)?|no[- ]?show|ret(?:ired|d)?"
    r"|(?:did not|didn't) (?:show|turn up|appear)|absent|conceded|gave up|scratched|forfait"
    r"|(?:lost|loses) on time|timed? ?out|ran out of time|time loss|flagged|flag fell"
    r"|dn[sf]|abandon|aufgegeben|aufgabe|nicht angetreten|abandono|no presentado|assente|opgave"
    r"|zeituberschreitung|perdu au temps|pers[ao] per tempo|pierde por tiempo"
)
_WALKOVER = r"w[/.]?o|walk[- ]?over|kampflos|on time|awarded"
_WON = r"wins?|won|beats?|advances|goes through|gewinnt|gagne|wint|(?:the )?(?:winner|champion)"
_AUXILIARY = r"\W+(?:(?:was|is|has|had|been|got|hat|a|declared|(?:lost|loses) (?:by|on))\W+)*"
_AWARD = re.compile(rf"\b(?:{_GAVE_UP}|{_WALKOVER})\b")
_LOSER = re.compile(rf"@(.){_AUXILIARY}(?:{_GAVE_UP})\b|\b(?:{_GAVE_UP})\W+(?:(?:by|of) )?@(.)")
_WINNER = re.compile(
    rf"@(.){_AUXILIARY}(?:{_WON}|(?:by )?(?:{_WALKOVER})|(?<=@. )by (?:default|forfeit))\b"
    rf"|\b(?:(?:{_WALKOVER}|winner)\W+|won by "
    rf"|(?:{_GAVE_UP}|{_WALKOVER}|win|given)\.? (?:to|for) )@(.)"
)
_BOTH = re.compile(r"\b(double|both|mutual|neither|beide)\b|@.\W+(and\W+)?@.")
_OF_A_PART = re.compile(
    r"\b(game|games|points?|toss|roll|if|not?|never|almost|may|might|would)\b|\?"
)
_IN_DOUBT = re.compile(
    r"\b(void\w*|annul\w*|cancel\w*|not played|friendly|exhibition|practice|(not|n't) count\w*"
    r"|be replayed|appeal\w*|protest\w*|disput\w*|overturn\w*|revers\w*|swapped|wrong way|deduct\w*"
    r"|penal\w*|cheat\w*|unconfirmed|abandoned|abgebrochen|ungultig|zahlt nicht|nicht gewertet"
    r"|einspruch|freundschaft\w*|ne compte pas|a rejouer|amical|reclama[ct]ion|anulad[oa]|no cuenta"
    r"|amistoso|da ripetere|amichevole|ricorso|ongeldig|telt niet|vriendschappelijk)\b"
)
_ADJOURNED = re.compile(
    r"(?<!was )\b(adjourned|unfinished|suspended|postponed|in progress|not finished|so far|ongoing"
    r"|still playing|underway|resumes|to be (?:continued|resumed|finished)"
    r"|unterbrochen|vertagt|lauft noch|en cours|interrompu|aplazad[oa]|en juego|in corso"
    r"|sospes[oa])\b(?!.*\b(finished|resumed|completed|played)\b)"
    r"|^(live|playing|running|pending)$"
)
_PASSING_WORD = re.compile(
    r"\bnot? (a )?(forfeit|walk|default)\w*|\bw/o (?!to |for |by )(?=[a-z])"
    r"|\bdefault (?=clock|time|set)|\b(start|began|begun|finish|end|arriv)\w* on time"
)
_SMALL_TALK = re.compile(
    r"\b(well played|congrat\w*|great|good|nice|close|comeback|came back|birthday|debut|first win"
    r"|paid|owes|brought|record\w*|transcri\w*|stream\w*|film\w*|report\w*|enter\w*|host\w*"
    r"|led|was ahead|was behind)\b"
)
_MARK = re.compile(  # in brackets, a reason may follow it
    rf"(?i)(?: ?[(\[]| - |, | (?=dq|withdr))({_GAVE_UP}|w/o)\.?(?:(?: -|[,:;])[^()]*\)|[)\]])?$"
)
# Of the first player: a win, or else a loss.
_OUTCOME = re.compile(
    r"(?i)(?:(w|win|won|sieg|gewonnen|victoire|gagn[eé]|vi[ct]?t[oó]ria|ganado|winst|yes|true|1)"
    r"|l|loss|lost|lose|niederlage|verloren|d[eé]faite|perdu|derrota|perdido|sconfitta|verlies|0|2)"
    r"(?= |$)"
)
# A win and a loss. Only the pair tells: V is a French win but a German loss, and D may be a draw.
_INITIALS = "VD", "GP", "VP", "VS", "SN", "GV", "WV"
_SIDE = r"([WL+-]|ff|dq|dsq|w/o|\d+)"
_TWO_MARKS = re.compile(rf"(?i)(?=.*[a-z+]){_SIDE} ?[-:/] ?{_SIDE}")  # such as W-L or 0-DQ
_SHORT_MARKS = {"+": "w/o", "-1": "ff", "f": "ff", "np": "ff"}  # only in the place of a score
_RESULT_IN = {"score1", "score2", "score", "result"}
_PROBLEMS_SHOWN = 10
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_remembered = lru_cache(maxsize=8192)  # a sheet repeats its names and scores


class ResultsSheet(NamedTuple):
    rows: list[Result]
    questions: list[Question]
    doubtful_date: Question | None  # such dates are not used, so it is asked only if they matter
    notes: list[str]  # they quote rows that are no matches, which may be private
    jottings: list[Jotting]


def read_sheet(
    data: bytes, event: Event, roster: Roster, log_dates: Collection[date], encoding: str | None
) -> ResultsSheet:
    listings, jottings = find_listings(data, event, encoding)
    reader = _Reader(event, roster)
    read = [(listing, reader.rows_of(listing)) for listing in listings]
    if reader.problems:
        raise InputError("\n".join(reader.problems[:_PROBLEMS_SHOWN]))
    doubtful_date = _set_dates(reader.dates, event.day_first, log_dates)
    for listing, rows in read:
        rows[:] = _once_each(rows, listing, reader.questions)
    _drop_repeats(read, reader.questions)
    _name_stages(read, reader.lines)
    ruled = {name_key(row_place(each.worksheet, each.number)) for each in jottings} | reader.ruled
    if stale := [label for label in event.rulings if name_key(label) not in ruled]:
        raise InputError(f"the event file rules on {excerpt(stale[0])}, but there is no such row")
    unread = [each for each in jottings if each.mark == UNREAD]
    reader.questions += reader.about_marks(e for e in jottings if e.mark not in ("", UNREAD))
    reader.questions += reader.about_worksheets(unread)
    jottings = [each for each in jottings if not each.mark]
    notes = [
        f"sheet {row_place(each.worksheet, each.number)} is no match: {excerpt(each.text.lower())}"
        for each in jottings
    ]
    notes += [f"sheet {doubtful_date.text}; such dates are not used"] if doubtful_date else []
    rows = [row for _, rows in read for row in rows]
    return ResultsSheet(rows, reader.questions, doubtful_date, notes, jottings + unread)


class _Says(Enum):
    AWARDED = auto()  # the match was given, and not played out
    DOUBLE_FORFEIT = auto()
    WON = auto()
    ADJOURNED = auto()
    IN_DOUBT = auto()
    NAMES = auto()  # it names a player, and says something that is not understood


class _Remark(NamedTuple):
    says: _Says
    winner: Seat | None = None
    text: str = ""


def _with_seats(text: str, names: Sequence[Sequence[str]]) -> str:
    """Each player's name, or a word of it that is theirs alone, becomes @0 or @1."""
    words = [
        {word for name in own for word in unaccented(name).split() if len(word) > 2}
        for own in names
    ]
    forms = [(name, seat) for seat in SEATS for name in names[seat] if name]
    forms += [(word, seat) for seat in SEATS for word in words[seat] - words[other(seat)]]
    for form, seat in sorted(forms, key=lambda each: -len(each[0])):
        if len(form) == 1:  # a player called A is no article
            text = " ".join(f"@{seat}" if word == form else word for word in text.split())
        elif unaccented(form) in unaccented(text):
            text = re.sub(
                rf"(?<![\w@]){re.escape(unaccented(form))}(?!\w)", f"@{seat}", unaccented(text)
            )
    return unaccented(text)


@_remembered
def _remark(text: str) -> _Remark | None:
    """What a note says of the result."""
    text = _PASSING_WORD.sub("", _SCORE.sub("", text)).strip(" ()")
    award, winner, loser = _AWARD.search(text), _WINNER.search(text), _LOSER.search(text)
    if _IN_DOUBT.search(text):
        return _Remark(_Says.IN_DOUBT)
    if award and _BOTH.search(text) and not winner:
        return _Remark(_Says.DOUBLE_FORFEIT)
    if (award or winner) and _OF_A_PART.search(_AWARD.sub("", text)):
        return _Remark(_Says.IN_DOUBT if award else _Says.NAMES)
    if winner:
        return _Remark(_Says.AWARDED if award else _Says.WON, int((winner[1] or winner[2]) == "1"))
    if award:
        return _Remark(_Says.AWARDED, int((loser[1] or loser[2]) == "0") if loser else None, text)
    if _ADJOURNED.search(text):
        return _Remark(_Says.ADJOURNED)
    return (
        _Remark(_Says.NAMES)
        if re.search(r"@[01]|\w.* (wins|won|lost|loses)\b", text) and not _SMALL_TALK.search(text)
        else None
    )


def speaks_of_a_result(text: str) -> bool:
    remark = _remark(unaccented(text))
    return bool(remark and remark.says is not _Says.ADJOURNED)


class _Player(NamedTuple):
    name: str  # empty for a bye, or a player who is not yet known
    mark: str = ""  # such as "withdrawn"
    is_bye: bool = False
    is_re_entry: bool = False


@_remembered
def _player(cell: str) -> _Player:
    name, re_entries = _RE_ENTRY.subn("", cell)
    is_bye, mark = bool(_BYE.fullmatch(name.lower())), _MARK.search(name)
    if is_bye or (word := name.lower().strip("()")) in _NOTHING or _TO_BE_DECIDED.fullmatch(word):
        return _Player("", is_bye=is_bye)
    return _Player(
        _MARK.sub("", name) or name, unaccented(mark[1]) if mark else "", False, bool(re_entries)
    )


class _Reader:
    def __init__(self, event: Event, roster: Roster) -> None:
        self._roster, self._counts_prs = roster, event.pr_points
        self._rulings = {name_key(label): ruling for label, ruling in event.rulings.items()}
        self.ruled: set[str] = set()
        self._ruled_places: set[str] = set()
        self.lines: dict[Result, Line] = {}
        self.dates: dict[Result, str] = {}
        self.questions: list[Question] = []
        self.problems: list[str] = []

    def rows_of(self, listing: Listing) -> list[Result]:
        """Where the matches are numbered, in that order."""
        texts = (line.cells.get("score") or line.cells.get("result", "") for line in listing.lines)
        scores = filter(None, map(_SCORE.search, texts))
        # Beside a column of winners, 7-3 may be the winner's score first, whichever seat won.
        is_by_seat = any(int(score[1]) < int(score[2]) for score in scores)
        rows, lines = [], _with_w_and_l(listing.lines)
        numbers = {line.cells.get("match", "") for line in lines}
        if len(numbers) == len(lines) and all(re.fullmatch("[0-9]{1,6}", each) for each in numbers):
            lines = sorted(lines, key=lambda line: int(line.cells["match"]))
        for line in lines:
            try:
                if row := self._read(line, listing, is_by_seat):
                    rows.append(row)
                    self.lines[row], self.dates[row] = line, line.cells.get("date", "")
            except InputError as error:
                self.problems.append(f"{row_place(listing.worksheet, line.number)}: {error}")
        self.questions += self._about_columns(rows)
        return rows

    def _about_columns(self, rows: Sequence[Result]) -> Iterator[Question]:
        """A column that is not understood may still add points, or say who went through."""
        columns = defaultdict(list)
        for row in rows:
            for key, text in self.lines[row].cells.items():
                if key.startswith(OTHER) and text.lower() not in _NOTHING and text != "0":
                    columns[key.removeprefix(OTHER)].append((row, text))
        for heading, cells in columns.items():
            ignore = setting(("columns", heading), "ignore")
            if _ADJUSTMENT.search(heading):
                extra = f"extra_points.{toml_key(cells[0][0].players[0])} = ?  # and so on, as well"
                void = setting(("rulings", cells[0][0].label), Ruling.VOID, "and so on, as well")
                doubt = f"the column {excerpt(heading)} may change the results"
                yield Question(f"{cells[0][0].place}: {doubt}", [ignore, extra, void])
            elif self._counts_prs and _may_be_prs(cells):
                doubt = f"the column {excerpt(heading)} may hold PRs, which earn points"
                as_prs = (setting(("columns", heading), key) for key in ("pr1", "pr2"))
                yield Question(f"{cells[0][0].place}: {doubt}", [*as_prs, ignore])
            elif all(self._seat_named(row, text) is not None for row, text in cells):
                odd = [row for row, text in cells if self._seat_named(row, text) != row.winner]
                if odd and (4 * len(odd) <= len(cells) or any(row.is_fixture for row in odd)):
                    doubt = f"the column {excerpt(heading)} seems to name the winners, but not here"
                    yield Question(
                        f"{odd[0].place}: {doubt}",
                        [ignore, setting(("columns", heading), "winner")],
                    )
            elif len(cells) == len(rows) and _parts_stages(cells):
                doubt = f"the column {excerpt(heading)} seems to name stages"
                as_stages = setting(("columns", heading), "flight", "it does")
                yield Question(f"{rows[0].place}: {doubt}", [as_stages, ignore])
            elif told := next((row for row, text in cells if self._tells_of_one(row, text)), None):
                doubt = f"the column {excerpt(heading)} speaks of a player, and may change a result"
                as_notes = setting(("columns", heading), "note")
                yield Question(f"{told.place}: {doubt}", [ignore, as_notes])

    def _tells_of_one(self, row: Result, text: str) -> bool:
        """Both names are more likely those of a log or a pairing."""
        words = _with_seats(text, [[name] for name in row.players])
        is_a_sentence = ("@0" in words) != ("@1" in words) and re.search(r"@. [a-z]{2}", words)
        remark = _remark(words) if is_a_sentence and not row.is_ruled else None
        return bool(remark and remark.says is _Says.NAMES)

    def about_marks(self, marks: Iterable[Jotting]) -> Iterator[Question]:
        """A comment or a stroke may mean anything, unless it crosses a loser off."""
        matches = defaultdict(list)
        for row in self.lines:
            matches[row.place].append(row)
        for worksheet, number, text, mark in marks:
            rows = matches[place := row_place(worksheet, number)]
            if mark == COMMENT:
                is_idle = not rows or (_SMALL_TALK.search(text.lower()) and not _SCORE.search(text))
                is_harmless = is_idle and not speaks_of_a_result(text)
            else:
                losers = {name for row in rows for name in row.losers}
                is_harmless = not rows or losers.issuperset(text.split(", "))
            if not (is_harmless or place in self._ruled_places or name_key(place) in self._rulings):
                answers = [setting(("rulings", place), Ruling.AS_WRITTEN, "it changes nothing")]
                for row in rows:
                    answers += ask_about(row, "", Ruling.VOID).answers
                yield Question(f"{place}: the {mark} {excerpt(text)} may change a result", answers)

    def about_worksheets(self, unread: Iterable[Jotting]) -> Iterator[Question]:
        """A worksheet that pairs the players may hold results, under headings not understood."""
        players, asked = set(map(self._roster.key, players_in(self.lines))), set()
        for worksheet, number, text, _ in unread:
            pair = players.intersection(map(self._roster.key, text.split(" | ")))
            if len(pair) == 2 and worksheet not in asked:
                asked.add(worksheet)
                if name_key(place := row_place(worksheet, number)) not in self._rulings:
                    void = setting(("rulings", place), Ruling.VOID, "the worksheet has no results")
                    doubt = "this may be a match; if so, head its columns as those of the others"
                    yield Question(f"{place}: {doubt}", [void])

    def _read(self, line: Line, listing: Listing, is_by_seat: bool) -> Result | None:
        """None for a void row, or a fixture whose players are both still to be decided."""
        cells = line.cells
        sides = [_player(cells.get(key, "")) for key in ("player1", "player2")]
        sides = [_player("bye") if self._roster.key(s.name) == "bye" else s for s in sides]
        names = [self._roster.name(side.name) for side in sides if side.name]
        if len(set(names)) < len(names):
            raise InputError(f"{names[0]} is both players")
        first, second, *_ = *names, "", ""
        row = Result((first, second), length=_length(cells.get("length", "")), row=line.number)
        if stated := _STATED_LENGTH.search(f"{line.round};{cells.get('note', '')}"):
            row.length = int(stated[1]) if row.length is None else row.length
        row.worksheet, row.is_weekly = listing.worksheet, listing.is_weekly
        row.is_in_crosstable = listing.is_crosstable
        words = " ".join((cells.get("note", ""), cells.get("length", ""), line.round))
        row.is_re_entry = any(side.is_re_entry for side in sides) or bool(_RE_ENTRY.search(words))
        if series := _BEST_OF.search(f"{words} bo{cells.get('series', '')}"):
            row.best_of = int(series[1]) if series[1].isdigit() else 3
        row.stage, row.round = stage_and_round(line.headings, line.round)
        if not second:
            return _without_an_opponent(row, cells, any(side.is_bye for side in sides))
        doubt = self._read_result(row, cells, sides, listing.is_by_outcome, is_by_seat)
        first_pr = cells.get("pr1") or cells.get("pr" if listing.is_by_player else "", "")
        row.prs = _pr(first_pr), _pr(cells.get("pr2", ""))
        if "pr_winner" in cells or "pr_loser" in cells:
            prs = _pr(cells.get("pr_winner", "")), _pr(cells.get("pr_loser", ""))
            row.prs = prs[::-1] if row.winner == RIGHT else prs
        if self._rulings and (ruling := self._rulings.get(name_key(row.label))):
            self.ruled.add(name_key(row.label))
            self._ruled_places.add(row.place)
            return self._ruled(row, ruling)
        if doubt:
            self.questions.append(ask_about(row, doubt, Ruling.AS_WRITTEN, Ruling.VOID))
        return row

    def _ruled(self, row: Result, ruling: str) -> Result | None:
        row.is_ruled, row.is_adjourned, word = True, False, ruling.lower()
        if word in (Ruling.UNFINISHED, Ruling.DOUBLE_FORFEIT):
            row.winner, row.score, row.is_walkover = None, None, word == Ruling.DOUBLE_FORFEIT
        elif (seat := self._seat_named(row, ruling)) is not None:
            if seat != row.winner:
                row.winner, row.score, row.is_walkover = seat, None, True
        elif word not in tuple(Ruling):
            choices = ", ".join([*row.players, *Ruling])
            raise InputError(f"the event file's ruling {excerpt(ruling)} is not one of {choices}")
        row.names_winner, row.lacks_winner = row.winner is not None, False
        return None if word == Ruling.VOID else row

    def _read_result(
        self,
        row: Result,
        cells: Mapping[str, str],
        sides: Sequence[_Player],
        is_by_outcome: bool,
        is_by_seat: bool,
    ) -> str:
        """Gives the row its winner and score. Returns what is in doubt about them, if anything."""
        score, named, words = self._score_and_winner(row, cells, is_by_seat)
        texts = [(text, True) for text in words] + [
            (text, key == "note")
            for key, text in cells.items()
            if (key == "note" or key.startswith(OTHER)) and not text.isdigit()
        ]
        if (tick := cells.get("walkover", "")).lower() not in (*_NOTHING, "0", "n"):
            texts.append((f"{tick} forfeit", True))
        remarks, doubt = [], ""
        for text, is_a_note in texts:
            remark = _remark(_with_seats(text, [(row.players[s], sides[s].name) for s in SEATS]))
            if remark and remark.says in (_Says.IN_DOUBT, _Says.NAMES):
                has_result = score is not None or named is not None
                if is_a_note if remark.says is _Says.NAMES else has_result:
                    doubt = f"{excerpt(text)} may change the result"
            elif remark:
                remarks.append(remark)
        row.is_adjourned = any(remark.says is _Says.ADJOURNED for remark in remarks)
        if row.is_adjourned and is_by_outcome:
            named = None  # somebody has to stand in the Winner column
        leader = score.index(max(score)) if score and score[0] != score[1] else None
        row.winner, row.names_winner = leader if named is None else named, named is not None
        row.score = None if score == (0, 0) and named is None else score
        if remarks or sides[0].mark or sides[1].mark:
            doubt = _apply_remarks(row, remarks, sides, leader) or doubt
        if named is not None and leader == other(named) and not row.is_walkover:
            row.score, doubt = None, f"{row.players[named]} is the winner, but has the lower score"
        return doubt

    def _score_and_winner(
        self, row: Result, cells: Mapping[str, str], is_by_seat: bool
    ) -> tuple[Score | None, Seat | None, list[str]]:
        """The score by seat, the winner if the row names one, and other words about the result."""
        named, words = None, []
        for key in ("winner", "loser"):
            if (text := cells.get(key, "")).lower() not in _NOTHING:
                number = re.fullmatch(r"(?:p|player)? ?([12])", text.lower())
                if (seat := self._seat_named(row, text)) is None and not number:
                    if not (_AWARD.search(text.lower()) or _ADJOURNED.search(text.lower())):
                        raise _neither(row, key, text)
                    words.append(text)
                elif named is None:
                    seat = int(number[1]) - 1 if number and seat is None else seat or LEFT
                    named = seat if key == "winner" else other(seat)
                    words += ["walkover"] * bool(_player(text).mark == "w/o")
        score, is_winner_first = None, False
        if marks_both := _TWO_MARKS.fullmatch(cells.get("score") or cells.get("result", "")):
            cells = {"score1": marks_both[1], "score2": marks_both[2]}
        if "score1" in cells or "score2" in cells:
            score, marked, marks = _two_scores(cells.get("score1", ""), cells.get("score2", ""))
            named, words = marked if named is None else named, [*words, *marks]
        elif "score_winner" in cells and named is not None:
            score, _, marks = _two_scores(cells["score_winner"], cells.get("score_loser", ""))
            is_winner_first, words = True, words + ["walkover"] * bool(marks)
        for key in ("score", "result"):
            if (text := cells.get(key, "")).lower() in _NOTHING:
                continue
            written, rest = _one_score(text)
            if written and not score:
                score, is_winner_first = written, not is_by_seat and written[0] > written[1]
            outcome = _OUTCOME.match(rest)
            seat = (LEFT if outcome[1] else RIGHT) if outcome else self._seat_named(row, rest)
            rest = rest[outcome.end() :].strip() if outcome else rest if seat is None else ""
            if seat is not None and named is None:
                named, is_winner_first = seat, bool(written and written[0] > written[1])
            if rest and not (
                written or outcome or _remark(_with_seats(rest, [[n] for n in row.players]))
            ):
                is_date = re.search(r"\d", text) and re.search(
                    r"[-./]\w+[-./]|-[^\W\d]|[^\W\d]-", text
                )
                hint = "; the spreadsheet has made it a date, so format the column as text"
                raise InputError(
                    f"the {key} {excerpt(text)} is not like 7-3{hint if is_date else ''}"
                )
            words += filter(None, [rest])
        score = score[::-1] if score and named == RIGHT and is_winner_first else score
        if score and -1 in score:
            return None, named, [*words, *(f"@{seat} ff" for seat in SEATS if score[seat] < 0)]
        return score, named, words

    def _seat_named(self, row: Result, text: str) -> Seat | None:
        keys = [self._roster.key(player) for player in row.players] if text else []
        for name in (text, _player(text).name, text.partition("(")[0]) if text else ():
            if (key := self._roster.key(name)) in keys:
                return keys.index(key)
        return None


def _neither(row: Result, column: str, text: str) -> InputError:
    message = f"the {column} {excerpt(text)} is neither {' nor '.join(row.players)}"
    for name in (name for name in row.players if look_alike(name, text[:60])):
        message += f"; if it is {name}, the event file can say {setting(('aliases', name), [text])}"
    return InputError(message)


def _may_be_prs(cells: Sequence[tuple[Result, str]]) -> bool:
    decimals = [row for row, text in cells if re.fullmatch(r"\d\d?[.,]\d+", text)]
    return 2 * sum(None in row.prs for row in decimals) > len(cells)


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


def _with_w_and_l(lines: list[Line]) -> list[Line]:
    """The initials of a win and a loss in another language become W and L."""
    results = [line.cells.get("result", "").partition(" ") for line in lines]
    used = {first.upper() for first, _, _ in results if len(first) == 1 and first.isalpha()}
    pair = next((pair for pair in _INITIALS if set(pair) == used - {"X"}), "")
    english = dict(zip(pair, "WL", strict=False))
    return [
        line._replace(cells=line.cells | {"result": english[first.upper()] + space + rest})
        if first.upper() in english
        else line
        for line, (first, space, rest) in zip(lines, results, strict=True)
    ]


def _apply_remarks(
    row: Result, remarks: list[_Remark], sides: Sequence[_Player], leader: Seat | None
) -> str:
    """A match that was given up goes to the opponent, whatever the score. Returns any doubt."""
    for seat in (seat for seat in SEATS if sides[seat].mark):
        # A site marks all the rows of a player who has left, even those that were played out.
        is_lasting = re.fullmatch(f"{_WITHDREW}|{_DISQUALIFIED}", mark := sides[seat].mark)
        says = _Says.NAMES if is_lasting and row.winner is not None else _Says.AWARDED
        remarks.append(_Remark(says, seat if mark == "w/o" else other(seat), mark))
    for remark in (each for each in remarks if each.winner is not None):
        name = row.players[other(remark.winner or LEFT)]
        row.disqualified += (name,) * bool(re.search(rf"\b({_DISQUALIFIED})\b", remark.text))
        if re.search(rf"\b({_WITHDREW})\b", remark.text):
            row.withdrawn += (name,)
            if row.score and remark.says is _Says.AWARDED:
                if remark.winner != leader and not re.search(
                    r"\b(after\w*|then|later)\b", remark.text
                ):
                    return f"{name} withdrew, but it does not say whether that was after this match"
                row.names_winner = True
                remarks = [each for each in remarks if each is not remark]
    awards = [remark for remark in remarks if remark.says is _Says.AWARDED]
    given = {remark.winner for remark in awards} - {None}
    if len(given) == 2 or any(remark.says is _Says.DOUBLE_FORFEIT for remark in remarks):
        row.winner, row.score, row.is_walkover = None, None, True
        return ""
    claimed = given | {remark.winner for remark in remarks if remark.says is _Says.WON}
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


def _without_an_opponent(row: Result, cells: Mapping[str, str], is_bye: bool) -> Result | None:
    if not row.players[0]:
        return None
    if is_bye or any(_player(text).is_bye for text in cells.values()):
        row.winner, row.is_walkover = LEFT, True
        row.names_winner = any(
            re.search("[1-9]|^w", cells[key].lower()) for key in cells.keys() & _RESULT_IN
        )
    elif any(cells[key].lower() not in _NOTHING for key in cells.keys() & _RESULT_IN):
        raise InputError('a player is missing; for a bye, write "bye" as the opponent')
    return row


@_remembered
def _one_score(text: str) -> tuple[Score | None, str]:
    """The score in a cell, and its other words. A series such as 7-3, 2-7, 7-5 is won 2-1."""
    scores = [(int(left), int(right)) for left, right in _SCORE.findall(text)]
    rest = _SCORE.sub("", text).strip(' ()=",;/')
    if len(scores) < 2:
        return next(iter(scores), None), rest
    lead = sum((left > right) - (left < right) for left, right in scores)
    return None, rest or ("W" if lead > 0 else "L" if lead else "unfinished")


@_remembered
def _two_scores(first: str, second: str) -> tuple[Score | None, Seat | None, list[str]]:
    """The score in two cells, the winner that W and L show, and what other marks say."""
    numbers = [re.fullmatch(_NUMBER, text) for text in (first, second)]
    if numbers[0] and numbers[1]:
        return (int(numbers[0][1]), int(numbers[1][1])), None, []
    if (both := _SCORE.fullmatch(first)) and not second:
        return (int(both[1]), int(both[2])), None, []
    winners, marks = set(), []
    for seat, text, number in zip(SEATS, (first.lower(), second.lower()), numbers, strict=True):
        word = re.sub(r"^\d+ ", "", text).strip("().")
        if word in _SHORT_MARKS or _AWARD.fullmatch(word):
            marks.append(f"@{seat} {_SHORT_MARKS.get(word, word)}")
        elif not number and (outcome := _OUTCOME.fullmatch(word)):
            winners.add(seat if outcome[1] else other(seat))
        elif not number and text not in _NOTHING:
            raise InputError(f"the score {excerpt((first, second)[seat])} is not a whole number")
    if not winners and not marks and any(numbers):
        raise InputError("one of the two scores is missing")
    if first.lower() == second.lower() and re.fullmatch(_WALKOVER, first.lower()):
        marks = ["walkover"]
    return None, winners.pop() if len(winners) == 1 else None, marks


@_remembered
def _length(text: str) -> int | None:
    word = _BEST_OF.sub("", text.lower()).strip(" ,()")
    if word in _NOTHING:
        return None
    if word in ("money", "unlimited"):
        return 0
    if length := re.fullmatch(
        r"(?:to )?'?([0-9]{1,4})(?:[.,]0+)?[- ]?(?:p[a-z]*\.?)?(?: match)?", word
    ):
        return int(length[1])
    raise InputError(f"the length {excerpt(text)} is not a number of points")


def _pr(text: str) -> float | None:
    if text.lower() in _NOTHING:
        return None
    if not re.fullmatch(r"-?[0-9]{1,3}([.,][0-9]+)?", text):
        raise InputError(f"the PR {excerpt(text)} is not a number")
    return abs(float(text.replace(",", ".")))  # GNU Backgammon writes it with a minus sign


def _claim(row: Result) -> Hashable:
    """Equal for two rows that report the same result."""
    score = row.score and tuple(sorted(row.score))
    return frozenset(row.players), row.winner_name, score, row.is_walkover, row.date


def _once_each(rows: list[Result], listing: Listing, questions: list[Question]) -> list[Result]:
    """Where the matches are listed from both sides, only the first side of each."""
    waiting: dict[Hashable, list[Result]] = defaultdict(list)
    mirrors = {}
    for row in (row for row in rows if row.players[1]):
        claim = _claim(row), row.stage, row.round
        if sides := waiting[claim, row.players[1]]:
            mirrors[row] = sides.pop(0)
        else:
            waiting[claim, row.players[0]].append(row)
    paired = [row for row in rows if row.players[1]]
    played = [row for row in paired if not row.is_fixture] or paired
    share = 2 * sum(row in mirrors for row in played) / max(1, len(played))
    is_scored = len(mirrors) > 2 and all(row.score for row in mirrors if row.expects_a_log)
    if not (share >= 0.6 if listing.is_by_player else share > 0.9 and is_scored):
        return rows
    for row, first in mirrors.items():
        first.prs = first.prs[0], row.prs[0] if first.prs[1] is None else first.prs[1]
    single = [row for sides in waiting.values() for row in sides]
    seats = {(row.players, row.stage, row.round): row for row in single if not row.is_fixture}
    for row in single:
        rival = seats.get((row.players[::-1], row.stage, row.round))
        if rival and row.is_fixture:
            mirrors[row] = rival
        elif rival and not (row.is_ruled or rival.is_ruled):
            doubt = f"{rival.place} has another result for this match"
            void = setting(("rulings", row.label), Ruling.VOID)
            questions.append(Question(f"{row.label}: {doubt}", [void]))
    return [row for row in rows if row not in mirrors]


def _drop_repeats(read: Sequence[tuple[Listing, list[Result]]], questions: list[Question]) -> None:
    """A crosstable may only sum up a list. A backup or a list of all results would count twice."""
    earlier: dict[Hashable, Result] = {}
    played_before = 0
    for listing, rows in sorted(read, key=lambda each: each[0].is_crosstable) if read[1:] else ():
        played = [row for row in rows if row.expects_a_log]
        repeats = {
            row: first
            for row in played
            if (first := earlier.get(_claim(row)))
            and not (row.round and first.round and round_key(row.round) != round_key(first.round))
        }
        # In a second leg, half of the winners are the same by chance, and so are a few scores.
        share = 0.51 if listing.is_crosstable else 2 / 3 if any(r.score for r in repeats) else 1
        if len(repeats) >= max(2, share * min(len(played), played_before)):
            row, first = next(iter(repeats.items()))
            if listing.is_crosstable and 2 * len(repeats) > len(played):
                rows.clear()
            elif first.worksheet != row.worksheet and not any(each.is_ruled for each in repeats):
                names = first.worksheet, row.worksheet
                answers = [setting(["worksheet"], name) for name in names]
                answers.append(setting(("rulings", row.label), Ruling.AS_WRITTEN, "all count"))
                doubt = f"the worksheets {' and '.join(names)} hold the same results"
                questions.append(Question(doubt, answers))
        played_before += len(played)
        for row in rows:  # a crosstable has no dates, and may have no scores
            pair, winner = frozenset(row.players), row.winner_name
            plain = [
                (pair, winner, s, False, None)
                for s in (None, (0, 1), row.score and tuple(sorted(row.score)))
            ]
            earlier |= dict.fromkeys([_claim(row), *plain], row)


def _name_stages(
    read: Sequence[tuple[Listing, list[Result]]], lines: Mapping[Result, Line]
) -> None:
    """A worksheet is a stage, unless it only goes on with the play of the one before it."""
    tabs: dict[str, list[Result]] = defaultdict(list)
    for listing, rows in read:
        tabs[listing.worksheet] += rows
    rounds = {name: {round_key(row.round) for row in rows} for name, rows in tabs.items()}
    finals = Counter(
        row.stage
        for rows in tabs.values()
        for row in {r.stage: r for r in rows if round_key(r.round).is_final}.values()
    )
    stage, before = "", ""
    for session, (name, rows) in enumerate(tabs.items(), 1) if len(tabs) > 1 else ():
        follows = bool(before and rows and tabs[before]) and max(rounds[before]) < min(rounds[name])
        if names_a_time(name) and max(finals.values(), default=0) < 2:
            stage = name if round_key(name).is_understood else ""
        elif (
            not follows
            or names_a_stage(name)
            or names_a_stage(before)
            or min(rounds[name]).naming is Naming.NONE
        ):
            stage = name
        for row in rows:
            row.session = session
            row.stage, row.round = stage_and_round((stage, *lines[row].headings), lines[row].round)
        before = name


@_remembered
def _possible_days(text: str) -> tuple[date, date] | None:
    """The date if the day comes first, and if the month does. None if it is not a whole date."""
    if re.fullmatch(r"[3-6][0-9]{4}", text):
        serial = _SPREADSHEET_DAY_ZERO + timedelta(int(text))
        return serial, serial
    days = readings(text)
    only = days.get("dmy") or days.get("mdy") or days.get("ymd")
    return (only, days.get("mdy", only)) if only else None


def _is_day_first(texts: Collection[str], log_dates: Collection[date]) -> bool | None:
    """The order that the column itself shows, or else the logs. None if neither does."""
    possible = (
        readings(text).keys() & {"dmy", "mdy"} for text in texts if not re.search(r"[^\W\d]", text)
    )
    if len(orders := {order for found in possible if len(found) == 1 for order in found}) == 1:
        return orders == {"dmy"}
    dates = filter(None, map(_possible_days, texts))
    votes = sum((first in log_dates) - (second in log_dates) for first, second in dates)
    return votes > 0 if votes else None


def _set_dates(
    texts: Mapping[Result, str], day_first: bool | None, log_dates: Collection[date]
) -> Question | None:
    day_first = _is_day_first(set(texts.values()), log_dates) if day_first is None else day_first
    doubts: list[Question] = []
    for row, text in texts.items():
        both = _possible_days(text)
        if both and (both[0] == both[1] or day_first is not None):
            row.date = both[0] if day_first else both[1]
        elif both and not doubts:
            answers = [setting(["day_first"], answer) for answer in (True, False)]
            doubts.append(
                Question(
                    f"{row.place}: the date {excerpt(text)} could be day or month first", answers
                )
            )
        elif text.lower() not in _NOTHING and not doubts:
            doubts.append(Question(f"{row.place}: {excerpt(text)} is not a date with a year", []))
    return next(iter(doubts), None)
