import random

import numpy as np
import pytest

import bganalyze
from bganalyze.reports.dice import FALSE_ALARM_RATE, TOO_FEW, UNLIKELY, Rolls, dice_tests
from tests.helpers import game, match_of, transcript
from tests.selfplay import roll

ON_THE_BAR = 0b101010  # against the 2, 4 and 6-points


def simulated(rng, rolls, throw=lambda rng, previous, is_on_bar: roll(rng)):
    codes, dice = [0], None
    for number in range(rolls):
        is_on_bar = number % 5 == 0
        dice = throw(rng, dice, is_on_bar)
        codes.append(ON_THE_BAR * is_on_bar | dice[0] << 6 | dice[1] << 9)
    return np.array(codes, np.uint16)


def verdicts(by_player):
    codes = list(by_player.values())
    player = np.repeat(np.arange(len(codes)), list(map(len, codes)))
    rows = dice_tests(Rolls(np.concatenate(codes).tobytes()), list(by_player), player, player >= 0)
    return {(row["player"], row["test"]): row["verdict"] for row in rows}


def flagged(by_player):
    return {test for test, verdict in verdicts(by_player).items() if verdict == UNLIKELY}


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
    assert set(verdicts({"a": simulated(random.Random(1), 10)}).values()) == {TOO_FEW}


def test_the_opening_roll_is_left_out():
    rows = "31: 8/5 6/5 | 42: 8/4 6/4\n65: 24/13 |\n      Wins 1 point"
    table = bganalyze.tables([match_of(transcript(game(rows)))])["dice"]
    counting = table.set_index(["player", "test"])["counting"]
    assert counting["Ann", "faces"].endswith("of 0 0 0 0 1 1")
