import gzip
import json

import pytest

from bganalyze.engine.method import stored_evaluation
from bganalyze.formats import limits
from bganalyze.formats.bgf.reader import read_content
from bganalyze.formats.bgf.smile import decode_smile
from bganalyze.review.decisions import decisions_of
from bganalyze.review.turns import ratable_turns
from bganalyze.rules.position import Variant
from tests import corpus
from tests.formats.bgf_files import (
    DANCE,
    DOUBLE,
    GREEN,
    HEADER,
    PASS,
    RED,
    RESIGN,
    TAKE,
    WIN,
    action,
    analysed_match,
    bgf,
    game,
    match,
    roll,
    smile,
)
from tests.helpers import faults, match_of, moves_and_score, write

OPENING = roll(GREEN, 3, 1, (8, 5), (6, 5))
TWINS = sorted((corpus.FOLDER / "paired").glob("*.bgf")) if corpus.FOLDER else [None]


def decisions(replayed):
    turns = ratable_turns(replayed)[0]
    rated = (decisions_of(turn, stored_evaluation(turn.turn), "stored") for turn in turns)
    return [decision for decisions in rated for decision in decisions]


@pytest.mark.parametrize(
    ("encoded", "value"),
    [
        ("f8 20 21 22 23 f9", ["", None, False, True]),
        ("f8 c0 c1 c2 df 24 a0 24 03 87 f9", [0, -1, 1, -16, 16, -100]),
        ("28 03 7e 00 00 00", 1.5),
        ("29 00 3f 7c 00 00 00 00 00 00 00", 1.5),
        ("26 82 00 40 00", 256),
        ("2a 84 81 3e 01", 1.25),
        ("f8 41 68 69 82 5a 6f c3 ab 02 01 ec 01 f9", ["hi", "Zoë", "Zoë", "hi", "Zoë"]),
        ("60" + "61" * 33, "a" * 33),
        ("a0" + "c3a9" * 17, "é" * 17),
        ("f8 e0 68 69 fc e8 81 00 00 fd 81 ff c2 f9", ["hi", None, None, 1]),
        ("fa 80 61 fa 40 c2 c0 c3 a9 c4 fb 30 01 c6 fb", {"a": {"a": 1, "é": 2}, "é": 3}),
    ],
)
def test_smile_is_decoded_as_its_specification_says(encoded, value):
    assert decode_smile(b":)\n\x03" + bytes.fromhex(encoded)) == value


def test_smile_forgets_its_names_after_1024():
    names = b"".join(b"\x83%04d\xc0" % number for number in range(1025))
    assert decode_smile(b":)\n\x01\xfa" + names + b"\x40\xc2\xfb")["1024"] == 1


def test_a_match_has_its_players_date_moves_and_comment():
    read = match_of(bgf(analysed_match(5)))
    assert (read.players, read.length, read.score) == (("Zoë", "Bob"), 5, (0, 1))
    assert read.record.tags == {"EventDate": "2025.11.02"}
    assert list(map(str, read.games[0].moves)) == ["31: 13/9", "doubles", "passes"]
    assert read.games[0].written.comments == [(1, "too loose")]


@pytest.mark.parametrize("compress", [gzip.compress, bytes])
@pytest.mark.parametrize("encode", [smile, lambda content: json.dumps(content).encode()])
def test_every_packing_gives_the_same_match(compress, encode):
    content = analysed_match(0)
    read = match_of(HEADER + compress(encode(content)))
    assert moves_and_score(read) == moves_and_score(match_of(bgf(content)))


@pytest.mark.parametrize("length", [0, 5])
def test_stored_analysis_is_in_equities_for_money_and_in_a_match(length):
    read = match_of(bgf(analysed_match(length)))
    assert [each.loss for each in decisions(read)] == pytest.approx([0.2, 0.5, 1.3])
    assert [str(each.depth) for each in decisions(read)[0].candidates] == ["3-ply", "2-ply"]
    assert read.games[0].moves[0].written.analysis.luck() == 0.2


def test_a_bgf_in_a_folder_is_rated_from_its_analysis(run, tmp_path):
    write(tmp_path / "logs/final.bgf", bgf(analysed_match(0)))
    assert "8/5 6/5" in run("analyze", tmp_path / "logs", "--engine", "stored").stdout


