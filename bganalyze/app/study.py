"""Asks the engine about one position."""

from contextlib import closing

from bganalyze.app.rating import Rater
from bganalyze.app.show import PositionView
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import load_engine
from bganalyze.engines.remembering import Remembering
from bganalyze.review.study import PositionAnalysis, study, turn_to_study, wrong_resignation
from bganalyze.runtime.workers import available_cores


def analyze_position(view: PositionView, rater: Rater) -> PositionAnalysis:
    method, turn = rater.method, turn_to_study(view.state, view.played, view.made, view.stored)
    if method.is_stored:
        return study(turn, method, Remembering(None, method.engine_build))
    # Only a rollout is slow enough to be worth the cache and a progress bar.
    if method.level is not Level.ROLLOUT:
        rater = Rater(method, use_cache=False)
    with closing(rater.open_cache()) as cache, rater.progress(1) as bar:
        engine = load_engine(method.engine, available_cores(), bar.move_to if bar else None)
        memory = Remembering(engine, method.engine_build)
        memory.known = cache.get([memory.key(turn.state)])
        try:
            resignation = view.resignation and wrong_resignation(view.resignation, method, memory)
            return study(turn, method, memory)._replace(resignation=resignation)
        finally:
            cache.put(memory.learned)
