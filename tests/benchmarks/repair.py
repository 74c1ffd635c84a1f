"""How often `fix` restores a match in which a typo or an omission was planted.

python -m tests.benchmarks.repair [--cases 200] [--seed 1] [--no-engine] [--omissions [--half 1]]
"""

import argparse
import random
import statistics
import time
from collections import Counter
from itertools import chain, cycle, product

from bganalyze.formats.mat.edits import edited
from bganalyze.record import SetupEntry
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
    return _place_among(diagnose(broken, use_engine=use_engine).repairs, true, broken)


def _place_among(repairs, true, broken):
    texts = ("\n".join(edited(broken.record.lines, repair.edits)) for repair in repairs)
    games = (moves_and_score(match_of(text)) for text in texts)
    return next((n for n, each in enumerate(games, 1) if each == moves_and_score(true)), 0)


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


def boards_and_score(match):
    """All that a repair can restore where dice were left out: often two rolls fit one play."""
    score, games = moves_and_score(match)
    return score, [(result, [move[:5] for move in moves]) for result, moves in games]


def mirrored(match):
    """The same without seats. One turn a line may not show who began a game, or who won it."""
    return [[(move.before, move.after) for move in game.moves] for game in match.games]


def with_omission(plant, true, rng, has_typo=False):
    """The match with an omission that shows, or None. A typo goes in one of the cells left."""
    text = plant(true, rng)
    if text and has_typo:
        cells = [planting.text_at(true, move.written.span)[3:] for move in planting.plays(true)]
        typos = visible_typos(planting.any_wrong_point, [true] * 20, rng, Counter())
        edits = (_retyping(true, broken) for _, broken in typos)
        once = ((old, new) for old, new in edits if old in cells and text.count(old[1:]) == 1)
        old, new = next(once, ("", ""))
        text = old and text.replace(old[1:], new[1:])
    broken = text and match_of(text)
    return broken if broken and not broken.valid else None


def _retyping(true, broken):
    """The one play that differs, before and after."""
    games = zip(true.games, broken.games, strict=True)
    pairs = (zip(a.written.entries, b.written.entries, strict=False) for a, b in games)
    texts = (
        (planting.text_at(true, old.span)[3:], planting.text_at(broken, new.span)[3:])
        for old, new in chain.from_iterable(pairs)
        if old.span and new.span
    )
    return next(((old, new) for old, new in texts if old != new), ("", ""))


def first_repair(broken, use_engine=True):
    """The best repair and the match that it makes, or the broken one if there is none."""
    repairs = diagnose(broken, use_engine=use_engine).repairs
    if not repairs:
        return None, broken
    return repairs[0], match_of("\n".join(edited(broken.record.lines, repairs[0].edits)))


def measure_omissions(files, rng, options):
    print(f"{'omission':44} cases  restored  but for seats  likely  wrongly  median s  slowest s")
    matches = (match for match in map(match_of, cycle(files)) if planting.plays(match))
    # A set position, or an illegal play that stood, is no part of a scoresheet.
    matches = (m for m in matches if m.record.length_span and all(map(_is_plain, m.games)))
    for has_typo, plant in product((False, True), planting.OMISSIONS):
        tally, seconds = Counter(), []
        while len(seconds) < options.cases:
            true = next(matches)
            if broken := with_omission(plant, true, rng, has_typo):
                start = time.process_time()
                repair, mended = first_repair(broken, not options.no_engine)
                seconds.append(time.process_time() - start)
                is_true = mended.valid and boards_and_score(mended) == boards_and_score(true)
                is_wrong = not mended.valid or mirrored(mended) != mirrored(true)
                tally["true"] += is_true
                tally["seats"] += not is_true and not is_wrong
                if repair and repair.certainty != "possible":
                    tally.update(likely=1, rash=not is_true)
        print(
            f"{plant.__name__.replace('_', ' ') + ' and a typo' * has_typo:44} {len(seconds):5} "
            f"{tally['true']:9} {tally['seats']:14} {tally['likely']:7} {tally['rash']:8} "
            f"{statistics.median(seconds):9.3f} {max(seconds):10.2f}",
            flush=True,
        )


def _is_plain(game):
    entries = game.written.entries
    is_odd = any(isinstance(e, SetupEntry) or getattr(e, "illegal_board", None) for e in entries)
    return game.verified and game.written.score_span and not is_odd


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=200, help="matches for each kind of typo")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-engine", action="store_true")
    parser.add_argument("--omissions", action="store_true", help="plant these, and not typos")
    parser.add_argument("--half", type=int, default=1, help="of the corpus; 0 was used for tuning")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    if options.omissions:
        half = [file for file in corpus.valid_files() if file.suffix in (".mat", ".txt")]
        half = half[options.half :: 2]
        measure_omissions(rng.sample(half, len(half)), rng, options)
        return
    files = rng.sample(corpus.valid_files(), len(corpus.valid_files()))
    matches = (match for match in map(match_of, files) if planting.plays(match))
    print(f"{'typo':20} cases  first  top three  unseen  likely  wrongly  median s  slowest s")
    for name, plant in TYPOS.items():
        tally, places, seconds = Counter(), [], []
        for true, broken in visible_typos(plant, matches, rng, tally):
            start = time.perf_counter()
            repairs = diagnose(broken, use_engine=not options.no_engine).repairs
            seconds.append(time.perf_counter() - start)
            places.append(_place_among(repairs, true, broken))
            if repairs and repairs[0].certainty != "possible":
                tally.update(likely=1, rash=places[-1] != 1)
            if len(places) == options.cases:
                break
        first, three = (sum(0 < place <= top for place in places) / len(places) for top in (1, 3))
        print(
            f"{name:20} {len(places):5} {first:6.1%} {three:10.1%} "
            f"{tally['unseen'] / tally['planted']:7.1%} {tally['likely']:7} {tally['rash']:8} "
            f"{statistics.median(seconds):9.3f} {max(seconds):10.2f}"
        )


if __name__ == "__main__":
    main()
