"""Reads a whole results sheet: its worksheets, its dates, its repeats, and what else it holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain, filterfalse, starmap
from typing import NamedTuple

from bganalyze.errors import InputError
from bganalyze.formats.dates import readings
from bganalyze.names import name_key
from bganalyze.rules.cube import LEFT, RIGHT
from bganalyze.tournament.checks import claim_of
from bganalyze.tournament.event import Event
from bganalyze.tournament.findings import Question, Ruling, rule_on, setting
from bganalyze.tournament.grids import Jotting, Kind, Line, Listing
from bganalyze.tournament.jottings import goes_on, promises_more, win_points_in
from bganalyze.tournament.labels import (
    Naming,
    names_a_stage,
    names_a_time,
    round_key,
    stage_and_round,
)
from bganalyze.tournament.layouts import find_listings
from bganalyze.tournament.notes import (
    BEST_OF,
    NOTHING,
    remembered,
    side_in,
)
from bganalyze.tournament.results import Result, players_in, row_place
from bganalyze.tournament.roster import Roster
from bganalyze.tournament.rows import RowReader
from bganalyze.words import excerpt

_SHOWN = 10
_VOID = {"void", "Void", "VOID"}
_NAME_COLUMNS = "player1", "player2", "winner", "loser"
_NUMBERED_NAME = re.compile(r"(\D+?) ?[(\[]#?\d{1,4}(?:[.,]5|-\d\d?)?[)\]]|[(\[]\d\d?[)\]] ?(\D+)")
_FEWEST_NUMBERED, _FEWEST_TALLIES = 4, 3
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


class ResultsSheet(NamedTuple):
    rows: list[Result]
    questions: list[Question]
    doubtful_date: Question | None  # such dates are not used, so it is asked only if they matter
    notes: list[str]  # they quote rows that are no matches, which may be private
    jottings: list[Jotting]  # that the event file has not ruled on
    has_rounds_to_come: bool  # with no players yet
    ruled_unfinished: str  # the row of a note, by which the event file says so
    win_points: int | None
    called_off: list[Result]  # the void rows


def read_sheet(
    data: bytes, event: Event, roster: Roster, log_dates: Collection[date], encoding: str | None
) -> ResultsSheet:
    listings, jottings = find_listings(data, event, encoding)
    _drop_numbers_after_names(listings, event)
    cards = [listing for listing in listings if _is_a_players_card(listing)]
    stages = _stages_of_worksheets(list(filterfalse(_is_a_players_card, listings)))
    sessions = {name: number for number, name in enumerate(stages, 1) if len(stages) > 1}
    rulings, on_cards = _Rulings(event.rulings, roster), list[Result]()
    days = _Days(listings, event.day_first, log_dates)
    read, problems, questions = [], [], list[Question]()
    to_come = {name for listing in listings for name in listing.rounds}
    for listing in listings:
        reader, is_a_card = RowReader(listing, event, roster), _is_a_players_card(listing)
        rows = on_cards if is_a_card else []
        for line in _by_match_number(listing.lines):
            try:
                untitled = line._replace(headings=line.headings[1:]) if is_a_card else line
                if row := reader.read(untitled, stages.get(listing.worksheet, "")):
                    to_come.discard(line.round)
                    row.session = sessions.get(listing.worksheet, 0)
                    row.date = days.of(row, line.cells.get("date", ""))
                    rows += [row] if rulings.lets_count(row, line) else []
            except InputError as error:
                problems.append(f"{row_place(listing.worksheet, line.number)}: {error}")
        questions += reader.about_columns()
        questions += (each for each in reader.questions if not (each.match and each.match.is_ruled))
        if not is_a_card or listing is cards[-1]:
            read.append((listing, _two_for_each(_once_each(rows, listing, questions))))
    if problems:
        raise InputError("\n".join(problems[:_SHOWN]))
    _drop_repeats(read, questions)
    if len(seasons := list(filter(_is_a_season, stages))) > 1 and not event.add_up:
        answers = [*(setting(["worksheet"], name) for name in seasons), setting(["add_up"], True)]
        questions.append(
            Question(f"the worksheets {' and '.join(seasons)} may be seasons", answers)
        )
    rows = [row for _, rows in read for row in rows]
    for row in rows if any(BEST_OF.search(each.text) for each in jottings) else ():
        row.may_be_a_leg = True
    words = {word for name in players_in(rows) for word in name.split()}
    lone = (each for each in jottings if each.kind is Kind.TEXT and len(each.cells) == 1)
    named = (each for each in lone if words.intersection(each.text.split()))
    notes = [f"sheet {each.place} is no match: {excerpt(each.text)}" for each in named]
    notes += [f"sheet {days.doubt.text}; such dates are not used"] if days.doubt else []
    has_more = any(round_key(name).is_understood for name in to_come)
    in_force = [each for each in jottings if event.rulings.get(each.place) != Ruling.VOID]
    jottings = rulings.not_ruled_on(jottings)
    return ResultsSheet(
        rows,
        questions,
        days.doubt,
        notes,
        jottings,
        has_rounds_to_come=has_more or bool(rulings.unfinished) or promises_more(in_force, rows),
        ruled_unfinished=rulings.unfinished,
        win_points=win_points_in(in_force) or _league_points(listings),
        called_off=rulings.called_off,
    )


def _league_points(listings: Sequence[Listing]) -> int | None:
    """Those for a win, if each player has a column of them beside the scores."""
    lines = [
        line.cells for listing in listings for line in listing.lines if "points1" in line.cells
    ]
    given = {cells.get(key, "0") for cells in lines for key in ("points1", "points2")}
    return next((points for points in (2, 3) if given == {"0", str(points)}), None)


def _is_a_season(worksheet: str) -> bool:
    """Such as 2026 or 2025-26. 2025-10 is a month."""
    found = re.fullmatch(
        r"(?i)(?:s[ea]\w+son )?20(\d\d)(?: ?[-_\u2013] ?(?:20)?(\d\d))?", worksheet
    )
    return bool(found and (not found[2] or int(found[2]) == int(found[1]) + 1))


def _is_a_players_card(listing: Listing) -> bool:
    """One player's matches, under their name. Together the cards list each match twice."""
    if not (listing.is_by_player and listing.lines) or listing.is_crosstable:
        return False
    first = listing.lines[0]
    name, titles = first.cells.get("player1", ""), (listing.worksheet, *first.headings[:1])
    is_titled = any(set(name.split()).intersection(re.findall(r"\w+", title)) for title in titles)
    return is_titled and all(line.cells.get("player1") == name for line in listing.lines)


