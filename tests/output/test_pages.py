"""The report and the standings in a real browser."""

import pytest

from tests import corpus
from tests.helpers import SAMPLES
from tests.output.browsers import PHONE

MB = 10**6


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


@corpus.needs_corpus
def test_a_report_on_the_whole_corpus_is_small_enough_to_send(run, tmp_path):
    assert run("report", corpus.FOLDER, "--jobs=1", "-o", tmp_path / "all.html").exit_code == 0
    assert (tmp_path / "all.html").stat().st_size < 5 * MB
