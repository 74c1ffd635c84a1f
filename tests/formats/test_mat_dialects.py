"""Each way in which an exporter or a person writes a transcript."""

from dataclasses import replace

import pytest

from bganalyze.formats.mat import syntax
from bganalyze.rules.cube import Cube
from bganalyze.rules.ids import write_board
from bganalyze.rules.position import Variant
from tests.helpers import SAMPLES, faults, game, match_of, matches_of, moves_and_score, transcript

OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"
CASHED = OPENING + "Doubles => 2 | Drops\n      Wins 1 point"
CLEAN = transcript(game(CASHED))


@pytest.mark.parametrize(
    ("line", "players"),
    [
        (" Ann: 0      Bob: 0", ("Ann", "Bob")),
        ("Ann Lee : 0    Bob van Dam : 0", ("Ann Lee", "Bob van Dam")),
        (" Ann,1650 : 0    Bob,1712.5 : 0", ("Ann", "Bob")),
        (" Lee, Ann : 0    Bob  : 0", ("Lee, Ann", "Bob")),
        (" ann77 : 0    004711 : 0", ("ann77", "004711")),
        (" 42: 0    31 : 0", ("42", "31")),
        ("  : 0      bob : 0", ("", "bob")),
        (" ann : 0       : 0", ("ann", "")),
        (" Zoë : 0    Wins Takes : 0", ("Zoë", "Wins Takes")),
        (" #1fan : 0    a:b : 0", ("#1fan", "a:b")),
        (" Ann Crawford : 0    Crawford : 0", ("Ann Crawford", "Crawford")),
        (" Ann with the very long name : 0Bob : 0", ("Ann with the very long name", "Bob")),
        (" Game 7 : 0 " + "Long" * 12 + " : 0", ("Game 7", "Long" * 12)),
    ],
)  # fmt: skip
def test_score_lines(line, players):
    lines = CLEAN.split("\n")
    match = match_of("\n".join([*lines[:2], line, *lines[3:]]))
    assert (match.players, faults(match)) == (players, [])


def test_seats_come_from_the_score_line_not_the_tags():
    tags = '; [Player 1 "Bob"]\n; [Player 2 "Ann"]\n'
    assert match_of(tags + CLEAN).players == ("Ann", "Bob")


@pytest.mark.parametrize(
    "old_new",
    [
        ("0 point match", "Money session"),
        ("0 point match", "; 5-point match\n;[matchtitle Town Cup]\n# note\n        0 Point Match"),
        ("0 point match", "Club night: 12 March, table: 3\n7 point match\n\n0 point match"),
        (" Game 1", "Game 1 "),
        ("Doubles => 2", "Doubles ==> 2"),
        ("Drops", "Passes"),
        ("Wins 1 point", "Wins 1 points and the match"),
        ("      Wins 1 point", "  3)  Wins 1 point\n  4)"),
        ("      Wins 1 point", "      Wins 1 point\n; Ann wins by a mile\n+------+\n| boxed |"),
        ("  2)", "  *)"),
        ("31: 8/5 6/5", "13: 6/5  8/5"),
        ("31: 8/5 6/5                 42", "31: 8/5 6/5 42"),
        ("31: 8/5 6/5                 42", "31:8/5 6/5" + " " * 40 + "42"),
        ("8/4 6/4", "8/4 6/4   ; the book play"),
    ],
    ids=lambda pair: pair[1][:30],
)
def test_habits_that_change_nothing(old_new):
    assert old_new[0] in CLEAN
    match = match_of(CLEAN.replace(*old_new))
    assert (moves_and_score(match), faults(match)) == (moves_and_score(match_of(CLEAN)), [])


@pytest.mark.parametrize("column", [20, 32, 37, 47])
def test_a_lone_cell_belongs_to_the_column_that_it_stands_in(column):
    rows = f"{'  1)':<{column}}31: 8/5 6/5\n  2) 42: 8/4 6/4\n{'':<{column}}Wins 1 point"
    match = match_of(f"0 point match\n Game 1\n Ann : 0      Bob : 0\n{rows}\n")
    assert [move.written.seat for move in match.games[0].moves] == [1, 0]
    assert (match.score, faults(match)) == ((0, 1), [])


