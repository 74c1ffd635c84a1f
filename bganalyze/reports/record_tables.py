"""The tables of `report` that need no engine."""

from typing import TYPE_CHECKING

from bganalyze.reports import columns as shared
from bganalyze.reports.table import Column, ColumnType, OnAPage, Rows, TableSpec

if TYPE_CHECKING:
    from bganalyze.reports.record_frames import RecordFrames

_CODE = Column("code", ColumnType.TEXT, "The kind of diagnostic.")
_SEVERITY = Column("severity", ColumnType.TEXT, "Error or warning.")
_VERIFIED = Column(
    "verified", ColumnType.FLAG, "Whether every position of the game could be followed."
)
_UNVERIFIED_GAMES = Column(
    "unverified_games",
    ColumnType.COUNT,
    "Games with a position that could not be followed.",
    only_if_any=True,
)


def _notable_dice(rows: Rows) -> Rows:
    """The tests of everyone's rolls, which come first, and any other that raised a doubt."""
    from bganalyze.reports.dice_counts import UNLIKELY

    return [row for row in rows if row[0] == rows[0][0] or row[-1] == UNLIKELY]


# In the order shown.
RECORD_TABLES: tuple[TableSpec["RecordFrames"], ...] = (
    TableSpec(
        "faults",
        "Faults by code",
        lambda frames: frames.faults(),
        columns=(
            _CODE,
            _SEVERITY,
            Column("count", ColumnType.COUNT, "How often it was found."),
            Column("files", ColumnType.COUNT, "How many files have it."),
        ),
    ),
    TableSpec(
        "faults-by-file",
        "Faults by file",
        lambda frames: frames.faults_by_file(),
        columns=(
            shared.PATH,
            Column("errors", ColumnType.COUNT, "The errors in the file's record."),
            Column("warnings", ColumnType.COUNT, "The warnings about the file."),
            shared.LINE,
            Column("first", ColumnType.PROSE, "The first error, or else the first warning."),
        ),
    ),
    TableSpec(
        "diagnostics",
        "Diagnostics",
        lambda frames: frames.diagnostics(),
        columns=(
            shared.PATH,
            shared.LINE,
            _SEVERITY,
            _CODE,
            Column("message", ColumnType.PROSE, "What is wrong."),
        ),
        is_detail=True,
        on_a_page=OnAPage.LAST,
    ),
    TableSpec(
        "duplicates",
        "Duplicates, counted once",
        lambda frames: frames.duplicates(),
        columns=(
            shared.PATH,
            Column("same_as", ColumnType.TEXT, "The file that counts in this copy's place."),
        ),
        on_a_page=OnAPage.LAST,
    ),
    TableSpec(
        "matches",
        "Matches",
        lambda frames: frames.matches(),
        columns=(
            shared.PATH,
            shared.DATE,
            shared.LEFT,
            shared.RIGHT,
            shared.LENGTH,
            shared.LEFT_SCORE,
            shared.RIGHT_SCORE,
            shared.WINNER,
            Column("games", ColumnType.COUNT, "The games in the match."),
            _UNVERIFIED_GAMES,
            Column("valid", ColumnType.FLAG, "Whether the record has no error."),
        ),
        overview="path left right length left_score right_score valid",
        on_a_page=OnAPage.LAST,
    ),
    TableSpec(
        "games",
        "Games",
        lambda frames: frames.games(),
        columns=(
            shared.PATH,
            shared.LEFT,
            shared.RIGHT,
            shared.GAME,
            Column("left_before", ColumnType.COUNT, "The left player's score before the game."),
            Column("right_before", ColumnType.COUNT, "The right player's score before the game."),
            Column(
                "crawford", ColumnType.FLAG, "Whether it is the Crawford game.", label="Crawford"
            ),
            shared.WINNER,
            Column("ending", ColumnType.TEXT, "How the game ended."),
            Column("cube", ColumnType.COUNT, "The cube's value at the end."),
            Column(
                "multiplier",
                ColumnType.COUNT,
                "1 for a single win, 2 for a gammon, 3 for a backgammon.",
            ),
            Column("points", ColumnType.COUNT, "The points won."),
            _VERIFIED,
        ),
        is_detail=True,
        on_a_page=OnAPage.IF_CHOSEN,
    ),
    TableSpec(
        "players",
        "Players",
        lambda frames: frames.players(),
        columns=(
            shared.PLAYER,
            Column("matches", ColumnType.COUNT, "Valid matches that were played to the end."),
            Column("matches_won", ColumnType.COUNT, "How many of those the player won."),
            Column("games", ColumnType.COUNT, "Verified games played."),
            Column("games_won", ColumnType.COUNT, "Verified games won."),
            Column("points_won", ColumnType.COUNT, "Points won in verified games."),
            Column("points_lost", ColumnType.COUNT, "Points lost in verified games."),
            Column("gammons_won", ColumnType.COUNT, "Games won by a gammon."),
            Column("gammons_lost", ColumnType.COUNT, "Games lost by a gammon."),
            Column("backgammons_won", ColumnType.COUNT, "Games won by a backgammon."),
            Column("backgammons_lost", ColumnType.COUNT, "Games lost by a backgammon."),
            _UNVERIFIED_GAMES,
            Column(
                "invalid_matches",
                ColumnType.COUNT,
                "Matches whose record has an error.",
                only_if_any=True,
            ),
            Column(
                "unfinished_matches",
                ColumnType.COUNT,
                "Valid matches that stop before the end.",
                only_if_any=True,
            ),
            Column(
                "money_sessions",
                ColumnType.COUNT,
                "Valid sessions of money play.",
                only_if_any=True,
            ),
        ),
        overview="player matches matches_won games games_won points_won points_lost gammons_won "
        "gammons_lost unverified_games invalid_matches unfinished_matches money_sessions",
    ),
    TableSpec(
        "head-to-head",
        "Head to head",
        lambda frames: frames.head_to_head(),
        columns=(
            shared.PLAYER,
            shared.OPPONENT,
            Column("matches", ColumnType.COUNT, "Valid matches that the two played to the end."),
            Column("won", ColumnType.COUNT, "How many of those the player won."),
            Column("lost", ColumnType.COUNT, "How many of those the opponent won."),
            Column("points_won", ColumnType.COUNT, "Points won in verified games, for money too."),
            Column(
                "points_lost", ColumnType.COUNT, "Points lost in verified games, for money too."
            ),
            Column("last_played", ColumnType.DATE, "The day of their latest match."),
        ),
        is_detail=True,
        on_a_page=OnAPage.LAST,
    ),
    TableSpec(
        "cube",
        "Cube decisions by player",
        lambda frames: frames.cube(),
        columns=(
            shared.PLAYER,
            Column("doubles", ColumnType.COUNT, "Doubles offered, redoubles included."),
            Column("redoubles", ColumnType.COUNT, "Doubles of a cube that the player owned."),
            Column("takes", ColumnType.COUNT, "Doubles taken, beavers included."),
            Column("passes", ColumnType.COUNT, "Doubles passed."),
            Column(
                "beavers", ColumnType.COUNT, "Doubles answered with a beaver.", only_if_any=True
            ),
            Column(
                "take_rate", ColumnType.PERCENTAGE, "The share of doubles that the player took."
            ),
            Column(
                "points_after_doubling",
                ColumnType.FIGURE,
                "Average net points of a game in which the player doubled.",
            ),
            Column(
                "points_after_taking",
                ColumnType.FIGURE,
                "Average net points of a game in which the player took.",
            ),
            Column(
                "slow_post_crawford",
                ColumnType.COUNT,
                "Games after the Crawford game in which the trailer did not double at once.",
                label="slow post Crawford",
                only_if_any=True,
            ),
            Column(
                "unverified_doubles",
                ColumnType.COUNT,
                "Doubles in unverified games, which count nowhere else.",
                only_if_any=True,
            ),
        ),
    ),
    TableSpec(
        "cube-actions",
        "Cube actions",
        lambda frames: frames.cube_actions(),
        columns=(
            shared.PATH,
            shared.GAME,
            shared.MOVE,
            shared.LINE,
            Column("doubler", ColumnType.TEXT, "The player who doubled."),
            Column("taker", ColumnType.TEXT, "The player who had to answer."),
            shared.LENGTH,
            Column("value", ColumnType.COUNT, "The value that the cube was turned to."),
            Column("redouble", ColumnType.FLAG, "Whether the doubler owned the cube."),
            Column("doubler_score", ColumnType.COUNT, "The doubler's score before the game."),
            Column("taker_score", ColumnType.COUNT, "The taker's score before the game."),
            Column("doubler_pips", ColumnType.COUNT, "The doubler's pip count."),
            Column("taker_pips", ColumnType.COUNT, "The taker's pip count."),
            Column("answer", ColumnType.TEXT, "Take, pass or beaver."),
            Column("outcome", ColumnType.TEXT, "Whether the doubler won or lost the game."),
            Column("doubler_points", ColumnType.COUNT, "The doubler's net points from the game."),
            _VERIFIED,
        ),
        is_detail=True,
        on_a_page=OnAPage.IF_CHOSEN,
    ),
    TableSpec(
        "dice",
        "Dice tests",
        lambda frames: frames.dice(),
        columns=(
            shared.PLAYER,
            Column("test", ColumnType.TEXT, "What is tested."),
            Column("sample", ColumnType.COUNT, "How many dice or rolls the test saw."),
            Column("observed", ColumnType.COUNT, "The count that was seen."),
            Column(
                "expected",
                ColumnType.FIGURE,
                "The count that fair dice give on average.",
                decimals=1,
            ),
            Column("counting", ColumnType.TEXT, "What those two figures count."),
            Column(
                "p_value",
                ColumnType.FIGURE,
                "The chance that fair dice stray this far.",
                decimals=4,
            ),
            Column(
                "p_corrected",
                ColumnType.FIGURE,
                "That chance, allowing for the number of tests.",
                decimals=4,
            ),
            Column("verdict", ColumnType.TEXT, "What the test suggests."),
        ),
        overview="player test observed expected p_corrected verdict",
        overview_rows=_notable_dice,
        on_a_page=OnAPage.LAST,
    ),
    TableSpec(
        "placeholder-dice",
        "Placeholder dice, left out of the tests",
        lambda frames: frames.placeholder_dice(),
        columns=(
            shared.PATH,
            Column("rolls", ColumnType.COUNT, "How many rolls are left out."),
            Column("left_out", ColumnType.TEXT, "Which rolls are left out."),
            Column("reason", ColumnType.PROSE, "Why the dice look made up."),
        ),
        is_detail=True,
        on_a_page=OnAPage.LAST,
    ),
)
