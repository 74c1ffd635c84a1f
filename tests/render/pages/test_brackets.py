"""A knockout's bracket on a page."""

import pytest

from tests.helpers import write
from tests.render.pages.browsers import LETTER, PHONE, on_paper


@pytest.mark.parametrize(("players", "rounds"), [(32, 5), (64, 6), (64, 1), (64, 5), (256, 8)])
def test_paper_has_each_match_once_in_trees_that_fit_a_page(
    run, tmp_path, chromium, players, rounds
):
    names = [f"Maximiliana Featherstonehaugh de la Cruz {n}" for n in range(players)]
    rows = []
    for _ in range(rounds):
        pairs = zip(names[::2], names[1::2], strict=True)
        rows += [f"Last {len(names)},{winner},{loser}" for winner, loser in pairs]
        names = names[::2]
    sheet = write(tmp_path / "a.csv", "\n".join(["Round,Winner,Loser", *rows]))
    run("standings", "--results", sheet, "--table=stages", "-o", page := tmp_path / "a.html")
    on_screen = chromium.open(page, size=LETTER).texts(".tie-match")
    with on_paper(chromium.page):
        printed, trees = chromium.texts(".tie-match"), chromium.boxes(".bracket")
    assert len(on_screen) == len(rows)
    assert sorted(printed) == sorted(on_screen)
    assert max(bottom - top for _, top, _, bottom in trees) < LETTER[1]


ALIKE = "Christopher Anderson", "Christopher Andrews"
DRAW = "Round,Winner,Loser\nQF,{0},Di\nQF,{1},Ed\nSF,{0},{1}\nF,{0},Flo".format(*ALIKE)


def test_long_names_are_whole_and_a_phone_is_told_to_scroll(run, tmp_path, chromium):
    sheet = write(tmp_path / "a.csv", DRAW)
    assert "…" not in run("standings", "--results", sheet).stdout
    run("standings", "--results", sheet, "-o", page := tmp_path / "a.html")
    assert chromium.open(page).texts(".sideways") == []
    assert "Scroll" in chromium.open(page, size=PHONE).text(".sideways")
    assert set(chromium.each(".tie-match bdi", "node.scrollWidth - node.clientWidth")) == {0}


def test_a_player_with_a_bye_is_drawn_before_their_first_match(run, tmp_path, chromium):
    rows = "QF,Ann,Bye,,\nQF,Bob,Cy,7,2\nQF,Di,Ed,7,3\nQF,Flo,Bye,,\nSF,Ann,Bob,7,1"
    sheet = write(tmp_path / "a.csv", f"Round,Player 1,Player 2,Score 1,Score 2\n{rows}")
    assert "Flo ─" in run("standings", "--results", sheet).stdout
    run("standings", "--results", sheet, "-o", page := tmp_path / "a.html")
    drawn = ["Ann bye", "Bob 7 Cy 2", "Ann 7 Bob 1", "Di 7 Ed 3", "Flo bye"]
    assert chromium.open(page).texts(".tie-match") == drawn


def test_a_play_off_is_its_players_last_word(run_json, tmp_path):
    rows = "Round,Winner,Loser\nSF,Ann,Cy\nSF,Bob,Di\nThird place,Di,Cy\nFinal,Ann,Bob"
    standings = run_json("standings", "--results", write(tmp_path / "a.csv", rows))["standings"]
    assert [row["status"] for row in standings[2:]] == [
        "won the play-off for place 3",
        "lost the play-off for place 3",
    ]
