import zlib

import pytest

from bganalyze.formats import limits
from tests.formats import xg_files
from tests.helpers import SAMPLES, faults, game, match_of, transcript


def bomb():
    packer = zlib.compressobj(1)
    chunks = [
        packer.compress(bytes(limits.MB)) for _ in range(limits.XG_MATCH_BYTES // limits.MB + 1)
    ]
    return xg_files.archive(b"")[:8232] + b"".join(chunks) + packer.flush()


def redoubled(times):
    rows = ["31: 8/5 6/5 | Doubles", *["Beavers | Beavers"] * ((times - 1) // 2)]
    return transcript(game("\n".join([*rows, "Beavers |"] if times % 2 == 0 else rows)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b" " * (limits.FILE_BYTES + 1), "size of this file"),
        (lambda: "x\n" * limits.TRANSCRIPT_CHARACTERS, "number of characters"),
        (lambda: "x\n" * (limits.LINES + 1), "number of lines"),
        (lambda: "7 point match\n" + "x" * (limits.LINE_CHARACTERS + 1), "length of this line"),
        (lambda: "(;GM[6]" * 100_000, "nesting"),
        (lambda: "(;GM[6]" + ";" * limits.SGF_VALUES + ")", "nodes and values"),
        (lambda: '{"a": [' + "0," * (limits.JSON_VALUES + 1), "JSON values"),
        (bomb, "decompressed size"),
        (lambda: transcript(game("31: | 31:\n" * limits.ENTRIES)), "number of moves"),
        (lambda: redoubled(limits.DOUBLES + 1), "number of doubles"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(content, message):
    [found] = match_of(content()).diagnostics
    assert (found.code, message in found.message) == ("too-large", True)


def test_the_cube_can_turn_as_often_as_the_limit_says():
    match = match_of(redoubled(limits.DOUBLES))
    assert (match.valid, match.games[0].moves[-1].cube.value) == (True, 2 ** (limits.DOUBLES - 2))


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "unreadable-file"),
        (b" \r\n", "unreadable-file"),
        (bytes(range(256)), "unreadable-file"),
        (b"7 point match\n", "not-a-match"),
        (b'{"schema": 1}', "not-a-match"),
        (b'{"a":' * 10_000, "unreadable-file"),
        (b'{"format": "bganalyze-match", "version": 2}', "unreadable-file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_is_no_match_gets_one_message(content, code):
    assert faults(match_of(content)) == [(code, None)]


def test_a_file_of_junk_under_a_game_line_is_given_up_on():
    text = (SAMPLES / "broken/illegal-play.mat").read_text() + "  9) junk\n" * 5000
    assert [code for code, _ in faults(match_of(text))] == ["too-large"]


def test_only_the_first_faults_of_a_game_are_listed():
    rows = "31: 8/5 6/5 |\n" + "Takes | Takes\n" * limits.FAULTS
    assert len(match_of(transcript(game(rows))).errors) == limits.FAULTS
