"""A site's lists of matches, whether they come from records or from an event's results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.render.page_tables import link, without_blanks
from bganalyze.render.site.addresses import Site
from bganalyze.reports import columns as shared
from bganalyze.reports.table import Cell, Column, ColumnType, Table
from bganalyze.rules.cube import LEFT, RIGHT, Players, Seat, other
from bganalyze.rules.score import Score

_WHEN = (
    shared.DATE,
    Column("stage", ColumnType.TEXT, "The stage of the event."),
    Column("round", ColumnType.TEXT, "The round."),
)
_SCORE = Column("score", ColumnType.TEXT, "The final score. If it is a link, it opens the match.")
_LENGTH = Column("length", ColumnType.TEXT, "The points needed to win the match.")
_NOTE = Column("note", ColumnType.TEXT, "Why this is not an ordinary result.")
_DETAILS = (
    *_WHEN,
    _LENGTH,
    shared.PR,
    Column("opponent_pr", ColumnType.FIGURE, "The opponent's PR.", "opponent's PR"),
    _NOTE,
)
# Who won comes first, because a phone shows no more than that without scrolling.
_ALL_COLUMNS = (
    Column("left", ColumnType.TEXT, "The winner, if the match has one.", "player"),
    _SCORE,
    Column("right", ColumnType.TEXT, "The other player.", "opponent"),
    *_DETAILS,
)
_OWN_COLUMNS = (
    shared.OPPONENT,
    Column("result", ColumnType.TEXT, "Whether the player won or lost."),
    _SCORE,
    *_DETAILS,
)
_RIVAL_COLUMNS = (
    shared.OPPONENT,
    Column("matches", ColumnType.COUNT, "The matches between the two that have a winner."),
    Column("won", ColumnType.COUNT, "How many of those the player won."),
    Column("lost", ColumnType.COUNT, "How many of those the opponent won."),
)


class Meeting(NamedTuple):
    players: Players
    score: Score | None
    winner: Seat | None
    length: int | None
    date: str | None
    round: str
    label: str | None  # of its record
    prs: Sequence[float | None]  # by seat, or empty
    stage: str = ""
    note: str = ""

    def cells(self, seat: Seat, site: Site) -> dict[str, Cell]:
        """As this seat sees it."""
        rival, url = other(seat), site.match_url(self.label)
        score = f"{self.score[seat]}\N{EN DASH}{self.score[rival]}" if self.score else ""
        prs = self.prs or (None, None)
        return {
            "date": self.date,
            "stage": self.stage,
            "round": self.round,
            "left": self.players[seat],
            "right": self.players[rival],
            "opponent": self.players[rival],
            "result": None if self.winner is None else "won" if self.winner == seat else "lost",
            "score": link(score or "moves", url) if url else score,
            "length": "money" if self.length == 0 else self.length,
            "pr": prs[seat],
            "opponent_pr": prs[rival],
            "note": self.note,
        }


def _table(title: str, columns: Sequence[Column], rows: Sequence[dict[str, Cell]]) -> Table:
    cells = [[row[column.name] for column in columns] for row in rows]
    return without_blanks(Table("matches", columns, cells, title))


def all_matches(meetings: Sequence[Meeting], site: Site, title: str) -> Table:
    rows = [each.cells(each.winner or LEFT, site) for each in meetings]
    return _table(title, _ALL_COLUMNS, rows)


def by_player(meetings: Sequence[Meeting]) -> dict[str, list[tuple[Meeting, Seat]]]:
    seats = defaultdict(list)
    for each in meetings:
        for seat in LEFT, RIGHT:
            seats[each.players[seat]].append((each, seat))
    return seats


def own_matches(seats: Sequence[tuple[Meeting, Seat]], site: Site) -> Table:
    return _table("Matches", _OWN_COLUMNS, [each.cells(seat, site) for each, seat in seats])


def head_to_head(seats: Sequence[tuple[Meeting, Seat]]) -> Table:
    """From the results alone, for an event that may have no records."""
    decided = [(m.players[other(s)], m.winner == s) for m, s in seats if m.winner is not None]
    played = Counter(name for name, _ in decided if name)
    won = Counter(name for name, is_won in decided if is_won)
    rows: list[list[Cell]] = [
        [name, count, won[name], count - won[name]] for name, count in played.most_common()
    ]
    return Table("head-to-head", _RIVAL_COLUMNS, rows, "Head to head")
