"""Puts a report's tables together."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from bganalyze.names import name_key
from bganalyze.reports.headline import Scope, scope_of
from bganalyze.reports.ratings import RatingTables
from bganalyze.reports.records import RecordTables
from bganalyze.reports.rows import MatchRows, RatedRows
from bganalyze.reports.table import RECORD_TABLES
from bganalyze.words import count_of

_PLAYER_COLUMNS = ("player", "left", "right", "doubler", "taker")


class Report(NamedTuple):
    tables: dict[str, pd.DataFrame]
    notes: list[str]


def build_report(
    names: Sequence[str],
    facts: Sequence[MatchRows],
    scope: Scope,
    rated: Mapping[int, RatedRows],
    players: Sequence[str] = (),
    min_loss: float | None = None,
) -> Report:
    """The named tables. `rated` holds the analysis of matches, by their place in `facts`."""
    records = RecordTables(facts, scope)
    counting = {index: each for index, each in rated.items() if index in records.counted}
    ratings = RatingTables(records, counting, min_loss)
    tables = {name: (records if name in RECORD_TABLES else ratings).table(name) for name in names}
    return Report(
        {name: _about(table, players) for name, table in tables.items()} if players else tables,
        _dice_notes(records.placeholder_dice()) if "dice" in names else [],
    )


def build_tables(
    names: Sequence[str],
    facts: Sequence[MatchRows],
    rated: Mapping[int, RatedRows],
    players: Sequence[str] = (),
    min_loss: float | None = None,
) -> dict[str, pd.DataFrame]:
    """The tables alone, for a caller that has not looked for copies yet."""
    scope = scope_of([each.summary for each in facts])
    return build_report(names, facts, scope, rated, players, min_loss).tables


def _dice_notes(placeholders: pd.DataFrame) -> list[str]:
    if placeholders.empty:
        return []
    rolls = count_of(int(placeholders["rolls"].sum()), "roll")
    return [
        f"The dice tests leave out {rolls} from the bar in "
        f"{count_of(len(placeholders), 'match', 'matches')}, because the dice written for dances "
        "look like a transcriber's placeholders. The placeholder-dice table lists the matches."
    ]


def _about(table: pd.DataFrame, players: Sequence[str]) -> pd.DataFrame:
    """The rows that name one of the players. A table that names nobody is kept whole."""
    keys = {name_key(player) for player in players}
    columns = [column for column in _PLAYER_COLUMNS if column in table]
    if not columns or table.empty:
        return table
    is_named = table[columns].map(lambda name: name_key(str(name)) in keys).any(axis="columns")
    return table[is_named].reset_index(drop=True)
