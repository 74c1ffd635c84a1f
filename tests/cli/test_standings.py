import re
import shlex
import tomllib
from random import Random

import pytest
from rich.cells import cell_len

from tests.helpers import ROOT, SAMPLES, SHORT_MATCH, write
from tests.tournament import draws

OPEN = SAMPLES / "open"
SHEET, EVENT = ("--results", OPEN / "results.csv"), ("--event", OPEN / "event.toml")


def test_each_table_asked_for_is_shown_once_and_in_that_order(run):
    tables = "--table", "results", "--table", "Standings", "--table", "results"
    output = run("standings", SAMPLES / "event", *tables, "-f", "markdown").stdout
    assert re.findall(r"^## (\w+)", output, re.MULTILINE) == ["Results", "Standings"]


def test_two_tables_are_refused_as_csv(run):
    result = run("standings", SHORT_MATCH, "--table", "results", "--table", "progress", "-f", "csv")
    assert result.exit_code == 2
    assert "CSV holds one table" in result.stderr


@pytest.mark.parametrize("table", ["crosstable", "progress", "discrepancies"])
def test_a_table_with_nothing_in_it_can_be_asked_for(run, table):
    assert run("standings", SAMPLES / "matches", "--table", table, "-f", "csv").exit_code == 0


def test_a_sheet_alone_gives_each_stage_and_its_winner(run_json):
    event = run_json("standings", *SHEET)
    assert [(s["name"], s["format"], s["standings"][0]["player"]) for s in event["stages"]] == [
        ("Group A", "round-robin", "Amber"),
        ("Group B", "round-robin", "Cobalt"),
        ("Group C", "round-robin", "Indigo"),
        ("Main", "knockout", "Cobalt"),
        ("Consolation", "knockout", "Jade"),
    ]
    assert [row["rank"] for row in event["standings"]] == [1, 2, 3, 3, 5, 5, *[7] * 6]
    assert event["discrepancies"] == []


def test_a_folder_with_no_logs_yet_is_as_good_as_none(run, tmp_path):
    assert run("standings", tmp_path, *SHEET).exit_code == 0
    assert run("standings", tmp_path).exit_code == 2
    assert run("standings", tmp_path / "missing", *SHEET).exit_code != 0


def test_with_nothing_to_score_it_says_what_to_give(run):
    assert "--results" in run("standings").stderr


