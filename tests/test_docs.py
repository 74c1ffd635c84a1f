"""The manual's examples run, and say what the product says."""

import json
import re
import shlex

import pytest

from bganalyze.app.event_settings import read_event
from bganalyze.diagnostics import Code
from tests.helpers import ROOT, SAMPLES, game, match_of, transcript

README = ROOT / "README.md"
DOCS = ROOT / "docs"
PAGES = [README, SAMPLES / "README.md", *sorted(DOCS.glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)[1]


@pytest.fixture
def away_from_the_clone(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("samples").exit_code == 0


@pytest.mark.usefixtures("away_from_the_clone")
class TestExamples:
    def test_the_readmes_output_is_the_commands(self, run):
        command, _, output = example(README, "console").partition("\n")
        assert run(*shlex.split(command)[2:]).stdout == output

    @pytest.mark.parametrize("command", re.findall(r"\| `bganalyze (.*)` \|", text_of(README)))
    def test_the_tour(self, run, command):
        name, *arguments = shlex.split(command)
        result = run(
            name, *arguments, *["--level=quick"] * (name in ("analyze", "find")), input="31 5\n"
        )
        assert (result.exit_code, result.stderr) == (int(name == "fix"), "")


def test_the_json_match_is_valid():
    match = match_of(example(DOCS / "formats.md", "json"))
    assert (match.valid, match.score) == (True, (0, 1))


def test_the_json_output_has_the_documented_keys(run):
    [shown] = json.loads(example(DOCS / "commands.md", "json"))["matches"]
    text = transcript(game("31: 8/5 6/5 | 42: 8/5 6/4\n      Wins 1 point"), length=1)
    [entry] = json.loads(run("check", "-", "--format=json", input=text).stdout)["matches"]
    assert shown.keys() == entry.keys()
    assert shown["games"] == entry["games"]
    assert shown["diagnostics"][0].keys() == entry["diagnostics"][0].keys()


def test_the_event_file_reads():
    event = read_event(example(DOCS / "directors.md", "toml").encode())
    assert (event.name, event.tie_breaks[-1]) == ("Spring Cup", "buchholz")


@pytest.mark.parametrize("code", Code)
def test_a_code_is_documented_with_its_real_message(code):
    row = rf"\| \[{code}\]\((.*?)\) \| (\w+) \| `(.*)` \|"
    path, severity, message = re.search(row, text_of(DOCS / "diagnostics.md")).groups()
    [found] = [found for found in match_of(DOCS / path).diagnostics if found.code is code]
    assert (found.severity, found.message) == (severity, message)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
