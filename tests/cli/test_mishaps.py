"""Each of these ends in a clear message or a recovery, and leaves nothing half-written."""

import os
import resource
import signal
from pathlib import Path

import psutil
import pytest

from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import choose_method
from tests.helpers import SAMPLES, SHORT_MATCH, finished, start, wait_until, write


def test_ctrl_c(tmp_path):
    choose_method(None, Level.QUICK).prepare()  # or a first run would say that it is compiling
    output = tmp_path / "out/review.html"
    process = start(
        *("analyze", SAMPLES / "event", "--jobs=2", "--output", output),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(
        lambda: any(sum(w.cpu_times()[:2]) > 1 for w in psutil.Process(process.pid).children(True))
    )
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does: the workers get it too
    assert finished(process) == (130, "", "error: interrupted\n")
    assert not output.exists()


def test_a_closed_pipe(tmp_path):
    for number in range(200):
        write(tmp_path / f"{number}.mat", (SAMPLES / "broken/illegal-play.mat").read_bytes())
    process = start("check", tmp_path, "--jobs=2")
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_under_standard_output():
    with Path("/dev/full").open("w") as full:
        code, _, said = finished(start("score", SHORT_MATCH, stdout=full))
    assert (code, said) == (2, "error: cannot write the output: No space left on device\n")


def test_a_disk_that_fills_up_leaves_the_old_file_whole(tmp_path):
    output = write(tmp_path / "report.json", "the old report")
    process = start(
        *("report", SAMPLES / "event", "--output", output, "--force"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    code, _, said = finished(process)
    assert (code, said.startswith(f"error: cannot write {output}")) == (2, True)
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "the old report")


def test_bad_files_get_one_message_each_and_the_batch_goes_on(run_json, tmp_path):
    write(tmp_path / "binary.mat", bytes(range(256)))
    write(tmp_path / "empty.mat", "")
    write(tmp_path / "good.mat", SHORT_MATCH.read_bytes())
    write(tmp_path / "letter.txt", "Dear all,\nthe club meets on Monday.\n")
    (tmp_path / "loop.mat").symlink_to("loop.mat")
    (tmp_path / "round").symlink_to(tmp_path)
    entries = run_json("check", tmp_path)["matches"]
    assert [(Path(e["path"]).stem, [d["code"] for d in e["diagnostics"]]) for e in entries] == [
        ("binary", ["unreadable-file"]),
        ("empty", ["unreadable-file"]),
        ("good", []),
        ("letter", ["not-a-match"]),
        ("loop", ["unreadable-file"]),
    ]


def test_a_file_that_may_not_be_read(run, monkeypatch):
    def refuse(*_):  # file modes do not bind root
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("bganalyze.formats.sources.open", refuse, raising=False)
    result = run("check", SHORT_MATCH)
    assert (result.exit_code, "cannot read this: permission denied" in result.stdout) == (1, True)


def test_a_fault_of_our_own_is_confined_to_its_file(run_json, monkeypatch):
    monkeypatch.setattr("bganalyze.formats.sgf.reader.read_sgf", lambda text: 1 / 0)
    entries = run_json("check", SAMPLES / "matches")["matches"]
    assert [entry["valid"] for entry in entries] == [True, False, True, True]
