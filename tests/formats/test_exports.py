"""What `convert` and `find` hand to other programs, read by us and by readers that are not ours."""

import io
import json
import random
import re
import zipfile
from dataclasses import is_dataclass, replace
from functools import cache
from itertools import pairwise

import gvformat
import numpy as np
import pytest
from xgparse import xgimport, xgstruct

from bganalyze.app.export import replayed_record
from bganalyze.engine.evaluation import Level
from bganalyze.engine.gnubg import run_gnubg
from bganalyze.engine.method import EngineName, choose_method
from bganalyze.errors import InputError
from bganalyze.formats import limits
from bganalyze.formats.ogxm import layout
from bganalyze.formats.pasted import positions_in
from bganalyze.formats.registry import write_file
from bganalyze.formats.tags import descriptive_tags, mark_rulings
from bganalyze.record import Comment
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.replayer import replay
from bganalyze.review.review import review_match
from bganalyze.rules.cube import LEFT, RIGHT, Cube, Offer
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import write_dice
from tests import corpus
from tests.helpers import (
    SAMPLES,
    SHORT_MATCH,
    errors,
    game,
    match_of,
    matches_of,
    moves_and_score,
    needs_gnubg,
    transcript,
    write,
)
from tests.selfplay import random_record, random_rules

BINARY = ("xg", "ogxm")
ANALYSED = SAMPLES / "matches/amber-indigo.sgf"
STORED = choose_method(EngineName.STORED, Level.STANDARD)
ROLLED = "XGID=-b----E-C--AeD---bAdb---A-:1:1:1:52:2:1:0:7:10"
TO_ROLL = "XGID=-A-Bb-DBB---bBa---bcbbaA-A:0:0:-1:00:4:0:3:0:10"
DOUBLED = "XGID=-A-Bb-DBB---bBa---bcbbaA-A:0:0:-1:D:4:0:0:9:10"


@pytest.fixture(scope="module")
def ogxm():
    return pytest.importorskip("ogxm", reason="the reference codec is built for Linux alone")


@pytest.fixture(scope="module")
def review():
    return review_match(match_of(SHORT_MATCH), choose_method(None, Level.QUICK))


def written(match, target, review=None):
    return write_file([replayed_record(match, review)], target)


def figures(review):
    return [n for r in review.ratings for n in (r.pr, r.decisions, r.equity_lost, r.luck)]


def stored_figures(data):
    return pytest.approx(figures(review_match(match_of(data), STORED)), abs=0.002)


def passes_a_beaver(match):
    actions = (move.action for each in match.games for move in each.moves)
    return ("beaver", "pass") in pairwise(actions)


@cache
def varied_matches(target):
    rng = random.Random(25)
    matches = [replay(random_record(rng, random_rules(rng))[0]) for _ in range(12)]
    matches = [match for match in matches if target == "xg" or not passes_a_beaver(match)]
    matches += map(match_of, sorted((SAMPLES / "matches").iterdir()))
    return [*matches, match_of(SAMPLES / "broken/declared-illegal-play.mat")]


def xg_records(path):
    """By xgparse, which checks the container and its checksums."""
    for segment in xgimport.Import(path).get_file_segments():
        if segment.seg_type is xgimport.SegmentType.XG_GAMEFILE:
            stream = io.BytesIO(segment.filename.read_bytes())
    return list(iter(lambda: xgstruct.read_game_record(stream, 30), None))


@pytest.mark.parametrize("target", BINARY)
def test_a_match_comes_back_with_its_moves_score_and_rules(target):
    for match in varied_matches(target):
        again = match_of(written(match, target))
        assert (errors(again), again.players) == ([], match.players)
        assert moves_and_score(again) == moves_and_score(match)
        assert descriptive_tags(again.record) == descriptive_tags(match.record)
        open_rules = {"beavers": None, "cube_limit": match.rules.cube_limit}
        if match.rules.is_money:
            assert again.rules._replace(**open_rules) == match.rules._replace(**open_rules)


@corpus.needs_corpus
def test_files_from_all_over_the_corpus_survive_xg_and_ogxm(ogxm):
    for path in corpus.valid_files()[::100]:
        match = match_of(path)
        record = replayed_record(match)
        for target in BINARY:
            again = match_of(data := write_file([record], target))
            assert moves_and_score(again) == moves_and_score(match), (path, target)
            assert sorted(descriptive_tags(again.record)) == sorted(descriptive_tags(match.record))
        assert ogxm.binary_to_json(data)["replay_complete"], path


