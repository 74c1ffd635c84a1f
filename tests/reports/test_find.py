import csv
import io
import json
import shlex

import numpy as np
import pytest
from openpyxl import load_workbook

import bganalyze
from bganalyze import GameState
from bganalyze.reports.search import distances
from bganalyze.review.reasons import reasons_for
from tests.helpers import SAMPLES, game, transcript, write
from tests.reports.archives import STORED, fill, played


@pytest.fixture
def folder(tmp_path):
    return fill(tmp_path / "it's a $folder")


@pytest.fixture
def find(run_json, folder):
    """The rows without their reasons, which depend on how high in the list they are."""

    def find(*options):
        rows = run_json("find", folder, *STORED, *options)["decisions"]
        return [{key: row[key] for key in row if "reason" not in key} for row in rows]

    return find


def test_it_lists_the_rows_of_the_decisions_table_worst_first(find, run_json, folder):
    rows = run_json("report", folder, "--analyze", *STORED)["tables"]["decisions"]
    rows.sort(key=lambda row: -row["loss"])
    assert find("--min-loss=0") == rows
    assert find() == [row for row in rows if row["loss"] >= 0.02]
    assert find("--top=2") == rows[:2]


def test_a_rows_score_is_the_deciders(find):
    rows = find("--min-loss=0")
    for row in rows:
        state = GameState.from_id(row["xgid"])
        away = state.away[::-1] if row["kind"] == "answer" else state.away
        assert (row["away"], row["opponent_away"], row["cube"]) == (*away, state.cube.value)
    assert any(row["kind"] == "answer" and row["away"] != row["opponent_away"] for row in rows)


FILTERS = {
    "--player=OLIVE": lambda row: row["player"] == "Olive",
    "--opponent=Indigo": lambda row: row["opponent"] == "Indigo",
    "--player=Amber --opponent=Olive": lambda row: row["opponent"] == "Olive",
    "--kind=double --kind=Answer": lambda row: row["kind"] in ("double", "answer"),
    "--kind=Cube": lambda row: row["kind"] in ("double", "answer"),
    "--type=Holding_Game": lambda row: row["position_type"] == "holding-game",
    "--dice=13": lambda row: row["dice"] in ("13", "31"),
    "--cube=2": lambda row: row["cube"] == 2,
    "--score=2-away": lambda row: row["away"] == 2 < row["opponent_away"],
    "--last=1": lambda row: row["date"] == "2026-02-20",
    "--last=1 --player=Indigo": lambda row: row["player"] == "Indigo" and row["date"],
    "--last=1 --until=2026-01": lambda row: row["date"] == "2026-01-10",
    "--where=loss>0 --where=DICE=13": lambda row: row["loss"] and row["dice"] in ("13", "31"),
    "--since=2026-02": lambda row: row["date"] == "2026-02-20",
    "--until=10.01.2026": lambda row: row["date"] == "2026-01-10",
}


@pytest.mark.parametrize("options", FILTERS)
def test_a_filter(find, options):
    rows = find("--min-loss=0")
    wanted = list(filter(FILTERS[options], rows))
    assert 0 < len(wanted) < len(rows)
    assert find("--min-loss=0", *options.split()) == wanted


def test_the_filters_on_score_length_and_cube_error(find):
    rows = find("--min-loss=0")
    one = next(row for row in rows if row["away"] != row["opponent_away"])
    away, error = (
        (one["away"], one["opponent_away"]),
        next(filter(None, (r["cube_error"] for r in rows))),
    )
    at_score = [row for row in rows if (row["away"], row["opponent_away"]) == away]
    assert find("--min-loss=0", "--away={},{}".format(*away)) == at_score
    assert find("--min-loss=0", "--cube-error", error) == [
        r for r in rows if r["cube_error"] == error
    ]
    assert find("--min-loss=0", "--length", one["length"]) == rows
    assert find("--length", one["length"] + 1) == []


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--dice=71", "a roll such as 31"),
        ("--away=2", "such as 2,4"),
        ("--away=0,3", "neither can be 0"),
        ("--like=foo", "--like takes an XGID"),
        ("--type=b", "--type is one of opening, blitz"),
        ("--since=03/04/2026", "could be either of two"),
        ("--where=pip>3", 'try "pips"'),
        ("--cube=3", "1, 2, 4, 8"),
        ("--opponent=Olve", 'did you mean "Olive"'),
        ("--like=XGID=nonsense", "XGID"),
    ],
)
def test_a_bad_filter_is_explained(run, folder, option, message):
    result = run("find", folder, *STORED, option)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("option", ["--length=25", "--since=2030"])
