"""Time and memory on a growing archive, and `standings` against `check`.

python -m tests.benchmarks.scale [SIZE...]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import corpus
from tests.benchmarks.measure import bganalyze, medians
from tests.helpers import match_of, write

PLAYERS = 997
LARGEST_REPORT = 10_000


def fill(folder, size):
    """The corpus over and over, under other names each time, so that no match is a copy."""
    matches = [match for match in map(match_of, corpus.valid_files()) if all(match.players)]
    for number, match in enumerate(islice(cycle(matches), size)):
        lines = list(match.record.lines)
        left, right = number % PLAYERS, (number + 1 + number // PLAYERS) % PLAYERS
        for game in match.record.games:
            first, second = game.score
            lines[game.score_span.line - 1] = f" P{left} : {first:<24} P{right} : {second}"
        write(folder / f"{number // 1000}/{number}.mat", "\n".join(lines))


def measure(folder, size):
    commands = ["check", *["standings", "report"] * (size <= LARGEST_REPORT)]
    runs = (lambda command=command: bganalyze(command, folder) for command in commands)
    costs = medians(5 if size <= 1000 else 1, *runs)
    for command, cost in zip(commands, costs, strict=True):
        print(
            f"{size:7} {command:9} {cost.wall:6.1f} s, {cost.wall / costs[0].wall:.1f} times "
            f"check's, {1000 * cost.wall / size:.2f} ms a match, {cost.megabytes:.0f} MB"
        )


def main():
    for size in map(int, sys.argv[1:] or (1000, 10_000, 100_000)):
        with TemporaryDirectory() as folder:
            # Linux counts a parent's memory in its child's peak, so another process writes them.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(fill, Path(folder), size).result()
            measure(folder, size)


if __name__ == "__main__":
    main()
