"""The columns that several tables share."""

from bganalyze.reports.table import Column, ColumnType

PATH = Column("path", ColumnType.TEXT, "The file that holds the match.")
LINE = Column("line", ColumnType.COUNT, "The line of the file.")
PLAYER = Column("player", ColumnType.TEXT, "The player's name.")
OPPONENT = Column("opponent", ColumnType.TEXT, "The opponent's name.")
DATE = Column("date", ColumnType.DATE, "The day of the match.")
LEFT = Column("left", ColumnType.TEXT, "The player in the left column.")
RIGHT = Column("right", ColumnType.TEXT, "The player in the right column.")
LEFT_SCORE = Column("left_score", ColumnType.COUNT, "The left player's final score.")
RIGHT_SCORE = Column("right_score", ColumnType.COUNT, "The right player's final score.")
WINNER = Column("winner", ColumnType.TEXT, "The player who won.")
GAME = Column("game", ColumnType.COUNT, "The game's number.")
MOVE = Column("move", ColumnType.COUNT, "The move's number in its game, over both players.")
LENGTH = Column("length", ColumnType.COUNT, "The points needed to win the match, or 0 for money.")
POSITION_TYPE = Column(
    "position_type", ColumnType.TEXT, "The kind of game, such as a blitz or a race."
)
LOSS = Column(
    "loss",
    ColumnType.FIGURE,
    "The equity of the best choice, less that of the choice made.",
    decimals=3,
)
NO_DOUBLE = Column(
    "no_double", ColumnType.FIGURE, "The doubler's equity without doubling.", decimals=3
)
DOUBLE_TAKE = Column(
    "double_take", ColumnType.FIGURE, "The doubler's equity after a double and a take.", decimals=3
)
PR = Column(
    "pr",
    ColumnType.FIGURE,
    "500 times the average loss of a decision; lower is better.",
    label="PR",
)
PR_LOW = Column(
    "pr_low", ColumnType.FIGURE, "The low end of the PR's 95% interval.", label="PR low"
)
PR_HIGH = Column(
    "pr_high", ColumnType.FIGURE, "The high end of the PR's 95% interval.", label="PR high"
)
CHECKER_PR = Column(
    "checker_pr", ColumnType.FIGURE, "The PR of the checker plays alone.", label="checker PR"
)
CUBE_PR = Column(
    "cube_pr", ColumnType.FIGURE, "The PR of the cube decisions alone.", label="cube PR"
)
DECISIONS = Column("decisions", ColumnType.COUNT, "The decisions that count towards the PR.")
EQUITY_LOST = Column("equity_lost", ColumnType.FIGURE, "The sum of the losses.", decimals=3)
ERRORS = Column("errors", ColumnType.COUNT, "Decisions that lose 0.020 or more, blunders included.")
BLUNDERS = Column("blunders", ColumnType.COUNT, "Decisions that lose 0.080 or more.")
MWC_LOST = Column(
    "mwc_lost", ColumnType.PERCENTAGE, "The match-winning chances given up.", label="MWC lost"
)
POINTS_LOST = Column("points_lost", ColumnType.FIGURE, "The points given up in money play.")
LUCK = Column("luck", ColumnType.FIGURE, "The equity that the dice gave, beyond an average roll.")

# What a verdict column says when the sample is too small for one.
TOO_FEW = "too few to tell"
