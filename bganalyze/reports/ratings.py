"""How well each player played, and what they won against what the play deserved."""

from collections.abc import Iterable, Iterator
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from bganalyze.equity.pr import BLUNDER, ERROR, as_pr, pr_interval
from bganalyze.reports import columns as shared
from bganalyze.reports.career import FEWEST_MATCHES, SIGNIFICANCE, Career
from bganalyze.reports.columns import TOO_FEW
from bganalyze.reports.rated_play import MATCHES, RatedPlay, records
from bganalyze.reports.scope import once
from bganalyze.reports.table import OnAPage, Row, count, figure, prose, table, text
from bganalyze.review.decisions import least_mistake
from bganalyze.words import count_of

if TYPE_CHECKING:
    import pandas as pd

LUCKY, UNLUCKY, ORDINARY = "lucky", "unlucky", "ordinary luck"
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


def luck_totals(seats: "pd.DataFrame") -> "pd.DataFrame":
    """A row for each player and unit, with matches before points.

    A match that was given up counts too, or the dice that lost it would be hidden.
    """
    ended = seats[seats["has_ended"] & seats["net_luck"].notna()].assign(records=1)
    summed = ["records", "played", "won", "net_luck", "luck_variance"]
    totals = ended.groupby(["player", "luck_unit"], as_index=False)[summed].sum()
    luck, played = totals["net_luck"], totals["played"]
    margin = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2) * totals["luck_variance"] ** 0.5
    for name, side in {"expected": 0, "expected_low": -1, "expected_high": 1}.items():
        won = totals["won"] - luck + side * margin
        totals[name] = won.mask(totals["luck_unit"] == MATCHES, won.clip(0, played))
    tests = [played < FEWEST_MATCHES, luck > margin, luck < -margin]
    verdict = np.select(tests, [TOO_FEW, LUCKY, UNLUCKY], ORDINARY)
    return totals.assign(unit=totals["luck_unit"], verdict=verdict)


@once
def _luck_rows(career: Career) -> list[dict[str, Any]]:
    return list(records(luck_totals(career.seats)))


def luck_in_words(career: Career) -> list[str]:
    sentences = [sentence for row in _luck_rows(career) for sentence in _verdict_in_words(row)]
    if left_out := len(career.seats) - sum(row["records"] for row in _luck_rows(career)):
        sentences.append(
            f"This leaves out {count_of(left_out, 'match', 'matches')} of {career.player}'s "
            "with no end, an error in the record, or no luck in the analysis."
        )
    return sentences


def _verdict_in_words(row: dict[str, Any]) -> list[str]:
    if row["unit"] == MATCHES:
        start = row["player"]
        result = f"won {row['won']:,} of {count_of(row['played'], 'match', 'matches')}"
    else:
        start = f"In money play, {row['player']}"
        result = f"netted {count_of(row['won'], 'point')} in {count_of(row['played'], 'game')}"
    rare = "Fair dice stray that far, one way or the other, at most one time in 20."
    verdict = {
        LUCKY: f"{start} was lucky. {rare}",
        UNLUCKY: f"{start} was unlucky. {rare}",
        ORDINARY: f"{start} had ordinary luck.",
        TOO_FEW: f"{start} has played too little to judge the luck.",
    }
    return [
        verdict[row["verdict"]],
        f"{row['player']} {result}. With even luck, the same play would have won "
        f"{row['expected']:z.1f}, and ordinary dice give from {row['expected_low']:z.1f} to "
        f"{row['expected_high']:z.1f}.",
    ]


@table(
    "luck",
    "Luck",
    shared.PLAYER,
    text("unit", "What is won: matches, or net points in money play."),
    count("played", "The matches, or the games of money play."),
    count("won", "What the player won."),
    figure("expected", "What the same play would have won with even luck."),
    figure("expected_low", "The low end of what fair dice give 19 times in 20."),
    figure("expected_high", "The high end of what fair dice give 19 times in 20."),
    shared.LUCK,
    text("verdict", "Whether the luck was beyond the ordinary."),
    lead=lambda play: play.in_words(luck_in_words),
)
def luck(play: RatedPlay) -> Iterable[Row]:
    return [row for career in play.careers for row in _luck_rows(career)]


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
