"""GNU Backgammon's export of one game: two names and the rows."""

import pytest

from bganalyze.engine.gnubg import run_gnubg
from bganalyze.formats.sources import find_sources
from tests.helpers import errors, faults, match_of, needs_gnubg, write

ROWS = """\
  1) 53: 8/3 6/3                  Doubles => 2
  2)  Takes                      61: 13/7 8/7
      Wins 2 points
"""


@pytest.mark.parametrize(
    "names",
    [
        ("Cleo", "Dan"),
        ("Cleo de la Cruz", "Dan  Ek"),
        ("Maria Magdalena van der Heyden", "Dan Ek"),
        ("Maria Magdalena van der Heijden", "Dan"),
    ],
)
def test_a_game_is_read_as_one_for_money(names):
    match = match_of(f" {names[0]:31}{names[1]}\n{ROWS}")
    assert faults(match) == []
    assert match.players == names
    assert match.score == (2, 0)
    assert match.rules.is_money


@pytest.mark.parametrize("heading", ["Cleo\tDan\r\n\r\n", "Club night\n; a  remark\nCleo   Dan\n"])
def test_it_may_be_retyped(heading):
    assert match_of(heading + ROWS).players == ("Cleo", "Dan")


def test_a_length_above_the_names_is_honoured():
    assert match_of(f"2 point match\n Cleo     Dan\n{ROWS}").winner == 0


def test_a_title_is_not_two_names():
    match = match_of("Club night\n  1) 53: 8/3 6/3      61: 13/7 8/7\n      Wins 1 point\n")
    assert errors(match) == [("missing-length", 2)]


def test_it_is_found_in_a_folder(tmp_path):
    path = write(tmp_path / "last night.GAM", f" Cleo     Dan\n{ROWS}")
    assert [source.path for source in find_sources([str(tmp_path)])] == [str(path)]


@needs_gnubg
@pytest.mark.parametrize(("opening", "score"), [("3 1", (2, 0)), ("1 3", (0, 2))])
def test_we_read_what_gnubg_exports(tmp_path, opening, score):
    settings = ["set player 0 human", "set automatic roll off", "set automatic game off"]
    names = ["set player 0 name Cleo de la Cruz", "set player 1 name Dan"]
    moves = [opening, "8/5 6/5", "double", "take", "resign 1", "accept"]
    commands = [*settings, "set rng manual", "new match 5", *moves, *names, "export game gam out"]
    run_gnubg(commands, tmp_path, timeout=60)
    match = match_of(tmp_path / "out")
    assert faults(match) == []
    assert match.players == ("Cleo de la Cruz", "Dan")
    assert match.score == score
