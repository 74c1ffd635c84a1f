"""A name stays text in every format."""

import csv
import io
from html import escape
from xml.etree import ElementTree

import pytest
from openpyxl import load_workbook

from tests.helpers import SHORT_MATCH, write

MARKUP, FORMULA, SHOWN_FORMULA = "<i>x</i>[/b]", "=1+1\x1b[2J", "=1+1\\x1b[2J"
TEXT = SHORT_MATCH.read_text().replace("Cobalt", MARKUP).replace("Saffron", FORMULA)
RATED = "--level=quick", "--jobs=1"


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "a.mat", TEXT)


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "score",
        "report",
        "standings",
        "show",
        "fix",
        "analyze",
    ],
)
def test_the_terminal(run, tmp_path, command):
    path = write(tmp_path / "a.mat", TEXT.replace("13/9 9/8", "13/9 9/7"))
    shown = run(command, path, *RATED * (command == "analyze")).stdout
    assert (MARKUP in shown, SHOWN_FORMULA in shown, "\x1b" in shown) == (True, True, False)


@pytest.mark.parametrize(
    "command",
    [
        ["standings"],
        ["report", "--analyze", *RATED],
        ["analyze", *RATED],
    ],
)
def test_html(run, path, command):
    run(*command, path, "-o", output := path.with_suffix(".html"))
    page = output.read_text()
    assert (escape(MARKUP) in page, "<i>x" in page, "\x1b" in page) == (True, False, False)


def test_svg(run, path):
    run("show", path, "-o", output := path.with_suffix(".svg"))
    text = "".join(ElementTree.parse(output).getroot().itertext())
    assert (MARKUP in text, SHOWN_FORMULA in text) == (True, True)


def test_junit(run, tmp_path):
    path = write(tmp_path / '"<a&.mat', TEXT.replace("41: 13/9 9/8 ", "Doubles => 2 "))
    failure = ElementTree.fromstring(run("check", path, "-f", "junit").stdout).find(".//failure")
    assert MARKUP in failure.get("message")


def test_a_workbook_has_text_cells_number_cells_and_frozen_headers(run, path):
    run("report", path, "-o", output := path.with_suffix(".xlsx"))
    sheet = load_workbook(output)["players"]
    assert [[(cell.value, cell.data_type) for cell in row] for row in sheet["A2:C3"]] == [
        [(MARKUP, "s"), (1, "n"), (1, "n")],
        [(SHOWN_FORMULA, "s"), (1, "n"), (0, "n")],
    ]
    assert sheet.freeze_panes == "A2"


def test_csv(run, path):
    rows = csv.DictReader(io.StringIO(run("standings", path, "-f", "csv").stdout))
    assert [row["player"] for row in rows] == [MARKUP, f"'{SHOWN_FORMULA}"]


def test_markdown(run, path):
    assert "| &lt;i&gt;x&lt;/i&gt;\\[/b\\] |" in run("standings", path, "-f", "markdown").stdout
