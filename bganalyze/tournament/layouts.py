"""Finds the matches in a file of results, however it is laid out, as lines of named cells.

A layout takes the cells that it reads. Whatever none takes is handed on as a jotting, so no cell
can be lost here.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from bganalyze.errors import InputError
from bganalyze.formats.dates import readings
from bganalyze.names import name_key
from bganalyze.tournament import headings, labels
from bganalyze.tournament.charts import Charts
from bganalyze.tournament.event import Event
from bganalyze.tournament.grids import (
    UNSAVED,
    Grid,
    Jotting,
    Kind,
    Line,
    Listing,
    cell_at,
    first_below,
    refuse_broken,
    tabs,
)
from bganalyze.tournament.headings import RESULT_COLUMNS, STAGE_COLUMNS, Block, Columns
from bganalyze.tournament.notes import BEST_OF, NOTHING, SCORE, Says, remark_in
from bganalyze.tournament.results import row_place
from bganalyze.tournament.topics import Topic, topic_of
from bganalyze.words import excerpt

_SHARED_BY_BOTH = {"round", "week", "day", "length", "date", "match", *STAGE_COLUMNS}
_STAGE_TITLE = re.compile(r".+?(?= [-\u2013(]|[:,] )")
_ROUND_LENGTH = re.compile(r"(?i)(?<![\w-])([\w-]+):? (?:(?:is|are) )?(?:played )?to (\d\d?)\b")
_LABEL = re.compile(
    r"(?i)\D+:|winner|champion|runner-up|director|td|.*\b(fee|prize|fund)s?|\d* ?[£$€].*"
)
_SHARED_PLACE = re.compile(r"\d(rd|th)?[/-]\dth|=\d\w*|\d\w*=")
_LISTS_WINNERS = re.compile(r"(?i)honou?rs|history|past ?winners|prizes|payouts")  # as a worksheet
_MORE = re.compile(r"(?i)^sep=|\b(continued|cont|fortsetzung|suite|vervolg|fortsat)\b")
_SEVERAL_SCORES = re.compile(r"(\d[-:]\d ?\()?(?P<scores>\d+[-:]\d+([,;/ ]+\d+[-:]\d+)+)\)?")
_RANK_OF_A_DIVISION = re.compile(r"(?i)first|second|third|\d(st|nd|rd|th)|gold|bronze|upper|lower")
_MOST_WORDS_IN_A_STAGE, _MOST_WORDS_IN_A_HEADING = 4, 3
_TALLY = re.compile("(?i)[WL]|won|lost|wins|losses")
_DITTO = {'"', "''", "〃", "ditto"}


class _Title(NamedTuple):
    stage: str = ""
    round: str = ""


def find_listings(
    data: bytes, event: Event, encoding: str | None
) -> tuple[list[Listing], list[Jotting]]:
    listings: list[Listing] = []
    jottings: list[Jotting] = []
    tops: Grid = []
    explained = {name_key(heading): key for heading, key in event.columns.items()}
    for name, grid, marks, is_hidden, is_mentioned in tabs(data, encoding):
        if name and event.worksheet and name_key(name) != name_key(event.worksheet):
            continue
        if is_mentioned:
            headings.name_the_owner(name, grid)
        tops += grid[: headings.ROWS_TO_FIND_THE_HEADER]
        page = _Page(name, headings.with_pairings_split(grid), explained, event.stages)
        is_aside = (is_hidden or _LISTS_WINNERS.fullmatch(name)) and not event.worksheet
        found = [] if is_aside else list(page.listings())
        listings += found
        jottings += [*page.jottings(), *marks] if found or name else []
        if found and not name:  # this separator fits the file
            break
    if not listings:
        where = f" in the worksheet {excerpt(event.worksheet)}" if event.worksheet else ""
        raise InputError(f"no header row found{where}: {headings.lacking(tops, explained)}")
    only, *others = {listing.worksheet for listing in listings}
    if others:
        return listings, jottings
    return (
        [listing._replace(worksheet="") for listing in listings],
        [each._replace(worksheet="") if each.worksheet == only else each for each in jottings],
    )


class _Page:
    """A worksheet or a text file, which may hold tables below and beside each other."""

    def __init__(
        self, name: str, grid: Grid, explained: Mapping[str, str], stages: Iterable[str]
    ) -> None:
        self._name, self._grid, self._explained = name, grid, explained
        self._declared = set(map(labels.stage_key, stages))
        self._left = [list(row) for row in grid]  # the cells that no layout has taken
        self._charts = Charts(name, grid, self._left)
        self._start = len(grid)  # of the first table of matches
        self._titles: dict[int, _Title] = defaultdict(_Title)  # by the column where a block starts

    def listings(self) -> Iterator[Listing]:
        headers = self._headers()
        spans = {
            at: [slice(0, None)] if isinstance(found, Listing) else [each.span for each in found]
            for at, found in headers.items()
        }
        # The title of a lone table is that of the event.
        titled = [at for at in headers for span in spans[at] if self._above(at, span)]
        are_stages = len(titled) > 1 or titled != [self._start]
        for at, end in pairwise([*headers, len(self._grid)]):
            for span in spans[at]:
                for above, text in reversed(titles := self._above(at, span)):
                    is_stage = above == titles[0][0] or labels.names_a_stage(text)
                    self._take_title(above, span, text, are_stages and is_stage)
            if isinstance(found := headers[at], Listing):
                stage = self._titles[0].stage
                lines = [line._replace(headings=(stage, *line.headings)) for line in found.lines]
                yield found._replace(lines=lines)
            else:
                yield from (self._list(at, end, block) for block in found)

    def jottings(self) -> Iterator[Jotting]:
        for at, row in enumerate(self._left):
            if any(row):
                kind = Kind.TEXT if at > self._start else Kind.ASIDE
                yield Jotting(self._name, at + 1, list(filter(None, row)), kind)

    def _take(self, at: int, places: Iterable[int]) -> None:
        row = self._left[at]
        for place in places:
            if place < len(row):
                row[place] = ""

    def _headers(self) -> dict[int, list[Block] | Listing]:
        """By row: the blocks of a list of matches, or a whole table of another layout.

        A table that holds no matches, such as the standings, has no blocks.
        """
        headers: dict[int, list[Block] | Listing] = {}
        follows_a_gap = True
        for at, row in enumerate(self._grid):
            if not headers and at >= headings.ROWS_TO_FIND_THE_HEADER:
                break
            filled = len(row) - row.count("")
            if filled > 1 and (found := self._header(at, not headers, follows_a_gap)) is not None:
                headers[at], self._start = found, min(at, self._start)
                # A sentence with nothing under it heads no column.
                below = first_below(self._grid, at)
                notes = (cell for n, cell in enumerate(row) if not cell_at(below, n))
                self._left[at] = [n for n in notes if len(n.split()) > _MOST_WORDS_IN_A_HEADING]
            follows_a_gap = filled <= 1
        return headers

    def _header(self, at: int, is_first: bool, follows_a_gap: bool) -> list[Block] | Listing | None:
        row = self._grid[at]
        may_start, has_figures = is_first or follows_a_gap, any(cell[:1].isdigit() for cell in row)
        if has_figures and not may_start:
            return None
        keys = headings.meanings(row, self._explained)
        is_wordy = any(keys) and not has_figures
        if may_start and (crosstable := self._charts.crosstables(at)):
            return crosstable
        # Players too may be called A and B, or Player 1 and Player 2.
        if is_first or (is_wordy and not {"A", "B"} & set(row)):
            keys = headings.with_scores(row, keys, first_below(self._grid, at))
            try:
                blocks = headings.blocks(row, keys)
                if lists := [block for block in blocks if not self._counts(at, keys, block)]:
                    return lists
            except InputError as error:
                raise InputError(f"{row_place(self._name, at + 1)}: {error}") from None
        if not may_start:
            return None
        below = first_below(self._grid, at)
        tallies = [cell_at(below, n) for n, cell in enumerate(row) if _TALLY.fullmatch(cell)]
        has_tallies = len(tallies) > 1 and all(map(str.isdigit, tallies))
        is_other_table = (("player" in keys and is_wordy) or has_tallies) and not is_first
        whole = self._charts.wall_chart(at, keys) or self._in_pairs(at, keys)
        return whole or ([] if is_other_table else None)

    def _counts(self, at: int, keys: Sequence[str], block: Block) -> bool:
        """In a table of standings, "Lost" and "Against" head numbers, and not players."""
        place = block.columns["player2"]
        return (
            keys[place] in ("lost", "versus")
            and cell_at(first_below(self._grid, at), place).isdigit()
        )

    def _above(self, at: int, span: slice) -> list[tuple[int, str]]:
        """The titles above a header, with their rows, nearest first."""
        titles: list[tuple[int, str]] = []
        for above in reversed(range(max(0, at - 4), at)):
            if len(cells := list(filter(None, self._grid[above][span]))) > 1:
                break
            if titles and sum(map(bool, self._grid[above])) == 1:  # it stands over several tables
                cells = list(filter(None, self._grid[above][: span.stop]))
            titles += [(above, cell) for cell in cells]
        return titles

    def _take_title(self, at: int, span: slice, text: str, may_be_a_stage: bool) -> None:
        """A cell that stands alone may name the stage or the round of the rows below."""
        # "Round 2 (cancelled)" says more than its round, and that is left.
        is_whole = labels.round_key(text).is_understood or labels.stage_and_round((), text)[0]
        start = None if is_whole else labels.ROUND_TITLE.match(text) or _STAGE_TITLE.match(text)
        # "Winner: Ann" heads no side of a draw.
        is_a_label = (
            start
            and labels.side_named(start[0]) is not None
            and not re.search(r"\d|(?i:bracket|side)", text)
        )
        name = start[0] if start and not is_a_label and _title_in(start[0], False) else text
        is_declared = labels.stage_key(name) in self._declared
        if not is_declared and topic_of(name) is Topic.RESULTS:
            return
        if title := _Title(name.rstrip(":")) if is_declared else _title_in(name, may_be_a_stage):
            stage = title.stage or self._titles[span.start].stage
            self._titles[span.start] = _Title(stage, title.round)
            taken = "" if BEST_OF.search(name) else name  # the rows may have rounds of their own
            self._left[at][span] = [cell.removeprefix(taken) for cell in self._grid[at][span]]

    def _list(self, at: int, end: int, block: Block) -> Listing:
        """A row a match, or a row for each side of one."""
        header, rows, span = self._grid[at], self._grid[at + 1 : end], block.span
        columns = headings.by_content(block, header, rows, self._explained)
        opponents = header[columns["player2"]]
        if own := re.match(r"(?i)(?:round|rd|r) ?\d+", opponents):
            self._titles[span.start] = self._titles[span.start]._replace(round=own[0])
        lone = (row[0] for row in rows if row and not any(row[1:]))
        stated = _ROUND_LENGTH.findall("; ".join([*lone, *(t for _, t in self._above(at, span))]))
        lengths = {key: n for name, n in stated if (key := labels.round_key(name)).players_left}
        stages, legs = _StageCells(columns, rows), [key for key in columns if key.startswith("leg")]
        width = slice(span.start, max(columns.values()) + 1)
        lines, day, rounds = list[Line](), {}, set()
        for below, row in enumerate(rows, at + 1):
            filled = [cell for cell in row[width] if cell]
            cells = {key: row[n] for key, n in columns.items() if n < len(row) and row[n]}
            if lines and not _DITTO.isdisjoint(filled):
                above = lines[-1].cells
                cells |= {k: above[k] for k in above.keys() & cells.keys() if cells[k] in _DITTO}
            if cells.get("winner") == UNSAVED and _has_a_score(cells):
                del cells["winner"]  # the formula only repeats what the score says
            refuse_broken(self._name, below, cells, columns)
            if len(filled) == 1 and "player2" not in cells:
                if readings(filled[0]) and labels.names_a_time(filled[0]):
                    day = {"date": filled[0]}
                else:
                    self._take_title(below, width, filled[0], labels.names_a_stage(filled[0]))
            elif len(filled) > 1 and _is_a_match(cells, filled[0]):
                self._take(below, columns.values())
                # A round is often written only once, beside its first match.
                title, is_same_stage = self._titles[span.start], stages.move_on(cells)
                round_name = cells.get("round", title.round * is_same_stage)
                self._titles[span.start] = _Title(title.stage, round_name)
                if lengths and (length := lengths.get(labels.round_key(round_name))):
                    cells.setdefault("length", length)
                line = Line(below + 1, day | cells, (title.stage, *stages.names), round_name)
                lines += _legs(line, legs)
            rounds.add(cells.get("round", self._titles[span.start].round))
        self._titles[span.start] = _Title(self._titles[span.start].stage)
        is_by_player = headings.names_an_opponent(opponents)
        winners = columns.get("winner", columns.get("points1", columns["player1"]))
        return Listing(
            self._name,
            _with_opponents_named(_with_names_repeated(lines)) if is_by_player else lines,
            rounds,
            is_by_outcome=columns.get("winner") == columns["player1"],
            is_by_player=is_by_player,
            winners=cell_at(header, winners) * (winners != columns["player1"]),
            is_weekly=_is_weekly(header, columns.get("round"), rounds, self._explained),
        )

    def _in_pairs(self, at: int, keys: Sequence[str]) -> Listing | None:
        """A row for each player of a match, which the match's or the table's number joins."""
        score = next((key for key in ("score", "points", "result") if key in keys), None)
        if not (score and {"player", "match"} <= set(keys)):
            return None
        matches, shared = defaultdict(list), dict[str, str]()
        for below, row in enumerate(self._grid[at + 1 :], at + 1):
            cells = {key: cell for key, cell in zip(keys, row, strict=False) if cell}
            if "player" in cells:
                shared |= {key: cells[key] for key in cells.keys() & _SHARED_BY_BOTH}
                matches[frozenset(shared.items())].append((below, cells))
        if {len(sides) for sides in matches.values()} - {1} != {2}:
            return None
        own = {"player": "player", score: "score", "pr": "pr", "note": "note:"}
        known = {*own, *_SHARED_BY_BOTH, "chat", "ignore"}
        read = [place for place, key in enumerate(keys) if key in known]
        lines = []
        for match, sides in matches.items():
            cells = dict(match)
            for seat, (below, side) in enumerate(sides, 1):
                self._take(below, read)
                cells |= {f"{own[key]}{seat}": side[key] for key in side.keys() & own}
            stage = tuple(_spelled_out(k, cells.pop(k), True) for k in STAGE_COLUMNS if k in cells)
            round_name = cells.get("round", cells.get("week", ""))
            lines.append(Line(sides[0][0] + 1, cells, stage, round_name))
        return Listing(self._name, lines)


class _StageCells:
    """Follows a list's columns of stages, in some of which an empty cell means "as above"."""

    def __init__(self, columns: Columns, rows: Grid) -> None:
        self.names: list[str] = []
        self._has_rounds = "round" in columns
        self._above: dict[str, str] = {}
        first = next((row for row in rows if cell_at(row, columns["player2"])), [])
        self._from_the_top = {key for key, place in columns.items() if cell_at(first, place)}
        self._is_written_once = {
            key: (key == "stage" and not self._has_rounds)
            or not any(
                a and a == b for a, b in pairwise(cell_at(row, columns[key]) for row in rows)
            )
            for key in STAGE_COLUMNS
            if key in columns
        }

    def move_on(self, cells: Mapping[str, str]) -> bool:
        """Whether this row is in the stage of the one above."""
        here, is_same = {}, True
        for key, is_written_once in self._is_written_once.items():
            above = self._above.get(key, "")
            # Below a "Friendly" among blank cells, a blank is the main stage again.
            goes_on = key in self._from_the_top or labels.names_a_stage(above)
            here[key] = cells.get(key, above if is_written_once and is_same and goes_on else "")
            is_same &= here[key] == above or not self._above
        self._above = here
        self.names = [_spelled_out(key, text, self._has_rounds) for key, text in here.items()]
        return is_same


