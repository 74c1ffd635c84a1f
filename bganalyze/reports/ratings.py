"""How well each player played, and every mistake and decision."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bganalyze.equity.pr import BLUNDER, ERROR, as_pr, performance_rating, pr_interval
from bganalyze.reports import columns as shared
from bganalyze.reports.luck import MATCHES, POINTS, luck_of, total_luck
from bganalyze.reports.rated_play import (
    EXPLAINED,
    Listing,
    Picks,
    RatedMatch,
    RatedPlay,
)
from bganalyze.reports.scope import day_of, once
from bganalyze.reports.table import (
    Cell,
    Column,
    ColumnType,
    OnAPage,
    Rows,
    count,
    figure,
    flag,
    prose,
    table,
    text,
)
from bganalyze.review.decisions import least_mistake
from bganalyze.review.review import Rating
from bganalyze.rules.cube import Seat

if TYPE_CHECKING:
    import pandas as pd

_CUBE_ERROR = text("cube_error", "The class of a wrong cube decision.", only_if_any=True)
_PHASE = text("phase", "The phase of the game.")
_DECISION = (
    shared.PATH,
    shared.PLAYER,
    shared.GAME,
    shared.MOVE,
    shared.LINE,
    text("kind", "A checker play, whether to double, an answer, or a resignation."),
    _PHASE,
    text("dice", "The roll."),
    text("made", "The choice that the player made."),
    text("best", "The engine's choice."),
    shared.LOSS,
    text("grade", "Error from a loss of 0.020, and blunder from 0.080."),
    _CUBE_ERROR,
    shared.MWC_LOST,
    shared.NO_DOUBLE,
    shared.DOUBLE_TAKE,
    text("xgid", "The position, to paste into another program.", "XGID"),
)
_SETTING = (
    shared.OPPONENT,
    shared.DATE,
    shared.LENGTH,
    count("away", "The points that the player needed, or 0 for money.", zero="money"),
    count("opponent_away", "The points that the opponent needed, or 0 for money.", zero="money"),
    count("cube", "The cube's value, before any double that is in question."),
    shared.POSITION_TYPE,
    text("depth", "How far ahead the engine looked."),
    text("engine", "The engine that rated the decision."),
    text("place", "What `show` takes to open the decision."),
)
REASONS = (
    Column("reason", ColumnType.REMARK, "Why the choice is wrong. Only the first rows have it."),
    prose("other_reasons", "What else is wrong with it.", is_for_programs=True),
)
MISTAKE_COLUMNS = (*_DECISION, *_SETTING, *REASONS)
DECISION_COLUMNS = (
    *_DECISION,
    flag("counted", "Whether it counts towards the PR."),
    shared.OWN_LUCK,
    *_SETTING,
)


@table(
    "ratings",
    "Ratings, with 95% intervals",
    shared.PLAYER,
    shared.PR,
    shared.PR_LOW,
    shared.PR_HIGH,
    shared.CHECKER_PR,
    shared.CUBE_PR,
    shared.DECISIONS,
    shared.EQUITY_LOST,
    shared.ERRORS,
    shared.BLUNDERS,
    shared.OWN_LUCK,
    count("matches", "The matches that were rated."),
    shared.LUCK,
    shared.LUCK_UNIT,
    overview="player pr pr_low pr_high checker_pr cube_pr matches net_luck luck_unit",
)
def ratings(play: RatedPlay) -> Rows:
    seats, rows = defaultdict(list), []
    for match, seat, _ in _ratings_in(play):
        seats[match.summary.players[seat]].append((match, seat))
    for player, played in seats.items():
        own = [match.rated.ratings[seat] for match, seat in played]
        lost, decisions = [r.equity_lost for r in own], [r.decisions for r in own]
        if (pr := performance_rating(sum(lost), sum(decisions))) is None:
            continue
        checker = _pooled([(r.checker_pr, r.checker_decisions) for r in own])
        cube = _pooled([(r.cube_pr, r.cube_decisions) for r in own])
        mistakes = sum(r.errors for r in own), sum(r.blunders for r in own)
        rolls = [r.luck for r in own if r.luck is not None]
        rows.append((
            player, pr, *pr_interval(lost, decisions), checker, cube, sum(decisions), sum(lost),
            *mistakes, sum(rolls) if rolls else None, len(own), *total_luck(played),
        ))  # fmt: skip
    return sorted(rows, key=lambda row: (row[1], row[0]))


def _ratings_in(play: RatedPlay) -> Iterator[tuple[RatedMatch, Seat, Rating]]:
    return ((match, *rated) for match in play.matches for rated in enumerate(match.rated.ratings))


def _pooled(prs: Sequence[tuple[float | None, int]]) -> float | None:
    """Of PRs, each with its number of decisions."""
    decisions = sum(size for _, size in prs)
    return sum((pr or 0) * size for pr, size in prs) / decisions if decisions else None


_OF_A_RATING = (
    shared.PR,
    shared.CHECKER_PR,
    shared.CUBE_PR,
    shared.DECISIONS,
    count("checker_decisions", "The checker plays that count."),
    count("cube_decisions", "The cube decisions that count."),
    shared.EQUITY_LOST,
    shared.ERRORS,
    shared.BLUNDERS,
    shared.MWC_LOST,
    shared.POINTS_LOST,
    shared.OWN_LUCK,
    figure("luck_adjusted", "The result with the luck taken out."),
)


@table(
    "match-ratings",
    "Ratings by match",
    shared.PATH,
    shared.DATE,
    shared.PLAYER,
    *_OF_A_RATING,
    shared.LUCK,
    shared.LUCK_UNIT,
)
def match_ratings(play: RatedPlay) -> Iterator[Sequence[Cell]]:
    for (_, match, rated), seat, rating in _ratings_in(play):
        figures = (getattr(rating, column.name) for column in _OF_A_RATING)
        luck = luck_of(rated.net_luck, seat), MATCHES if match.length else POINTS
        yield match.path, day_of(match), match.players[seat], *figures, *luck


@table(
    "cube-errors",
    "Cube errors by class",
    shared.PLAYER,
    _CUBE_ERROR,
    count("count", "How often the player made it."),
    shared.EQUITY_LOST,
)
def cube_errors(play: RatedPlay) -> "pd.DataFrame":
    found = play.decisions.loc[
        play.chosen(least_mistake(play.min_loss)), ["player", "cube_error", "loss"]
    ]
    classes = found.groupby(["player", "cube_error"], as_index=False, observed=True)
    totals = classes.agg(count=("loss", "size"), equity_lost=("loss", "sum"))
    return totals.sort_values(["equity_lost", "player"], ascending=[False, True])


@table(
    "phases",
    "Errors by phase of the game",
    shared.PLAYER,
    _PHASE,
    shared.PR,
    shared.DECISIONS,
    shared.EQUITY_LOST,
    shared.ERRORS,
    shared.BLUNDERS,
)
def phases(play: RatedPlay) -> "pd.DataFrame":
    found = play.decisions.loc[
        play.chosen() & play.decisions["counted"], ["player", "phase", "loss"]
    ]
    found = found.assign(error=found["loss"] >= ERROR, blunder=found["loss"] >= BLUNDER)
    totals = found.groupby(["player", "phase"], as_index=False, observed=True).agg(
        pr=("loss", "mean"),
        decisions=("loss", "size"),
        equity_lost=("loss", "sum"),
        errors=("error", "sum"),
        blunders=("blunder", "sum"),
    )
    return totals.assign(pr=as_pr(totals["pr"]))


@once
def worst_first(play: RatedPlay) -> Picks:
    picks = play.worst_first(np.flatnonzero(play.chosen(least_mistake(play.min_loss))))
    if play.top is None:
        return picks
    return np.asarray(play.decisions.iloc[picks].groupby("match").head(play.top).index)


@table(
    "mistakes",
    "Mistakes, worst first",
    *MISTAKE_COLUMNS,
    overview="player dice made best loss cube_error path line game move",
    is_long=True,
)
def mistakes(play: RatedPlay) -> Rows:
    return Listing(play, worst_first(play), MISTAKE_COLUMNS, explained=EXPLAINED)


@table("decisions", "Decisions", *DECISION_COLUMNS, is_long=True, on_a_page=OnAPage.IF_CHOSEN)
def decisions(play: RatedPlay) -> Rows:
    return Listing(play, np.flatnonzero(play.chosen(play.min_loss or 0)), DECISION_COLUMNS)


@table(
    "left-out",
    "Left out of the ratings",
    shared.PATH,
    shared.GAME,
    count("moves", "How many moves were not rated."),
    prose("reason", "Why they were not rated."),
    on_a_page=OnAPage.LAST,
)
def left_out(play: RatedPlay) -> Iterator[Sequence[Cell]]:
    for _, match, rated in play.matches:
        yield from ((match.path, gap.game, gap.moves, gap.reason) for gap in rated.left_out)
    for rows in (play.scope.matches[place] for place in sorted(play.scope.chosen)):
        if rows.failure:
            yield rows.summary.path, None, 0, rows.failure


DETAILS = match_ratings, cube_errors, phases, mistakes, decisions, left_out
