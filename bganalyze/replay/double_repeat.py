"""Recognises DailyGammon's "double repeat" variant, which its files do not name.

There a taken double does not raise the stakes. The game is played out, and then played again from
the position of the double, as the next "game" of the file.
"""

from itertools import pairwise

from bganalyze.record import DoubleEntry, GameRecord, RollEntry
from bganalyze.replay.match import Game, Match
from bganalyze.rules.cube import Seat
from bganalyze.rules.legality import generated_readings
from bganalyze.rules.position import Position


def first_repeat(match: Match) -> Game | None:
    """The first game that breaks from the start, but follows from a double in the game before."""
    for before, game in pairwise(match.games):
        doubles = (move for move in before.moves if isinstance(move.written, DoubleEntry))
        is_broken = any(not move.is_legal for move in game.moves)
        if is_broken and any(
            move.before and _follows_from(move.before, move.written.seat, game.written)
            for move in doubles
        ):
            return game
    return None


def _follows_from(position: Position, seat: Seat, game: GameRecord) -> bool:
    rolls = [entry for entry in game.entries if isinstance(entry, RollEntry)]
    for roll in rolls[: len(rolls) - bool(rolls and not rolls[-1].play)]:
        readings = generated_readings(position, roll.dice, roll.play)
        if roll.seat != seat or not readings:
            return False
        position, seat = readings[0].flipped(), 1 - seat
    return len(rolls) > 1
