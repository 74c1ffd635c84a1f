import random
import statistics
from pathlib import Path

import pytest

import bganalyze
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules
from tests import corpus
from tests.helpers import SAMPLES, SHORT_MATCH, match_of, needs_gnubg, write
from tests.selfplay import as_text, random_record

ANALYSED = SAMPLES / "matches/amber-indigo.sgf"


def review(content, **options):
    [rated] = bganalyze.analyze([match_of(content)], **{"level": "quick"} | options)
    return rated


def test_a_rating_adds_up_and_names_its_method(run_json):
    [entry] = run_json("analyze", SHORT_MATCH, "--level=quick", "--jobs=1")["matches"]
    assert entry["analysis"].keys() == {"engine", "version", "level", "counting_rule"}
    for rating in entry["ratings"]:
        own = [mistake for mistake in entry["mistakes"] if mistake["player"] == rating["player"]]
        assert rating["pr"] == pytest.approx(500 * rating["equity_lost"] / rating["decisions"])
        assert rating["errors"] == len(own) > 0
        assert rating["blunders"] == sum(mistake["loss"] >= 0.08 for mistake in own)
    assert sum(rating["luck_adjusted"] for rating in entry["ratings"]) == pytest.approx(1)


def test_results_depend_on_neither_jobs_nor_the_cache(run_json):
    command = "analyze", SHORT_MATCH, "--level=quick"
    alone = run_json(*command, "--jobs=1", "--no-cache")
    assert run_json(*command, "--jobs=2") == alone
    assert run_json(*command, "--jobs=2") == alone


def test_a_game_that_a_typo_breaks_is_left_out_and_the_others_are_rated_as_before():
    text = (SAMPLES / "matches/cobalt-indigo.mat").read_text()
    first = match_of(text).games[0].moves[10].written.span
    lines = text.split("\n")
    lines[first.line - 1] = lines[first.line - 1].replace("21/17", "6/2")
    clean, broken = review(text), review("\n".join(lines))
    assert [gap.game for gap in broken.left_out] == [1]
    assert broken.decisions == [decision for decision in clean.decisions if decision.game > 1]
    assert broken.ratings[0].luck_adjusted is None


@pytest.mark.parametrize(
    ("rules", "reason"), [(Rules(1, Variant.HYPERGAMMON), "Hypergammon"), (Rules(31), "25-away")]
)
def test_what_the_engine_cannot_judge_is_said_and_not_rated(run, tmp_path, rules, reason):
    record, _ = random_record(random.Random(1), rules)
    del record.games[1:]
    result = run("analyze", write(tmp_path / "a.mat", as_text(record)))
    assert result.exit_code == 1
    assert reason in result.stdout
    assert "PR" not in result.stdout


def test_a_game_without_the_cube_has_no_cube_decisions():
    record, _ = random_record(random.Random(1), Rules(cube_limit=1), doubling=0)
    del record.games[1:]
    assert {each.kind for each in review(as_text(record)).decisions if each.counted} == {"checker"}


@needs_gnubg
def test_gnubg_run_on_our_turns_agrees_with_its_own_analysis_of_the_whole_match():
    match = match_of(ANALYSED)
    del match.games[1:]
    [ours], [its_own] = (bganalyze.analyze([match], engine=name) for name in ("gnubg", "stored"))
    for rating, expected in zip(ours.ratings, its_own.ratings, strict=True):
        assert rating.decisions == pytest.approx(expected.decisions, abs=1)
        assert rating.equity_lost == pytest.approx(expected.equity_lost, abs=0.02)
        assert rating.luck == pytest.approx(expected.luck, abs=0.02)


def test_a_file_with_no_stored_analysis_says_so(run):
    result = run("analyze", SHORT_MATCH, "--engine=stored")
    assert result.exit_code == 1
    assert "holds no analysis" in result.stdout


@corpus.needs_corpus
def test_pr_from_stored_analysis_is_extreme_gammons_own():
    theirs = {
        (Path(row["file"]).stem, row["player"]): float(row["pr"])
        for row in corpus.table("xg-ratings.tsv")
    }
    matches = bganalyze.read(*(corpus.FOLDER / "paired").glob("*.xg"))
    gaps = [
        abs(rating.pr - theirs[Path(rated.match.path).stem, rating.player])
        for rated in bganalyze.analyze(matches, engine="stored")
        for rating in rated.ratings
    ]
    assert len(gaps) == len(theirs)
    assert statistics.mean(gaps) < 0.15
