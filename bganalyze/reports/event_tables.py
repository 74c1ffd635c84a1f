"""The tables of `standings`."""

from typing import TYPE_CHECKING

from bganalyze.reports import columns as shared
from bganalyze.reports.table import Column, ColumnType, OnAPage, TableSpec

if TYPE_CHECKING:
    from bganalyze.reports.event_frames import EventFrames

_RANK = Column("rank", ColumnType.COUNT, "The place, which level players share.")
_ROW = Column("row", ColumnType.COUNT, "The row of the results sheet.")
_STAGE = Column("stage", ColumnType.TEXT, "The stage of the event.")
_ROUND = Column("round", ColumnType.TEXT, "The round.")
_STANDING = (
    _RANK,
    shared.PLAYER,
    Column("points", ColumnType.FIGURE, "The points for wins, with any for byes and PR."),
    Column("played", ColumnType.COUNT, "Matches and money sessions played."),
    Column("wins", ColumnType.COUNT, "Matches won."),
    Column("losses", ColumnType.COUNT, "Matches lost."),
    Column("byes", ColumnType.COUNT, "Rounds sat out. A bye is not a match played."),
    Column("points_for", ColumnType.COUNT, "Points scored within the matches."),
    Column("points_against", ColumnType.COUNT, "Points that the opponents scored."),
    Column("net_points", ColumnType.COUNT, "Points won less points lost in money play."),
    Column(
        "pr_points",
        ColumnType.COUNT,
        "Matches in which the player had the lower PR.",
        label="PR points",
    ),
    Column(
        "average_pr",
        ColumnType.FIGURE,
        "The PR over all rated matches; lower is better.",
        label="average PR",
        decimals=3,
    ),
    Column("head_to_head", ColumnType.FIGURE, "Wins against the players who are level."),
    Column("buchholz", ColumnType.FIGURE, "The sum of the opponents' points.", label="Buchholz"),
    Column(
        "buchholz_cut",
        ColumnType.FIGURE,
        "The same without the weakest opponent.",
        label="Buchholz cut",
    ),
    Column(
        "sonneborn_berger",
        ColumnType.FIGURE,
        "The sum of the beaten opponents' points.",
        label="Sonneborn Berger",
    ),
    Column("point_difference", ColumnType.COUNT, "Points for, less points against."),
    Column("fibs", ColumnType.FIGURE, "The FIBS rating, from a start of 1500.", label="FIBS"),
    Column("status", ColumnType.TEXT, "Whether the player won, is still in, or went out."),
)

# In the order shown.
EVENT_TABLES: tuple[TableSpec["EventFrames"], ...] = (
    TableSpec(
        "standings",
        "Standings",
        lambda frames: frames.standings(),
        columns=_STANDING,
        is_shown_empty=True,
    ),
    TableSpec(
        "stages",
        "Stages",
        lambda frames: frames.stages(),
        columns=(
            Column("name", ColumnType.TEXT, "The stage of the event.", label="stage"),
            Column("format", ColumnType.TEXT, "How the stage is played."),
            Column("players", ColumnType.COUNT, "The players in it."),
            Column("winner", ColumnType.TEXT, "Who won it, once it is finished."),
            Column("finished", ColumnType.FLAG, "Whether nothing is left to play."),
            Column("assumed", ColumnType.PROSE, "What was worked out from the results."),
        ),
        overview="name format players winner finished",
    ),
    TableSpec(
        "places",
        "Places in each stage",
        lambda frames: frames.places(),
        columns=(_STAGE, *_STANDING),
    ),
    TableSpec(
        "crosstable",
        "Crosstable",
        lambda frames: frames.crosstable(),
        columns=(
            Column("no", ColumnType.COUNT, "The number that heads this player's column."),
            shared.PLAYER,
        ),
        other_columns="The result against the player with this number.",
    ),
    TableSpec(
        "progress",
        "Progress by round",
        lambda frames: frames.progress(),
        columns=(
            _RANK,
            shared.PLAYER,
        ),
        other_columns="The result, the opponent and, in brackets, the wins so far.",
    ),
    TableSpec(
        "fixtures",
        "Still to play",
        lambda frames: frames.fixtures(),
        columns=(_STAGE, _ROUND, shared.DATE, shared.LEFT, shared.RIGHT, _ROW),
    ),
    TableSpec(
        "leaderboard",
        "PR leaderboard, with 95% intervals",
        lambda frames: frames.leaderboard(),
        columns=(
            Column("rank", ColumnType.COUNT, "The place. It is empty below the event's minimum."),
            shared.PLAYER,
            shared.PR,
            Column(
                "pr_low", ColumnType.FIGURE, "The low end of the PR's 95% interval.", label="PR low"
            ),
            Column(
                "pr_high",
                ColumnType.FIGURE,
                "The high end of the PR's 95% interval.",
                label="PR high",
            ),
            Column("matches", ColumnType.COUNT, "The matches that were rated."),
            shared.DECISIONS,
        ),
    ),
    TableSpec(
        "results",
        "Results that count",
        lambda frames: frames.results(),
        columns=(
            _ROUND,
            shared.DATE,
            shared.LEFT,
            shared.RIGHT,
            shared.LEFT_SCORE,
            shared.RIGHT_SCORE,
            shared.WINNER,
            Column("walkover", ColumnType.FLAG, "Whether it was won without play."),
            Column(
                "left_pr", ColumnType.FIGURE, "The left player's PR.", label="left PR", decimals=3
            ),
            Column(
                "right_pr",
                ColumnType.FIGURE,
                "The right player's PR.",
                label="right PR",
                decimals=3,
            ),
            Column("source", ColumnType.TEXT, "Whether the log or the sheet gave the result."),
            _ROW,
            shared.PATH,
            _STAGE,
        ),
        on_a_page=OnAPage.LAST,
    ),
    TableSpec(
        "discrepancies",
        "Discrepancies",
        lambda frames: frames.discrepancies(),
        columns=(
            Column("code", ColumnType.TEXT, "The kind of discrepancy."),
            Column("message", ColumnType.PROSE, "What disagrees."),
            _ROW,
            shared.PATH,
        ),
        overview="code message",
        is_shown_empty=True,
    ),
)
EVENT_SPECS = {spec.name: spec for spec in EVENT_TABLES}
