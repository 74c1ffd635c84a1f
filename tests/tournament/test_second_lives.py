"""Draws in which a loser can still win, however the sheet names their parts."""

from itertools import product

import pytest

from bganalyze.tournament.event import StageFormat
from tests.tournament.events import ranks, scored, sheet, stages

UPPER = "1,A,H", "1,D,E", "1,B,G", "1,C,F", "2,A,D", "2,B,C", "3,A,B"
LOWER = "1,E,H", "1,F,G", "2,E,C", "2,D,F", "3,E,D", "4,E,B"
PLACES = "B3 D4 C5 F5 G7 H7"
NAMES = ("Main", "Second chance"), ("Gold cup", "Silver cup"), ("A side", "B side")


def parts(*named):
    rows = (f"{name},{row}" for name, own in named for row in own)
    return sheet(*rows, columns="Stage,Round")


@pytest.mark.parametrize(("names", "with_whom"), list(product(NAMES, (0, 1, 2))))
@pytest.mark.parametrize(
    ("finals", "best"), [(["5,A,E"], "A1 E2"), (["5,E,A", "6,E,A"], "E1 A2")], ids=["one", "two"]
)
def test_a_side_draw_whose_winner_meets_the_unbeaten_player_is_a_losers_bracket(
    names, with_whom, finals, best
):
    upper, lower = names
    final = (upper, lower, "Championship")[with_whom]
    event = scored([], parts((upper, UPPER), (lower, LOWER), (final, finals)))
    assert (ranks(event), event.discrepancies) == (f"{best} {PLACES}", [])
    assert [stage.format for stage in event.stages] == [StageFormat.DOUBLE_KNOCKOUT]


def test_a_final_below_the_losers_title_is_the_grand_final():
    event = scored([], parts(("Winners", UPPER), ("Losers", [*LOWER, "1,A,E"])))
    assert (ranks(event), event.discrepancies) == (f"A1 E2 {PLACES}", [])


@pytest.mark.parametrize(
    ("upper", "terms"), [("Undefeated", {}), ("Main", {"format": StageFormat.DOUBLE_KNOCKOUT})]
)
def test_before_the_final_a_name_or_the_event_file_joins_the_brackets(upper, terms):
    event = scored([], parts((upper, UPPER), ("Second chance", LOWER)), **terms)
    assert (ranks(event), event.stages[0].still_in) == (f"A1 E1 {PLACES}", ["A", "E"])


def test_with_no_final_it_is_a_consolation():
    event = scored([], parts(("Main", UPPER), ("Second chance", LOWER)))
    assert [winners for *_, winners in stages(event)] == [["A"], ["E"]]


def test_a_second_event_that_the_champion_leaves_early_is_no_losers_bracket():
    main, other = ("SF,A,D", "SF,B,C", "F,A,B"), ("SF,B,D", "SF,C,A", "F,C,B")
    assert ranks(scored([], parts(("Main", main), ("Friday cup", other)))) == "A1 B2 C3 D3"


def test_a_second_chance_that_leads_to_the_finals_orders_those_who_do_not_get_there():
    finals = "SF,A,E", "SF,B,D", "Final,A,B"
    event = scored([], parts(("Main", UPPER[:6]), ("Second chance", LOWER[:4]), ("Finals", finals)))
    assert ranks(event) == "A1 B2 D3 E3 C5 F5 G7 H7"


def test_rounds_that_name_their_side_keep_their_names():
    upper, lower = ([side + row for row in rows] for side, rows in (("W", UPPER), ("L", LOWER)))
    event = scored([], parts(("Gold cup", upper), ("Silver cup", lower), ("Final", ["5,A,E"])))
    rounds = {result.round for result in event.results}
    assert rounds == {"W1", "W2", "W3", "L1", "L2", "L3", "L4", "Grand final"}
