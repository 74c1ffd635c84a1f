"""Leaks, form and luck, on simulated players whose truth is known."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import bganalyze
from bganalyze.reports import ratings
from bganalyze.reports.career import Sample
from bganalyze.reports.decisions import score_type
from bganalyze.reports.form import change_of, later_half
from bganalyze.reports.leaks import Verdict, verdicts
from tests.helpers import game, match_of, transcript, write
from tests.reports.archives import GAMES, STORED, fill, played

PLAYERS = 200
MEAN_LOSS = 0.014  # a PR of 7
SHARES = np.array([0.4, 0.15, 0.12, 0.1, 0.08, 0.05, 0.04, 0.03, 0.02, 0.01])


def spread(rng, shape, size):
    """Factors that average 1."""
    return rng.gamma(shape, 1 / shape, size)


def simulate(rng, matches=100, by_type=1.0, by_match=1.0):
    """A sample for each type of position. Types come in runs, and so do bad plays."""
    size = matches, len(SHARES)
    decisions = rng.poisson(70 * SHARES * spread(rng, 0.7, size))
    mood = (spread(rng, 6, matches) * by_match)[:, None] * spread(rng, 2, size)
    # One decision in four loses anything, and a few of those lose much.
    lost = rng.gamma(0.6 * rng.binomial(decisions, 0.25), 4 * MEAN_LOSS / 0.6) * mood * by_type
    parts = [Sample(*each) for each in zip(lost.T, decisions.T.astype(float), strict=True)]
    return parts, Sample(lost.sum(axis=1), decisions.sum(axis=1).astype(float))


def share_of_players(is_told):
    rng = np.random.default_rng(1)
    return np.mean([is_told(rng) for _ in range(PLAYERS)])


@pytest.mark.parametrize("matches", [15, 200])
def test_a_player_with_no_leak_is_rarely_told_of_one(matches):
    assert share_of_players(lambda rng: Verdict.LEAK in verdicts(*simulate(rng, matches))) <= 0.05


def test_a_real_leak_is_found():
    leaky = np.where(SHARES == 0.1, 2.5, 1)
    found = share_of_players(lambda rng: verdicts(*simulate(rng, 200, leaky))[3] is Verdict.LEAK)
    assert found >= 0.85


def test_a_few_matches_are_too_few_to_tell():
    parts, whole = simulate(np.random.default_rng(1), 5, np.where(SHARES == 0.4, 10, 1))
    assert set(verdicts(parts, whole)) == {Verdict.TOO_FEW}


def test_an_interval_holds_the_true_pr_about_19_times_in_20():
    def holds(rng):
        cells = simulate(rng, 60)[1].cells
        return cells["pr_low"] < 500 * MEAN_LOSS < cells["pr_high"]

    assert 0.9 <= share_of_players(holds) <= 0.99


def change(rng, trend):
    days = np.arange(200) // 5
    _, whole = simulate(rng, 200, by_match=trend * spread(rng, 8, 40)[days])
    return change_of(whole, days, later_half(days, whole.decisions))


def test_good_and_bad_days_are_rarely_called_a_trend():
    assert share_of_players(lambda rng: change(rng, 1).is_real) <= 0.04


def test_a_real_trend_is_usually_found():
    assert share_of_players(lambda rng: change(rng, np.linspace(1.6, 0.4, 200)).is_real) >= 0.6


def luck_verdict(rng, bias=0.0):
    """Each roll moves the match-winning chances by a fair step, until the match is decided."""
    chances, variance = np.full(100, 0.5), np.zeros(100)
    for roll in range(30):
        if roll < 29:
            step = np.minimum(chances, 1 - chances) * rng.choice([-0.3, 0.3], 100)
        else:
            step = (rng.random(100) < chances * (1 + bias)) - chances
        chances, variance = chances + step, variance + step**2
    seats = pd.DataFrame(
        {"won": chances.round(), "net_luck": chances - 0.5, "luck_variance": variance}
    )
    seats = seats.assign(player="Ann", luck_unit="matches", played=1, has_ended=True)
    return ratings.luck_totals(seats)["verdict"].item()


def test_fair_dice_are_rarely_called_lucky_or_unlucky():
    assert share_of_players(lambda rng: luck_verdict(rng) != ratings.ORDINARY) <= 0.08


def test_bad_dice_are_called_unlucky():
    assert share_of_players(lambda rng: luck_verdict(rng, -0.4) == ratings.UNLUCKY) >= 0.9


def test_the_matches_expected_are_the_luck_adjusted_results(run_json, tmp_path):
    path = write(tmp_path / "a.sgf", "".join(GAMES[:2]))
    tables = run_json("report", path, "--analyze", *STORED)["tables"]
    adjusted = {row["player"]: row["luck_adjusted"] for row in tables["match-ratings"]}
    assert {row["player"]: row["expected"] for row in tables["luck"]} == pytest.approx(adjusted)


@pytest.mark.parametrize(
    ("score", "name"),
    [
        ((0, 0, False), "money"),
        ((1, 1, False), "double-match-point"),
        ((3, 1, True), "crawford"),
        ((1, 2, False), "post-crawford"),
        ((2, 2, False), "both-2-away"),
        ((2, 4, False), "2-away"),
        ((4, 2, False), "opponent-2-away"),
        ((3, 5, False), "leading"),
        ((5, 3, False), "trailing"),
        ((3, 3, False), "level"),
    ],
)
def test_a_scores_type(score, name):
    assert score_type(*score) == name


@pytest.fixture
def folder(tmp_path):
    folder = fill(tmp_path / "matches")
    write(folder / "c.sgf", played(2, "03/04/2026"))
    return folder


def test_form_accounts_for_every_match(run_json, folder):
    report = run_json("report", folder, "--analyze", *STORED, "--player=amber")
    months = [(row["month"], row["matches"]) for row in report["tables"]["form"]]
    assert months == [("2026-01", 1), ("2026-02", 1), ("no date", 1)]
    assert "1 has no date" in report["findings"]["form"][-1]
    assert any('"03/04/2026"' in note for note in report["notes"])


def test_the_rolling_average_is_weighted_by_decisions(run_json, folder):
    tables = run_json("report", folder, "--analyze", *STORED, "--player=Amber")["tables"]
    dated = [row["loss"] for row in tables["decisions"] if row["counted"] and row["date"]]
    assert tables["rolling-form"][1]["rolling_pr"] == pytest.approx(500 * np.mean(dated))


def test_the_chart_has_a_dot_for_every_match(run, folder, tmp_path):
    run("report", folder, "--analyze", *STORED, "--player=Amber", "-o", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert all(f"{day}: PR" in page for day in ("2026-01-10", "2026-02-20", "No date"))


@pytest.fixture
def season(tmp_path, monkeypatch):
    """Amber's matches against 18 guests, which are three games over and over."""
    monkeypatch.setattr("bganalyze.reports.scope.find_copies", lambda _: {})
    for number in range(18):
        day = date(2026, 1, 1) + timedelta(number)
        write(tmp_path / f"m/{number}.sgf", played(number % 3, day, Indigo=f"Guest {number}"))
    return tmp_path / "m"


