"""Points, tie-breaks and places, the PR leaderboard, and FIBS ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain, combinations, count, groupby
from math import inf, sqrt
from typing import NamedTuple, Protocol, TypeAlias

from bganalyze.equity.pr import as_pr, pr_interval
from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.tournament.event import Event, FibsRating, TieBreak
from bganalyze.tournament.results import Result, losses_in, wins_in

PR_DECIMALS = 3


class MatchRating(Protocol):
    """What an event needs of one player's rating in one match."""

    @property
    def pr(self) -> float | None: ...

    @property
    def equity_lost(self) -> float: ...

    @property
    def decisions(self) -> int: ...


# Both players' ratings, for each log that was rated in full. No result without a log has any.
RatingsByLog: TypeAlias = Mapping[int | None, Sequence[MatchRating]]


@dataclass(slots=True)
class Standing:
    player: str
    rank: int = 0
    points: float = 0
    byes: int = 0
    points_for: int = 0
    points_against: int = 0
    sessions: int = 0
    net_points: int = 0
    pr_points: int = 0
    rated: list[MatchRating] = field(default_factory=list)
    written_prs: list[float] = field(default_factory=list)  # of the matches with no rated log
    status: str = ""  # where players go out: how far this one got
    met: list[str] = field(default_factory=list)
    beaten: list[str] = field(default_factory=list)
    tie_breaks: dict[TieBreak, float | None] = field(default_factory=dict)

    @property
    def played(self) -> int:
        return len(self.met) + self.sessions

    @property
    def wins(self) -> int:
        return len(self.beaten)

    @property
    def losses(self) -> int:
        return len(self.met) - len(self.beaten)

    @property
    def pr(self) -> float | None:
        """The logs' decisions are pooled. A PR on the sheet weighs as much as an average log."""
        decisions = sum(rating.decisions for rating in self.rated)
        pooled = as_pr(sum(rating.equity_lost for rating in self.rated) / (decisions or 1))
        matches = len(self.rated) + len(self.written_prs)
        return (pooled * len(self.rated) + sum(self.written_prs)) / matches if matches else None

    @property
    def average_pr(self) -> float | None:
        return None if self.pr is None else round(self.pr, PR_DECIMALS)


def prs_of(result: Result, ratings: RatingsByLog) -> Sequence[float | None]:
    """Those of the log, or else those on the sheet."""
    return [rating.pr for rating in ratings.get(result.log, ())] or result.prs


def lower_pr(prs: Sequence[float | None]) -> list[Seat]:
    """Who gets the PR point. A tie to three decimals gives it to both."""
    known = [round(pr, PR_DECIMALS) for pr in prs if pr is not None]
    return [seat for seat in SEATS if known[seat] == min(known)] if len(known) == len(SEATS) else []


def rank(
    results: Sequence[Result],
    event: Event,
    ratings: RatingsByLog,
    entrants: Iterable[str] = (),
    places: Mapping[str, int] | None = None,
    deciders: Sequence[Result] = (),
    legs: Sequence[Result] = (),
) -> list[Standing]:
    """By points or, if the format has already given `places`, by those. Tie-breaks follow.

    `deciders` are tie-break matches, which count as soon as all who are level have played one.
    Where each result is that of a series, its `legs` give the scores and the PRs.
    """
    table = _credited(entrants, results, ratings, event)
    for name, own in _credited((), legs, ratings, event).items():
        table[name] = replace(own, met=table[name].met, beaten=table[name].beaten)
    for_a_win, for_a_bye = event.for_a_win, event.for_a_bye
    for each in table.values():
        extra = each.pr_points + event.extra_points.get(each.player, 0)
        each.points = round(each.wins * for_a_win + each.byes * for_a_bye + extra, 6)
    groups = [sorted(table.values(), key=lambda standing: standing.player.casefold())]
    groups = _split(groups, {name: -is_out for name, is_out in event.disqualified.items()})
    if places is None:
        groups = _split(groups, {name: each.points for name, each in table.items()})
        groups = _split(groups, {name: each.net_points for name, each in table.items()})
    else:
        groups = _split(groups, {name: -place for name, place in places.items()})
    decided = wins_in(deciders)
    decided.subtract(losses_in(deciders))
    for tie_break in event.tie_breaks:
        groups = _split_if_all(groups, decided)
        sign, merits = -1 if tie_break is TieBreak.AVERAGE_PR else 1, {}
        for group in groups:
            for each in group:
                each.tie_breaks[tie_break] = value = _tie_break(tie_break, each, group, table)
                merits[each.player] = -inf if value is None else sign * value
        groups = _split(groups, merits)
    ranked: list[Standing] = []
    is_settled = not event.tie_breaks and not any(event.disqualified.values())
    for group in _split_if_all(groups, decided):
        for standing in group:
            standing.rank = places[standing.player] if places and is_settled else len(ranked) + 1
        ranked += group
    return ranked


def with_given_places(standings: Sequence[Standing], given: Mapping[str, int]) -> list[Standing]:
    """The others keep their order, in the places that are left."""
    sharing = Counter(given.values())
    taken = {place + n for place, players in sharing.items() for n in range(players)}
    free, ranks = (place for place in count(1) if place not in taken), dict[int, int]()
    for each in standings:
        each.rank = given.get(each.player) or ranks.setdefault(each.rank, next(free))
    return sorted(standings, key=lambda each: each.rank)


