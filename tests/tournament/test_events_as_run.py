"""Play-offs, divisions, series and forfeits, as clubs run them and write them down."""

# ruff: noqa: E501  # a sheet reads best on one line

import pytest

from bganalyze.app.event_settings import first_event_file, read_event
from bganalyze.app.standings import outcome_of
from bganalyze.tournament.event import StageFormat, TieBreak
from tests.tournament.events import (
    answered,
    discrepancies,
    lines,
    log,
    ranks,
    read,
    scored,
    sheet,
    stages,
    tabs,
)

LEAGUE = "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "2,Bob,Di", "3,Bob,Cy", "3,Ann,Di"
SECOND = "1,Ivy,Jon", "1,Kim,Lou", "2,Ivy,Kim", "2,Jon,Lou", "3,Jon,Kim", "3,Ivy,Lou"
SEMIS = "SF,Ann,Di", "SF,Bob,Cy"
CUP, LOWER_CUP = (*SEMIS, "Final,Ann,Bob"), ("SF,Ivy,Lou", "SF,Jon,Kim", "Final,Ivy,Jon")
ANN, OPEN, TABLE = "Ann1 Bob2 Cy3 Di3", "Ann1 Bob1 Cy3 Di3", "Ann1 Bob2 Cy3 Di4"
DOUBLE = "W1,Ann,Di", "W1,Bob,Cy", "W2,Ann,Bob", "L1,Cy,Di", "L2,Bob,Cy"


def staged(*parts):
    """Each part is a stage's name and its rows."""
    return sheet(*(f"{name},{row}" for name, rows in parts for row in rows), columns="Stage,Round")


def test_a_table_may_end_in_a_match_for_each_place():
    event = scored([], sheet(*LEAGUE, "Final,Bob,Ann", "3rd place,Di,Cy"))
    assert (ranks(event), event.main.winners) == ("Bob1 Ann2 Di3 Cy4", ["Bob"])


def test_those_who_are_to_play_for_third_place_are_not_first():
    event = scored([], sheet(*LEAGUE, "Final,Ann,Bob,", "3rd place,Cy,Di,"))
    assert ranks(event) == OPEN
    assert event.standings[-1].status == "is in the play-off for place 3"


@pytest.mark.parametrize(
    "seats",
    ["1st,2nd", "#1,#2", "Group A winner,Runner-up B", "SF1 winner,WSF2", "1st place,Finalist 2"],
)
def test_a_seat_in_the_play_offs_is_no_player(seats):
    event = scored([], sheet(*LEAGUE, f"Final,{seats},"))
    assert (ranks(event), event.main.winners) == (TABLE, [])


def test_a_stranger_in_the_play_offs_may_only_be_a_seat():
    assert ranks(answered(sheet(*LEAGUE, "Final,Ann,T2,"), "TBD")) == "Ann1 Bob2 Cy3 Di4"


def test_those_who_may_fill_the_empty_seats_of_play_offs_are_still_in():
    assert ranks(scored([], sheet(*LEAGUE, "SF,Ann,Di"))) == "Ann1 Bob1 Cy1 Di4"
    assert ranks(scored([], sheet(*LEAGUE, "SF,Bob,Cy"))) == "Ann1 Bob1 Cy3 Di4"


def test_a_play_off_between_players_who_are_not_level_may_be_for_the_title():
    assert ranks(answered(sheet(*LEAGUE, "Playoff,Bob,Ann"), "as one")) == "Bob1 Ann2 Cy3 Di4"


@pytest.mark.parametrize(
    "parts",
    [
        [("Open", CUP), ("Intermediate", LOWER_CUP), ("Blitz", ["Final,Cy,Kim"])],
        [("Open", CUP), ("Intermediate", LOWER_CUP), ("Last chance", ["Final,Cy,Kim"])],
        [("Limited", LOWER_CUP), ("Championship", CUP)],
        [("Premier", CUP), ("Championship", LOWER_CUP)],
        [("Masters", CUP), ("Open", LOWER_CUP), ("Blitz", ["Final,Cy,Kim"])],
    ],
)
def test_each_division_keeps_its_places(parts):
    assert ranks(scored([], staged(*parts))) == f"{ANN} Ivy1 Jon2 Kim3 Lou3"


