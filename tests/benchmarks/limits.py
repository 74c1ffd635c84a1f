"""The costliest input that we know of on each side of each limit, under a 2 GB memory cap.

python -m tests.benchmarks.limits
"""

import resource
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from bganalyze.formats import limits
from tests.benchmarks.measure import bganalyze
from tests.formats import xg_files
from tests.formats.test_limits import bomb
from tests.helpers import SHORT_MATCH, write

GAME = "0 point match\n Game 1\n Ann : 0     Bob : 0\n"
OPENING = "  1) 31: 8/5 6/5     42: 8/4 6/4\n"
SGF = "(;FF[4]GM[6]"
JSON = (
    '{"format": "bganalyze-match", "version": 1, "matches": [{"players": ["a", "b"], '
    '"rules": {"length": 0}, "games": [{"number": 1, "entries": [%s]}]}]}'
)
ROWS = limits.LINES - 10


def xg_of_plays():
    plays = xg_files.opening_play() * (limits.INFLATED_BYTES // 2560 - 2)
    records = xg_files.money_header() + xg_files.record(1, {48: 1}) + plays
    return xg_files.archive(b"")[:8232] + zlib.compress(records, 1)


INPUTS = {
    "past: file size": lambda: b" " * 10 * limits.FILE_BYTES,
    "past: line length": lambda: GAME + "13/8 " * 900_000,
    "past: SGF nesting": lambda: SGF * 400_000,
    "past: decompressed size": bomb,
    "within: many matches": lambda: SHORT_MATCH.read_text() * 3000,
    "within: many games": lambda: GAME + " Game 2\n" * ROWS,
    "within: many score lines": lambda: GAME + "".join(f"a:{n} b:0\n" for n in range(ROWS)),
    "within: many doubles": lambda: GAME + OPENING + " 2) Doubles   Takes\n" * ROWS,
    "within: many beavers": lambda: GAME + OPENING + " 2) Doubles   Beavers\n" * ROWS,
    "within: many resignations": lambda: GAME + " 2) 31:     Resigns\n" * ROWS,
    "within: many rulings": lambda: GAME + " 2) 11:     22:\n; stands\n" * (ROWS // 2),
    "within: long plays": lambda: GAME + f"  1) 31: {'8/5 ' * 990}\n" * 1200,
    "within: long rows": lambda: GAME + f"{'31: ' * 990}\n" * 1200,
    "within: colons": lambda: GAME + f"; {'a:1 ' * 990}\n{'a:1 ' * 70}\n" * 1100,
    "within: blanks": lambda: GAME + f"{' ' * 3990}\n" * 1300,
    "within: SGF nodes": lambda: SGF + ";W[31hefe]" * (limits.SGF_VALUES // 2 - 9) + ")",
    "within: SGF games": lambda: f"{SGF})" * (limits.SGF_VALUES // 3),
    "within: JSON entries": lambda: JSON % ",".join(['{"type":"take","seat":0}'] * 990_000),
    "within: .xg records": xg_of_plays,
}


def write_input(path, name):
    write(path, INPUTS[name]())


def main():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    usual = bganalyze("check", SHORT_MATCH)
    for name in INPUTS:
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            pool.submit(write_input, path := Path(folder) / "input", name).result()
            cost = bganalyze("check", path)
        times = cost.wall / usual.wall
        print(
            f"{name:26} {cost.wall:5.1f} s, {times:3.0f} times a match's, {cost.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
