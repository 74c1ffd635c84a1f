"""`analyze` against GNU Backgammon's 2-ply "world class" for speed, and eXtreme Gammon for PR.

python -m tests.benchmarks.analysis [LEVEL...]
"""

import json
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import corpus
from tests.benchmarks.measure import bganalyze, gnubg
from tests.helpers import match_of

WORLD_CLASS = (
    "set analysis chequerplay evaluation plies 2",
    "set analysis cubedecision evaluation plies 2",
    "set analysis movefilter 2 0 0 8 0.16",
    "set analysis luck on",
)


def gap_from_xg(report):
    """The mean distance from eXtreme Gammon's PR, for one player in one match."""
    theirs = {
        (Path(row["file"]).stem, row["player"]): float(row["pr"])
        for row in corpus.table("xg-ratings.tsv")
    }
    return statistics.mean(
        abs(rating["pr"] - theirs[Path(match["path"]).stem, rating["player"]])
        for match in report["matches"]
        for rating in match["ratings"]
    )


def main():
    paired = sorted((corpus.FOLDER / "paired").glob("*.xg"))
    texts = [path.with_suffix(".mat") for path in paired]
    texts = [path for path in texts if match_of(path).valid]
    imports = (command for path in texts for command in (f"import mat {path}", "analyse match"))
    peer = gnubg(*WORLD_CLASS, *imports)
    print(f"gnubg: {peer.cpu:.0f} s of CPU for {len(texts)} matches")
    for level in sys.argv[1:] or ["quick", "standard"]:
        with TemporaryDirectory() as folder:
            analyze = ["analyze", f"--level={level}"]
            first, again = (bganalyze(*analyze, *texts, BGANALYZE_CACHE_DIR=folder) for _ in "12")
            output = Path(folder) / "ratings.json"
            bganalyze(*analyze, *paired, f"--output={output}", BGANALYZE_CACHE_DIR=folder)
            gap = gap_from_xg(json.loads(output.read_text()))
        print(
            f"{level}: {first.cpu:.1f} s of CPU, {peer.cpu / first.cpu:.1f} times as fast; "
            f"{first.megabytes:.0f} MB; cached run {again.wall / first.wall:.1%} of the first; "
            f"PR {gap:.2f} from XG's"
        )


if __name__ == "__main__":
    main()