@pytest.mark.parametrize("name", ["Promotion play-off", "Cup", "Play-offs"])
def test_a_match_between_two_divisions_need_not_give_the_places(name):
    rows = staged(("Division 1", LEAGUE), ("Division 2", SECOND), (name, ["Final,Jon,Di"]))
    event = scored([], rows) if "Promotion" in name else answered(rows, '"Division 1".main')
    assert ranks(event) == f"{TABLE} Ivy1 Jon2 Kim3 Lou4"


def test_a_cup_for_some_of_a_leagues_players_may_be_an_event_of_its_own():
    rows = staged(("League", LEAGUE), ("Winter Cup", ["Final,Di,Cy"]))
    assert ranks(answered(rows, "League.main")) == TABLE


SERIES = 'SF,Ann,Di,"5-2, 5-1"', 'SF,Bob,Cy,"5-2, 2-5, 5-1"'


@pytest.mark.parametrize(
    ("final", "true"),
    [("5-3", OPEN), ('"5-3, 2-5"', OPEN), ('"5-3, 2-5, 2-1"', OPEN), ('"5-3, 5-1",best of 3', ANN), ('"2-1 (5-3, 2-5, 5-0)"', ANN)],
)  # fmt: skip
def test_each_score_in_a_cell_is_a_match(final, true):
    assert ranks(scored([], sheet(*SERIES, f"Final,Ann,Bob,{final}"))) == true


def test_two_matches_in_a_cell_may_be_shared():
    rows = 'Home,Away,Score | Ann,Bob,"5-2, 2-5" | Ann,Cy,"5-1, 1-5" | Bob,Cy,"5-0, 5-4"'
    assert ranks(scored([], lines(rows))) == "Bob1 Ann2 Cy3"


@pytest.mark.parametrize(
    "rows",
    [
        f"Final: best of 3\n{sheet(*CUP)}",
        f"{sheet(*CUP)}\n\nFinal: best of 3",
        sheet(*SEMIS, "Final - match 1,Ann,Bob"),
        sheet(*SEMIS, "SF,Ann,Di,5-0", "SF,Bob,Cy,5-0", "QF,Ann,Ed", "QF,Bob,Flo", "Final,Ann,Bob"),
    ],
)  # fmt: skip
def test_a_single_final_may_be_the_first_of_a_series(rows):
    assert ranks(answered(rows, "unfinished")).startswith(OPEN)
    assert ranks(answered(rows, "as written")).startswith(ANN)


def test_a_grand_final_may_be_a_series():
    assert scored([], sheet(*DOUBLE, "Grand final,Ann,Bob,5-2,best of 3")).main.winners == []
    finals = "Grand final,Bob,Ann", "Grand final,Ann,Bob", "Grand final,Ann,Bob,5-0"
    assert ranks(scored([], sheet(*DOUBLE, *finals))) == TABLE


@pytest.mark.parametrize(
    "cells",
    [
        *(',"postponed, Ann absent"', '5-3,"rescheduled, Ann absent on 5 March"', ",Bob won last year"),
        *("5-3,Bob had a walkover in the semi", "5-3,Ann conceded a gammon", "5-3,Ann forfeited the prize money"),
        *("5-3,Ann lost on time in match 2", "5-3,Bob dropped the double", ",Bob won the raffle"),
    ],
)  # fmt: skip
def test_a_note_about_something_else_does_not_decide_the_match(cells):
    assert ranks(answered(sheet(*SEMIS, f"Final,Ann,Bob,{cells}"), "Ann won")) == ANN


@pytest.mark.parametrize(
    "cells",
    ["5-0,Bob no show for both matches", "2-4,Bob retired while leading", "2-5,Bob DQ for phone use", "2-4,Bob disq."],
)  # fmt: skip
def test_a_plain_forfeit_is_that_of_the_player_whom_it_names(cells):
    assert ranks(scored([], sheet(*SEMIS, f"Final,Ann,Bob,{cells}"))) == ANN


def test_a_bare_walkover_in_a_small_table_does_not_go_to_whoever_plays_again():
    rows = sheet("1,Ann,Cy", "2,Ann,Bob,w/o", "3,Cy,Bob")
    assert ranks(answered(rows, "Ann won")) == "Ann1 Cy2 Bob3"


