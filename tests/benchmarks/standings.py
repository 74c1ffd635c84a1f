"""`standings` on events of 2,000 players, as a ratio to a peer in the same run.

    python -m tests.benchmarks.standings [BGANALYZE]

The peer is another installation's `bganalyze` command, if one is given. Otherwise it is pandas
reading the same sheet and writing a table of wins.
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import bganalyze, medians, run
from tests.helpers import SHORT_MATCH, write
from tests.tournament import draws

PLAYERS = 2000
TABLE_OF_WINS = """
import sys, pandas
sheet = pandas.read_csv(sys.argv[1])
print(sheet["Player 1"].where(sheet["Score 1"] == 5, sheet["Player 2"]).value_counts().to_json())
"""


def events(rng):
    yield "knockout", draws.knockout(PLAYERS, rng, lambda number, left: f"Last {left}")
    yield "double knockout", draws.double_knockout(PLAYERS, rng)
    yield "Swiss", draws.swiss(PLAYERS, rng)


def measure(name, sheet, format, peer):
    # Older releases need a log, so both sides get one.
    arguments = "standings", SHORT_MATCH, "--results", sheet, "--format", format
    command = [peer, *arguments] if peer else [sys.executable, "-c", TABLE_OF_WINS, sheet]
    ours, theirs = medians(3, lambda: bganalyze(*arguments), lambda: run(command))
    ratio = ours.cpu / theirs.cpu
    print(f"{name:16} {format:5} {ours.cpu:5.2f} s of CPU, {ratio:.2f} times the peer's")


def main():
    rng, peer = Random(1), sys.argv[1] if sys.argv[1:] else None
    with TemporaryDirectory() as folder:
        for name, played in events(rng):
            sheet = write(Path(folder) / "results.csv", draws.sheet_of(played.rows, rng))
            for format in ("text", "json"):
                measure(name, sheet, format, peer)


if __name__ == "__main__":
    main()
