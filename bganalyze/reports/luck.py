"""What a player won over an archive, against what the play deserved."""

from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from bganalyze.reports import columns as shared
from bganalyze.reports.columns import TOO_FEW
from bganalyze.reports.rated_play import (
    FEWEST_MATCHES,
    SIGNIFICANCE,
    Career,
    RatedMatch,
    RatedPlay,
)
from bganalyze.reports.scope import once
from bganalyze.reports.table import (
    Rows,
    count,
    figure,
    table,
    text,
)
from bganalyze.rules.cube import LEFT, Seat, other
from bganalyze.words import count_of

MATCHES, POINTS = "matches", "points"
LUCKY, UNLUCKY, ORDINARY = "lucky", "unlucky", "ordinary luck"


class MatchLuck(NamedTuple):
    """A match, which counts 1 or 0, or a money session with its net points."""

    won: int
    luck: float
    variance: float
    trials: int  # the match itself, or a session's games


class LuckRow(NamedTuple):
    player: str
    unit: str
    played: int
    won: int
    expected: float
    expected_low: float
    expected_high: float
    net_luck: float
    verdict: str


def luck_row(player: str, unit: str, results: Sequence[MatchLuck]) -> LuckRow:
    won, luck, variance, played = map(sum, zip(*results, strict=True))
    margin = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2) * sqrt(variance)
    expected = [won - luck + shift for shift in (0, -margin, margin)]
    if unit == MATCHES:
        expected = [float(min(max(each, 0), played)) for each in expected]
    verdict = ORDINARY if abs(luck) <= margin else LUCKY if luck > 0 else UNLUCKY
    verdict = verdict if played >= FEWEST_MATCHES else TOO_FEW
    return LuckRow(player, unit, played, won, expected[0], expected[1], expected[2], luck, verdict)


def luck_of(net_luck: tuple[float, float] | None, seat: Seat) -> float | None:
    """Good dice count up, whichever seat has them."""
    return net_luck and (net_luck[0] if seat == LEFT else -net_luck[0])


def _results(played: Iterable[tuple[RatedMatch, Seat]]) -> dict[str, list[MatchLuck]]:
    """By unit. A match that was given up counts too, or the dice that lost it would be hidden."""
    results: dict[str, list[MatchLuck]] = {MATCHES: [], POINTS: []}
    for (_, match, rated), seat in played:
        if rated.net_luck and match.valid and not match.is_unfinished:
            luck = luck_of(rated.net_luck, seat) or 0.0, rated.net_luck[1]
            if match.length:
                results[MATCHES].append(MatchLuck(int(match.winner == seat), *luck, 1))
            else:
                net = rated.points_won[seat] - rated.points_won[other(seat)]
                results[POINTS].append(MatchLuck(net, *luck, match.games))
    return {unit: found for unit, found in results.items() if found}


def total_luck(played: Iterable[tuple[RatedMatch, Seat]]) -> tuple[float | None, str | None]:
    """With its unit. It is that of the matches, unless all the play was for money."""
    totals = ((sum(each.luck for each in found), unit) for unit, found in _results(played).items())
    return next(totals, (None, None))


@once
def _results_of(career: Career) -> dict[str, list[MatchLuck]]:
    return _results((match, seat) for _, match, seat in career.seats)


def luck_rows(career: Career) -> list[LuckRow]:
    return [luck_row(career.player, unit, found) for unit, found in _results_of(career).items()]


def luck_in_words(career: Career) -> list[str]:
    sentences = [sentence for row in luck_rows(career) for sentence in _row_in_words(row)]
    if left_out := len(career.seats) - sum(map(len, _results_of(career).values())):
        sentences.append(
            f"This leaves out {count_of(left_out, 'match', 'matches')} of {career.player}'s "
            "with no end, an error in the record, or no luck in the analysis."
        )
    return sentences


def _row_in_words(row: LuckRow) -> list[str]:
    if row.unit == MATCHES:
        start = row.player
        result = f"won {row.won:,} of {count_of(row.played, 'match', 'matches')}"
    else:
        start = f"In money play, {row.player}"
        result = f"netted {count_of(row.won, 'point')} in {count_of(row.played, 'game')}"
    rare = "Fair dice stray that far, one way or the other, at most one time in 20."
    verdict = {
        LUCKY: f"{start} was lucky. {rare}",
        UNLUCKY: f"{start} was unlucky. {rare}",
        ORDINARY: f"{start} had ordinary luck.",
        TOO_FEW: f"{start} has played too little to judge the luck.",
    }
    return [
        verdict[row.verdict],
        f"{row.player} {result}. With even luck, the same play would have won "
        f"{row.expected:z.1f}, and ordinary dice give from {row.expected_low:z.1f} to "
        f"{row.expected_high:z.1f}.",
    ]


@table(
    "luck",
    "Luck",
    shared.PLAYER,
    text("unit", "What is won: matches, or net points in money play."),
    count("played", "The matches, or the games of money play."),
    count("won", "What the player won."),
    figure("expected", "What the same play would have won with even luck."),
    figure("expected_low", "The low end of what fair dice give 19 times in 20."),
    figure("expected_high", "The high end of what fair dice give 19 times in 20."),
    shared.LUCK,
    text("verdict", "Whether the luck was beyond the ordinary."),
    lead=lambda play: play.in_words(luck_in_words),
)
def luck(play: RatedPlay) -> Rows:
    return [row for career in play.careers for row in luck_rows(career)]
