"""The tables of `report` that need no engine."""

from typing import TYPE_CHECKING

from bganalyze.reports import columns as shared
from bganalyze.reports.table import Column, Holds, OnAPage, Rows, TableSpec

if TYPE_CHECKING:
    from bganalyze.reports.record_frames import RecordFrames

_CODE = Column("code", Holds.TEXT, "The kind of diagnostic.")
_SEVERITY = Column("severity", Holds.TEXT, "Error or warning.")
_VERIFIED = Column("verified", Holds.FLAG, "Whether every position of the game could be followed.")
_UNVERIFIED_GAMES = Column(
    "unverified_games",
    Holds.COUNT,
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
            Column("count", Holds.COUNT, "How often it was found."),
            Column("files", Holds.COUNT, "How many files have it."),
        ),
    ),
    TableSpec(
        "faults-by-file",
        "Faults by file",
        lambda frames: frames.faults_by_file(),
        columns=(
            shared.PATH,
            Column("errors", Holds.COUNT, "The errors in the file's record."),
            Column("warnings", Holds.COUNT, "The warnings about the file."),
            shared.LINE,
            Column("first", Holds.PROSE, "The first error, or else the first warning."),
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
            Column("message", Holds.PROSE, "What is wrong."),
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
            Column("same_as", Holds.TEXT, "The file that counts in this copy's place."),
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
            Column("games", Holds.COUNT, "The games in the match."),
            _UNVERIFIED_GAMES,
            Column("valid", Holds.FLAG, "Whether the record has no error."),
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
            Column("left_before", Holds.COUNT, "The left player's score before the game."),
            Column("right_before", Holds.COUNT, "The right player's score before the game."),
            Column("crawford", Holds.FLAG, "Whether it is the Crawford game.", label="Crawford"),
            shared.WINNER,
            Column("ending", Holds.TEXT, "How the game ended."),
            Column("cube", Holds.COUNT, "The cube's value at the end."),
            Column(
                "multiplier", Holds.COUNT, "1 for a single win, 2 for a gammon, 3 for a backgammon."
            ),
            Column("points", Holds.COUNT, "The points won."),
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
            Column("matches", Holds.COUNT, "Valid matches that were played to the end."),
            Column("matches_won", Holds.COUNT, "How many of those the player won."),
            Column("games", Holds.COUNT, "Verified games played."),
            Column("games_won", Holds.COUNT, "Verified games won."),
            Column("points_won", Holds.COUNT, "Points won in verified games."),
            Column("points_lost", Holds.COUNT, "Points lost in verified games."),
            Column("gammons_won", Holds.COUNT, "Games won by a gammon."),
            Column("gammons_lost", Holds.COUNT, "Games lost by a gammon."),
            Column("backgammons_won", Holds.COUNT, "Games won by a backgammon."),
            Column("backgammons_lost", Holds.COUNT, "Games lost by a backgammon."),
            _UNVERIFIED_GAMES,
            Column(
                "invalid_matches",
                Holds.COUNT,
                "Matches whose record has an error.",
                only_if_any=True,
            ),
            Column(
                "unfinished_matches",
                Holds.COUNT,
                "Valid matches that stop before the end.",
                only_if_any=True,
            ),
            Column(
                "money_sessions", Holds.COUNT, "Valid sessions of money play.", only_if_any=True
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
            Column("matches", Holds.COUNT, "Valid matches that the two played to the end."),
            Column("won", Holds.COUNT, "How many of those the player won."),
            Column("lost", Holds.COUNT, "How many of those the opponent won."),
            Column("points_won", Holds.COUNT, "Points won in verified games, for money too."),
            Column("points_lost", Holds.COUNT, "Points lost in verified games, for money too."),
            Column("last_played", Holds.DATE, "The day of their latest match."),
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
            Column("doubles", Holds.COUNT, "Doubles offered, redoubles included."),
            Column("redoubles", Holds.COUNT, "Doubles of a cube that the player owned."),
            Column("takes", Holds.COUNT, "Doubles taken, beavers included."),
            Column("passes", Holds.COUNT, "Doubles passed."),
            Column("beavers", Holds.COUNT, "Doubles answered with a beaver.", only_if_any=True),
            Column("take_rate", Holds.PERCENTAGE, "The share of doubles that the player took."),
            Column(
                "points_after_doubling",
                Holds.FIGURE,
                "Average net points of a game in which the player doubled.",
            ),
            Column(
                "points_after_taking",
                Holds.FIGURE,
                "Average net points of a game in which the player took.",
            ),
            Column(
                "slow_post_crawford",
                Holds.COUNT,
                "Games after the Crawford game in which the trailer did not double at once.",
                label="slow post Crawford",
                only_if_any=True,
            ),
            Column(
                "unverified_doubles",
                Holds.COUNT,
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
            Column("doubler", Holds.TEXT, "The player who doubled."),
            Column("taker", Holds.TEXT, "The player who had to answer."),
            shared.LENGTH,
            Column("value", Holds.COUNT, "The value that the cube was turned to."),
            Column("redouble", Holds.FLAG, "Whether the doubler owned the cube."),
            Column("doubler_score", Holds.COUNT, "The doubler's score before the game."),
            Column("taker_score", Holds.COUNT, "The taker's score before the game."),
            Column("doubler_pips", Holds.COUNT, "The doubler's pip count."),
            Column("taker_pips", Holds.COUNT, "The taker's pip count."),
            Column("answer", Holds.TEXT, "Take, pass or beaver."),
            Column("outcome", Holds.TEXT, "Whether the doubler won or lost the game."),
            Column("doubler_points", Holds.COUNT, "The doubler's net points from the game."),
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
            Column("test", Holds.TEXT, "What is tested."),
            Column("sample", Holds.COUNT, "How many dice or rolls the test saw."),
            Column("observed", Holds.COUNT, "The count that was seen."),
            Column(
                "expected", Holds.FIGURE, "The count that fair dice give on average.", decimals=1
            ),
            Column("counting", Holds.TEXT, "What those two figures count."),
            Column(
                "p_value", Holds.FIGURE, "The chance that fair dice stray this far.", decimals=4
            ),
            Column(
                "p_corrected",
                Holds.FIGURE,
                "That chance, allowing for the number of tests.",
                decimals=4,
            ),
            Column("verdict", Holds.TEXT, "What the test suggests."),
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
            Column("rolls", Holds.COUNT, "How many rolls are left out."),
            Column("left_out", Holds.TEXT, "Which rolls are left out."),
            Column("reason", Holds.PROSE, "Why the dice look made up."),
        ),
        is_detail=True,
        on_a_page=OnAPage.LAST,
    ),
)
