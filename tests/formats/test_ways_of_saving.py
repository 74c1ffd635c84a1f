"""A file as people really save it gives the same ruling as the clean one."""

import re

import pytest

from tests import corpus
from tests.helpers import SAMPLES, converted, match_of, moves_and_score


def each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n")))


def unexpand(line):
    """Tabs for the blanks before each tab stop, as an editor saves them."""
    stops = (line[start : start + 8] for start in range(0, len(line), 8))
    return "".join(re.sub(r" {2,}$", "\t", stop) if len(stop) == 8 else stop for stop in stops)


ANY_TEXT = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-8 with BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "no final newline": str.rstrip,
    "indented": each_line(lambda line: " " * 24 + line),
    "indented by a tab": each_line(lambda line: "\t" + line),
    "padded": each_line(lambda line: line.ljust(90)),
    "trimmed": each_line(str.strip),
    "no-break spaces": lambda text: text.replace("  ", "\xa0 "),
}
NOTATION = ANY_TEXT | {
    "lower case": str.lower,
    "upper case": str.upper,
    "a title": lambda text: f"Club final (2026), 7 points: Ann v Bob\n==========\n\n{text}",
    "DOS end of file": lambda text: text + "\x1a",
}
TRANSCRIPT = NOTATION | {
    "only no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "tab stops": each_line(unexpand),
    "a tab for the wide gap": lambda text: re.sub(r" {8,}", "\t", text),
    "a tab for every gap": lambda text: re.sub(r" {2,}", "\t", text),
    "a tab for every long gap": lambda text: re.sub(r" {3,}", "\t", text),
    "a tab for two spaces": lambda text: text.replace("  ", "\t"),
    "squeezed": lambda text: re.sub(r" +", " ", text),
}
WAYS = {"mat": TRANSCRIPT, "sgf": NOTATION, "json": ANY_TEXT}


def ruling(match):
    return moves_and_score(match), [found.code for found in match.diagnostics]


@pytest.mark.parametrize(("target", "way"), [(t, way) for t, ways in WAYS.items() for way in ways])
def test_the_ruling_is_that_of_the_clean_file(target, way):
    text = (SAMPLES / "matches/amber-cobalt.mat").read_text().replace("Amber", "Ambré")
    text = text if target == "mat" else converted(match_of(text), target)
    saved = match_of(WAYS[target][way](text))
    assert ruling(saved) == ruling(match_of(text))
    assert saved.players[0].lower() == "ambré"


@corpus.needs_corpus
@pytest.mark.parametrize(
    "way",
    [
        "trimmed",
        "squeezed",
        "tab stops",
        "a tab for the wide gap",
        "a tab for every gap",
        "a tab for every long gap",
        "upper case",
    ],
)
def test_real_files_keep_their_ruling_or_say_that_the_winner_is_unclear(way):
    for path in corpus.valid_files()[::5]:
        clean = match_of(path)
        saved = match_of(TRANSCRIPT[way]("\n".join(clean.record.lines)))
        assert ruling(saved) == ruling(clean) or "unclear-winner" in ruling(saved)[1], path


def test_another_encoding_can_be_named():
    text = (SAMPLES / "matches/money.mat").read_text().replace("Indigo", "Индиго")
    assert match_of(text.encode("cp1251"), encoding="cp1251").players[0] == "Индиго"


@pytest.mark.parametrize("name", ["🎲", "★★★", "Дима", "山田"])
def test_utf_8_is_never_taken_for_windows_1252(name):
    text = (SAMPLES / "matches/money.mat").read_text().replace("Indigo", name)
    assert match_of(f"{name}\n{text}").players[0] == name
