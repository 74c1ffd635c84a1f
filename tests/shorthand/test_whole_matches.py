"""Whole matches, written as notes and read back; and transcripts, which the option leaves alone."""

import os
import random
from contextlib import suppress
from functools import cache

import pytest

from bganalyze.errors import InputError
from bganalyze.formats import limits
from bganalyze.render.text import check, scoresheet
from bganalyze.render.text.terminal import Styler
from bganalyze.replay.replayer import replay
from bganalyze.reports.rows import match_rows
from tests import corpus
from tests.fuzzing import mutated
from tests.helpers import (
    SAMPLES,
    converted,
    errors,
    faults,
    match_of,
    matches_of,
    moves_and_score,
)
from tests.selfplay import random_record, random_rules
from tests.shorthand.notetaking import (
    STYLES,
    can_be_noted,
    in_its_own_layout,
    notes_of,
    positions_and_score,
)

# BGANALYZE_CORPUS_STRIDE=1 tries every file, which takes many minutes.
STRIDE = int(os.environ.get("BGANALYZE_CORPUS_STRIDE", "1000"))
NOTES = (
    "3 point match\nAnn v Bob\nBob: 31 8/5 6/5\n4-2: 8-4 6-4\n43 20 10\nD/T\nBob resigns gammon\n"
)


@cache
def self_played():
    rngs = [random.Random(seed) for seed in range(3)]
    rules = [random_rules(rng) for rng in rngs]
    return [
        replay(random_record(rng, each._replace(length=min(each.length, 2)))[0])
        for rng, each in zip(rngs, rules, strict=True)
    ]


def assert_survives(match, style):
    again = match_of(notes_of(match, style), shorthand=True)
    assert errors(again) == []
    assert positions_and_score(again) == positions_and_score(match)
    return again


@pytest.mark.parametrize("style", STYLES)
def test_a_self_played_match_comes_back_and_converts(style):
    for match in self_played():
        written = match_of(converted(assert_survives(match, STYLES[style]), "mat"))
        assert errors(written) == []
        assert positions_and_score(written) == positions_and_score(match)


@corpus.needs_corpus
def test_corpus_matches_come_back_in_every_style():
    matches = [match for path in corpus.valid_files()[::-STRIDE] for match in matches_of(path)]
    assert matches
    for match in filter(can_be_noted, matches):
        for style in STYLES.values():
            assert_survives(match, style)


def test_landing_points_in_the_layout_of_a_transcript():
    match = match_of(SAMPLES / "matches/money.mat")
    again = match_of(in_its_own_layout(match, STYLES["numbered rows"]), shorthand=True)
    assert errors(again) == []
    assert positions_and_score(again) == positions_and_score(match)


def test_the_option_changes_nothing_in_a_transcript():
    paths = [*(SAMPLES / "broken").glob("*.mat"), *(SAMPLES / "matches").iterdir()]
    paths += corpus.valid_files()[:: STRIDE // 20 or 1] if corpus.FOLDER else []
    for path in paths:
        without, with_it = (match_of(path, shorthand=flag) for flag in (False, True))
        assert with_it.diagnostics == without.diagnostics, path
        assert moves_and_score(with_it) == moves_and_score(without), path


@pytest.mark.parametrize(
    "tag", ['[Notation "shorthand"]', '; [Notation "Shorthand"]', "[notation “shorthand”]"]
)
@pytest.mark.parametrize("text", [NOTES, (SAMPLES / "broken/unfinished.mat").read_text()])
def test_a_tag_switches_it_on_and_is_not_written(tag, text):
    written = converted(match_of(f'{tag}\n[Event "Final"]\n{text}'), "mat")
    assert "horthand" not in written
    assert '[Event "Final"]' in written


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (NOTES, "not-a-match", "looks like notes"),
        (
            "1 point match\nGame 1\nAnn : 0    Bob : 0\n1) 52: 8 22      31: 5 5\n",
            "unreadable",
            '"8 22" is not a play',
        ),
    ],
)
def test_without_the_option_the_message_points_to_it(text, code, words):
    error = match_of(text).errors[0]
    assert error.code == code
    assert words in error.message
    assert "--shorthand" in error.message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_ways_of_saving(encoding):
    text = f'[Notation "shorthand"]\n{NOTES}'.replace("Bob", "Zoë").replace("\n", " \r\n\r\n")
    match = match_of(text.encode(encoding))
    assert (match.diagnostics, match.players, match.score) == ([], ("Ann", "Zoë"), (3, 0))


def test_the_notes_in_the_manual_read():
    page = (SAMPLES.parent / "docs/transcribing.md").read_text(encoding="utf-8")
    match = match_of(page.split("```notes\n")[1].split("```")[0], shorthand=True)
    assert (match.diagnostics, match.score) == ([], (3, 0))


@pytest.mark.parametrize(
    "text",
    [
        "10000 point match\n31 5",
        "1 point match\n31 " + "5 " * limits.LINE_CHARACTERS,
        "1 point match\n" + "\n" * limits.LINES + "31 5",
        "money\n31 5\n" + "D/T\n" * (limits.DOUBLES + 1),
        "money\n31 5\n" + "T\n" * limits.ENTRIES * 2,
        "money\n" + "Game 1\n4q\n" * (limits.UNREADABLE_CELLS + 1),
    ],
    ids=["length", "line", "lines", "doubles", "moves", "faults"],
)
def test_input_past_a_limit_is_refused(text):
    assert [code for code, _ in faults(match_of(text, shorthand=True))] == ["too-large"]


def use_notes(data):
    """No mutant may fail in bganalyze itself, and one that is valid must convert."""
    for match in matches_of(data, shorthand=True):
        assert not any("bganalyze failed" in each.message for each in match.diagnostics), data
        check.in_full(match, Styler())
        scoresheet.scoresheet(match, Styler())
        match_rows(match)
        with suppress(InputError):
            again = match_of(converted(match, "mat")) if match.valid else match
            assert (again.valid, again.score) == (match.valid, match.score), data


@cache
def sound_notes():
    texts = [notes_of(self_played()[0], style).split("\n")[:25] for style in STYLES.values()]
    return [*("\n".join(lines).encode() for lines in texts), *[(NOTES * 2).encode()] * 3]


def test_mutants():
    for seed in range(int(os.environ.get("BGANALYZE_MUTANTS", "60"))):
        rng = random.Random(seed)
        use_notes(mutated(rng, rng.choice(sound_notes())))
