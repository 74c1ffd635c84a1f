"""The quiz: until an answer is given, nothing on the page depends on it."""

import re

import pytest

from bganalyze.render.pages.review import review_page
from tests.helpers import write
from tests.render.pages.test_review_board import (
    MISSED_DOUBLE,
    PASS,
    RATED,
    TITLE,
    arrows,
    explained,
    opened,
    saved,
)

DOUBLE = "g1-m20"
NODES = RATED.split("\n")  # the first is the heading of game 1, and then one for each move
CUBE_ANALYSIS = r"DA\[.*?\]"
EARLY = re.search(CUBE_ANALYSIS, NODES[25])[0]  # of a double that came too early


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return write(tmp_path_factory.mktemp("quiz") / "review.html", review_page([explained()]))


def whole_page(tab):
    """All but the packed match, which is no text."""
    html = tab.evaluate("document.documentElement.outerHTML")
    return [*re.sub('class="data">[^<]+|\n', "", html).split("<"), tab.address]


def answer(tab, option):
    [key] = [text[0] for text in tab.texts(".options button") if text[1:] == option]
    tab.press(key)


@pytest.mark.parametrize(
    ("address", "other_address", "other_ending"),
    [
        (PASS, PASS, [*NODES[:20], f";B[double]{EARLY}", f";W[take]{EARLY})"]),
        (MISSED_DOUBLE, "g1-m18", [*NODES[:18], f";B[double]{EARLY}", f";W[drop]{EARLY})"]),
        ("g1-m16", "g1-m16", [*NODES[:16], NODES[16] + ")"]),
    ],
    ids=["take or pass", "double", "play"],
)
def test_a_question_is_the_same_whatever_is_right_and_whatever_follows(
    chromium, page, tmp_path, address, other_address, other_ending
):
    opened(chromium, page, address).press("r", "q", "r")
    assert chromium.texts(".options button")
    asked = whole_page(chromium)
    other = saved(tmp_path / "other.html", "\n".join(other_ending))
    opened(chromium, other, other_address).press("q")
    assert whole_page(chromium) == asked


def test_a_choice_gets_its_verdict(tab, page):
    opened(tab, page).press("q", "n")
    assert (tab.text(TITLE), arrows(tab)) == ("Indigo to play 54.", [])
    answer(tab, "13/8 6/2")
    assert tab.text(".result") == "Your choice, 13/8 6/2, loses 0.124."
    assert tab.text(".why .reasons").startswith("Why 13/8 6/2 is worse. It ")


def test_the_verdict_on_a_double_waits_for_the_take_or_pass(tab, page):
    opened(tab, page, DOUBLE).press("q")
    answer(tab, "double")
    assert "pass" not in tab.text(".study")
    tab.press("ArrowRight")
    answer(tab, "take")
    results = ["Your choice, double, is right.", "Your choice, take, loses 0.428."]
    assert tab.texts(".result") == results


def test_a_right_no_double_is_asked_too(chromium, page):
    opened(chromium, page, "g1-m19").press("q", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    asked = [chromium.press("ArrowLeft") or chromium.address for _ in range(16)]
    assert [each for each in asked if each.endswith("-cube")]


def test_a_reload_asks_the_same_question(chromium, page):
    opened(chromium, page, DOUBLE).press("q")
    chromium.reload()
    assert chromium.wait_for(".options").text(".place").startswith("Game 1, move 20.")


def test_a_beaver_is_offered_wherever_it_is_allowed(chromium, page, tmp_path):
    money = saved(tmp_path / "money.html", RATED.replace("length:3", "length:0"))
    for path, options in (page, ["1take", "2pass"]), (money, ["1take", "2pass", "3beaver"]):
        opened(chromium, path, PASS).press("q")
        assert chromium.texts(".options button") == options


def test_all_comes_back_after_the_quiz_and_for_the_summary(chromium, page):
    before = whole_page(opened(chromium, page, PASS))
    chromium.press("q", "s")
    assert chromium.wait_for("[data-view=summary] .card").texts(".card")
    chromium.press("s")
    chromium.wait_for(".match[data-view=board] .options").press("q")
    assert whole_page(chromium) == before
