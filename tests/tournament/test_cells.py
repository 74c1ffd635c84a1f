"""Cells that look like a result and are none, and results that are spread over several cells."""

# ruff: noqa: E501  # a sheet reads best on one line

import pytest

from bganalyze.errors import InputError
from bganalyze.tournament.event import TieBreak
from tests.tournament.events import answered, lines, log, ranks, read, scored, sheet, stages, tabs

LEAGUE = "1,Ann,Bob", "1,Cy,Di", "2,Ann,Cy", "2,Bob,Di", "3,Bob,Cy", "3,Ann,Di"
SEMIS = "SF,Ann,Di", "SF,Bob,Cy"
ANN, BOB, OPEN, TABLE = "Ann1 Bob2 Cy3 Di3", "Bob1 Ann2 Cy3 Di3", "Ann1 Bob1 Cy3 Di3", "Ann1 Bob2 Cy3 Di4"  # fmt: skip
MARKDOWN = (
    "|Round|Player 1|Player 2|Score|\n|---|---|---|---|\n|SF|**Ann**|Di|5-1|\n|SF|**Bob**|Cy|5-1|\n"
)


def wins(event):
    return [standing.wins for standing in event.standings]


@pytest.mark.parametrize(
    "rows",
    [
        sheet(*SEMIS, "Final,Ann,Bob,19:30"),
        sheet(*SEMIS, "Final,Ann,Bob,14/3"),
        "Round,Home,Away,Score,Winner | SF,Ann,Di,5-1,Ann | SF,Bob,Cy,5-1,Bob | Final,Ann,Bob,,Bob",
        "Round,Player,Opponent,Score,Won | SF,Ann,Di,5-1,TRUE | SF,Bob,Cy,5-1,TRUE | Final,Ann,Bob,,FALSE",
    ],
)  # fmt: skip
def test_a_final_that_may_not_have_been_played_is_asked_about(rows):
    assert ranks(answered(lines(rows), "unfinished")) == OPEN


def test_a_match_that_is_marked_as_not_counting_is_asked_about():
    rows = sheet(*(f"yes,{row}" for row in LEAGUE), "no,4,Di,Ann", columns="Confirmed,Round")
    assert wins(answered(rows, "void")) == [3, 2, 1, 0]


@pytest.mark.parametrize("example", ["e.g. 1,John,Jane", "1,John,Jane,5-0,just an example"])
def test_a_templates_example_is_asked_about(example):
    assert ranks(answered(sheet(example, *LEAGUE), "void")) == TABLE


def test_a_name_under_forfeit_has_lost_and_one_under_walkover_may_have_won():
    rows = lines("Round,Home,Away,Score,{} | SF,Ann,Di,5-1 | SF,Bob,Cy,5-1 | Final,Ann,Bob,,Bob")
    assert ranks(scored([], rows.format("Forfeited by"))) == ANN
    assert ranks(answered(rows.format("Walkover"), "Bob won")) == BOB


def test_bold_type_is_asked_about_where_it_marks_a_loser():
    assert ranks(scored([], MARKDOWN + "|Final|**Ann**|Bob|5-3|")) == ANN
    assert ranks(answered(MARKDOWN + "|Final|Ann|**Bob**|5-3|", "Bob won")) == BOB
    cross = "||Ann|Bob|Cy|\n|-|-|-|-|\n|**Ann**||2-5|1-5|\n|**Bob**|||3-5|\n|**Cy**||||"
    assert ranks(scored([], cross)) == "Cy1 Bob2 Ann3"


def test_a_ditto_mark_repeats_the_cell_above():
    assert wins(scored([], lines("Winner,Loser | Ann,Bob | ditto,Cy | Bob,Cy"))) == [2, 1, 0]


def test_a_match_that_is_merged_over_two_rows_counts_once():
    merged = [f"{column}{row}:{column}{row + 1}" for column in "AB" for row in (2, 4, 6)]
    book = tabs(merged, Results=lines("Winner,Loser | Ann,Bob | , | Ann,Cy | , | Bob,Cy | ,"))
    assert wins(scored([], book)) == [2, 1, 0]


