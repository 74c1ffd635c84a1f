import random
from functools import cache

import pytest

from bganalyze.app.fix import diagnose_file
from bganalyze.app.matches import Reading
from bganalyze.formats.sources import Source
from bganalyze.repair.search import diagnose
from tests import planting
from tests.benchmarks.repair import boards_and_score, first_repair, mirrored, with_omission
from tests.helpers import SAMPLES, game, match_of, transcript

HEAD = "5 point match\nGame 1\nAnn : 0   Bob : 0\n"
# Bob hits, and only 66 keeps Ann on the bar.
ON_THE_BAR = ["43: 13/9 13/10", "62: 24/16*", "66:", "21: 16/13"]


@cache
def event():
    return [match_of(path) for path in sorted((SAMPLES / "event").glob("*.mat"))]


def repaired(text):
    broken = match_of(text)
    assert not broken.valid
    return first_repair(broken, use_engine=False)


def cells(match, game=0):
    return [planting.text_at(match, move.written.span) for move in match.games[game].moves]


def seats(match, game=0):
    return "".join("AB"[move.written.seat] for move in match.games[game].moves)


def planted(plant, count, has_typo=False):
    rng = random.Random(1)
    cases = ((true, with_omission(plant, true, rng, has_typo)) for true in event())
    found = []
    for true, broken in cases:
        if broken:
            found.append((true, *first_repair(broken, use_engine=False)))
        if len(found) == count:
            return found
    raise AssertionError("the samples have too few such matches")


@pytest.mark.parametrize("plant", planting.OMISSIONS[:6])
def test_what_was_left_out_is_supplied(plant):
    for true, repair, mended in planted(plant, 3):
        assert mended.valid
        assert boards_and_score(mended) == boards_and_score(true)
        is_guessed = any("other dice fit as well" in typo.reason for typo in repair.typos)
        assert repair.certainty == ("possible" if is_guessed else "very likely")


@pytest.mark.parametrize("plant", planting.OMISSIONS[6:])
def test_one_turn_a_line_gives_the_same_games_and_the_scores_between_them(plant):
    for true, _, mended in planted(plant, 3):
        assert (mended.valid, mirrored(mended)) == (True, mirrored(true))
        assert [g.start_score for g in mended.games] == [g.start_score for g in true.games]


@pytest.mark.parametrize("plant", planting.OMISSIONS)
def test_an_omission_and_a_typo_are_mended_together(plant):
    for true, _, mended in planted(plant, 1, has_typo=True):
        assert (mended.valid, mirrored(mended)) == (True, mirrored(true))


@pytest.mark.parametrize("gap", [" ", "  ", "\t", " " * 5, " " * 20])
@pytest.mark.parametrize("dice", ["", "??: ", "?? ", "?: ", "5?: ", "xx: "])
def test_a_play_without_dice_is_found_beside_another(gap, dice):
    text = f"{HEAD}1) 61: 13/7 8/7{gap}{dice}8/3 6/3\n2) 21: 13/11 6/5     43: 24/20 13/10\n"
    assert cells(repaired(text)[1])[:2] == ["61: 13/7 8/7", "53: 8/3 6/3"]


def test_a_play_without_dice_is_found_beside_a_take():
    text = f"{HEAD}1) 61: 13/7 8/7   Doubles => 2\n2) Takes   8/3 6/3\n"
    assert cells(repaired(text)[1])[2:] == ["Takes", "53: 8/3 6/3"]


def test_the_opening_roll_that_is_supplied_is_no_doublet():
    _, mended = repaired(f"{HEAD}1) 13/11 13/11        31: 8/5 6/5\n")
    assert "22: 13/11 13/11" not in cells(mended)


def test_dice_that_are_a_guess_are_pointed_out():
    repair, mended = repaired(f"{HEAD}1) 13/7 8/7        8/5 6/5\n2) 13/8\n")
    assert [move.written.is_stand_in for move in mended.games[0].moves] == [False, False, True]
    assert repair.typos[0].reason.endswith("other dice fit as well on line 5")
    assert (repair.certainty, repair.cautions) == ("possible", ("guesses dice in game 1",))


def test_a_die_that_is_known_is_kept():
    assert cells(repaired(f"{HEAD}1) 2?: 13/8        31: 8/5 6/5\n")[1])[0] == "32: 13/8"


