from dataclasses import fields, replace

import pytest

from bganalyze.review.review import Rating
from bganalyze.tournament.event import TieBreak
from bganalyze.tournament.ranking import change
from tests.tournament.events import log, logs, places, scored

# Three Swiss rounds. Wins: A 3, B 2, C 2, D 1, E 1, F 0.
SWISS = logs(
    *("A 7-6 F", "B 7-0 E", "C 7-5 D"),
    *("A 7-1 B", "C 7-6 E", "D 7-6 F"),
    *("A 7-6 C", "B 7-6 D", "E 7-0 F"),
)


def test_with_no_tie_break_level_players_share_a_place():
    assert places(scored(SWISS)) == list(zip((1, 2, 2, 4, 4, 6), "ABCDEF", strict=True))


@pytest.mark.parametrize(
    ("tie_break", "values"),
    [
        # A met F, B and C: 0 + 2 + 2. B met E, A and D: 1 + 3 + 1. And so on.
        (TieBreak.BUCHHOLZ, (4, 5, 5, 4, 4, 5)),
        (TieBreak.BUCHHOLZ_CUT, (4, 4, 4, 4, 4, 4)),
        # Only the opponents beaten: B beat E and D, 1 + 1; D beat only F, 0.
        (TieBreak.SONNEBORN_BERGER, (4, 2, 2, 0, 0, 0)),
        # A: 21 - 13. B: 15 - 13. C: 20 - 18. D: 18 - 20. E: 13 - 14. F: 12 - 21.
        (TieBreak.POINT_DIFFERENCE, (8, 2, 2, -2, -1, -9)),
    ],
)
def test_tie_break_values(tie_break, values):
    found = {
        s.player: s.tie_breaks[tie_break] for s in scored(SWISS, tie_breaks=[tie_break]).standings
    }
    assert found == dict(zip("ABCDEF", values, strict=True))


def test_the_next_tie_break_decides_where_level_players_have_not_met():
    event = scored(SWISS, tie_breaks=[TieBreak.HEAD_TO_HEAD, TieBreak.POINT_DIFFERENCE])
    assert places(event) == list(zip((1, 2, 2, 4, 5, 6), "ABCEDF", strict=True))


def test_head_to_head_counts_only_among_those_who_are_level():
    results = logs("A 0-7 B", "A 7-0 C", "A 7-0 D", "B 7-6 C", "B 0-7 D", "C 7-6 D")
    event = scored(results, tie_breaks=[TieBreak.HEAD_TO_HEAD])
    assert places(event) == [(1, "B"), (2, "A"), (3, "C"), (4, "D")]


def test_three_who_beat_each_other_stay_level():
    event = scored(logs("A 7-0 B", "B 7-0 C", "C 7-0 A"), tie_breaks=[TieBreak.HEAD_TO_HEAD])
    assert [rank for rank, _ in places(event)] == [1, 1, 1]


def rated(*losses):
    """Ratings with these losses over 100 decisions, so that PR is five times the loss."""
    blank = Rating(**{field.name: 0 for field in fields(Rating)})
    return [replace(blank, pr=5 * loss, equity_lost=loss, decisions=100) for loss in losses]


def test_average_pr_pools_the_decisions_and_the_lower_wins():
    ratings = {0: rated(2.0, 1.0), 1: rated(0.2, 1.0)}
    event = scored(
        logs("A 7-0 B", "B 7-0 A"), rate=lambda _: ratings, tie_breaks=[TieBreak.AVERAGE_PR]
    )
    assert [(s.player, s.average_pr) for s in event.standings] == [("B", 3.0), ("A", 7.5)]


def test_pr_points_go_to_the_lower_pr_to_both_in_a_tie_and_to_nobody_without_a_valid_log():
    ratings = {0: rated(2.0, 1.0), 1: rated(1.00001, 1.0), 2: rated(0, 9)}
    results = [*logs("A 7-0 B", "A 7-0 C"), log("B", "7-0", "C", errors=1)]
    event = scored(results, rate=lambda wanted: {n: ratings[n] for n in wanted}, pr_points=True)
    assert [(s.player, s.points) for s in event.standings] == [("A", 3), ("B", 2), ("C", 1)]
    assert ["close call" in event.notes[0], "gives no PR" in event.notes[1]] == [True, True]


def test_money_sessions_give_net_points():
    event = scored(logs("A 3-10 B", "B 2-4 C", length=0))
    assert [(s.player, s.net_points) for s in event.standings] == [("B", 5), ("C", 2), ("A", -7)]


def test_fibs_between_equal_players_to_seven():
    assert (change(0, 7, 0.5), change(400, 7, 0.5)) == pytest.approx((26.46, 5.29), abs=0.005)


def test_fibs_goes_in_date_order():
    # After day 1, A leads by 52.92. A's chance to 7 is 1 / (1 + 10^(-52.92 x 2.6458 / 2000)),
    # or 0.5402, and K is 5 - 7 / 100. So B then gains 4 x 4.93 x 2.6458 x 0.5402 = 28.18.
    event = scored([log("B", "7-0", "A", day=2), log("A", "7-0", "B", day=1)], fibs=True)
    ratings = {name: each.rating for name, each in event.fibs.items()}
    assert ratings == pytest.approx({"A": 1526.46 - 28.18, "B": 1473.54 + 28.18}, abs=0.01)


def test_case_spacing_and_unicode_form_are_one_player_and_a_near_miss_is_only_suggested():
    spellings = "Zoë Lee", "ZOË  LEE", "zoe\u0308 lee", "Zoe Lee", "Zee"
    results = [log(name, "7-0", "Bob") for name in spellings]
    event = scored(results, aliases={"Zoë Lee": ["Zee"]})
    assert [(s.player, s.wins) for s in event.standings] == [
        ("Zoë Lee", 4),
        ("Zoe Lee", 1),
        ("Bob", 0),
    ]
    assert event.alias_suggestions == [("Zoe Lee", "Zoë Lee")]


def test_net_points_come_before_a_tie_break():
    sessions = logs("A 5-0 B", "A 9-1 C", "C 1-0 B", length=0)
    event = scored(
        sessions, rate=lambda logs: {0: rated(2.0, 1.0)}, tie_breaks=[TieBreak.AVERAGE_PR]
    )
    assert places(event) == [(1, "A"), (2, "B"), (3, "C")]
