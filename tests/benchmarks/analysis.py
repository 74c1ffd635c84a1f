"""Each level beside GNU Backgammon's 2-ply, against eXtreme Gammon, as docs/accuracy.md says.

python -m tests.benchmarks.analysis [--matches N] [--no-peer] [--by-type] {odd,even} [LEVEL...]

Tune only on the odd files, and report only on the even ones.
"""

import argparse
import os
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from bganalyze import analyze, read, write
from bganalyze.engine.gnubg import quoted_path
from bganalyze.equity.pr import ERROR, performance_rating
from bganalyze.review.position_types import position_type
from tests import corpus
from tests.benchmarks.measure import bganalyze, gnubg

WORLD_CLASS = (
    "set threads 1",
    "set analysis chequerplay evaluation plies 2",
    "set analysis cubedecision evaluation plies 2",
    "set analysis movefilter 2 0 0 8 0.16",
    "set analysis luck on",
)


class Pair(NamedTuple):
    """One decision, as the reference and another analysis see it."""

    player: tuple  # in one match
    counted: bool  # by the reference
    reference_loss: float
    loss: float
    is_same_best: bool
    position_type: str = ""


class Agreement(NamedTuple):
    errors: int  # in the reference
    found: float  # the share of those that are listed
    confirmed: float  # the share of the listed errors that the reference has too
    best: float  # the share of the listed errors whose best action is the reference's
    gap: float  # the mean distance between the PRs of one player in one match
    bias: float  # the mean of the PR less the reference's

    def __str__(self):
        shares = " | ".join(f"{share:.1%}" for share in (self.found, self.confirmed, self.best))
        return f"{shares} | {self.gap:.2f} | {self.bias:+.2f}"


def agreement(pairs):
    errors = [pair for pair in pairs if pair.reference_loss >= ERROR]
    listed = [pair for pair in pairs if pair.loss >= ERROR]
    differences = defaultdict(list)
    for pair in pairs:
        if pair.counted:
            differences[pair.player].append(pair.loss - pair.reference_loss)
    gaps = [performance_rating(sum(each), len(each)) for each in differences.values()]
    return Agreement(
        errors=len(errors),
        found=mean([pair.loss >= ERROR for pair in errors] or [1]),
        confirmed=mean([pair.reference_loss >= ERROR for pair in listed] or [1]),
        best=mean([pair.is_same_best for pair in listed] or [1]),
        gap=mean(map(abs, gaps)),
        bias=mean(gaps),
    )


def club_files(parity):
    return sorted(corpus.FOLDER.glob("club/*.mat"))[parity == "even" :: 2]


def beside_the_reference(files, reviews):
    """A decision that only the reference has counts as no loss."""
    ours = {
        (file.name, each.game, each.move, each.kind): each
        for file, review in zip(files, reviews, strict=True)
        for each in review.decisions
    }
    names = {file.name for file in files}
    for row in corpus.table("club/xg-decisions.tsv"):
        if row["file"] in names:
            found = ours.get((row["file"], int(row["game"]), int(row["move"]), row["kind"]))
            loss = found.loss if found else 0.0
            yield Pair(
                (row["file"], row["seat"]),
                row["counted"] == "1",
                float(row["loss"]),
                loss,
                loss >= ERROR and found.best == row["best"],
                position_type(found.state.position) if found else "",
            )


def peer_review(file):
    """GNU Backgammon's "world class" review, and its CPU time."""
    with TemporaryDirectory() as folder:
        given, saved = Path(folder, "in.sgf"), Path(folder, "out.sgf")
        given.write_text(write(read(file), "sgf"), encoding="utf-8")
        load, save = f"load match {quoted_path(given)}", f"save match {quoted_path(saved)}"
        cost = gnubg(*WORLD_CLASS, load, "analyse match", save)
        return analyze(read(saved), engine="stored", cache=False)[0], cost.cpu


def our_reviews(files, level):
    """The reviews, and what the whole command costs with an empty cache."""
    with TemporaryDirectory() as cache, patch.dict(os.environ, BGANALYZE_CACHE_DIR=cache):
        cost = bganalyze("analyze", f"--level={level}", "--jobs=1", *files)
        return analyze(read(*files), level=level), cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, help="take only the first few")
    parser.add_argument("--no-peer", action="store_true", help="leave out GNU Backgammon")
    parser.add_argument("--by-type", action="store_true", help="add a row for each position type")
    parser.add_argument("files", choices=["odd", "even"])
    parser.add_argument("levels", nargs="*", default=["quick", "standard", "deep"])
    options = parser.parse_args()
    files = club_files(options.files)[: options.matches]

    def report(name, reviews, cost):
        pairs = list(beside_the_reference(files, reviews))
        print(f"| {name} | {agreement(pairs).errors} | {agreement(pairs)} | {cost} |", flush=True)
        for kind in sorted(
            {p.position_type for p in pairs if p.counted and options.by_type} - {""}
        ):
            found = agreement([pair for pair in pairs if pair.position_type == kind])
            print(f"| {kind} | {found.errors} | {found} | |")

    print("| | Errors | Found | Confirmed | Best | PR gap | Bias | Cost |")
    their_cpu = 0
    if not options.no_peer:
        reviews, times = zip(*map(peer_review, files), strict=True)
        report("GNU Backgammon 2-ply", reviews, f"{(their_cpu := sum(times)):.0f} s")
    bganalyze("analyze", "--level=quick", "--no-cache", files[0])  # so that nothing is compiled
    for level in options.levels:
        reviews, cost = our_reviews(files, level)
        speed = f", {their_cpu / cost.cpu:.1f}x" if their_cpu else ""
        report(level, reviews, f"{cost.cpu:.0f} s{speed}, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