def test_the_manuals_walk_ends_with_no_discrepancy(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    manual = (ROOT / "docs/directors.md").read_text(encoding="utf-8")
    commands = re.findall(r"^bganalyze (.*)", manual, re.MULTILINE)
    results = [run(*shlex.split(command)) for command in commands]
    assert [result.exit_code for result in results] == [0, 1, 0]
    assert results[1].stdout[results[1].stdout.index("\n[aliases]") :] in manual


def test_the_block_of_aliases_can_be_pasted(run, run_json, tmp_path):
    output = run("standings", OPEN, *SHEET).stdout
    block = output[output.index("\n[aliases]") :]
    assert tomllib.loads(block)["aliases"]["Cobalt"] == ["blitz99"]
    aliases = write(tmp_path / "names.toml", block)
    assert run_json("standings", OPEN, *SHEET, "--aliases", aliases)["alias_suggestions"] == []


def test_a_file_of_aliases_joins_the_event_files(run, run_json, tmp_path):
    more = write(tmp_path / "more.toml", '[aliases]\nViolet = ["Mauve"]')
    players = run_json("standings", OPEN, *EVENT, "--aliases", more)["standings"]
    assert {row["player"] for row in players} == {"Amber", "Violet", "Cobalt", "Indigo"}
    clash = write(tmp_path / "clash.toml", '[aliases]\nTeal = ["blitz99"]')
    assert "gives it to Cobalt" in run("standings", OPEN, *EVENT, "--aliases", clash).stderr


def test_table_filters_json(run_json):
    event = run_json("standings", *SHEET, "--table", "places")
    assert event.keys() == {"schema", "reading", "places", "alias_suggestions", "notes", "analysis"}
    assert (event["places"][-1]["stage"], len(event["places"])) == ("Consolation", 24)


@pytest.mark.parametrize("extension", ["html", "xlsx", "md", "csv", "txt"])
def test_a_staged_event_is_saved_in_each_format(run, tmp_path, extension):
    saved = tmp_path / f"open.{extension}"
    assert run("standings", OPEN, *SHEET, *EVENT, "-o", saved).exit_code == 0
    assert extension == "xlsx" or "Cobalt" in saved.read_text(encoding="utf-8-sig")


def test_the_bracket_in_the_terminal(run, tmp_path):
    sheet = write(tmp_path / "a.csv", "Round,Winner,Loser,Score\nF,Ann,Bob,5-4\nSF,Bob,Cy,5-0\n")
    assert (
        """
  SF        F
            Ann ─ 5 ┐
                    ├ Ann
  Bob ─ 5 ┐         │
          ├ Bob ─ 4 ┘
  Cy ── 0 ┘
"""
        in run("standings", "--results", sheet).stdout
    )


@pytest.mark.parametrize("count", [4, 24, 128])
@pytest.mark.parametrize("name", ["P", "山田太郎" * 5, "<b>Maximilian von Hohenzollern"])
def test_a_bracket_shows_every_match_within_80_columns(run, tmp_path, count, name):
    rows = draws.knockout(count, Random(0), lambda number, left: f"Last {left}").rows
    renamed = [[cell.replace("Player ", name) for cell in row] for row in rows]
    sheet = write(tmp_path / "a.csv", draws.sheet_of(renamed))
    lines = run("standings", "--results", sheet, "--table", "stages").stdout.splitlines()
    drawn = [line for line in lines if set(line) & set("┐├┘")]
    assert "".join(drawn).count("├") == count - 1
    assert max(map(cell_len, drawn)) <= 80
    run("standings", "--results", sheet, "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.split('"bracket sheet"')[0].count('<div class="tie-match') == count - 1
    assert "<b>Max" not in page


def test_the_leaderboard_is_by_person_and_agrees_with_a_report(run_json):
    quick = "--level", "quick", "--jobs", 1
    board = run_json("standings", OPEN, *SHEET, *EVENT, "--min-matches", 2, *quick)["leaderboard"]
    ratings = run_json("report", OPEN, "--analyze", *quick)["tables"]["ratings"]
    [ours] = [row for row in board if row["player"] == "Cobalt"]
    [theirs] = [row for row in ratings if row["player"] == "blitz99"]
    figures = "pr", "pr_low", "pr_high", "decisions"
    assert [ours[name] for name in figures] == pytest.approx([theirs[name] for name in figures])
    assert [(row["rank"], row["matches"]) for row in board] == [
        (1, 2),
        (2, 2),
        (None, 1),
        (None, 1),
    ]


def test_a_sheet_given_as_a_log_is_pointed_to_its_option(run):
    assert "put --results before it" in run("standings", SHEET[1]).stderr


def test_the_terminal_leads_with_how_the_sheet_was_read_and_who_won(run):
    lines = run("standings", *SHEET).stdout.splitlines()
    reading = "A knockout of 6 players to 3 points, after 3 groups, with a consolation."
    assert lines[1:3] == [reading, "Winner: Cobalt."]
    assert lines[-1].startswith("--table NAME gives more: standings, stages")
    assert len(lines) < 60


def test_a_question_shows_no_places_and_its_answer_can_be_pasted_anywhere_above(run, tmp_path):
    sheet = write(tmp_path / "a.csv", "Round,Player 1,Player 2,Score\nFinal,Ann,Bob,w/o\n")
    asked = run("standings", "--results", sheet)
    assert (asked.exit_code, asked.stdout) == (2, "")
    assert "row 2: Ann v Bob" in asked.stderr
    [line] = [line for line in asked.stderr.splitlines() if "Bob won" in line]
    event = write(tmp_path / "e.toml", f'{line}\naliases.Ann = ["A"]\n[aliases]\nBob = ["B"]\n')
    assert "Winner: Bob." in run("standings", "--results", sheet, "--event", event).stdout


def test_init_writes_an_event_file_that_changes_no_place(run, run_json, tmp_path):
    event = tmp_path / "event.toml"
    assert run("standings", OPEN / "logs", *SHEET, "--init", "-o", event).exit_code == 0
    terms = tomllib.loads(event.read_text())
    assert terms["stages"]["Main"] == {"format": "knockout", "main": True, "length": 3}
    assert terms["aliases"]["Cobalt"] == ["blitz99"]
    before, after = (run_json("standings", *SHEET, *more) for more in ((), ("--event", event)))
    assert after["standings"] == before["standings"]
    assert "already exists" in run("standings", *SHEET, "--init", "--event", event).stderr


def test_init_leaves_the_questions_as_comments_to_mend(run, tmp_path):
    sheet = write(tmp_path / "a.csv", "Round,Player 1,Player 2,Score\nFinal,Ann,Bob,w/o\n")
    assert "1 open question" in run("standings", "--results", sheet, "--init").stdout
    event = tmp_path / "event.toml"
    event.write_text(re.sub(r"# (.*Ann won)", r"\1", event.read_text()))
    assert "Winner: Ann." in run("standings", "--results", sheet, "--event", event).stdout


def test_a_rating_list_starts_from_last_seasons(run, run_json, tmp_path):
    def season(name, rows):
        return "--results", write(tmp_path / name, f"Winner,Loser,Length\n{rows}")

    first, second = "Ann,Bob,7\nCy,Ann,5\n", "Bob,Ann,7\n"
    listed = tmp_path / "list.csv"
    run("standings", *season("1.csv", first), "--fibs", "--table", "ratings", "-o", listed)
    carried = run_json("standings", *season("2.csv", second), "--ratings", listed)["ratings"]
    whole = run_json("standings", *season("3.csv", first + second), "--fibs")["ratings"]
    assert [(r["player"], r["experience"]) for r in carried] == [
        ("Cy", 5),
        ("Bob", 14),
        ("Ann", 19),
    ]
    assert [r["fibs"] for r in carried] == pytest.approx([r["fibs"] for r in whole], abs=0.02)
