"""Positions as people pass them around."""

import json
from urllib.parse import quote

import pytest

from bganalyze.engine.gnubg import run_gnubg
from bganalyze.render.pages.picture import board_file
from bganalyze.rules.game import read_id
from tests.formats import xg_files
from tests.formats.position_files import (
    BOARD,
    CUBE_HINT,
    GNU_MATCH,
    GNU_POSITION,
    GNU_TEXT,
    XG_TEXT,
    XGID,
    sgf,
    xgp_records,
)
from tests.formats.zip_files import zipped
from tests.helpers import SHORT_MATCH, game, needs_gnubg, transcript, write

OTHER = "XGID=-b----E-C---eE---c-e----B-:0:0:-1:65:0:0:0:7:10"
STORED = "--analyze", "--engine=stored"
OPENING = "31: 8/5 6/5 | 42: 8/4 6/4\n"


@pytest.fixture
def shown(run_json, tmp_path):
    return lambda content, *more: run_json("show", write(tmp_path / "file", content), *more)


@pytest.mark.parametrize(
    "text",
    [
        XG_TEXT,
        GNU_TEXT,
        f"What would you play? {XGID}. I ran.",
        f"[quote][b]{XGID}[/b][/quote] see above, and **{XGID}**",
        f"https://example.org/board.html?id={quote(XGID, safe='')}&view=board.svg",
        f"https://example.org/{BOARD}:1:1:1:52:2:3:0:7:10/",
        f"https://example.org/?posid={quote(GNU_POSITION)}&amp;matchid={GNU_MATCH}",
        f"https://example.org/positions/{GNU_POSITION}:{GNU_MATCH}",
        f"<p>Position ID: <tt>{GNU_POSITION}</tt><br>Match&nbsp;ID: <tt>{GNU_MATCH}</tt></p>",
        f"> Match ID: {GNU_MATCH}\r\n> Position ID: {GNU_POSITION}",
        f"Position-ID: {GNU_POSITION}    Match-ID: {GNU_MATCH}\n{XGID}",
        f"Recommendation: doubleordrop {GNU_POSITION} {GNU_MATCH}",
        f"Game 1\nAnn : 2   Bob : 3\n{XGID}",
        "{\\rtf1 " + XGID + "}",
        XGID.replace("---", "\u2014").replace("--", "\u2013"),
        XGID.replace("AeD-", "AeD-\n"),
        XGID.replace("-", "\\-"),
    ],
)
def test_text_with_an_id_as_an_argument_a_file_and_standard_input(run, tmp_path, text):
    for what in (text, write(tmp_path / "post.txt", text), "-"):
        result = run("show", what, "--format=json", input=text)
        assert (json.loads(result.stdout)["xgid"], result.stderr) == (XGID, "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [XG_TEXT, GNU_TEXT], ids=["xg", "gnubg"])
def test_an_export_names_its_players(shown, text, encoding):
    assert shown(text.replace("\n", " \r\n").encode(encoding))["players"] == ["Bob", "Zoë Lee"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "shift_jis", "utf-32"])
def test_an_id_is_found_among_words_in_any_encoding(shown, encoding):
    assert shown(f"問題、{XGID}\n".encode(encoding))["xgid"] == XGID


def test_the_upper_case_side_is_player_1(run):
    assert "● Player 1 to play 52" in run("show", XGID).stdout


def test_xg_calls_whoever_is_on_roll_x(run):
    assert "● Ann to play 65" in run("show", f"{OTHER}\n\nX:Ann   O:Bob\nX to play 65").stdout


def test_several_positions_are_announced_and_chosen_by_number(run, run_json):
    text = f"First {XGID}, again {GNU_POSITION}:{GNU_MATCH}, and then {OTHER}"
    assert "holds 2 positions" in run("show", text).stderr
    assert run_json("show", text, "--match", 2)["xgid"] == OTHER
    assert "only 2 positions" in run("show", text, "--match", 3).stderr


def test_a_damaged_id_in_a_text_is_explained_and_not_passed_over(run):
    assert "dice field" in run("show", f"See {XGID.replace(':52:', ':72:')} or {OTHER}").stderr


@pytest.mark.parametrize(
    ("nodes", "dice"),
    [
        ("", "00"),
        (";PL[B]DI[52]", "52"),
        (";DI[52]", "52"),
        (";B[52lqln]", "52"),
        (";B[double]", "D"),
        (f";B[double]{CUBE_HINT}", "00"),
        (f";B[take]{CUBE_HINT}", "D"),
    ],
)
def test_a_position_in_sgf(shown, nodes, dice):
    assert shown(sgf(nodes))["xgid"] == XGID.replace(":52:", f":{dice}:")


