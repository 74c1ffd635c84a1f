"""The figures behind a report's charts."""

from typing import NamedTuple

import pandas as pd

from bganalyze.reports.form import RollingRow


class FormChart(NamedTuple):
    """One player's matches that have a PR. Those with a date are in its order."""

    player: str
    dated: list[RollingRow]
    undated: list[RollingRow]


class CubeErrorTotal(NamedTuple):
    label: str
    errors: int
    equity_lost: float


def form_chart(player: str, rows: list[RollingRow]) -> FormChart:
    rated = [row for row in rows if row.decisions]
    return FormChart(player, [r for r in rated if r.date], [r for r in rated if not r.date])


def cube_error_totals(cube_errors: pd.DataFrame) -> list[CubeErrorTotal]:
    """Each class of cube error over all players, costliest first."""
    classes = cube_errors.groupby("cube_error", as_index=False)
    totals = classes[["count", "equity_lost"]].sum().sort_values("equity_lost", ascending=False)
    return [CubeErrorTotal(*row) for row in totals.itertuples(index=False)]
