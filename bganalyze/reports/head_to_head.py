"""Each player's record against each opponent."""

from collections.abc import Iterable

import pandas as pd

from bganalyze.reports.rows import MatchRows
from bganalyze.rules.cube import SEATS, Players, other

_TALLIES = ["matches", "won", "lost", "points_won", "points_lost"]


def head_to_head(matches: Iterable[tuple[MatchRows, Players]]) -> pd.DataFrame:
    """The busiest player comes first, and so does each player's most frequent opponent."""
    rows = []
    for each, names in matches:
        match = each.summary
        won = [int(match.valid and match.winner == seat) for seat in SEATS]
        points = [
            sum(game.points for game in each.games if game.verified and game.winner_seat == seat)
            for seat in SEATS
        ]
        day = match.date.isoformat() if match.date else ""
        rows += [
            (names[us], names[them], sum(won), won[us], won[them], points[us], points[them], day)
            for us, them in zip(SEATS, map(other, SEATS), strict=True)
        ]
    frame = pd.DataFrame(rows, columns=["player", "opponent", *_TALLIES, "last_played"])
    pairs = frame.sort_values("last_played").groupby(["player", "opponent"], as_index=False)
    table = pairs.agg(dict.fromkeys(_TALLIES, "sum") | {"last_played": "last"})
    table["last_played"] = table["last_played"].where(table["last_played"] != "")
    table["played"] = table.groupby("player")["matches"].transform("sum")
    order = ["played", "player", "matches", "opponent"]
    table = table.sort_values(order, ascending=[False, True, False, True], ignore_index=True)
    return table.drop(columns="played")
