"""A match counts once however its copy differs, and two matches never count as one."""

import random
from copy import deepcopy
from dataclasses import replace

import pytest

from bganalyze.record import RollEntry
from bganalyze.replay.copies import find_copies
from bganalyze.replay.summary import summary_of
from bganalyze.rules.plays import Step
from bganalyze.rules.score import Rules
from tests.helpers import converted, game, match_of, transcript, write
from tests.selfplay import as_text, random_record
from tests.tournament.events import discrepancies, places, scored

FULL, _ = random_record(random.Random(1), Rules(5), doubling=0, resigning=0)
REMATCH, _ = random_record(random.Random(2), Rules(5), doubling=0, resigning=0)
OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n61: 13/7 8/7 | 53: 8/3 6/3\n"


def summary(record):
    return summary_of(match_of(as_text(record)))


def copies(*records):
    return find_copies([summary(record) for record in records])


def changed(*changes, record=FULL):
    record = deepcopy(record)
    for change in changes:
        change(record)
    return record


def nickname(record):
    record.players = "annie77", record.players[1]


def two_nicknames(record):
    record.players = "annie77", "bobcat"


def swapped_seats(record):
    record.players = record.players[::-1]
    for each in record.games:
        each.score = each.score[::-1]
        each.entries = [replace(entry, seat=1 - entry.seat) for entry in each.entries]


def mistyped_die(record):
    first = record.games[0].entries[0]
    first.dice = first.dice[0], first.dice[1] % 6 + 1


def mistyped_play(record):
    record.games[0].entries[7].play = (Step(24, 1, False),)


def lost_turn(record):
    del record.games[0].entries[2]


def lost_first_game(record):
    del record.games[0]


def early_stop(record, turns=40):
    del record.games[1:], record.games[0].entries[turns:]


@pytest.mark.parametrize(
    "changes",
    [
        [nickname],
        [two_nicknames, swapped_seats],
        [mistyped_die, nickname],
        [mistyped_play, lost_turn, mistyped_die, two_nicknames],
        [early_stop, lost_turn, two_nicknames, swapped_seats],
        [lambda record: early_stop(record, 10)],
        [lost_first_game],
    ],
)
def test_a_copy_is_found(changes):
    assert copies(FULL, REMATCH, changed(*changes)) == {2: 0}


@pytest.mark.parametrize("flaw", [mistyped_play, lost_turn, early_stop, lost_first_game])
def test_the_sound_copy_counts_even_if_the_other_comes_first_and_has_analysis(flaw):
    flawed = summary(changed(flaw))._replace(has_analysis=True)
    assert find_copies([flawed, summary(FULL)]) == {0: 1}


def test_a_whole_copy_with_a_typo_is_better_than_a_valid_part():
    assert copies(changed(early_stop), changed(mistyped_play)) == {0: 1}


def test_the_copy_with_analysis_counts():
    assert find_copies([summary(FULL), summary(FULL)._replace(has_analysis=True)]) == {0: 1}


def test_the_copy_with_no_warning_counts():
    assert find_copies([summary(FULL)._replace(warnings=1, has_analysis=True), summary(FULL)]) == {
        0: 1
    }


def test_copies_that_name_opposite_winners_are_a_discrepancy():
    sound = summary(FULL)._replace(path="sound.mat")
    flipped = sound._replace(path="flipped.mat", winner=1 - sound.winner, warnings=1)
    event = scored([flipped, sound])
    assert discrepancies(event) == [("conflicting-copies", None)]
    assert event.discrepancies[0].message.endswith("only sound.mat counts")
    assert places(event)[0] == (1, sound.players[sound.winner])


def test_the_copy_under_the_usual_names_counts():
    assert copies(changed(nickname), FULL, REMATCH) == {0: 1}


def test_the_same_dice_played_differently_are_another_match():
    other = deepcopy(FULL)
    for entry in [entry for each in other.games for entry in each.entries][8:]:
        if isinstance(entry, RollEntry):
            entry.play = entry.play[:1]
    assert copies(FULL, other) == {}


def test_matches_that_part_ways_near_the_end_are_two():
    whole, other = summary(FULL), summary(REMATCH)
    parted = whole._replace(turns=whole.turns[:-20] + other.turns[:20], fingerprints=(b"", b""))
    assert find_copies([whole, parted]) == {}


def short(ending="      Wins 1 point", tags="", left="Ann"):
    text = transcript(game(OPENING + ending), length=1, tags=tags)
    return summary_of(match_of(text.replace("Ann", left)))


@pytest.mark.parametrize(
    "other",
    [
        {"left": "Cat"},
        {"ending": " " * 34 + "Wins 1 point"},
        {"ending": "65: 24/13 |\n      Wins 1 point"},
        {"tags": '; [Round "2"]\n'},
        {"tags": '; [EventDate "2026.01.02"]\n'},
        {"tags": '; [Match ID "12"]\n'},
    ],
)
def test_short_matches_with_the_same_opening_are_two(other):
    first = short(tags='; [Round "1"]\n; [EventDate "2026.01.01"]\n; [Match ID "11"]\n')
    assert find_copies([first, short(**other)]) == {}


def test_a_few_turns_in_common_do_not_join_strangers():
    first = changed(lambda record: early_stop(record, 14))
    assert copies(first, changed(two_nicknames, record=first)) == {}


def test_a_few_turns_in_common_do_not_outweigh_another_winner():
    part = summary(changed(lambda record: early_stop(record, 14)))
    won = part._replace(winner=0, score=(5, 0))
    assert find_copies([won, part._replace(winner=1, score=(0, 5))]) == {}


def test_an_exact_copy_of_a_short_match_is_found_among_rematches():
    rounds = [short(tags=f'; [Round "{number}"]\n') for number in (1, 2, 2)]
    assert find_copies(rounds) == {2: 1}


def test_the_kept_log_takes_the_names_that_the_sheet_knows_from_its_copy():
    logs = [summary(changed(nickname)), summary(changed(early_stop, swapped_seats))]
    sheet = "Player 1,Player 2,Score\nAnn,Bob,{}-{}\n".format(*logs[0].score)
    event = scored(logs, sheet)
    assert discrepancies(event) == []
    assert {player for _, player in places(event)} == {"Ann", "Bob"}


def test_the_commands_name_the_copy(run_json, tmp_path):
    part = write(tmp_path / "a.mat", as_text(changed(early_stop, nickname)))
    full = write(tmp_path / "b.mat", as_text(FULL))
    duplicates = run_json("report", tmp_path)["tables"]["duplicates"]
    assert duplicates == [{"path": str(part), "same_as": str(full)}]
    notes = run_json("standings", tmp_path)["notes"]
    assert notes == [f"{part} is a copy of {full}, and counts once"]


def test_a_short_match_resigned_in_mid_turn_is_a_copy_of_its_formatted_self():
    match = match_of(transcript(game(OPENING + "65: 24/18 | Wins 1 point"), length=1))
    formatted = match_of(converted(match, "mat"))
    assert len(find_copies([summary_of(match), summary_of(formatted)])) == 1
