"""Each figure of a stored analysis is read from its own place in the file."""

import struct
from operator import attrgetter

import pytest

from bganalyze.engine.evaluation import Turn
from bganalyze.engine.gnubg import run_gnubg
from bganalyze.engine.method import stored_evaluation
from tests.formats import xg_files
from tests.formats.xg_files import after, record
from tests.helpers import match_of, needs_gnubg


def evaluation_of(content, index=0):
    game = match_of(content).games[0]
    move = game.moves[index]
    turn = Turn(game.moves[index].state, True, played=move.after, ranks_plays=bool(move.after))
    return stored_evaluation(turn._replace(stored=move.written.analysis))


def floats(*numbers):
    return struct.pack(f"<{len(numbers)}f", *numbers)


def double(number):
    return struct.pack("<d", number)


# XG's order: backgammons, gammons and games lost; games, gammons and backgammons won; the equity.
CUBE = {12: 1, 92: 3, 124: floats(0.01, 0.12, 0.45, 0.55, 0.17, 0.02, 0.15, 0.21, -0.09)}
CUBE |= {36: after(), 200: double(0.0)}
PLAY = {
    188: 3,
    192: after((24, 23), (13, 10)) + after((8, 5), (6, 5)) + after((24, 20)) + after((13, 9)),
    1280: struct.pack("<8h", 100, 1, 2, 1, 0, 1, 4, 1),
    1408: floats(0.011, 0.11, 0.46, 0.54, 0.16, 0.021, 0.20)
    + floats(0.012, 0.13, 0.47, 0.53, 0.15, 0.022, 0.14)
    + floats(0.013, 0.14, 0.48, 0.52, 0.14, 0.023, 0.05)
    + floats(0.014, 0.15, 0.49, 0.51, 0.13, 0.024, 0.01),  # past the count, so left over
    2312: double(-0.045),
    2320: double(0.167),
}


def xg_evaluation(cube=CUBE, play=PLAY):
    records = [xg_files.money_header(), record(1, {48: 1}), record(2, cube)]
    return evaluation_of(xg_files.archive(b"".join([*records, xg_files.opening_play(more=play)])))


@pytest.mark.parametrize(
    ("figure", "value"),
    [
        ("no_double", 0.21),
        ("double_take", -0.09),
        ("depth.plies", 4),
        ("chances", (0.55, 0.17, 0.02, 0.12, 0.01)),
    ],
)
def test_xg_cube(figure, value):
    assert attrgetter(figure)(xg_evaluation().cube) == pytest.approx(value)


@pytest.mark.parametrize(
    ("figure", "values"),
    [
        ("equity", [0.20, 0.14, 0.05]),
        ("loss", [0, 0.045, 0.15]),  # the play made loses what XG says, not the difference
        ("depth.plies", [0, 3, 1]),  # 0 is a rollout
    ],
)
def test_xg_candidates(figure, values):
    assert list(map(attrgetter(figure), xg_evaluation().play.candidates)) == pytest.approx(values)


def test_xg_chances_of_a_play():
    assert xg_evaluation().play.candidates[1].chances == pytest.approx(
        (0.53, 0.15, 0.022, 0.13, 0.012)
    )


def test_xg_boards_of_the_candidates():
    sides = (each.after.mover for each in xg_evaluation().play.candidates)
    assert [(side[10], side[5], side[20]) for side in sides] == [(1, 0, 0), (0, 2, 0), (0, 0, 1)]


def test_xg_luck():
    assert xg_evaluation().luck == pytest.approx(0.167)


def test_an_xg_cube_that_was_not_analysed():
    assert xg_evaluation(cube=CUBE | {200: double(-1000)}).cube is None


def test_an_xg_play_that_was_not_analysed():
    assert xg_evaluation(play=PLAY | {2312: double(-1000)}).play is None


def test_an_xg_cube_analysis_of_the_board_before_an_edit_is_dropped():
    assert xg_evaluation(CUBE | {36: after((24, 20))}, PLAY | {2528: 1}).cube is None


