"""The tables of rated play."""

from typing import TYPE_CHECKING

from bganalyze.reports import columns as shared
from bganalyze.reports.player_tables import PLAYER_TABLES
from bganalyze.reports.table import Column, ColumnType, OnAPage, TableSpec

if TYPE_CHECKING:
    from bganalyze.reports.rating_frames import RatingFrames

_CUBE_ERROR = Column(
    "cube_error", ColumnType.TEXT, "The class of a wrong cube decision.", only_if_any=True
)
_PHASE = Column("phase", ColumnType.TEXT, "The phase of the game.")
_DECISION = (
    shared.PATH,
    shared.PLAYER,
    shared.GAME,
    shared.MOVE,
    shared.LINE,
    Column(
        "kind", ColumnType.TEXT, "A checker play, whether to double, an answer, or a resignation."
    ),
    _PHASE,
    Column("dice", ColumnType.TEXT, "The roll."),
    Column("made", ColumnType.TEXT, "The choice that the player made."),
    Column("best", ColumnType.TEXT, "The engine's choice."),
    shared.LOSS,
    Column("grade", ColumnType.TEXT, "Error from a loss of 0.020, and blunder from 0.080."),
    _CUBE_ERROR,
    shared.MWC_LOST,
    shared.NO_DOUBLE,
    shared.DOUBLE_TAKE,
    Column("xgid", ColumnType.TEXT, "The position, to paste into another program.", label="XGID"),
)
_SETTING = (
    shared.OPPONENT,
    shared.DATE,
    shared.LENGTH,
    Column("away", ColumnType.COUNT, "The points that the player needed, or 0 for money."),
    Column(
        "opponent_away", ColumnType.COUNT, "The points that the opponent needed, or 0 for money."
    ),
    Column("cube", ColumnType.COUNT, "The cube's value, before any double that is in question."),
    shared.POSITION_TYPE,
    Column("depth", ColumnType.TEXT, "How far ahead the engine looked."),
    Column("engine", ColumnType.TEXT, "The engine that rated the decision."),
)
MISTAKE_COLUMNS = (*_DECISION, *_SETTING)
DECISION_COLUMNS = (
    *_DECISION,
    Column("counted", ColumnType.FLAG, "Whether it counts towards the PR."),
    shared.LUCK,
    *_SETTING,
)

# In the order shown.
RATING_TABLES: tuple[TableSpec["RatingFrames"], ...] = (
    TableSpec(
        "ratings",
        "Ratings, with 95% intervals",
        lambda frames: frames.ratings(),
        columns=(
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
            shared.LUCK,
            Column("matches", ColumnType.COUNT, "The matches that were rated."),
        ),
        overview="player pr pr_low pr_high checker_pr cube_pr decisions errors blunders luck",
    ),
    *PLAYER_TABLES,
    TableSpec(
        "match-ratings",
        "Ratings by match",
        lambda frames: frames.match_ratings(),
        columns=(
            shared.PATH,
            shared.DATE,
            shared.PLAYER,
            shared.PR,
            shared.CHECKER_PR,
            shared.CUBE_PR,
            shared.DECISIONS,
            Column("checker_decisions", ColumnType.COUNT, "The checker plays that count."),
            Column("cube_decisions", ColumnType.COUNT, "The cube decisions that count."),
            shared.EQUITY_LOST,
            shared.ERRORS,
            shared.BLUNDERS,
            shared.MWC_LOST,
            shared.POINTS_LOST,
            shared.LUCK,
            Column("luck_adjusted", ColumnType.FIGURE, "The result with the luck taken out."),
        ),
        is_detail=True,
    ),
    TableSpec(
        "cube-errors",
        "Cube errors by class",
        lambda frames: frames.cube_errors(),
        columns=(
            shared.PLAYER,
            _CUBE_ERROR,
            Column("count", ColumnType.COUNT, "How often the player made it."),
            shared.EQUITY_LOST,
        ),
    ),
    TableSpec(
        "phases",
        "Errors by phase of the game",
        lambda frames: frames.phases(),
        columns=(
            shared.PLAYER,
            _PHASE,
            shared.PR,
            shared.DECISIONS,
            shared.EQUITY_LOST,
            shared.ERRORS,
            shared.BLUNDERS,
        ),
        is_detail=True,
    ),
    TableSpec(
        "mistakes",
        "Mistakes, worst first",
        lambda frames: frames.frame(frames.mistakes(), MISTAKE_COLUMNS),
        listing=lambda frames: frames.mistakes(),
        columns=MISTAKE_COLUMNS,
        overview="player dice made best loss cube_error path line game move",
    ),
    TableSpec(
        "decisions",
        "Decisions",
        lambda frames: frames.frame(frames.decisions(), DECISION_COLUMNS),
        listing=lambda frames: frames.decisions(),
        columns=DECISION_COLUMNS,
        is_detail=True,
        on_a_page=OnAPage.IF_CHOSEN,
    ),
    TableSpec(
        "left-out",
        "Left out of the ratings",
        lambda frames: frames.left_out(),
        columns=(
            shared.PATH,
            shared.GAME,
            Column("moves", ColumnType.COUNT, "How many moves were not rated."),
            Column("reason", ColumnType.PROSE, "Why they were not rated."),
        ),
        on_a_page=OnAPage.LAST,
    ),
)
