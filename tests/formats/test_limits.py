import zlib

import pytest

from bganalyze.formats import limits
from tests.formats import xg_files
from tests.helpers import SAMPLES, faults, match_of


def bomb():
    packer = zlib.compressobj(1)
    chunks = [
        packer.compress(bytes(limits.MB)) for _ in range(limits.INFLATED_BYTES // limits.MB + 1)
    ]
    return xg_files.archive(b"")[:8232] + b"".join(chunks) + packer.flush()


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
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit_is_refused(content, message):
    [found] = match_of(content()).diagnostics
    assert (found.code, message in found.message) == ("too-large", True)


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
