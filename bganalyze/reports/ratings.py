"""How well each player played."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from bganalyze.equity.pr import BLUNDER, ERROR, as_pr, pr_interval
from bganalyze.reports import columns as shared
from bganalyze.reports.luck import luck_totals
from bganalyze.reports.rated_play import RatedPlay, records
from bganalyze.reports.table import OnAPage, Row, count, figure, prose, table
from bganalyze.review.decisions import least_mistake

if TYPE_CHECKING:
    import pandas as pd

_LOSSES = shared.EQUITY_LOST, shared.ERRORS, shared.BLUNDERS


@table(
    "ratings",
    "Ratings, with 95% intervals",
    shared.PLAYER,
    *shared.PR_IN_FULL,
    shared.DECISIONS,
    *_LOSSES,
    shared.OWN_LUCK,
    shared.RATED_MATCHES,
    shared.LUCK,
    shared.LUCK_UNIT,
    overview="player pr pr_low pr_high checker_pr cube_pr matches net_luck luck_unit",
)
def ratings(play: RatedPlay) -> Iterator[Row]:
    """A player's luck is that of the matches, unless all the play was for money."""
    if play.seats.empty:
        return
    seats = play.seats.assign(matches=1)
    for kind in "checker", "cube":  # PRs are pooled by their decisions
        seats[f"{kind}_pr"] *= seats[f"{kind}_decisions"]
    by_player = seats.groupby("player")
    totals = by_player.sum(numeric_only=True, min_count=1).query("decisions > 0")
    totals = totals.assign(
        pr=as_pr(totals["equity_lost"] / totals["decisions"]),
        checker_pr=totals["checker_pr"] / totals["checker_decisions"],
        cube_pr=totals["cube_pr"] / totals["cube_decisions"],
    )
    luck = luck_totals(seats).groupby("player")[["net_luck", "luck_unit"]].first()
    totals = totals.drop(columns="net_luck").join(luck).sort_values(["pr", "player"])
    lost, decisions = seats["equity_lost"].to_numpy(), seats["decisions"].to_numpy()
    for row in records(totals.reset_index()):
        own = by_player.indices[row["player"]]
        row["pr_low"], row["pr_high"] = pr_interval(lost[own].tolist(), decisions[own].tolist())
        yield row


@table(
    "match-ratings",
    "Ratings by match",
    shared.PATH,
    shared.DATE,
    shared.PLAYER,
    shared.PR,
    shared.CHECKER_PR,
    shared.CUBE_PR,
    shared.DECISIONS,
    count("checker_decisions", "The checker plays that count."),
    count("cube_decisions", "The cube decisions that count."),
    *_LOSSES,
    shared.MWC_LOST,
    shared.POINTS_LOST,
    shared.OWN_LUCK,
    figure("luck_adjusted", "The result with the luck taken out."),
    shared.LUCK,
    shared.LUCK_UNIT,
)
def match_ratings(play: RatedPlay) -> Iterable[Row]:
    return records(play.seats)


def _losses(play: RatedPlay, is_kept: "pd.Series[bool]", figure: str) -> "pd.DataFrame":
    """Of each player, in each class of this figure."""
    found = play.decisions.loc[is_kept, ["player", figure, "loss"]]
    found = found.assign(error=found["loss"] >= ERROR, blunder=found["loss"] >= BLUNDER)
    return found.groupby(["player", figure], as_index=False, observed=True).agg(
        decisions=("loss", "size"),
        equity_lost=("loss", "sum"),
        errors=("error", "sum"),
        blunders=("blunder", "sum"),
    )


@table(
    "cube-errors",
    "Cube errors by class",
    shared.PLAYER,
    shared.CUBE_ERROR,
    count("count", "How often the player made it."),
    shared.EQUITY_LOST,
)
def cube_errors(play: RatedPlay) -> Iterable[Row]:
    totals = _losses(play, play.chosen(least_mistake(play.min_loss)), "cube_error")
    totals = totals.sort_values(["equity_lost", "player"], ascending=[False, True])
    return records(totals.rename(columns={"decisions": "count"}))


@table(
    "phases",
    "Errors by phase of the game",
    shared.PLAYER,
    shared.PHASE,
    shared.PR,
    shared.DECISIONS,
    *_LOSSES,
)
def phases(play: RatedPlay) -> Iterable[Row]:
    totals = _losses(play, play.chosen() & play.decisions["counted"], "phase")
    return records(totals.assign(pr=as_pr(totals["equity_lost"] / totals["decisions"])))


@table(
    "left-out",
    "Left out of the ratings",
    shared.PATH,
    shared.GAME,
    count("moves", "How many moves were not rated."),
    prose("reason", "Why they were not rated."),
    on_a_page=OnAPage.LAST,
)
def left_out(play: RatedPlay) -> Iterator[Row]:
    for place, rated in play.matches.items():
        path = play.scope.counted[place].summary.path
        yield from ((path, gap.game, gap.moves, gap.reason) for gap in rated.left_out)
    for rows in (play.scope.matches[place] for place in sorted(play.scope.chosen)):
        if rows.failure:
            yield rows.summary.path, None, 0, rows.failure