def _drop_numbers_after_names(listings: Sequence[Listing], event: Event) -> None:
    """If several names have one, it is a seed, a rating or the wins so far, as in "Ann (3)".

    Where only a few names have different numbers, those tell namesakes apart.
    """
    lines = [line.cells for listing in listings for line in listing.lines]
    named = [(cells, key) for cells in lines for key in _NAME_COLUMNS if key in cells]
    declared = {*event.aliases, *chain(*event.aliases.values())}
    spellings = defaultdict(set)
    for text in {cells[key] for cells, key in named} - declared:
        if found := _NUMBERED_NAME.fullmatch(text):
            spellings[found[1] or found[2]].add(text)
    are_running = 3 * sum(len(own) > 1 for own in spellings.values()) > len(spellings)
    bare = {t: name for name, own in spellings.items() for t in own if are_running or len(own) == 1}
    for cells, key in named if len(spellings) >= _FEWEST_NUMBERED else ():
        cells[key] = bare.get(cells[key], cells[key])


def _by_match_number(lines: list[Line]) -> list[Line]:
    numbers = {line.cells.get("match", "") for line in lines}
    if len(numbers) == len(lines) and all(re.fullmatch("[0-9]{1,6}", each) for each in numbers):
        return sorted(lines, key=lambda line: int(line.cells["match"]))
    return lines


