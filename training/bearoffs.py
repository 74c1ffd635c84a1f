"""Works out the one-sided bear-off table.

Usage: python -m training.bearoffs

For each way to have up to 15 checkers at home, it holds the chance of needing each number of rolls
to bear them off, for a player who always makes the play that needs the fewest on average.
"""

from itertools import combinations_with_replacement

import numpy as np

from bganalyze.engine.boards import ROLL_CHANCES, SIDE, legal_plays
from bganalyze.engine.network import BEAROFFS, CERTAIN, place_of
from bganalyze.rules.position import CHECKERS, HOME

_MOST_ROLLS = 32


def main() -> None:
    placings = sorted(combinations_with_replacement(range(HOME + 1), CHECKERS), key=sum)
    table = np.zeros((len(placings), _MOST_ROLLS))
    table[0, 0], means = 1.0, np.zeros(len(placings))
    for points in placings[1:]:
        board = np.tile(np.bincount(points, minlength=SIDE).astype(np.uint8), (1, 2))
        plays = legal_plays(board)
        places = np.array([place_of(plays.boards, row, SIDE) for row in range(len(plays.boards))])
        best = [own[means[own].argmin()] for own in np.split(places, plays.starts[1:-1])]
        place = place_of(board, 0, 0)
        table[place, 1:] = ROLL_CHANCES @ table[best, :-1]
        means[place] = table[place] @ np.arange(_MOST_ROLLS)
    # Each row is stored as the chance of being off within so many rolls.
    within = np.rint(table.cumsum(axis=1) * CERTAIN).astype(np.uint16)
    np.savez_compressed(BEAROFFS, within=within[:, : (within < CERTAIN).any(axis=0).sum() + 1])


if __name__ == "__main__":
    main()
