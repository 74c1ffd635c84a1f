import pytest

from bganalyze.rules.cube import Cube
from tests.helpers import faults, match_of, matches_of

MOVES = ";W[31hefe];B[42qusu];W[double];B[drop]"


def tree(moves=MOVES, info="[length:0][game:0][ws:0][bs:0]", more="RE[W+1]"):
    return f"(;FF[4]GM[6]AP[GNU Backgammon:1]MI{info}PW[Ann]PB[Bob]{more}\n{moves})\n"


def test_another_games_tree_is_named_as_lost_in_a_conversion():
    record = match_of("(;GM[1];B[aa])(;GM[6];W[31hefe])").record
    assert record.unread == [
        "the file's 1 record of a game other than backgammon cannot be carried over"
    ]


def test_white_is_the_left_seat():
    match = match_of(tree())
    assert (match.players, match.score, faults(match)) == (("Ann", "Bob"), (1, 0), [])


@pytest.mark.parametrize("first", [0, 1])
def test_games_may_count_from_0_or_1(first):
    games = (tree(info=f"[length:0][game:{first + n}][ws:{n}][bs:0]") for n in (0, 1))
    assert [game.number for game in match_of("".join(games)).games] == [1, 2]


def test_a_second_match_starts_where_the_count_does():
    assert len(matches_of(tree() + tree())) == 2


def test_only_the_main_line_is_read():
    match = match_of(tree(";W[31hefe](;B[42qusu];W[double];B[drop])(;B[42aaaa])"))
    assert (len(match.games[0].moves), faults(match), bool(match.record.unread)) == (4, [], True)


def test_a_set_up_position_and_cube():
    moves = ";PL[B]AE[a:y]AW[a][a]AB[x][w];CV[2];CP[b];B[21wzxz]"
    [game] = match_of(tree(moves, more="RE[B+2]")).games
    assert (game.moves[0].before.pips, game.moves[0].cube) == ((3, 2), Cube(2, 1))
    assert (game.ending, game.points) == ("played-out", 2)


def test_dice_without_a_play_before_a_resignation():
    match = match_of(tree(";W[31hefe];PL[B]DI[33]", more="RE[W+2R]"))
    assert (match.games[0].ending, match.score, faults(match)) == ("resigned", (2, 0), [])


def test_a_missing_crawford_flag_is_a_wrong_claim():
    first = tree(info="[length:2][game:0][ws:0][bs:0]", more="RU[Crawford]RE[W+1]")
    second = tree(";W[31hefe]", "[length:2][game:1][ws:1][bs:0]", "RU[Crawford]RE[W+1R]")
    assert faults(match_of(first + second)) == [("wrong-crawford", 3)]
    assert faults(match_of(first + second.replace("Crawford", "Crawford:CrawfordGame"))) == []


def test_a_bad_move_is_found_by_line_and_by_game_and_move():
    [found] = match_of(tree(MOVES.replace("qusu", "qtsu"))).diagnostics
    assert (found.code, found.line, found.column, found.game, found.move) == (
        "illegal-play",
        2,
        12,
        1,
        2,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(;FF[4]GM[1]SZ[19];B[pd])", "another game"),
        (tree()[:-8], "cut short"),
        (tree(info="[length:x]"), "needs a number"),
    ],
)
def test_a_file_that_cannot_be_read_gets_one_message(text, message):
    [found] = match_of(text).diagnostics
    assert message in found.message


def test_dice_that_were_set_before_the_board_belong_to_the_play_after_it():
    moves = ";PL[B]DI[65];PL[B]DI[21];CP[b];CV[2];PL[B]AE[a:y]AW[a][a]AB[x][w];B[21wzxz]"
    match = match_of(tree(moves, "[length:2][game:0][ws:0][bs:0]", "RE[B+2]"))
    assert (len(match.games[0].moves), match.score, faults(match)) == (1, (0, 2), [])


def test_a_match_has_no_doubled_cube_in_the_centre():
    match = match_of(tree(";CV[4];W[31hefe]", "[length:4][game:0][ws:0][bs:0]", "RE[W+4R]"))
    assert faults(match) == [("impossible-position", 2)]


@pytest.mark.parametrize(("result", "winner"), [("B+T", 1), ("B+Forfeit", 1), ("B+R", None)])
def test_a_result_with_no_points_still_names_the_winner(result, winner):
    match = match_of(tree(";W[31hefe]", "[length:5][game:0][ws:0][bs:0]", f"RE[{result}]"))
    assert (match.valid, match.games[0].winner, match.winner) == (True, 1, winner)


@pytest.mark.parametrize(
    ("old", "new"), [("length:0", "length:9"), ("PB[Bob]", "PB[Cid]")], ids=["length", "players"]
)
def test_a_second_match_that_starts_midway_is_told_by_its_terms(old, new):
    second = tree(info="[length:0][game:4][ws:3][bs:2]").replace(old, new)
    assert [match.valid for match in matches_of(tree() + second)] == [True, True]


def test_other_names_in_the_next_game_are_noticed():
    second = tree(info="[length:0][game:1][ws:1][bs:0]").replace("Bob", "Cid")
    assert faults(match_of(tree() + second)) == [("player-changed", 3)]