class _Rulings:
    """What the event file says of rows."""

    def __init__(self, rulings: Mapping[str, str], roster: Roster) -> None:
        self._rulings, self._roster = rulings, roster
        self._unused = {name_key(label): label for label in rulings}
        self._labels = dict(self._unused)
        self._places: set[str] = set()
        self.called_off: list[Result] = []
        self.unfinished = ""

    def lets_count(self, row: Result, line: Line) -> bool:
        """Applies any ruling on the row. It may have the players in either order, or unaliased."""
        marked = [key for key, text in line.cells.items() if text in _VOID]
        is_void = any(key.startswith(("score", "result", "note", "winner")) for key in marked)
        if not (self._labels or is_void):
            return True
        written = tuple(side_in(line.cells.get(key, "")).name for key in _NAME_COLUMNS[:2])
        orders = row.players, row.players[::-1], written, written[::-1]
        keys = [name_key(f"{row.place}: {' v '.join(filter(None, each))}") for each in orders]
        if not (key := next(filter(self._labels.get, keys), "")) and not is_void:
            return True
        self._unused.pop(key, None)
        self._places.add(row.place)
        ruling = self._rulings[self._labels[key]] if key else Ruling.VOID
        players = [self._roster.key(name) for name in row.players]
        word = ruling.lower()
        if word in (Ruling.UNFINISHED, Ruling.DOUBLE_FORFEIT):
            row.winner, row.score, row.is_walkover = None, None, word == Ruling.DOUBLE_FORFEIT
        elif (named := self._roster.key(ruling)) in players:
            if players.index(named) != row.winner:
                row.winner, row.score, row.is_walkover = players.index(named), None, True
        elif word not in tuple(Ruling):
            choices = ", ".join([*row.players, *Ruling])
            raise InputError(f"the event file's ruling {excerpt(ruling)} is not one of {choices}")
        row.is_ruled, row.names_winner = True, row.winner is not None
        row.is_adjourned = row.lacks_winner = False
        self.called_off += [row] * (word == Ruling.VOID)
        return word != Ruling.VOID

    def not_ruled_on(self, jottings: Sequence[Jotting]) -> list[Jotting]:
        """Call this last, as it also refuses a ruling that has found no row."""
        for jotting in jottings:
            label = self._unused.pop(name_key(jotting.place), "")
            ruling = self._rulings.get(label, Ruling.VOID).lower()
            if ruling == Ruling.UNFINISHED:
                self.unfinished = jotting.place
            elif ruling not in (Ruling.AS_WRITTEN, Ruling.VOID):
                raise InputError(f"{label} is no match, so {excerpt(ruling)} is no ruling on it")
        for label in self._unused.values():
            raise InputError(f"the event file rules on {excerpt(label)}, but there is no such row")
        ruled = {*self._labels, *map(name_key, self._places)}
        left, void = [], None
        for each in jottings:
            # One ruling settles a whole worksheet, or a run of rows, that holds no results.
            if (void and goes_on(void, each)) or self._rulings.get(each.place) == Ruling.VOID:
                void = each
            elif name_key(each.place) not in ruled:
                left.append(each)
        return left


def _claim(row: Result) -> Hashable:
    """Equal for two rows that report the same result."""
    score = row.score and tuple(sorted(row.score))
    return row.pair, row.winner_name, score, row.is_walkover, row.date


