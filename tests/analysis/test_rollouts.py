import pytest

import bganalyze
from bganalyze import GameState
from bganalyze.engines.bearoff import ExactBearoffs
from bganalyze.equity.values import EXACT, ROLLOUT
from tests.analysis.rating import rated, set_up
from tests.helpers import needs_gnubg, needs_sage

pytestmark = needs_sage

# Races are the quickest positions to roll out. This one is too long to be solved exactly.
RACE = "--BBBBBA-----------bbbbba-"
RACE_ID = f"XGID={RACE}:0:0:1:{{}}:0:0:0:0:10"


@pytest.fixture(autouse=True)
def _three_batches(monkeypatch):
    monkeypatch.setattr("bganalyze.engines.rollout._SEEDS", range(1, 4))


def rollouts(**options):
    from bganalyze.engines.rollout import Rollouts

    return Rollouts(None, **options)


@pytest.mark.parametrize(
    "rest", ["0:0:1:00:0:0:0:0:10", "0:0:1:00:0:0:2:0:10", "1:1:1:00:2:1:0:9:10"]
)
@pytest.mark.parametrize("board", ["-BBB-----------------aabb-", "--BBB-----------------bbb-"])
def test_a_rollout_comes_near_the_exact_answer(board, rest):
    state = GameState.from_id(f"XGID={board}:{rest}")
    exact = ExactBearoffs(None).cube(state, EXACT)
    assert rollouts().cube(state, ROLLOUT)[:2] == pytest.approx(exact[:2], abs=0.1)


def test_threads_change_no_answer_and_progress_reaches_its_end():
    state, shares = GameState.from_id(RACE_ID.format("00")), []
    alone = rollouts().cube(state, ROLLOUT)
    assert rollouts(threads=2, on_progress=shares.append).cube(state, ROLLOUT) == alone
    assert shares == pytest.approx([1 / 3, 2 / 3, 1])


def test_show_gives_a_standard_error_and_keeps_the_rollout(run_json, monkeypatch):
    arguments = "show", RACE_ID.format("00"), "--analyze", "--level=rollout"
    first = run_json(*arguments)["analysis"]
    assert 0 < first["cube"]["standard_error"] < 0.05
    monkeypatch.setattr("bganalyze.engines.rollout._SEEDS", range(7, 10))
    assert run_json(*arguments)["analysis"] == first
    assert run_json(*arguments, "--no-cache")["analysis"] != first


def test_only_the_plays_that_were_rolled_out_have_a_standard_error(run_json):
    plays = run_json("show", RACE_ID.format("21"), "--level=rollout")["analysis"]["plays"]
    assert {(play["depth"] == "rollout", "standard_error" in play) for play in plays} == {
        (True, True),
        (False, False),
    }


def test_a_match_has_only_its_mistakes_rolled_out():
    match = set_up("  1) 21: 6/3                    65: 6/off 5/off\n", RACE)
    wrong, right = (each for each in rated(match, "rollout").decisions if each.kind == "checker")
    assert (wrong.depth, wrong.grade is not None) == (ROLLOUT, True)
    assert right.depth != ROLLOUT


@needs_gnubg
def test_gnubg_refuses_a_rollout():
    with pytest.raises(bganalyze.EngineError, match="only the Sage engine"):
        bganalyze.evaluate(GameState.start(), level="rollout", engine="gnubg")
