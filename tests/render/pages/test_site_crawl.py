"""Whole sites in a real browser."""

from collections import Counter
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from typer.testing import CliRunner

from bganalyze.cli.app import build_app
from tests.helpers import SAMPLES, SHORT_MATCH, write
from tests.render.pages.browsers import PHONE
from tests.render.pages.test_site import player_address

LONG_NAME, RIGHT_TO_LEFT = "../50%#" + "W" * 70, "محمد عبد الرحمن"


def published(folder, *command):
    options = "--site", folder / "site #1", "--audit", "-j1"
    environment = {"BGANALYZE_CACHE_DIR": str(folder / "cache")}
    arguments = list(map(str, (*command, *options)))
    CliRunner().invoke(build_app(), arguments, env=environment, catch_exceptions=False)
    return options[1]


@pytest.fixture(scope="module")
def report_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    text = SHORT_MATCH.read_text().replace("Cobalt", LONG_NAME).replace("Saffron", RIGHT_TO_LEFT)
    logs = write(folder / "a#.mat", text), SAMPLES / "broken/illegal-play.mat"
    return published(folder, "report", *logs, "--analyze", "--level=quick")


@pytest.fixture(scope="module")
def event_site(tmp_path_factory):
    event = SAMPLES / "open"
    files = event / "logs", f"--results={event}/results.csv", f"--event={event}/event.toml"
    return published(tmp_path_factory.mktemp("event"), "standings", *files)


def crawl(tab, site):
    """Follows every link from the index, at a phone's width, and lists what is wrong."""
    ids, links, faults = {}, [(site / "index.html", "")], []
    tab.resize(*PHONE)
    for path, fragment in links:
        if path.is_file() and path not in ids:
            tab.go(path.as_uri())
            ids[path] = Counter(tab.each("[id]", "node.id"))
            faults += [f"{path.name} repeats {name}" for name, n in ids[path].items() if n > 1]
            if tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append(f"{path.name} is too wide")
            found = tab.each("a[href]", "new URL(node.getAttribute('href'), location).href")
            urls = map(urldefrag, found)
            links += [(Path(url2pathname(urlparse(url).path)), name) for url, name in urls]
        if path not in ids or (fragment and fragment not in ids[path]):
            faults.append(f"{path}#{fragment} is dead")
    return faults + [f"nothing links to {path}" for path in set(site.rglob("*.html")) - ids.keys()]


def test_a_reports_site_is_sound(tab, report_site):
    assert crawl(tab, report_site) == []


def test_an_events_site_is_sound(chromium, event_site):
    assert crawl(chromium, event_site) == []


def test_a_players_worst_mistake_opens_its_move(tab, report_site):
    tab.open(report_site / player_address(RIGHT_TO_LEFT))
    xgid = tab.texts(".mistake .id")[0]
    tab.click(".mistake .quiet a")
    assert tab.wait_for("[aria-current=step]").text(".tools .id") == xgid


def test_a_mistakes_board_names_both_sides_and_draws_one_play_at_a_time(chromium, report_site):
    chromium.open(report_site / player_address(RIGHT_TO_LEFT))
    card = ".mistake:first-child"
    assert chromium.texts(f"{card} .side bdi") == [LONG_NAME, RIGHT_TO_LEFT]
    drawn = f"{card} :is(.made-arrows, .best-arrows)", "getComputedStyle(node).display != 'none'"
    assert chromium.each(*drawn) == [True, False]
    chromium.page.press(f"{card} [value=made]", "ArrowDown")
    assert chromium.each(*drawn) == [False, True]


@pytest.mark.parametrize(
    ("table", "count", "verdict"), [("cube-errors", 1, "({})"), ("position-types", 2, "loses")]
)
def test_a_row_of_errors_leads_to_its_positions(chromium, run, tmp_path, table, count, verdict):
    rated = SAMPLES / "matches/amber-indigo.sgf", "--analyze", "--engine=stored", "-j1"
    run("report", *rated, "--site", site := tmp_path / "site")
    chromium.open(site / player_address("Indigo"))
    rows = f"section:has(#{table}) tbody tr:has(a)"
    cells = chromium.each(rows, "[...node.cells].map((cell) => cell.innerText.trim())")[0]
    chromium.click(f"{rows} a")
    chromium.wait_for(".unwanted")
    assert len(chromium.texts("tbody tr")) == int(cells[count])
    loss = chromium.texts("tbody td")[0]
    chromium.click("tbody tr:not(.unwanted) a")
    shown = chromium.wait_for("[aria-current=step]").text(".verdict")
    assert verdict.format(cells[0].replace("-", " ")) in shown
    assert f"loses {loss}" in shown


def test_the_score_of_a_final_opens_its_moves(chromium, event_site):
    chromium.open(event_site / "index.html")
    chromium.click(".bracket-tree > .tie > .tie-match span a")
    assert chromium.wait_for("[aria-current=step]").texts("h1 bdi") == ["Mauve", "Cobalt"]


def test_a_result_in_a_crosstable_opens_that_match(chromium, run, tmp_path):
    run("standings", SAMPLES / "event", "--site", site := tmp_path / "site", "-j1")
    chromium.open(site / "index.html")
    names = chromium.texts("#crosstable + div .name bdi")
    chromium.click("#crosstable + div tr:nth-child(2) td:last-child a")
    chromium.wait_for("[aria-current=step]")
    assert set(chromium.texts("h1 bdi")) == {names[1], names[-1]}
