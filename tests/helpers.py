"""Small builders shared by the tests."""

import io
from pathlib import Path
from textwrap import dedent

import pytest
from openpyxl import Workbook

from bganalyze.analysis.engines.gnubg import find_gnubg
from bganalyze.analysis.method import has_sage
from bganalyze.batch.matches import Reading
from bganalyze.batch.sources import Source
from bganalyze.formats.writing import Target, write_records
from bganalyze.notation.plays import Notation
from bganalyze.notation.xgid import read_board
from bganalyze.record import Roll
from bganalyze.replay.tidy import tidied

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"

needs_gnubg = pytest.mark.skipif(not find_gnubg(), reason="GNU Backgammon is not installed")
needs_sage = pytest.mark.skipif(not has_sage(), reason="bgsage has no wheel for this platform")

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


def course(match):
    """All that two records of one match must share: positions, dice, cube actions and score."""
    return match.score, [
        (
            (game.winner, game.ending, game.end_score, game.crawford),
            [
                (type(written), written.seat, before, after, cube)
                + (tuple(sorted(written.dice)) if isinstance(written, Roll) else ())
                for written, before, cube, after, _ in game.moves
            ],
        )
        for game in match.games
    ]


def converted(match, target, notation=Notation.STANDARD):
    return write_records([tidied(match)], Target(target), notation)


def workbook(*sheets):
    """The bytes of an .xlsx file with these rows."""
    book, data = Workbook(write_only=True), io.BytesIO()
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()
