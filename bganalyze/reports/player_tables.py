"""The tables that answer a player's questions: form, leaks and luck."""

from typing import TYPE_CHECKING

from bganalyze.reports import columns as shared
from bganalyze.reports.table import Column, ColumnType, OnAPage, Rows, TableSpec

if TYPE_CHECKING:
    from bganalyze.reports.rating_frames import RatingFrames

_LEAK = (
    shared.DECISIONS,
    shared.ERRORS,
    shared.EQUITY_LOST,
    shared.PR,
    shared.PR_LOW,
    shared.PR_HIGH,
    Column(
        "other_pr", ColumnType.FIGURE, "The PR of all the player's other decisions.", "PR elsewhere"
    ),
    Column(
        "opponents_pr", ColumnType.FIGURE, "The opponents' PR in such decisions.", "opponents' PR"
    ),
    Column("verdict", ColumnType.TEXT, "Whether the PR stands out by more than chance."),
    Column("find", ColumnType.COMMAND, "These commands list each row's errors."),
)


def _leaks_by(name: str, title: str, *classes: Column) -> TableSpec["RatingFrames"]:
    figure = classes[0].name
    return TableSpec(
        name,
        f"{title}, costliest first",
        lambda frames: frames.of_players.leaks_by(figure),
        lead=lambda frames: frames.of_players.leaks_in_words(figure),
        columns=(shared.PLAYER, *classes, *_LEAK),
        is_detail=True,
    )


def _rolling(column: Column) -> Column:
    meaning = f"The {column.label} over this match and those just before it."
    return Column(f"rolling_{column.name}", ColumnType.FIGURE, meaning, f"rolling {column.label}")


# In the order shown.


def _over_several_months(rows: Rows) -> Rows:
    """A single month only repeats the ratings."""
    return rows if len({month for _, month, *_ in rows}) > 1 else []


PLAYER_TABLES: tuple[TableSpec["RatingFrames"], ...] = (
    TableSpec(
        "form",
        "Form, by month",
        lambda frames: frames.of_players.form(),
        lead=lambda frames: frames.of_players.form_in_words(),
        columns=(
            shared.PLAYER,
            Column("month", ColumnType.TEXT, "The month in which the matches were played."),
            Column("matches", ColumnType.COUNT, "The matches that were rated."),
            shared.DECISIONS,
            shared.PR,
            shared.PR_LOW,
            shared.PR_HIGH,
            shared.CHECKER_PR,
            shared.CUBE_PR,
        ),
        overview_rows=_over_several_months,
    ),
    TableSpec(
        "rolling-form",
        "Form, as a rolling average",
        lambda frames: frames.of_players.rolling_form(),
        columns=(
            shared.PLAYER,
            shared.DATE,
            shared.PATH,
            shared.DECISIONS,
            shared.PR,
            *map(_rolling, (shared.PR, shared.CHECKER_PR, shared.CUBE_PR)),
        ),
        is_detail=True,
        on_a_page=OnAPage.IF_CHOSEN,
    ),
    TableSpec(
        "leaks",
        "Leaks, costliest first",
        lambda frames: frames.of_players.leaks(),
        lead=lambda frames: frames.of_players.leaks_in_words(),
        columns=(
            shared.PLAYER,
            Column("name", ColumnType.TEXT, "The type, the score, or the right cube action."),
            Column(
                "area", ColumnType.TEXT, "A position type, a score, or a role in a cube decision."
            ),
            *_LEAK,
        ),
        overview="player name area decisions equity_lost pr other_pr verdict find",
    ),
    _leaks_by("position-types", "Losses by position type", shared.POSITION_TYPE),
    _leaks_by(
        "scores",
        "Losses by match score",
        Column("score", ColumnType.TEXT, "The kind of score, seen by the player."),
    ),
    _leaks_by(
        "cube-leaks",
        "Losses by cube action",
        Column("right_action", ColumnType.TEXT, "What the player should have done."),
        Column("role", ColumnType.TEXT, "Whether the player was the doubler or the taker."),
    ),
    TableSpec(
        "luck",
        "Luck",
        lambda frames: frames.of_players.luck(),
        lead=lambda frames: frames.of_players.luck_in_words(),
        columns=(
            shared.PLAYER,
            Column("unit", ColumnType.TEXT, "What is won: matches, or net points in money play."),
            Column("played", ColumnType.COUNT, "The matches, or the games of money play."),
            Column("won", ColumnType.COUNT, "What the player won."),
            *(
                Column(name, ColumnType.FIGURE, meaning, decimals=1)
                for name, meaning in (
                    ("expected", "What the same play would have won with even luck."),
                    ("expected_low", "The low end of what fair dice give 19 times in 20."),
                    ("expected_high", "The high end of what fair dice give 19 times in 20."),
                    ("net_luck", "What the dice gave the player, less what they gave opponents."),
                )
            ),
            Column("verdict", ColumnType.TEXT, "Whether the luck was beyond the ordinary."),
        ),
        overview_rows=lambda rows: [row for row in rows if row[-1] != shared.TOO_FEW],
    ),
)
