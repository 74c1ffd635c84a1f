"""The analysis that eXtreme Gammon or GNU Backgammon left in a file."""

from bganalyze.engines.evaluation import Evaluation, PlayEvaluation, Turn, play_evaluation
from bganalyze.equity.values import Candidate
from bganalyze.rules.movegen import legal_plays


def stored_evaluation(turn: Turn) -> Evaluation:
    """Whatever part of the turn the file has analysed."""
    stored, state = turn.stored, turn.state
    candidates = stored.candidates(state, turn.played) if stored else []
    return Evaluation(
        stored.cube(state) if stored and turn.has_cube_decision else None,
        _play(candidates, turn) if turn.ranks_plays else None,
        stored.luck() if stored else None,
    )


def _play(candidates: list[Candidate], turn: Turn) -> PlayEvaluation | None:
    position, dice = turn.state.position, turn.state.dice
    legal = legal_plays(position, dice) if dice else {}
    candidates = [candidate for candidate in candidates if candidate.after in legal]
    if not any(turn.played in (candidate.after, None) for candidate in candidates):
        return PlayEvaluation((), is_choice=False) if len(legal) == 1 else None
    return play_evaluation(candidates, turn.played, spread=max(c.loss for c in candidates))
