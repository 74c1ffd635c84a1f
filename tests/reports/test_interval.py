"""The interval around a PR holds the true one as often as it says, however few the matches."""

from collections import defaultdict

import numpy as np
import pytest

from bganalyze.equity.pr import pr_interval
from tests import corpus

TRIALS = 1000
SIZES = 1, 2, 3, 5, 8, 20, 60


def coverage(lost, decisions, true_pr):
    """Each row is one trial's matches. A trial that gives no interval makes no claim."""
    intervals = [each for each in map(pr_interval, lost.tolist(), decisions.tolist()) if each[0]]
    assert len(intervals) > TRIALS / 2
    return np.mean([low < true_pr < high for low, high in intervals])


@pytest.mark.parametrize("matches", SIZES)
@pytest.mark.parametrize(("pr", "swing"), [(3, 0.2), (7, 0.3), (15, 0.4)])
def test_on_simulated_players(pr, swing, matches):
    """One decision in four loses anything, and a few of those lose much."""
    rng, size = np.random.default_rng(1), (TRIALS, matches)
    decisions = rng.integers(40, 180, size)
    form = rng.gamma(swing**-2, swing**2, size)
    lost = rng.gamma(0.4 * rng.binomial(decisions, 0.25), pr / 500 / 0.25 / 0.4) * form
    assert coverage(lost, decisions, pr) >= 0.93


@corpus.needs_corpus
@pytest.mark.parametrize("matches", SIZES)
def test_on_draws_from_club_matches_that_played_no_part_in_its_making(matches):
    losses = defaultdict(list)
    for row in corpus.table("club/xg-decisions.tsv"):
        if row["counted"] == "1" and int(row["file"][:2]) % 2 == 0:
            losses[row["file"], row["seat"]].append(float(row["loss"]))
    lost, decisions = (np.array(list(map(total, losses.values()))) for total in (sum, len))
    drawn = np.random.default_rng(1).integers(len(lost), size=(TRIALS, matches))
    held = coverage(lost[drawn], decisions[drawn], 500 * lost.sum() / decisions.sum())
    print(f"{matches} matches: {held:.1%}")
    assert held >= 0.93


def test_it_narrows_as_matches_are_added():
    ratios = [high / low for n in SIZES for low, high in [pr_interval([1.4] * n, [100] * n)]]
    assert ratios == sorted(ratios, reverse=True)
    assert ratios[-1] < 1.2


def test_two_matches_that_agree_by_chance_do_not_pin_the_pr_down():
    low, high = pr_interval([1.4, 1.4], [100, 100])
    assert low < 4
    assert high > 12