@pytest.mark.parametrize("dance", ["", "??:", "??", "Cannot Move"])
def test_a_dance_against_an_open_board_gets_a_roll_that_cannot_be_played(dance):
    first, hit, _, last = ON_THE_BAR
    repair, mended = repaired(transcript(game(f"{first} | {hit}\n{dance} | {last}")))
    assert cells(mended)[2].startswith("66:")
    assert "a roll that cannot be played was supplied" in repair.typos[0].reason
    assert mended.games[0].moves[2].written.is_stand_in


def test_unknown_turns_are_not_offered_as_dances_where_every_roll_can_be_played(tmp_path):
    rows = "31: 8/5 6/5 | 42: 8/4 6/4\n??: | ??:\n??: | ??:\n21: 13/11 6/5 | 43: 13/9 13/10"
    path = tmp_path / "gap.mat"
    path.write_text(transcript(game(rows)))
    [(_, diagnosis)] = diagnose_file(Reading(), False, Source(str(path))).matches
    assert diagnosis.repairs == []
    assert "Ann cannot have danced" in diagnosis.notes[0]


def test_a_missing_dance_is_not_called_a_violation_that_may_stand():
    first, hit, _, last = ON_THE_BAR
    diagnosis = diagnose(match_of(transcript(game(f"{first} | {hit}\n | {last}"))))
    assert (diagnosis.notes, [repair.lets_stand for repair in diagnosis.repairs]) == ([], [False])


def test_a_missing_turn_that_entered_is_not_taken_for_a_dance():
    rows = """
        43: 13/9 13/10 | 62: 24/16*
                       | 21: 16/13
        21: 20/18 6/5  | 31: 8/5 6/5
        43: 18/11      | 42: 8/4 6/4
    """.rstrip()
    assert "/20" in cells(repaired(transcript(game(rows)))[1])[2]


def test_cells_that_closed_up_over_a_dance_go_back_to_their_columns():
    first, hit, _, last = ON_THE_BAR
    rows = f"{first} | {hit}\n{last} | 31: bar/22 10/9\n31: 8/5 6/5 | 42: 8/4 6/4"
    _, mended = repaired(transcript(game(rows)))
    assert (mended.valid, seats(mended)) == (True, "ABABABA")


def test_a_guess_that_the_first_player_began_is_not_likely():
    text = HEAD + "61: 13/7 8/7\n53: 8/3 6/3\n21: 13/11 6/5\nDoubles\nDrops\n"
    repair, mended = repaired(text)
    assert (repair.certainty, mended.valid, mended.score) == ("possible", True, (0, 1))
    assert repair.cautions == ("guesses who moved first in game 1",)


@pytest.mark.parametrize(
    ("indent", "after"), [(" " * 30, ""), ("", "Game 2\nAnn : 1   Bob : 0\n")], ids=str
)
def test_its_column_or_the_next_score_shows_that_the_second_player_began(indent, after):
    text = f"{HEAD}{indent}61: 13/7 8/7\n53: 8/3 6/3\n21: 13/11 6/5\nDoubles\nDrops\n{after}"
    repair, mended = repaired(text)
    assert (seats(mended), repair.certainty) == ("BABAB", "very likely")


def test_one_turn_a_line_with_no_dice_and_no_dances():
    plays = [cell[4:] for cell in ON_THE_BAR if cell[4:]]
    _, mended = repaired(HEAD + "\n".join([*plays, "bar/22 10/9"]))
    assert (mended.valid, seats(mended)) == (True, "ABABA")


def test_a_guess_at_who_danced_is_not_likely():
    repair, _ = repaired(f"{HEAD}{'':30}43: 13/9 13/10\n62: 24/16*\nDoubles\nTakes\n")
    assert (repair.certainty, repair.cautions) == ("possible", ("guesses who danced in game 1",))


def test_seating_a_long_game_is_within_the_budget():
    diagnosis = diagnose(match_of(HEAD + "61: 13/7 8/7\n" * 200), budget=5_000)
    assert "budget of 5,000" in diagnosis.notes[0]


@pytest.mark.parametrize("ending", ["Wins 1 point", "Resigns"])
def test_a_guess_at_who_resigned_is_not_likely(ending):
    repair, _ = repaired(f"{HEAD}{'':30}61: 13/7 8/7\n53: 8/3 6/3\n21: 13/11 6/5\n{ending}\n")
    assert (repair.certainty, repair.cautions) == ("possible", ("guesses who resigned game 1",))
