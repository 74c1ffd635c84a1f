"""How often `fix` restores a match in which one typo was planted.

python -m tests.benchmarks.repair [--cases 200] [--seed 1] [--no-engine]
"""

import argparse
import random
import statistics
import time
from collections import Counter

from bganalyze.formats.mat.edits import edited
from bganalyze.repair.search import diagnose
from tests import corpus, planting
from tests.helpers import match_of, moves_and_score

TYPOS = {
    "wrong die": lambda match, rng, move: planting.any_wrong_die(match, rng, move)[0],
    "wrong point": planting.any_wrong_point,
    "another legal play": planting.any_other_play,
}


def place_of_truth(true, broken, use_engine=True):
    """Which repair, counted from 1, gives back the true match. 0 if none does."""
    repairs = diagnose(broken, use_engine=use_engine).repairs
    texts = ("\n".join(edited(broken.record.lines, repair.edits)) for repair in repairs)
    return next(
        (
            n
            for n, text in enumerate(texts, 1)
            if moves_and_score(match_of(text)) == moves_and_score(true)
        ),
        0,
    )


def visible_typos(plant, matches, rng, tally):
    """A typo in each match. One that leaves a legal game is counted, and planted again."""
    for true in matches:
        for _ in range(20):
            if planted := plant(true, rng, rng.choice(planting.plays(true))):
                broken = match_of(planted[0])
                tally["planted"] += 1
                tally["unseen"] += broken.valid
                if not broken.valid:
                    yield true, broken
                    break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200, help="matches for each kind of typo")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-engine", action="store_true")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    files = rng.sample(corpus.valid_files(), len(corpus.valid_files()))
    matches = (match for match in map(match_of, files) if planting.plays(match))
    print(f"{'typo':20} cases  first  top three  unseen  median s  slowest s")
    for name, plant in TYPOS.items():
        tally, places, seconds = Counter(), [], []
        for true, broken in visible_typos(plant, matches, rng, tally):
            start = time.perf_counter()
            places.append(place_of_truth(true, broken, not options.no_engine))
            seconds.append(time.perf_counter() - start)
            if len(places) == options.cases:
                break
        first, three = (sum(0 < place <= top for place in places) / len(places) for top in (1, 3))
        print(
            f"{name:20} {len(places):5} {first:6.1%} {three:10.1%} "
            f"{tally['unseen'] / tally['planted']:7.1%} "
            f"{statistics.median(seconds):9.3f} {max(seconds):10.2f}"
        )


if __name__ == "__main__":
    main()
