"""Mutates sound input for each reader. No mutant may raise anything but an `InputError`.

python -m tests.fuzzing SECONDS [READER...]
"""

import gzip
import io
import json
import random
import re
import sys
import time
import traceback
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from bganalyze.app.event_settings import read_event
from bganalyze.app.matches import Reading
from bganalyze.app.show import find_position
from bganalyze.engine.method import stored_evaluation
from bganalyze.errors import InputError
from bganalyze.formats.registry import read_records
from bganalyze.formats.sources import Source, find_sources
from bganalyze.render.pages.picture import board_file
from bganalyze.render.terminal import Styler
from bganalyze.render.text import check, scoresheet
from bganalyze.render.text.show import position_text
from bganalyze.repair.search import diagnose
from bganalyze.replay.replayer import replay
from bganalyze.replay.summary import summary_of
from bganalyze.reports.rows import match_rows
from bganalyze.review.study import PositionView
from bganalyze.review.turns import ratable_turns
from bganalyze.rules.game import read_id
from bganalyze.rules.ids import write_gnu_id
from bganalyze.tournament.event import Event
from bganalyze.tournament.scoring import score_event
from tests.formats import bgf_files, position_files, xg_files
from tests.formats.zip_files import ZIP_METHODS, zipped
from tests.helpers import ROOT, SAMPLES, SHORT_MATCH, converted, errors, match_of, workbook

_ODDITIES = [
    *(b"", b"0", b"-1", b"99", b"9" * 30, b"9" * 5000, b"\n", b" " * 30, b"\t", b"\xff", b"\0"),
    *(text.encode() for text in (*'٣²;()[]\\":/*,', "null", "; stands")),
]


def mutated(rng, data):
    """Edits of bytes, words and lines, with material from the input itself."""
    for _ in range(rng.choice((1, 1, 2, 5))):
        pieces = re.findall(rng.choice((rb"(?s).", rb"\w+|\W", rb"[^\n]*\n?")), data) or [b""]
        at, other = rng.randrange(len(pieces)), rng.choice(pieces)
        pieces[at] = rng.choice((b"", other, other + pieces[at], rng.choice(_ODDITIES)))
        data = b"".join(pieces[: at + 1] if rng.random() < 0.05 else pieces)
    return data


def use_match(data):
    """All that the commands do with a file, short of running an engine."""
    for match in map(replay, read_records(data)):
        check.in_full(match, Styler())
        scoresheet.scoresheet(match, Styler())
        match_rows(match)
        for placed in ratable_turns(match)[0]:
            stored_evaluation(placed.turn)
        diagnose(match, use_engine=False, budget=3000)
        for target in ("mat", "sgf", "json") if match.valid else ():
            again = match_of(converted(match, target))
            assert errors(again) == [], target
            assert again.score == match.score, target


def use_id(data):
    state = read_id(data.decode(errors="replace"))
    position_text(PositionView(state, ("Ann", "Bob")), None, Styler())
    assert read_id(write_gnu_id(state)).position == state.position


def use_position(data):
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "position").write_bytes(data)
        for move in (None, "last"):
            view = find_position(str(path), Reading(), None, None, move)
            position_text(view, None, Styler())
            board_file(view.state, view.players, view.steps)


def mutated_position(rng, data):
    """Text, or the records of an .xgp file, whose ninth byte is 0."""
    return mutated(rng, data) if data[8] else mutated_xg(rng, data)


@cache
def _logs():
    return [summary_of(match_of(path)) for path in sorted((SAMPLES / "event").glob("*.mat"))]


def use_sheet(data):
    score_event(_logs(), Event(fibs=True), Source("sheet", data))


def mutated_xg(rng, records):
    if rng.random() < 0.1:
        return mutated(rng, xg_files.archive(records))
    records = bytearray(records)
    for _ in range(rng.randint(1, 4)):
        offset = rng.choice((rng.randrange(8, 232), rng.choice((292, 552, 612, 2312, 2480, 2524))))
        records[rng.randrange(0, len(records), 2560) + offset] = rng.choice((0, 1, 2, 3, 127, 255))
    return xg_files.archive(bytes(records), mutated(rng, rb"{\rtf1\ansi \u233? \'e9 a\par}"))


