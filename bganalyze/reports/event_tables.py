"""The tables of `standings`."""

from typing import TYPE_CHECKING

from bganalyze.reports import columns as shared
from bganalyze.reports.table import Column, Holds, OnAPage, TableSpec

if TYPE_CHECKING:
    from bganalyze.reports.event_frames import EventFrames

_RANK = Column("rank", Holds.COUNT, "The place, which level players share.")
_ROW = Column("row", Holds.COUNT, "The row of the results sheet.")
_STAGE = Column("stage", Holds.TEXT, "The stage of the event.")
_ROUND = Column("round", Holds.TEXT, "The round.")
_STANDING = (
    _RANK,
    shared.PLAYER,
    Column("points", Holds.FIGURE, "The points for wins, with any for byes and PR."),
    Column("played", Holds.COUNT, "Matches and money sessions played."),
    Column("wins", Holds.COUNT, "Matches won."),
    Column("losses", Holds.COUNT, "Matches lost."),
    Column("byes", Holds.COUNT, "Rounds sat out. A bye is not a match played."),
    Column("points_for", Holds.COUNT, "Points scored within the matches."),
    Column("points_against", Holds.COUNT, "Points that the opponents scored."),
    Column("net_points", Holds.COUNT, "Points won less points lost in money play."),
    Column(
        "pr_points",
        Holds.COUNT,
        "Matches in which the player had the lower PR.",
        label="PR points",
    ),
    Column(
        "average_pr",
        Holds.FIGURE,
        "The PR over all rated matches; lower is better.",
        label="average PR",
        decimals=3,
    ),
    Column("head_to_head", Holds.FIGURE, "Wins against the players who are level."),
    Column("buchholz", Holds.FIGURE, "The sum of the opponents' points.", label="Buchholz"),
    Column(
        "buchholz_cut",
        Holds.FIGURE,
        "The same without the weakest opponent.",
        label="Buchholz cut",
    ),
    Column(
        "sonneborn_berger",
        Holds.FIGURE,
        "The sum of the beaten opponents' points.",
        label="Sonneborn Berger",
    ),
    Column("point_difference", Holds.COUNT, "Points for, less points against."),
    Column("fibs", Holds.FIGURE, "The FIBS rating, from a start of 1500.", label="FIBS"),
    Column("status", Holds.TEXT, "Whether the player won, is still in, or went out."),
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
            Column("name", Holds.TEXT, "The stage of the event.", label="stage"),
            Column("format", Holds.TEXT, "How the stage is played."),
            Column("players", Holds.COUNT, "The players in it."),
            Column("winner", Holds.TEXT, "Who won it, once it is finished."),
            Column("finished", Holds.FLAG, "Whether nothing is left to play."),
            Column("assumed", Holds.PROSE, "What was worked out from the results."),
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
            Column("no", Holds.COUNT, "The number that heads this player's column."),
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
            Column("rank", Holds.COUNT, "The place. It is empty below the event's minimum."),
            shared.PLAYER,
            shared.PR,
            Column("pr_low", Holds.FIGURE, "The low end of the PR's 95% interval.", label="PR low"),
            Column(
                "pr_high", Holds.FIGURE, "The high end of the PR's 95% interval.", label="PR high"
            ),
            Column("matches", Holds.COUNT, "The matches that were rated."),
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
            Column("walkover", Holds.FLAG, "Whether it was won without play."),
            Column("left_pr", Holds.FIGURE, "The left player's PR.", label="left PR", decimals=3),
            Column(
                "right_pr", Holds.FIGURE, "The right player's PR.", label="right PR", decimals=3
            ),
            Column("source", Holds.TEXT, "Whether the log or the sheet gave the result."),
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
            Column("code", Holds.TEXT, "The kind of discrepancy."),
            Column("message", Holds.PROSE, "What disagrees."),
            _ROW,
            shared.PATH,
        ),
        overview="code message",
        is_shown_empty=True,
    ),
)
EVENT_SPECS = {spec.name: spec for spec in EVENT_TABLES}