def test_a_forfeit_is_of_both_matches_where_each_pair_plays_two():
    rows = "Home,Away,Score,Notes | Ann,Bob,1-1 | Ann,Cy,1-1 | Bob,Cy,2-0,Cy forfeited | Ann,Di,2-0 | Bob,Di,1-1 | Cy,Di,2-0"
    assert ranks(scored([], lines(rows))) == "Ann1 Bob1 Cy3 Di4"


def test_a_disqualified_finalist_may_come_second():
    assert ranks(answered(sheet(*SEMIS, "Final,Bob (DQ),Ann"), "only from that match")) == ANN


def test_a_footnote_may_turn_a_result():
    rows = sheet(*SEMIS, "Final,Bob,Ann,4-2") + "\n\nNB Bob lost the final on time"
    assert ranks(answered(rows, "changes nothing", '= "Ann"')) == ANN


def test_a_ruling_holds_when_its_player_gets_an_alias():
    rows = sheet(*SEMIS, "Final,Ann,Bobby,w/o")
    event = scored([], rows, aliases={"Bob": ["Bobby"]}, rulings={"row 4: Ann v Bobby": "Ann"})
    assert ranks(event) == ANN


@pytest.mark.parametrize("name", ["Bob (R)", "Bob (2nd entry)", "Bob (2)", "Bob*"])
def test_a_second_entry_is_no_second_player(name):
    rows = sheet("QF,Di,Bob", f"QF,{name},Ed", "SF,Ann,Di", f"SF,{name},Cy", f"Final,Ann,{name}")
    event = answered(rows, "one player") if read([], rows).questions else scored([], rows)
    assert ranks(event) == f"{ANN} Ed5"


def test_a_form_may_have_been_sent_twice():
    rows = lines("Winner,Loser,Score | Ann,Bob,5-3 | Ann,Bob,5-3 | Bob,Cy,5-1 | Cy,Ann,5-0")
    assert ranks(answered(rows, "void")) == "Ann1 Bob1 Cy1"


def test_points_for_the_lower_pr_are_not_passed_over():
    named = lines("Winner,Loser,PR point | Ann,Bob,Bob | Bob,Cy,Bob | Ann,Cy,Cy")
    assert (
        ranks(answered(named, "extra_points.Bob", "extra_points.Cy", "ignore")) == "Bob1 Ann2 Cy3"
    )
    titled = "1 point for the lower PR | Winner,Loser,PRs | Ann,Bob,6.2 / 3.1 | Bob,Cy,2 / 4 | Ann,Cy,5 / 4"
    assert ranks(answered(lines(titled), "pr_points")) == "Bob1 Ann2 Cy3"


@pytest.mark.parametrize(
    "rows",
    [
        ",Ann,Bob,Cy | Ann,X,+,+ | Bob,-,X,+ | Cy,-,-,X",
        ",Ann,Bob,Cy | Ann,,✓,✓ | Bob,✗,,✓ | Cy,✗,✗,",
        ",Player,A,B,C | A,Ann,X,5-1,5-2 | B,Bob,1-5,X,5-3 | C,Cy,2-5,3-5,X",
        "Won by,Against | Ann,Bob | Ann,Cy | Bob,Cy",
    ],
)
def test_more_ways_to_keep_a_table(rows):
    assert ranks(scored([], lines(rows))) == "Ann1 Bob2 Cy3"


CARDS = {"Ann": "Ann,Bob,W\nAnn,Cy,W", "Bob": "Bob,Ann,L\nBob,Cy,W", "Cy": "Cy,Ann,L\nCy,Bob,L"}
HEADED = {name: f"Player,Opponent,Result\n{rows}" for name, rows in CARDS.items()}


@pytest.mark.parametrize(
    "cards",
    [tabs(**HEADED), "\n\n".join(f"{name}\n{rows}" for name, rows in HEADED.items())],
    ids=["worksheets", "sections"],
)
def test_each_player_may_have_a_card(cards):
    event = scored([], cards)
    assert (ranks(event), len(event.results), len(event.stages)) == ("Ann1 Bob2 Cy3", 3, 1)


@pytest.mark.parametrize(
    ("day", "code"), [("2026-08-01", "unlisted-log"), ("2026-02-01", "no-result")]
)
def test_a_log_from_long_before_a_fixture_does_not_fill_it_in(day, code):
    event = scored([log("Ann", "7-3", "Bob", day=1)], sheet(f"{day},Ann,Bob,", columns="Date"))
    assert [found for found, _ in discrepancies(event)] == [code]


