import pytest

from tests.helpers import SAMPLES, SHORT_MATCH, finished, start

MATCH = SAMPLES / "matches/amber-cobalt.mat"


def test_a_move_of_a_file_and_both_of_its_ids_show_one_position(run_json):
    shown = run_json("show", MATCH, "--game", 1, "--move", 3)
    assert (shown["pips"], shown["plays"]) == ([167, 162], ["bar/23 bar/22"])
    for name in ("xgid", "gnu_id"):
        assert run_json("show", shown[name]) == shown | {"players": ["Player 2", "Player 1"]}


def test_the_board_is_numbered_from_the_movers_side(run):
    assert run("show", "XGID=-b----E-C---eE---c-e----B-:0:0:-1:65:0:0:0:7:10").stdout.startswith(
        """\
 13 14 15 16 17 18      19 20 21 22 23 24
┌──────────────────┬───┬──────────────────┐
│ ●  ·  ·  ·  ○  · │   │ ○  ·  ·  ·  ·  ● │  ○ Player 1
"""
    )


def test_stored_analysis_is_shown_with_no_engine(run):
    result = run("show", SAMPLES / "matches/amber-indigo.sgf", "--analyze", "--engine=stored")
    assert (result.exit_code, "3-ply" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    "pasted",
    [
        "-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10",
        "GNU ID: 4HPwATDgc/ABMA:cAkAAAAAAAAA",
        "Position ID: 4HPwATDgc/ABMA Match ID: cAkAAAAAAAAA",
    ],
)
def test_an_id_as_people_paste_it(pasted):
    _, output, _ = finished(start("show", pasted))
    assert "XGID=-b----E-C---eE---c-e----B-:0:0:1:00" in output


def test_show_gives_a_move_the_loss_that_its_rating_counted(run_json):
    [entry] = run_json("analyze", SHORT_MATCH, "--min-loss=0.001", "--jobs=1")["matches"]
    for mistake in entry["mistakes"][:4]:
        shown = run_json("show", SHORT_MATCH, "--move", mistake["move"], "--analyze")["analysis"]
        part = "plays" if mistake["kind"] == "checker" else "cube"
        assert shown[part] == mistake[part]
    assert entry["mistakes"]


def test_the_ranking_comes_before_the_legal_plays(run):
    text = run("show", "XGID=-b----E-C---eE---c-e----B-:0:0:1:65:0:0:0:0:10", "--analyze").stdout
    assert text.index("24/13") < text.index("Rated by") < text.index("legal plays")


def test_nobody_is_on_roll_once_the_game_is_over(run):
    text = run("show", SAMPLES / "matches/cobalt-indigo.mat", "--game=1", "--move=last").stdout
    assert "Indigo loses 2 points" in text
