"""What a player won over an archive, against what the play deserved."""

from collections.abc import Iterable
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from bganalyze.reports import columns as shared
from bganalyze.reports.career import FEWEST_MATCHES, SIGNIFICANCE, Career
from bganalyze.reports.columns import TOO_FEW
from bganalyze.reports.rated_play import MATCHES, RatedPlay, records
from bganalyze.reports.scope import once
from bganalyze.reports.table import Row, count, figure, table, text
from bganalyze.words import count_of

if TYPE_CHECKING:
    import pandas as pd

LUCKY, UNLUCKY, ORDINARY = "lucky", "unlucky", "ordinary luck"


def luck_totals(seats: "pd.DataFrame") -> "pd.DataFrame":
    """A row for each player and unit, with matches before points.

    A match that was given up counts too, or the dice that lost it would be hidden.
    """
    ended = seats[seats["has_ended"] & seats["net_luck"].notna()].assign(records=1)
    summed = ["records", "played", "won", "net_luck", "luck_variance"]
    totals = ended.groupby(["player", "luck_unit"], as_index=False)[summed].sum()
    luck, played = totals["net_luck"], totals["played"]
    margin = NormalDist().inv_cdf(1 - SIGNIFICANCE / 2) * totals["luck_variance"] ** 0.5
    for name, side in {"expected": 0, "expected_low": -1, "expected_high": 1}.items():
        won = totals["won"] - luck + side * margin
        totals[name] = won.mask(totals["luck_unit"] == MATCHES, won.clip(0, played))
    tests = [played < FEWEST_MATCHES, luck > margin, luck < -margin]
    verdict = np.select(tests, [TOO_FEW, LUCKY, UNLUCKY], ORDINARY)
    return totals.assign(unit=totals["luck_unit"], verdict=verdict)


@once
def _rows(career: Career) -> list[dict[str, Any]]:
    return list(records(luck_totals(career.seats)))


def luck_in_words(career: Career) -> list[str]:
    sentences = [sentence for row in _rows(career) for sentence in _row_in_words(row)]
    if left_out := len(career.seats) - sum(row["records"] for row in _rows(career)):
        sentences.append(
            f"This leaves out {count_of(left_out, 'match', 'matches')} of {career.player}'s "
            "with no end, an error in the record, or no luck in the analysis."
        )
    return sentences


def _row_in_words(row: dict[str, Any]) -> list[str]:
    if row["unit"] == MATCHES:
        start = row["player"]
        result = f"won {row['won']:,} of {count_of(row['played'], 'match', 'matches')}"
    else:
        start = f"In money play, {row['player']}"
        result = f"netted {count_of(row['won'], 'point')} in {count_of(row['played'], 'game')}"
    rare = "Fair dice stray that far, one way or the other, at most one time in 20."
    verdict = {
        LUCKY: f"{start} was lucky. {rare}",
        UNLUCKY: f"{start} was unlucky. {rare}",
        ORDINARY: f"{start} had ordinary luck.",
        TOO_FEW: f"{start} has played too little to judge the luck.",
    }
    return [
        verdict[row["verdict"]],
        f"{row['player']} {result}. With even luck, the same play would have won "
        f"{row['expected']:z.1f}, and ordinary dice give from {row['expected_low']:z.1f} to "
        f"{row['expected_high']:z.1f}.",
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
def luck(play: RatedPlay) -> Iterable[Row]:
    return [row for career in play.careers for row in _rows(career)]