@pytest.mark.parametrize("target", BINARY)
def test_an_irregularity_that_stood_still_stands(target):
    text = (SAMPLES / "broken/illegal-play.mat").read_text().replace("6/4\n", "6/4\n; stands\n")
    others = (match_of(path) for path in sorted((SAMPLES / "broken").iterdir()))
    for match in (match_of(text), *(each for each in others if each.valid)):
        try:
            again = match_of(written(match, target))
        except InputError as error:
            assert "is not recorded" in str(error)  # noqa: PT017
        else:
            assert (errors(again), again.score) == ([], match.score), match.diagnostics


@pytest.mark.parametrize("target", BINARY)
def test_users_text_stays_text(target):
    odd = r'{\rtf1 \par {\field{\*\fldinst HYPERLINK "x"}} \u65? é 棋 🎲 ]'
    record = canonical_record(match_of(SHORT_MATCH))
    double = next(at for at, e in enumerate(record.games[0].entries) if hasattr(e, "action"))
    places = 0, 1, double + 1, double + 2, len(record.games[0].entries)
    record.games[0].comments = [Comment(after, f"{after} {odd}") for after in places]
    tags = {"Event": odd * 4, "Round": "7", "EventDate": "3/4/24", "Prize": odd}
    record = replace(record, players=("Zoë 🎲", odd), tags=tags, comments=[odd])
    again = match_of(written(replay(record), target)).record
    assert (again.players, again.tags, again.comments) == (record.players, tags, [odd])
    assert again.games[0].comments == record.games[0].comments


def test_comments_and_rulings_on_beavers_keep_their_places_in_xg():
    rows = "31: 8/5 6/5 | Doubles => 2\nBeavers => 4 | Raccoons => 8\nTakes | 42: 8/4 6/4"
    record = match_of(transcript(game(rows), length=9)).record
    comments = [
        Comment(2, "double"),
        Comment(3, "stands"),
        Comment(4, "raccoon"),
        Comment(5, "take"),
    ]
    record.games[0].comments = comments
    again = match_of(written(replay(mark_rulings(record)), "xg"))
    assert (errors(again), again.record.games[0].comments) == ([], comments)


@pytest.mark.parametrize("target", ["sgf", *BINARY])
def test_our_analysis_comes_back_and_is_called_ours(target, review):
    data = written(review.match, target, review)
    assert figures(review) == stored_figures(data)
    assert re.fullmatch(r"bganalyze \S+, quick level", match_of(data).record.analyst)
    assert match_of(written(match_of(data), "ogxm")).record.analyst.startswith("bganalyze")


@pytest.mark.parametrize("target", ["sgf", *BINARY])
def test_a_files_own_analysis_is_carried_over_and_stays_its_makers(run, tmp_path, target):
    result = run("convert", ANALYSED, "--to", target, "--out", tmp_path)
    [path] = tmp_path.iterdir()
    assert (result.exit_code, "not carried over" in result.stderr) == (0, False)
    assert figures(review_match(match_of(ANALYSED), STORED)) == stored_figures(path)
    assert match_of(path).record.analyst == "GNU Backgammon"


@pytest.mark.parametrize("target", BINARY)
def test_a_file_with_no_analysis_claims_none(target):
    again = match_of(written(match_of(SHORT_MATCH), target))
    review = review_match(again, STORED)
    assert (again.record.has_analysis, review.ratings, review.luck) == (False, [], {})


@pytest.mark.parametrize(("listed", "counted"), [(1, True), (2, False)])
def test_a_play_counts_as_it_did_however_few_plays_are_listed(review, listed, counted):
    first = review.decisions[0]
    plays = first.candidates[:listed]
    first = replace(first, candidates=plays, played=plays[0].after, loss=0, counted=counted)
    match = match_of(transcript(game(f"{write_dice(first.state.dice)}: {first.best} |"), length=3))
    data = written(match, "sgf", replace(review, match=match, decisions=[first]))
    assert len(review_match(match_of(data), STORED).decisions) == counted