def test_a_match_for_third_place_before_the_final_crowns_nobody():
    event = scored([], sheet(*LEAGUE, "3rd place,Di,Cy"))
    assert (ranks(event), event.main.winners) == ("Ann1 Bob1 Di3 Cy4", [])


def test_a_match_for_a_place_between_level_players_breaks_their_tie():
    event = scored([], sheet(*LEAGUE[:4], "3,Cy,Bob", "3,Di,Ann", "3rd place,Di,Bob"))
    assert (ranks(event), event.main.is_finished) == ("Ann1 Cy1 Di3 Bob4", True)


def test_a_tie_of_three_is_not_broken_by_a_play_off_of_two():
    event = scored([], sheet("1,Ann,Bob", "2,Bob,Cy", "3,Cy,Ann", "Play-off,Ann,Bob"))
    assert (ranks(event), event.main.is_finished) == ("Ann1 Bob1 Cy1", False)


SIX = [f"{n},{pair}" for n, pairs in enumerate(("A,F B,E C,D", "A,E D,F B,C", "A,D C,E B,F", "A,C B,D E,F", "A,B C,F D,E"), 1) for pair in pairs.split()]  # fmt: skip


def test_the_others_take_the_places_that_no_play_off_holds():
    assert ranks(scored([], sheet(*SIX, "5th place,F,E", "Final,B,A"))) == "B1 A2 C3 D4 F5 E6"


def test_the_leaders_of_a_table_may_be_waiting_for_a_later_round():
    rows = staged(("League", SIX), ("Play-offs", ["1,C,F", "1,D,E"]))
    assert ranks(scored([], rows)) == "A1 B1 C1 D1 E5 F5"


def test_a_draw_without_the_leaders_may_not_be_the_main_one():
    rows = staged(("Swiss", SIX), ("Sunday knockout", ["SF,C,F", "SF,D,E", "Final,D,C"]))
    assert ranks(answered(rows, "Swiss.main")) == "A1 B2 C3 D4 E5 F6"


def test_a_draw_for_the_lower_places_is_not_the_main_one():
    upper, lower = ("SF,Ann,Jon", "SF,Ivy,Bob", "Final,Ann,Ivy"), ("SF,Cy,Lou", "SF,Kim,Di", "Final,Cy,Kim")  # fmt: skip
    rows = staged(("Group A", LEAGUE), ("Group B", SECOND), ("Places 1-4", upper), ("Places 5-8", lower))  # fmt: skip
    assert ranks(scored([], rows)) == "Ann1 Ivy2 Bob3 Jon3 Cy5 Kim6 Di7 Lou7"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (staged(("Qualifying", LEAGUE)), "\nPlay-offs,Final,Bob,Ann,5-2"),
        (
            sheet(*SIX[:7], columns="Week").replace("A,", "Ann,").replace("B,", "Bob,"),
            "\nFinal,Bob,Ann,5-2",
        ),
    ],
)
def test_an_event_file_from_before_the_play_offs_leaves_room_for_them(before, after):
    event = read_event(first_event_file(scored([], before), "").encode())
    assert scored([], before + after, **vars(event)).main.winners == ["Bob"]


def test_a_swiss_with_lives_may_end_in_a_final():
    rows = "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "2,Bob,Di", "3,Ann,bye,", "3,Bob,Cy", "Final,Bob,Ann"
    assert ranks(scored([], sheet(*rows), losses=2)) == "Bob1 Ann2 Cy3 Di4"


def test_a_player_who_re_enters_and_wins_is_still_in():
    event = scored([], sheet("QF,Ann,Bob", "QF,Cy,Di", "QF,Bob,Ed,5-2,re-entry"))
    assert event.main.still_in == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize("names", [("First", "Second"), ("Upper", "Lower"), ("Gold", "Bronze")])
def test_a_division_may_be_named_like_a_round(names):
    rows = staged(*zip(names, (CUP, LOWER_CUP), strict=True)).replace("Stage", "Division")
    assert ranks(scored([], rows)) == f"{ANN} Ivy1 Jon2 Kim3 Lou3"


def test_the_round_may_name_a_divisions_consolation():
    event = scored([], staged(("Open", (*CUP, "Consolation final,Di,Cy"))))
    assert [stage.winners for stage in event.stages] == [["Ann"], ["Di"]]