def test_a_search_that_leaves_no_match_says_so(run, folder, option):
    last_line = run("find", folder, *STORED, option).stdout.splitlines()[-1]
    assert last_line == "No rated match passes these filters."


def test_top_0_gives_the_summary_alone(run, folder):
    text = run("find", folder, *STORED, "--top=0").stdout
    assert "Found" in text
    assert "None." not in text


def test_like_does_not_sum_up_decisions_that_are_nothing_like_it(run_json, find, folder):
    [finding] = run_json("find", folder, *STORED, "--like", find()[0]["xgid"])["findings"]
    assert "equity lost" not in finding


def test_a_search_by_date_says_what_has_none(run, folder):
    assert "leaves out 1 match with no date" in run("find", folder, *STORED, "--since=2026").stderr


@pytest.mark.parametrize("name", ["Amber Stone", "amber77"])
def test_a_player_is_found_under_any_alias(find, tmp_path, name):
    aliases = write(tmp_path / "names.toml", '[aliases]\n"Amber Stone" = ["Amber", "amber77"]')
    rows = find("--aliases", aliases, "--player", name)
    assert {row["player"] for row in rows} == {"Amber Stone"}
    assert len(rows) == len(find("--player=Amber", "--player=amber77"))


def test_like_finds_a_position_whichever_seat_has_it(find):
    row = next(row for row in find() if row["move"] > 10)
    state = GameState.from_id(row["xgid"])
    rows = find("--like", state._replace(seat=1 - state.seat).xgid)
    assert rows[0] == row | {"distance": 0}
    assert [each["distance"] for each in rows] == sorted(each["distance"] for each in rows)


def test_like_takes_a_place_and_sees_a_take_from_the_doublers_side(find):
    row = find("--kind=answer", "--min-loss=0")[0]
    [place] = shlex.split(row["place"])
    assert find("--like", place, "--kind=answer", "--min-loss=0")[0] == row | {"distance": 0}


def test_every_place_opens_its_decision(run, run_json, tmp_path):
    rows = "31: 8/5 6/5 | 42: 8/4 6/4\n65: 24/13 | Doubles => 2\nTakes | 21: 6/3\n | Wins 2 points"
    first = transcript(game(rows), length=5)
    path = write(
        tmp_path / "m/two matches.mat", f"{first}\n{first.replace('42: 8/4 6/4', '64: 8/2 6/2')}"
    )
    write(tmp_path / "m/a.json", run("convert", path, "--to=json").stdout)
    for file in path, tmp_path / "m/a.json":
        found = run_json("find", file, "--min-loss=0", "--level=quick", "--jobs=1")["decisions"]
        assert {row["kind"] for row in found} == {"checker", "double", "answer", "resignation"}
        assert len({row["place"] for row in found}) == len(found)
        for row in found:
            assert run_json("show", *shlex.split(row["place"]))["xgid"] == row["xgid"]


def test_the_lists_of_mistakes_give_their_reasons(run, run_json):
    path = SAMPLES / "matches/amber-indigo.sgf"
    [review] = bganalyze.analyze(bganalyze.read(path), engine="stored")
    reasons = list(map(reasons_for, review.mistakes))
    rows = run_json("find", path, *STORED)["decisions"]
    assert [(row["reason"], row["other_reasons"] or "") for row in rows] == [
        (first, " ".join(others)) for first, *others in reasons
    ]
    for command in ["find"], ["report", "--analyze"], ["report", "--analyze", "--table=mistakes"]:
        assert f"  {reasons[0][0]}\n" in run(*command, path, *STORED).stdout
    boards = run("find", path, *STORED, "--top=1", "--format=boards").stdout
    assert all(each in boards for each in (*reasons[0], rows[0]["place"]))


