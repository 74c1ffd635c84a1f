"""GNU Backgammon's 2-ply "world class" analysis of a match, and what it cost."""

import json
from pathlib import Path

import bganalyze
from bganalyze.engines.gnubg import quoted_path
from tests.benchmarks.measure import gnubg

WORLD_CLASS = (
    "set threads 1",
    "set analysis chequerplay evaluation plies 2",
    "set analysis cubedecision evaluation plies 2",
    "set analysis movefilter 2 0 0 8 0.16",
    "set analysis luck on",
)


def peer_review(match, folder, reuse):
    """Its review and its CPU time. With `reuse`, those of an earlier run will do."""
    name = Path(match.path).stem
    given, saved, cost = (folder / f"{name}.{end}" for end in ("in.sgf", "gnubg.sgf", "gnubg.json"))
    if not (reuse and cost.exists()):
        given.write_text(bganalyze.write([match], "sgf"), encoding="utf-8")
        saved.unlink(missing_ok=True)
        load, save = f"load match {quoted_path(given)}", f"save match {quoted_path(saved)}"
        cost.write_text(json.dumps(gnubg(*WORLD_CLASS, load, "analyse match", save).cpu))
    [review] = bganalyze.analyze(bganalyze.read(saved), engine="stored")
    return review, json.loads(cost.read_text())
