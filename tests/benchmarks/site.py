"""Time, memory and size of an unrated site as its archive grows.

python -m tests.benchmarks.site [SIZE...]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.measure import bganalyze
from tests.benchmarks.scale import fill


def main():
    for size in map(int, sys.argv[1:] or (100, 1000)):
        with TemporaryDirectory() as name:
            logs, site = Path(name, "logs"), Path(name, "site")
            # Linux counts a parent's memory in its child's peak, so another process makes the logs.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(fill, logs, size).result()
            plain = bganalyze("report", logs, "--table=players", "--jobs=1")
            built = bganalyze("report", logs, "--site", site, "--jobs=1")
            sizes = [page.stat().st_size for page in site.rglob("*.html")]
            print(
                f"{size:,} matches: {len(sizes):,} pages of {sum(sizes) / 1e6:.0f} MB in all, in "
                f"{built.cpu:.0f} CPU seconds; peak memory {built.megabytes:.0f} MB, "
                f"{built.megabytes / plain.megabytes:.2f} times that of a plain report",
                flush=True,
            )


if __name__ == "__main__":
    main()
