"""What a player won over an archive, against what the play deserved."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from bganalyze.replay.summary import Summary
from bganalyze.reports.career import Career
from bganalyze.reports.columns import TOO_FEW
from bganalyze.reports.statistics import FEWEST_MATCHES, SIGNIFICANCE
from bganalyze.rules.cube import LEFT, other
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


def _has_a_result(match: Summary) -> bool:
    return match.valid and not match.is_unfinished


def luck_rows(career: Career) -> Iterator[LuckRow]:
    """A match that was given up counts too. Leaving it out would hide the dice that lost it."""
    results: dict[str, list[MatchLuck]] = {MATCHES: [], POINTS: []}
    for _, match, seat in career.matches:
        summary, rated = match.summary, match.rated
        if not (rated.net_luck and _has_a_result(summary)):
            continue
        luck, variance = rated.net_luck
        luck = luck if seat == LEFT else -luck
        if summary.length:
            results[MATCHES].append(MatchLuck(int(summary.winner == seat), luck, variance, 1))
        else:
            net = rated.points_won[seat] - rated.points_won[other(seat)]
            results[POINTS].append(MatchLuck(net, luck, variance, summary.games))
    return (luck_row(career.player, unit, found) for unit, found in results.items() if found)


def luck_in_words(career: Career, rows: Sequence[LuckRow]) -> list[str]:
    sentences = [sentence for row in rows for sentence in _row_in_words(row)]
    if left_out := sum(
        not (match.rated.net_luck and _has_a_result(match.summary))
        for _, match, _ in career.matches
    ):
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
