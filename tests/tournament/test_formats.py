"""A draw of any size gives its true places back, with its byes hidden and its rows shuffled."""

from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bganalyze.tournament.event import StageFormat
from tests.tournament import draws
from tests.tournament.events import read, scored

SPELLINGS = (
    lambda number, left: number,
    lambda number, left: f"R{left}",
    lambda number, left: f"1/{left // 2}" if left > 2 else "Finale",
    lambda number, left: {8: "QF", 4: "Semi", 2: "Final"}.get(left, f"Last {left}"),
    lambda number, left: {4: "Semi-finals", 2: "F"}.get(left, f"Round {number}"),
)
SEEDS = st.integers(0, 10_000)


def fields(least=3, most=128):
    def decorate(test):
        test = example(count=least, seed=0)(example(count=most, seed=0)(test))
        return settings(max_examples=20)(given(count=st.integers(least, most), seed=SEEDS)(test))

    return decorate


def outcome(played, rng, has_rounds=True, **terms):
    event = scored([], draws.sheet_of(played.rows, rng, has_rounds), **terms)
    assert event.discrepancies == []
    [stage] = event.stages
    return stage.format, {standing.player: standing.rank for standing in event.standings}


@fields()
def test_a_knockout(count, seed):
    rng = Random(seed)
    play_off = rng.choice((None, "3rd place", "Bronze"))
    played = draws.knockout(count, rng, rng.choice(SPELLINGS), play_off)
    assert outcome(played, rng) == ("knockout", played.places)


@pytest.mark.parametrize("count", [8, 16, 128])
def test_a_full_draw_needs_no_round_column(count):
    rng = Random(count)
    played = draws.knockout(count, rng, SPELLINGS[0])
    assert outcome(played, rng, has_rounds=False) == ("knockout", played.places)


@pytest.mark.parametrize("seed", range(6))
def test_a_play_off_with_no_name_is_found_among_rows_in_playing_order(seed):
    played = draws.knockout(16, Random(seed), SPELLINGS[0], "unnamed")
    assert outcome(played, None, has_rounds=False) == ("knockout", played.places)


@fields()
def test_with_byes_and_no_rounds_a_place_is_true_or_is_asked(count, seed):
    rng = Random(seed)
    played = draws.knockout(count, rng, SPELLINGS[0])
    event = read([], draws.sheet_of(played.rows, rng, has_rounds=False))
    [stage] = event.stages
    places = {standing.player: standing.rank for standing in stage.standings}
    assert bool(event.questions) == bool(stage.doubts)
    assert {name for name in places if places[name] != played.places[name]} <= set(stage.doubts)


@fields(least=11)
def test_rows_in_playing_order_need_no_rounds(count, seed):
    played = draws.knockout(count, Random(seed), SPELLINGS[0])
    assert outcome(played, None, has_rounds=False) == ("knockout", played.places)


@fields(most=10)
def test_a_few_rows_may_be_in_playing_order_by_chance_so_the_event_file_says(count, seed):
    played = draws.knockout(count, Random(seed), SPELLINGS[0])
    assert outcome(played, None, has_rounds=False, in_order=True) == ("knockout", played.places)


@fields()
def test_a_double_knockout(count, seed):
    rng = Random(seed)
    played = draws.double_knockout(count, rng)
    assert outcome(played, rng) == ("double-knockout", played.places)


@fields(least=5)
def test_a_double_knockout_in_playing_order_needs_no_rounds(count, seed):
    played = draws.double_knockout(count, Random(seed))
    assert outcome(played, None, has_rounds=False) == ("double-knockout", played.places)


@fields(least=5)
def test_a_swiss(count, seed):
    rng = Random(seed)
    played = draws.swiss(count, rng)
    assert outcome(played, rng, bye_points=1) == ("swiss", played.places)


@fields(least=8)
def test_a_swiss_that_puts_players_out(count, seed):
    rng = Random(seed)
    played = draws.swiss(count, rng, lives=rng.choice((2, 3, 4)))
    assert outcome(played, rng)[1] == played.places


@fields(most=7)
def test_a_swiss_too_small_to_tell_follows_the_event_file(count, seed):
    rng = Random(seed)
    played = draws.swiss(count, rng, lives=3)
    assert outcome(played, rng, format=StageFormat.SWISS, losses=3) == ("swiss", played.places)


@fields(most=24)
def test_a_round_robin(count, seed):
    rng = Random(seed)
    legs = rng.choice((1, 2))
    played = draws.round_robin(count, rng, legs)
    expected = "double-" * (legs - 1) + "round-robin"
    assert outcome(played, rng, has_rounds=seed % 2) == (expected, played.places)


def test_a_round_robin_of_128():
    played = draws.round_robin(128, Random(0))
    assert outcome(played, Random(0)) == ("round-robin", played.places)