def mutated_bgf(rng, content):
    """Damage to the packed bytes, to the Smile inside them, or to one of the values."""
    if (layer := rng.random()) < 0.1:
        return mutated(rng, bgf_files.bgf(content))
    if layer < 0.4:
        return bgf_files.HEADER + gzip.compress(mutated(rng, bgf_files.smile(content)), mtime=0)
    content = json.loads(json.dumps(content))
    for _ in range(rng.randint(1, 3)):
        holder, key = rng.choice(list(_places_in(content)))
        holder[key] = rng.choice(
            (*range(-2, 10), 25, 10**12, None, True, "", "nan", "1e308", [], {})
        )
    return bgf_files.bgf(content)


def _places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places_in(value[key])


def use_zip(data):
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "logs.zip").write_bytes(data)
        for source in find_sources([str(path)]):
            assert ".." not in Path(source.path).parts
            source.read()


def mutated_zip(rng, data):
    """Single bytes, so that the offsets still lead somewhere."""
    if rng.random() < 0.3:
        return mutated(rng, data)
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        data[rng.randrange(len(data))] = rng.choice((0, 1, 8, 12, 14, 46, 47, 128, 255))
    return bytes(data)


def mutated_xlsx(rng, data):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w") as new:
        chosen = rng.choice([*old.namelist(), *["xl/worksheets/sheet1.xml"] * 10])
        for name in old.namelist():
            new.writestr(name, mutated(rng, old.read(name)) if name == chosen else old.read(name))
    return result.getvalue()


@cache
def readers():
    """For each reader: its sound inputs, how to mutate one, and how to use the result."""
    texts = [path.read_bytes() for path in sorted((SAMPLES / "broken").glob("*.mat"))]
    texts += [(SAMPLES / "matches/money.mat").read_bytes()] * 4
    stored = (ROOT / "tests/formats/version-1.json").read_bytes()
    valid = [match for match in map(match_of, [*texts, stored]) if match.valid]
    analysed = (SAMPLES / "matches/amber-indigo.sgf").read_bytes().split(b"\n")[:5]
    sheet = (SAMPLES / "event/results.csv").read_bytes()
    other_sheet = (
        b"Winner;Loser;Score;Date;Length\nAmber;Teal;3-0;13/04/2026;3\nOlive;bye\nTeal;Olive;w/o\n"
    )
    ids = [b"XGID=-A-Bb-DBB---bBa---bcbbaA-A:1:1:-1:52:4:0:0:7:8", b"4O3CgAXgZ8wMIA:cAlmAQAACAAE"]
    logs = dict.fromkeys(("día/a.mat", "b.log"), SHORT_MATCH.read_bytes()[:400])
    return {
        "text": (texts, mutated, use_match),
        "sgf": (
            [converted(m, "sgf").encode() for m in valid] + [b"\n".join(analysed) + b")"] * 4,
            mutated,
            use_match,
        ),
        "json": (
            [converted(m, "json").encode() for m in valid[:-5]] + [stored] * 8,
            mutated,
            use_match,
        ),
        "xg": ([xg_files.raccoon_records()], mutated_xg, use_match),
        "bgf": ([bgf_files.analysed_match(length) for length in (0, 5)], mutated_bgf, use_match),
        "zip": ([zipped(logs, method) for method in ZIP_METHODS], mutated_zip, use_zip),
        "id": (ids, mutated, use_id),
        "position": (position_files.ALL, mutated_position, use_position),
        "csv": ([sheet, other_sheet], mutated, use_sheet),
        "xlsx": (
            [workbook([line.split(",") for line in sheet.decode().splitlines()])],
            mutated_xlsx,
            use_sheet,
        ),
        "event": ([(SAMPLES / "event/event.toml").read_bytes()], mutated, read_event),
    }


def damaged(reader, rng):
    inputs, mutate, _ = readers()[reader]
    return mutate(rng, rng.choice(inputs))


def is_accepted(reader, data):
    with suppress(InputError):
        readers()[reader][2](data)
        return True
    return False


def mutant(reader, seed):
    return damaged(reader, random.Random(seed))


def try_mutant(reader, seed):
    """Whether the reader accepted it."""
    return is_accepted(reader, mutant(reader, seed))


def main():
    for reader in sys.argv[2:] or readers():
        seed, seen, slowest = 1000, set(), 0
        deadline = time.monotonic() + float(sys.argv[1])
        while (start := time.monotonic()) < deadline:
            try:
                try_mutant(reader, seed := seed + 1)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (fault := (place.filename, place.lineno, repr(error)[:40])) not in seen:
                    seen.add(fault)
                    print(f"{reader} seed {seed}: {fault}", flush=True)
            slowest = max(slowest, time.monotonic() - start)
        print(f"{reader}: {seed - 1000} mutants, {len(seen)} faults, slowest {slowest:.2f} s")


if __name__ == "__main__":
    main()
