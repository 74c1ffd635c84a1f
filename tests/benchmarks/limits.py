"""Costly input on each side of each limit, under a 2 GB memory cap.

python -m tests.benchmarks.limits
"""

import gzip
import resource
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from bganalyze.formats import limits
from tests.benchmarks.measure import bganalyze
from tests.formats import bgf_files, xg_files
from tests.formats.test_limits import bomb
from tests.formats.zip_files import zipped
from tests.helpers import SHORT_MATCH, write

GAME = "0 point match\n Game 1\n Ann : 0     Bob : 0\n"
SGF = "(;FF[4]GM[6]"
JSON = (
    '{"format": "bganalyze-match", "version": 1, "matches": [{"players": ["a", "b"], '
    '"rules": {"length": 0}, "games": [%s]}]}'
)
TAKES = ",".join(['{"type":"take","seat":0}'] * limits.ENTRIES)
JSON_GAME = f'{{"number": 1, "entries": [{TAKES}]}}'
ROWS = limits.LINES - 10


def longest_games(row, games):
    return GAME + " Game 2\n".join([row * (limits.ENTRIES // 2)] * games)


def xg_of_plays():
    game = xg_files.record(1, {48: 1}) + xg_files.opening_play() * limits.ENTRIES
    records = xg_files.money_header() + game * (limits.XG_MATCH_BYTES // len(game))
    return xg_files.archive(b"")[:8232] + zlib.compress(records, 1)


def bgf_of(smile):
    return bgf_files.HEADER + gzip.compress(b":)\n\x00" + smile, 1)


def bgf_of_plays():
    game = bgf_files.game([bgf_files.roll(bgf_files.GREEN, 3, 1, (8, 5), (6, 5))] * limits.ENTRIES)
    return bgf_files.bgf(bgf_files.match(*[game] * (limits.BGF_VALUES // (15 * limits.ENTRIES))))


def zip_of(count, content):
    return zipped({f"{number}.mat": content for number in range(count)})


INPUTS = {
    "past: file size": lambda: b" " * 10 * limits.FILE_BYTES,
    "past: line length": lambda: GAME + "13/8 " * 900_000,
    "past: SGF nesting": lambda: SGF * 400_000,
    "past: decompressed size": bomb,
    "past: .bgf values": lambda: bgf_of(b"\xf8" + b"\xfa\xfb" * limits.BGF_VALUES),
    "past: .zip members": lambda: zip_of(6 * limits.ZIP_MEMBERS, b""),
    "past: .zip size": lambda: zip_of(33, bytes(limits.FILE_BYTES)),
    "within: many matches": lambda: SHORT_MATCH.read_text() * 2000,
    "within: many games": lambda: GAME + " Game 2\n" * ROWS,
    "within: many score lines": lambda: GAME + "".join(f"a:{n} b:0\n" for n in range(ROWS)),
    "within: many takes": lambda: longest_games(" 2) Takes   Takes\n", 79),
    "within: many resignations": lambda: longest_games(" 2) 31:     Resigns\n", 79),
    "within: a game of rulings": lambda: longest_games(" 2) 11:     22:\n; stands\n", 1),
    "within: long plays": lambda: GAME + f"  1) 31: {'8/5 ' * 990}\n" * 1200,
    "within: long rows": lambda: (GAME + f"{'31: ' * 990}\n" * 5) * 240,
    "within: colons": lambda: GAME + f"; {'a:1 ' * 990}\n{'a:1 ' * 70}\n" * 1100,
    "within: blanks": lambda: GAME + f"{' ' * 3990}\n" * 1300,
    "within: SGF nodes": lambda: f"{SGF}{';W[31hefe]' * limits.ENTRIES})" * 99,
    "within: SGF games": lambda: f"{SGF})" * (limits.SGF_VALUES // 3),
    "within: JSON entries": lambda: JSON % ",".join([JSON_GAME] * 198),
    "within: .xg records": xg_of_plays,
    "within: .bgf moves": bgf_of_plays,
    "within: .zip of 500 logs": lambda: zip_of(500, SHORT_MATCH.read_bytes()),
    "within: .zip of 5,000 logs": lambda: zip_of(5000, SHORT_MATCH.read_bytes()),
}


def write_input(path, name):
    write(path, INPUTS[name]())


def main():
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    usual = bganalyze("check", SHORT_MATCH)
    for name in INPUTS:
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            path = Path(folder) / ("input.zip" if ".zip" in name else "input")
            pool.submit(write_input, path, name).result()
            cost = bganalyze("check", path)
        times = cost.wall / usual.wall
        print(
            f"{name:26} {cost.wall:5.1f} s, {times:3.0f} times a match's, {cost.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
