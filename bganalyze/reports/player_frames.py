"""Builds the tables that answer a player's questions, and the sentences above them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import pandas as pd

from bganalyze.reports.career import MOST_PLAYERS_STUDIED, Career, players_to_study
from bganalyze.reports.decision_index import DecisionIndex
from bganalyze.reports.form import Form, MonthRow, RollingRow
from bganalyze.reports.leaks import Area, LeakRow, Verdict, leak_rows, leaks_in_words, worst_rows
from bganalyze.reports.luck import LuckRow, luck_in_words, luck_rows

_MOST_PLAYERS_IN_WORDS = 2
_AREAS = {Area.POSITION_TYPE: "position type", Area.SCORE: "score"}


def _leak_frame(rows: Sequence[LeakRow]) -> pd.DataFrame:
    """The tables are wide already, so one figure is given only in words."""
    return pd.DataFrame(rows, columns=LeakRow._fields).drop(columns="opponents_other_pr")


class PlayerFrames:
    def __init__(self, index: DecisionIndex, named: Sequence[str], find: Sequence[str]) -> None:
        self._index, self._named, self._find = index, named, find

    @cached_property
    def _careers(self) -> dict[str, Career]:
        players = players_to_study(self._index, self._named)
        return {player: Career(self._index, player) for player in players}

    @cached_property
    def forms(self) -> dict[str, Form]:
        return {player: Form(career) for player, career in self._careers.items()}

    @cached_property
    def _leaks(self) -> dict[str, list[LeakRow]]:
        return {player: leak_rows(career, self._find) for player, career in self._careers.items()}

    @cached_property
    def _luck(self) -> dict[str, list[LuckRow]]:
        return {player: list(luck_rows(career)) for player, career in self._careers.items()}

    def _in_words(self, about: Callable[[str], Iterable[str]]) -> list[str]:
        if self._named or len(self._careers) <= _MOST_PLAYERS_IN_WORDS:
            return [sentence for player in self._careers for sentence in about(player)]
        cut = f"These are the {MOST_PLAYERS_STUDIED} players with the most rated matches. "
        is_cut = len(self._index.players) > len(self._careers) == MOST_PLAYERS_STUDIED
        return [f"{cut * is_cut}Add --player NAME for an answer in words."]

    def findings(self, player: str, table: str) -> list[str]:
        match table:
            case "form":
                return self.forms[player].in_words()
            case "leaks":
                return leaks_in_words(player, self._leaks[player])
            case "luck":
                return list(luck_in_words(self._careers[player], self._luck[player]))
        return []

    def form(self) -> pd.DataFrame:
        rows = [row for form in self.forms.values() for row in form.months()]
        return pd.DataFrame(rows, columns=MonthRow._fields)

    def form_in_words(self) -> list[str]:
        return self._in_words(lambda player: self.forms[player].in_words())

    def rolling_form(self) -> pd.DataFrame:
        rows = [row for form in self.forms.values() for row in form.rolling()]
        return pd.DataFrame(rows, columns=RollingRow._fields)

    def luck(self) -> pd.DataFrame:
        rows = [row for own in self._luck.values() for row in own]
        return pd.DataFrame(rows, columns=LuckRow._fields)

    def luck_in_words(self) -> list[str]:
        return self._in_words(lambda name: luck_in_words(self._careers[name], self._luck[name]))

    def leaks(self) -> pd.DataFrame:
        rows = [row for own in self._leaks.values() for row in worst_rows(own)]
        areas = [_AREAS.get(row.area, row.role) for row in rows]
        return _leak_frame(rows).assign(area=areas)

    def leaks_by(self, figure: str) -> pd.DataFrame:
        rows = [row for own in self._leaks.values() for row in own if row.area == figure]
        frame = _leak_frame(rows).drop(columns="area")
        if figure == Area.CUBE:
            frame.insert(2, "role", [row.role for row in rows])
        return frame.rename(columns={"name": figure})

    def leaks_in_words(self, figure: str | None = None) -> list[str]:
        def about(player: str) -> list[str]:
            rows = [row for row in self._leaks[player] if figure in (None, row.area)]
            return leaks_in_words(player, rows)

        verdicts = {row.verdict for rows in self._leaks.values() for row in rows}
        if len(self._careers) > 1 and verdicts == {Verdict.TOO_FEW}:
            return ["Nobody has enough rated matches here to tell a leak from chance."]
        return self._in_words(about)
