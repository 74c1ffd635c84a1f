"""Matches for a place, tie-break matches, and places that the sheet leaves in doubt."""

from random import Random

import pytest

from bganalyze.tournament.event import TieBreak
from tests.tournament import draws
from tests.tournament.events import answered, discrepancies, ranks, read, scored, sheet, stages

EIGHT = "QF,A,H", "QF,D,E", "QF,B,G", "QF,C,F", "SF,A,D", "SF,B,C", "Final,A,B"
TWO_LEVEL_AT_THE_TOP = "1,A,B", "1,C,D", "2,A,C", "2,B,D", "3,D,A", "3,B,C"


@pytest.mark.parametrize("name", ["5th-8th", "5-8", "Places 5 to 8", "Platz 5-8", "5th/8th SF"])
def test_every_place_may_be_played_for(name):
    rows = f"{name},E,H", f"{name},F,G", "7th place,G,H", "5-6 place,E,F", "Bronze,C,D"
    event = scored([], sheet(*rows, *EIGHT))
    assert ranks(event) == "A1 B2 C3 D4 E5 F6 G7 H8"
    assert discrepancies(event) == []


def test_the_losers_of_the_matches_for_fifth_to_eighth_share_seventh():
    event = scored([], sheet(*EIGHT, "5th-8th,E,H", "5th-8th,F,G"))
    assert ranks(event) == "A1 B2 C3 D3 E5 F5 G7 H7"


@pytest.mark.parametrize("name", ["Tie-break", "Tiebreaker 1", "Play-off", "Decider"])
def test_a_tie_break_match_settles_a_round_robin(name):
    event = scored([], sheet(*TWO_LEVEL_AT_THE_TOP, f"{name},B,A"))
    assert stages(event) == [("Main", "round-robin", ["B"])]
    assert ranks(event) == "B1 A2 C3 D3"


def test_the_winner_of_a_tie_break_match_catches_nobody_up():
    assert ranks(scored([], sheet(*TWO_LEVEL_AT_THE_TOP, "Tie-break,D,C"))) == "A1 B1 D3 C4"


def test_a_tie_break_match_comes_before_the_tie_breaks_on_paper():
    rows = sheet(*TWO_LEVEL_AT_THE_TOP, "Tie-break,B,A")
    assert ranks(scored([], rows, tie_breaks=(TieBreak.HEAD_TO_HEAD,))) == "B1 A2 C3 D4"


def test_a_round_robin_waits_for_its_tie_break_match():
    event = scored([], sheet(*TWO_LEVEL_AT_THE_TOP, "Tie-break,B,A,"))
    assert stages(event) == [("Main", "round-robin", [])]


@pytest.mark.parametrize("count", [11, 24, 45, 100])
@pytest.mark.parametrize("seed", range(4))
def test_a_doubt_about_the_rounds_costs_nobody_a_place(count, seed):
    rng = Random(seed)
    played = draws.knockout(count, rng, lambda number, left: number)
    event = read([], draws.sheet_of(played.rows, rng, has_rounds=False))
    assert [s.player for s in event.standings if s.rank > played.places[s.player]] == []


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Hall", "D1 B2 C3 Hal3 E5"), ("Hal (1)", "D1 B2 C3 Hal3 E5")],
)
def test_a_name_that_changes_within_a_draw_is_asked(name, expected):
    rows = sheet("QF,Hal,H", *EIGHT[1:4], f"SF,D,{name}", "SF,B,C", "Final,D,B")
    assert ranks(answered(rows, "one player")).startswith(expected)


def test_a_winner_who_gives_way_to_another_name_is_reported():
    event = scored([], sheet("QF,Hal,H", *EIGHT[1:4], "SF,Harry,D", "SF,B,C", "Final,Hal,B"))
    assert discrepancies(event) == [("changed-name", 6)]


def test_a_winner_who_withdraws_is_no_discrepancy():
    assert discrepancies(scored([], sheet(*EIGHT[:4], "SF,B,C", "Final,A,B"))) == []


@pytest.mark.parametrize("score", ["6-4", ""])
def test_standing_in_the_winner_column_does_not_win_an_adjourned_match(score):
    rows = f"Round,Winner,Loser,Score,Notes\nSF,A,D,7-1\nSF,B,C,7-1\nFinal,A,B,{score},adjourned"
    assert scored([], rows).stages[0].still_in == ["A", "B"]


