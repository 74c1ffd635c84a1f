"""By default a report gives the answer, and one line on how to get the rest."""

import re
from datetime import date, timedelta

import pytest

from bganalyze.render.terminal import Styler
from tests.helpers import SAMPLES, write
from tests.reports.archives import STORED, played

ANALYSED = SAMPLES / "matches/amber-indigo.sgf"


@pytest.fixture
def season(tmp_path, monkeypatch):
    """Amber's matches against 30 guests, which are three games over and over."""
    monkeypatch.setattr("bganalyze.reports.scope.find_copies", lambda _: {})
    for number in range(30):
        day = date(2026, 1, 1) + timedelta(number) if number else "one day"
        write(tmp_path / f"m/{number}.sgf", played(number % 3, day, Indigo=f"Guest {number}"))
    return "report", tmp_path / "m", SAMPLES / "broken", "--analyze", *STORED


@pytest.mark.parametrize("columns", [80, 1000])
def test_a_rated_report_has_at_most_60_lines(run, season, monkeypatch, columns):
    monkeypatch.setattr("bganalyze.cli.options.styler_for", lambda _: Styler(False, columns))
    assert len(run(*season, "--min-loss=0.01").stdout.splitlines()) <= 60


def test_it_says_who_played_how_well_what_cost_most_and_which_files_are_at_fault(
    run, run_json, season
):
    text, tables = run(*season).stdout, run_json(*season)["tables"]
    [amber] = (row for row in tables["ratings"] if row["player"] == "Amber")
    worst, faulty = tables["mistakes"][0], tables["faults-by-file"][0]
    assert re.search(rf"(?m)^Amber +{amber['pr']:.2f} ", text)
    assert "Amber shows no clear change in form." in text
    assert f"{worst['loss']:.3f}  {worst['player']} chose" in text
    assert faulty["path"] in text
    assert set(re.findall(r"[a-z-]+", text.splitlines()[-1])) > set(tables)


def test_one_match_is_not_told_that_it_is_too_few(run):
    assert "too" not in run("report", ANALYSED, "--analyze", *STORED).stdout.split()


def test_a_leaks_table_with_too_few_matches_says_so(run):
    text = run("report", ANALYSED, "--analyze", *STORED, "--table=leaks").stdout
    assert "Nobody has enough rated matches" in text


def test_luck_is_one_figure_wherever_a_person_reads_it(run, run_json):
    command = "report", ANALYSED, "--analyze", *STORED
    [luck] = (row for row in run_json(*command)["tables"]["luck"] if row["player"] == "Amber")
    figure = f"{luck['net_luck']:+.2f}"
    for table in (), ["--table=ratings"], ["--table=match-ratings"], ["--table=luck"]:
        text = run(*command, "--player=Amber", *table, "--format=markdown").stdout
        assert re.findall(r"(?m)^\| .*Amber \|.* ([+-]\d\.\d\d) \|", text) == [figure]
        assert "| matches |" in text.partition("---")[2]
    assert re.search(rf"Luck, in matches .*\{figure}", run("analyze", ANALYSED, *STORED).stdout)


def test_a_money_session_is_not_called_a_match_of_length_0(run):
    text = run("report", SAMPLES / "matches/money.mat", "--table=matches", "-f", "markdown").stdout
    assert "| Amber | money |" in text


def test_gammons_lost_stand_beside_gammons_won(run):
    assert re.search("wins +gammons won +gammons lost", run("analyze", ANALYSED, *STORED).stdout)
