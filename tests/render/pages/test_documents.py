"""The report and the standings in a real browser."""

import re
import shutil
import subprocess

import pytest

from tests import corpus
from tests.helpers import SAMPLES, wait_until, write
from tests.render.pages.browsers import LAPTOP, LETTER, PHONE, on_paper

MB = 10**6
KINDS = "error", "warning"


@pytest.fixture
def visit(run, tmp_path, chromium):
    """Makes a page and opens it at a phone's width."""

    def visit(*command):
        run(*command, "--output", output := tmp_path / "page.html")
        chromium.open(output, size=PHONE)
        assert chromium.evaluate("document.documentElement.scrollWidth") == PHONE[0]
        assert output.stat().st_size < MB
        return chromium.page

    return visit


def test_a_reports_tables_sort_by_a_click(visit):
    page = visit("report", SAMPLES / "event", "--table=players")
    for is_down in (True, False):
        page.get_by_role("button", name="points won").click()
        points = list(map(int, page.locator("td:nth-child(6)").all_inner_texts()))
        assert points == sorted(points, reverse=is_down) != []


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


@pytest.fixture
def league(run, tmp_path):
    """Standings of 120 players, which are too wide for a phone and too long for a page."""
    rows = (f"{n % 9 + 1},Zoë {n},Zoë {(n + 1) % 120},7,{n % 7}" for n in range(120))
    sheet = write(tmp_path / "a.csv", "\n".join(["Round,Player 1,Player 2,Score 1,Score 2", *rows]))
    tables = "--table=standings", "--table=results"
    run("standings", "--results", sheet, "--fibs", *tables, "-o", page := tmp_path / "page.html")
    return page


NAMES, RESULTS = "#standings + div td.name", "#results + div tbody tr"


def test_names_sort_with_2_before_10(tab, league):
    tab.open(league).click("#standings + div th.name button")
    assert tab.texts(NAMES) == [f"Zoë {n}" for n in range(120)]


def test_a_search_ignores_case_and_accents_and_reaches_folded_rows(tab, league):
    tab.open(league).press("/", *"ZOE117")
    assert tab.texts(NAMES) == ["Zoë 117"]
    assert len(tab.texts(RESULTS)) == 2


@pytest.fixture
def club(run, tmp_path):
    names = "Ann", "Joanna", "Thorbjørn", "Pat O'Neil", "Łukasz", "Cobalt"
    for number, pair in enumerate(zip(names[::2], names[1::2], strict=True)):
        text = sorted((SAMPLES / "event").glob("*.mat"))[number].read_text()
        [old] = set(re.findall(r"^ (\w+) : \d+ +(\w+) :", text, re.MULTILINE))
        write(tmp_path / f"{number}.mat", text.replace(old[0], pair[0]).replace(old[1], pair[1]))
    tables = "--table=players", "--table=head-to-head"
    run("report", *tmp_path.glob("*.mat"), *tables, "-j1", "-o", page := tmp_path / "page.html")
    return page


@pytest.mark.parametrize(
    ("typed", "name"),
    [("ann", "Ann"), ("thorbjorn", "Thorbjørn"), ("o\u2019neil", "Pat O'Neil"), ("luk", "Łukasz")],
)
def test_a_search_keeps_the_players_own_rows_alone(chromium, club, typed, name):
    chromium.open(club).page.fill(".search input", typed)
    assert chromium.texts("tbody td:first-child") == [name, name]


def test_a_search_still_holds_after_back(tab, club):
    tab.open(club).press("/", *"ann")
    tab.go("about:blank")
    tab.back()
    tab.wait_for(".unwanted")
    assert tab.texts("tbody td:first-child") == ["Ann", "Ann"]


def test_a_folded_table_says_so_and_opens(chromium, league):
    assert chromium.open(league).text(".more") == "Show all 120 rows"
    chromium.page.press("#results + div .more", "Enter")
    assert len(chromium.texts(RESULTS)) == 120
    assert set(chromium.each(".scroll", "node.scrollHeight - node.clientHeight")) == {0}


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_headings_and_names_stay_in_view(tab, league, size):
    tab.open(league, size=size)
    tab.evaluate("scrollTo(0, 1500), document.querySelector('.scroll').scrollLeft = 999")
    heading = "#standings + div th.name"
    wait_until(lambda: round(tab.boxes(heading)[0][1]) == 0)
    assert tab.boxes(NAMES)[60][0] == tab.boxes(heading)[0][0] >= 16


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_paper_repeats_headings_and_splits_no_number(chromium, league, tmp_path):
    chromium.open(league).page.pdf(path=tmp_path / "a.pdf")
    ranks = chromium.texts("#standings + div td:first-child")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    assert "rank" in text.split("\f")[1].splitlines()[0]
    assert re.findall(r"^ *(\d+) +Zoë \d+ +\d+ ", text, re.MULTILINE)[:120] == ranks


def test_a_diagnostic_quotes_its_line_and_an_error_looks_unlike_a_warning(visit, chromium):
    visit("report", SAMPLES / "broken", "--table=diagnostics", "-j1")
    chromium.evaluate("document.querySelector('.more').click()")
    [quote] = chromium.page.locator("li:has-text('in illegal-play.mat') pre").all_text_contents()
    assert quote in map(str.rstrip, (SAMPLES / "broken/illegal-play.mat").read_text().splitlines())
    colours = (chromium.each(f"li.is-{kind} b", "getComputedStyle(node).color") for kind in KINDS)
    assert len({each[0] for each in colours}) == 2


@corpus.needs_corpus
def test_a_report_on_the_whole_corpus_is_small_enough_to_send(run, tmp_path):
    assert run("report", corpus.FOLDER, "--jobs=1", "-o", tmp_path / "all.html").exit_code == 0
    assert (tmp_path / "all.html").stat().st_size < 5 * MB


def test_the_tables_of_found_decisions_stay_inside_their_cards_on_paper(visit, chromium):
    page = visit("find", SAMPLES / "matches/amber-indigo.sgf", "--engine=stored", "-j1")
    chromium.resize(*LETTER)
    with on_paper(page):
        assert set(chromium.each(".card", "node.scrollWidth - node.clientWidth")) == {0}
