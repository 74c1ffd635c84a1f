"""No output takes the place of a different input, with or without --force."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.helpers import (
    SAMPLES,
    SHORT_MATCH,
    finished,
    match_of,
    moves_and_score,
    start,
    write,
)

LOG, OTHER_LOG = SHORT_MATCH.read_bytes(), (SAMPLES / "matches/money.mat").read_bytes()
STORED = ("--engine", "stored")


@pytest.fixture(autouse=True)
def _in_a_folder_with_one_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("club/final.txt"), LOG)


def assert_refused(run, victim, *command):
    before = Path(victim).read_bytes()
    result = run(*command)
    assert Path(victim).read_bytes() == before
    assert result.exit_code == 2
    assert "which this command reads" in result.stderr


@pytest.mark.parametrize("force", [(), ("--force",)])
@pytest.mark.parametrize("command", ["report", "analyze", "standings", "show"])
def test_the_match_being_read_is_not_replaced(run, command, force):
    assert_refused(run, "club/final.txt", command, "club/final.txt", "-o", "club/final.txt", *force)


@pytest.mark.parametrize(
    "spelling",
    ["club/final.txt", "club/../club/final.txt", "missing/../club/final.txt", "soft.txt",
     "hard.txt", "shortcut/final.txt"],
)  # fmt: skip
def test_a_log_in_a_folder_is_not_replaced_under_any_spelling(run, spelling):
    Path("soft.txt").symlink_to("club/final.txt")
    Path("hard.txt").hardlink_to("club/final.txt")
    Path("shortcut").symlink_to("club")
    assert_refused(run, "club/final.txt", "report", "club", "-o", spelling, "--force")


def test_letter_case_makes_no_difference_on_a_case_blind_disk(run):
    if not Path("club/FINAL.txt").exists():  # two names for one file, as such a disk has
        Path("club/FINAL.txt").hardlink_to("club/final.txt")
    assert_refused(
        run, "club/final.txt", "show", "club/final.txt", "-o", "club/FINAL.txt", "--force"
    )


def test_the_file_on_standard_input_is_not_replaced():
    with Path("club/final.txt").open() as log:
        finished(start("report", "-", "-o", "club/final.txt", "--force", stdin=log))
    assert Path("club/final.txt").read_bytes() == LOG


def test_a_path_through_a_missing_folder_still_needs_force(run):
    notes = write(Path("notes.md"), "mine")
    run("report", "club", "-o", "missing/../notes.md")
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("option", "sample", "name"),
    [("--results", "results.csv", "results.csv"), ("--event", "event.toml", "event.txt")],
)
def test_the_sheet_and_the_event_file_are_not_replaced(run, option, sample, name):
    shutil.copy(SAMPLES / "event" / sample, name)
    assert_refused(run, name, "standings", "club", option, name, "-o", name, "--force")


@pytest.mark.parametrize("content", [b"Ann 31 8/5 6/5, Bob 64 run\n", b"Match report\n" + LOG])
def test_a_file_that_is_no_report_of_ours_is_not_replaced(run, content):
    write(Path("club/other.txt"), content)
    assert_refused(run, "club/other.txt", "report", "club", "-o", "club/other.txt", "--force")


@pytest.mark.parametrize(
    "command",
    [
        ("report",),
        ("report", "--player", "Cobalt", "--table", "games"),
        ("standings",),
        ("analyze", *STORED),
        ("analyze", "--level", "quick", "--jobs", 1),
    ],
)
def test_a_rerun_replaces_its_own_report_and_does_not_read_it(run, command):
    write(Path("club/rated.sgf"), (SAMPLES / "matches/amber-indigo.sgf").read_bytes())
    report = Path("club/report.txt")
    run(*command, "club", "-o", report)
    first = report.read_text()
    write(report, first + "stale\n")
    run(*command, "club", "-o", report, "--force")
    assert report.read_text() == first


def test_a_rerun_still_needs_force(run):
    run("report", "club", "-o", "club/report.txt")
    assert "already exists" in run("report", "club", "-o", "club/report.txt").stderr


@pytest.mark.parametrize("out", ["in", "in/day1/..", "missing/../in", "shortcut"])
@pytest.mark.parametrize("force", [(), ("--force",)])
def test_converting_a_folder_into_itself_keeps_both_finals(run, out, force):
    write(Path("in/day1/final.mat"), OTHER_LOG)
    write(Path("in/final.mat"), LOG)
    Path("shortcut").symlink_to("in")
    run("convert", "in", "--to", "mat", "--out", out, *force)
    assert moves_and_score(match_of(Path("in/final.mat"))) == moves_and_score(match_of(LOG))
    assert moves_and_score(match_of(Path("in/final-2.mat"))) == moves_and_score(match_of(OTHER_LOG))


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", ["final.mat", "final-2.mat"])
def test_convert_does_not_write_through_a_link_to_another_input(run, link, name):
    victim = write(Path("in/money.mat"), OTHER_LOG).absolute()
    write(Path("in/final.mat"), LOG)
    Path("out").mkdir()
    link(victim, f"out/{name}")
    run("convert", "in", "club", "--to", "mat", "--out", "out", "--force")
    assert Path("out", name).read_bytes() == OTHER_LOG


def test_convert_does_not_replace_an_input_that_it_refuses(run):
    broken = write(Path("club/final.mat"), "half a transcript")
    run("convert", "club", "--to", "mat", "--out", "club", "--force")
    assert broken.read_text() == "half a transcript"


def test_a_backup_does_not_replace_another_input(run):
    original = (SAMPLES / "broken/wrong-points.mat").read_bytes()
    write(Path("a.mat"), original)
    write(Path("a.mat.bak"), LOG)
    run("fix", "a.mat", "a.mat.bak", "--apply", 1, "--no-engine")
    assert Path("a.mat.bak").read_bytes() == LOG
    assert Path("a.mat.1.bak").read_bytes() == original


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("mistyped", ["clbu", "club/final.txt/x", "logs.zip/day2", "broken", ""])
@pytest.mark.parametrize(
    "command",
    ["check", "score", "fix", "convert --to sgf --out new", "report --site site",
     "standings --site site", "analyze -o new.md", "find -o new.md"],
)  # fmt: skip
def test_a_path_that_does_not_exist_ends_the_run_before_anything_is_written(run, command, mistyped):
    with ZipFile("logs.zip", "w") as archive:
        archive.writestr("day1/a.mat", OTHER_LOG)
    Path("broken").symlink_to("nowhere")
    before = files_in(".")
    result = run(*command.split(), "club", mistyped)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr == f"error: there is no file or folder {mistyped}\n"
    assert files_in(".") == before


@pytest.mark.parametrize("mistyped", ["clbu", "letter.txt"])
@pytest.mark.parametrize("command", ["report", "standings"])
def test_a_mistyped_input_does_not_empty_a_site(run, command, mistyped):
    write(Path("letter.txt"), "Dear all")
    run(command, "club", "--site", "site")
    before = files_in("site")
    assert run(command, mistyped, "--site", "site").exit_code == 2
    assert files_in("site") == before


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize("name", ["index.html", ".bganalyze-site", "players"])
def test_a_site_is_never_written_through_a_link(run, name, is_new):
    run("report", "club", "--site", "site")
    Path("private").mkdir()
    Path("site", name).rename(Path("private", name))
    if is_new:
        shutil.rmtree("site")
        Path("site").mkdir()
    Path("site", name).symlink_to(Path("private", name).absolute())
    before = files_in("private")
    write(Path("club/final.txt"), OTHER_LOG)
    run("report", "club", "--site", "site", "--force")
    assert files_in("private") == before


def test_clearing_the_cache_removes_only_what_the_cache_wrote(run, monkeypatch):
    monkeypatch.setenv("BGANALYZE_CACHE_DIR", "club")
    for name in ("analysis.sqlite3", "matches-2024.sqlite3"):
        with closing(sqlite3.connect(Path("club", name))) as database:
            database.execute("CREATE TABLE members (name TEXT)")
    write(Path("club/matches-7.damaged"), "my notes")
    before = files_in("club")
    run("report", "club", "--analyze", *STORED)
    run("cache", "--clear")
    assert files_in("club") == before