def test_a_double_knockout_may_end_in_plain_semi_finals():
    brackets = "W1,A,H W1,D,E W1,B,G W1,C,F W2,A,D W2,B,C L1,E,H L1,F,G L2,C,E L2,D,F"
    rows = sheet(*brackets.split(), "SF,D,B", "SF,C,A", "Final,C,D")
    assert ranks(scored([], rows)) == "C1 D2 A3 B3 E5 F5 G7 H7"


def test_a_table_may_end_in_a_double_knockout():
    rounds = "Winners SF,A,D|Winners SF,B,C|Losers R1,C,D|Winners final,B,A|Losers final,C,A"
    rows = sheet(*SIX, *rounds.split("|"), "Grand final,B,C")
    assert ranks(scored([], rows)) == "B1 C2 A3 D4 E5 F6"


def test_a_second_final_that_is_to_come_makes_no_league():
    rows = lines("Winner,Loser | Ann,Di | Cy,Bob | Di,Bob | Cy,Ann | Di,Ann | Di,Cy")
    assert ranks(scored([], rows, in_order=True, second_final=True)) == "Cy1 Di1 Ann3 Bob4"


def test_third_place_may_be_decided_under_another_title_or_by_a_bye():
    assert ranks(scored([], staged(("Main", CUP), ("Play-offs", ["3rd place,Cy,Di"])))) == TABLE
    assert ranks(scored([], sheet(*CUP, "3rd place,Cy,bye,"))) == TABLE


def test_a_decider_ends_a_final_that_stands_level():
    assert ranks(scored([], sheet(*CUP, "Final,Bob,Ann", "Decider,Ann,Bob"))) == ANN


def test_the_last_four_of_a_draw_may_have_a_stage_of_their_own():
    first = "1,Ann,Ed", "1,Bob,Flo", "1,Cy,Gus", "1,Di,Hal"
    assert ranks(scored([], staged(("Knockout", first), ("Money rounds", CUP)))).startswith(ANN)


def test_a_top_four_in_which_all_meet_is_a_table():
    rows = staged(
        ("League", SIX), ("Top 4", ["1,D,A", "1,C,B", "2,D,B", "2,C,A", "3,D,C", "3,B,A"])
    )
    assert ranks(scored([], rows)) == "D1 C2 B3 A4 E5 F6"


QUARTERS = "Ann,Hal", "Di,Ed", "Bob,Gus", "Cy,Flo"
EIGHT = "Ann1 Bob2 Cy3 Di3 Ed5 Flo5 Gus5 Hal5"


def blocks(*parts):
    """Each part is a title and its winners and losers."""
    return "\n\n".join("\n".join([title, "Winner,Loser", *rows]) for title, rows in parts)


@pytest.mark.parametrize(
    ("more", "true"),
    [
        ([], EIGHT),
        ([("Plate final", ["Hal,Gus"])], EIGHT),
        ([("3rd place", ["Di,Cy"])], EIGHT.replace("Cy3 Di3", "Di3 Cy4")),
    ],
)
def test_the_main_draw_may_go_on_below_the_title_of_a_consolation(more, true):
    first = ("Quarter-finals", QUARTERS), ("Plate semi-finals", ["Hal,Ed", "Gus,Flo"])
    rows = blocks(*first, ("Semi-finals", ["Ann,Di", "Bob,Cy"]), *more, ("Final", ["Ann,Bob"]))
    assert ranks(scored([], rows)) == true


def test_players_who_are_unbeaten_in_a_side_event_stay_in_their_consolation():
    main = [f"QF,{pair}" for pair in QUARTERS]
    rows = staged(
        ("Main", main), ("Blitz", ["1,Hal,Ann", "1,Gus,Bob"]), ("Plate", ["Final,Hal,Gus"])
    )
    assert ("Plate", "knockout", ["Hal"]) in stages(scored([], rows))


