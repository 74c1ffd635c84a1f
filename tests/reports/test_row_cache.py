"""A warm run gives what a cold one does, whatever has changed between them."""

import json
import sqlite3
from contextlib import closing

import pytest

from bganalyze.app import row_cache
from bganalyze.app.row_cache import rows_path
from tests.helpers import SAMPLES, SHORT_MATCH, finished, start, write
from tests.reports.archives import STORED, fill, played


@pytest.fixture
def folder(tmp_path):
    return fill(tmp_path / "matches")


@pytest.fixture
def report(run, folder):
    return lambda *options: run("report", folder, "--analyze", *STORED, "-f", "json", *options)


def fail(*_):
    raise KeyError("planted")


def test_a_warm_run_neither_replays_nor_rates(report, folder, monkeypatch):
    write(folder / "broken.mat", (SAMPLES / "broken/illegal-play.mat").read_bytes())
    cold = report().stdout
    monkeypatch.setattr("bganalyze.app.matches.replay", fail)
    assert report().stdout == cold


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: write(folder / "a.sgf", played(0, "2026-01-11")),
        lambda folder: write(folder / "a.sgf", played(0).replace(" 0.5", " 0.4")),
        lambda folder: (folder / "a.sgf").rename(folder / "z.sgf"),
        lambda folder: (folder / "b.sgf").unlink(),
        lambda folder: write(folder / "0.sgf", (folder / "b.sgf").read_bytes()),
    ],
    ids=["redated", "edited", "renamed", "deleted", "copied"],
)
def test_a_changed_folder_is_never_answered_from_before(report, folder, change):
    before = report().stdout
    change(folder)
    warm = report().stdout
    assert warm != before
    assert warm == report("--no-cache").stdout


def test_nor_is_another_alias_list(report, tmp_path):
    option = "--aliases", write(tmp_path / "names.toml", '[aliases]\nAmber = ["amber77"]')
    before = report(*option).stdout
    write(tmp_path / "names.toml", '[aliases]\nOlive = ["amber77"]')
    warm = report(*option).stdout
    assert warm != before
    assert warm == report(*option, "--no-cache").stdout


def test_nor_is_another_way_of_reading(report):
    before = report().stdout
    warm = report("--variant=nackgammon").stdout
    assert warm != before
    assert warm == report("--variant=nackgammon", "--no-cache").stdout


def test_nor_is_another_level(run_json, tmp_path):
    opening = write(tmp_path / "a.mat", "\n".join(SHORT_MATCH.read_text().splitlines()[:16]))

    def found(*options):
        return run_json("find", opening, "--min-loss=0", "--jobs=1", *options)["decisions"]

    quick = found("--level=quick")
    warm = found("--level=standard")
    assert warm != quick
    assert warm == found("--level=standard", "--no-cache")


def test_rows_made_by_other_code_are_not_used(report, monkeypatch):
    report()
    monkeypatch.setattr(row_cache, "code_digest", lambda: b"a later release")
    monkeypatch.setattr("bganalyze.reports.decisions.position_type", lambda _: "race")
    rows = json.loads(report().stdout)["tables"]["decisions"]
    assert {row["position_type"] for row in rows} == {"race"}


def test_the_digest_covers_code_at_any_depth(tmp_path, monkeypatch):
    monkeypatch.setattr(row_cache, "files", lambda _: tmp_path)
    digests = set()
    for text in "MARGIN = 0.04", "MARGIN = 0.08":
        write(tmp_path / "engines/tiers.py", text)
        digests.add(row_cache.code_digest.__wrapped__())
    assert len(digests) == 2


@pytest.mark.parametrize("step", ["review.review._review_of", "reports.rows._game_row"])
def test_a_failure_is_not_kept(report, monkeypatch, step):
    with monkeypatch.context() as patch:
        patch.setattr(f"bganalyze.{step}", fail)
        assert "planted" in report().stderr
    assert report().stdout == report("--no-cache").stdout


def test_a_file_that_changes_during_a_run_is_not_kept_under_its_old_content(
    report, folder, monkeypatch
):
    from bganalyze.app.archive import each_match

    original, expected = (folder / "a.sgf").read_bytes(), report("--no-cache").stdout

    def edit_first(*arguments):
        write(folder / "a.sgf", played(0, Amber="Teal"))
        return each_match(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr("bganalyze.app.archive.each_match", edit_first)
        assert "a.sgf changed while it was being read" in report().stderr
    write(folder / "a.sgf", original)
    assert report().stdout == expected


def spoil_entries(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE entries SET value = substr(value, 1, 200)")


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"no database" * 500),
        lambda path: path.write_bytes(path.read_bytes()[:10_000]),
        lambda path: (path.unlink(), path.mkdir()),
        spoil_entries,
    ],
    ids=["deleted", "overwritten", "cut short", "unusable", "bad entries"],
)
def test_a_harmed_cache_changes_no_answer(report, harm):
    cold = report().stdout
    harm(rows_path())
    assert report().stdout == cold


def test_no_cache_writes_nothing(report):
    report("--no-cache")
    assert not rows_path().parent.exists()


def test_two_runs_at_once(run, folder):
    command = "find", folder, *STORED, "-f", "json"
    results = list(map(finished, [start(*command), start(*command)]))
    assert results == [(0, run(*command, "--no-cache").stdout, "")] * 2


def test_the_cache_command_counts_and_clears_only_its_own_files(run, run_json, report):
    report()
    write(rows_path().with_name("analysis.damaged"), "1234")
    notes = write(rows_path().with_name("matches-notes.txt"), "mine")
    assert run_json("cache")["bytes"] == rows_path().stat().st_size + 4
    assert run("cache", "--clear").stdout.startswith("Cleared ")
    assert list(notes.parent.iterdir()) == [notes]
    assert "is empty" in run("cache").stdout