def test_worksheets_that_are_seasons_do_not_add_up_unasked():
    book = tabs(**{"2025": sheet("1,Di,Ann", "2,Di,Bob"), "2026": sheet(*LEAGUE)})
    assert ranks(answered(book, '"2026"')) == TABLE


@pytest.mark.parametrize("short", [("1", "2", "3"), ("Ann", "Bob", "Cy"), ("AL", "BR", "CF")])
def test_opponents_may_go_by_number_first_name_or_initials(short):
    rows = "Player,Opponent,Result | Ann Lee,{1},W | Ann Lee,{2},W | Bob Ray,{0},L | Bob Ray,{2},W | Cy Fox,{0},L | Cy Fox,{1},L"
    assert wins(scored([], lines(rows.format(*short)))) == [2, 1, 0]


def test_one_side_of_a_match_may_lack_the_score_or_have_the_next_day():
    rows = "Date,Player,Opponent,Result | 2026-01-13,Ann,Bob,W 5-2 | 2026-01-14,Bob,Ann,L | 2026-01-20,Ann,Cy,W | 2026-01-20,Cy,Ann,L 1-5 | 2026-01-27,Bob,Cy,W 5-0 | 2026-01-28,Cy,Bob,L 0-5"
    assert wins(scored([], lines(rows))) == [2, 1, 0]


def test_a_players_own_two_points_are_a_win():
    rows = "Player,Opponent,Points | Ann,Bob,2 | Cy,Ann,1 | Bob,Cy,2"
    assert ranks(scored([], lines(rows))) == "Ann1 Bob2 Cy3"


def test_a_formula_that_shows_0_for_an_empty_seat_names_nobody():
    assert (
        ranks(scored([], sheet("SF,Ann,Di", "SF,Bob,Cy,", "Final,Ann,0,"))) == "Ann1 Bob1 Cy1 Di3"
    )


def test_crosstables_may_stand_side_by_side():
    rows = "Group A,Ann,Bob,Cy,,Group B,Ivy,Jon,Kim | Ann,,5-1,5-2,,Ivy,,5-1,5-2 | Bob,1-5,,5-0,,Jon,1-5,,5-3 | Cy,2-5,0-5,,,Kim,2-5,3-5,"
    assert ranks(scored([], lines(rows))) == "Ann1 Bob2 Cy3 Ivy1 Jon2 Kim3"


def test_a_crosstable_with_its_totals_at_the_foot_must_say_which_way_it_reads():
    rows = lines("{},Ann,Bob,Cy | Ann,,0,0 | Bob,1,,0 | Cy,1,1, | Total,2,1,0")
    with pytest.raises(InputError, match="may be read down"):
        read([], rows.format(""))
    assert ranks(scored([], rows.format("Loser / Winner"))) == "Ann1 Bob2 Cy3"
    assert ranks(scored([], rows.format("Winner / Loser"))) == "Cy1 Bob2 Ann3"


def test_a_penalty_beside_a_crosstable_is_asked_about():
    rows = ",Ann,Bob,Cy,Penalty | Ann,,W,W,-2 | Bob,L,,W,0 | Cy,L,L,,0"
    [question] = read([], lines(rows)).questions
    assert any(answer.startswith("extra_points.Ann") for answer in question.answers)


def test_one_logs_round_gives_none_to_a_sheet_that_has_no_rounds():
    rows = lines("Player 1,Player 2,Score | Ann,Di,7-2 | Bob,Cy,7-2 | Ann,Bob,7-2")
    event = scored([log("Ann", "7-2", "Di", round="Final")], rows, expect_logs=False)
    assert (ranks(event), stages(event)) == (ANN, [("Main", "knockout", ["Ann"])])


