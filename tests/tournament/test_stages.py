"""Events as directors run them and write them down."""

import io
from random import Random

import pytest
from openpyxl import Workbook

from bganalyze.app.event_settings import read_event
from bganalyze.errors import InputError
from tests.tournament import draws
from tests.tournament.events import answered, discrepancies, log, logs, ranks, scored, sheet, stages

QUARTERS = "QF,A,H", "QF,D,E", "QF,B,G", "QF,C,F"
EIGHT = *QUARTERS, "SF,A,D", "SF,B,C", "Final,A,B"
EIGHT_PLACES = "A1 B2 C3 D3 E5 F5 G5 H5"
PARTS = {
    "Group A": ["1,A,C", "2,A,E", "3,C,E"],
    "Group B": ["1,B,D", "2,B,F", "3,D,F"],
    "Main": ["SF,A,D", "SF,B,C", "Final,B,A"],
    "Consolation": ["Final,E,F"],
}
STAGES = [
    ("Group A", "round-robin", ["A"]),
    ("Group B", "round-robin", ["B"]),
    ("Main", "knockout", ["B"]),
    ("Consolation", "knockout", ["E"]),
]
STAGED = [f"{stage},{row}" for stage, rows in PARTS.items() for row in rows]


def a_worksheet_for_each():
    book, data = Workbook(), io.BytesIO()
    book.active.append(["Notes", "Lunch is at one"])
    for stage, rows in PARTS.items():
        worksheet = book.create_sheet(stage)
        for line in sheet(*rows).splitlines():
            worksheet.append(line.split(","))
    book.save(data)
    return data.getvalue()


def logs_in(folder_of):
    cells = (row.split(",") for row in STAGED)
    return [
        log(winner, "5-2", loser, played, length=5)._replace(path=f"{folder_of(stage)}/{at}.mat")
        for at, (stage, played, winner, loser) in enumerate(cells)
    ]


