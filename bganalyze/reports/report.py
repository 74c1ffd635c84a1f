"""The tables of `report`, and a choice of them put together."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from bganalyze.errors import InputError
from bganalyze.reports import dice, faults, form, leaks, listing, ratings, results
from bganalyze.reports.career import Career
from bganalyze.reports.listing import Listing
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.scope import Scope
from bganalyze.reports.table import AnySpec, Table, TableSpec, specs_named, table_name
from bganalyze.words import count_of, excerpt

# In the order shown.
RECORD_TABLES: Sequence[TableSpec[Scope]] = (*faults.TABLES, *results.TABLES, *dice.TABLES)
RATING_TABLES: Sequence[TableSpec[RatedPlay]] = (
    ratings.ratings, *form.TABLES, *leaks.TABLES, ratings.luck, ratings.match_ratings,
    ratings.cube_errors, ratings.phases, listing.mistakes, listing.decisions, ratings.left_out,
)  # fmt: skip
_FINDINGS: dict[str, Callable[[Career], list[str]]] = {
    "form": form.form_in_words,
    "leaks": leaks.leaks_in_words,
    "luck": ratings.luck_in_words,
}
_PLAYER_COLUMNS = "player", "left", "right", "doubler", "taker"


def choose_tables(asked: Sequence[str], is_rated: bool) -> Sequence[AnySpec]:
    """The tables asked for, or else all that can be built."""
    for name in () if is_rated else map(table_name, asked):
        if any(spec.name == name for spec in RATING_TABLES):
            raise InputError(f"the {name} table needs --analyze")
    available: list[AnySpec] = [*RECORD_TABLES, *(RATING_TABLES if is_rated else ())]
    return specs_named(asked, available) or available


class Report:
    """A table is built only when it is asked for. With nothing rated, `play` is empty."""

    def __init__(self, specs: Sequence[AnySpec], play: RatedPlay) -> None:
        self.specs, self.play, self.scope = {spec.name: spec for spec in specs}, play, play.scope

    def table(self, spec: AnySpec) -> Table:
        subject = self.scope if spec in RECORD_TABLES else self.play
        table = spec.table(spec.build(subject))._replace(lead=spec.lead(subject))
        # A listing has chosen its rows already, and is never all in memory.
        return table if isinstance(table.rows, Listing) else self._about_players(table)

    def data(self) -> list[Table]:
        """Every column, for another program to read."""
        return list(map(self.table, self.specs.values()))

    def tables(self) -> list[Table]:
        return list(map(_for_people, self.data()))

    def _about_players(self, table: Table) -> Table:
        """The rows that name a chosen player. A table that names nobody is kept whole."""
        columns = [at for at, name in enumerate(table.names) if name in _PLAYER_COLUMNS]
        if not (players := set(self.play.players)) or not columns:
            return table
        return table._replace(
            rows=[row for row in table.rows if any(row[at] in players for at in columns)]
        )

    @property
    def notes(self) -> list[str]:
        has_dates = self.specs.keys() & {"matches", "form"}
        notes = dice.dice_notes(self.scope) if "dice" in self.specs else []
        return notes + (date_notes(self.scope) if has_dates else [])

    @cached_property
    def _careers(self) -> dict[str, Career]:
        return {career.player: career for career in self.play.careers}

    def findings(self, player: str, table: str) -> list[str]:
        """What a table says of one of the chosen players, in sentences."""
        return _FINDINGS[table](self._careers[player]) if table in _FINDINGS else []

    def form_charts(self) -> dict[str, list[dict[str, Any]]]:
        """For each player with two or more, the rows of rolling-form that have a PR."""
        charts = {
            career.player: [row for row in form.form_of(career).rolling() if row["decisions"]]
            for career in (self.play.careers if "form" in self.specs else ())
        }
        return {player: rows for player, rows in charts.items() if len(rows) > 1}


def _for_people(table: Table) -> Table:
    shown = [column for column in table.columns if not column.is_for_programs]
    if isinstance(table.rows, Listing):
        return table._replace(columns=shown, rows=replace(table.rows, columns=shown))
    return table.only([column.name for column in shown])


def date_notes(scope: Scope) -> list[str]:
    matches = (scope.matches[place] for place in scope.to_rate)
    unread = [each for each in matches if each.written_date.text and not each.summary.date]
    if not unread:
        return []
    return [
        f"The date of {count_of(len(unread), 'match', 'matches')} cannot be read, or could be "
        f"either of two days. The first is {excerpt(unread[0].written_date.text)}, in "
        f"{unread[0].summary.path}. A date such as 2024-01-27 is always understood."
    ]
