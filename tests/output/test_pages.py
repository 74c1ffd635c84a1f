"""The pages in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests import corpus
from tests.helpers import SAMPLES, needs_sage

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
MB = 10**6


@pytest.fixture
def visit(run, tmp_path):
    """Makes a page and opens it at a phone's width. It may neither complain nor fetch anything."""
    output, complaints, requests = tmp_path / "page.html", [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: requests.append(request.url))

        def visit(*command):
            run(*command, "--output", output)
            page.goto(output.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            assert output.stat().st_size < MB
            return page

        yield visit
    assert (complaints, requests) == ([], [output.as_uri()])


@needs_chromium
@needs_sage
def test_the_review_steps_through_moves_and_jumps_to_a_mistake(visit):
    page = visit("analyze", SAMPLES / "matches/amber-cobalt.mat", "--level=quick", "--jobs=1")
    move, board = page.locator(".screen h3"), page.locator(".screen .board")
    opening = board.inner_html()
    assert move.inner_text() == "Amber 21: 24/23 13/11"

    page.keyboard.press("ArrowRight")
    assert (move.inner_text(), board.inner_html() != opening) == ("Cobalt 41: 6/2* 2/1*", True)
    page.get_by_label("Previous move").click()
    assert board.inner_html() == opening
    page.locator(".moves button").nth(2).click()
    assert move.inner_text() == "Amber 32: bar/23 bar/22"

    page.keyboard.press("n")
    assert "loses" in page.locator(".screen").inner_text()
    worst = page.locator(".card").first
    worst.locator("a").click()
    assert move.inner_text() == worst.locator("h3").inner_text().replace(" played", "")


@needs_chromium
def test_a_reports_tables_sort_by_a_click(visit):
    page = visit("report", SAMPLES / "event", "--table=players")
    for is_down in (True, False):
        page.get_by_role("button", name="points won").click()
        points = list(map(int, page.locator("td:nth-child(6)").all_inner_texts()))
        assert points == sorted(points, reverse=is_down) != []


@needs_chromium
def test_standings_show_the_crosstable_and_the_discrepancies(visit):
    event = SAMPLES / "event"
    page = visit(
        "standings", event, f"--results={event}/results.csv", f"--event={event}/event.toml"
    )
    assert page.locator("#crosstable + div tbody tr").count() == 6
    assert page.locator("#discrepancies + ul b").all_inner_texts() == [
        "wrong-score",
        "wrong-winner",
    ]


@corpus.needs_corpus
def test_a_report_on_the_whole_corpus_is_small_enough_to_send(run, tmp_path):
    assert run("report", corpus.FOLDER, "--jobs=1", "-o", tmp_path / "all.html").exit_code == 0
    assert (tmp_path / "all.html").stat().st_size < 5 * MB