@needs_gnubg
def test_gnubgs_statistics_give_our_equity_lost_and_luck(tmp_path, review):
    write(tmp_path / "in.sgf", written(review.match, "sgf", review))
    said = run_gnubg(["load match in.sgf", "show statistics match"], tmp_path, timeout=60)
    for label, figure in (("Error", lambda r: -r.equity_lost), ("Luck", lambda r: r.luck)):
        line = re.findall(rf"{label} total EMG.*", said)[-1]
        theirs = [float(each) for each in re.findall(r"([-+][0-9.]+) \(", line)]
        assert theirs == pytest.approx(list(map(figure, review.ratings)), abs=0.002)


def test_xgparse_and_gammonview_read_our_analysis_from_an_xg_file(tmp_path, review):
    path = write(tmp_path / "a.xg", written(review.match, "xg", review))
    header, *_, end = records = xg_records(path)
    assert ((header.player1, header.player2), end.winner_m) == (review.match.players, 1)
    plays = [each for each in review.decisions if each.candidates]
    ours = pytest.approx([each.loss for each in plays], abs=1e-4)
    assert [-each.err_move for each in records if hasattr(each, "err_move")] == ours
    plies = [ply for each in gvformat.convert_xg(str(path))["games"] for ply in each["plies"]]
    assert [ply["analysis"]["equity_loss"] for ply in plies if "d1" in ply] == ours


# When 13 matches that XG saved are read and written again, our records differ only in:
# - the match's ID, the seconds of its date, and the comment that names the analyst (and there is
#   no thumbnail and no rollout data);
# - the order of a play's steps, which we write a die at a time, and the unused bytes after them;
# - the points of a game that ends the match, which we write in full;
# - XG's notes on its own run: the levels that were asked for, its tutor's marks, its choices at
#   other levels, that a double is optional, whether it counts a play as a decision or expects a
#   double after it, the equity before the roll, and the chances after a take;
# - the analysis of an illegal play, of a resignation, and of the turn at which a player resigned.
XGS_OWN = """date game_id comment_header_match moves points_won init_eq comp_choice comp_choice_d
choice0 choice3 double_choice3 level_request analyze_m analyze_l analyze_c analyze_cr
eval_double eval_level unused""".split()  # noqa: SIM905


@corpus.needs_corpus
@pytest.mark.parametrize("name", ["bar", "xcu3"])
def test_our_records_are_those_that_xg_wrote(tmp_path, name):
    def compare(ours, theirs):
        assert type(ours) is type(theirs)
        for field, value in vars(theirs).items():
            is_setting = field == "level" and hasattr(theirs, "n_moves")
            if field in XGS_OWN or is_setting:
                continue
            if is_dataclass(value):
                compare(getattr(ours, field), value)
            elif getattr(ours, field) != value:
                assert np.allclose(getattr(ours, field), value, atol=1e-5), field

    source = corpus.FOLDER / f"paired/{name}.xg"
    copy = write(tmp_path / "copy.xg", written(match_of(source), "xg"))
    for records in zip(xg_records(copy), xg_records(source), strict=True):
        compare(*records)


def test_the_reference_codec_replays_our_ogxm_to_our_ogids(ogxm):
    for match in varied_matches("ogxm"):
        theirs = ogxm.binary_to_json(written(match, "ogxm"))
        assert (ogxm.v2_problem(theirs), theirs["replay_complete"]) == (None, True)
        if match.length < 2 or match.diagnostics:
            continue
        plies = (ply for each in theirs["games"] for ply in each["plies"] if ply["action_id"] < 24)
        for move, ply in zip((m for each in match.games for m in each.moves), plies, strict=True):
            ours, reference = (each.split(":") for each in (move.state.ogid, ply["ogid_before"]))
            # All but the number of the move, and the cube's last action and its state.
            assert [*ours[:2], ours[2][:-1], *ours[3:5], *ours[6:9]] == [
                *reference[:2], reference[2][:-1], *reference[3:5], *reference[6:9],
            ]  # fmt: skip
            assert GameState.from_id(ply["ogid_before"]).position == move.state.position


def test_the_reference_codec_reads_our_analysis(ogxm, review):
    theirs = ogxm.binary_to_json(written(review.match, "ogxm", review))
    plies = [ply for ply in theirs["games"][0]["plies"] if "d1" in ply]
    losses = [each.loss for each in review.decisions if each.candidates]
    assert [ply["analysis"]["equity_loss"] for ply in plies] == pytest.approx(losses, abs=1e-5)
    assert theirs["analysis_info"]["model_name"].startswith("bganalyze")


