"""What the replay concludes from a record that is damaged or says too little."""

import pytest

from tests.helpers import errors, faults, game, match_of, transcript

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
CASHED = OPENING + "Doubles => 2 | Drops\n      Wins 1 point"


def codes(match):
    return [code for code, _ in faults(match)]


def test_only_a_game_without_an_error_is_verified():
    games = game(CASHED), game(CASHED.replace("=> 2", "=> 4"), 2, (1, 0))
    assert [each.verified for each in match_of(transcript(*games)).games] == [True, False]


@pytest.mark.parametrize(
    ("rows", "winner"), [("31: 8/5 6/5 | Resigns", 0), (OPENING + "Resigns |", 1)]
)
def test_a_result_that_has_lost_its_column_goes_against_the_player_who_resigned(rows, winner):
    lines = transcript(game(f"{rows}\nWins 1 point")).splitlines()
    match = match_of("\n".join(line.strip() for line in lines))
    assert faults(match) == []
    assert match.games[0].winner == winner


@pytest.mark.parametrize(("next_number", "winner"), [(2, 0), (3, None)])
def test_a_score_line_supplies_a_missing_result_only_for_the_game_just_before(next_number, winner):
    match = match_of(transcript(game(OPENING), game(CASHED, next_number, (2, 0))))
    assert match.games[0].winner == winner


def test_a_ruling_under_the_result_does_not_reach_the_play_on_the_row_above():
    match = match_of(transcript(game("42: 8/5 6/4 |\n | Wins 1 point\n; stands")))
    assert errors(match) == [("illegal-play", 4)]


def test_an_open_route_is_not_blamed_for_an_unfinished_play():
    match = match_of(transcript(game("31: 8/5 6/5 | 11: 24/22")))
    assert match.errors[0].message.startswith("11 is not fully played")


def test_a_bear_off_hits_nothing_even_with_a_checker_on_the_bar():
    rows = "; Set Pos=aCCBBBB---------------b---/0\n21: 2/off 1/off | 66:\n21: 2/off* 1/off | 66:"
    assert "false-hit" in codes(match_of(transcript(game(rows))))


def test_a_position_id_without_a_match_id_is_a_money_game(run_json):
    assert run_json("show", "4HPwATDgc/ABMA")["length"] == 0


def test_hundreds_of_checkers_on_one_point_are_an_impossible_position():
    sgf = f"(;FF[4]GM[6]MI[length:0][game:0][ws:0][bs:0];AE[a:y]AW{'[a]' * 300}AB[x];W[21acab])"
    assert [code for code, _ in errors(match_of(sgf))] == ["impossible-position"]


def test_after_a_double_out_of_turn_either_player_may_roll():
    rows = OPENING + "65: 24/13 |\nDoubles => 2 | Takes\n | 65: 24/13\n | Wins 2 points"
    assert errors(match_of(transcript(game(rows)))) == [("out-of-turn", 6)]


def test_a_pass_is_worth_the_cube_even_after_an_illegal_play():
    rows = "31: 8/5 6/5 | 42: 8/5 6/4\nDoubles => 2 | Drops\n      Wins 2 points"
    assert codes(match_of(transcript(game(rows)))) == ["illegal-play", "wrong-points"]


def test_a_resignation_that_claims_the_match_is_believed_over_the_next_score_line():
    first = game(OPENING + "      Wins 3 points and the match")
    last = game(OPENING + "      Wins 1 point", 2, (2, 0))
    assert codes(match_of(transcript(first, last, length=3))) == ["game-after-match"]
