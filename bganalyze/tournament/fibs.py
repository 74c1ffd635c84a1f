"""The FIBS rating formula."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from math import sqrt

from bganalyze.rules.cube import other
from bganalyze.tournament.result import Result

START = 1500.0


def win_chance(rating: float, opponent: float, length: int) -> float:
    return float(1 / (1 + 10 ** ((opponent - rating) * sqrt(length) / 2000)))


def change(experience: int, length: int, losers_chance: float) -> float:
    """How far one player's rating moves. It moves faster while the player is new."""
    return 4 * max(1, 5 - experience / 100) * sqrt(length) * losers_chance


def fibs_ratings(results: Iterable[Result]) -> dict[str, float]:
    """Matches count by date, and then as given. Walkovers and money sessions do not count."""
    ratings: dict[str, float] = defaultdict(lambda: START)
    experience: Counter[str] = Counter()
    for result in sorted(results, key=lambda result: result.date or date.max):
        length = max(result.score or [0]) if result.length is None else result.length
        if result.winner is None or result.is_walkover or not length:
            continue
        winner, loser = result.players[result.winner], result.players[other(result.winner)]
        chance = win_chance(ratings[loser], ratings[winner], length)
        ratings[winner] += change(experience[winner], length, chance)
        ratings[loser] -= change(experience[loser], length, chance)
        experience.update({winner: length, loser: length})
    return dict(ratings)
