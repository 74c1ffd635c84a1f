"""Points, tie-breaks and places."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import inf
from typing import Protocol, TypeAlias

from bganalyze.equity.pr import performance_rating
from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.tournament.event import Event, TieBreak
from bganalyze.tournament.result import Result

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
    wins: int = 0
    losses: int = 0
    byes: int = 0
    points_for: int = 0
    points_against: int = 0
    sessions: int = 0
    net_points: int = 0
    pr_points: int = 0
    equity_lost: float = 0
    decisions: int = 0
    status: str = ""  # where players go out: how far this one got
    met: list[str] = field(default_factory=list)
    beaten: list[str] = field(default_factory=list)
    tie_breaks: dict[TieBreak, float | None] = field(default_factory=dict)

    @property
    def played(self) -> int:
        return self.wins + self.losses + self.sessions

    @property
    def average_pr(self) -> float | None:
        pr = performance_rating(self.equity_lost, self.decisions)
        return None if pr is None else round(pr, PR_DECIMALS)


def lower_pr(ratings: Sequence[MatchRating]) -> list[Seat]:
    """Who gets the PR point. A tie to three decimals gives it to both."""
    prs = [round(rating.pr, PR_DECIMALS) for rating in ratings if rating.pr is not None]
    return [seat for seat in SEATS if prs[seat] == min(prs)] if len(prs) == len(SEATS) else []


def rank(
    results: Sequence[Result],
    event: Event,
    ratings: RatingsByLog,
    entrants: Iterable[str] = (),
    places: Mapping[str, int] | None = None,
    deciders: Sequence[Result] = (),
) -> list[Standing]:
    """By points or, if the format has already given `places`, by those. Tie-breaks follow.

    `deciders` are tie-break matches, which count as soon as all who are level have played one.
    """
    table = {name: Standing(name) for name in entrants}
    for result in results:
        rated = ratings.get(result.log, ())
        for seat, name in enumerate(result.players):
            if name:
                standing = table.get(name) or table.setdefault(name, Standing(name))
                _credit(standing, result, seat, rated, event)
    for_a_bye = event.win_points if event.bye_points is None else event.bye_points
    for each in table.values():
        each.points = round(
            each.wins * event.win_points + each.byes * for_a_bye + each.pr_points, 6
        )
    groups = [sorted(table.values(), key=lambda standing: standing.player.casefold())]
    if places is None:
        groups = _split(_split(groups, lambda s: s.points), lambda s: s.net_points)
    else:
        groups = _split(groups, lambda standing: -places[standing.player])
    decided = _net_wins(deciders)
    for tie_break in event.tie_breaks:
        ready = {s.player for g in groups if all(s.player in decided for s in g) for s in g}
        groups = _split_by(groups, {name: decided[name] for name in ready})
        for group in groups:
            for standing in group:
                standing.tie_breaks[tie_break] = _tie_break(tie_break, standing, group, table)
        groups = _split(groups, _merit(tie_break))
    ranked: list[Standing] = []
    for group in _split_by(groups, decided):
        for standing in group:
            is_settled = places is not None and not event.tie_breaks
            standing.rank = places[standing.player] if places and is_settled else len(ranked) + 1
        ranked += group
    return ranked


def _net_wins(results: Sequence[Result]) -> Counter[str]:
    net = Counter(result.winner_name for result in results)
    net.subtract(name for result in results for name in result.losers)
    return net


def _split_by(groups: list[list[Standing]], merits: Mapping[str, int]) -> list[list[Standing]]:
    return _split(groups, lambda standing: merits.get(standing.player, 0)) if merits else groups


def _credit(
    standing: Standing, result: Result, seat: Seat, rated: Sequence[MatchRating], event: Event
) -> None:
    if result.is_bye:
        standing.byes += 1
        return
    opponent, score = result.players[other(seat)], result.score or (0, 0)
    standing.points_for += score[seat]
    standing.points_against += score[other(seat)]
    if rated:
        standing.equity_lost += rated[seat].equity_lost
        standing.decisions += rated[seat].decisions
    if result.is_money:
        standing.sessions += 1
        standing.net_points += score[seat] - score[other(seat)]
        return
    won = result.winner == seat
    has_pr_point = event.pr_points and seat in lower_pr(rated)
    standing.wins += won
    standing.losses += not won
    standing.pr_points += has_pr_point
    standing.met.append(opponent)
    if won:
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
            if len(level) == 1 or not all(_has_met_all(each, level) for each in level):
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


def _has_met_all(standing: Standing, level: Sequence[Standing]) -> bool:
    return all(rival is standing or rival.player in standing.met for rival in level)


def _merit(tie_break: TieBreak) -> Callable[[Standing], float]:
    def merit(standing: Standing) -> float:
        value = standing.tie_breaks[tie_break]
        if value is None:
            return -inf
        return -value if tie_break is TieBreak.AVERAGE_PR else value

    return merit


def _split(
    groups: list[list[Standing]], merit: Callable[[Standing], float]
) -> list[list[Standing]]:
    """Break each group of level players into smaller ones, best first."""
    return [
        list(level)
        for group in groups
        for _, level in groupby(sorted(group, key=merit, reverse=True), merit)
    ]
