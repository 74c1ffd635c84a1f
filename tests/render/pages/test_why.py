"""A mistake's reasons and its map of rolls, on the pages and in a deck."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from html import unescape
from zipfile import ZipFile

import pytest

from bganalyze.app.analyze import whys_of
from bganalyze.app.rating import Rater
from bganalyze.engine.builtin import cube_action
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import choose_method
from bganalyze.render.pages.html import render
from bganalyze.render.pages.picture import inline_board
from bganalyze.render.pages.review import review_page
from bganalyze.review.reasons import reasons_for
from bganalyze.rules.dice import ways
from bganalyze.rules.plays import play_reaching, write_dice
from bganalyze.rules.position import Position, side_with
from tests.helpers import SAMPLES, SHORT_MATCH, write
from tests.render.pages.browsers import ChromiumTab
from tests.render.pages.test_review_board import (
    BLUNDER,
    MISSED_DOUBLE,
    PASS,
    RATED,
    arrows,
    checkers,
    explained,
    opened,
    review_of,
)

WRONG_TAKE = RATED.replace("W[drop]", "W[take]")
SQUARES = ".squares label"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    reviews = [explained(WRONG_TAKE)]
    return write(tmp_path_factory.mktemp("why") / "review.html", review_page(reviews))


def why_at(address):
    [why] = [why for each, why in explained(WRONG_TAKE).whys.items() if each.address == address]
    return why


def is_drawn(tab, reply):
    steps = play_reaching(reply.state.position, reply.state.dice, reply.after)
    picture = inline_board(reply.state, steps, bottom=0)
    paths = [path.replace(",", " ") for path in arrows(tab)]
    return paths and paths == re.findall(r'<path d="(.*?)"', picture)


def squares(tab):
    return dict(text.split() for text in tab.texts(SQUARES))


def test_the_keys_draw_the_costliest_reply_after_either_play(tab, page):
    why = why_at(BLUNDER)
    played, before = arrows(opened(tab, page, BLUNDER)), checkers(tab, 1)
    assert tab.text(".why .reasons") == " ".join(["Why 13/8 6/2 is worse.", *why.reasons])
    assert squares(tab) == {write_dice(row.dice): f"{row.gap:+z.2f}" for row in why.rolls}
    best, made = why.rolls[0].replies
    tab.press("r")
    assert is_drawn(tab, made)
    assert tab.texts(".replies label") == [
        f"after best {best.name} {best.equity:+.3f}",
        f"after played {made.name} {made.equity:+.3f}",
    ]
    after_made = checkers(tab, 1)
    tab.press("b")
    assert is_drawn(tab, best)
    assert before != checkers(tab, 1) != after_made != before
    tab.press("b", "Escape")
    assert (arrows(tab), checkers(tab, 1)) == (played, before)


def test_a_finger_chooses_a_roll_on_a_small_phone(chromium_browser, page):
    size = {"width": 360, "height": 640}
    with chromium_browser.new_page(has_touch=True, viewport=size) as phone:
        tab = ChromiumTab(phone)
        tab.go(f"{page.as_uri()}#{BLUNDER}")
        rows = {write_dice(row.dice): row for row in why_at(BLUNDER).rolls}
        phone.tap("[value='65']")
        phone.tap(".replies [value=best]")
        assert is_drawn(tab, rows["65"].replies[0])
        assert set(tab.each(f"{SQUARES}, .analysis", "node.scrollWidth - node.clientWidth")) == {0}
        phone.press("[value='65']", "ArrowLeft")
        assert is_drawn(tab, rows["64"].replies[0])


def test_a_doubler_sees_the_market_losers_and_a_taker_what_each_roll_costs(chromium, page):
    rolls = why_at(MISSED_DOUBLE).rolls
    opened(chromium, page, MISSED_DOUBLE).press("r")
    assert squares(chromium) == {write_dice(r.dice): f"{r.loses_market:.0%}" for r in rolls}
    assert chromium.text(".by") == f"Loses the market by {rolls[0].by:.2f}"
    cube = ".table .board > text", "node.textContent"
    assert chromium.each(*cube) == ["1"]
    chromium.click(".replies [value='double/take']")
    assert chromium.each(*cube) == ["2"]
    chromium.click(f"#{PASS}")
    gaps = [ways(tuple(map(int, roll))) * float(gap) for roll, gap in squares(chromium).items()]
    state = why_at(PASS).rolls[0].replies[0].state._replace(dice=None)
    a_ply_deeper = cube_action(state, why_at(PASS).depth.plies + 1)
    assert sum(gaps) / 36 == pytest.approx(a_ply_deeper.double_take - 1, abs=0.005)


def test_stored_analysis_gets_no_map_and_a_right_choice_no_reason():
    review = review_of(RATED)
    assert whys_of(review.mistakes, Rater(review.method)) == {}
    right = [each for each in review.decisions if not each.loss]
    assert whys_of(right, Rater(choose_method(None, Level.QUICK), use_cache=False)) == {}


@pytest.mark.parametrize(
    "command",
    [
        ["analyze", "-o", "players/a.html"],
        ["find", "-o", "players/a.html"],
        ["report", "--analyze", "-o", "players/a.html"],
        ["report", "--analyze", "--site", ".", "--force"],
    ],
    ids=["review", "find", "report", "site"],
)
def test_a_card_has_its_reasons(run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "players").mkdir()
    run(*command, SAMPLES / "matches/amber-indigo.sgf", "--engine=stored", "-j1")
    pages = "".join(path.read_text() for path in tmp_path.glob("players/*.html"))
    assert " ".join(reasons_for(review_of(RATED).mistakes[0])) in unescape(pages)


def test_a_card_in_a_deck_draws_the_reply_to_a_roll(chromium, run, tmp_path):
    run("find", SHORT_MATCH, "--level=quick", "--top=1", "-j1", "-o", deck := tmp_path / "a.apkg")
    with ZipFile(deck) as package, closing(sqlite3.connect(":memory:")) as collection:
        collection.deserialize(package.read("collection.anki2"))
        [(fields,)] = collection.execute("SELECT flds FROM notes")
    back = fields.split("\x1f")[4] + render("card_script.html")
    chromium.open(write(tmp_path / "a.html", f"<style>{render('card.css')}</style>{back}"))
    assert (len(squares(chromium)), chromium.texts(".reply")) == (21, [])
    chromium.click("[value='21']")
    assert chromium.each(".reply.shown [href^='#bg-d']", "node.href.baseVal") == [
        "#bg-d2",
        "#bg-d1",
    ]


def test_a_missed_win_has_no_map_since_no_roll_would_follow():
    mistake = review_of(RATED).mistakes[0]
    start, won, left = (
        Position(side_with(own), side_with({1: 3})) for own in ({6: 1, 1: 1}, {}, {1: 1})
    )
    best, *_, worse = mistake.candidates
    candidates = best._replace(after=won), worse._replace(after=left)
    state = mistake.state._replace(position=start, dice=(6, 1))
    missed = replace(mistake, state=state, candidates=candidates, played=left)
    assert whys_of([missed], Rater(choose_method(None, Level.QUICK), use_cache=False)) == {}


def test_a_card_marks_a_double_with_the_answer_that_it_got(run, tmp_path):
    match, page = write(tmp_path / "a.sgf", WRONG_TAKE), tmp_path / "a.html"
    run(
        "find",
        match,
        "--engine=stored",
        "--kind=double",
        "--min-loss=0",
        "--top=99",
        "-j1",
        "-o",
        page,
    )
    [card] = [card for card in page.read_text().split("<article") if "Game 1, move 20" in card]
    marks = re.findall("<td>([^<]*)</td><td>(double/[^<]*)", card)
    assert marks == [("chosen", "double/take"), ("best", "double/pass")]


def test_a_site_takes_its_maps_of_rolls_from_the_cache(run, tmp_path, monkeypatch):
    def pages_in(folder):
        run("report", SHORT_MATCH, "--analyze", "--level=quick", "-j1", "--site", folder)
        return [page.read_bytes() for page in folder.glob("matches/*")]

    first = pages_in(tmp_path / "first")
    monkeypatch.setattr("bganalyze.engine.builtin.map_rolls", None)
    assert pages_in(tmp_path / "second") == first != []
