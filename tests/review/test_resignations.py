import pytest

from tests.helpers import game, match_of, transcript, write
from tests.review.rating import rated

OPENING = "  1) 31: 8/5 6/5                 42: 8/4 6/4\n  2) 61: 13/7 8/7\n"
# Bob has three checkers left and is on roll. Ann then bears off, so only a doublet saves him.
LAST_CHANCE = "; Set Pos=-C----------------------c-/1\n  1) 21: 1/off 1/off\n"


def resignations(rows, length=7, score=(0, 0)):
    match = match_of(transcript(game(rows, score=score), length=length))
    assert match.valid
    return [each for each in rated(match).mistakes if each.kind == "resignation"]


def test_an_early_resignation_is_a_blunder_of_the_player_who_resigned():
    [found] = resignations(OPENING + "      Wins 2 points\n")
    assert (found.seat, found.move, found.made, found.best, found.grade) == (
        1, 4, "resign a gammon", "play on", "blunder",
    )  # fmt: skip


def test_a_greater_resignation_loses_more():
    losses = [resignations(f"{OPENING}      Wins {n} points\n", 0)[0].loss for n in (1, 2, 3)]
    assert [loss - losses[0] for loss in losses] == pytest.approx([0, 1, 2])


def test_the_player_who_has_just_moved_can_resign_too():
    [found] = resignations(OPENING + " " * 34 + "Wins 1 point\n")
    assert (found.seat, found.playing_on.chances.win > 0.4) == (0, True)


def test_a_resignation_is_no_part_of_pr():
    def ratings(rows):
        ann, bob = rated(match_of(transcript(game(rows), length=7))).ratings
        return ann.pr, bob.pr, bob.errors, bob.decisions

    assert ratings(OPENING + "      Wins 2 points\n") == ratings(OPENING)


def test_a_roll_that_the_record_may_leave_out_excuses_a_resignation():
    assert resignations(LAST_CHANCE + "      Wins 2 points\n", 0) == []


def test_resigning_after_the_saving_roll_is_a_blunder():
    rows = LAST_CHANCE.rstrip() + " " * 11 + "66:\n      Wins 2 points\n"
    assert [each.loss for each in resignations(rows, 0)] == [2]


def test_giving_up_the_whole_match_is_not_rated():
    assert resignations(OPENING + "      Wins 7 points and the match\n") == []


def test_a_servers_word_for_a_forfeit_is_not_rated_where_it_ends_the_record():
    rows = OPENING.rstrip() + " " * 15 + "Losses 3 point\n      Wins 3 point and the match\n"
    assert resignations(rows, length=3) == []


def test_show_gives_a_resignation_the_verdict_of_analyze(run, run_json, tmp_path):
    path = write(tmp_path / "a.mat", transcript(game(OPENING + "      Wins 2 points\n"), length=7))
    listed = run("analyze", path, "--top=1", "--jobs=1").stdout.split("Worst mistakes")[1]
    shown = run("show", path, "--move=4", "--analyze").stdout
    verdict = [line.strip() for line in listed.splitlines() if "loses" in line or "worth" in line]
    assert [line in shown for line in verdict] == [True, True]
    assert run_json("show", path, "--move=4", "--analyze")["analysis"]["resignation"]["loss"] > 1


@pytest.mark.parametrize(
    ("result", "length"),
    [("Wins 3 points and the match", 3), ("Wins 1 point", 1), ("Wins 1 point\n; lost on time", 7)],
)
def test_a_resignation_that_may_be_a_loss_on_time_is_not_rated(result, length):
    assert resignations(f"{OPENING}      {result}\n", length) == []
