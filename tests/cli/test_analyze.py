import os
import re

import pytest

from tests import corpus
from tests.helpers import SAMPLES, SHORT_MATCH, finished, game, start, transcript, write

MATCH = SAMPLES / "matches/cobalt-indigo.mat"
QUICK = ("--level", "quick", "--jobs", 1)


def test_top_holds_for_each_match_in_a_table_too(run, tmp_path):
    both = write(tmp_path / "a.mat", MATCH.read_text() + SHORT_MATCH.read_text())
    assert len(run("analyze", both, *QUICK, "--top", 1, "-f", "csv").stdout.splitlines()) == 3


def test_an_unknown_player_is_refused_before_any_work(run):
    result = run("analyze", MATCH, "--player", "Cobolt")
    assert (result.exit_code, 'did you mean "Cobalt"' in result.stderr) == (2, True)


def test_two_games_with_one_number_keep_their_own_luck(run_json, tmp_path):
    renumbered = write(tmp_path / "a.mat", MATCH.read_text().replace("Game 2", "Game 1"))
    reports = (run_json("report", path, "--analyze", *QUICK) for path in (MATCH, renumbered))
    true, read = ([row["luck"] for row in each["tables"]["decisions"]] for each in reports)
    assert read == true


def test_a_pipe_is_read_once_for_both_the_check_and_the_analysis():
    source, sink = os.pipe()
    os.write(sink, SHORT_MATCH.read_bytes())
    os.close(sink)
    arguments = f"/dev/fd/{source}", "--analyze", *QUICK, "--table", "ratings"
    _, output, _ = finished(start("report", *arguments, pass_fds=[source]))
    os.close(source)
    assert "Cobalt" in output


@corpus.needs_corpus
def test_of_two_copies_the_one_with_analysis_is_rated(run_json):
    copies = (corpus.FOLDER / f"paired/3wnk.{suffix}" for suffix in ("mat", "xg"))
    tables = run_json("report", *copies, "--analyze", "--engine", "stored")["tables"]
    assert (len(tables["duplicates"]), len(tables["ratings"])) == (1, 2)


def test_aliases_give_a_player_one_name(run_json, tmp_path):
    (aliases := tmp_path / "aliases.toml").write_text('[aliases]\n"Ann Lee" = ["ann"]\n')
    (path := tmp_path / "a.mat").write_text(transcript(game("  1) 31: 24/21 6/5\n")))
    options = "--level=quick", "--aliases", aliases, "--player", "ann lee"
    [entry] = run_json("analyze", path, *options)["matches"]
    assert [mistake["player"] for mistake in entry["mistakes"]] == ["Ann Lee"]


def test_the_list_of_cube_decisions_has_the_figures_of_each_ones_own_table(run, tmp_path):
    rows = "31: 8/5 6/5 | Doubles => 2\nDrops | Wins 1 point"
    for length in range(3, 12):
        write(tmp_path / f"{length}.mat", transcript(game(rows), length=length))
    text = run("analyze", *tmp_path.glob("*.mat"), *QUICK).stdout
    listed = re.findall(r"(?m)^ +\d+ +\d+ .*? (-?\d\.\d{3}) +(-?\d\.\d{3}) ", text)
    own = re.findall(r"no double +(-?\d\.\d{3}).*\n.*double/take +(-?\d\.\d{3})", text)
    assert set() < set(own) <= set(listed)


def test_the_list_of_cube_decisions_says_when_a_figure_follows_a_beaver(run, tmp_path):
    rows = "31: 8/5 6/5 | Doubles => 2\nDrops | Wins 1 point"
    path = write(tmp_path / "a.mat", transcript(game(rows), length=0))
    assert "after the beaver" in run("analyze", path, *QUICK, "--beavers").stdout
    assert "after the beaver" not in run("analyze", path, *QUICK, "--no-beavers").stdout


@pytest.mark.parametrize("name", ["a.html", "a.txt", "a.csv"])
def test_a_saved_review_warns_of_an_invalid_record(run, tmp_path, name):
    result = run(
        "analyze", MATCH, SAMPLES / "broken/illegal-play.mat", *QUICK, "-o", tmp_path / name
    )
    [warning] = [line for line in result.stderr.splitlines() if line.startswith("warning")]
    assert "illegal-play.mat is invalid" in warning
    assert "line 5: 42 cannot play 8/5" in warning