@pytest.mark.parametrize(
    ("ending", "more", "score"),
    [
        ([action(RED, RESIGN), action(GREEN, WIN)], {"points": 2}, (2, 0)),
        ([action(GREEN, WIN)], {"points": 1, "wasResignation": True}, (1, 0)),
        ([action(RED, DOUBLE), action(GREEN, PASS), action(RED, WIN)], {}, (0, 1)),
        ([action(RED, 6), action(RED, DOUBLE), action(GREEN, PASS)], {}, (0, 1)),
        (
            [action(RED, DOUBLE), action(GREEN, DOUBLE), action(RED, TAKE), action(GREEN, WIN)],
            {"points": 4},
            (4, 0),
        ),
    ],
)
def test_the_ways_that_a_game_ends(ending, more, score):
    read = match_of(bgf(match(game([OPENING, *ending], **more), useBeaver=True)))
    assert (read.score, faults(read)) == (score, [])


def test_points_left_at_nought_come_from_the_next_score():
    resigned = [OPENING, action(GREEN, WIN)]
    read = match_of(bgf(match(game(resigned), game(resigned, score=(2, 0)), finalGreen=5)))
    assert [each.points for each in read.games] == [2, 3]


def test_a_loss_on_time_gives_the_match():
    lost = game([OPENING, action(RED, WIN)], points=1, lostOnTime=True)
    assert match_of(bgf(match(lost, matchlen=7))).winner == 1


def test_a_set_position_with_a_dance():
    start = [-2] * 6 + [0] * 17 + [3, 1, 0, 0, 0]
    read = match_of(bgf(match(game([action(GREEN, DANCE, (6, 2))], start=start))))
    assert read.valid
    assert read.games[0].moves[0].state.xgid.startswith("XGID=aBBBBBB-----------------c-:")


def test_nackgammon_is_known_by_its_start():
    half = [2, 2, 0, 0, 0, -4, 0, -3, 0, 0, 0, 4]
    start = [*half, *(-count for count in reversed(half)), 0, 0, 0, 0]
    assert match_of(bgf(match(game([OPENING], start=start)))).rules.variant is Variant.NACKGAMMON


def test_an_illegal_play_is_an_error_at_its_move():
    [error] = match_of(bgf(match(game([OPENING, roll(RED, 4, 2, (8, 3), (6, 4))])))).errors
    assert (error.game, error.move) == (1, 2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (bgf(analysed_match(0))[:-30], "stops early"),
        (HEADER + smile(analysed_match(0))[:-30], "stops early"),
        (HEADER, "neither Smile nor"),
        (bgf(match()), "holds no game"),
        (bgf(match(game([roll(GREEN, 9, 1)]))), "not two dice"),
        (bgf(match(game([roll(2, 3, 1)]))), "in a move of game 1, player is"),
        (HEADER + b":)\n\x01" + b"\xf8" * 5000, "nesting is over the limit"),
    ],
    ids=range(7),
)
def test_damage_is_named(data, message):
    assert message in match_of(data).errors[0].message


@pytest.mark.parametrize("limit", ["BGF_BYTES", "BGF_VALUES"])
def test_a_bgf_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 50)
    assert faults(match_of(bgf(analysed_match(0)))) == [("too-large", None)]


@corpus.needs_corpus
@pytest.mark.parametrize("path", TWINS, ids=str)
def test_a_real_file_has_the_moves_and_score_of_its_xg_twin(path):
    assert moves_and_score(match_of(path)) == moves_and_score(match_of(path.with_suffix(".xg")))


@corpus.needs_corpus
@pytest.mark.parametrize("path", TWINS, ids=str)
def test_a_real_file_gives_the_equity_lost_that_bgblitz_added_up(path):
    content, made = read_content(path.read_bytes()), decisions(match_of(path))
    totals = [content["prGreen"], content["prRed"]]
    stated = [-float(each["checkerError"]) - float(each["cubeError"]) for each in totals]
    lost = [sum(each.loss for each in made if each.seat == seat) for seat in (0, 1)]
    assert lost == pytest.approx(stated, abs=0.002)
