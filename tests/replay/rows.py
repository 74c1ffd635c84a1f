"""The rows of short games, for `tests.helpers.game`."""

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
LEFT_CASHES = OPENING + "Doubles => 2 | Drops\n      Wins 1 point"
RIGHT_CASHES = "31: 8/5 6/5 | Doubles => 2\nDrops | Wins 1 point"
LEFT_GETS = OPENING + "      Wins {} points"
RIGHT_GETS = OPENING + " | Wins {} points"