@pytest.mark.parametrize("labels", [("(match 1 of 3)", "(match 2 of 3)", "(match 3 of 3)"), ("1st leg", "2nd leg", "3rd leg"), ("(1/3)", "(2/3)", "(3/3)"), ("", "", "")])  # fmt: skip
def test_a_final_may_be_a_series_of_shorter_matches(labels):
    legs = (f"Final {label},Ann,Bob,{score}" for label, score in zip(labels, ("3-1", "2-3", "0-3"), strict=True))  # fmt: skip
    event = scored([], sheet(*SEMIS, *legs))
    [final] = event.main.brackets[0].ties
    assert (ranks(event), final.score_of(0), final.score_of(1)) == ("Bob1 Ann2 Cy3 Di3", "1", "2")


def test_the_third_match_of_a_series_may_not_be_needed():
    rows = sheet(*SEMIS, "Final,Ann,Bob", "Final,Ann,Bob,5-0", "Final,Ann,Bob,,not needed")
    assert ranks(scored([], rows)) == ANN


def test_a_losers_bracket_may_have_shorter_matches():
    lower = "-1,Cy,Di,3-1", "-1,Ed,Flo,3-0", "-2,Cy,Ed,3-2", "-3,Bob,Cy,3-0"
    rows = sheet("1,Ann,Di", "1,Bob,Flo", "1,Cy,Ed", "2,Ann,Cy", "3,Ann,Bob", *lower, "4,Ann,Bob")
    assert not [each for each in read([], rows).questions if "other matches went" in each.text]


def test_a_stages_length_holds_for_rows_that_name_no_stage():
    rows = sheet(*SEMIS, "Final,Ann,Bob,3-1").replace(
        "SF,Bob,Cy,5-2", "SF,Bob,Cy,5-0\nQF,Ann,Ed,3-0"
    )
    shorter = read_event(b"stages.Main.round_lengths = { Final = 3 }")
    assert scored([], rows, **vars(shorter)).main.winners == ["Ann"]
    longer = read_event(b"stages.Main.round_lengths = { Final = 9 }")
    assert scored([], sheet(*CUP), **vars(longer)).main.winners == []


@pytest.mark.parametrize(
    ("last", "event"),
    [
        (["3,Ann,Di,void"], {}),
        (["3,Ann,Di,"], {"rulings": {"row 7: Ann v Di": "void"}}),
        (["3,Di,,,withdrew"], {}),
        ([], {"disqualified": {"Di": True}}),
    ],
)
def test_a_round_robin_ends_without_the_matches_of_a_player_who_left(last, event):
    [stage] = scored([], sheet(*LEAGUE[:5], *last), format=StageFormat.ROUND_ROBIN, **event).stages
    assert (stage.fixtures, stage.winners) == ([], ["Ann", "Bob"])


def test_finalists_may_share_the_title():
    shared = read_event(b"stages.Main.places = { Ann = 1, Bob = 1 }")
    event = scored([], sheet(*SEMIS, "Final,Ann,Bob,"), **vars(shared))
    assert (event.main.winners, event.main.still_in) == (["Ann", "Bob"], [])


@pytest.mark.parametrize(
    ("title", "is_finished"),
    [("After round 2 of 5", False), ("A 4-round Swiss", False), ("Results so far", False), ("A 2-round Swiss", True), ("Spring 26 round robin", True)],
)  # fmt: skip
def test_a_title_may_say_that_more_rounds_are_to_come(title, is_finished):
    event = scored([], f"{title}\n{sheet(*LEAGUE[:4])}", format=StageFormat.SWISS)
    assert event.main.is_finished == is_finished


def test_a_league_whose_end_is_not_shown_has_a_first_place_and_no_winner():
    rows = sheet("1,Ann,Bob", "1,Cy,Di", "2,Ann,Ed", "2,Bob,Cy", columns="Week")
    assert next(outcome_of(scored([], rows).main)) == "In first place: Ann."
    assert next(outcome_of(scored([], rows, format=StageFormat.LEAGUE).main)) == "Winner: Ann."
    divisions = staged(
        ("Premier", LEAGUE[:5]), ("Division 2", [*SECOND[:4], "3,Ivy,Max", "4,Ivy,Lou"])
    )
    assert not any(stage.is_finished for stage in scored([], divisions).stages)


def test_a_bye_after_two_losses_shows_that_they_put_nobody_out():
    first = "1,A,B", "1,D,C", "1,E,F", "1,G,H", "2,D,A", "2,E,G", "2,B,C", "2,F,H"
    event = scored([], sheet(*first, "3,D,E", "3,A,F", "3,B,G", "3,C,bye,"))
    assert (ranks(event), event.main.winners) == ("D1 A2 B2 E2 C5 F5 G5 H8", ["D"])


