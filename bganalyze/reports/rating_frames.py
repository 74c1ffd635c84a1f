"""Builds the tables of rated play."""

from collections.abc import Sequence
from dataclasses import fields
from functools import cached_property
from operator import attrgetter

import numpy as np
import pandas as pd

from bganalyze.equity.pr import BLUNDER, ERROR, as_pr
from bganalyze.reports.decision_index import DecisionIndex, Picks
from bganalyze.reports.frames import ordered
from bganalyze.reports.player_frames import PlayerFrames
from bganalyze.reports.rated_rows import CLASSES, NO_CLASS, class_code
from bganalyze.reports.rating_tables import DECISION_COLUMNS, MISTAKE_COLUMNS
from bganalyze.reports.record_frames import RecordFrames
from bganalyze.reports.statistics import Sample
from bganalyze.reports.table import Column, Rows
from bganalyze.review.decisions import Kind, least_mistake
from bganalyze.review.review import Rating

_DECISIONS_AT_A_TIME = 200_000


class RatingFrames:
    """`players` are spelled as in the index. `find` is how a command over these matches starts."""

    def __init__(
        self,
        records: RecordFrames,
        index: DecisionIndex,
        players: Sequence[str],
        min_loss: float | None,
        find: Sequence[str],
    ) -> None:
        self._records, self._index, self._min_loss = records, index, min_loss
        self._is_chosen = index.is_named(index.player, players)
        self.of_players: PlayerFrames = PlayerFrames(index, players, find)

    def decisions(self) -> Rows:
        is_listed = self._is_chosen & (self._index["loss"] >= (self._min_loss or 0))
        return self._index.rows(np.flatnonzero(is_listed), DECISION_COLUMNS)

    @cached_property
    def worst_first(self) -> Picks:
        is_mistake = self._index["loss"] >= least_mistake(self._min_loss)
        return self._index.worst_first(self._is_chosen & is_mistake)

    def mistakes(self) -> Rows:
        return self._index.rows(self.worst_first, MISTAKE_COLUMNS)

    @staticmethod
    def frame(decisions: Rows, columns: Sequence[Column]) -> pd.DataFrame:
        frame = pd.DataFrame(list(decisions), columns=[column.name for column in columns])
        return frame.astype({"line": "Int64", "loss": float})

    def _figures(self, picks: Picks, *figures: str) -> pd.DataFrame:
        """Players and classes are still codes here, which keeps a large archive small."""
        columns = {figure: self._index[figure][picks] for figure in ("loss", *figures)}
        return pd.DataFrame({"player": self._index.player[picks], **columns}, copy=False)

    def _decoded(self, table: pd.DataFrame) -> pd.DataFrame:
        names = {"player": self._index.players}
        names |= {figure: list(map(str, CLASSES[figure])) for figure in CLASSES if figure in table}
        return table.assign(**{key: [names[key][code] for code in table[key]] for key in names})

    @cached_property
    def _totals(self) -> pd.DataFrame:
        """Of the counted decisions, summed a part at a time so that memory stays low."""
        picks = np.flatnonzero(self._is_chosen & self._index["counted"])
        parts = np.array_split(picks, 1 + len(picks) // _DECISIONS_AT_A_TIME)
        return pd.concat(_summed(self._figures(part, "kind", "phase")) for part in parts)

    def ratings(self) -> pd.DataFrame:
        table = _pooled(self._totals, "player")
        is_checker = self._totals["kind"] == class_code("kind", Kind.CHECKER)
        table.insert(1, "pr_low", np.nan)
        table.insert(2, "pr_high", np.nan)
        for at, name, kind in (3, "checker_pr", is_checker), (4, "cube_pr", ~is_checker):
            prs = _pooled(self._totals[kind], "player")["pr"]
            table.insert(at, name, prs.reindex(table.index))
        table = self._decoded(table.reset_index())
        matches = self.match_ratings()
        by_match, totals = matches.groupby("player"), matches[["equity_lost", "decisions"]]
        lost, decisions = totals.to_numpy(float).T
        # The decisions of one match are not independent, so enough matches give a truer interval.
        for at, own in enumerate(map(by_match.indices.get, table["player"])):
            low, high = Sample(lost[own], decisions[own]).interval
            if low is not None:
                table.loc[at, "pr_low"], table.loc[at, "pr_high"] = low, high
        table["luck"] = table["player"].map(by_match["luck"].sum(min_count=1))
        table["matches"] = table["player"].map(by_match.size())
        return table.sort_values(["pr", "player"], ignore_index=True)

    def match_ratings(self) -> pd.DataFrame:
        columns = [field.name for field in fields(Rating) if field.name != "player"]
        figures = attrgetter(*columns)
        rows = [
            (match.summary.path, match.day, player, *figures(rating))
            for match in self._index.matches
            for player, rating in zip(match.players, match.rated.ratings, strict=False)
        ]
        frame = pd.DataFrame(rows, columns=["path", "date", "player", *columns])
        return frame.astype({"luck": float})

    def phases(self) -> pd.DataFrame:
        table = _pooled(self._totals, "player", "phase")
        return self._decoded(table.reset_index())

    def cube_errors(self) -> pd.DataFrame:
        mistakes = self._figures(self.worst_first, "cube_error")
        errors = mistakes[mistakes["cube_error"] != NO_CLASS]
        table = errors.groupby(["player", "cube_error"], as_index=False).agg(
            count=("loss", "size"), equity_lost=("loss", "sum")
        )
        return ordered(self._decoded(table), ["equity_lost"], "player")

    def left_out(self) -> pd.DataFrame:
        rows = [
            (match.summary.path, gap.game, gap.moves, gap.reason)
            for match in self._index.matches
            for gap in match.rated.left_out
        ]
        rows += [(f.summary.path, None, 0, f.failure) for f in self._records.chosen if f.failure]
        frame = pd.DataFrame(rows, columns=["path", "game", "moves", "reason"])
        return frame.astype({"game": "Int64"})


def _summed(decisions: pd.DataFrame) -> pd.DataFrame:
    loss = decisions["loss"]
    tallies = decisions.drop(columns="loss").assign(
        decisions=1,
        equity_lost=loss,
        errors=loss >= ERROR,
        blunders=loss >= BLUNDER,
    )
    return tallies.groupby(["player", "kind", "phase"], as_index=False).sum()


def _pooled(totals: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """With the margin of the PR's 95% interval, if decisions are taken to be independent."""
    table = totals.groupby(list(keys)).sum()[["decisions", "equity_lost", "errors", "blunders"]]
    size = table["decisions"]
    table.insert(0, "pr", as_pr(table["equity_lost"] / size))
    return table
