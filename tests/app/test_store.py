"""A warm run gives what a cold one does, whatever has changed between them."""

import json
import random
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

import bganalyze
from bganalyze.app import matches, rating, store
from bganalyze.app.store import store_path
from tests.helpers import SAMPLES, SHORT_MATCH, finished, start, wait_until, write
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
    monkeypatch.setattr(store, "digest_of", lambda *packages: b"a later release")
    monkeypatch.setattr("bganalyze.reports.decisions.position_type", lambda _: "race")
    rows = json.loads(report().stdout)["tables"]["decisions"]
    assert {row["position_type"] for row in rows} == {"race"}


def test_the_digest_covers_code_at_any_depth(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "files", lambda _: tmp_path)
    digests = set()
    for text in "MARGIN = 0.04", "MARGIN = 0.08":
        write(tmp_path / "engines/tiers.py", text)
        digests.add(store.digest_of.__wrapped__("bganalyze"))
    assert len(digests) == 2


@pytest.mark.parametrize("step", ["review.review._add_turn", "reports.rows._game_row"])
def test_a_failure_is_not_kept(report, monkeypatch, step):
    with monkeypatch.context() as patch:
        patch.setattr(f"bganalyze.{step}", fail)
        assert "planted" in report().stderr
    assert report().stdout == report("--no-cache").stdout


def test_a_file_that_changes_during_a_run_is_not_kept_under_its_old_content(
    report, folder, monkeypatch
):
    from bganalyze.app.report import scope_of

    original, expected = (folder / "a.sgf").read_bytes(), report("--no-cache").stdout
    report("--table=matches")  # so the next run has the file's rows, and must read it to rate it

    def edit_first(*arguments):
        write(folder / "a.sgf", played(0, Amber="Teal"))
        return scope_of(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr("bganalyze.app.report.scope_of", edit_first)
        assert "a.sgf could not be analysed: it changed" in report().stderr
    write(folder / "a.sgf", original)
    assert report().stdout == expected


@pytest.fixture
def calls(monkeypatch):
    """How often a match is replayed, and how often one is reviewed."""
    counts = Counter()

    def counting(real):
        return lambda *given, **named: counts.update([real.__name__]) or real(*given, **named)

    monkeypatch.setattr(matches, "replay", counting(matches.replay))
    monkeypatch.setattr(rating, "review_match", counting(rating.review_match))
    return counts


@pytest.mark.parametrize("cache", [[], ["--no-cache"]])
@pytest.mark.parametrize(
    "command",
    ["report --analyze", "report --analyze -o a.html", "report --analyze --site site",
     "find -f boards", "find -o a.apkg", "analyze -o a.xlsx",
     "analyze --player=Amber --player=amber77"],
)  # fmt: skip
def test_each_match_is_replayed_once_and_reviewed_once(
    run, folder, calls, monkeypatch, command, cache
):
    monkeypatch.chdir(folder.parent)
    assert run(*command.split(), folder, *STORED, *cache).exit_code == 0
    assert calls == {"replay": 3, "review_match": 3}


def test_so_is_each_log_of_an_events_site(run, calls, tmp_path):
    run(
        "standings",
        SHORT_MATCH,
        "--leaderboard",
        "--level=quick",
        "--no-cache",
        "--site",
        tmp_path / "site",
    )
    assert calls == {"replay": 1, "review_match": 1}


def test_boards_are_drawn_without_reading_a_file_again(run, folder, calls):
    cold = run("find", folder, *STORED, "-f", "boards").stdout
    calls.clear()
    assert run("find", folder, *STORED, "-f", "boards").stdout == cold
    assert calls == {}


@pytest.mark.parametrize("command", [("analyze", "-f", "json"), ("find", "-f", "boards")])
def test_the_same_moves_on_other_lines_and_under_other_names_are_not_rated_again(
    run, tmp_path, calls, command
):
    run("analyze", SHORT_MATCH, "--level=quick")
    edited = write(
        tmp_path / "a.mat", "; A remark\n" + SHORT_MATCH.read_text().replace("Cobalt", "Indigo")
    )
    warm = run(*command, edited, "--level=quick").stdout
    assert calls["review_match"] == 1
    assert warm == run(*command, edited, "--level=quick", "--no-cache").stdout


def test_a_stored_review_is_the_one_that_was_worked_out(calls):
    given = bganalyze.read(SAMPLES / "matches/money.mat", SAMPLES / "broken/illegal-beaver.mat")
    cold = bganalyze.analyze(given, level="quick")
    assert bganalyze.analyze(given, level="quick") == cold
    assert calls["review_match"] == 2


def sql(*statements):
    store_path().parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(store_path())) as connection, connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def test_a_flipped_bit_in_any_entry_changes_no_answer(run, folder):
    command = (
        "find",
        folder / "a.sgf",
        *STORED,
        "-f",
        "boards",
        "--like",
        bganalyze.GameState.start().xgid,
    )
    cold, rng = run(*command).stdout, random.Random(1)
    entries = [
        (table, *row)
        for table in ("rows", "decisions")
        for row in sql(f"SELECT key, value FROM {table}")
    ]
    assert len(entries) == 6
    for table, key, value in entries:
        flipped = (int.from_bytes(value) ^ 1 << rng.randrange(8 * len(value))).to_bytes(len(value))
        sql(f"UPDATE {table} SET value = x'{flipped.hex()}' WHERE key = x'{key.hex()}'")
        assert run(*command).stdout == cold
        assert sql(f"SELECT value FROM {table} WHERE key = x'{key.hex()}'") == [(value,)]


