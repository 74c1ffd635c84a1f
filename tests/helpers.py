"""Small builders shared by the tests."""

import io
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent

import pytest
from openpyxl import Workbook

from bganalyze.app.matches import Reading
from bganalyze.engine.gnubg import find_gnubg
from bganalyze.formats.registry import write_records
from bganalyze.formats.sources import Source
from bganalyze.record import RollEntry
from bganalyze.replay.canonical import canonical_record
from bganalyze.rules.ids import read_board
from bganalyze.rules.plays import Notation

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
SHORT_MATCH = SAMPLES / "event/round1-cobalt-saffron.mat"  # one game, won 3-0 by Cobalt

needs_gnubg = pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
needs_sage = pytest.mark.skipif(not find_spec("bgsage"), reason="Sage is not installed")

board = read_board


def matches_of(content, **options):
    """Replay text, bytes or a file."""
    if isinstance(content, Path):
        content = content.read_bytes()
    data = content if isinstance(content, bytes) else content.encode()
    return Reading(**options).matches(Source("test", data))


def match_of(content, **options):
    [match] = matches_of(content, **options)
    return match


def game(rows, number=1, score=(0, 0)):
    """One game as text. Each row is `left | right`; a row with no bar is copied as it is."""
    lines = [f" Game {number}", f" Ann : {score[0]:<26}Bob : {score[1]}"]
    for index, row in enumerate(dedent(rows).strip("\n").splitlines(), 1):
        left, bar, right = (part.strip() for part in row.partition("|"))
        lines.append(f"{index:3}) {left:<27} {right}".rstrip() if bar else row)
    return "\n".join(lines) + "\n"


def transcript(*games, length=0, tags=""):
    """The first game's rows start on line 4, if there are no tags."""
    return f"{tags}{length} point match\n" + "\n".join(games)


def faults(match):
    return [(found.code.value, found.line) for found in match.diagnostics]


def errors(match):
    return [(found.code.value, found.line) for found in match.diagnostics if found.is_error]


def moves_and_score(match):
    """All that two records of one match must share: positions, dice, cube actions and score."""
    return match.score, [
        (
            (game.winner, game.ending, game.end_score, game.crawford),
            [
                (type(written), written.seat, before, after, cube)
                + (tuple(sorted(written.dice)) if isinstance(written, RollEntry) else ())
                for move in game.moves
                for written, before, cube, after in [
                    (move.written, move.before, move.cube, move.after)
                ]
            ],
        )
        for game in match.games
    ]


def converted(match, target, notation=Notation.STANDARD):
    return write_records([canonical_record(match)], target, notation)


def workbook(*sheets):
    """The bytes of an .xlsx file with these rows."""
    book, data = Workbook(write_only=True), io.BytesIO()
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def start(*arguments, **options):
    """The real command, as a process of its own."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([sys.executable, "-m", "bganalyze", *map(str, arguments)], **options)


def finished(process):
    """The exit code, stdout and stderr."""
    output = process.communicate(timeout=120)
    return process.returncode, *output


def wait_until(is_ready):
    deadline = time.monotonic() + 60
    while not is_ready():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