@pytest.mark.parametrize(
    "ending",
    [
        "65: 24/13 | Losses 1 point\n      Wins 1 point",
        "65: 24/13 | 61: ????\n      Wins 1 point",
        "65: 24/13 | 61:\n      Wins 1 point",
        "65: 24/13 | 00:\n      Wins 1 point",
        "65: 24/13 | Resign normal\n      Wins 1 point",
        "Resigned Game |\n      Wins 1 point",
        " Losses 1 point\n\n      Wins 1 point",
        "Doubles => 2 | Resigns\n      Wins 1 point",
    ],
)
def test_ways_to_resign(ending):
    match = match_of(transcript(game(OPENING + ending)))
    assert (match.games[0].ending, match.score, faults(match)) == ("resigned", (1, 0), [])


def test_one_typo_costs_one_cell():
    rows = """
        31: 8/5 6/5  | 42: 8/4 6/x
        6S: 24/13    | 61: 13/7 8/7
        Doubles => 2 | Dorps
              Wins 1 point"""
    match = match_of(transcript(game(rows)))
    places = [(found.code, found.line, found.column) for found in match.diagnostics]
    assert places == [("unreadable", 4, 42), ("unreadable", 5, 6), ("unreadable", 6, 34)]
    assert match.score == (1, 0)


def test_score_text_that_leaked_into_a_cell_is_one_error():
    rows = "  1) Ann Lee : 9                 21: 13/11 6/5\n31: 8/5 6/5 |\n      Wins 1 point"
    assert faults(match_of(transcript(game(rows)))) == [("unreadable", 4)]


def test_a_mistyped_score_line_is_one_error():
    text = transcript(game(CASHED), game(CASHED, 2, (1, 0)).replace("Ann : 1", "Ann 1"))
    match = match_of(text)
    assert (faults(match), match.score) == ([("unreadable", 9)], (2, 0))


def test_several_matches_in_one_file_keep_their_own_tags():
    first, second = (f'Table {n}\n; [Round "{n}"]\n{CLEAN}\n' for n in (1, 2))
    matches = matches_of(first + second)
    assert [(match.record.tag("round"), faults(match)) for match in matches] == [
        ("1", []),
        ("2", []),
    ]


def test_a_set_position_gives_upper_case_and_a_negative_cube_to_the_left():
    position = "-BB-------------------cb--"
    match = match_of(
        transcript(game(f"; Set Pos={position}/-1\n66: 2/off(2) 1/off(2) |\n      Wins 2 points"))
    )
    [move] = match.games[0].moves
    assert (write_board(move.before), move.cube, faults(match)) == (position, Cube(2, 0), [])


def snowie_record(bar_of_mover, points, bar_of_opponent):
    board = f"{bar_of_mover};{points};{bar_of_opponent}"
    return f"Illegal play (0;0;0;1;1;Ann Lee;Bob;0;0;0;1;0;{board};6;5;)"


def test_a_snowie_record_gives_the_board_after_the_play():
    points = "-1;0;0;0;2;4;0;2;0;0;0;-5;5;0;0;0;-3;0;-5;0;0;0;0;0"
    rows = f"31: 8/5 6/5 | 42: {snowie_record(-1, points, 2)}\n21: bar/23 bar/24 |"
    match = match_of(transcript(game(rows + "\n      Wins 1 point")))
    after = match.games[0].moves[1].after
    assert (after.mover[25], after.opponent[25]) == (1, 2)
    assert faults(match) == [("declared-illegal-play", 4)]


def test_a_dummy_illegal_play_sets_up_nackgammon():
    points = "-2;-2;0;0;0;4;0;3;0;0;0;-4;4;0;0;0;-3;0;-4;0;0;0;2;2"
    rows = f"12: {snowie_record(0, points, 0)} | 43: 23/20 24/20\n      Wins 1 point"
    match = match_of(transcript(game(rows)))
    assert (match.games[0].moves[0].before, faults(match)) == (Variant.NACKGAMMON.start, [])


@pytest.mark.parametrize(
    ("tags", "rule", "value"),
    [
        (";Jacobi rule: True", "jacoby", True),
        ('; [Cubelimit "64"]', "cube_limit", 64),
        ('; [Beaver "Off"]', "beavers", False),
        ('; [Crawford "Off"]', "crawford", False),
        ('; [AutoDoubles "2"]', "auto_doubles", 2),
        ('; [Variation "HyperGammon (2)"]', "variant", Variant.HYPERGAMMON_2),
        ("; [Variation “NackGammon”]", "variant", Variant.NACKGAMMON),
    ],
)
def test_tags_that_state_rules(tags, rule, value):
    assert getattr(match_of(f"{tags}\n{CLEAN}").rules, rule) == value


