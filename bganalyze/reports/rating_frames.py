"""Builds the tables of rated play."""

from collections.abc import Mapping
from dataclasses import astuple, fields
from functools import cached_property

import pandas as pd

from bganalyze.equity.pr import BLUNDER, ERROR, as_pr
from bganalyze.reports.frames import ordered
from bganalyze.reports.record_frames import RecordFrames
from bganalyze.reports.rows import DecisionRow, RatedRows
from bganalyze.review.decisions import CubeError, Kind, Phase, least_mistake
from bganalyze.review.review import Rating

_STANDARD_ERRORS_IN_95_PERCENT = 1.96
# Most decisions lose nothing and a few lose much, so fewer than this say little of the spread.
_FEWEST_FOR_AN_INTERVAL = 30


class RatingFrames:
    """`rated` holds the analysis of matches that `records` counts, under the same indexes."""

    def __init__(
        self, records: RecordFrames, rated: Mapping[int, RatedRows], min_loss: float | None = None
    ) -> None:
        self._records, self._min_loss = records, min_loss
        self._rated = [(records.counted[index].summary, each) for index, each in rated.items()]

    @cached_property
    def _decisions(self) -> pd.DataFrame:
        rows = (
            (match.path, self._records.player(match, row.seat), *row)
            for match, each in self._rated
            for row in each.decisions
        )
        frame = pd.DataFrame(rows, columns=["path", "player", *DecisionRow._fields])
        return frame.drop(columns="seat").astype({"line": "Int64", "loss": float, "counted": bool})

    @cached_property
    def _counted(self) -> pd.DataFrame:
        counted = self._decisions[self._decisions["counted"]]
        return counted.assign(error=counted["loss"] >= ERROR, blunder=counted["loss"] >= BLUNDER)

    def decisions(self) -> pd.DataFrame:
        decisions = self._decisions.drop(columns="diagram")
        return decisions[decisions["loss"] >= (self._min_loss or 0)].reset_index(drop=True)

    def mistakes(self) -> pd.DataFrame:
        return self.mistakes_with_diagrams().drop(columns="diagram")

    def mistakes_with_diagrams(self) -> pd.DataFrame:
        is_mistake = self._decisions["loss"] >= least_mistake(self._min_loss)
        mistakes = self._decisions[is_mistake].drop(columns=["counted", "luck"])
        return mistakes.sort_values("loss", ascending=False, kind="stable", ignore_index=True)

    def _pooled(self, *keys: str) -> pd.DataFrame:
        table = self._counted.groupby(list(keys)).agg(
            pr=("loss", "mean"),
            margin=("loss", "sem"),
            decisions=("loss", "size"),
            equity_lost=("loss", "sum"),
            errors=("error", "sum"),
            blunders=("blunder", "sum"),
        )
        margin = as_pr(table["margin"]) * _STANDARD_ERRORS_IN_95_PERCENT
        has_spread = (table["decisions"] >= _FEWEST_FOR_AN_INTERVAL) & (margin > 0)
        return table.assign(pr=as_pr(table["pr"]), margin=margin.where(has_spread))

    def ratings(self) -> pd.DataFrame:
        table, counted = self._pooled("player"), self._counted
        margin, is_checker = table.pop("margin"), counted["kind"] == Kind.CHECKER.value
        table.insert(1, "pr_low", (table["pr"] - margin).clip(lower=0))
        table.insert(2, "pr_high", table["pr"] + margin)
        table.insert(3, "checker_pr", as_pr(counted[is_checker].groupby("player")["loss"].mean()))
        table.insert(4, "cube_pr", as_pr(counted[~is_checker].groupby("player")["loss"].mean()))
        by_match = self.match_ratings().groupby("player")
        table["luck"] = by_match["luck"].sum(min_count=1)
        table["matches"] = by_match.size()
        return table.reset_index().sort_values(["pr", "player"], ignore_index=True)

    def match_ratings(self) -> pd.DataFrame:
        rows = [
            (
                match.path,
                match.date and match.date.isoformat(),
                self._records.player(match, seat),
                *astuple(rating)[1:],
            )
            for match, each in self._rated
            for seat, rating in enumerate(each.ratings)
        ]
        columns = ["path", "date", *(field.name for field in fields(Rating))]
        return pd.DataFrame(rows, columns=columns).astype({"luck": float})

    def phases(self) -> pd.DataFrame:
        table = self._pooled("player", "phase").drop(columns="margin").reset_index()
        place = table["phase"].map({phase.value: rank for rank, phase in enumerate(Phase)})
        return table.assign(place=place).sort_values(["player", "place"], ignore_index=True)[
            table.columns
        ]

    def cube_errors(self) -> pd.DataFrame:
        mistakes = self.mistakes()
        errors = mistakes[mistakes["cube_error"].isin([error.value for error in CubeError])]
        table = errors.groupby(["player", "cube_error"], as_index=False).agg(
            count=("loss", "size"), equity_lost=("loss", "sum")
        )
        return ordered(table, ["equity_lost"], "player")

    def left_out(self) -> pd.DataFrame:
        rows = [
            (match.path, gap.game, gap.moves, gap.reason)
            for match, each in self._rated
            for gap in each.left_out
        ]
        rows += [(f.summary.path, None, 0, f.failure) for f in self._records.chosen if f.failure]
        frame = pd.DataFrame(rows, columns=["path", "game", "moves", "reason"])
        return frame.astype({"game": "Int64"})
