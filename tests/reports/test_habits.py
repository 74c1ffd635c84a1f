"""Habits, on generated players whose truth is known."""

import json
import random
import shlex
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from bganalyze import MatchState, Play, Roll, Rules
from bganalyze.engine.builtin import first_look
from bganalyze.replay.canonical import canonical_record, record_of
from bganalyze.replay.replayer import replay
from bganalyze.reports.career import Career, Sample, Tally, chance_of_excess
from bganalyze.reports.leaks import leaks_of
from bganalyze.rules.plays import play_reaching, points_hit
from tests.helpers import write
from tests.selfplay import as_text, roll

MATCHES = 30
QUICK = "--level=quick", "--jobs=1"


def careless(rng, state, plays, noise=0.04):
    """Errs in every direction alike."""
    return max(plays, key=lambda play: play.equity + rng.gauss(0, noise))


def never_hits_loose(rng, state, plays):
    def is_loose(after):
        return any(p <= 6 and after.mover[p] == 1 for p in points_hit(state.position, after))

    return careless(rng, state, [play for play in plays if not is_loose(play.after)] or plays, 0.01)


def one_game(rng, start, players):
    state = start.new_game()
    while not state.outcome:
        if state.dice:
            after = players[state.seat](rng, state, first_look(state)).after
            action = Play(play_reaching(state.position, state.dice, after))
        else:
            action = rng.choice(state.legal_actions()) if state.is_opening else Roll(roll(rng))
        yield action
        state = state.apply(action)


def play_season(folder, players, seed=1):
    """Ann and Bob play a 1-point match on each day from the start of 2026."""
    rng, start = random.Random(seed), MatchState(Rules(1))
    for number in range(MATCHES):
        record = record_of(one_game(rng, start, players), start, ("Ann", "Bob"))
        day, text = date(2026, 1, 1) + timedelta(number), as_text(canonical_record(replay(record)))
        write(folder / f"{number}.mat", f'; [EventDate "{day}"]\n{text}')


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    play_season(folder / "matches", (never_hits_loose, careless))
    return folder


@pytest.fixture
def report(run_json, season, monkeypatch):
    monkeypatch.setenv("BGANALYZE_CACHE_DIR", str(season / "cache"))

    def report(table, *options):
        found = run_json(
            "report", season / "matches", "--analyze", *QUICK, "--table", table, *options
        )
        return found["tables"][table], found["findings"][table]

    return report


def test_a_planted_habit_is_the_first_leak(report):
    (first, *_), findings = report("leaks", "--player=Ann")
    assert (first["name"], first["area"], first["verdict"]) == ("missed-loose-hit", "habit", "leak")
    assert findings[1].startswith(f"Ann does not hit loose when that is right: {first['errors']} ")


def test_a_player_who_errs_in_every_direction_has_no_leak(report):
    rows, _ = report("leaks", "--player=Bob")
    assert {row["verdict"] for row in rows} == {"no clear leak"}


@pytest.mark.parametrize(
    "options", [["--player=Bob"], ["--player=Ann", "--last=9", "--until=2026-01-20"]]
)
def test_a_habits_command_lists_exactly_its_errors(run, report, options):
    rows, _ = report("habits", *options)
    assert rows
    for row in rows[:4]:
        listed = json.loads(run(*shlex.split(row["find"])[1:], "--format=json").stdout)["decisions"]
        assert len(listed) == row["errors"]
        assert sum(each["loss"] for each in listed) == pytest.approx(row["equity_lost"])


def test_two_players_side_by_side(report):
    rows, _ = report("side-by-side", "--player=Bob", "--player=Ann")
    [row] = (row for row in rows if row["habit"] == "missed-loose-hit")
    assert (row["first"], row["second"], row["commoner_in"]) == ("Bob", "Ann", "second")


def test_two_periods_side_by_side_are_the_reports_of_each(report):
    rows, findings = report("side-by-side", "--player=Bob", "--split=2026-01-11")
    assert findings[0].endswith("in 10 matches.")
    for side, option in ("first", "--until=2026-01-10"), ("second", "--since=2026-01-11"):
        alone, _ = report("habits", "--player=Bob", option)
        assert {(row["habit"], row["errors"], row["decisions"]) for row in alone} == {
            (row["habit"], row[f"{side}_errors"], row[f"{side}_chances"])
            for row in rows
            if row[f"{side}_errors"]
        }
    assert not any(row["commoner_in"] for row in rows)


@pytest.mark.parametrize(
    ("own", "theirs", "leaks"),
    [
        ((0.5, 0.1), (0.1, 0.1), ["missed-hit", "blitz"]),
        ((0.5, 0.1), (0.5, 0.1), []),  # hard for everyone
        ((0.6, 0.15), (0.2, 0.05), []),  # and the player is weaker throughout
    ],
)
def test_a_leak_must_stand_out_beside_the_opponents(own, theirs, leaks):
    """Each pair is a rate of errors in blitzes, where they are missed hits, and in races."""
    rng, size = np.random.default_rng(1), 200 * MATCHES
    is_own, is_blitz = rng.random(size) < 0.5, rng.random(size) < 0.3
    errs = rng.random(size) < np.where(
        is_own, np.where(is_blitz, *own), np.where(is_blitz, *theirs)
    )
    decisions = pd.DataFrame({
        "player": np.where(is_own, "Ann", "Bob"), "opponent": np.where(is_own, "Bob", "Ann"),
        "position_type": np.where(is_blitz, "blitz", "race"), "score": None, "right_action": None,
        "chances_of": 1 * is_blitz, "habits": 1 * (is_blitz & errs),
        "match": np.arange(size) % MATCHES, "counted": True, "loss": 0.05 * errs,
    })  # fmt: skip
    career = Career("Ann", pd.DataFrame({"match": range(MATCHES)}), decisions)
    assert [row.name for row in leaks_of(career) if row.verdict == "leak"] == leaks


def test_errors_that_come_in_runs_are_rarely_called_a_habit():
    rng = np.random.default_rng(1)

    def tally():
        errors = rng.poisson(0.2, MATCHES) * rng.integers(1, 9, MATCHES)
        return Tally(*(Sample(0.0 * each, 1.0 * each) for each in (errors, errors * 0 + 20)))

    assert np.mean([chance_of_excess(tally(), tally()) < 0.05 for _ in range(500)]) <= 0.05
