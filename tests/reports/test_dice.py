import random

import pytest

from bganalyze.reports.dice import FALSE_ALARM_RATE, dice_table
from bganalyze.reports.dice_counts import (
    TOO_FEW,
    UNLIKELY,
    DiceCounts,
    Hindrance,
    closed_points,
    count_dice,
)
from tests.helpers import board, game, match_of, transcript
from tests.selfplay import roll

ON_THE_BAR = board("-------------------b-b-b-A")  # against the 2, 4 and 6-points


def simulated(rng, rolls, throw=lambda rng, previous, is_on_bar: roll(rng)):
    counts, previous = DiceCounts(), None
    for number in range(rolls):
        is_on_bar = number % 5 == 0
        dice = throw(rng, previous, is_on_bar)
        counts.count(dice)
        counts.count_try(dice, closed_points(ON_THE_BAR if is_on_bar else None))
        if previous:
            counts.count_sequel(previous, dice)
        previous = dice
    return counts


def flagged(by_player):
    table = dice_table(by_player)
    return set(table[table["verdict"] == UNLIKELY][["player", "test"]].itertuples(False, None))


LOADED = {
    "faces": lambda rng, *_: (6, rng.randint(1, 6)) if rng.random() < 0.1 else roll(rng),
    "doubles": lambda rng, *_: (rng.randint(1, 6),) * 2 if rng.random() < 0.06 else roll(rng),
    "entering": lambda rng, _, is_on_bar: (2, 4) if is_on_bar and rng.random() < 0.2 else roll(rng),
    "dependence": lambda rng, last, _: last if last and rng.random() < 0.1 else roll(rng),
}


@pytest.mark.parametrize("test", LOADED)
def test_loaded_dice_are_flagged(test):
    rng = random.Random(1)
    found = flagged({"cheat": simulated(rng, 3000, LOADED[test]), "honest": simulated(rng, 3000)})
    assert ("cheat", test) in found
    assert "honest" not in dict(found)


def test_fair_dice_raise_no_more_false_alarms_than_stated():
    rng, reports = random.Random(1), 500
    alarms = sum(bool(flagged({n: simulated(rng, 300) for n in "ab"})) for _ in range(reports))
    assert 0 < alarms / reports <= FALSE_ALARM_RATE


def test_a_small_sample_gets_no_verdict():
    assert set(dice_table({"a": simulated(random.Random(1), 10)})["verdict"]) == {TOO_FEW}


def test_the_opening_roll_is_left_out():
    match = match_of(transcript(game("31: 8/5 6/5 | 42: 8/4 6/4\n65: 24/13 |")))
    counts = {(seat, hindrance): each for seat, hindrance, each in count_dice(match.games).counts}
    assert counts[0, Hindrance.FREE].faces == [0, 0, 0, 0, 1, 1]
