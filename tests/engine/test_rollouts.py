import pytest

import bganalyze
from bganalyze import GameState, Roll
from bganalyze.engine import rollout
from bganalyze.engine.search import Search
from bganalyze.engine.stakes import ladder_of
from bganalyze.equity.values import ROLLOUT
from tests.review.rating import rated, set_up

# Races are the quickest positions to roll out. This one is too long to be solved exactly.
RACE = "--BBBBBA-----------bbbbba-"
RACE_ID = f"XGID={RACE}:0:0:1:{{}}:0:0:0:0:10"
MONEY, BEAVERS, RECUBE = "0:0:1:00:0:0:0:0:10", "0:0:1:00:0:0:2:0:10", "1:1:1:00:2:1:0:9:10"


@pytest.fixture(autouse=True)
def _two_batches(monkeypatch):
    monkeypatch.setattr(rollout, "MOST_TRIALS", 2 * rollout.TRIALS_IN_A_BATCH)


@pytest.mark.parametrize("rest", [MONEY, BEAVERS, RECUBE])
@pytest.mark.parametrize("board", ["-BBB-----------------aabb-", "--BBB-----------------bbb-"])
def test_a_rollout_comes_to_the_exact_answer(board, rest):
    state = GameState.from_id(f"XGID={board}:{rest}")
    exact, found = (
        bganalyze.evaluate(state).cube,
        rollout.roll_out_cube(state, Search(ladder_of(state))),
    )
    assert found[:2] == pytest.approx((exact.no_double, exact.after("take")), abs=0.04)
    assert 1 - found.chances.win == pytest.approx(exact.taker.win, abs=0.005)


@pytest.mark.parametrize("rest", [MONEY, RECUBE])
def test_plays_are_rolled_out_to_their_exact_equities(rest):
    state = GameState.from_id(f"XGID=--BBB----------------abbb-:{rest}").apply(Roll((2, 1)))
    exact = {
        play.after: play.equity for play in bganalyze.evaluate(state).play_decision.candidates[:3]
    }
    found = rollout.roll_out_plays(state, list(exact), Search(ladder_of(state)))
    assert {play.after: play.equity for play in found} == pytest.approx(exact, abs=0.04)


@pytest.mark.parametrize(("plays", "batches"), [(["8/5 6/5", "24/20"], 1), (["8/5 6/5"] * 2, 2)])
def test_a_rollout_stops_once_its_plays_are_told_apart(monkeypatch, plays, batches):
    state, played = GameState.start().apply(Roll((3, 1))), []
    play_trials = rollout._play_trials
    monkeypatch.setattr(rollout, "TURNS_PLAYED", 2)
    monkeypatch.setattr(rollout, "_play_trials", lambda *a: played.append(a) or play_trials(*a))
    afters = [state.apply(state.parse(play)).position.flipped() for play in plays]
    rollout.roll_out_plays(state, afters, Search(ladder_of(state)))
    assert len(played) == batches


def test_show_gives_a_standard_error_and_the_same_figures_every_time(run_json):
    arguments = "show", RACE_ID.format("00"), "--analyze", "--level=rollout"
    first = run_json(*arguments)["analysis"]
    assert 0 < first["cube"]["standard_error"] < 0.03
    assert run_json(*arguments)["analysis"] == first


def test_every_play_that_is_shown_beside_a_rollout_was_rolled_out(run_json):
    plays = run_json("show", RACE_ID.format("21"), "--level=rollout")["analysis"]["plays"]
    assert len(plays) > 1
    assert {(play["depth"], "standard_error" in play) for play in plays} == {("rollout", True)}


def test_a_match_has_only_its_mistakes_rolled_out():
    match = set_up("  1) 21: 6/3                    65: 6/off 5/off\n", RACE)
    wrong, right = (each for each in rated(match, "rollout").decisions if each.kind == "checker")
    assert (wrong.depth, wrong.grade is not None) == (ROLLOUT, True)
    assert right.depth != ROLLOUT


def test_gnubg_refuses_a_rollout():
    with pytest.raises(bganalyze.EngineError, match="not asked for rollouts"):
        bganalyze.evaluate(GameState.start(), level="rollout", engine="gnubg")