def _is_weekly(
    header: Sequence[str], place: int | None, rounds: set[str], explained: Mapping[str, str]
) -> bool:
    if place is None:  # the rounds are titles
        return {headings.meaning(name.rstrip("0123456789 ")) for name in rounds} == {"week"}
    return headings.meanings([cell_at(header, place)], explained)[0] in ("week", "day")


def _has_a_score(cells: Mapping[str, str]) -> bool:
    both = f"{cells.get('score1')}-{cells.get('score2')}"
    return bool(SCORE.fullmatch(cells.get("score") or cells.get("result") or both))


def _is_a_match(cells: Mapping[str, str], first_cell: str) -> bool:
    """A row of totals is none, nor one that names nobody, nor one such as "Winner:, Ann, €60"."""
    one, another = cells.get("player1", ""), cells.get("player2", "")
    if headings.TOTAL.match(first_cell):
        return all(re.match(r"[^\W\d]", name) for name in (one, another))
    has_score = "score1" in cells or "score" in cells or "result" in cells
    is_labelled = not has_score and any(map(_LABEL.fullmatch, (first_cell, one, another)))
    is_labelled |= not has_score and one.partition(" ")[2].islower() and another.isdigit()
    is_labelled |= not (has_score or another) and bool(_SHARED_PLACE.fullmatch(first_cell))
    return not is_labelled and not (one.lower() in NOTHING and another.lower() in NOTHING)


