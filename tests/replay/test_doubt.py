"""After a fault the position is in doubt, until the record pins it down again."""

import random
from dataclasses import replace

import pytest

from bganalyze.formats.mat.writer import write_mat
from bganalyze.record import RollEntry, WrittenMove
from bganalyze.review.turns import ratable_turns
from bganalyze.rules.plays import Notation
from tests.helpers import SAMPLES, converted, errors, game, match_of, transcript
from tests.replay.rows import OPENING
from tests.selfplay import random_record, random_rules

LATER = "21: 13/11 6/5 | 21: 13/11 6/5\n"
PINNED = "; Set Pos=-b----E-C---eE---c-e----B-/{}\n"


def known(rows, length=0):
    """A mark for each move: + if its state is known, and ? if not."""
    moves = match_of(transcript(game(rows), length=length)).games[0].moves
    return "".join("+" if move.state else "?" for move in moves)


def rated_moves(match):
    return [placed.move_index + 1 for placed in ratable_turns(match)[0]]


@pytest.mark.parametrize(
    ("rows", "marks"),
    [
        pytest.param("65: 24/13 |\n" + LATER, "+++??", id="a missing turn"),
        pytest.param("65: 24/13 | 43: 13/8 13/10\n" + LATER, "++++??", id="the wrong dice"),
        pytest.param("65: 24/13 | 43:\n" + LATER, "++++??", id="a play left out"),
        pytest.param("65: 24/13 | 43:\n21: 13/10 | 21: bar/22", "??????", id="a hit left out"),
        pytest.param("65: 24/13 | 43: 13/A\n" + LATER, "++++??", id="an unreadable cell"),
        pytest.param("65: 24/13 | 43: 9/5 9/6\n" + LATER, "??????", id="an earlier typo"),
        pytest.param(LATER + " | Doubles => 2\nTakes |", "++++??", id="no turn before a double"),
        pytest.param(" | Doubles => 2\nTakes |", "????", id="the opening turns may be swapped"),
        pytest.param("Doubles => 2 |\n" + LATER, "+++??", id="no answer"),
        pytest.param(" | Takes\n" + LATER, "++???", id="no double"),
        pytest.param("Doubles => 4 | Takes\n" + LATER, "+++???", id="the wrong cube"),
    ],
)
def test_what_a_fault_leaves_in_doubt(rows, marks):
    assert known(OPENING + rows) == marks


@pytest.mark.parametrize(
    ("rows", "marks"),
    [
        ("65: 24/13 | 43: 13/8 13/10\n; stands\n", "++++++"),
        ("65: 24/13 | 43: 13/A\n" + PINNED.format(0), "++++++"),
        ("65: 24/13 |\n" + LATER + PINNED.format(0), "+++??++"),
        ("Doubles => 4 | Takes\n" + PINNED.format(1), "+++?++"),
    ],
)
def test_a_ruling_or_a_set_position_ends_the_doubt(rows, marks):
    assert known(OPENING + rows + LATER) == marks


def test_the_board_after_an_illegal_last_play_is_unknown():
    assert match_of(transcript(game(OPENING + "65: 24/14 |"))).games[0].last_state is None


@pytest.mark.parametrize("ruling", ["", "; stands\n"])
def test_a_beaver_in_a_match_is_no_answer_to_rate(ruling):
    match = match_of(transcript(game(f"{OPENING}Doubles => 2 | Beavers => 4\n{ruling}"), length=5))
    assert (rated_moves(match), match.games[0].answer_to(2)) == ([1, 2, 3], None)


def test_a_game_after_the_match_has_no_states_and_leaves_the_score_alone():
    games = game(OPENING + "      Wins 2 points"), game(OPENING + " | Wins 1 point", 2, (2, 0))
    match = match_of(transcript(*games, length=1))
    extra = match.games[1]
    assert (extra.is_after_match, extra.start_score, extra.end_score) == (True, (1, 0), (1, 0))
    assert [move.state for move in extra.moves] == [None, None]
    assert {placed.game.number for placed in ratable_turns(match)[0]} == {1}


TWO_BLOTS = "; Set Pos=------A-----------aa-b--A-/0\n65: 24/13 | "


@pytest.mark.parametrize("reply", ["21: bar/23 6/5", "21: bar/23 7/6"])
def test_the_later_plays_show_which_blot_was_hit(reply):
    match = match_of(transcript(game(TWO_BLOTS + reply)))
    assert (errors(match), rated_moves(match)) == ([], [1, 2])


def test_a_route_that_nothing_settles_is_neither_rated_nor_written_as_settled():
    match = match_of(transcript(game(TWO_BLOTS + "21: bar/22")))
    assert (match.valid, rated_moves(match)) == (True, [])
    assert "65: 24/13 " in converted(match, "mat")


def test_the_sample_with_a_missing_turn_is_rated_only_up_to_it():
    assert rated_moves(match_of(SAMPLES / "broken/out-of-turn.mat")) == [1]


def delete(entries, at):
    return [*entries[:at], *entries[at + 1 :]]


def repeat(entries, at):
    return [*entries[: at + 1], *entries[at:]]


def swap(entries, at):
    return [*entries[:at], entries[at + 1], entries[at], *entries[at + 2 :]]


def swap_cells(entries, at):
    """Each of the two turns moves into the other's column."""
    first, second = entries[at : at + 2]
    moved = replace(second, seat=first.seat), replace(first, seat=second.seat)
    return [*entries[:at], *moved, *entries[at + 2 :]]


def swap_own_turns(entries, at):
    if not isinstance(entries[min(at + 2, len(entries) - 1)], RollEntry):
        return entries
    return [*entries[:at], *entries[at : at + 3][::-1], *entries[at + 3 :]]


def faced(placed):
    """What was rated: a game, a board with its cube and dice, and the play made."""
    return placed.game.index, placed.turn.state, placed.turn.played, placed.turn.doubled


@pytest.mark.parametrize("damage", [delete, repeat, swap, swap_cells, swap_own_turns])
@pytest.mark.parametrize("seed", range(12))
def test_one_damaged_turn_changes_no_winner_and_rates_no_false_position(damage, seed):
    rng = random.Random(seed)
    record, _ = random_record(rng, random_rules(rng))
    true = match_of(write_mat(record, Notation.STANDARD))
    true_turns = set(map(faced, ratable_turns(true)[0]))
    games = [each for each in record.games if len(each.entries) > 3]
    for _ in range(8):
        chosen = rng.choice(games)
        moves = [at for at, entry in enumerate(chosen.entries) if isinstance(entry, WrittenMove)]
        place = rng.choice(moves if damage in (delete, repeat) else moves[:-1])
        changed = replace(chosen, entries=damage(chosen.entries, place))
        copy = replace(record, games=[changed if g is chosen else g for g in record.games])
        damaged = match_of(write_mat(copy, Notation.STANDARD))
        if damaged.valid:  # it is a legal match too, but its results are still the written ones
            assert [g.winner for g in damaged.games] == [g.winner for g in true.games], place
        else:
            assert set(map(faced, ratable_turns(damaged)[0])) <= true_turns, place