SPREAD = "StdDev 0.002 0.001 9.5e-05 0.002 0.0003 0.005 0.01"


def outputs(equity):
    return f"Output 0.55 0.17 8.5e-05 0.12 0.01 0.15 {equity} {SPREAD}"


@pytest.mark.parametrize("kind", ["X ver 3", "R"])
def test_sgf_plays_that_were_rolled_out(kind):
    best = f"[xwmj {kind} Score 0.2 0.15 Trials 36 {outputs(0.2)} SK 0 RC 1 1]"
    made = f"[hefe {kind} Score 0.14 0.1 Trials 36 {outputs(0.14)} SK 0 RC 1 1]"
    third = "[xuut E ver 3 0.5 0.1 0.01 0.1 0.01 0.05 2C 0 1 0.000000 1]"
    candidates = evaluation_of(f"(;GM[6];W[31hefe]A[1]{best}{made}{third})").play.candidates
    assert [each.loss for each in candidates] == pytest.approx([0, 0.06, 0.15])
    assert [each.depth.plies for each in candidates] == [0, 0, 3]
    assert candidates[0].chances == pytest.approx((0.55, 0.17, 8.5e-05, 0.12, 0.01))


SEVEN = "0.55 0.17 8.5e-05 0.12 0.01 0.15"


@pytest.mark.parametrize(
    ("analysis", "plies"),
    [
        (f"X ver 3 Eq Trials 36 NoDouble {outputs(0.21)} DoubleTake {outputs(-0.09)} SK 0", 0),
        (f"R Eq 0.2 0.2 0.1 1 Trials 36 NoDouble {outputs(0.21)} DoubleTake {outputs(-0.09)}", 0),
        (f"E ver 3 2C 1 0.000000 1 {SEVEN} 0.21 {SEVEN} -0.09", 3),
        (f"E 0.21 0.21 -0.09 1.0 2C 0 1 0.0 {SEVEN} 0.21 {SEVEN} -0.09", 3),
    ],
)
def test_sgf_cube(analysis, plies):
    cube = evaluation_of(f"(;GM[6];W[31hefe];B[double]DA[{analysis}])", 1).cube
    assert (cube.no_double, cube.double_take) == pytest.approx((0.21, -0.09))
    assert cube.depth.plies == plies
    assert cube.chances == pytest.approx((0.55, 0.17, 8.5e-05, 0.12, 0.01))


@needs_gnubg
def test_gnubgs_rollouts_in_a_match_are_near_its_evaluations(tmp_path):
    """In a match some of a rollout's figures are match-winning chances, not equities."""
    moves = ";W[31hefe];B[42qusu];W[double];B[take]"
    (tmp_path / "in").write_text(f"(;FF[4]GM[6]MI[length:7][game:3][ws:1][bs:4]{moves})")
    commands = ["set display off", "load match in", "analyse match", "save match plain"]
    commands += ["set rollout trials 36", "set rollout truncation enable on"]
    commands += ["set rollout truncation plies 2", "set rollout seed 1"]
    for kind in ("chequerplay", "cubedecision"):
        commands += [f"set rollout {each}{kind} plies 0" for each in ("", "truncation ")]
    commands += ["first move", "cmark move set rollout 1 2", "next 2", "cmark cube set rollout"]
    run_gnubg([*commands, "analyse rollout match", "save match rolled"], tmp_path, timeout=60)
    plain, rolled = (evaluation_of(tmp_path / name).play for name in ("plain", "rolled"))
    assert rolled.candidates[0].depth.plies == 0
    assert rolled.candidates[0].equity == pytest.approx(plain.candidates[0].equity, abs=0.1)
    plain, rolled = (evaluation_of(tmp_path / name, 2).cube for name in ("plain", "rolled"))
    assert rolled.depth.plies == 0
    assert rolled[:2] == pytest.approx(plain[:2], abs=0.1)
