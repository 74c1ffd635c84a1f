"""A cached evaluation is given only for the very question that it answered."""

import os
from pathlib import Path

import pytest

from tests.analysis.rating import rated, set_up
from tests.helpers import needs_gnubg, needs_sage

pytestmark = needs_sage

PLAY = "65: 24/13 |"
DOUBLE = "Doubles => 2 | Takes"
# The two sides of a pair differ in one thing. Ann may double in both or in neither, because
# otherwise that alone would keep them apart.
PAIRS = {
    "the cube's value": ({"length": 9, "cube": 1}, {"cube": 2}),
    "the cube's owner": ({"length": 7, "score": (5, 0), "cube": 1}, {"cube": -1}),
    "the mover's score": ({"length": 7, "score": (1, 1)}, {"score": (5, 1)}),
    "the opponent's score": ({"length": 7, "score": (1, 1)}, {"score": (1, 5)}),
    "the match length": ({"length": 7}, {"length": 2}),
    "match or money": ({"length": 3}, {"length": 0}),
    "the Crawford game": ({"length": 5, "score": (4, 0)}, {"Crawford": "Off"}),
    "the Jacoby rule": ({"Jacoby": "Off"}, {"Jacoby": "On"}),
    "a cube at its limit": ({"cube": 1, "CubeLimit": 4}, {"CubeLimit": 2}),
    "a cube that a take brings to its limit": ({"rows": DOUBLE}, {"CubeLimit": 2}),
    "the roll": ({"rows": "51: 13/7 |"}, {"rows": "42: 13/7 |"}),
    "the play": ({}, {"rows": "65: 8/2 8/3 |"}),
}


def findings(review):
    return review.decisions, review.ratings


@pytest.mark.parametrize("difference", PAIRS)
def test_a_turn_is_not_given_the_answer_to_one_that_differs_in(difference):
    terms, change = PAIRS[difference]
    first, second = (set_up(**{"rows": PLAY} | terms | extra) for extra in ({}, change))
    expected = findings(rated(second, cache=False))
    rated(first)
    assert findings(rated(second)) == expected


@pytest.mark.parametrize(
    "other", [{"level": "standard"}, pytest.param({"engine": "gnubg"}, marks=needs_gnubg)], ids=str
)
def test_one_method_is_not_given_the_answer_of_another(other):
    blunder = set_up("65: 8/2 8/3 |")
    expected = findings(rated(blunder, cache=False, **other))
    rated(blunder)
    assert findings(rated(blunder, **other)) == expected


@pytest.mark.parametrize("rows", [PLAY, DOUBLE])
def test_an_answer_comes_back_from_the_cache_unchanged(rows):
    match = set_up(rows)
    first = findings(rated(match))
    assert findings(rated(match)) == first


def cached_after(match):
    rated(match)
    return [path.read_bytes() for path in sorted(Path(os.environ["BGANALYZE_CACHE_DIR"]).iterdir())]


def test_a_position_is_evaluated_once_whatever_was_played_there(monkeypatch):
    rated(set_up("65: 8/2 8/3 |"))
    monkeypatch.setattr("bganalyze.engines.sage.Sage.best_plays", lambda *_: 1 / 0)
    monkeypatch.setattr("bganalyze.engines.sage.Sage.cube", lambda *_: 1 / 0)
    assert rated(set_up(PLAY)).is_complete


def test_a_turn_is_worked_out_again_when_beavers_are_allowed():
    # Beavers so rarely change Sage's figures that only the new entry in the cache shows it.
    cached = cached_after(set_up(DOUBLE, Beaver="Off"))
    assert cached_after(set_up(DOUBLE, Beaver="Off")) == cached
    assert cached_after(set_up(DOUBLE, Beaver="On")) != cached
