"""A position as a picture."""

from functools import partial
from xml.etree import ElementTree

import pytest
import resvg_py

from bganalyze.formats.notation import read_play
from bganalyze.render.pages.picture import arrows_of, as_png, board_file
from bganalyze.rules.game import GameState

START = GameState.start()


def drawn(players=("Ann", "Bob"), **options):
    return ElementTree.fromstring(board_file(START._replace(dice=(6, 5)), players, **options))


@pytest.mark.parametrize(
    ("play", "arrows"),
    [
        ("24/18 18/13", [(24, 2, 13, 6)]),
        ("24/18* 18/13", [(24, 2, 18, 1), (18, 1, 13, 6)]),
        ("13/10 13/10 10/7 10/7", [(13, 5, 7, 1), (13, 4, 7, 2)]),
        ("24/20 24/20", [(24, 2, 20, 2), (24, 1, 20, 1)]),
        ("8/5 6/5", [(8, 3, 5, 1), (6, 5, 5, 2)]),
    ],
)
def test_a_checker_has_one_arrow_unless_it_stops_to_hit(play, arrows):
    assert arrows_of(START.position.mover, read_play(play)) == arrows


def test_a_board_file_draws_a_play_only_when_it_is_given_one():
    arrows = ".//*[@marker-end]/*"
    assert len(drawn(play=read_play("24/18 13/8")).findall(arrows)) == 2
    assert drawn().findall(arrows) == []


@pytest.mark.parametrize(("letter", "kept"), [("n", 27), ("棋", 13)])
def test_a_long_name_is_cut_short_and_kept_whole_as_a_title(letter, kept):
    picture = drawn((letter * 200, "Bob"))
    assert letter * kept + "…" in [text.text for text in picture.findall(".//{*}text")]
    assert letter * 200 in [title.text for title in picture.findall(".//{*}title")]


def test_a_png_has_its_text_on_a_machine_with_no_fonts(monkeypatch):
    without_fonts = partial(resvg_py.svg_to_bytes, skip_system_fonts=True)
    monkeypatch.setattr(resvg_py, "svg_to_bytes", without_fonts)
    names = "Иван", "Олег", "<g/>", "<a/>"  # as markup, the last two would both draw nothing
    assert len({as_png(board_file(START, (name, "Bob"))) for name in names}) == len(names)


def test_show_writes_the_png_of_its_svg(run, tmp_path):
    for name in "a.svg", "a.png":
        run("show", START.xgid, "--dice=31", "-o", tmp_path / name)
    picture = (tmp_path / "a.png").read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert picture == as_png((tmp_path / "a.svg").read_text(encoding="utf-8"))
