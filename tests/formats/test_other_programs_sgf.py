"""SGF as programs other than GNU Backgammon write it."""

import pytest

from bganalyze.engine.gnubg import run_gnubg
from bganalyze.rules.cube import Cube
from tests.helpers import errors, faults, match_of, needs_gnubg

OPENING = ";W[53hcfc];B[61lrqr]"


def tree(moves=OPENING, root="RE[W+1R]", info="[length:0][game:0][ws:0][bs:0]"):
    return f"(;FF[4]GM[6]MI{info}PW[Cleo]PB[Dan]{root}{moves})"


# Each is the same two plays and then a resignation by Black.
HABITS = {
    "resign and accept": tree(OPENING + ";B[resign:1];W[accept]", "RE[W+1]"),
    "resign and take": tree(OPENING + ";B[Resign];W[take]"),
    "a refused resignation": tree(";W[53hcfc];W[resign:2];B[reject];B[61lrqr]"),
    "an empty move": tree(";B[]" + OPENING),
    "no roll": tree(";B[00]" + OPENING + ";DI[00]"),
    "padded plays": tree(";W[53hcfczzzz];B[61lrqrzzzz]"),
    "dice before each play": tree(";DI[53];W[53hcfc];DI[61];B[61lrqr]"),
    "dice beside each play": tree(";DI[53]W[53hcfc];B[61lrqr]DI[61]"),
    "a cube of nothing": tree(";CV[0]CP[centre]" + OPENING),
    "a word after the length": tree(info="[length:0 points][game:][ws:?][bs:?]"),
    "a negative length": tree(info="[length:-1]"),
    "a star for a hit": tree(";W[53hcfc*];B[61lrqr]"),
    "an empty variation": tree(OPENING + "()"),
    "padding at the end": tree() + "\n\0\0",
    "the rules in words": tree(root="RU[Standard backgammon]RE[W+1R]"),
    "a game of Go beside it": "(;GM[1];B[pd])" + tree(),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_changes_nothing(habit):
    match = match_of(HABITS[habit])
    assert faults(match) == []
    assert len(match.games[0].moves) == 2
    assert match.score == (1, 0)


@needs_gnubg
def test_gnubg_reads_the_same_plays_from_each_habit(tmp_path):
    commands = ["set display off", "set confirm new off"]
    for number, text in enumerate(HABITS.values()):
        (tmp_path / f"{number}.sgf").write_text(text)
        commands += [f"load match {number}.sgf", f"save match {number}.out"]
    run_gnubg(commands, tmp_path, timeout=60)
    for number, habit in enumerate(HABITS):
        if habit not in ("resign and take", "dice beside each play"):  # these it misreads
            theirs = (tmp_path / f"{number}.out").read_text()
            assert "W[53hcfc]" in theirs, habit
            assert "B[61lrqr]" in theirs, habit


@pytest.mark.parametrize(
    "extra", [";W[timeout]", "C[see [1] for more]", ", ", "X1[3]", ";[3]"], ids=lambda text: text
)
def test_what_means_nothing_is_passed_over_with_a_warning(extra):
    match = match_of(tree(OPENING + extra))
    assert faults(match) == [("stray-text", 1)]
    assert match.score == (1, 0)


def test_a_damaged_roll_is_still_an_error():
    assert errors(match_of(tree(";W[53hcfc];B[71lrqr]"))) == [("unreadable", 1)]


@pytest.mark.parametrize(
    ("answers", "result", "points"),
    [
        (";B[accept]", "RE[W+2R]", 2),
        (";B[pass]", "", 1),
        (";B[reject]", "", 1),
        (";B[beaver];W[raccoon];B[take]", "RE[W+8R]", 8),
    ],
)
def test_other_words_answer_a_double(answers, result, points):
    match = match_of(tree(OPENING + ";W[double]" + answers, result))
    assert faults(match) == []
    assert match.score == (points, 0)


def test_a_resignation_with_no_result_gives_its_own_size():
    assert match_of(tree(OPENING + ";W[resign:2];B[accept]", "")).score == (0, 2)


@pytest.mark.parametrize(
    ("result", "score"),
    [
        ("1-0", (1, 0)),
        ("0-1", (0, 1)),
        ("0 : 2", (0, 2)),
        ("White+2", (2, 0)),
        ("b+2.0 Resign", (0, 2)),
        ("B+", (0, 1)),
        ("W", (1, 0)),
        ("Void", (0, 0)),
        ("Withdrawn", (0, 0)),
        ("0-0", (0, 0)),
    ],
)
def test_ways_to_write_the_result(result, score):
    match = match_of(tree(root=f"RE[{result}]"))
    assert errors(match) == []
    assert match.score == score


def test_a_result_may_be_the_score_after_the_game():
    match = match_of(tree(root="RE[2-3]", info="[length:5][game:3][ws:2][bs:1]"))
    assert match.score == (2, 3)


def test_1_0_names_only_the_winner_of_a_doubled_game():
    match = match_of(tree(OPENING + ";W[double];B[take]", "RE[1-0]"))
    assert errors(match) == []
    assert match.score == (2, 0)


def test_the_result_may_stand_in_the_last_node():
    assert match_of(tree(OPENING + ";RE[B+2R]", "")).score == (0, 2)


@pytest.mark.parametrize(
    "setup",
    [
        ";AE[a:y]AW[a][b]AB[w][x]",
        ";AE[a:x]AW[a][b]AB[w][x]",
        ";AE[a:l][m:z]AW[a:b]AB[w:x]",
        ";AE[a][f][h][l][m][q][s][x]AW[a][b]AB[w][x]",
        ";AE[a:y];AW[a];AW[b];AB[w][x]",
        ";AW[a][b]AB[w][x]",
        ";PL[W]DI[21];AE[a:y]AW[a][b]AB[w][x]",
    ],
)
def test_ways_to_set_a_position(setup):
    match = match_of(tree(setup + ";W[21azbz]", "RE[W+1]"))
    assert faults(match) == []
    assert match.games[0].moves[0].before.pips == (3, 3)


@pytest.mark.parametrize(
    ("edit", "pips"),
    [
        (";AE[x]AW[v][v]", (155, 160)),
        (";AE[a]AB[y][d]", (159, 158)),
        (";AE[x];AW[v];AW[y]", (158, 160)),
        (";AE[x]AW[y][y];AE[y]AW[v][v]", (155, 160)),
        (";AE[w:x]", (111, 160)),
    ],
)
def test_an_edit_changes_the_board_as_it_stands(edit, pips):
    match = match_of(tree(OPENING + edit + ";W[double];B[drop]", "RE[W+1]"))
    assert faults(match) == []
    assert match.games[0].moves[2].before.pips == pips


def test_an_edit_that_adds_a_sixteenth_checker_is_an_error():
    assert errors(match_of(tree(OPENING + ";AW[v]"))) == [("impossible-position", 1)]


def test_a_new_owner_leaves_the_cube_at_its_value():
    match = match_of(tree(OPENING + ";W[double];B[take];CP[w];W[21mkkj]", "RE[W+2R]"))
    assert match.games[0].moves[-1].cube == Cube(2, 0)


def test_dice_belong_to_the_player_on_roll():
    match = match_of(tree(";AE[a:y]AW[f][e]AB[s][t]PL[B];DI[31]", ""))
    assert match.games[0].moves[0].written.seat == 1


@pytest.mark.parametrize(
    ("name", "charset", "saved_as"),
    [
        ("Przemysław Żak", "ISO-8859-2", "iso-8859-2"),
        ("Олег", "windows-1251", "cp1251"),
        ("能登", "Shift_JIS", "shift_jis"),  # the second byte of 能 is a backslash
        ("Miloš", "ISO-8859-1", "cp1252"),
        ("Przemysław", "ISO-8859-2", "utf-8"),
        ("Przemysław", "ISO-8859-2", "utf-16"),
        ("Zoë", "UTF-8", "cp1252"),
        ("Zoë", "UTF-16", "cp1252"),
        ("Zoë", "cp037", "cp1252"),
        ("Zoë", "hex", "cp1252"),
        ("Zoë", "no such thing", "cp1252"),
    ],
)
def test_a_name_is_read_in_the_charset_that_is_named_if_that_can_be_true(name, charset, saved_as):
    text = tree(root=f"CA[{charset}]").replace("Cleo", name)
    assert match_of(text.encode(saved_as)).players == (name, "Dan")


def test_bytes_of_no_known_charset_do_not_lose_the_match():
    assert match_of(tree(root="CA[UTF-8]RE[W+1R]GN[\x81]").encode("latin-1")).score == (1, 0)


def test_an_encoding_that_the_user_names_wins():
    data = tree(root="CA[ISO-8859-2]").replace("Cleo", "Олег").encode("cp1251")
    assert match_of(data, encoding="cp1251").players[0] == "Олег"