def _once_each(rows: list[Result], listing: Listing, questions: list[Question]) -> list[Result]:
    """Where the matches are listed from both sides, only the first side of each."""
    paired = [row for row in rows if row.players[1]]
    if not listing.is_by_player and len({row.pair for row in paired}) > 0.9 * len(paired):
        return rows
    waiting: dict[Hashable, list[Result]] = defaultdict(list)
    mirrors = {}
    for row in paired:
        claim = row.pair, row.winner_name, row.is_walkover, row.stage, row.round
        sides = waiting.get((claim, row.players[1]), [])
        if first := next((each for each in sides if _may_mirror(each, row)), None):
            sides.remove(first)
            mirrors[row] = first
        else:
            waiting[claim, row.players[0]].append(row)
    played = [row for row in paired if not row.is_fixture] or paired
    is_scored = len(mirrors) > 2 and all(row.score for row in mirrors if row.expects_a_log)
    if listing.is_crosstable and mirrors and all(row.score for row in mirrors):
        twice = Counter(row.pair for row in played)  # its lower half may be filled only in part
        played = [row for row in played if twice[row.pair] > 1]
    share = 2 * sum(row in mirrors for row in played) / max(1, len(played))
    if not (share >= 0.6 if listing.is_by_player else share > 0.9 and is_scored):
        if listing.is_by_player and not listing.is_crosstable:
            unsure = (row for row in mirrors if (row.score or row.date) and not row.round)
            questions += _count_or_void(unsure, "this may be the other side of an earlier row")
        return rows
    for row, first in mirrors.items():
        first.prs = first.prs[0], row.prs[0] if first.prs[1] is None else first.prs[1]
        first.score = first.score or (row.score and row.score[::-1])
        first.date = first.date or row.date
    single = [row for sides in waiting.values() for row in sides]
    seats = {(row.players, row.stage, row.round): row for row in single if not row.is_fixture}
    for row in single:
        rival = seats.get((row.players[::-1], row.stage, row.round))
        if rival and row.is_fixture:
            mirrors[row] = rival
        elif rival and claim_of(row) == claim_of(rival):  # each side gave its own day of entry
            mirrors |= {} if rival in mirrors else {row: rival}
        elif rival and not (row.is_ruled or rival.is_ruled):
            doubt = f"{row.label}: {rival.place} has another result for this match"
            questions.append(Question(doubt, [rule_on(row.label, Ruling.VOID)]))
    return [row for row in rows if row not in mirrors]


def _may_mirror(first: Result, second: Result) -> bool:
    """One side may leave out the score or the date, or report the match a day later."""
    scores = {tuple(sorted(row.score)) for row in (first, second) if row.score}
    days = [row.date.toordinal() for row in (first, second) if row.date]
    return len(scores) < 2 and max(days, default=0) - min(days, default=0) <= 1


def _two_for_each(rows: list[Result]) -> list[Result]:
    """Where every score is 2-0 or 1-1, each pair has played two matches, and it counts the wins."""
    scores = [row.score for row in rows if row.score]
    if (1, 1) not in scores or len(scores) < _FEWEST_TALLIES or set(map(sum, scores)) != {2}:
        return rows
    matches = []
    for row in rows:
        winners = [LEFT] * row.score[LEFT] + [RIGHT] * row.score[RIGHT] if row.score else []
        legs = [replace(row, winner=w, score=None, names_winner=True) for w in winners]
        matches += legs or ([row, replace(row)] if row.is_walkover and not row.is_bye else [row])
    return matches