def _legs(line: Line, keys: Sequence[str]) -> list[Line]:
    """Each match of a series that has a row to itself. Two legs too take two wins."""
    results = [key for key in ("score", "result", "score1") if key in line.cells]
    if keys:
        scores = [line.cells[key] for key in keys if line.cells.get(key, "").strip("-")]
        cells = {"series": str(len(keys) | 1)} | line.cells
    elif len(results) == 1 and (found := _SEVERAL_SCORES.fullmatch(line.cells[results[0]])):
        scores = [score[0] for score in SCORE.finditer(found["scores"])]
        cells = {key: text for key, text in line.cells.items() if key not in results}
    else:
        return [line]
    # The winner of a series has won its last match. Where no score is a loss, they won them all.
    has_a_loss = any(int(left) < int(right) for left, right in SCORE.findall(" ".join(scores)))
    early = {k: text for k, text in cells.items() if not (has_a_loss and k in ("winner", "loser"))}
    *first, last = scores or [""]
    legs = [*(early | {"score": score} for score in first), cells | {"score": last}]
    return [line._replace(cells=leg) for leg in legs]


def _with_names_repeated(lines: list[Line]) -> list[Line]:
    """Each player's name may be written only once, beside the first of their matches."""
    names = [line.cells.get("player1", "") for line in lines]
    written = list(filter(None, names))
    if len(set(written)) == len(written) <= min(len(names) * 2 / 3, len(names) - 2):
        repeated: Iterator[str] = accumulate(names, lambda above, name: name or above)
        for line, name in zip(lines, repeated, strict=True):
            if line.cells.keys() & RESULT_COLUMNS:
                line.cells["player1"] = name
    return lines