def test_a_report_of_a_period_counts_no_other_match(run, run_json, folder):
    write(folder / "copy.sgf", played(0, "2026-01-10"))
    command = "report", folder, "--analyze", *STORED
    alone = run_json("report", folder / "b.sgf", "--analyze", *STORED)["tables"]
    for option in "--last=1", "--since=2026-02":
        tables = run_json(*command, option)["tables"]
        for name in "matches", "players", "ratings", "mistakes", "duplicates":
            assert tables[name] == alone[name]
    text = run(*command, "--last=1", "--since=2026").stdout
    assert "the last 1 match from 2026-01-01.\nThat leaves out 1 match with no date." in text


def test_distance_is_the_pips_moved_and_more_for_a_point_made():
    start = GameState.from_id("XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10")
    after = [start.apply(start.parse(play)).seen_by(start.seat) for play in ("13/9", "8/5 6/5")]
    boards = np.frombuffer(b"".join(side for each in after for side in each), np.uint8)
    assert distances(boards, start.position).tolist() == [4, 8]


def test_every_format_holds_the_same_decisions(run, find, folder, tmp_path):
    xgids = [row["xgid"] for row in find("--top=8")]

    def output(*options):
        return run("find", folder, *STORED, "--top=8", *options).stdout

    assert output("-f", "xgid").split() == xgids
    assert [row["xgid"] for row in csv.DictReader(io.StringIO(output("-f", "csv")))] == xgids
    assert [word for word in output("-f", "boards").split() if word.startswith("XGID")] == xgids
    output("-o", tmp_path / "a.xlsx")
    header, *rows = load_workbook(tmp_path / "a.xlsx")["decisions"].values
    assert [row[header.index("xgid")] for row in rows] == xgids
    output("-o", tmp_path / "a.html")
    assert all(xgid in (tmp_path / "a.html").read_text() for xgid in xgids)


def test_boards_are_the_same_without_the_cache(run, folder):
    command = "find", folder, *STORED, "-f", "boards"
    assert run(*command).stdout == run(*command, "--no-cache").stdout


def listed_by(run, row):
    return json.loads(run(*shlex.split(row["find"])[1:], "-f", "json").stdout)["decisions"]


def test_a_leak_rows_command_lists_its_errors(run, run_json, folder, tmp_path):
    name = "-O'Neil; $(x)"
    aliases = write(tmp_path / "my names.toml", f'[aliases]\n"{name}" = ["Amber", "amber77"]')
    write(folder / "copy.sgf", played(0, "2026-01-10"))
    tables = run_json(
        "report", folder, "--analyze", *STORED, "--aliases", aliases, "--player=Amber"
    )
    mistakes = [row for row in tables["tables"]["mistakes"] if row["kind"] != "resignation"]
    for table in "position-types", "scores", "cube-leaks":
        rows = tables["tables"][table]
        listed = [listed_by(run, row) for row in rows]
        assert list(map(len, listed)) == [row["errors"] for row in rows]
        wanted = [row for row in mistakes if table != "cube-leaks" or row["kind"] != "checker"]
        found = sorted((row["player"], row["xgid"]) for own in listed for row in own)
        assert found == sorted((name, row["xgid"]) for row in wanted)


def test_a_wrong_resignation_is_in_no_leak_row(run, run_json, tmp_path):
    rows = "31: 8/5 6/5 | 42: 8/4 6/4\n65: 24/13 |\n      Wins 2 points"
    path = write(tmp_path / "a.mat", transcript(game(rows), length=5))
    tables = run_json("report", path, "--analyze", "--level=quick", "--jobs=1")["tables"]
    assert "resignation" in [row["kind"] for row in tables["mistakes"]]
    for row in tables["scores"]:
        assert len(listed_by(run, row)) == row["errors"]


def test_a_long_listing_is_the_same_in_parts(run, folder, monkeypatch):
    command = "find", folder, *STORED, "--min-loss=0", "-f", "json"
    whole = run(*command).stdout
    monkeypatch.setattr("bganalyze.reports.listing._FETCHED_AT_A_TIME", 17)
    monkeypatch.setattr("bganalyze.reports.listing._LISTED_AT_A_TIME", 5)
    monkeypatch.setattr("bganalyze.render.files.match_json._JSON_ROWS_AT_A_TIME", 7)
    assert run(*command).stdout == whole
