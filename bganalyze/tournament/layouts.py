"""Finds the matches in a file of results, however it is laid out, as lines of named cells.

A layout takes the cells that it reads. Whatever none takes is handed on as a jotting, so no cell
can be lost here.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise, permutations, zip_longest
from typing import NamedTuple

from bganalyze.errors import InputError
from bganalyze.formats.dates import readings
from bganalyze.names import name_key
from bganalyze.tournament import headings, labels
from bganalyze.tournament.event import Event
from bganalyze.tournament.grids import UNSAVED, Grid, Jotting, Kind, cell_at, column_letters, tabs
from bganalyze.tournament.headings import RESULT_COLUMNS, STAGE_COLUMNS, Block, Columns, meaning
from bganalyze.tournament.notes import BEST_OF, NOTHING, SCORE, Says, remark_in
from bganalyze.tournament.results import row_place
from bganalyze.words import excerpt

_SHARED_BY_BOTH = {"round", "week", "day", "length", "date", "match", *STAGE_COLUMNS}
_ROUND_TITLE = re.compile(
    r"(?i)(round|runde|ronde|week) (\d+\b|of \d+|\w+$)|(semi|quarter)?[- ]?finals?(?= *($|[-(:,]))"
)
_STAGE_TITLE = re.compile(r".+?(?= [-\u2013(]|[:,] )")
_ROUND_LENGTH = re.compile(r"(?i)([\w-]+):? (?:(?:is|are) )?(?:played )?to (\d\d?)\b")
_TOTAL = re.compile(
    r"(?i)(grand |sub|.+ (?=total$))?(totals?|sum|summe|gesamt|totaal|totale|average)\b|#\D"
)
_LABEL = re.compile(
    r"(?i)\D+:|winner|champion|runner-up|director|td|.*\b(fee|prize|fund)s?|\d* ?[£$€].*"
)
_PAST_YEARS = re.compile(r"(?i)honou?rs|history|past ?winners")  # as a worksheet's name
_MORE = re.compile(r"(?i)^sep=|\b(continued|cont|fortsetzung|suite|vervolg|fortsat)\b")
_BETWEEN_MEETINGS = re.compile(r" ?[,;] ?| / |(?<=\d) (?=\d)")  # in a cell of a crosstable
_SEVERAL_SCORES = re.compile(r"(\d[-:]\d ?\()?(?P<scores>\d+[-:]\d+([,;/ ]+\d+[-:]\d+)+)\)?")
_UNPLAYED, _TICK = (
    re.compile(r"(?i)[-\u2010-\u2015\u2212x\u00d7\u2717\u2718.:?_*·/\\ ]*"),
    re.compile("^[+✓✔✅]$"),
)
_RANK_OF_A_DIVISION = re.compile(r"(?i)first|second|third|\d(st|nd|rd|th)|gold|bronze|upper|lower")
_OWN_SCORE = re.compile(r"(?i)-?\d+|w/?o|ff|dq")  # one player's side of a result
_CHART_MARK = re.compile(r"(?i)(?<!\S)(?:w/o|ff\b|[WL](?![^\W\d]))|^[-+]|\(?\d+[-:]\d+\)?")
_BROKEN_CELL = re.compile(r"#(FORMULA|N/[ABD]|NV|[A-Z¡¿][\w/]+ ?[!?])|=[A-Z]+[(\d].*")
_MOST_WORDS_IN_A_STAGE = 4


class Line(NamedTuple):
    """One match, or one player's side of it, with its filled cells under what they hold."""

    number: int  # of its row
    cells: dict[str, str]
    headings: tuple[str, ...] = ()  # the titles and cells that name its stage
    round: str = ""


