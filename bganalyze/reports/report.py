"""Puts a report's tables together."""

from collections.abc import Mapping, Sequence

import pandas as pd

from bganalyze.batch.names import name_key
from bganalyze.reports.ratings import RatingTables
from bganalyze.reports.records import RecordTables
from bganalyze.reports.rows import Facts, RatedFacts
from bganalyze.reports.table import RECORD_TABLES

_PLAYER_COLUMNS = ("player", "left", "right", "doubler", "taker")


def build_tables(
    names: Sequence[str],
    facts: Sequence[Facts],
    rated: Mapping[int, RatedFacts],
    players: Sequence[str] = (),
    min_loss: float | None = None,
) -> dict[str, pd.DataFrame]:
    """The named tables. `rated` holds the analysis of matches, by their place in `facts`."""
    records = RecordTables(facts)
    counted = {index: each for index, each in rated.items() if index in records.counted}
    ratings = RatingTables(records, counted, min_loss)
    tables = {name: (records if name in RECORD_TABLES else ratings).table(name) for name in names}
    return {name: _about(table, players) for name, table in tables.items()} if players else tables


def _about(table: pd.DataFrame, players: Sequence[str]) -> pd.DataFrame:
    """The rows that name one of the players. A table that names nobody is kept whole."""
    keys = {name_key(player) for player in players}
    columns = [column for column in _PLAYER_COLUMNS if column in table]
    if not columns or table.empty:
        return table
    is_named = table[columns].map(lambda name: name_key(str(name)) in keys).any(axis="columns")
    return table[is_named].reset_index(drop=True)