def _with_opponents_named(lines: list[Line]) -> list[Line]:
    """Opponents may go by their numbers, by one word of their names, or by their initials."""
    players = {line.cells.get("player1", ""): line.cells.get("match") for line in lines}
    owners = defaultdict(set)
    for order, (name, number) in enumerate(players.items(), 1):
        for short in (number or str(order), *name.split(), "".join(w[0] for w in name.split())):
            owners[name_key(short)].add(name)
    opponents = {line.cells["player2"] for line in lines if "player2" in line.cells}
    named = {
        o: min(own) for o in opponents - players.keys() if len(own := owners[name_key(o)]) == 1
    }
    for cells in (line.cells for line in lines) if 2 * len(named) > len(opponents) else ():
        if cells.get("player2") in named:
            cells["player2"] = named[cells["player2"]]
    return lines


def _title_in(text: str, may_be_a_stage: bool) -> _Title | None:
    if labels.round_key(text).is_understood and not text.isdigit():
        return _Title(round=text)
    if (named := _Title(*labels.stage_and_round((), text))).stage:
        return named
    remark = remark_in(labels.unaccented(text))
    is_a_name = len(text.split()) <= _MOST_WORDS_IN_A_STAGE and not _MORE.search(text)
    is_a_name &= not labels.names_a_time(text) and (not remark or remark.says is not Says.AWARDED)
    is_a_side = labels.side_named(text) is not None and len(text) > 1
    return _Title(text.rstrip(":")) if is_a_side or (may_be_a_stage and is_a_name) else None


def _spelled_out(column: str, text: str, has_rounds: bool) -> str:
    """An A in the Group column is Group A. A number in the Stage column may be a round."""
    may_be_a_round = column == "stage" and (not has_rounds or text == "F")
    is_bare = re.fullmatch(r"[^\W_]|\d+|[IVX]+", text) and not may_be_a_round
    if column == "division" and _RANK_OF_A_DIVISION.fullmatch(text):
        return f"{text} Division"
    sides = {"w": "Winners", "l": "Losers"} if column == "bracket" else {}
    return sides.get(text.lower(), f"{column.capitalize()} {text}" if is_bare else text)
