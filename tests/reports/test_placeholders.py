"""Dice that a transcriber made up accuse nobody, and true dice are all kept."""

import random
from dataclasses import replace

import pytest

import bganalyze
from bganalyze.reports.dice import FALSE_HABIT_RATE, Dance, Hindrance, find_habits
from tests.helpers import game, match_of, transcript, write

CLOSED, FOUR_POINTS = (1, 2, 3, 4, 5, 6), (3, 4, 5, 6)


def true_dance(rng, closed):
    return Dance(closed, tuple(sorted(rng.choices(closed, k=2), reverse=True)))


def habits(*matches, players=lambda index: ("Ann", "Bob")):
    given = {i: (players(i), dances) for i, dances in enumerate(matches)}
    return {index: habit.left_out_from for index, habit in find_habits(given).items()}


@pytest.mark.parametrize("dice", [(6, 6), (1, 1), (2, 1), (6, 5)])
def test_any_fixed_roll_is_found_and_only_in_its_own_match(dice):
    rng = random.Random(1)
    honest = [true_dance(rng, CLOSED) for _ in range(20)]
    assert habits(honest, [Dance(CLOSED, dice)] * 6) == {1: Hindrance.CLOSED}


def test_a_habit_in_every_dance_reaches_every_hindered_roll():
    assert habits([Dance(FOUR_POINTS, (6, 6))] * 8) == {0: Hindrance.PARTLY_CLOSED}


def test_changing_doublets_are_a_habit_too():
    assert habits([Dance(CLOSED, (die, die)) for die in CLOSED] * 2) == {0: Hindrance.CLOSED}


def test_only_66_can_dance_against_the_six_point_alone():
    assert habits([Dance((6,), (6, 6))] * 30) == {}


def test_a_habit_shows_over_short_matches_between_strangers():
    found = habits(*[[Dance(CLOSED, (6, 6))]] * 8, players=lambda i: (f"a{i}", f"b{i}"))
    assert found == dict.fromkeys(range(8), Hindrance.CLOSED)


def test_a_players_short_matches_are_told_from_the_others():
    rng = random.Random(1)
    honest = [[true_dance(rng, CLOSED)] for _ in range(50)]
    made_up = [[Dance(CLOSED, (6, 6))]] * 8
    found = habits(*made_up, *honest, players=lambda i: ("Ann" if i < 8 else "Bob", str(i)))
    assert set(found) == set(range(8))


def test_true_dances_are_seldom_doubted():
    rng, reports = random.Random(1), 300

    def match():
        boards = (tuple(sorted(rng.sample(CLOSED, rng.randint(1, 6)))) for _ in range(20))
        return [true_dance(rng, closed) for closed in boards]

    alarms = sum(bool(habits(match(), match(), match())) for _ in range(reports))
    assert alarms <= FALSE_HABIT_RATE * reports


def report(run_json, tmp_path, board, bobs_turns):
    """Bob is on the bar, and Ann brings three spare checkers round."""
    plays = ["13/10"] * 3 + ["10/7"] * 3
    rows = [f"21: {play} | {turn}" for play, turn in zip(plays, bobs_turns, strict=True)]
    text = transcript(game("\n".join([f"; Set Pos={board}/0", *rows, "      Wins 1 point"])))
    found = run_json("report", write(tmp_path / "a.mat", text))
    samples = {(row["player"], row["test"]): row["sample"] for row in found["tables"]["dice"]}
    return found, samples


def test_the_report_leaves_placeholders_out_and_says_so(run_json, tmp_path):
    found, samples = report(run_json, tmp_path, "aBBBBBB------C-----n------", ["66:"] * 6)
    assert samples["Bob", "doubles"] == 0
    assert samples["Ann", "doubles"] == 5
    assert samples["Ann", "dependence"] == 0
    assert [row["rolls"] for row in found["tables"]["placeholder-dice"]] == [6]
    assert "leave out 6 rolls" in found["notes"][0]


def test_true_rolls_against_a_closed_board_are_kept(run_json, tmp_path):
    turns = ["66:", "31:", "52:", "66:", "43:", "61:"]
    found, samples = report(run_json, tmp_path, "aBBBBBB------C-----n------", turns)
    assert samples["Bob", "doubles"] == 6
    assert found["notes"] == []


def test_the_roll_that_enters_goes_with_the_made_up_dances(run_json, tmp_path):
    turns = ["66:"] * 5 + ["21: bar/24 6/4"]
    _, samples = report(run_json, tmp_path, "a-BBBBB------C-----n------", turns)
    assert samples["Bob", "doubles"] == 0
    assert samples["Bob", "entering"] == 6


def test_dice_that_stand_in_for_a_dance_are_left_out_however_few():
    rows = "; Set Pos=aBBBBBB------C-----n------/0\n21: 13/10 | 52:\n21: 13/10 | 43:"
    match = match_of(transcript(game(f"{rows}\n      Wins 1 point")))
    first, dance, *rest = match.games[0].moves
    marked = dance._replace(written=replace(dance.written, is_stand_in=True))
    match.games[0].moves = [first, marked, *rest]
    assert bganalyze.tables([match])["placeholder-dice"]["rolls"].tolist() == [2]