LAYOUTS = {
    **{
        column: sheet(*STAGED[::-1], columns=f"{column},Round")
        for column in ("Stage", "Group", "Flight", "Draw", "Division")
    },
    "stage and group": sheet(
        *(
            r.replace("Group ", "Groups,") if "Group" in r else r.replace(",", ",,", 1)
            for r in STAGED
        ),
        columns="Stage,Group,Round",
    ),
    "a group column that the other stages leave empty": sheet(
        *(
            r.replace("Group ", "").replace("Main", "").replace("Consolation,", ",Cons ")
            for r in STAGED
        ),
        columns="Group,Round",
    ),
    "written once": sheet(
        *(f"{'' if at else name},{row}" for name in PARTS for at, row in enumerate(PARTS[name])),
        columns="Stage,Round",
    ),
    "in the round": sheet(*(row.replace(",", " ", 1) for row in STAGED)),
    "titles": "\n".join(f"{stage}\n{sheet(*rows)}\n" for stage, rows in PARTS.items()),
    "worksheets": a_worksheet_for_each(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sheet_divides_an_event(layout):
    event = scored([], LAYOUTS[layout])
    assert stages(event) == STAGES
    assert ranks(event) == "B1 A2 C3 D3 E5 F5"
    assert event.discrepancies == []


def test_folders_divide_an_event():
    assert stages(scored(logs_in(lambda stage: f"cup/{stage}"))) == STAGES


def test_logs_in_one_folder_take_their_stages_from_the_sheet():
    event = scored(logs_in(lambda stage: "cup"), LAYOUTS["Stage"])
    assert (stages(event), event.discrepancies) == (STAGES, [])


def test_folders_that_are_no_draws_add_up_to_one_table():
    results = logs("A 7-0 B", "A 7-0 B", "B 7-0 A")
    filed = [
        each._replace(path=f"club/{month}/1.mat")
        for each, month in zip(results, "xyz", strict=True)
    ]
    assert [(s.player, s.points) for s in scored(filed).standings] == [("A", 2), ("B", 1)]


def test_the_event_file_divides_an_event_and_overrules_what_the_results_show():
    terms = read_event(b"""
        length = 5
        [stages.Heats]
        rounds = [1, 2, 3]
        format = "Swiss"
        [stages.Cup]
        rounds = ["semi-final", "final"]
        main = true
        round_lengths = { Final = 9 }""")
    event = scored([], sheet(*PARTS["Group A"], "SF,C,E", "F,C,A,9-7"), **vars(terms))
    assert stages(event) == [("Heats", "swiss", ["A"]), ("Cup", "knockout", ["C"])]
    assert (event.stages[1].lengths, event.discrepancies) == ([5, 9], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[stages.Main]\nfromat = "swiss"', "stages.Main: unknown key .*did you mean format"),
        ('format = "ladder"', 'format: "ladder" is not one of'),
        ('format = "knockout"\nlosses = 2', "only to the format swiss"),
        ("[stages.A]\nmain = true\n[stages.B]\nmain = true", "only one stage"),
        ("[stages.A]\nlength = 0", "stages.A.length: it must be 1"),
        ('stages = ["A"]', "a table of its own"),
        ('engine = "auto"', "not from auto"),
    ],
)
def test_bad_terms_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_event(text.encode())


def test_an_older_file_may_have_an_alias_that_is_now_a_key():
    assert read_event(b'version = 1\n[aliases]\nFormat = ["fmt"]').aliases == {"Format": ["fmt"]}


def test_a_swiss_that_ends_in_a_knockout_is_two_stages_and_orders_the_rest():
    swiss = ["1,A,H", "1,B,G", "1,C,F", "1,D,E", "2,A,D", "2,B,C", "2,E,H", "2,F,G"]
    event = scored([], sheet(*swiss, "SF,D,A", "SF,C,B", "Final,D,C"))
    assert [stage[:2] for stage in stages(event)] == [
        ("Qualifying", "swiss"),
        ("Play-offs", "knockout"),
    ]
    assert ranks(event) == "D1 C2 A3 B3 E5 F5 G7 H7"


@pytest.mark.parametrize("name", ["Consolation", "Silver"])
def test_losers_drop_into_a_progressive_consolation(name):
    side = "1,E,H", "1,F,G", "2,E,C", "2,D,F", "3,E,D", "4,E,B"
    rows = [*(f"{name},{row}" for row in side), *(f"Gold,{row}" for row in EIGHT)]
    event = scored([], sheet(*rows, columns="Flight,Round"))
    assert ranks(event) == EIGHT_PLACES
    assert ranks(event.stages[1]) == "E1 B2 D3 C4 F4 G6 H6"


@pytest.mark.parametrize("label", ["3rd place", "Play-off", "Final"])
def test_a_play_off_splits_third_place(label):
    assert ranks(scored([], sheet(f"{label},D,C", *EIGHT))) == "A1 B2 D3 C4 E5 F5 G5 H5"


def test_groups_need_not_be_named():
    event = scored([], sheet(*PARTS["Group A"], *PARTS["Group B"], *PARTS["Main"]))
    assert [(name, winners) for name, _, winners in stages(event)] == [
        ("Group 1", ["A"]),
        ("Group 2", ["B"]),
        ("Play-offs", ["B"]),
    ]


def test_finals_may_name_a_stage():
    rows = [row for row in STAGED if "Group" in row]
    rows += ["Finals,1,A,D", "Finals,1,B,C", "Finals,2,B,A"]
    event = scored([], sheet(*rows, columns="Stage,Round"))
    assert (ranks(event), event.discrepancies) == ("B1 A2 C3 D3 E5 F5", [])


def test_a_best_of_three_final_has_one_winner():
    event = scored([], sheet(*EIGHT, "Final,B,A,5-0", "Final,B,A,5-1"))
    assert (event.stages[0].winners, event.discrepancies) == (["B"], [])


def test_both_grand_finals_may_have_one_name():
    rows = "W1,A,D", "W1,B,C", "W2,A,B", "L1,C,D", "L2,B,C", "Final,B,A", "Final,A,B,5-1"
    event = scored([], sheet(*rows))
    assert (ranks(event), event.discrepancies) == ("A1 B2 C3 D4", [])


def test_winners_alone_and_walkovers_are_enough():
    event = scored([], "Winner,Loser,Notes\nA,B\nA,D,walkover\nB,C\n")
    assert ranks(event) == "A1 B2 C3 D3"


def test_a_bye_is_no_match_and_changes_nothing_in_a_knockout():
    rows = "SF,B,C", "Final,A,B"
    written, hidden = scored([], sheet("SF,A,bye,", *rows)), scored([], sheet(*rows))
    assert [(s.rank, s.played, s.points) for s in written.standings] == [
        (1, 1, 1),
        (2, 2, 1),
        (3, 1, 0),
    ]
    assert ranks(hidden) == ranks(written)


def test_one_players_run_of_wins_is_no_knockout():
    event = scored(logs("A 7-0 B", "A 7-0 C", "A 7-0 D", "A 7-0 E"))
    assert (event.stages[0].format, ranks(event)) == ("league", "A1 B2 C2 D2 E2")


@pytest.mark.parametrize(
    ("format", "true"), [("swiss", "A1 B2 C2 D4"), ('"knockout', "A1 C2 B3 D4")]
)
def test_two_rounds_of_four_may_be_a_swiss_or_a_knockout(format, true):
    assert ranks(answered(sheet("1,A,B", "1,C,D", "2,A,C", "2,B,D"), format)) == true


def test_a_knockout_in_progress():
    event = scored(
        [], sheet(*QUARTERS, "SF,A,D", "SF,B,C,", "Final,A,Winner of SF2,", "3rd place,,,")
    )
    [stage] = event.stages
    assert (stage.winners, stage.still_in) == ([], ["A", "B", "C"])
    assert [match.players for match in stage.fixtures] == [("B", "C"), ("A", "")]
    assert ranks(event) == "A1 B1 C1 D3 E5 F5 G5 H5"
    assert event.discrepancies == []


@pytest.mark.parametrize("seed", range(4))
def test_a_draw_cut_short_never_has_a_winner(seed):
    rng = Random(seed)
    played = draws.knockout(12 + seed, rng, lambda number, left: f"Last {left}")
    for cut in range(1, len(played.rows)):
        assert scored([], draws.sheet_of(played.rows[:cut], rng)).stages[0].winners == []


def test_a_first_round_may_wait_for_an_opponent():
    [stage] = scored([], sheet("SF,A,TBD,", "SF,B,C")).stages
    assert stage.still_in == ["A", "B"]


def test_a_round_robin_in_progress_lists_the_pairs_that_have_not_met():
    [stage] = scored([], sheet("Group A,A,B", "Group A,A,C", columns="Stage")).stages
    assert ([match.players for match in stage.fixtures], stage.winners) == ([("B", "C")], [])


def test_a_player_who_goes_on_after_a_loss_is_reported_and_placed_by_the_later_result():
    event = scored([], sheet("QF,H,A", *EIGHT[1:]))
    assert discrepancies(event) == [("already-out", 6)]
    assert ranks(event) == EIGHT_PLACES


@pytest.mark.parametrize(
    ("again", "terms"),
    [("A (re-entry),H,5-2", {}), ("A,H,5-2,rebuy", {}), ("A,H", {"re_entries": True})],
)
def test_a_re_entry_is_no_fault(again, terms):
    event = scored([], sheet("QF,D,A", f"QF,{again}", *EIGHT[2:]), **terms)
    assert (ranks(event), event.discrepancies) == ("A1 B2 C3 D3 F5 G5 H5", [])


def test_two_results_for_one_match_are_asked_about():
    rows = sheet("1,A,B", "1,B,A")
    assert ranks(answered(rows, "both count")) == "A1 B1"
    assert ranks(answered(rows, '"row 2: A v B" = "void"')) == "B1 A2"


def test_of_two_results_for_one_match_the_one_with_a_log_counts():
    event = scored([log("B", "5-2", "A", length=5)], sheet("1,A,B", "1,B,A"))
    assert (ranks(event), discrepancies(event)) == ("B1 A2", [("contradiction", 2)])


def test_a_player_twice_in_a_round():
    assert discrepancies(scored([], sheet("1,A,B", "1,C,A"))) == [("twice-in-a-round", 3)]


def test_a_league_may_play_several_matches_in_each_round():
    assert discrepancies(scored([], sheet("1,A,B", "1,A,C", "1,B,D", "1,C,D"))) == []


@pytest.mark.parametrize(
    ("cells", "length", "code", "wins"),
    [
        ("2-1", 3, "unfinished-score", 0),
        ("2-1,adjourned", None, "unfinished-score", 0),
        ("30-1", 3, "impossible-score", 1),
        ("4-3", 3, "impossible-score", 1),
        ("3-3", 3, "impossible-score", 0),
        ("8-1", 3, None, 1),
        ("3-1,adjourned and then finished", None, None, 1),
    ],
)
def test_a_score_must_be_able_to_end_the_match(cells, length, code, wins):
    event = scored([], sheet(f"1,A,B,{cells}"), length=length)
    assert discrepancies(event) == [(code, 2)] * bool(code)
    assert sum(standing.wins for standing in event.standings) == wins


def test_a_sheet_may_write_every_win_as_1_0():
    assert discrepancies(scored([], sheet("1,A,B,1-0", "1,C,D,0-1"), length=7)) == []


def test_a_log_with_no_names_counts_for_nobody():
    event = scored([log("", "7-2", ""), log("A", "7-2", "B")])
    assert (discrepancies(event), ranks(event)) == ([("unnamed-log", None)], "A1 B2")


def test_an_event_may_have_logs_of_only_some_matches():
    event = scored([log("A", "5-2", "B", length=5)], sheet(*EIGHT), expect_logs=False)
    assert event.discrepancies == []
