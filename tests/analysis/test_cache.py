import sqlite3
from contextlib import closing

import pytest

from bganalyze.engines.cache import Cache, default_path
from tests.helpers import SAMPLES, SHORT_MATCH, finished, needs_sage, start, wait_until, write

ANSWERS = {b"new": {b"question": b"answer"}}


def sql(*statements):
    default_path().parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(default_path())) as connection, connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def use_cache():
    """What a cache gives back of what it was just given, and its warnings."""
    warnings = []
    with closing(Cache(default_path(), warnings.append)) as cache:
        cache.put(ANSWERS)
        return cache.get([b"new", b"old"]), warnings


def test_a_cache_of_whole_turns_opens_and_keeps_its_rows():
    sql(
        "PRAGMA user_version = 1",
        "CREATE TABLE evaluations (key BLOB PRIMARY KEY, value TEXT)",
        "INSERT INTO evaluations VALUES (CAST('old' AS BLOB), '[null,null,-0.25]')",
    )
    assert use_cache() == (ANSWERS, [])
    assert sql("SELECT value FROM evaluations") == [("[null,null,-0.25]",)]


def test_a_cache_from_a_newer_release_is_left_alone():
    sql("PRAGMA user_version = 99")
    found, [warning] = use_cache()
    assert found == {}
    assert "newer release" in warning
    assert sql("PRAGMA user_version") == [(99,)]


def test_a_corrupt_cache_is_set_aside_and_begun_again():
    write(default_path(), b"not a database" * 100)
    found, [warning] = use_cache()
    assert found == ANSWERS
    assert "damaged" in warning
    assert default_path().with_suffix(".damaged").read_bytes().startswith(b"not a database")


@needs_sage
@pytest.mark.parametrize("damage", ["x'0102'", "NULL", "'text'"])
def test_a_damaged_row_is_a_miss(run, damage):
    first = run("analyze", SHORT_MATCH, "--level=quick", "--jobs=1")
    sql(f"UPDATE answers SET answer = {damage}")
    assert run("analyze", SHORT_MATCH, "--level=quick", "--jobs=1").stdout == first.stdout


def test_any_flipped_bit_of_an_answer_is_noticed():
    use_cache()
    [(entry,)] = sql("SELECT answer FROM answers")
    for bit in range(8 * len(entry)):
        flipped = (int.from_bytes(entry) ^ 1 << bit).to_bytes(len(entry))
        sql(f"UPDATE answers SET answer = x'{flipped.hex()}'")
        with closing(Cache(default_path(), pytest.fail)) as cache:
            assert cache.get([b"new"]) == {}


def test_a_read_only_cache_is_still_read(monkeypatch):
    use_cache()
    connect = sqlite3.connect  # file modes do not bind root, so open it as they would leave it
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **_: connect(f"{path.as_uri()}?mode=ro", uri=True)
    )
    found, [warning] = use_cache()
    assert found == ANSWERS
    assert "cannot write" in warning


@needs_sage
def test_an_analysis_goes_on_where_there_can_be_no_cache(run):
    write(default_path().parent, "a file where the folder should be")
    result = run("analyze", SHORT_MATCH, "--level=quick", "--jobs=1")
    assert result.exit_code == 0
    assert "going on without it" in result.stderr


@needs_sage
def test_a_second_run_asks_the_engine_nothing_unless_the_level_differs(run, monkeypatch):
    first = run("analyze", SHORT_MATCH, "--level=quick", "--jobs=1")
    monkeypatch.setattr("bganalyze.app.reviews.load_engine", lambda name: 1 / 0)
    assert run("analyze", SHORT_MATCH, "--level=quick", "--jobs=1").stdout == first.stdout
    deep = run("analyze", SHORT_MATCH, "--level=deep", "--jobs=1")
    assert deep.exit_code == 1
    assert "the engine failed" in deep.stdout


@needs_sage
def test_two_runs_at_once_share_the_cache():
    runs = [start("analyze", SHORT_MATCH, "--level=quick", "--jobs=1") for _ in range(2)]
    first, second = map(finished, runs)
    code, _, warnings = first
    assert code == 0
    assert warnings == ""
    assert second == first


@needs_sage
def test_a_killed_run_keeps_the_work_that_it_had_done():
    use_cache()
    process = start("analyze", SAMPLES / "event", "--jobs=1")
    try:
        wait_until(lambda: sql("SELECT count(*) FROM answers") > [(1,)])
    finally:
        process.kill()
    assert finished(process)[0] != 0
    assert sql("PRAGMA integrity_check") == [("ok",)]
    assert sql("SELECT count(*) FROM answers") > [(10,)]