def test_an_initial_d_in_a_pairing_is_no_defeat():
    rows = "Match,Score | Dave D v Tom,5-1 | Dave D v Kim,5-2 | Kim v Tom,5-0"
    assert ranks(scored([], lines(rows))) == "Dave D1 Kim2 Tom3"


def test_a_players_worksheet_may_list_only_the_opponents():
    cards = {"Ann": "Bob,5-1 | Cy,5-2", "Bob": "Ann,1-5 | Cy,5-0", "Cy": "Ann,2-5 | Bob,0-5"}
    book = tabs(**{name: lines(f"Opponent,Score | {rows}") for name, rows in cards.items()})
    assert wins(scored([], book)) == [2, 1, 0]
    with pytest.raises(InputError, match="lacks a column for each player"):
        read([], tabs(Diary=lines(f"Opponent,Score | {cards['Ann']}")))


def test_a_table_of_wins_and_losses_below_the_matches_holds_none():
    rows = "Home,Away,Score | Ann,Bob,5-1 | Ann,Cy,5-1 | Bob,Cy,5-1 |  | Table,W,L | Ann,2,0 | Bob,1,1 | Cy,0,2"
    assert wins(scored([], lines(rows))) == [2, 1, 0]


def test_a_column_may_name_whoever_had_the_lower_pr():
    rows = "Home,Away,Score,PR 1,PR 2,PR winner | Ann,Bob,5-1,6.1,4.2,Bob | Ann,Cy,5-1,3.3,5.1,Ann | Bob,Cy,5-1,3.5,7.5,Bob"
    assert ranks(answered(lines(rows), "pr_points")) == "Ann1 Bob1 Cy3"


def test_tables_side_by_side_may_each_have_one_column_for_both_players():
    rows = "Main,,,,Plate | Round,Match,Score,,Round,Match,Score | SF,Ann v Di,5-1,,F,Di v Cy,5-0 | SF,Cy v Bob,2-5 | F,Ann v Bob,5-4"
    event = scored([], lines(rows))
    assert stages(event) == [("Main", "knockout", ["Ann"]), ("Plate", "knockout", ["Di"])]


def test_where_pairs_meet_twice_a_week_the_same_score_may_be_a_second_match():
    rows = "Week,Home,Away,Score | 1,A,B,5-4 | 1,C,D,5-1 | 1,A,B,5-4 | 2,A,C,5-0 | 2,B,D,5-2"
    assert [found.code for found in scored([], lines(rows)).discrepancies] == ["duplicate-row"]
    assert answered(lines(f"{rows} | 2,B,D,1-5"), "both count").standings[0].wins == 3


def test_every_match_of_a_series_counts_for_the_point_difference():
    rows = "Home,Away,Match 1,Match 2,Match 3 | A,B,5-0,4-5,5-4 | B,C,5-4,0-5,5-0 | C,A,5-4,5-4"
    event = scored([], lines(rows), tie_breaks=[TieBreak.POINT_DIFFERENCE])
    figures = [(s.player, s.wins, s.points_for, s.points_against) for s in event.standings]
    assert figures == [("A", 1, 22, 19), ("C", 1, 19, 18), ("B", 1, 19, 23)]


def test_a_score_after_the_winners_name_is_the_winners():
    rows = "Round,Home,Away,Result | SF,Di,Ann,Ann won 7-2 | SF,Bob,Cy,Bob wins 7-0 | F,Bob,Ann,Ann won 7-6"
    event = scored([], lines(rows))
    assert (ranks(event), event.standings[0].points_for) == (ANN, 14)


def test_two_who_share_a_place_in_the_placings_are_no_player():
    assert ranks(scored([], sheet(*SEMIS, "F,Ann,Bob") + "\n\n3rd/4th,Cy and Di")) == ANN


def test_rows_under_the_titles_of_rounds_need_only_a_header():
    with pytest.raises(InputError, match="add one on top"):
        read([], lines("SEMI FINALS | Ann,7,Di,2 | Bob,7,Cy,1 | FINAL | Ann,7,Bob,3"))
