"""What is made to be shared names no folder, and quotes no jotting from a results sheet."""

import re
import shutil
import tempfile
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import pytest

from tests.helpers import SAMPLES, write

MARK = "xyzzy"
FOLDER = Path(f"{MARK} home/{MARK}-club")
RATED = ("--engine", "stored", "--min-loss", 0, "--aliases", FOLDER / "names.toml")
SHEET = ("--results", FOLDER / "event/results.csv")
DOCUMENTS = "html", "xlsx", "md"
COMMANDS = {
    "report": (("report", FOLDER), (*DOCUMENTS, "site")),
    "rated report": (("report", FOLDER, "--analyze", *RATED), (*DOCUMENTS, "site")),
    "analyze": (("analyze", FOLDER, *RATED), DOCUMENTS),
    "find": (("find", FOLDER, *RATED), (*DOCUMENTS, "apkg")),
    "standings": (("standings", FOLDER / "event", *SHEET), (*DOCUMENTS, "site")),
}


@pytest.fixture(autouse=True)
def _in_a_marked_folder(tmp_path, monkeypatch):
    """With a copy, faults, a file that is no match, a .zip and a date that cannot be read."""
    monkeypatch.chdir(tmp_path)
    event = shutil.copytree(SAMPLES / "event", FOLDER / "event")
    shutil.copy(event / "round1-cobalt-saffron.mat", event / "copy.mat")
    shutil.copy(SAMPLES / "broken/illegal-play.mat", event)
    write(event / "letter.txt", "Dear all")
    write(FOLDER / "names.toml", '[aliases]\nCobalt = ["Blue"]\n')
    money = (SAMPLES / "matches/money.mat").read_text()
    write(FOLDER / "undated.mat", '; [EventDate "one day"]\n' + re.sub(r".*Date.*\n", "", money))
    with ZipFile(FOLDER / "more.zip", "w") as archive:
        for rated in SAMPLES.glob("matches/*.sgf"):
            archive.write(rated, f"{MARK}/{rated.name}")
    with (event / "results.csv").open("a") as sheet:
        sheet.write(f"Teal owes {MARK} twenty euros\n")


def content_of(path):
    if path.is_dir():
        return b"".join(map(content_of, path.iterdir()))
    if not is_zipfile(path):
        return path.read_bytes()
    with ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize(
    ("name", "form"), [(name, form) for name, (_, forms) in COMMANDS.items() for form in forms]
)
def test_no_shareable_format_has_the_mark(run, name, form):
    output = Path(f"shared.{form}")
    options = ("--audit", "--site", output) if form == "site" else ("--output", output)
    run(*COMMANDS[name][0], *options, "--jobs", 1)
    content = content_of(output).lower()
    assert re.search(rb"\.(mat|sgf)", content)
    assert re.findall(rb".{0,60}%b.{0,60}" % MARK.encode(), content) == []


@pytest.mark.parametrize("name", COMMANDS)
def test_printed_markdown_has_no_folder_but_json_keeps_its_paths(run, name):
    command = *COMMANDS[name][0], "--jobs", 1
    assert MARK not in run(*command, "--format", "markdown").stdout
    assert f"{MARK}-club" in run(*command, "--format", "json").stdout


def test_the_director_still_sees_a_row_that_was_passed_over(run):
    assert f"owes {MARK}" in run(*COMMANDS["standings"][0]).stdout


def test_the_details_of_a_breakdown_are_not_shared(run, monkeypatch):
    def fail(*_):
        raise FileNotFoundError(f"/home/{MARK}/tables")

    monkeypatch.setattr("bganalyze.app.matches.read_records", fail)
    command = "report", FOLDER / "undated.mat", "--table", "diagnostics"
    assert MARK not in run(*command, "--format", "markdown").stdout
    assert f"/home/{MARK}/tables" in run(*command).stdout


def test_folders_still_divide_a_shared_event_into_stages(run):
    for log in SAMPLES.glob("event/round[12]*.mat"):
        stage = "main" if log.name.startswith("round1") else "consolation"
        write(Path(MARK, stage, log.name), log.read_bytes())
    run("standings", MARK, "--site", "site")
    assert "consolation" in Path("site/index.html").read_text().lower()


def test_a_stage_name_stays_text_in_a_markdown_heading(run):
    rows = "<b>x</b>,Ann,Bob\n<b>x</b>,Cy,Di\nPlate,Bob,Di\n"
    sheet = write(Path("stages.csv"), f"Stage,Winner,Loser\n{rows}")
    text = run("standings", "--results", sheet, "--format", "markdown").stdout
    assert "## &lt;b&gt;x" in text
    assert "<b>" not in text


def test_a_deck_leaves_no_temporary_file(run, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert run(*COMMANDS["find"][0], "--output", "deck.apkg").exit_code == 0
    assert list(scratch.iterdir()) == []