def test_a_galaxy_match_to_16_with_one_game_is_a_jacoby_money_game():
    rules = match_of(
        transcript(game(CASHED), length=16, tags='; [Site "BackgammonGalaxy"]\n')
    ).rules
    assert (rules.length, rules.jacoby, rules.point_cap) == (0, True, 16)


def test_plain_rows_read_as_they_would_one_cell_at_a_time():
    text = (SAMPLES / "matches/amber-cobalt.mat").read_text().replace("Game 2", "GAME 2")
    # A remark at the end of a row keeps it out of a plain token.
    remarked = "\n".join(line + " ;" * (")" in line or "Wins" in line) for line in text.split("\n"))

    def kinds(text):
        return {token.type for tokens in syntax.split_transcript(text)[1].games for token in tokens}

    def games(text):
        return [replace(game, comments=[]) for game in match_of(text).record.games]

    assert {"PLAIN_GAME", "PLAIN_ROWS"} <= kinds(text) - kinds(remarked)
    assert games(text) == games(remarked)


def test_ratings_on_a_score_line_belong_to_that_match_alone():
    rated = CLEAN.replace("Ann : 0", "Ann,1650 : 0")
    with_no_score_line = "\n".join(line for line in CLEAN.split("\n") if "Bob" not in line)
    matches = matches_of(rated + with_no_score_line + CLEAN)
    assert [match.record.tag("Player 1 Elo") for match in matches] == ["1650", "", ""]


@pytest.mark.parametrize("line", ["Gmae 1", "Game one", "Game 1.", "Game #1", "Game 1 of 3", ""])
@pytest.mark.parametrize("before", ["", CLEAN])
def test_a_first_game_is_checked_whatever_became_of_its_game_line(line, before):
    text = CLEAN.replace("Game 1", line).replace("8/4 6/4", "8/4 6/3")
    match = matches_of(before + text)[-1]
    assert (match.players, [code for code, _ in faults(match)]) == (
        ("Ann", "Bob"),
        ["illegal-play"],
    )


def test_rows_with_no_game_line_and_no_score_line_are_still_a_game():
    first, _, _, *rows = CLEAN.split("\n")
    assert moves_and_score(match_of("\n".join([first, *rows]))) == moves_and_score(match_of(CLEAN))


def test_a_title_that_looks_like_a_score_line_is_a_title():
    match = match_of(
        "Table: 4   Round: 2\n12: 30/11 start\n" + CLEAN.replace("match\n", "match\nA: 1 B: 2\n")
    )
    assert (match.players, len(match.games)) == (("Ann", "Bob"), 1)


@pytest.mark.parametrize(
    ("plain", "marked"),
    [
        ("Game 1", "Game 1, Crawford"),
        ("Game 1", "Game 1: Crawford game"),
        ("Game 1", "Game 1 *Crawford*"),
        ("Game 1", "Game 1\n (Crawford game)"),
        ("Ann : 0", "Ann : 0 (Crawford)"),
        ("Bob : 0", "Bob : 0 [Crawford]"),
        ("Bob : 0", "Bob : 0\n Crawford"),
    ],
)
def test_a_crawford_marker_is_a_claim_wherever_it_stands(plain, marked):
    match = match_of(CLEAN.replace(plain, marked))
    assert (match.players, faults(match)) == (("Ann", "Bob"), [("wrong-crawford", 2)])


def test_a_match_of_another_variant_does_not_cost_the_others():
    matches = matches_of(CLEAN + '\n; [Variation "LongGammon"]\n' + CLEAN + "\n" + CLEAN)
    assert [faults(match) for match in matches] == [[], [("unsupported-variant", 10)], []]


def test_a_set_position_with_an_absurd_cube_is_unreadable():
    text = transcript(game("; Set Pos=-b----E-C---eE---c-e----B-/40\n" + CASHED))
    assert faults(match_of(text)) == [("unreadable", 4)]


@pytest.mark.parametrize("footer", ["Started: 19:30  Ended: 21:15", "Final score: Ann: 1  Bob: 0"])
def test_a_footer_that_looks_like_a_score_line_starts_no_game(footer):
    match = match_of(f"{CLEAN}\n{footer}\n")
    assert (len(match.games), faults(match)) == (1, [("stray-text", 8)])


@pytest.mark.parametrize("rule", ['; [Jacoby "On"]\n', "\n;Jacobi rule: True\n"])
def test_a_rule_straight_after_one_match_belongs_to_the_next(rule):
    matches = matches_of(CLEAN.rstrip() + rule + CLEAN)
    assert [(faults(match), match.rules.jacoby) for match in matches] == [([], False), ([], True)]