def _count_or_void(rows: Iterable[Result], doubt: str) -> Iterator[Question]:
    for row in (row for row in rows if not row.is_ruled):
        counts = rule_on(row.label, Ruling.AS_WRITTEN, "it counts")
        yield Question(f"{row.label}: {doubt}", [counts, rule_on(row.label, Ruling.VOID)])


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
            and not (row.round and first.round and row.key != first.key)
        }
        # In a second leg, half of the winners are the same by chance, and so are a few scores.
        share = 0.51 if listing.is_crosstable else 2 / 3 if any(r.score for r in repeats) else 1
        if len(repeats) >= max(2, share * min(len(played), played_before)):
            row, first = next(iter(repeats.items()))
            names = first.worksheet, row.worksheet
            if listing.is_crosstable and 2 * len(repeats) > len(played):
                odd = [each for each in played if each not in repeats]
                doubt = "the crosstable has this result, but the list of matches does not"
                questions += _count_or_void(odd, doubt)
                rows[:] = odd
            elif names[0] != names[1] and not any(each.is_ruled for each in repeats):
                answers = [setting(["worksheet"], name) for name in names]
                answers.append(rule_on(row.label, Ruling.AS_WRITTEN, "all count"))
                doubt = f"the worksheets {' and '.join(names)} hold the same results"
                questions.append(Question(doubt, answers))
        played_before += len(played)
        for row in rows:
            earlier[_claim(row)] = row
            # A crosstable has no dates, and may have no scores.
            for score in (None, (0, 1), row.score and tuple(sorted(row.score))):
                earlier[row.pair, row.winner_name, score, False, None] = row


def _stages_of_worksheets(listings: Sequence[Listing]) -> dict[str, str]:
    """A worksheet is a stage, unless it only goes on with the play of the one before it."""
    written: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for listing in listings:
        titles = {(line.headings, line.round) for line in listing.lines}
        written[listing.worksheet].update(starmap(stage_and_round, titles))
    rounds = {tab: {round_key(name) for _, name in own} for tab, own in written.items()}
    finals = Counter(
        stage
        for own in written.values()
        for stage in {stage for stage, name in own if round_key(name).is_final}
    )
    stages, before = {}, ""
    for tab, own in rounds.items():
        follows = before and own and rounds[before] and max(rounds[before]) < min(own)
        is_more = follows and min(own).naming is not Naming.NONE
        is_finals_day = is_more and re.fullmatch(r"(?i)finals? ?(day|night|tag)", tab)
        if names_a_time(tab) and max(finals.values(), default=0) < 2:
            stages[tab] = tab if round_key(tab).is_understood else ""
        elif is_finals_day or (is_more and not (names_a_stage(tab) or names_a_stage(before))):
            stages[tab] = stages[before]
        else:
            stages[tab] = tab
        before = tab
    return stages


class _Days:
    """Reads dates day first or month first, as the column itself shows, or else the logs."""

    def __init__(
        self, listings: Sequence[Listing], day_first: bool | None, log_dates: Collection[date]
    ) -> None:
        self.doubt: Question | None = None  # about the first date that cannot be used
        texts = {line.cells.get("date", "") for listing in listings for line in listing.lines}
        in_figures = (text for text in texts if not re.search(r"[^\W\d]", text))
        possible = (readings(text).keys() & {"dmy", "mdy"} for text in in_figures)
        orders = {order for found in possible if len(found) == 1 for order in found}
        dates = filter(None, map(_possible_days, texts))
        votes = sum((first in log_dates) - (second in log_dates) for first, second in dates)
        shown = orders == {"dmy"} if len(orders) == 1 else votes > 0 if votes else None
        self._day_first = shown if day_first is None else day_first

    def of(self, row: Result, text: str) -> date | None:
        both = _possible_days(text)
        if both and (both[0] == both[1] or self._day_first is not None):
            return both[0] if self._day_first else both[1]
        if not self.doubt and text.lower() not in NOTHING:
            doubt = "could be day or month first" if both else "is no whole date with a year"
            answers = [setting(["day_first"], answer) for answer in (True, False) if both]
            self.doubt = Question(f"{row.place}: the date {excerpt(text)} {doubt}", answers)
        return None


@remembered
def _possible_days(text: str) -> tuple[date, date] | None:
    """The date if the day comes first, and if the month does. None if it is not a whole date."""
    if re.fullmatch(r"[3-6][0-9]{4}", text):
        serial = _SPREADSHEET_DAY_ZERO + timedelta(int(text))
        return serial, serial
    days = readings(text)
    only = days.get("dmy") or days.get("mdy") or days.get("ymd")
    return (only, days.get("mdy", only)) if only else None
