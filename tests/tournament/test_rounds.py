"""Rounds and stages, however they are spelled."""

from itertools import pairwise

import pytest

from bganalyze.tournament.labels import round_key, round_keys, stage_and_round

SAME_ROUND = [
    "1|Round 1|R1|rd. 1|1st round|First round|Week 1|Runde 1|1.0",
    "Last 32|R32|Round of 32|1/16|1/16 final|L32|Top 32",
    "Last 16|R16|1/8|Achtelfinale|Huitièmes de finale|Octavos",
    "QF|Quarter-final|quarter finals|1/4|¼ final|QF3|Last 8|Viertelfinale|Quarts de finale",
    "SF|Semi|Semi-final 2|semis|1/2|Halbfinale|Demi-finale|Last 4|SF (9 pts)|SF - to 9",
    "3rd place|Bronze|Third place play-off|3rd/4th|3-4 place|Petite finale|Spiel um Platz 3",
    "Final|Finale|F|FINALS|The Final",
    "L2|Losers round 2|LB R2|Losers' bracket 2|Lower 2",
    "Grand final|GF|Grand Final 1",
    "Grand final reset|GF2|Reset|Grand final (if necessary)",
]


@pytest.mark.parametrize("spellings", SAME_ROUND)
def test_spellings_of_one_round(spellings):
    first, *others = spellings.split("|")
    assert [name for name in others if round_key(name) != round_key(first)] == []


@pytest.mark.parametrize(
    "order",
    [
        [spellings.split("|")[0] for spellings in SAME_ROUND],
        ["Preliminary", "R1", "R2", "R16", "QF"],
        ["R32", "R16", "R8", "R4", "R2"],
        ["L16", "L8", "SF"],
        ["R14", "R15", "R16", "R17"],
    ],
)
def test_rounds_sort_as_they_are_played(order):
    keys = round_keys(order)
    assert [(a, b) for a, b in pairwise(order) if keys[a] >= keys[b]] == []


@pytest.mark.parametrize(
    ("headings", "written", "expected"),
    [
        ([], "Cons QF", ("Consolation", "QF")),
        ([], "Last chance - R2", ("Last chance", "R2")),
        ([], "Group B", ("Group B", "")),
        ([], "Tuesday", ("", "Tuesday")),
        (["Plate"], "Cons Final", ("Plate", "Final")),
        (["Semi-finals"], "", ("", "Semi-finals")),
        (["Groups", "Group A"], "2", ("Group A", "2")),
        (["Open", "Losers"], "3", ("Open", "Losers 3")),
        (["Losers"], "L3", ("", "L3")),
        (["Winners"], "Final", ("", "Winners Final")),
    ],
)
def test_a_label_may_hold_the_stage_the_round_or_both(headings, written, expected):
    assert stage_and_round(tuple(headings), written) == expected
