"""Time and memory on a growing archive, and `standings` against `check`.

python -m tests.benchmarks.scale [SIZE...]
"""

import random
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import corpus
from tests.benchmarks.measure import bganalyze, medians
from tests.helpers import match_of, write

PLAYERS = 997
LENGTH = 5
# Matches that differ only in a short game, or that have few, would be taken for copies.
FEWEST_GAMES, FEWEST_MOVES = 3, 14
LARGEST_REPORT = 10_000


def real_games():
    """The lines of the corpus's games, with the score that each leads to, by where it starts."""
    games = defaultdict(list)
    for match in map(match_of, corpus.valid_files()):
        if match.length != LENGTH or match.winner is None or not all(match.players):
            continue
        starts = [game.score_span.line for game in match.record.games]
        ends = [start - 2 for start in starts[1:]] + [None]
        for game, start, end in zip(match.games, starts, ends, strict=True):
            if len(game.moves) >= FEWEST_MOVES:
                lines = match.record.lines[start:end]
                games[tuple(game.start_score), game.crawford].append((lines, game.end_score))
    return games


def new_match(rng, games, left, right):
    """Real games in a new order. None if no game starts at some score, or they are too few."""
    lines, score, is_crawford, number = [f"{LENGTH} point match"], (0, 0), False, 0
    while max(score) < LENGTH:
        if not games[score, is_crawford]:
            return None
        rows, after = rng.choice(games[score, is_crawford])
        number += 1
        lines += ["", f" Game {number}", f" {left} : {score[0]:<24} {right} : {score[1]}", *rows]
        score, is_crawford = tuple(after), max(score) < max(after) == LENGTH - 1
    return "\n".join(lines) if number >= FEWEST_GAMES else None


def fill(folder, size, owner=None):
    """Distinct matches, since a copy counts once under any names. The owner plays in them all."""
    rng, games = random.Random(1), real_games()
    for number in range(size):
        left, right = number % PLAYERS, (number + 1 + number // PLAYERS) % PLAYERS
        while not (text := new_match(rng, games, owner or f"P{left}", f"P{right}")):
            pass
        day = date(2020, 1, 1) + timedelta(number // 5)
        write(folder / f"{number // 1000}/{number}.mat", f'; [EventDate "{day}"]\n{text}')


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
