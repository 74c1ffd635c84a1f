"""Puts a report's tables together."""

from collections.abc import Mapping, Sequence

import pandas as pd

from bganalyze.names import name_key
from bganalyze.reports import charts
from bganalyze.reports.headline import Scope
from bganalyze.reports.rating_frames import RatingFrames
from bganalyze.reports.record_frames import RecordFrames
from bganalyze.reports.record_tables import RECORD_TABLES
from bganalyze.reports.rows import Diagram, MatchRows, RatedRows
from bganalyze.reports.table import AnySpec, Cell, Table
from bganalyze.words import count_of

_PLAYER_COLUMNS = ("player", "left", "right", "doubler", "taker")


class Report:
    """The chosen tables. `rated` holds the analysis of matches, by their place in `matches`."""

    def __init__(
        self,
        specs: Sequence[AnySpec],
        matches: Sequence[MatchRows],
        scope: Scope,
        rated: Mapping[int, RatedRows],
        players: Sequence[str] = (),
        min_loss: float | None = None,
    ) -> None:
        records = RecordFrames(matches, scope)
        counting = {index: each for index, each in rated.items() if index in records.counted}
        self._ratings, self._players = RatingFrames(records, counting, min_loss), players
        self.specs = {spec.name: spec for spec in specs}
        self.frames = {
            spec.name: _about(
                spec.build(records if spec in RECORD_TABLES else self._ratings), players
            )
            for spec in specs
        }
        self.notes = _dice_notes(records.placeholder_dice()) if "dice" in self.frames else []

    def tables(self) -> list[Table]:
        return [self.specs[name].table(frame) for name, frame in self.frames.items()]

    def pr_by_date(self) -> dict[str, dict[str, float]]:
        ratings = self.frames.get("match-ratings")
        return {} if ratings is None or ratings.empty else charts.pr_by_date(ratings)

    def cube_error_totals(self) -> list[charts.CubeErrorTotal]:
        errors = self.frames.get("cube-errors")
        return [] if errors is None else charts.cube_error_totals(errors)

    def diagrams(self, most: int) -> list[tuple[dict[str, Cell], Diagram]]:
        """The first rows of the mistakes table, each with what it takes to draw it."""
        if "mistakes" not in self.specs:
            return []
        worst = _about(self._ratings.mistakes_with_diagrams(), self._players).head(most)
        rows = self.specs["mistakes"].table(worst.drop(columns="diagram")).records()
        return list(zip(rows, worst["diagram"], strict=True))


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
    if not keys or not columns or table.empty:
        return table
    is_named = table[columns].map(lambda name: name_key(str(name)) in keys).any(axis="columns")
    return table[is_named].reset_index(drop=True)