def _split(groups: list[list[Standing]], merits: Mapping[str, float]) -> list[list[Standing]]:
    """Breaks each group of level players into smaller ones, best first."""

    def merit(standing: Standing) -> float:
        return merits.get(standing.player, 0)

    ordered = (sorted(group, key=merit, reverse=True) for group in groups)
    return [list(level) for group in ordered for _, level in groupby(group, merit)]


def _split_if_all(
    groups: list[list[Standing]], merits: Mapping[str, float]
) -> list[list[Standing]]:
    ready = (group for group in groups if all(each.player in merits for each in group))
    return _split(groups, {each.player: merits[each.player] for each in chain(*ready)})


def _credited(
    entrants: Iterable[str], results: Sequence[Result], ratings: RatingsByLog, event: Event
) -> dict[str, Standing]:
    table = {name: Standing(name) for name in entrants}
    for result in results:
        for seat, name in enumerate(result.players):
            if name:
                standing = table.get(name) or table.setdefault(name, Standing(name))
                _credit(standing, result, seat, ratings, event)
    return table


def _credit(
    standing: Standing, result: Result, seat: Seat, ratings: RatingsByLog, event: Event
) -> None:
    if result.is_bye:
        standing.byes += 1
        return
    opposite, score = other(seat), result.score or (0, 0)
    opponent = result.players[opposite]
    standing.points_for += score[seat]
    standing.points_against += score[opposite]
    if rated := ratings.get(result.log):
        standing.rated += [rated[seat]] * bool(rated[seat].decisions)
    elif (written := result.prs[seat]) is not None:
        standing.written_prs.append(written)
    if result.is_money:
        standing.sessions += 1
        standing.net_points += score[seat] - score[opposite]
        return
    if event.pr_points and not result.is_walkover:
        standing.pr_points += seat in lower_pr(prs_of(result, ratings))
    standing.met.append(opponent)
    if result.winner == seat:
        standing.beaten.append(opponent)


def _tie_break(
    tie_break: TieBreak,
    standing: Standing,
    level: Sequence[Standing],
    table: Mapping[str, Standing],
) -> float | None:
    """`level` holds the players who are still tied with this one."""
    opponents = (table[name].points for name in standing.met)
    match tie_break:
        case TieBreak.HEAD_TO_HEAD:
            if len(level) == 1 or not all(a.player in b.met for a, b in combinations(level, 2)):
                return None
            return sum(standing.beaten.count(rival.player) for rival in level)
        case TieBreak.BUCHHOLZ:
            return round(sum(opponents), 6)
        case TieBreak.BUCHHOLZ_CUT:
            return round(sum(sorted(opponents)[1:]), 6)
        case TieBreak.SONNEBORN_BERGER:
            return round(sum(table[name].points for name in standing.beaten), 6)
        case TieBreak.POINT_DIFFERENCE:
            return standing.points_for - standing.points_against
        case TieBreak.AVERAGE_PR:
            return standing.average_pr


class LeaderboardRow(NamedTuple):
    rank: int | None  # None for a player who is short of the event's minimum
    player: str
    pr: float
    pr_low: float | None
    pr_high: float | None
    matches: int
    decisions: int


def leaderboard(standings: Iterable[Standing], event: Event) -> list[LeaderboardRow]:
    """Best first. Those with too few matches or decisions follow, with no place."""
    placed: list[LeaderboardRow] = []
    short = []
    places: dict[float, int] = {}
    for pr, player, own in sorted((s.pr, s.player, s) for s in standings if s.pr is not None):
        lost, decisions = [r.equity_lost for r in own.rated], [r.decisions for r in own.rated]
        low, high = (None, None) if own.written_prs else pr_interval(lost, decisions)
        matches = len(own.rated) + len(own.written_prs)
        entry = LeaderboardRow(None, player, pr, low, high, matches, sum(decisions))
        if entry.matches >= event.min_matches and entry.decisions >= event.min_decisions:
            place = places.setdefault(round(pr, PR_DECIMALS), len(placed) + 1)
            placed.append(entry._replace(rank=place))
        else:
            short.append(entry)
    return placed + short


def win_chance(rating: float, opponent: float, length: int) -> float:
    return float(1 / (1 + 10 ** ((opponent - rating) * sqrt(length) / 2000)))


def change(experience: int, length: int, losers_chance: float) -> float:
    """How far one player's rating moves. It moves faster while the player is new."""
    return 4 * max(1, 5 - experience / 100) * sqrt(length) * losers_chance


def fibs_ratings(
    results: Iterable[Result], start: Mapping[str, FibsRating]
) -> dict[str, FibsRating]:
    """Matches count by date, and then as given. Walkovers and money sessions do not count."""
    ratings = defaultdict(FibsRating, start)
    for result in sorted(results, key=lambda result: result.date or date.max):
        length = max(result.score or [0]) if result.length is None else result.length
        if result.winner is None or result.is_walkover or not length:
            continue
        winner, loser = result.winner_name, result.losers[0]
        chance = win_chance(ratings[loser].rating, ratings[winner].rating, length)
        for name, sign in ((winner, 1), (loser, -1)):
            rating, experience = ratings[name]
            rating += sign * change(experience, length, chance)
            ratings[name] = FibsRating(rating, experience + length)
    return dict(ratings)
