"""The columns that several tables share."""

from bganalyze.reports.table import count, day, figure, percentage, text

PATH = text("path", "The file that holds the match.")
LINE = count("line", "The line of the file.")
PLAYER = text("player", "The player's name.")
OPPONENT = text("opponent", "The opponent's name.")
DATE = day("date", "The day of the match.")
LEFT = text("left", "The player in the left column.")
RIGHT = text("right", "The player in the right column.")
LEFT_SCORE = count("left_score", "The left player's final score.")
RIGHT_SCORE = count("right_score", "The right player's final score.")
WINNER = text("winner", "The player who won.")
GAME = count("game", "The game's number.")
MOVE = count("move", "The move's number in its game, over both players.")
LENGTH = count("length", "The points needed to win the match, or 0 for money.", zero="money")
POSITION_TYPE = text("position_type", "The kind of game, such as a blitz or a race.")
PHASE = text("phase", "The phase of the game.")
CUBE_ERROR = text("cube_error", "The class of a wrong cube decision.", only_if_any=True)
HABIT = text("habit", "The kind of mistake.")
LOSS = figure("loss", "The equity of the best choice, less that of the choice made.", decimals=3)
NO_DOUBLE = figure("no_double", "The doubler's equity without doubling.", decimals=3)
DOUBLE_TAKE = figure("double_take", "The doubler's equity after a double and a take.", decimals=3)
PR = figure("pr", "500 times the average loss of a decision; lower is better.", label="PR")
PR_LOW = figure("pr_low", "The low end of the PR's 95% interval.", label="PR low")
PR_HIGH = figure("pr_high", "The high end of the PR's 95% interval.", label="PR high")
CHECKER_PR = figure("checker_pr", "The PR of the checker plays alone.", label="checker PR")
CUBE_PR = figure("cube_pr", "The PR of the cube decisions alone.", label="cube PR")
PR_IN_FULL = PR, PR_LOW, PR_HIGH, CHECKER_PR, CUBE_PR
RATED_MATCHES = count("matches", "The matches that were rated.")
DECISIONS = count("decisions", "The decisions that count towards the PR.")
EQUITY_LOST = figure("equity_lost", "The sum of the losses.", decimals=3)
ERRORS = count("errors", "Decisions that lose 0.020 or more, blunders included.")
BLUNDERS = count("blunders", "Decisions that lose 0.080 or more.")
MWC_LOST = percentage("mwc_lost", "The match-winning chances given up.", label="MWC lost")
POINTS_LOST = figure("points_lost", "The points given up in money play.")
# People are shown one figure of luck, which is in the unit of the result that it changed.
LUCK = figure(
    "net_luck",
    "What the dice gave the player, less what they gave the opponent.",
    "luck",
    is_signed=True,
)
LUCK_UNIT = text("luck_unit", "Luck is in matches won, or in points for money.", "in")
OWN_LUCK = figure("luck", "The equity that the player's own rolls gave.", is_for_programs=True)

# What a verdict column says when the sample is too small for one.
TOO_FEW = "too few to tell"
