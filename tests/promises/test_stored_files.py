"""What users stored with each release opens whole: JSON matches, caches, sites and event files."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from openpyxl import Workbook

import bganalyze
from tests.promises import FIRST, RELEASES, SAMPLES, SECOND, command, json_of


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def test_json_matches_are_valid(release):
    assert {match.valid for match in bganalyze.read(release / "matches.json")} == {True}


def test_json_matches_keep_their_players_and_scores(release):
    read = [
        [list(match.players), list(match.score)]
        for match in bganalyze.read(release / "matches.json")
    ]
    assert read == json.loads((release / "scores.json").read_text())


def test_json_matches_keep_every_move_tag_and_comment(release):
    """The release wrote the same matches as text, which another reader opens."""
    from_json = command("convert", release / "matches.json", "--to", "mat").stdout
    assert "Computer-played" in from_json
    assert from_json == command("convert", release / "matches.mat", "--to", "mat").stdout


@pytest.fixture
def cache(release, tmp_path, monkeypatch):
    """A copy of the release's cache, which holds the first of the JSON matches at quick level."""
    monkeypatch.setenv("BGANALYZE_CACHE_DIR", str(tmp_path))
    for file in release.glob("*.sqlite3"):
        shutil.copy(file, tmp_path)
    return tmp_path / "analysis.sqlite3"


def rate(**options):
    [review] = bganalyze.analyze(
        bganalyze.read(FIRST / "matches.json")[:1], level="quick", **options
    )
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


def test_the_cache_changes_no_report(cache):
    report = "report", SAMPLES / "event/round1-cobalt-saffron.mat", "--analyze", "--level=quick"
    assert command(*report) == command(*report, "--no-cache")


def test_the_cache_can_be_cleared(cache):
    command("cache", "--clear")
    assert list(cache.parent.iterdir()) == []


def test_a_site_is_brought_up_to_date_and_keeps_its_addresses(tmp_path):
    shutil.unpack_archive(SECOND / "site.zip", tmp_path)
    before = {page: page.read_bytes() for page in tmp_path.rglob("*.html")}
    ran = command("report", SAMPLES / "event/round1-cobalt-saffron.mat", "--site", tmp_path)
    assert (ran.exit_code, ran.stderr) == (0, "")
    assert len(before) == 4
    assert all(page.read_bytes() != content for page, content in before.items())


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
        *("--event", FIRST / "event.toml", "--results", tmp_path / "results.xlsx"),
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
