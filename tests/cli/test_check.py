import csv
import io
import subprocess
import sys

import pytest

from tests.helpers import SAMPLES, SHORT_MATCH, write

BROKEN = SAMPLES / "broken"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["check", SHORT_MATCH], 0),
        (["check", BROKEN / "illegal-play.mat"], 1),
        (["check", BROKEN / "illegal-play.mat", "--ignore", "illegal-play"], 0),
        (["check", BROKEN / "false-hit.mat"], 0),
        (["check", BROKEN / "false-hit.mat", "--strict"], 1),
        (["check", "no-such-file.mat"], 2),
        (["check", SHORT_MATCH, "--ignore", "no-such-code"], 2),
        (["check", SHORT_MATCH, "--encoding", "no-such-encoding"], 2),
        (["score", SHORT_MATCH], 0),
        (["score", BROKEN / "wrong-points.mat"], 1),
        (["report", BROKEN], 0),
        (["report", BROKEN, "--table", "no-such-table"], 2),
        (["standings", SAMPLES / "event"], 0),
        (["standings", SAMPLES / "event", "--results", SAMPLES / "event/results.csv"], 1),
        (["standings", SAMPLES / "event", "--results", "no-such-sheet.csv"], 2),
        (["show", "XGID=nonsense"], 2),
        (["show", SHORT_MATCH, "--game", 9], 2),
        (["--version"], 0),
    ],
)
def test_exit_codes(run, arguments, code):
    assert run(*arguments).exit_code == code


def test_an_illegal_play_is_marked_in_its_line_and_drawn(run, monkeypatch):
    monkeypatch.chdir(BROKEN)
    lines = run("check", "illegal-play.mat").stdout.splitlines()
    assert lines[0] == "illegal-play.mat:5:34: error[illegal-play] 42 cannot play 8/5: it needs a 3"
    assert lines[1][lines[2].index("^") :] == "42: 8/5 6/4"
    assert any("Bob to play 42" in line for line in lines)
    assert lines[-2].startswith("Checked 1 match in 1 file: 0 valid, 1 invalid.")


def test_the_json_keys_that_are_promised(run_json):
    output = run_json("check", BROKEN / "wrong-points.mat")
    [entry] = output["matches"]
    assert output["schema"] == 1
    assert entry.keys() >= {"path", "valid", "players", "length", "score", "winner"}
    assert entry["games"][0].keys() >= {"number", "winner", "points", "cube", "ending", "crawford"}
    assert entry["diagnostics"][0].keys() >= {"code", "severity", "line", "column", "message"}


def test_csv_and_concise_have_a_line_for_each_finding(run):
    rows = list(csv.DictReader(io.StringIO(run("check", BROKEN, "-f", "csv").stdout)))
    lines = run("check", BROKEN, "-f", "concise").stdout.splitlines()[:-2]
    assert [f"[{row['code']}]" in line for row, line in zip(rows, lines, strict=True)] == [
        True
    ] * len(rows)


def test_standard_input(run):
    assert "won by Cobalt; valid" in run("score", "-", input=SHORT_MATCH.read_bytes()).stdout


def test_the_scoresheet_shows_where_the_file_differs(run):
    assert "the file says 2 points" in run("score", BROKEN / "wrong-points.mat").stdout


def test_workers_give_the_same_output_in_the_same_order(run):
    assert run("check", SAMPLES, "--jobs=2").stdout == run("check", SAMPLES, "--jobs=1").stdout


def test_check_loads_neither_pandas_nor_the_engine():
    command = [sys.executable, "-X", "importtime", "-m", "bganalyze", "check", SHORT_MATCH]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert loaded & {"lark", "pandas", "numpy", "bgbot_cpp"} == {"lark"}


def test_an_output_file_is_replaced_only_when_asked(run, tmp_path):
    output = write(tmp_path / "report.md", "mine")
    assert (run("report", SHORT_MATCH, "-o", output).exit_code, output.read_text()) == (2, "mine")
    assert run("report", SHORT_MATCH, "-o", output, "--force").exit_code == 0
    assert output.read_text().startswith("# Match report")


def test_the_shell_completes_a_command(run, monkeypatch):
    words = {"COMP_WORDS": "bganalyze sta", "COMP_CWORD": "1"}
    for name, value in (words | {"_BGANALYZE_COMPLETE": "complete_bash"}).items():
        monkeypatch.setenv(name, value)
    assert run().stdout.split() == ["standings"]


def test_ignoring_its_code_does_not_make_an_unreadable_file_valid(run_json):
    arguments = SAMPLES / "broken/not-a-match.txt", "--ignore", "not-a-match"
    assert not run_json("check", *arguments)["matches"][0]["valid"]


@pytest.mark.parametrize("command", [["check"], ["convert", "--to=mat"]])
def test_fix_is_not_advised_for_notes_which_it_does_not_edit(run, command):
    result = run(*command, "-", "--shorthand", input="3 point match\n31 8/5 6/5\n42 8/5 6/4\n")
    assert "cannot play" in result.output
    assert "fix" not in result.output
