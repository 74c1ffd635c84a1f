"""How likely each typo is. A cost is -ln of a probability, so costs add."""

from collections import Counter
from difflib import SequenceMatcher
from math import log

from bganalyze.rules.plays import Steps

# The three common typos are taken to be equally likely: a die, a point, and a whole play.
_COMMON_TYPO = log(3)
ONE_DIE = _COMMON_TYPO + log(10)
BOTH_DICE = ONE_DIE + 4
WRONG_MARK = 2.5
WRONG_NUMBER = 3.0  # in a cube value, a result or a score line
EVEN_LENGTH = 2.0  # on top of a wrong number: most matches are to an odd one
EXTRA_CELL = 9.0
REPEATED_CELL = 1.5  # a cell that is the same by chance would be rarer still
MISSING_CELL = 4.0
MISSING_ROLL = MISSING_CELL + log(21)
WRONG_COLUMN = 5.0
SWAPPED_ROWS = 3.0
SHIFTED_COLUMNS = 2.0  # on top of the turn that shifted them
ILLEGAL_AT_THE_TABLE = 7.5
MISMARKED_HIT = 3.5
UNFINISHED_BEAR_OFF = 6.0  # the winner's last bear-off leaves checkers on the board
ODD_SPELLING = 3.0  # the right position, by steps that are not those of the dice
FURTHER_ERROR = 9.0
UNKNOWN_TYPO = 11.0  # that the truth is none of the repairs found


def of_a_point(written: int, true: int, numbers: int) -> float:
    """One of a cell's numbers is wrong. A neighbour, or one wrong digit, is the likeliest."""
    is_near = abs(written - true) <= 2 or (written - true) % 10 == 0
    return _COMMON_TYPO + log(numbers) + log(10 if is_near else 30)


def of_a_play(written: Steps, true: Steps, legal_plays: int, is_legal: bool) -> float:
    """The cell holds some other play of the same dice."""
    old, new = (Counter(step[:2] for step in play) for play in (written, true))
    dropped, added = (old - new).total(), (new - old).total()
    if is_legal:
        return _COMMON_TYPO + log(legal_plays) + 0.2 * added
    if not dropped:  # steps were left out
        return 4.5 + 0.3 * added
    if not added:  # steps were typed twice, or made up
        return 3 + 2 * dropped
    return 4 + 3 * max(dropped, added)


def of_garbling(written: str, true: str) -> float:
    """An unreadable cell, by how many characters it takes to mend."""
    blocks = SequenceMatcher(None, written.lower()[:60], true.lower(), autojunk=False).get_opcodes()
    return 2 + 1.5 * sum(max(i2 - i1, j2 - j1) for op, i1, i2, j1, j2 in blocks if op != "equal")
