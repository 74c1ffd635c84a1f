"""Puts a report's tables together."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import pandas as pd

from bganalyze.reports import charts
from bganalyze.reports.decision_index import DecisionIndex, Reference
from bganalyze.reports.headline import Scope
from bganalyze.reports.rated_rows import RatedRows
from bganalyze.reports.rating_frames import RatingFrames
from bganalyze.reports.record_frames import RecordFrames
from bganalyze.reports.record_tables import RECORD_TABLES
from bganalyze.reports.rows import MatchRows, QuotedDiagnostic
from bganalyze.reports.table import AnySpec, Cell, Table
from bganalyze.words import count_of, excerpt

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
        find: Sequence[str] = ("bganalyze", "find", "PATH"),
    ) -> None:
        self.specs, self._players = {spec.name: spec for spec in specs}, scope.spelled(players)
        self._records = RecordFrames(matches, scope)
        self._index = DecisionIndex([each.summary for each in matches], scope, rated)
        self._ratings = RatingFrames(self._records, self._index, self._players, min_loss, find)
        self.notes = _dice_notes(self._records.placeholder_dice()) if "dice" in self.specs else []
        if self.specs.keys() & {"matches", "form"}:
            self.notes += _date_notes([matches[place] for place in sorted(scope.to_rate)])

    @cached_property
    def frames(self) -> dict[str, pd.DataFrame]:
        return {name: self._frame(spec) for name, spec in self.specs.items()}

    def tables(self) -> list[Table]:
        return [self._table(spec) for spec in self.specs.values()]

    def _frame(self, spec: AnySpec) -> pd.DataFrame:
        frames = self._records if spec in RECORD_TABLES else self._ratings
        return _about(spec.build(frames), self._players)

    def _table(self, spec: AnySpec) -> Table:
        if spec.listing:
            return Table(spec.name, spec.columns, spec.listing(self._ratings), spec.title)
        lead = spec.lead(self._ratings) if spec.lead else ()
        return spec.table(self._frame(spec))._replace(lead=lead)

    def findings(self, player: str, table: str) -> list[str]:
        """What a table says of one of the chosen players, in sentences."""
        return self._ratings.of_players.findings(player, table)

    def quoted_diagnostics(self) -> list[QuotedDiagnostic]:
        """In the order of the diagnostics table."""
        return [
            QuotedDiagnostic(each.summary.path, *found, *where)
            for each in self._records.chosen
            for found, where in zip(each.diagnostics, each.whereabouts, strict=True)
        ]

    def form_charts(self) -> list[charts.FormChart]:
        """For the players with two or more rated matches."""
        forms = self._ratings.of_players.forms if "form" in self.specs else {}
        found = [charts.form_chart(player, list(form.rolling())) for player, form in forms.items()]
        return [chart for chart in found if len(chart.dated) + len(chart.undated) > 1]

    def cube_error_totals(self) -> list[charts.CubeErrorTotal]:
        spec = self.specs.get("cube-errors")
        return charts.cube_error_totals(self._frame(spec)) if spec else []

    def worst_mistakes(self, most: int) -> tuple[list[dict[str, Cell]], list[Reference]]:
        """The first rows of the mistakes table, and where to look each one up."""
        if "mistakes" not in self.specs:
            return [], []
        rows = self._table(self.specs["mistakes"]).head(most).records()
        return rows, self._index.references(self._ratings.worst_first[:most])


def _date_notes(matches: Sequence[MatchRows]) -> list[str]:
    unread = [each for each in matches if each.written_date.text and not each.summary.date]
    if not unread:
        return []
    return [
        f"The date of {count_of(len(unread), 'match', 'matches')} cannot be read, or could be "
        f"either of two days. The first is {excerpt(unread[0].written_date.text)}, in "
        f"{unread[0].summary.path}. A date such as 2024-01-27 is always understood."
    ]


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
    columns = [column for column in _PLAYER_COLUMNS if column in table]
    if not players or not columns or table.empty:
        return table
    is_named = table[columns].isin(players).any(axis="columns")
    return table[is_named].reset_index(drop=True)