def test_we_read_gammonviews_ogxm_whose_values_are_winning_chances(tmp_path, review):
    path = write(tmp_path / "a.xg", written(review.match, "xg", review))
    theirs = review_match(match_of(gvformat.write_gvab(gvformat.convert_xg(str(path)))), STORED)
    assert moves_and_score(theirs.match) == moves_and_score(review.match)
    assert [r.pr for r in theirs.ratings] == pytest.approx([r.pr for r in review.ratings], abs=0.05)


def test_we_read_what_the_reference_codec_writes(ogxm):
    def ply(action, is_white, *steps, **more):
        moves = [{"from": origin, "pips": pips} for origin, pips in steps]
        return {"action_id": action, "color": int(is_white), "moves": moves} | more

    opening = ply(2, True, (17, 3), (19, 1))
    raccoon = [ply(21, False), ply(32, True), ply(33, False), ply(27, True, resign_value="gammon")]
    games = [
        {"winner": 1, "points_won": 16, "plies": [opening, *raccoon]},
        {
            "winner": 0,
            "termination": "settled",
            "initial_cube_value": 2,
            "plies": [opening, ply(34, True, settle_value=3.0)],
        },
    ]
    rules = {"match_length": 0, "beavers": True, "raccoons": True, "ogxm": {"major": 2, "minor": 1}}
    about = {"player_white": "Ann", "event": "Open", "started_at": 86_400_000 + 3_600_000}
    assert ogxm.v2_problem({"games": games} | rules | about) is None
    data = ogxm.json_to_binary({"games": games} | rules | about)
    first, second = matches_of(data + data)
    assert (errors(first), first.score, second.players) == ([], (3, 16), ("Ann", ""))
    assert [each.cube for each in first.games] == [8, 2]
    assert first.record.tags == {"Event": "Open", "EventDate": "1970.01.02", "EventTime": "01.00"}


def test_ogxm_refuses_a_beaver_that_is_passed():
    rows = "31: 8/5 6/5 | Doubles => 2\nBeavers => 4 | Drops\nWins 2 points |"
    with pytest.raises(InputError, match="passed"):
        written(match_of(transcript(game(rows))), "ogxm")


def test_a_damaged_ogxm_file_gets_a_clear_error(review):
    data, rng = written(review.match, "ogxm", review), random.Random(1)
    for damaged in (data[:10], data[:-1], data[:200] + b"?" + data[201:], data + b"OGXM"):
        assert "cut short or damaged" in match_of(damaged).errors[0].message
    assert "older kind" in match_of(b"OGXM\1" + data[5:]).errors[0].message
    [sections] = layout.read_files(data)
    for _ in range(60):  # with a checksum that is right
        changed = [(name, bytearray(content)) for name, content in sections[:-1]]
        _, content = rng.choice(changed)
        content[rng.randrange(len(content))] = rng.randrange(256)
        match = match_of(layout.write_file(changed))
        assert not any("bganalyze failed" in each.message for each in match.diagnostics)
        review_match(match, STORED)


@pytest.mark.parametrize(
    "limit", ["OGXM_GAMES", "OGXM_SECTIONS", "OGXM_PLIES", "OGXM_DECISIONS", "OGXM_NOTES"]
)
def test_an_ogxm_file_past_a_limit_is_refused(monkeypatch, limit, review):
    data = written(review.match, "ogxm", review)
    monkeypatch.setattr(limits, limit, 0)
    assert errors(match_of(data)) == [("too-large", None)]


@pytest.mark.parametrize("xgid", [ROLLED, TO_ROLL, DOUBLED])
def test_a_position_becomes_an_xgp_file_with_our_analysis(run, run_json, tmp_path, xgid):
    assert run("convert", xgid, "--to=xgp", "--analyze", "--out", tmp_path).exit_code == 0
    path = tmp_path / "position.xgp"
    assert len(xg_records(path)) == (4 if xgid == ROLLED else 3)
    assert run("convert", path, "--to=sgf", "--out", tmp_path).exit_code == 0
    for saved in (path, path.with_suffix(".sgf")):
        shown = run_json("show", saved, "--analyze", "--engine=stored")
        assert shown["xgid"] == xgid
        assert shown["analysis"]["cube" if xgid != ROLLED else "plays"]


