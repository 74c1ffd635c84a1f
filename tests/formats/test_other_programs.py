"""Habits of other programs, as their own documents or their own files show them."""

import re
import struct
import zlib

import pytest

import bganalyze
from bganalyze.engine.gnubg import run_gnubg
from bganalyze.formats import limits
from bganalyze.replay.copies import find_copies
from bganalyze.replay.summary import summary_of
from tests.formats import bgf_files, xg_files
from tests.formats.test_stored_analysis import CUBE, evaluation_of, xg_evaluation
from tests.helpers import (
    SAMPLES,
    converted,
    faults,
    game,
    match_of,
    needs_gnubg,
    transcript,
    write,
)
from tests.replay.rows import LEFT_CASHES, OPENING

GALAXY = "BackgammonGalaxy"


def xg_match(length, *records, header=None):
    names = {880: "Ann".encode("utf-16-le"), 1138: "Bob".encode("utf-16-le")}
    first = xg_files.record(0, {92: length, 100: 1, 552: 30} | names | (header or {}))
    return xg_files.archive(b"".join([first, xg_files.record(1, {48: 1}), *records]))


@pytest.mark.parametrize("cell", ["00: ????", "00: ???", "00:"])
def test_a_turn_that_was_never_rolled(cell):
    rows = f"{OPENING}61: 13/7 8/7 | {cell}\n      Wins 1 point"
    match = match_of(transcript(game(rows), length=1))
    assert (faults(match), match.score) == ([], (1, 0))


def test_a_galaxy_money_game_is_money_and_one_game_in_every_format():
    tags = f'; [Site "{GALAXY}"]\n; [Match ID "4711"]\n; [EventTime "12.00"]\n'
    text = transcript(
        game("31: 8/5 6/5 | Doubles => 2\nDrops | Wins 1 point"), length=16, tags=tags
    )
    sgf = f"(;GM[6]MI[length:16]PW[Ann]PB[Bob]PC[{GALAXY}]RE[B+1];W[31hefe];B[double];W[drop])"
    xg = xg_match(
        16,
        xg_files.opening_play(),
        xg_files.record(2, {12: -1, 16: 1, 20: 0}),
        xg_files.record(4, {24: -1, 28: 1}),
        header={1396: GALAXY.encode("utf-16-le"), 128: struct.pack("<d", 46000.5)},
    )
    matches = list(map(match_of, (text, sgf, xg)))
    assert [(m.length, m.rules.jacoby, faults(m)) for m in matches] == [(0, True, [])] * 3
    assert len(find_copies(list(map(summary_of, matches)))) == 2


def test_an_undoubled_gammon_in_a_galaxy_money_game_counts_once():
    board = "PL[W]AE[a:y]AW[a]AB" + "[m]" * 15
    match = match_of(f"(;GM[6]MI[length:16]PC[{GALAXY}]RE[W+2];{board};W[21az])")
    assert (match.valid, match.score) == (True, (1, 0))


@pytest.mark.parametrize(
    ("level", "depth"), [(12, "3-ply"), (100, "rollout"), (998, "book"), (1001, "XG Roller+")]
)
def test_xg_levels(level, depth):
    assert str(xg_evaluation(CUBE | {92: level}).cube.depth) == depth


def test_xgs_code_for_a_resigned_match():
    match = match_of(
        xg_match(7, xg_files.opening_play(), xg_files.record(4, {24: 1, 28: 2, 32: 104}))
    )
    assert (match.winner, match.games[0].is_forfeit, match.games[0].outcome.win) == (0, True, 1)


def test_a_saved_opening_roll_has_its_analysis():
    best = {188: 1, 192: xg_files.after((8, 5), (6, 5)), 1408: struct.pack("<7f", *[0.125] * 7)}
    play = xg_files.opening_play(more=best | {2312: struct.pack("<d", -1000)})
    assert evaluation_of(xg_match(5, play)).play.candidates[0].equity == 0.125


def test_a_bgf_file_packed_by_zlib():
    content = bgf_files.bgf(
        bgf_files.match(bgf_files.game([bgf_files.roll(-1, 3, 1, (8, 5), (6, 5))]))
    )
    smile = zlib.decompress(content.removeprefix(bgf_files.HEADER), 31)
    assert len(match_of(bgf_files.HEADER + zlib.compress(smile)).games[0].moves) == 1


@pytest.mark.parametrize(
    "content",
    [
        lambda: xg_files.archive(xg_files.raccoon_records(), b"a" * (limits.XG_COMMENT_BYTES + 1)),
        lambda: bgf_files.bgf(
            bgf_files.match(bgf_files.game([]) | {"comment": "a\n" * limits.BGF_TEXT})
        ),
    ],
    ids=["xg", "bgf"],
)
def test_comments_past_their_limit_are_refused(content):
    [found] = match_of(content()).diagnostics
    assert (found.code, "comments" in found.message) == ("too-large", True)


@pytest.mark.parametrize("target", ["mat", "sgf", "json"])
@pytest.mark.parametrize("name", ["Note", "Event"])
def test_a_repeated_tag_is_kept(name, target):
    tags = f'; [{name} "first"]\n; [{name} "second"]\n'
    copy = match_of(converted(match_of(transcript(game(LEFT_CASHES), tags=tags)), target))
    assert tags in converted(copy, "mat")


COMMENTED = transcript(game(f"; at the start\n{LEFT_CASHES}\n; at the end"))


def test_the_first_and_last_comments_keep_their_places_in_sgf():
    match = match_of(COMMENTED)
    copy = match_of(converted(match, "sgf"))
    assert copy.record.games[0].comments == [(0, "at the start"), (5, "at the end")]


@needs_gnubg
def test_gnubg_keeps_the_first_and_last_comments(tmp_path):
    write(tmp_path / "in", converted(match_of(COMMENTED), "sgf"))
    run_gnubg(["load match in", "save match out"], tmp_path, timeout=60)
    assert re.findall(r"at the (\w+)", (tmp_path / "out").read_text()) == ["start", "end"]


@needs_gnubg
@pytest.mark.parametrize("table", ["woolsey", "jacobs"])
def test_gnubgs_cube_figures_are_read_by_its_own_equity_table(tmp_path, table):
    """Where nobody should double, not doubling is worth just what the play before it left."""
    commands = [f"set matchequitytable /usr/share/gnubg/met/{table}.xml"]
    commands += [f"set analysis {k} evaluation plies 0" for k in ("chequerplay", "cubedecision")]
    commands += [f"import mat {SAMPLES}/matches/cobalt-indigo.mat", "analyse match"]
    run_gnubg([*commands, "save match out"], tmp_path, timeout=60)
    [review] = bganalyze.analyze([match_of(tmp_path / "out")], engine="stored")
    plays = {(d.game, d.move + 1): d for d in review.decisions if d.kind == "checker"}
    gaps = [
        abs(each.equity + found.cube.no_double)
        for found in review.decisions
        if found.cube and found.best == "no double" and (found.game, found.move) in plays
        for play in [plays[found.game, found.move]]
        for each in play.candidates
        if each.after == play.played
    ]
    assert len(gaps) > 20
    assert max(gaps) < 0.002
