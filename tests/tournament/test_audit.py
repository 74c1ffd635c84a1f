import random
from collections import Counter
from dataclasses import replace

import pytest

from bganalyze.formats.mat.writer import write_mat
from bganalyze.replay.canonical import canonical_record
from bganalyze.reports.event import EventPart, progress
from bganalyze.rules.plays import Notation
from bganalyze.rules.score import Rules
from tests.helpers import SHORT_MATCH, converted, match_of, write
from tests.selfplay import as_text, random_record
from tests.tournament.events import discrepancies, log, logs, places, scored

HEADER = "Round,Player 1,Player 2,Score 1,Score 2,Length\n"
SHEET_AGAINST_LOG = [
    *("wrong-winner", "wrong-score", "wrong-length", "missing-log", "unlisted-log"),
    *("invalid-log", "unfinished-log", "no-result", "played-walkover", "duplicate-row"),
]


def test_in_a_64_player_event_each_planted_discrepancy_is_reported_once(run_json, tmp_path):
    rng, players = random.Random(1), [f"Player {number}" for number in range(64)]
    rows, expected, faults = [], [], SHEET_AGAINST_LOG * 2
    for number in range(96):
        if number % 32 == 0:
            rng.shuffle(players)
        names, round = players[number % 32 * 2 :][:2], number // 32 + 1
        record, score = random_record(rng, Rules(3), tuple(names), doubling=0.3)
        record.tags["Round"] = str(round)
        text, cells, length = as_text(record), list(score), 3
        winner = score.index(3)
        fault = faults.pop() if faults and number % 4 == 0 else None
        match fault:
            case "wrong-winner":
                cells.reverse()
            case "wrong-score":
                cells[1 - winner] = (cells[1 - winner] + 1) % 3
            case "wrong-length":
                cells[winner] = length = 5
            case "invalid-log":
                text = text.replace("/", "/x", 1)
            case "unfinished-log":
                text = text[: text.rindex("  2)")]
            case "no-result":
                cells = ["", ""]
            case "played-walkover":
                cells = ["w/o", ""] if winner == 0 else ["", "w/o"]
            case None:
                cells[winner] += rng.randrange(3)  # 5-2 is 3-2
        order = rng.choice((1, -1))
        row = ",".join(map(str, [round, *names[::order], *cells[::order], length]))
        rows += [row] * {"unlisted-log": 0, "duplicate-row": 2}.get(fault, 1)
        path = None if fault == "missing-log" else str(write(tmp_path / f"{number}.mat", text))
        place = None if fault == "unlisted-log" else len(rows) + 1
        expected += [(fault, place, None if fault == "duplicate-row" else path)] * bool(fault)
    sheet = write(tmp_path / "results.csv", HEADER + "\n".join(rows))
    output = run_json("standings", tmp_path, "--results", sheet)
    found = [(each["code"], each["row"], each["path"]) for each in output["discrepancies"]]
    assert (faults, Counter(found)) == ([], Counter(expected))
    assert sum(each["played"] for each in output["standings"]) == 2 * (96 - 2)  # two are unlisted
    assert list(output["progress"][0])[2:] == ["round 1", "round 2", "round 3"]


def test_two_meetings_pair_by_their_results_in_either_seat_order():
    sheet = "Player 1,Player 2,Score\nB,A,7-3\nB,A,2-9\n"
    assert discrepancies(scored(logs("A 7-2 B", "A 3-7 B"), sheet)) == []


def test_two_meetings_pair_by_round_where_a_result_is_wrong():
    results = [log("A", "7-2", "B", round=2), log("A", "7-3", "B", round="Round 1")]
    event = scored(results, HEADER + "1,A,B,7,3,7\n2,A,B,7,4,7\n")
    assert [(d.code, d.row, d.path) for d in event.discrepancies] == [
        ("wrong-score", 3, results[0].path)
    ]


@pytest.mark.parametrize(
    ("cells", "logs_decide", "counted"),
    [
        ("2,7", False, ("B", "sheet")),
        ("2,7", True, ("A", "log")),
        ("ff,w/o", True, ("B", "sheet")),
        ("7,DQ", True, ("A", "sheet")),
        (",", False, ("A", "log")),
        ("2,4", False, ("A", "log")),
    ],
)
def test_the_sheet_decides_and_a_log_only_fills_in(cells, logs_decide, counted):
    event = scored(logs("A 7-2 B"), HEADER + f"1,A,B,{cells},7\n", logs_decide=logs_decide)
    assert [(result.winner_name, result.origin) for result in event.results] == [counted]
    assert len(event.discrepancies) == 1


def test_an_invalid_log_never_decides():
    event = scored([log("C", "7-2", "D", errors=1)], HEADER + "1,C,D,2,7,7\n", logs_decide=True)
    assert places(event)[0] == (1, "D")


def test_walkovers_forfeits_and_byes_need_no_log():
    sheet = HEADER + "1,A,B,w/o,\n1,C,D,ff,\n1,E,bye,,\n"
    event = scored(logs("C 3-1 D"), sheet)
    assert discrepancies(event) == []
    assert [player for rank, player in places(event) if rank == 1] == ["A", "D", "E"]


def test_a_match_saved_in_another_format_or_with_seats_swapped_counts_once(run_json, tmp_path):
    match = match_of(SHORT_MATCH)
    swapped = canonical_record(match)
    swapped.players = swapped.players[::-1]
    for game in swapped.games:
        game.entries = [replace(entry, seat=1 - entry.seat) for entry in game.entries]
    write(tmp_path / "a.mat", SHORT_MATCH.read_bytes())
    write(tmp_path / "b.sgf", converted(match, "sgf"))
    write(tmp_path / "c.txt", write_mat(swapped, Notation.STANDARD).upper())
    assert [row["played"] for row in run_json("standings", tmp_path)["standings"]] == [1, 1]
    tables = run_json("report", tmp_path)["tables"]
    assert (len(tables["matches"]), len(tables["duplicates"])) == (1, 2)


def test_a_curled_apostrophe_is_the_same_name_and_a_club_suffix_may_be():
    event = scored(logs("O'Brien 7-3 Ann", "O\u2019Brien 7-1 Ann@Club7"))
    assert (places(event)[0], event.alias_suggestions) == ((1, "O'Brien"), [("Ann", "Ann@Club7")])


def test_one_name_in_both_seats_is_two_players():
    assert places(scored(logs("bot 7-3 bot"))) == [(1, "bot"), (2, "bot (right)")]


def test_progress_keeps_a_result_that_has_no_round():
    event = scored([log("A", "7-0", "B", 1), log("A", "7-1", "B", 2), log("A", "7-2", "B")])
    assert EventPart(event).table(progress).records()[0]["no round"] == "W 7-2 B (3)"


@pytest.mark.parametrize(("score", "codes"), [("55-2", ["impossible-score"]), ("17-9", [])])
def test_a_score_far_above_the_others_is_impossible_even_with_no_length_given(score, codes):
    sheet = f"Player 1,Player 2,Score\nAnn,Bob,5-2\nCy,Di,5-4\nEd,Flo,{score}\n"
    found = scored([], sheet, expect_logs=False).discrepancies
    assert [each.code for each in found] == codes
