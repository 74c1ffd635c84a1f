"""What each further match costs a warm `report --analyze` or `find`, against `check`.

python -m tests.benchmarks.archive [SMALL LARGE]

Rating thousands of matches would take hours. So a few are rated, and each of the others is given,
in the cache, the rating of the one nearest to it in length.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import bganalyze, medians
from tests.benchmarks.scale import fill

RATED = 6
ENTRIES = "totals", "figures", "details", "boards"
OWNER = "Owner"
WHERE = "own(20) >= 2 and pips - opponent_pips > 20 or best.hits > played.hits"
RATING = "--level=quick", "--jobs=1"
COMMANDS = {
    "check": ["check", "--jobs=1"],
    "report": ["report", "--analyze", *RATING],
    "report as JSON": ["report", "--analyze", "--format=json", *RATING],
    "find": ["find", f"--player={OWNER}", *RATING],
    "find --where": ["find", f"--player={OWNER}", f"--where={WHERE}", *RATING],
    "find as JSON": ["find", "--format=json", *RATING],
}


def prepare(folder, small, large):
    """The small archive is the start of the large one, and they share a cache."""

    from bganalyze.app.archive import Archive
    from bganalyze.app.matches import Batch, Reading
    from bganalyze.app.rating import Rater
    from bganalyze.app.store import store_path
    from bganalyze.engine.evaluation import Level
    from bganalyze.engine.method import choose_method
    from bganalyze.names import Aliases
    from bganalyze.runtime.workers import Workers

    fill(folder / "large", large, OWNER)
    (folder / "small").mkdir()
    for path in (folder / "large").glob("*/*.mat"):
        if int(path.stem) < small:
            (folder / "small" / path.name).hardlink_to(path)
    batch = Batch([str(folder / "large")], Reading(), Workers(1))
    rater = Rater(choose_method(None, Level.QUICK))
    archive = Archive(batch, rater, Aliases(), print)
    turns = [len(summary.turns) for summary in archive.summaries]
    by_length = sorted(range(large), key=turns.__getitem__)
    rated = archive.rated(by_length[large // RATED // 2 :: large // RATED])
    for place, length in enumerate(turns):
        nearest = min(rated, key=lambda each: abs(turns[each] - length))
        names = ((archive._name(place, entry), archive._name(nearest, entry)) for entry in ENTRIES)
        rater.store.put("rows", {own: rater.store.get("rows", model) for own, model in names})
    kilobytes = store_path().stat().st_size / large / 1000
    print(f"The index takes {kilobytes:.0f} kB a match.")


def main():
    small, large = map(int, sys.argv[1:] or (1000, 10_000))
    with TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["BGANALYZE_CACHE_DIR"] = str(folder / "cache")
        # Linux counts a parent's memory in its child's peak, so another process prepares them.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(prepare, folder, small, large).result()
        per_match = {}
        for label, command in COMMANDS.items():
            runs = (lambda s=s, c=command: bganalyze(*c, folder / s) for s in ("small", "large"))
            few, many = medians(1, *runs)
            per_match[label] = (many.cpu - few.cpu) / (large - small)
            megabytes = (many.megabytes - few.megabytes) / (large - small)
            print(
                f"{label:15} {1000 * per_match[label]:.2f} ms and {1000 * megabytes:.0f} kB for "
                f"each further match, {per_match[label] / per_match['check']:.1f} times check's "
                f"time; {many.megabytes:.0f} MB for {large:,}",
                flush=True,
            )


if __name__ == "__main__":
    main()