def test_a_list_of_ids_becomes_a_file_for_each(run, run_json, tmp_path):
    ids = write(tmp_path / "ids.txt", f"{ROLLED}\n{TO_ROLL}\n")
    assert run("convert", ids, "--to=xgp", "--out", tmp_path).exit_code == 0
    shown = [run_json("show", tmp_path / name)["xgid"] for name in ("ids.xgp", "ids-2.xgp")]
    assert shown == [ROLLED, TO_ROLL]


def test_several_matches_in_a_file_become_a_file_each(run, tmp_path):
    both = write(tmp_path / "both.mat", SHORT_MATCH.read_text() * 2)
    result = run("convert", both, "--to=xg", "--out", tmp_path / "out")
    assert (result.exit_code, result.stderr) == (0, "")
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == [
        "both-match1.xg",
        "both-match2.xg",
    ]
    assert "holds one match" in run("convert", both, "--to=xg").stderr


def test_a_match_of_a_file_never_shares_its_name_with_another_input(run, tmp_path):
    write(tmp_path / "in/both.mat", SHORT_MATCH.read_text() * 2)
    write(tmp_path / "in/both-match1.mat", (SAMPLES / "matches/money.mat").read_text())
    result = run("convert", tmp_path / "in", "--to=xg", "--out", tmp_path / "out", "--force")
    lengths = [match_of(path).length for path in (tmp_path / "out").iterdir()]
    assert (result.exit_code, sorted(lengths)) == (0, [0, 3, 3])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SHORT_MATCH, "--to=xgp"], "holds one position"),
        ([ROLLED, "--to=ogxm"], "not single positions"),
        ([SHORT_MATCH, "--to=mat", "--analyze"], "cannot hold analysis"),
        ([SHORT_MATCH, "--to=sgf", "--level=quick"], "need --analyze"),
    ],
)
def test_what_cannot_be_written_is_refused(run, arguments, message):
    result = run("convert", *arguments)
    assert (result.exit_code > 0, result.stdout, message in result.stderr) == (True, "", True)


def test_find_writes_a_problem_set_that_names_no_folder(run, run_json, tmp_path):
    search = "find", ANALYSED, "--engine=stored"
    rows = run_json(*search)["decisions"]
    for output in ("set.zip", "set"):
        assert run(*search, "--output", tmp_path / output).exit_code == 0
        assert "already exists" in run(*search, "--output", tmp_path / output).stderr
    paths = sorted((tmp_path / "set").iterdir())
    assert zipfile.ZipFile(tmp_path / "set.zip").namelist() == [path.name for path in paths]
    for row, path in zip(rows, paths, strict=True):
        shown = run_json("show", path, "--analyze", "--engine=stored")
        assert shown["xgid"] == row["xgid"]
        assert shown["comments"][0].startswith("amber-indigo.sgf, game")
        assert "matches" not in json.dumps(shown)
    again = run(
        "find", tmp_path / "set.zip", "--engine=stored", "-o", tmp_path / "set.zip", "--force"
    )
    assert "would replace" in again.stderr


START = "11ccccchhhjjjjj:66666888dddddoo"


def test_an_ogid_names_the_player_who_acted_last():
    state = GameState.from_id("OGID=0cccccghhhjjjjj:11223366dddddlo:W1N:16:B:R:2:6:7C:4")
    assert (state.seat, state.cube, state.dice) == (LEFT, Cube(2, LEFT), (1, 6))
    assert (state.score, state.rules.length, state.crawford) == ((2, 6), 7, True)
    assert (state.checkers(LEFT)[25], state.checkers(RIGHT)[21], state.pips) == (1, 1, (153, 134))
    doubled = GameState.from_id(f"{START}:N0O::B:D:0:0:3:11")
    assert (doubled.seat, doubled.to_act, doubled.offer) == (RIGHT, LEFT, Offer.DOUBLE)
    for each in (state, doubled, GameState.from_id("123:mno:N0N::W:C:0:0:0:0:3")):
        assert GameState.from_id(each.ogid) == each


def test_an_ogid_is_found_in_text_and_printed(run, run_json):
    ogid = f"{START}:N0N:13:W:R:0:0:7:0"
    for text in (f"Look at {ogid}.", f"https://example.org/?ogid={ogid.replace(':', '%3A')}&a=1"):
        assert [each.state.ogid for each in positions_in(text)] == [ogid]
    assert run_json("show", ogid)["ogid"] == ogid
    assert len(positions_in(run("show", ogid).stdout)) == 1
    assert "an OGID has" in run("show", f"OGID: {START}:N0N:17").stderr
