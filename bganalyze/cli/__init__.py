"""The command line."""

import atexit
import gc
import os

# A replay makes many small objects and few cycles. At Python's usual 700, collecting takes a
# sixth of the time.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches every object for cycles, only to exit
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy sets idle threads spinning
    # Imported here so that a worker process, which imports this module too, need not load typer.
    from bganalyze.cli.app import run

    run()