@pytest.mark.parametrize(
    "rows",
    [
        "Winner,Loser,Score\nB,A,2-4 ret.",
        "Spieler 1,Spieler 2,Ergebnis\nA,B,2:7",
        "Sieger,Verlierer\nB,A",
        "Joueur 1,Joueur 2,Résultat\nA,B,2-7",
    ],
)
def test_other_ways_to_write_a_win(rows):
    assert ranks(scored([], rows)) == "B1 A2"


def test_the_player_who_retires_loses_even_when_ahead():
    assert ranks(scored([], sheet("1,Ann,Bob,4-2,Ann retired"))) == "Bob1 Ann2"


def test_the_score_does_not_say_who_retired():
    assert ranks(answered(sheet("1,A,B,4-2 ret."), "B won")) == "B1 A2"


@pytest.mark.parametrize(("columns", "cells"), [("Week", "3"), ("Week,Round", "1,3")])
def test_the_week_is_the_round_unless_there_is_one(columns, cells):
    assert scored([], sheet(f"{cells},A,B", columns=columns)).results[0].round == "3"


def test_nobody_is_said_to_be_out_in_the_other_semi_final():
    event = scored([], sheet("Semi-final 1,A,D", "Semi-final 2,B,C", "Final,A,B"))
    assert {standing.status for standing in event.standings[2:]} == {"out in Semi-final"}


def test_the_players_who_did_not_qualify_are_out_in_their_group():
    groups = "Group A,A,C", "Group A,A,E", "Group A,C,E", "Group B,B,D", "Group B,B,F"
    event = scored([], sheet(*groups, "Group B,D,F", "Final,A,B"))
    assert [s.status for s in event.standings[2:4]] == ["out in Group A", "out in Group B"]


def test_a_tie_break_match_may_be_labelled_with_its_group():
    rows = [f"Group A {row}" for row in (*TWO_LEVEL_AT_THE_TOP, "tie-break,B,A")]
    assert stages(scored([], sheet(*rows))) == [("Group A", "round-robin", ["B"])]


def test_a_knockouts_only_losers_match_is_for_third_place():
    assert ranks(scored([], sheet(*EIGHT, "Losers' final,D,C"))) == "A1 B2 D3 C4 E5 F5 G5 H5"


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Sunday", ["SF,B,A", "SF,D,C", "Final,B,D"]),
        ("Speedgammon", ["SF,B,A", "SF,X,C", "Final,B,X"]),
        ("Intermediate", ["SF,W,X", "SF,Y,Z", "Final,W,Y"]),
    ],
)
def test_a_side_event_or_a_lower_division_is_not_the_main_draw(name, rows):
    staged = [f"{name},{row}" for row in rows] + [f"Open,{row}" for row in EIGHT]
    assert ranks(scored([], sheet(*staged, columns="Stage,Round"))).startswith("A1 B2 C3 D3 E5")


def test_a_swiss_that_puts_players_out_is_over_once_its_play_offs_are():
    played = draws.swiss(16, Random(1), lives=3)
    first, second = sorted(played.places, key=played.places.get)[:2]
    rows = [row for row in played.rows if row[0] <= 7] + [("Final", first, second)]
    swiss, _ = scored([], draws.sheet_of(rows)).stages
    assert swiss.is_finished
    assert {s.player for s in swiss.standings if s.status == "qualified"} == {first, second}


def test_the_final_of_the_main_bracket_comes_before_that_of_the_fighters():
    main = "Main R1,A,C", "Main R1,B,D", "Main Final,A,B"
    event = scored([], sheet(*main, "Fighters R1,C,D", "Fighters Final,B,C", "Final,A,B"))
    assert ["".join(result.players) for result in event.results[-2:]] == ["BC", "AB"]
    assert len(event.results) == 6


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (("LB Final,B,C", "Final,A,B"), "A1 B2 C3 D4"),
        (("LB Final,B,C", "Final,A,B,5-0"), "A1 B2 C3 D4"),
        (("LB Final,C,B", "Final,A,C"), "A1 C2 B3 D4"),
    ],
)
def test_the_final_of_a_double_knockout_is_not_that_of_its_winners_bracket(ending, expected):
    event = scored([], sheet("WB1,A,C", "WB1,B,D", "WB Final,A,B", "LB1,C,D", *ending))
    assert (ranks(event), discrepancies(event)) == (expected, [])


def test_rounds_in_doubt_may_have_a_beaten_player_who_is_to_play_again():
    rows = "Player 1,Player 2,Score\nB,D,\nA,B,5-0\nD,A,5-1\nA,C,5-4\nC,A,5-2"
    assert len(read([], rows).standings) == 4