@pytest.mark.parametrize(
    ("statement", "warning"),
    [
        ("PRAGMA user_version = 99", "newer release"),
        ("CREATE TABLE members (name)", "another program"),
    ],
)
def test_a_database_that_is_not_ours_is_left_alone(report, statement, warning):
    sql(statement)
    before = store_path().read_bytes()
    result = report()
    assert warning in result.stderr
    assert result.stdout == report("--no-cache").stdout
    assert store_path().read_bytes() == before


def test_a_read_only_cache_is_still_read(report, folder, calls, monkeypatch):
    report()
    write(folder / "a.sgf", played(0).replace(" 0.5", " 0.4"))
    connect = sqlite3.connect  # file modes do not bind root, so open it as they would leave it
    monkeypatch.setattr(
        sqlite3,
        "connect",
        lambda path, _, **options: connect(
            path and f"{path.as_uri()}?mode=ro", uri=True, **options
        ),
    )
    result = report()
    assert calls["review_match"] == 4
    assert "cannot write" in result.stderr
    assert result.stdout == report("--no-cache").stdout


def test_a_killed_run_keeps_the_work_that_it_had_done(report):
    report()
    process = start("analyze", SAMPLES / "event", "--jobs=1")
    try:
        wait_until(lambda: sql("SELECT count(*) FROM decisions") > [(3,)])
    finally:
        process.kill()
    finished(process)
    assert sql("PRAGMA integrity_check") == [("ok",)]
    assert sql("SELECT count(*) FROM decisions") > [(3,)]


def spoil_entries(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE rows SET value = substr(value, 1, 200)")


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
    harm(store_path())
    assert report().stdout == cold


def test_no_cache_writes_nothing(report):
    report("--no-cache")
    assert not store_path().parent.exists()


def test_two_runs_at_once(run, folder):
    command = "find", folder, *STORED, "-f", "json"
    results = list(map(finished, [start(*command), start(*command)]))
    assert results == [(0, run(*command, "--no-cache").stdout, "")] * 2


def test_the_cache_command_counts_and_clears_only_its_own_files(run, run_json, report):
    report()
    write(store_path().with_name("analysis.damaged"), "1234")
    notes = write(store_path().with_name("matches-notes.txt"), "mine")
    assert run_json("cache")["bytes"] == store_path().stat().st_size + 4
    assert run("cache", "--clear").stdout.startswith("Cleared ")
    assert list(notes.parent.iterdir()) == [notes]
    assert "is empty" in run("cache").stdout
