"""The benchmark's measures, on decisions whose figures can be worked out on paper."""

from types import SimpleNamespace

import pytest

from bganalyze.review.turns import Place
from bganalyze.rules.game import GameState
from tests.benchmarks.analysis_agreement import agreement


def decisions(*verdicts):
    shared = {"kind": "checker", "state": GameState.start(), "played": None, "counted": True}
    return [
        SimpleNamespace(place=Place(game, 1), seat=game % 2, loss=loss, best=best, **shared)
        for game, (loss, best) in enumerate(verdicts)
    ]


def test_each_measure_of_agreement():
    ours = decisions((0.05, "a"), (0.03, "b"), (0.01, "a"), (0.02, "b"), (0.0, "a"), (0.0, "a"))
    theirs = decisions((0.03, "a"), (0.04, "a"), (0.03, "a"), (0.0, "a"), (0.03, "a"), (0.004, "a"))
    # The left player's PRs are 10 and 15, and the right player's 8.33 and 7.33.
    expected = {
        "errors": 4,
        "found": 2 / 4,
        "confirmed": 2 / 3,
        "best": 1 / 3,
        "gap": 3,
        "bias": -2,
    }
    assert agreement([(ours, theirs)])._asdict() == pytest.approx(expected)
