"""The columns of notes, and those under unknown headings: what their cells show them to hold."""

import re
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from bganalyze.rules.cube import LEFT, Seat
from bganalyze.tournament.event import Event
from bganalyze.tournament.findings import Question, Ruling, rule_on, setting, to_fill
from bganalyze.tournament.headings import ADJUSTMENT, UNKNOWN, meaning
from bganalyze.tournament.labels import Naming, round_key, stage_and_round
from bganalyze.tournament.notes import SCORE, remembered
from bganalyze.tournament.results import Result
from bganalyze.words import excerpt

SeatNamed: TypeAlias = Callable[[Result, str], Seat | None]  # of the row's player in a text
# These say that a match is over the board or open to all, unless others are marked as over.
_A_KIND = re.compile("(?i)live|open|offen")
_IS_OVER = re.compile("(?i)done|completed?|finished|played|closed|ft|beendet|fertig|gespielt")
_HABIT = 3  # rows


@dataclass
class FreeColumn:
    """A column of notes, or one whose heading is not understood."""

    kind: str
    heading: str = ""
    notes: Container[str] = ()  # the texts that mark an exception, and so must be understood
    parts: Container[str] = ()  # the texts that give a match's round or stage
    labels: Container[str] = ()  # the texts that only say what kind of match it is
    cells: list[tuple[Result, str]] = field(default_factory=list)
    rows: int = 0  # of its table
    odd: str = ""  # its first note that is not understood


def free_column(key: str, texts: Counter[str], rows: int) -> FreeColumn:
    """What is said of most matches rules on none. Nor does a column with no usual cell."""
    kind, _, heading = key.partition(":")
    has_a_norm = 2 * max(rows - texts.total(), *texts.values()) > rows
    usual = {text for text, times in texts.items() if times >= _HABIT and 2 * times > rows}
    holds_notes = kind == "note" or (kind == UNKNOWN and has_a_norm)
    column = FreeColumn(kind, heading, texts.keys() - usual if holds_notes else (), rows=rows)
    is_status = heading.lower().startswith(("stat", "estado"))
    if not (is_status or any(map(_IS_OVER.fullmatch, texts))):
        fewest = _HABIT if kind == "note" else 1
        column.labels = {t for t, n in texts.items() if n >= fewest and _A_KIND.fullmatch(t)}
    # As a status, "Final" only means that the match is over.
    if kind == "note" and not is_status:
        column.parts = set(filter(names_a_part, texts))
    elif kind == UNKNOWN and any(re.fullmatch("(?i)finale?", text) for text in texts):
        fitting = (text for text, times in texts.items() if times <= -round_key(text).order)
        column.parts = set(filter(names_a_part, fitting))
    return column


def about_column(column: FreeColumn, event: Event, seat_named: SeatNamed) -> Iterator[Question]:
    """A column that is not understood may still add points, or say who went through."""
    if (
        column.kind == UNKNOWN
        and column.cells
        and (found := _doubt_about(column, event, seat_named))
    ):
        doubt, *answers = found
        text = f"{column.cells[0][0].place}: the column {excerpt(column.heading)} {doubt}"
        yield Question(text, [*answers, setting(("columns", column.heading), "ignore")])


def _doubt_about(column: FreeColumn, event: Event, seat_named: SeatNamed) -> list[str]:
    """The doubt, and then the lines that would settle it."""
    keys, cells, first = ("columns", column.heading), column.cells, column.cells[0][0]
    extra = to_fill(("extra_points", first.players[0]), "and so on, as well")
    decimals = [row for row, text in cells if re.fullmatch(r"\d\d?[.,]\d+", text)]
    if event.pr_points and 2 * sum(None in row.prs for row in decimals) > len(cells):
        return ["may hold PRs, which earn points", setting(keys, "pr1"), setting(keys, "pr2")]
    if meaning(column.heading).startswith("points"):
        for_prs = setting(["pr_points"], True, "the lower PR earns a point")
        return [] if event.pr_points else ["may give other points than wins do", for_prs, extra]
    are_marks = all(re.fullmatch(r"[-+]?\d\d?|\W", text) for _, text in cells)
    is_sparse = 2 * len(cells) < column.rows
    are_names = all(seat_named(row, text) is not None for row, text in cells)
    if are_names and re.search(r"(?i)\bpr\b", column.heading):
        won = Counter(row.players[seat_named(row, text) or LEFT] for row, text in cells)
        points = (setting(("extra_points", name), n, "as well") for name, n in won.items())
        is_used = event.pr_points and not any(None in row.prs for row, _ in cells)
        by_prs = [setting(["pr_points"], True)] * (None not in first.prs)
        return [] if is_used else ["may give points for the lower PR", *by_prs, *points]
    if ADJUSTMENT.search(column.heading) or (are_marks and is_sparse):
        void = rule_on(first.label, Ruling.VOID, "and so on, as well")
        return ["may change the results", extra, void]
    if any(SCORE.fullmatch(text) for _, text in cells):
        return ["holds scores", setting(keys, "leg", "with each other column of scores")]
    if are_names:
        odd = [row for row, text in cells if seat_named(row, text) != row.winner]
        doubt = "seems to name the winners, but not in all rows"
        is_doubtful = 0 < 4 * len(odd) <= len(cells) or any(row.is_fixture for row in odd)
        return [doubt, setting(keys, "winner")] if is_doubtful else []
    as_stages = setting(keys, "flight", "it does name stages")
    if not is_sparse and _parts_stages(cells):
        return ["seems to name stages", as_stages]
    doubt = f"{column.odd}, which may change a result"
    return [doubt, setting(keys, "note"), as_stages] if column.odd else []


def _parts_stages(cells: Sequence[tuple[Result, str]]) -> bool:
    """Under its few values, pairs meet again, players play twice in a round, or never mix."""

    def mixed(keys_of: Callable[[Result], Iterable[Hashable]]) -> int:
        """How many of the keys come with several values."""
        seen = {(row.stage, key, text) for row, text in cells for key in keys_of(row) if key}
        return len(seen) - len({each[:2] for each in seen})

    pairs, players = mixed(lambda row: [row.pair]), mixed(lambda row: row.players)
    turns = mixed(lambda row: [(row.round, name) for name in row.players if name and row.round])
    is_few = 3 * len({text for _, text in cells}) <= len(cells) and mixed(lambda row: [True]) > 0
    # Such as the first player's club or address.
    is_of_one_player = len({text for _, text in cells}) > 3 and not mixed(lambda r: r.players[:1])
    return is_few and (not players or (pairs + turns > 1 and not is_of_one_player))


@remembered
def names_a_part(text: str) -> bool:
    """A stage, or a round of a knockout."""
    stage, round_name = stage_and_round((), text)
    return bool(stage) or round_key(round_name).naming is Naming.PLAYERS_LEFT
