"""`check` against GNU Backgammon's importer, on the corpus.

python -m tests.benchmarks.check_speed
"""

from tests import corpus
from tests.benchmarks.measure import bganalyze, gnubg, medians
from tests.helpers import match_of

RUNS = 7


def main():
    matches = {path: match_of(path) for path in corpus.valid_files()}
    # An empty left name aborts GNU Backgammon.
    files = [path for path, match in matches.items() if match.players[0]]
    sevens = [path for path in files if matches[path].length == 7]
    peer, everything, one, seven_pointers = medians(
        RUNS,
        lambda: gnubg(*(f"import mat {path}" for path in files)),
        lambda: bganalyze("check", *files),
        lambda: bganalyze("check", sevens[0]),
        lambda: bganalyze("check", "--jobs=1", *sevens),
    )
    each = (seven_pointers.cpu - one.cpu) / (len(sevens) - 1)
    print(f"{len(files)} files: gnubg {peer.wall:.2f} s, check {everything.wall:.2f} s")
    print(f"ratio of wall times: {everything.wall / peer.wall:.1f}")
    print(f"one file: {one.wall:.2f} s")
    print(f"CPU for a 7-point match, over {len(sevens)}: {each * 1000:.1f} ms")


if __name__ == "__main__":
    main()