@pytest.mark.parametrize(
    ("rows", "event", "points"),
    [
        (f"Two points for a win\n{sheet(*LEAGUE)}", {}, 6),
        (f"{sheet(*LEAGUE)}\n3 points for a win; 0 for a loss", {}, 9),
        (f"2 points for a win\n{sheet(*LEAGUE)}", {"win_points": 1}, 3),
        (lines("Home,Away,Score,Home Pts,Away Pts | A,B,5-1,2,0 | C,A,1-5,0,2 | B,C,5-1,2,0"), {}, 4),
    ],
)  # fmt: skip
def test_the_sheet_may_say_what_a_win_earns(rows, event, points):
    assert scored([], rows, **event).standings[0].points == points


def test_series_scores_are_no_short_matches_where_the_event_file_gives_the_length():
    rows = sheet("SF,Ann,Di,2-0", "SF,Bob,Cy,2-1", "Final,Ann,Bob,2-1")
    assert ranks(scored([], rows, length=5)) == ANN


def test_a_worksheet_of_prizes_holds_no_matches():
    book = tabs(Main=sheet(*CUP), Prizes="Event,Winner,Runner-up\nMain,Ann,Bob\nRaffle,Cy,Ed")
    assert ranks(scored([], book)) == ANN


def test_the_advice_on_a_split_final_lets_both_win():
    rows = sheet(*SEMIS, "Final,Ann,Bob,,not played - prize split")
    assert answered(rows, "as written", "places.Ann", "places.Bob").main.winners == ["Ann", "Bob"]


CIRCLE = sheet("1,Ann,Bob,10-4", "2,Bob,Cy,7-2", "3,Cy,Ann,7-5")


def test_points_past_an_unknown_length_break_no_tie_unasked():
    by_difference = {"tie_breaks": [TieBreak.POINT_DIFFERENCE]}
    [question] = read([], CIRCLE, **by_difference).questions
    assert question.answers[0].startswith("length = 7")
    rulings = {"row 2: Ann v Bob": "as written"}
    assert scored([], CIRCLE, rulings=rulings, **by_difference).main.winners == ["Ann"]
    assert scored([], CIRCLE, rulings=rulings, length=7, **by_difference).main.winners == ["Bob"]


def test_a_round_robin_ends_without_a_void_match_that_was_played():
    event = scored([], sheet(LEAGUE[0], "1,Cy,Di,5-2,void", *LEAGUE[2:]))
    assert stages(event) == [("Main", "round-robin", ["Ann"])]


def test_a_forfeited_match_gives_no_pr_point():
    rows = lines(
        "Home,Away,Score,PR 1,PR 2,Notes | A,B,3-2,4,6,A retired | A,C,7-3,4,6 | B,C,7-3,6,4"
    )
    assert [each.pr_points for each in scored([], rows, pr_points=True).standings] == [1, 0, 1]


def test_pairs_who_each_meet_in_one_round_play_a_round_robin_and_its_byes_earn_nothing():
    rows = sheet('1,A,B,"7-3; 2-7; 7-1"', "1,C,bye,", '2,A,C,"3-7; 7-1; 1-7"', "2,B,bye,", "3,B,C,")
    assert ranks(scored([], rows, best_of=1)) == "A1 C2 B3"


def test_the_overall_points_are_those_of_the_stages():
    swiss = "1,A,B", "1,C,D", "1,E,bye,", "2,A,E", "2,C,B", "2,D,bye,"
    terms = read_event(b'stages.Qualifying.format = "swiss"')
    event = scored([], staged(("Qualifying", swiss), ("Play-offs", ["Final,A,C"])), **vars(terms))
    assert [each.points for each in event.standings] == [3, 2, 1, 1, 0]
    halves = staged(
        ("One", ["1,A,B", "1,C,bye,", "2,A,C", "3,B,C"]), ("Two", ["1,A,B", "2,A,C", "3,C,B"])
    )
    assert [each.points for each in scored([], halves, add_up=True).standings] == [4, 1, 1]


def test_a_table_shows_who_is_disqualified():
    last = scored([], sheet(*LEAGUE), disqualified={"Ann": True}).standings[-1]
    assert (last.player, last.status) == ("Ann", "disqualified")