class Listing(NamedTuple):
    """The matches under one header."""

    worksheet: str
    lines: list[Line]
    rounds: Collection[str] = ()  # with those that have no players yet
    is_by_outcome: bool = False  # its only columns of players are Winner and Loser
    is_by_player: bool = False  # so each match may be there from both sides
    is_weekly: bool = False
    is_crosstable: bool = False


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
    for name, grid, marks, is_hidden in tabs(data, encoding):
        if name and event.worksheet and name_key(name) != name_key(event.worksheet):
            continue
        tops += grid[: headings.ROWS_TO_FIND_THE_HEADER]
        page = _Page(name, headings.with_pairings_split(grid), explained, event.stages)
        is_aside = (is_hidden or _PAST_YEARS.fullmatch(name)) and not event.worksheet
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
                headers[at], self._left[at], self._start = found, [], min(at, self._start)
            follows_a_gap = filled <= 1
        return headers

    def _header(self, at: int, is_first: bool, follows_a_gap: bool) -> list[Block] | Listing | None:
        row = self._grid[at]
        keys = headings.meanings(row, self._explained)
        is_wordy = any(keys) and not any(cell[:1].isdigit() for cell in row)
        may_start = is_first or follows_a_gap
        if may_start and (crosstable := self._crosstable(at)):
            return crosstable
        # Players too may be called A and B, or Player 1 and Player 2.
        if is_first or (is_wordy and not {"A", "B"} & set(row)):
            keys = headings.with_scores(row, keys, self._first_below(at))
            try:
                blocks = headings.blocks(row, keys)
                if lists := [block for block in blocks if not self._counts(at, keys, block)]:
                    return lists
            except InputError as error:
                raise InputError(f"{row_place(self._name, at + 1)}: {error}") from None
        if not may_start:
            return None
        is_other_table = "player" in keys and is_wordy and not is_first
        whole = self._wall_chart(at, keys) or self._in_pairs(at, keys)
        return whole or ([] if is_other_table else None)

    def _counts(self, at: int, keys: Sequence[str], block: Block) -> bool:
        """In a table of standings, "Lost" and "Against" head numbers, and not players."""
        place = block.columns["player2"]
        return keys[place] in ("lost", "versus") and cell_at(self._first_below(at), place).isdigit()

    def _first_below(self, at: int) -> list[str]:
        return next(filter(any, self._grid[at + 1 : at + 3]), [])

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
        start = None if is_whole else _ROUND_TITLE.match(text) or _STAGE_TITLE.match(text)
        name = start[0] if start and _title_in(start[0], False) else text
        is_declared = labels.stage_key(name) in self._declared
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
        lines, day, rounds = [], {}, set()
        for below, row in enumerate(rows, at + 1):
            filled = [cell for cell in row[width] if cell]
            cells = {key: row[n] for key, n in columns.items() if n < len(row) and row[n]}
            if cells.get("winner") == UNSAVED and _has_a_score(cells):
                del cells["winner"]  # the formula only repeats what the score says
            self._refuse_broken(below, cells, columns)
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
        return Listing(
            self._name,
            _with_names_repeated(lines) if is_by_player else lines,
            rounds,
            is_by_outcome=columns.get("winner") == columns["player1"],
            is_by_player=is_by_player,
            is_weekly="round" in columns and _is_weekly(header, columns["round"], self._explained),
        )

    def _refuse_broken(self, at: int, cells: Mapping[str, str], columns: Columns) -> None:
        for key, text in cells.items():
            is_needed = text[0] in "#=" and (":" not in key or key.startswith("note"))
            if is_needed and _BROKEN_CELL.fullmatch(text):
                cell = f"{column_letters(columns[key])}{at + 1}"
                cause = f"holds the error {text}; mend its formula"
                if text == UNSAVED or text[0] == "=":
                    cause = "is a formula with no saved value; open it in a spreadsheet and save it"
                    cause += ', or have the event file "ignore" its column' * (key == "winner")
                raise InputError(f"{row_place(self._name, at + 1)}: the cell {cell} {cause}")

    def _below(self, at: int, place: int) -> dict[int, list[str]]:
        """The rows under a header, as far as they name a player in this column."""
        rows = {}
        for n in (n for n in range(at + 1, len(self._grid)) if any(self._grid[n])):
            row = self._grid[n]
            is_title = not any(self._grid[n - 1]) and len(row) - row.count("") == 1
            if is_title or not cell_at(row, place) or _TOTAL.match(row[place]):
                break
            rows[n] = row
        return rows

    def _take_chart(self, rows: Mapping[int, list[str]], places: Iterable[int]) -> None:
        """With each column that most players have, such as a total or a club."""
        columns = enumerate(zip_longest(*rows.values()))
        full = (n for n, cells in columns if 3 * sum(map(bool, cells)) > 2 * len(cells))
        taken = {*places, *full}
        for at in rows:
            self._take(at, taken)

    def _crosstable(self, at: int) -> Listing | None:
        header, first = self._grid[at], self._first_below(at)
        place = next((n for n, cell in enumerate(first) if any(map(str.isalpha, cell))), None)
        if place is None or len(header) < place + 4:
            return None
        place += len(first[place]) == 1 and meaning(header[place + 1]) == "player"  # after a letter
        below = list(self._below(at, place).items())[: len(header)]
        if not (columns := _opponents(header, [row for _, row in below], place)):
            return None
        self._take_chart(dict(below[: len(columns)]), columns.values())
        lines, echoes, group = [], 0, (header[place],) * labels.names_a_stage(header[place])
        for one, another in permutations(sorted(columns), 2):
            (own_at, own), (_, theirs) = below[one], below[another]
            cell, mirror = cell_at(own, columns[another]), cell_at(theirs, columns[one])
            self._refuse_broken(own_at, {"score": cell or "-"}, {"score": columns[another]})
            results: list[dict[str, str]] = []
            if all(map(_OWN_SCORE.fullmatch, (cell, mirror))):
                results = [{"score1": cell, "score2": mirror}] if one < another else []
            elif not _UNPLAYED.fullmatch(cell):
                results = [
                    {"result": each} for each in _BETWEEN_MEETINGS.split(_TICK.sub("W", cell))
                ]
            elif _UNPLAYED.fullmatch(mirror) and one < another:
                results = [{}]
            players = {"player1": own[place], "player2": theirs[place]}
            lines += [Line(own_at + 1, players | result, group) for result in results]
            echoes += cell == mirror and bool(SCORE.fullmatch(cell))
        if len(lines) == echoes > 2:
            raise InputError(
                f"{row_place(self._name, at + 1)}: both halves of this crosstable have the same "
                "scores, so it does not show who won; put the row's player's score first"
            )
        return Listing(self._name, lines, is_by_player=True, is_crosstable=True)

    def _wall_chart(self, at: int, keys: Sequence[str]) -> Listing | None:
        """A row a player and a column a round, with cells such as "W 7-3 Bob" or "+4"."""
        header = self._grid[at]
        rounds = [n for n, cell in enumerate(header) if labels.round_key(cell).is_understood]
        if "player" not in keys or not rounds:
            return None
        rows, lines = self._below(at, place := keys.index("player")), []
        names = _numbered(list(rows.values()), place)
        for below, row in rows.items():
            for n in (n for n in rounds if cell_at(row, n).strip("-")):
                cell = re.sub(r" \(\d+\)$", "", row[n])  # the wins so far
                opponent = re.sub(r"^vs?\.? ", "", _CHART_MARK.sub("", cell).strip(" ,:"))
                result = re.sub("^-", "L", " ".join(_CHART_MARK.findall(cell)).replace("+", "W"))
                cells = {"player1": row[place], "player2": names.get(opponent, opponent)}
                lines.append(Line(below + 1, cells | {"result": result}, (), header[n]))
        players = set(names.values())
        played = [line for line in lines if line.cells["player2"] in players]
        # Later rounds may name only the opponent. A drawn bracket has no results from the start.
        begun = {line.round for line in lines if line.cells["result"]}
        cells_begun = sum(line.round in begun for line in lines)
        if 2 * sum(bool(line.cells["result"]) for line in played) <= cells_begun:
            return None
        self._take_chart(rows, rounds)
        return Listing(self._name, lines, is_by_player=True)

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
            here[key] = cells.get(key, above if is_written_once and is_same else "")
            is_same &= here[key] == above or not self._above
        self._above = here
        self.names = [_spelled_out(key, text, self._has_rounds) for key, text in here.items()]
        return is_same


