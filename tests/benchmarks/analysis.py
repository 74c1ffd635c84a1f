"""Each level beside GNU Backgammon's 2-ply, decision by decision. docs/accuracy.md has the method.

python -m tests.benchmarks.analysis [--reuse-gnubg] {held-out,tuning,xg} [LEVEL...]
"""

import argparse
import os
from tempfile import TemporaryDirectory
from unittest.mock import patch

from bganalyze import analyze, read
from bganalyze.engines.cache import default_path
from bganalyze.equity.values import ply
from tests import corpus
from tests.benchmarks.analysis_agreement import agreement
from tests.benchmarks.analysis_peer import peer_review
from tests.benchmarks.analysis_reference import reference_decisions
from tests.benchmarks.measure import bganalyze

# Tournament matches in the corpus. Tune only on odd numbers, and report only on even ones.
CLASSIC = {"tuning": (3, 5, 13, 15, 23, 27), "held-out": (4, 6, 8, 14, 16, 22)}


def matches_with_references(name, folder):
    if name == "xg":
        matches = [read(path)[0] for path in sorted(corpus.FOLDER.glob("paired/*.xg"))]
        return matches, [deep_decisions(review) for review in analyze(matches, engine="stored")]
    matches = [read(next(corpus.FOLDER.glob(f"classic/{n:04}.*")))[0] for n in CLASSIC[name]]
    return matches, [reference_decisions(match, folder) for match in matches]


def deep_decisions(review):
    """Those that eXtreme Gammon took to 3-ply or deeper, rolled out, or found in its book."""
    return [found for found in review.decisions if found.depth not in (None, ply(1), ply(2))]


def our_reviews(matches, level):
    """The reviews, and the whole command's CPU time with an empty cache and with a full one."""
    command = "analyze", f"--level={level}", "--jobs=1", *(match.path for match in matches)
    with TemporaryDirectory() as cache, patch.dict(os.environ, BGANALYZE_CACHE_DIR=cache):
        cold, warm = bganalyze(*command).cpu, bganalyze(*command).cpu
        return analyze(matches, level=level), cold, warm


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reuse-gnubg", action="store_true", help="keep its last results")
    parser.add_argument("matches", choices=[*CLASSIC, "xg"])
    parser.add_argument("levels", nargs="*", default=["quick", "standard", "deep"])
    options = parser.parse_args()
    folder = default_path().with_name("benchmark")
    folder.mkdir(parents=True, exist_ok=True)
    matches, references = matches_with_references(options.matches, folder)

    def compared(reviews):
        return agreement(zip((review.decisions for review in reviews), references, strict=True))

    peer = [peer_review(match, folder, options.reuse_gnubg) for match in matches]
    theirs, their_cpu = compared(review for review, _ in peer), sum(cpu for _, cpu in peer)
    counted = sum(found.counted for reference in references for found in reference)
    print(f"{len(matches)} matches, {counted} decisions, {theirs.errors} errors in the reference")
    print("| | Found | Confirmed | Best | PR gap | Bias | CPU s | Speed | Cached CPU s |")
    print(f"| GNU Backgammon 2-ply | {theirs} | {their_cpu:.0f} | 1x | |", flush=True)
    for level in options.levels:
        reviews, cold, warm = our_reviews(matches, level)
        times = f"{cold:.0f} | {their_cpu / cold:.1f}x | {warm:.1f}"
        print(f"| {level} | {compared(reviews)} | {times} |", flush=True)


if __name__ == "__main__":
    main()
