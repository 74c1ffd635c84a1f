"""The columns that several tables share."""

from bganalyze.reports.table import Column, Holds

PATH = Column("path", Holds.TEXT, "The file that holds the match.")
LINE = Column("line", Holds.COUNT, "The line of the file.")
PLAYER = Column("player", Holds.TEXT, "The player's name.")
OPPONENT = Column("opponent", Holds.TEXT, "The opponent's name.")
DATE = Column("date", Holds.DATE, "The day of the match.")
LEFT = Column("left", Holds.TEXT, "The player in the left column.")
RIGHT = Column("right", Holds.TEXT, "The player in the right column.")
LEFT_SCORE = Column("left_score", Holds.COUNT, "The left player's final score.")
RIGHT_SCORE = Column("right_score", Holds.COUNT, "The right player's final score.")
WINNER = Column("winner", Holds.TEXT, "The player who won.")
GAME = Column("game", Holds.COUNT, "The game's number.")
MOVE = Column("move", Holds.COUNT, "The move's number in its game, over both players.")
LENGTH = Column("length", Holds.COUNT, "The points needed to win the match, or 0 for money.")
POSITION_TYPE = Column("position_type", Holds.TEXT, "The kind of game, such as a blitz or a race.")
LOSS = Column(
    "loss", Holds.FIGURE, "The equity of the best choice, less that of the choice made.", decimals=3
)
NO_DOUBLE = Column("no_double", Holds.FIGURE, "The doubler's equity without doubling.", decimals=3)
DOUBLE_TAKE = Column(
    "double_take", Holds.FIGURE, "The doubler's equity after a double and a take.", decimals=3
)
PR = Column(
    "pr", Holds.FIGURE, "500 times the average loss of a decision; lower is better.", label="PR"
)
PR_LOW = Column("pr_low", Holds.FIGURE, "The low end of the PR's 95% interval.", label="PR low")
PR_HIGH = Column("pr_high", Holds.FIGURE, "The high end of the PR's 95% interval.", label="PR high")
CHECKER_PR = Column(
    "checker_pr", Holds.FIGURE, "The PR of the checker plays alone.", label="checker PR"
)
CUBE_PR = Column("cube_pr", Holds.FIGURE, "The PR of the cube decisions alone.", label="cube PR")
DECISIONS = Column("decisions", Holds.COUNT, "The decisions that count towards the PR.")
EQUITY_LOST = Column("equity_lost", Holds.FIGURE, "The sum of the losses.", decimals=3)
ERRORS = Column("errors", Holds.COUNT, "Decisions that lose 0.020 or more, blunders included.")
BLUNDERS = Column("blunders", Holds.COUNT, "Decisions that lose 0.080 or more.")
MWC_LOST = Column(
    "mwc_lost", Holds.PERCENTAGE, "The match-winning chances given up.", label="MWC lost"
)
POINTS_LOST = Column("points_lost", Holds.FIGURE, "The points given up in money play.")
LUCK = Column("luck", Holds.FIGURE, "The equity that the dice gave, beyond an average roll.")

# What a verdict column says when the sample is too small for one.
TOO_FEW = "too few to tell"
