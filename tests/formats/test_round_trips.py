import random
import re
from pathlib import Path

import pytest

from bganalyze.engine.gnubg import run_gnubg
from bganalyze.record import BeaverEntry
from bganalyze.rules.plays import Notation
from tests import corpus
from tests.helpers import (
    SAMPLES,
    SHORT_MATCH,
    converted,
    errors,
    match_of,
    moves_and_score,
    needs_gnubg,
)
from tests.selfplay import as_text, random_record, random_rules

TARGETS = ("mat", "sgf", "json")


def codes(match):
    return {found.code for found in match.diagnostics}


def through(match, target):
    return match_of(converted(match_of(converted(match, target)), "mat"))


@corpus.needs_corpus
@pytest.mark.parametrize("part", range(4))
def test_every_valid_corpus_file_survives_sgf_and_json(part):
    for path in corpus.valid_files()[part::4]:
        match = match_of(path)
        for target in ("sgf", "json"):
            assert moves_and_score(through(match, target)) == moves_and_score(match), (path, target)


@pytest.mark.parametrize("target", TARGETS)
def test_warnings_do_not_turn_into_errors(target):
    for path in (SAMPLES / "broken").iterdir():
        if (match := match_of(path)).valid:
            again = through(match, target)
            assert (errors(again), again.score) == ([], match.score), path


@pytest.mark.parametrize("target", TARGETS)
def test_tags_comments_and_rulings_survive(target):
    text = (SAMPLES / "broken/illegal-play.mat").read_text().replace("6/4\n", "6/4\n; stands\n")
    text = '; [Event "Cup [A] \\ B"]\n; [Video "https://example.org/a"]\n' + text + "; Game over]\n"
    again = through(match_of(text), target)
    assert (again.record.tag("Event"), again.record.tag("Video")) == (
        "Cup [A] \\ B",
        "https://example.org/a",
    )
    assert again.record.comments == ["The second play needs a 3."]
    assert again.record.games[0].comments == [(2, "stands"), (5, "Game over]")]
    assert (errors(again), moves_and_score(again)) == ([], moves_and_score(match_of(text)))


@pytest.mark.parametrize("notation", list(Notation))
def test_formatting_twice_changes_nothing(notation):
    once = converted(match_of(SAMPLES / "matches/amber-cobalt.mat"), "mat", notation)
    assert converted(match_of(once), "mat", notation) == once
    assert ("bar/" in once, "25/" in once) == (notation == "standard", notation == "numeric")


@pytest.mark.parametrize(
    ("version", "said"),
    [('"1"', []), ("2", ["upgrade"]), ("0", ["version"]), ("null", ["version"])],
)
def test_only_a_later_version_of_json_asks_for_an_upgrade(version, said):
    text = converted(match_of(SHORT_MATCH), "json").replace('"version": 1', f'"version": {version}')
    messages = [error.message for error in match_of(text).errors]
    assert ["upgrade" if "upgrade" in each else each.partition(":")[0] for each in messages] == said


def test_a_match_stored_in_version_1_still_opens():
    match = match_of(Path(__file__).with_name("version-1.json"))
    assert (match.players, match.score, match.record.tag("Event")) == (
        ("Ann", "Bob"),
        (4, 1),
        "Club",
    )
    assert [found.code for found in match.diagnostics] == ["declared-illegal-play"]
    assert [(game.ending, len(game.moves)) for game in match.games] == [
        ("resigned", 6),
        ("passed", 3),
    ]
    assert match.record.games[0].comments == [(1, "the book play")]


@needs_gnubg
@pytest.mark.parametrize(("target", "command"), [("mat", "import mat"), ("sgf", "load match")])
def test_gnubg_opens_what_we_write_and_we_read_what_it_saves(tmp_path, target, command):
    rng = random.Random(5)
    beavers = random_rules(rng)._replace(
        length=0, beavers=True, variant=match_of(SAMPLES / "matches/money.mat").rules.variant
    )
    matches = [match_of(path) for path in sorted((SAMPLES / "matches").iterdir())]
    matches += [
        match_of("; a remark\n" + as_text(random_record(rng, beavers)[0]) + "; another")
        for _ in range(4)
    ]
    matches += map(match_of, corpus.valid_files()[::40] if corpus.FOLDER else [])
    for match in matches:
        (tmp_path / "in").write_text(converted(match, target), encoding="utf-8")
        jacoby = "on" if match.rules.jacoby else "off"
        commands = [
            "set display off",
            "set confirm save off",
            f"set jacoby {jacoby}",
            "set beavers 3",
        ]
        said = run_gnubg([*commands, f"{command} in", "save match out.sgf"], tmp_path, timeout=60)
        assert not re.search(r"(?i)warning|unrecogni|invalid|illegal|error", said), said
        theirs = match_of(tmp_path / "out.sgf")
        assert (errors(theirs), theirs.score) == ([], match.score)


@needs_gnubg
@pytest.mark.parametrize("command", ["export match mat", "save match"])
def test_we_read_gnubgs_own_beavers_and_raccoon(tmp_path, command):
    moves = ["3 1", "8/5 6/5", "double", "beaver", "redouble", "take", "set dice 6 5", "24/13"]
    moves += ["resign gammon", "accept", "new game", "1 3", "8/5 6/5", "double", "beaver", "take"]
    moves += ["set dice 6 5", "24/13", "set dice 6 1", "resign 1", "accept"]
    settings = ["set player 0 human", "set beavers 3", "set automatic roll off", "set rng manual"]
    run_gnubg(
        [*settings, "set automatic game off", "new session", *moves, f"{command} out"], tmp_path, 60
    )
    match = match_of(tmp_path / "out")
    assert (match.diagnostics, [(game.cube, game.points) for game in match.games]) == (
        [],
        [(8, 16), (4, 4)],
    )
    assert sum(isinstance(move.written, BeaverEntry) for move in match.games[0].moves) == 2
