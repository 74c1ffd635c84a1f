"""Recognises DailyGammon's "double repeat" variant, which its files do not name.

There a taken double does not raise the stakes. The game is played out, and then played again from
the position of the double, as the next "game" of the file.
"""

from itertools import pairwise

from bganalyze.record import DoubleEntry
from bganalyze.replay.match import Game, Match
from bganalyze.replay.rolls import follow_checkers


def first_repeat(match: Match) -> Game | None:
    """The first game that breaks from the start, but follows from a double in the game before."""
    for before, game in pairwise(match.games):
        if all(move.is_legal for move, _ in game.rolls()):
            continue
        rolls = [roll for _, roll in game.rolls()]
        doubles = (
            move.written_state for move in before.moves if isinstance(move.written, DoubleEntry)
        )
        is_evidence = sum(bool(roll.play) for roll in rolls) > 1 and not any(
            r.stands for r in rolls
        )
        if is_evidence and any(
            len(follow_checkers(rolls, [state])) > len(rolls) for state in doubles if state
        ):
            return game
    return None
