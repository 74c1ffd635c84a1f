"""How near the engine comes to eXtreme Gammon, and the measures that say so."""

import pytest

import bganalyze
from tests import corpus
from tests.benchmarks.analysis import Pair, agreement, beside_the_reference, club_files


def test_each_measure_on_figures_that_can_be_worked_out_on_paper():
    losses = (0.03, 0.05), (0.04, 0.03), (0.03, 0.01), (0.0, 0.02), (0.03, 0.0), (0.004, 0.0)
    pairs = [Pair(n % 2, True, *pair, is_same_best=n == 0) for n, pair in enumerate(losses)]
    # One player's PRs are 10 and 15, and the other's 8.33 and 7.33.
    assert agreement(pairs) == pytest.approx((4, 2 / 4, 2 / 3, 1 / 3, 3, -2))


@corpus.needs_corpus
def test_the_standard_level_agrees_with_extreme_gammon():
    """The bounds are the figures of GNU Backgammon's 2-ply on the same matches."""
    files = club_files("even")
    reviews = bganalyze.analyze(bganalyze.read(*files), cache=False, jobs=2)
    found = agreement(list(beside_the_reference(files, reviews)))
    assert found.found > 0.899
    assert found.confirmed > 0.854
    assert found.best > 0.931
    assert found.gap < 0.57
