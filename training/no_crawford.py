"""Works out the equity table of a match without the Crawford rule.

Usage: python -m training.no_crawford

Each score is worth what its first game is, and the scores that can follow are known by then. The
networks give only the difference that the rule makes to that game, so their own error cancels out.
"""

from itertools import product
from pathlib import Path

from bganalyze.engine.boards import to_boards
from bganalyze.engine.search import Search
from bganalyze.engine.stakes import ladder_of
from bganalyze.equity import match_table
from bganalyze.equity.match_table import LONGEST_AWAY, equity_scale, match_chance
from bganalyze.rules.cube import LEFT, SEATS
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules

_HEADING = """\
# The chance of winning a match that is played without the Crawford rule. training/no_crawford.py
# derives it from the Kazaross-XG2 table, whose notice is in kazaross_xg2.txt.
#
# Row: points the player needs, 1 to 25. Column: points the opponent needs.
"""


def _opening_equity(state: GameState) -> float:
    search, boards = Search(ladder_of(state)), to_boards([state.position])
    left, right = (search.values(boards, seat, 2).no_double[0, 0] for seat in SEATS)
    return float(left - right) / 2


def main() -> None:
    without = Rules(LONGEST_AWAY, crawford=False)
    table = match_table.equity_table("no_crawford.txt")  # the engine reads it as it is filled in
    for own, theirs in product(range(1, LONGEST_AWAY + 1), repeat=2):
        if 1 in (own, theirs):
            table[own - 1][theirs - 1] = match_chance(own, theirs, True)
        elif own <= theirs:
            score = LONGEST_AWAY - own, LONGEST_AWAY - theirs
            usual = GameState(Variant.BACKGAMMON.start, LEFT, score=score, rules=Rules(25))
            state = usual._replace(rules=without)
            equity = equity_scale(usual).equity(match_chance(own, theirs, False))
            equity += _opening_equity(state) - _opening_equity(usual)
            chance = 0.5 if own == theirs else equity_scale(state).value(equity)
            table[own - 1][theirs - 1], table[theirs - 1][own - 1] = chance, 1 - chance
    rows = "".join(" ".join(f"{chance:.5f}" for chance in row) + "\n" for row in table)
    Path(match_table.__file__).with_name("no_crawford.txt").write_text(_HEADING + rows)


if __name__ == "__main__":
    main()