def test_the_answers_in_words_are_about_the_archives_owner(run, season):
    text = run("report", season, "--analyze", *STORED, "--table=form").stdout
    assert "Amber shows no clear change in form." in text
    assert "in the 9 from 2026-01-10 on" in text
    assert "Guest" not in text


def test_a_rating_over_many_matches_has_its_interval_from_their_spread(run_json, season):
    tables = run_json("report", season, "--analyze", *STORED, "--player=Amber")["tables"]
    [rating], [month] = tables["ratings"], tables["form"]
    assert (rating["pr_low"], rating["pr_high"]) == pytest.approx(
        (month["pr_low"], month["pr_high"])
    )


def test_head_to_head():
    def match(opening, result, day):
        rows = f"{opening} | 42: 8/4 6/4\n{result}"
        return match_of(transcript(game(rows), length=1, tags=f'; [EventDate "{day}"]\n'))

    left, right = "      Wins 1 point", f"{'':40}Wins 1 point"
    matches = [
        match("31: 8/5 6/5", left, "2026.01.03"),
        match("65: 24/13", left, "2026.01.01"),
        match("61: 13/7 8/7", right, "2026.01.02"),
    ]
    assert bganalyze.tables(matches)["head-to-head"].to_numpy().tolist() == [
        ["Ann", "Bob", 3, 2, 1, 2, 1, "2026-01-03"],
        ["Bob", "Ann", 3, 1, 2, 1, 2, "2026-01-03"],
    ]
