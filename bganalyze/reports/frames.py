"""Helpers shared by the DataFrames."""

from collections.abc import Sequence

import pandas as pd


def ordered(frame: pd.DataFrame, most_first: Sequence[str], then: str) -> pd.DataFrame:
    ascending = [False] * len(most_first) + [True]
    return frame.sort_values([*most_first, then], ascending=ascending, ignore_index=True)