def _is_weekly(header: Sequence[str], place: int, explained: Mapping[str, str]) -> bool:
    return headings.meanings([cell_at(header, place)], explained)[0] in ("week", "day")


def _is_blank(cell: str) -> bool:
    return not re.search(r"[^\Wx]", cell.lower())


def _has_a_score(cells: Mapping[str, str]) -> bool:
    both = f"{cells.get('score1')}-{cells.get('score2')}"
    return bool(SCORE.fullmatch(cells.get("score") or cells.get("result") or both))


def _is_a_match(cells: Mapping[str, str], first_cell: str) -> bool:
    """A row of totals is none, nor one that names nobody, nor one such as "Winner:, Ann, €60"."""
    one, another = cells.get("player1", ""), cells.get("player2", "")
    if _TOTAL.match(first_cell):
        return all(re.match(r"[^\W\d]", name) for name in (one, another))
    has_score = "score1" in cells or "score" in cells or "result" in cells
    is_labelled = not has_score and any(map(_LABEL.fullmatch, (first_cell, one, another)))
    return not is_labelled and not (one.lower() in NOTHING and another.lower() in NOTHING)


def _numbered(rows: Grid, place: int) -> dict[str, str]:
    """The players of a chart, by the numbers before their names or else by their order."""
    return {row[0].rstrip(".") if place else str(n): row[place] for n, row in enumerate(rows, 1)}


def _opponents(header: Sequence[str], rows: Grid, place: int) -> dict[int, int]:
    """The column of each row's player, if this is a crosstable. `place` is that of the names.

    A column is headed by its player's name or number, or else it stands in their order.
    """
    owners = {name_key(row[place]): n for n, row in reversed(list(enumerate(rows)))}
    numbers = _numbered(rows, place).items()
    owners = {name_key(number): owners[name_key(name)] for number, name in numbers} | owners
    keys = {n: name_key(cell).rstrip(".") for n, cell in enumerate(header) if n > place and cell}
    columns = {owners[key]: n for n, key in reversed(keys.items()) if key in owners}
    offsets = {n - own for own, n in columns.items()} or {place + 1}
    for own, row in enumerate(rows if len(offsets) == 1 else ()):
        key = keys.get(n := own + min(offsets), "")
        is_on_the_diagonal = len(columns) > 1 and _is_blank(cell_at(row, n))
        is_on_the_diagonal &= not meaning(key) and not _TOTAL.match(key) and len(row[place]) < 30
        initials = name_key("".join(word[0] for word in row[place].split()))
        is_short = name_key(row[place]).startswith(key) or key.replace(".", "") == initials
        if key and (is_short or is_on_the_diagonal):
            columns.setdefault(own, n)
    plays_self = any(re.search("[1-9WL]", cell_at(rows[own], n)) for own, n in columns.items())
    return {} if len(columns) < 3 or len(columns) <= max(columns) or plays_self else columns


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