@pytest.mark.parametrize("word", ["double", "take"])
def test_a_saved_hint_is_stored_analysis(shown, word):
    assert shown(sgf(f";B[{word}]{CUBE_HINT}"), *STORED)["analysis"]["cube"]["no_double"] > 0


@needs_gnubg
def test_positions_that_gnubg_saves(run_json, tmp_path):
    money, crawford, after_crawford = "0:0:1:0", "6:3:1:7", "6:0:0:7"
    xgids = [XGID, *(f"XGID={BOARD}:0:0:1:00:{s}:10" for s in (money, crawford, after_crawford))]
    commands = ["set player 0 human", "set confirm new off"]
    for number, xgid in enumerate(xgids):
        commands += [f"set xgid {xgid}", f'save position "{tmp_path}/{number}.sgf"']
    run_gnubg(commands, tmp_path, timeout=60)
    assert [run_json("show", tmp_path / f"{n}.sgf")["xgid"] for n in range(4)] == xgids


@pytest.mark.parametrize(("player", "seat"), [(1, 0), (-1, 1)])
def test_a_cube_position_in_xgp(shown, player, seat):
    position = shown(xg_files.archive(xgp_records(player=player)), *STORED)
    assert (position["on_roll"], position["dice"]) == (seat, None)
    assert position["analysis"]["cube"]["no_double"] == -0.25


def test_a_play_record_with_no_dice_is_still_a_cube_position(shown):
    assert shown(xg_files.archive(xgp_records((0, 0))), *STORED)["analysis"]["cube"]


def test_a_checker_position_in_xgp(shown):
    [play] = shown(xg_files.archive(xgp_records((6, 1))), *STORED)["analysis"]["plays"]
    assert (play["play"], play["equity"]) == ("13/7 8/7", 0.125)


@pytest.mark.parametrize(
    "content", [XG_TEXT, sgf(), xg_files.archive(xgp_records())], ids=["text", "sgf", "xgp"]
)
def test_check_points_from_a_position_to_show(run, tmp_path, content):
    assert "`bganalyze show` draws it" in run("check", write(tmp_path / "file", content)).stdout


@pytest.mark.parametrize(
    ("rows", "moves", "rest"),
    [
        ("", 2, "0:0:-1:00"),
        ("65: |", 3, "0:0:-1:65"),
        ("Doubles => 2 |", 3, "0:0:-1:D"),
        ("Doubles => 2 | Takes", 4, "1:1:-1:00"),
    ],
)
def test_the_position_after_the_last_move(shown, rows, moves, rest):
    text = transcript(game(OPENING + rows))
    assert (
        shown(text, "--move=last")["xgid"] == f"XGID=-b--B-D-B---eE---b-db---B-:{rest}:0:0:0:0:10"
    )
    assert shown(text, "--move", moves + 1) == shown(text, "--move=last")


def test_last_means_the_last_game_unless_one_is_named(run, tmp_path):
    games = game(OPENING + "      Wins 1 point"), game("31: 8/5 6/5 |", 2, (1, 0))
    path = write(tmp_path / "two.mat", transcript(*games))
    assert run("show", path, "--move=last").stdout.startswith("Game 2, after move 1: the record")
    assert "after move 2: Ann wins 1 point" in run("show", path, "--move=last", "--game=1").stdout


@pytest.mark.parametrize("move", ["0", "first"])
def test_a_move_that_is_no_number_is_a_usage_error(run, move):
    assert run("show", SHORT_MATCH, "--move", move).exit_code == 2


def test_a_log_in_a_zip(run, run_json, tmp_path):
    path = write(
        tmp_path / "logs.zip", zipped({"day1/a.mat": SHORT_MATCH.read_text(), "b.txt": XGID})
    )
    assert run_json("show", path / "day1/a.mat") == run_json("show", SHORT_MATCH)
    assert "2 match files; name one" in run("show", path).stderr


@pytest.mark.parametrize(
    ("what", "options"),
    [
        (transcript(game("31: 8/5 6/5 |")), ()),
        pytest.param(
            "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10",
            ("--analyze", "--level=quick"),
        ),
    ],
    ids=["played", "best"],
)
def test_a_picture_has_the_arrows_of_the_play(run, run_json, tmp_path, what, options):
    path = write(tmp_path / "file", what)
    run("show", path, "-o", tmp_path / "board.svg", *options)
    position = run_json("show", path)
    state, players = read_id(position["xgid"]), tuple(position["players"])
    expected = board_file(state, players, state.parse("8/5 6/5").steps)
    assert (tmp_path / "board.svg").read_text(encoding="utf-8") == expected
