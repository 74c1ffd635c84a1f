"""Helpers shared by the DataFrames."""

from collections.abc import Sequence

import pandas as pd

from bganalyze.reports.table import Table


def plain_table(name: str, frame: pd.DataFrame) -> Table:
    """Python values only, with None for anything missing."""
    values = frame.astype(object).where(frame.notna(), None)
    return Table(name, [str(column) for column in frame.columns], values.to_numpy().tolist())


def ordered(frame: pd.DataFrame, most_first: Sequence[str], then: str) -> pd.DataFrame:
    ascending = [False] * len(most_first) + [True]
    return frame.sort_values([*most_first, then], ascending=ascending, ignore_index=True)
