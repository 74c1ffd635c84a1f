"""What users stored with the release opens whole: a JSON match, the cache and an event file."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from openpyxl import Workbook

import bganalyze
from tests.promises import RELEASE, SAMPLES, command, json_of

MATCHES = RELEASE / "matches.json"


def test_json_matches_are_valid():
    assert {match.valid for match in bganalyze.read(MATCHES)} == {True}


def test_json_matches_keep_their_players_and_scores():
    read = [[list(match.players), list(match.score)] for match in bganalyze.read(MATCHES)]
    assert read == json.loads((RELEASE / "scores.json").read_text())


def test_json_matches_keep_every_move_tag_and_comment():
    """The release wrote the same matches as text, which another reader opens."""
    from_json = command("convert", MATCHES, "--to", "mat").stdout
    assert "Computer-played" in from_json
    assert from_json == command("convert", RELEASE / "matches.mat", "--to", "mat").stdout


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A copy of the release's cache, which holds the first of the JSON matches at quick level."""
    monkeypatch.setenv("BGANALYZE_CACHE_DIR", str(tmp_path))
    return shutil.copy(RELEASE / "analysis.sqlite3", tmp_path)


def rate(**options):
    [review] = bganalyze.analyze(bganalyze.read(MATCHES)[:1], level="quick", **options)
    return review


def cells_of(path):
    """Of every table, so that a migration is free to move the rows."""
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = (row for (name,) in tables for row in database.execute(f'SELECT * FROM "{name}"'))
        return {cell for row in rows for cell in row}


def test_the_cache_opens_with_no_warning(cache, recwarn):
    rate()
    assert [str(each.message) for each in recwarn] == []


def test_the_cache_keeps_its_rows(cache):
    before = cells_of(cache)
    rate()
    assert len(before) > 40
    assert before <= cells_of(cache)


def test_the_cache_changes_no_result(cache):
    """Whether its evaluations are used, or are outdated and worked out again."""
    cached, fresh = rate(), rate(cache=False)
    assert cached.is_complete
    assert [d.best for d in cached.decisions] == [d.best for d in fresh.decisions]
    # The engine's arithmetic differs in the last digits from one processor to another.
    losses = pytest.approx([d.loss for d in fresh.decisions], abs=1e-4)
    assert [d.loss for d in cached.decisions] == losses
    assert cached.ratings[0].luck == pytest.approx(fresh.ratings[0].luck, abs=1e-3)


def test_every_key_of_the_event_file_takes_effect(tmp_path):
    book = Workbook()
    for title, winner in (("Heats", "Teal"), ("Finals", "A. C.")):
        sheet = book.create_sheet(title)
        sheet.append(["Date", "Winner", "Loser", "Notes"])
        sheet.append(["", winner, "Saffron"])
        sheet.append(["01/02/2026", winner, "Olive", "walkover"])
    book.save(tmp_path / "results.xlsx")
    arguments = (
        *("standings", SAMPLES / "event/round1-cobalt-saffron.mat", "--jobs", 1),
        *("--event", RELEASE / "event.toml", "--results", tmp_path / "results.xlsx"),
    )
    event = json_of(*arguments)
    first = event["standings"][0]
    assert command(*arguments).stdout.startswith("Colour Cup\n")
    assert first["player"] == "Ann Cobalt"
    assert [each["code"] for each in event["discrepancies"]] == ["wrong-length"]
    assert sum(row["points"] for row in event["standings"]) == 2 * 2.5 + 1
    assert event["analysis"]["engine"] == "sage"
    assert event["analysis"]["level"] == "quick"
    assert "2026-02-01" in [each["date"] for each in event["results"]]
    assert first["fibs"] > 1500
    assert first.keys() >= {
        "head_to_head", "buchholz", "buchholz_cut", "sonneborn_berger", "point_difference",
        "average_pr",
    }  # fmt: skip
