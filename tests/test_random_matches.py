"""Random legal matches are replayed and converted."""

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from tests.helpers import converted, match_of, moves_and_score
from tests.selfplay import as_text, random_record
from tests.strategies import terms

# A match takes too many choices for Hypothesis to make or shrink, so a failure prints its text.
unshrunk = settings(phases=[Phase.explicit, Phase.generate])
any_match = given(rules=terms(), rng=st.randoms(use_true_random=True))
# Either player may resign at any turn, even one who is about to win.
RANDOM_RESIGNATIONS = {"unlikely-winner"}


def codes(match):
    return {found.code for found in match.diagnostics}


def played(rules, rng):
    record, score = random_record(rng, rules)
    note(text := as_text(record))
    return match_of(text), score


@settings(unshrunk, max_examples=25)
@any_match
def test_a_legal_match_replays_to_its_own_score(rules, rng):
    match, score = played(rules, rng)
    assert codes(match) <= RANDOM_RESIGNATIONS
    assert match.score == score


@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
@settings(unshrunk, max_examples=15)
@any_match
def test_a_legal_match_survives_a_round_trip(target, rules, rng):
    match, _ = played(rules, rng)
    again = match_of(converted(match_of(converted(match, target)), "mat"))
    assert codes(again) <= RANDOM_RESIGNATIONS
    assert again.rules == match.rules
    assert moves_and_score(again) == moves_and_score(match)
