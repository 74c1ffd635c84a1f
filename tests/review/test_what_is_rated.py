"""Which moves become decisions, and which figures a review may then give."""

import re

import pytest

from tests.helpers import SAMPLES, game, match_of, transcript
from tests.review.rating import EARLY, decision, rated, set_up

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
ANALYSED = (SAMPLES / "matches/amber-indigo.sgf").read_text()


def moves_of(review, kind):
    return [found.move for found in review.decisions if found.kind == kind]


def test_nobody_decides_on_the_cube_before_the_opening_roll():
    assert moves_of(rated(match_of(transcript(game(OPENING)))), "double") == [2]


def test_the_first_roll_from_a_set_position_follows_a_cube_decision():
    assert moves_of(rated(set_up("65: 24/13 |")), "double") == [1]


def test_a_faulty_double_is_not_rated_but_the_play_before_it_is():
    review = rated(match_of(transcript(game(OPENING + "Doubles => 4 | Takes"))))
    assert {found.move for found in review.decisions} == {1, 2}


def test_a_result_that_cannot_be_read_is_not_called_an_illegal_move():
    assert rated(match_of(transcript(game(OPENING + "Wns 1 point |")))).left_out == []


def test_the_best_five_plays_are_shown(run_json):
    shown = run_json("show", f"XGID={EARLY}:0:0:1:65:0:0:0:0:10", "--analyze", "--level=quick")
    assert len(shown["analysis"]["plays"]) == 5


def test_a_cube_limit_changes_nothing_at_double_match_point():
    free, limited = (
        decision(rated(set_up("65: 24/13 |", length=1, **tags)), "checker")
        for tags in ({}, {"CubeLimit": 1})
    )
    assert limited.candidates[0].equity == pytest.approx(free.candidates[0].equity)


def without_the_first_plays_analysis():
    text = re.sub(r"(?<![A-Z])A(\[[^]]*\])+", "", ANALYSED, count=1)
    return rated(match_of(text), engine="stored")


def test_a_play_that_the_stored_analysis_skips_is_named_as_left_out():
    assert [(gap.game, gap.moves) for gap in without_the_first_plays_analysis().left_out] == [
        (1, 1)
    ]


def test_a_luck_adjusted_result_needs_every_move_to_be_rated():
    assert rated(match_of(ANALYSED), engine="stored").ratings[0].luck_adjusted is not None
    assert without_the_first_plays_analysis().ratings[0].luck_adjusted is None


@pytest.mark.parametrize(("trailer", "chance_after_a_loss"), [(3, 0.5), (2, 0.512), (1, 0.677)])
def test_the_leaders_mistake_in_the_crawford_game_costs_what_is_at_stake(
    trailer, chance_after_a_loss
):
    review = rated(set_up("65: 8/2 8/3 |", length=5, score=(4, trailer)))
    blunder = decision(review, "checker")
    assert blunder.cost == pytest.approx(blunder.loss * (1 - chance_after_a_loss) / 2, rel=0.01)


def test_a_play_whose_dice_were_guessed_has_no_rating_and_no_luck():
    match = match_of(transcript(game(OPENING + "61: 13/7 8/7 |")))
    match.games[0].moves[1].written.is_stand_in = True
    review = rated(match)
    assert moves_of(review, "checker") == [place.move for place in review.luck] == [1, 3]
    assert [gap.reason for gap in review.left_out] == ["the dice were guessed"]
