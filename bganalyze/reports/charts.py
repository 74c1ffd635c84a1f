"""The figures behind a report's charts."""

from typing import NamedTuple

import pandas as pd

from bganalyze.equity.pr import as_pr

_PLAYERS_CHARTED = 6


class CubeErrorTotal(NamedTuple):
    label: str
    errors: int
    equity_lost: float


def pr_by_date(match_ratings: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Each day's pooled PR, for the players who were rated on the most days, and on two or more."""
    rated = match_ratings.query("decisions > 0")
    days = rated.groupby(["player", "date"], as_index=False)[["equity_lost", "decisions"]].sum()
    days["pr"] = as_pr(days["equity_lost"] / days["decisions"])
    series = {
        str(player): dict(zip(own["date"], own["pr"], strict=True))
        for player, own in days.groupby("player")
        if len(own) > 1
    }
    return dict(sorted(series.items(), key=lambda each: -len(each[1]))[:_PLAYERS_CHARTED])


def cube_error_totals(cube_errors: pd.DataFrame) -> list[CubeErrorTotal]:
    """Each class of cube error over all players, costliest first."""
    classes = cube_errors.groupby("cube_error", as_index=False)
    totals = classes[["count", "equity_lost"]].sum().sort_values("equity_lost", ascending=False)
    return [CubeErrorTotal(*row) for row in totals.itertuples(index=False)]
