"""A valid record converts to a valid one with the same score, whatever stood in it."""

from dataclasses import replace

import pytest

from bganalyze.formats.mat.edits import edited, edits_for
from bganalyze.record import RollEntry
from bganalyze.rules.cube import Cube
from tests.helpers import converted, errors, game, match_of, transcript

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
STANDS = "; stands: the director ruled\n"
WINS = "      Wins {} points\n"
RACE = "; Set Pos=-AA-------------------aaa-/0\n"


def one_game(rows, length=5, tags=""):
    return transcript(game(rows), length=length, tags=tags)


def after_a_game(rows, score, won=1):
    return transcript(game(OPENING + WINS.format(won)), game(rows, 2, score), length=5)


RECORDS = {
    "beaver on the right": one_game(
        f"{OPENING}Doubles => 2 | Beavers => 4\n{STANDS}65: 24/13 | Resigns\n{WINS.format(4)}"
    ),
    "beaver on the left": one_game(
        f"31: 8/5 6/5 | Doubles => 2\nBeavers => 4 | 42: 8/4 6/4\n{STANDS}{WINS.format(4)}"
    ),
    "beaver that was ruled out": one_game(
        f"{OPENING}Doubles => 2 | Beavers => 4\n{STANDS}{WINS.format(4)}", 0, '; [Beaver "Off"]\n'
    ),
    "beaver after a set position": one_game(
        f"{OPENING}Doubles => 2 |\n{RACE}| Beavers => 4\n{STANDS}{WINS.format(4)}"
    ),
    "illegal play after a beaver": one_game(
        f"{OPENING}Doubles => 2 | Beavers => 4\n65: 24/14 | 21: 13/10\n{STANDS}{WINS.format(4)}", 0
    ),
    "illegal play beside the result": one_game(f"{OPENING}65: 24/14 | Wins 1 point\n{STANDS}"),
    "illegal play beside a resignation": one_game(
        f"{OPENING}65: 24/14 | Resigns\n{STANDS}{WINS.format(1)}"
    ),
    "illegal play in a box": one_game(
        f"{OPENING}Doubles => 2 | Beavers => 4\n65: 24/14 | 21: 13/10\n{WINS.format(4)}",
        0,
        "| Game 1, Move 3: illegal play |\n",
    ),
    "illegal play after an automatic double": one_game(
        f"31: 8/5 6/5 | 42: 8/3 6/4\n{STANDS}Doubles => 4 | Drops\n{WINS.format(2)}",
        0,
        '; [AutoDoubles "1"]\n',
    ),
    "false dance": one_game(f"{OPENING}65: | 21: 13/10\n{STANDS}{WINS.format(1)}"),
    "opening double": one_game(f"11: 6/5(2) 8/7(2) | 42: 8/4 6/4\n{STANDS}{WINS.format(1)}"),
    "out of turn": one_game(f"{OPENING}| 21: 13/10\n{STANDS}{WINS.format(1)}"),
    "double before the opening": one_game(
        f"Doubles => 2 | Takes\n{STANDS}{OPENING}{WINS.format(2)}"
    ),
    "double without the cube": one_game(
        f"{OPENING}Doubles => 2 | Takes\n65: 24/13 | 21: 13/10\n"
        f"Doubles => 4 | Takes\n{STANDS}{WINS.format(4)}"
    ),
    "past the cube limit": one_game(
        f"{OPENING}Doubles => 2 | Takes\n{STANDS}{WINS.format(2)}", 0, '; [CubeLimit "1"]\n'
    ),
    "crawford double": after_a_game(
        f"31: 8/5 6/5 | Doubles => 2\n{STANDS}Takes | Wins 2 points", (4, 0), won=4
    ).replace("Wins 4 points\n", f"Wins 4 points\n{STANDS}"),
    "points resigned": one_game(OPENING + WINS.format(4) + STANDS),
    "points beside a resignation": one_game(f"{OPENING}Wins 4 points | Resigns\n{STANDS}"),
    "points after a pass": one_game(f"{OPENING}Doubles => 2 | Drops\n{WINS.format(2)}{STANDS}"),
    "no points": one_game(OPENING + WINS.format(0) + STANDS),
    "points in a set position": one_game(f"{RACE}21: 2/off 1/off |\n{WINS.format(2)}{STANDS}"),
    "score line": after_a_game(STANDS + OPENING + WINS.format(1), (2, 1)),
}


@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
@pytest.mark.parametrize("name", RECORDS)
def test_what_stood_still_stands(name, target):
    match = match_of(RECORDS[name])
    assert errors(match) == []
    assert any(found.code.can_stand for found in match.diagnostics)
    once = match_of(converted(match, target))
    twice = match_of(converted(once, "mat"))
    assert errors(once) == errors(twice) == []
    assert once.score == twice.score == match.score


def test_a_ruling_is_not_repeated_where_it_still_holds():
    text = converted(match_of(RECORDS["beaver on the right"]), "mat")
    assert text.count("stands") == 1


@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
def test_an_automatic_double_survives_a_set_position(target):
    match = match_of("(;GM[6]RE[W+2];CV[2];AE[a:y]AW[a][b]AB[w][x];W[21azbz])")
    assert match_of(converted(match, target)).games[0].moves[0].cube == Cube(2)


@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
def test_an_edit_after_the_last_move_is_written_as_a_whole_board(target):
    match = match_of("(;GM[6]RE[W+1R];W[31hefe];AE[x]AW[w][w])")
    setup = match_of(converted(match, target)).record.games[0].entries[1]
    assert setup.position.pips == (161, 167)


@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
def test_a_roll_that_was_made_up_stays_marked(target):
    rows = "; Set Pos=a-----E-C---eE---c-e----B-/0\n21: 13/11 8/7 | 66:\n"
    remark = "; the roll was not noted, and 66 stands in for it\n21: 11/9 8/7 | 66:"
    copy = match_of(converted(match_of(transcript(game(rows + remark))), target))
    assert [roll.is_stand_in for _, roll in copy.games[0].rolls()] == [False, True, False, False]


def test_a_roll_that_a_repair_makes_up_gets_its_remark():
    record = match_of(transcript(game("31: 8/5 6/5 |\n65: 24/13 |"))).record
    first, second = record.games[0].entries
    dance = RollEntry(1, (6, 6), is_stand_in=True)
    mended = replace(record, games=[replace(record.games[0], entries=[first, dance, second])])
    lines = edited(record.lines, edits_for(record, mended, {(0, 1): "66:"}, record.lines))
    rolls = match_of("\n".join(lines)).record.games[0].entries
    assert [roll.is_stand_in for roll in rolls] == [False, True, False]
