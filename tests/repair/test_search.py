import random
import re
from collections import Counter

import pytest

from bganalyze.formats.mat.edits import edited
from bganalyze.repair.search import diagnose
from tests import corpus, planting
from tests.benchmarks.repair import TYPOS, place_of_truth, visible_typos
from tests.helpers import SAMPLES, converted, game, match_of, moves_and_score, transcript

TEXT = (SAMPLES / "matches/amber-cobalt.mat").read_text()
TRUE = match_of(TEXT)


def cell(game, move):
    return TRUE.games[game - 1].moves[move - 1].written.span


def retyped(text, span, new):
    return planting.retyped(match_of(text), span, new)[0]


def with_lines(change):
    lines = TEXT.split("\n")
    change(lines)
    return "\n".join(lines)


def place(text, use_engine=False):
    broken = match_of(text)
    assert not broken.valid
    return place_of_truth(TRUE, broken, use_engine)


def mended(match, repair):
    return match_of("\n".join(edited(match.record.lines, repair.edits)))


@pytest.mark.parametrize(
    "planter",
    [
        planting.unplayed_die,
        planting.unreadable_play,
        planting.opening_double,
        planting.wrong_cube_value,
        planting.wrong_points,
        planting.wrong_score_line,
        planting.crawford_double,
        planting.double_without_the_cube,
    ],
)
def test_a_planted_fault_is_undone(planter):
    faulty = planting.planted(planter, [TRUE], random.Random(1), 4)
    assert {place(text) for _, text, _ in faulty} <= {1, 2, 3}


@pytest.mark.parametrize("use_engine", [False, True])
@pytest.mark.parametrize("typo", TYPOS)
def test_a_common_typo_is_nearly_always_among_the_first_three(typo, use_engine):
    matches = map(match_of, sorted((SAMPLES / "event").glob("*.mat")))
    cases = visible_typos(TYPOS[typo], matches, random.Random(1), Counter())
    places = [place_of_truth(true, broken, use_engine) for true, broken in cases]
    assert sum(place in (1, 2, 3) for place in places) >= 13


def test_the_cause_is_found_above_the_line_with_the_error():
    broken = match_of(retyped(TEXT, cell(1, 5), "31: 13/9"))
    [error] = broken.diagnostics
    assert [edit.line for edit in diagnose(broken).repairs[0].edits] == [cell(1, 5).line]
    assert error.line > cell(1, 5).line


def test_two_typos_in_one_game_and_a_third_in_another():
    text = TEXT
    for span in (cell(1, 3), cell(1, 20), cell(2, 7)):
        text = retyped(text, span, planting.text_at(TRUE, span).replace("/", "/x", 1))
    assert place(text) == 1


def test_a_repeated_row():
    line = cell(2, 9).line
    assert place(with_lines(lambda lines: lines.insert(line, lines[line - 1]))) == 1


def test_a_row_with_its_cells_swapped():
    left, right = (planting.text_at(TRUE, cell(1, move)) for move in (3, 4))
    line = cell(1, 3).line - 1
    assert place(with_lines(lambda lines: lines.__setitem__(line, f"  2) {right:28}{left}"))) == 1


def test_a_result_in_the_wrong_column():
    last = TRUE.games[1].written.result.span
    text = retyped(TEXT, last, " " * 30 + "Wins 2 points").partition(" Game 3")[0]
    broken = match_of(text)
    assert not broken.valid
    assert mended(broken, diagnose(broken).repairs[0]).score == (4, 0)


@pytest.mark.parametrize("moves", [(4,), (3, 4)], ids=["a turn", "a row"])
def test_what_is_missing_is_put_back(moves):
    line = cell(1, 4).line - 1
    text = retyped(TEXT, cell(1, 4), "") if len(moves) == 1 else with_lines(lambda t: t.pop(line))
    broken = match_of(text)
    again = mended(broken, diagnose(broken).repairs[0])
    assert again.valid
    assert moves_and_score(again)[1][0][1][5:] == moves_and_score(TRUE)[1][0][1][5:]


def test_an_illegal_play_that_the_game_follows_from_may_stand():
    broken = match_of(SAMPLES / "broken/illegal-play.mat")
    [ruling] = [repair for repair in diagnose(broken).repairs if repair.lets_stand]
    assert [(d.code, d.is_error) for d in mended(broken, ruling).diagnostics] == [
        ("illegal-play", False)
    ]


def test_past_its_budget_the_search_says_so():
    diagnosis = diagnose(match_of(retyped(TEXT, cell(1, 20), "66: 1/0")), budget=50)
    assert diagnosis.repairs == []
    assert "budget of 50" in diagnosis.notes[0]


def test_a_file_without_lines_gets_advice_but_no_edit():
    sgf = re.sub(r";W\[(\d)\d", r";W[\1\1", converted(TRUE, "sgf"), count=1)
    best = diagnose(match_of(sgf)).repairs[0]
    assert best.edits == []
    assert best.errors_left == 0


@corpus.needs_corpus
def test_real_files_with_a_repeated_cell_and_a_true_illegal_play():
    repeated, stood = (
        diagnose(match_of(corpus.FOLDER / name)) for name in ("classic/0018.mat", "paired/hq8s.mat")
    )
    assert "remove" in repeated.repairs[0].summary
    assert any("true illegal play" in note for note in stood.notes)


def test_two_rows_out_of_order():
    line = cell(1, 7).line
    text = with_lines(lambda lines: lines.insert(line, lines.pop(line - 1)))
    assert place(text) == 1


@pytest.mark.parametrize(("mark", "count"), [(".", 1), ("", 1), ("-", 1), ("-", 4)])
def test_a_mistyped_slash_is_mended_in_place(mark, count):
    written = planting.text_at(TRUE, cell(1, 3))
    broken = match_of(retyped(TEXT, cell(1, 3), written.replace("/", mark, count)))
    best = diagnose(broken).repairs[0]
    assert best.summary.endswith(f'"{written}"')
    assert best.confidence >= 0.9


def test_a_mistyped_match_length():
    broken = match_of(TEXT.replace(f"{TRUE.length} point match", "3 point match"))
    assert moves_and_score(mended(broken, diagnose(broken).repairs[0])) == moves_and_score(TRUE)


def test_a_take_typed_for_a_pass():
    broken = match_of(
        (SAMPLES / "broken/false-match-end.mat").read_text().replace("Drops", "Takes")
    )
    assert diagnose(broken).repairs[0].summary == 'line 6: "Takes" should be "Drops"'


def test_retyping_a_garbled_result_deletes_no_play():
    best = diagnose(match_of(TEXT.replace("Wins", "Wnis", 1))).repairs[0]
    assert ('should be "Wins' in best.summary, best.cautions) == (True, ())


def test_a_result_with_a_wrong_number_is_renumbered_in_either_column():
    rows = "31: 8/5 6/5 | Doubles => 2\nDrops |\n      Wins 2 points"
    text = transcript(game(rows), game("31: 8/5 6/5 |", 2, (0, 1)), length=5)
    assert diagnose(match_of(text)).repairs[0].summary.endswith('should be "Wins 1 point"')
