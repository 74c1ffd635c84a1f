"""Whole matches, written as notes and read back; and transcripts, which the option leaves alone."""

import os
import random
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

from bganalyze.errors import InputError
from bganalyze.formats import limits
from bganalyze.formats.notation import read_play
from bganalyze.render.terminal import Styler
from bganalyze.render.text import check, scoresheet
from bganalyze.replay.replayer import replay
from bganalyze.reports.rows import match_rows
from bganalyze.rules.position import Variant
from bganalyze.rules.score import Rules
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
    Style,
    can_be_noted,
    cells,
    ending,
    in_its_own_layout,
    is_bare,
    names_of,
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


def with_a_name(notes, error, name):
    lines, at = notes.split("\n"), error.span.column - 1
    line = lines[error.line - 1]
    lines[error.line - 1] = f"{line[:at]}{name}: {line[at:]}"
    return "\n".join(lines)


def true_reading(match, notes):
    """Notes are refused only where either player's name would make a legal game of them."""
    again = match_of(notes, shorthand=True)
    if again.valid:
        return again if positions_and_score(again) == positions_and_score(match) else None
    if (doubt := again.errors[0]).code != "ambiguous-play":
        return None
    named = [with_a_name(notes, doubt, name) for name in names_of(match)]
    for each in (match_of(text, shorthand=True) for text in named):
        assert {e.code for e in each.errors if e.game == doubt.game} <= {"ambiguous-play"}
    [true] = [each for text in named if (each := true_reading(match, text))] or [None]
    return true


def assert_survives(match, style):
    again = true_reading(match, notes_of(match, style))
    assert again, (match.path, style)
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


@corpus.needs_corpus
@pytest.mark.parametrize("name", ["galaxy/0172.txt", "galaxy/0441.txt"])
def test_real_matches_that_are_ambiguous_without_their_dances_are_refused(name):
    match, style = match_of(corpus.FOLDER / name), STYLES["omitted dances"]
    assert errors(match_of(notes_of(match, style), shorthand=True))[0][0] == "ambiguous-play"
    assert_survives(match, style)


def damaged(rng, turns):
    """With one turn deleted, repeated or swapped with the next. Late ones are the least checked."""
    at = len(turns) - 1 - min(int(rng.expovariate(0.25)), len(turns) - 1)
    new = rng.choice([[], [turns[at]] * 2, turns[at : at + 2][::-1]])
    return [*turns[:at], *new, *turns[at + (2 if len(set(new)) == 2 else 1) :]]


def test_a_turn_deleted_repeated_or_swapped_is_an_error_or_another_legal_match():
    style, tally = Style(), Counter()
    for seed in range(int(os.environ.get("BGANALYZE_DAMAGES", "20"))):
        rng = random.Random(seed)
        rules = Rules(rng.randint(2, 3), rng.choice([Variant.BACKGAMMON, Variant.HYPERGAMMON]))
        match = replay(random_record(rng, rules, doubling=0.15, resigning=0.03)[0])
        games = [list(cells(game, match.players, style)) for game in match.games]
        for _ in range(10):
            turns = list(games)
            index = rng.randrange(len(games))
            turns[index] = damaged(rng, games[index])
            lines = [f'[Variation "{rules.variant}"]', f"{rules.length} point match", "Ann v Bob"]
            for game, written in zip(match.games, turns, strict=True):
                lines += [f"Game {game.number}", *written, *ending(game, match.players, style)]
            again = match_of("\n".join(lines), shorthand=True)
            tally[again.valid] += 1
            if again.valid and winners(again) != winners(match):
                assert_is_legal_as_written(again, turns, lines)
    assert tally[False] > tally[True] > 0


def winners(match):
    return [game.winner for game in match.games]


def substance(cell):
    """A cube action, or the dice and the checkers that they move, however a hit is written."""
    word, _, play = cell.rpartition(": ")[2].partition(" ")
    steps = read_play(play) if play else ()
    origins, targets = (Counter(step[end] for step in steps) for end in (0, 1))
    return word, origins - targets, targets - origins


def assert_is_legal_as_written(match, turns, lines):
    """The rules allow its moves, and they are the written ones, but for dances and a forced win."""
    for game, written in zip(match.games, turns, strict=True):
        assert all(move.is_legal for move in game.moves), lines
        read = list(cells(game, match.players, Style()))
        ours, theirs = ([substance(c) for c in each if not is_bare(c)] for each in (read, written))
        assert theirs in (ours, ours[:-1]), lines
        assert read[-1:] != ["P"] or read[-2][-1] in "DB", lines


def test_notes_with_no_dances_and_no_names_give_the_true_match_or_an_error():
    tally = Counter()
    for seed in range(30):
        match = replay(random_record(random.Random(seed), Rules(2), doubling=0.2, resigning=0)[0])
        lines = ["2 point match", "Ann v Bob"]
        for game in match.games:
            first, *rest = cells(game, match.players, Style(dances="omitted"))
            lines += [f"Game {game.number}", first, *(cell.rpartition(": ")[2] for cell in rest)]
        again = match_of("\n".join(lines), shorthand=True)
        tally[again.valid] += 1
        if again.valid:
            assert positions_and_score(again) == positions_and_score(match), seed
        else:
            assert again.errors[0].code == "ambiguous-play", seed
    assert min(tally[True], tally[False]) > 0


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


def test_a_transcript_whose_rules_are_refused_keeps_its_error():
    text = '; [Variation "Tavli"]\n' + (SAMPLES / "broken/unfinished.mat").read_text()
    assert errors(match_of(text, shorthand=True))[0][0] == "unsupported-variant"
