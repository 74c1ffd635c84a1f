"""The tables that have a row for each player: crosstables and wall charts."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, islice, permutations, zip_longest

from bganalyze.errors import InputError
from bganalyze.names import name_key
from bganalyze.tournament import labels
from bganalyze.tournament.grids import Grid, Line, Listing, cell_at, first_below, refuse_broken
from bganalyze.tournament.headings import ADJUSTMENT, TOTAL, meaning
from bganalyze.tournament.notes import AWARD, SCORE
from bganalyze.tournament.results import row_place

_BETWEEN_MEETINGS = re.compile(r" ?[,;] ?| / |(?<=\d) (?=\d)")  # in a cell of a crosstable
_UNPLAYED = re.compile(r"(?i)[-\u2010-\u2015\u2212x\u00d7\u2717\u2718.:?_*·/\\ ]*")
_TICK = re.compile("^[+✓✔✅]$")
_OWN_SCORE = re.compile(r"(?i)-?\d+|w/?o|ff|dq")  # one player's side of a result
_CHART_MARK = re.compile(r"(?i)(?<!\S)(?:w/o|ff\b|[WL](?![^\W\d]))|^[-+]|\(?\d+[-:]\d+\)?")
_CORNER = re.compile(r"(?i)winner\W+loser|(?P<reads_down>loser\W+winner)")


class Charts:
    """Reads those of one worksheet, and empties their cells in `left`."""

    def __init__(self, worksheet: str, grid: Grid, left: Grid) -> None:
        self._worksheet, self._grid, self._left = worksheet, grid, left

    def crosstables(self, at: int) -> Listing | None:
        """Under this header. Empty columns may set several apart."""
        columns = enumerate(zip_longest(*self._grid[at : at + 4]))
        runs = (list(run) for is_used, run in groupby(columns, lambda c: any(c[1])) if is_used)
        spans = [slice(run[0][0], run[-1][0] + 1) for run in runs]
        tables = [lines for span in spans if (lines := self._crosstable(at, span))]
        if not tables and spans[1:]:  # an empty column may also set the names apart
            tables = [self._crosstable(at, slice(0, spans[-1].stop))]
        lines = [line for table in tables for line in table]
        listing = Listing(self._worksheet, lines, is_by_player=True, is_crosstable=True)
        return listing if lines else None

    def _crosstable(self, at: int, span: slice) -> list[Line]:
        header, first = self._grid[at][span], first_below(self._grid, at)[span]
        place = next((n for n, cell in enumerate(first) if any(map(str.isalpha, cell))), None)
        if place is None or len(header) < place + 4:
            return []
        place += len(first[place]) == 1 and meaning(header[place + 1]) == "player"  # after a letter
        numbers = list(islice(self._below(at, span.start + place), len(header)))
        rows = [self._grid[n][span] for n in numbers]
        if not (columns := _opponents(header, rows, place)):
            return []
        total = first_below(self._grid, numbers[len(columns) - 1])[span]
        is_summed_down = TOTAL.match(cell_at(total, place)) and not any(
            header[max(columns.values()) + 1 :]
        )
        corner = _CORNER.search(header[place])
        if is_summed_down and not corner:
            raise InputError(
                f"{row_place(self._worksheet, at + 1)}: this crosstable has totals at its foot, "
                'so it may be read down; write "Winner / Loser" in its corner if each cell has the '
                'result of the row\'s player, and "Loser / Winner" if not'
            )
        read = [span.start + n for n in columns.values()]
        self._take(at, numbers[: len(columns)], span, span.start + place, read)
        lines, echoes, group = [], 0, (header[place],) * labels.names_a_stage(header[place])
        for one, another in permutations(sorted(columns), 2):
            own, theirs, column = rows[one], rows[another], span.start + columns[another]
            cell, mirror = cell_at(own, columns[another]), cell_at(theirs, columns[one])
            refuse_broken(self._worksheet, numbers[one], {"score": cell or "-"}, {"score": column})
            names = own[place], theirs[place]
            names = names[::-1] if corner and corner["reads_down"] else names
            players = {"player1": names[0], "player2": names[1]}
            results = _meetings(cell, mirror, is_upper_half=one < another)
            lines += [Line(numbers[one] + 1, players | result, group) for result in results]
            echoes += cell == mirror and bool(SCORE.fullmatch(cell))
        if len(lines) == echoes > 2:
            raise InputError(
                f"{row_place(self._worksheet, at + 1)}: both halves of this crosstable have the "
                "same scores, so it does not show who won; put the row's player's score first"
            )
        return lines

    def wall_chart(self, at: int, keys: Sequence[str]) -> Listing | None:
        """A column for each round, with cells such as "W 7-3 Bob" or "+4"."""
        header = self._grid[at]
        rounds = [n for n, cell in enumerate(header) if _heads_a_round(cell)]
        if "player" not in keys or not rounds:
            return None
        numbers, lines = list(self._below(at, place := keys.index("player"))), []
        rows = [self._grid[n] for n in numbers]
        names = _numbered(rows, place)
        for below, row in zip(numbers, rows, strict=True):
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
        self._take(at, numbers, slice(0, None), place, rounds)
        return Listing(self._worksheet, lines, is_by_player=True)

    def _below(self, at: int, place: int) -> Iterator[int]:
        """The rows under a header, as far as they name a player in this column."""
        for n in (n for n in range(at + 1, len(self._grid)) if any(self._grid[n])):
            row = self._grid[n]
            is_title = not any(self._grid[n - 1]) and len(row) - row.count("") == 1
            if is_title or not cell_at(row, place) or TOTAL.match(row[place]):
                return
            yield n

    def _take(
        self, at: int, numbers: Sequence[int], span: slice, names: int, read: Collection[int]
    ) -> None:
        """With each column that most players have, such as a total or a club.

        More results are left. So are a penalty and a disqualification, with their player's name.
        """
        rows = [self._grid[n] for n in numbers]
        for place, cells in list(enumerate(zip_longest(*rows, fillvalue="")))[span]:
            heading, is_read = cell_at(self._grid[at], place), place in read or place == names
            is_full = 3 * sum(map(bool, cells)) > 2 * len(cells)
            has_results = not heading and any(map(_CHART_MARK.match, cells))
            for number, row, cell in zip(numbers, rows, cells, strict=True):
                is_ruling = AWARD.search(cell.lower()) or ADJUSTMENT.search(heading)
                if is_ruling and cell.strip("-0") and not is_read:
                    self._left[number][place] = f"{row[names]} {cell} ({heading})"
                elif cell and (is_read or (is_full and not has_results)):
                    self._left[number][place] = ""


def _heads_a_round(heading: str) -> bool:
    is_extra = labels.DECIDER.fullmatch(labels.letters(heading)) and len(heading) > len("TB1")
    is_titled = labels.ROUND_TITLE.match(heading) or labels.stage_and_round((), heading)[0]
    return bool(labels.round_key(heading).is_understood or is_extra or is_titled)


def _meetings(cell: str, mirror: str, is_upper_half: bool) -> list[dict[str, str]]:
    """The results in a cell of a crosstable. What takes both of a pair's cells is given once."""
    if all(map(_OWN_SCORE.fullmatch, (cell, mirror))):
        return [{"score1": cell, "score2": mirror}] * is_upper_half
    if not _UNPLAYED.fullmatch(cell):
        return [{"result": each} for each in _BETWEEN_MEETINGS.split(_TICK.sub("W", cell))]
    return [{}] if _UNPLAYED.fullmatch(mirror) and is_upper_half else []


def _is_blank(cell: str) -> bool:
    return not re.search(r"[^\Wx]", cell.lower())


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
        is_on_the_diagonal &= not meaning(key) and not TOTAL.match(key) and len(row[place]) < 30
        initials = name_key("".join(word[0] for word in row[place].split()))
        is_short = name_key(row[place]).startswith(key) or key.replace(".", "") == initials
        if key and (is_short or is_on_the_diagonal):
            columns.setdefault(own, n)
    plays_self = any(re.search("[1-9WL]", cell_at(rows[own], n)) for own, n in columns.items())
    return {} if len(columns) < 3 or len(columns) <= max(columns) or plays_self else columns
