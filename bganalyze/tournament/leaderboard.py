"""Each person's PR over all their rated matches, with its 95% interval."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bganalyze.equity.pr import as_pr, pr_interval
from bganalyze.tournament.event import Event
from bganalyze.tournament.ranking import PR_DECIMALS, MatchRating, RatingsByLog
from bganalyze.tournament.result import Result


class LeaderboardRow(NamedTuple):
    rank: int | None  # None for a player who is short of the event's minimum
    player: str
    pr: float
    pr_low: float | None
    pr_high: float | None
    matches: int
    decisions: int


def leaderboard(
    results: Iterable[Result], ratings: RatingsByLog, event: Event
) -> list[LeaderboardRow]:
    """Best first. Those with too few matches or decisions follow, with no place."""
    rated = defaultdict(list)
    for result in results:
        for name, rating in zip(result.players, ratings.get(result.log, ()), strict=False):
            if rating.decisions:
                rated[name].append(rating)
    entries = sorted(map(_entry, rated, rated.values()), key=lambda each: (each.pr, each.player))
    placed: list[LeaderboardRow] = []
    short = []
    places: dict[float, int] = {}
    for entry in entries:
        if entry.matches >= event.min_matches and entry.decisions >= event.min_decisions:
            place = places.setdefault(round(entry.pr, PR_DECIMALS), len(placed) + 1)
            placed.append(entry._replace(rank=place))
        else:
            short.append(entry)
    return placed + short


def _entry(player: str, ratings: list[MatchRating]) -> LeaderboardRow:
    lost, decisions = [r.equity_lost for r in ratings], [r.decisions for r in ratings]
    pr, (low, high) = as_pr(sum(lost) / sum(decisions)), pr_interval(lost, decisions)
    return LeaderboardRow(None, player, pr, low, high, len(ratings), sum(decisions))
