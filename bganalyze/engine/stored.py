"""The analysis that another program left in a file."""

from bganalyze.engine.evaluation import Evaluation, PlayEvaluation, Turn, play_evaluation
from bganalyze.equity.values import Candidate
from bganalyze.rules.plays import legal_plays


def stored_evaluation(turn: Turn) -> Evaluation:
    """Whatever part of the turn the file has analysed."""
    stored, state = turn.stored, turn.state
    candidates = stored.candidates(state, turn.played) if stored else []
    cube = stored.cube(state) if stored and turn.has_cube_decision else None
    play = _play(candidates, turn) if turn.ranks_plays else None
    return Evaluation(
        cube,
        play,
        stored.luck() if stored else None,
        is_cube_stored=cube is not None,
        is_play_stored=bool(play and play.candidates),
    )


def left_to_rate(turn: Turn, stored: Evaluation) -> Turn | None:
    """The part of a turn that the file has not analysed, if there is one."""
    rest = turn._replace(
        has_cube_decision=turn.has_cube_decision and not stored.is_cube_stored,
        ranks_plays=turn.ranks_plays and not stored.is_play_stored,
        stored=None,
    )
    lacks_luck = turn.state.dice and stored.luck is None
    is_needed = rest.has_cube_decision or rest.ranks_plays or rest.resignation or lacks_luck
    is_needed = is_needed or (turn.is_study and not turn.state.dice and not stored.cube)
    return rest if is_needed else None


def completed(stored: Evaluation, rest: Evaluation) -> Evaluation:
    """The file's analysis of a turn, with an engine's wherever the file has none."""
    return stored._replace(
        cube=stored.cube or rest.cube,
        play=rest.play or stored.play,
        luck=rest.luck if stored.luck is None else stored.luck,
        playing_on=rest.playing_on,
        is_builtin=rest.is_builtin,
    )


def _play(candidates: list[Candidate], turn: Turn) -> PlayEvaluation | None:
    position, dice = turn.state.position, turn.state.dice
    legal = legal_plays(position, dice) if dice else {}
    candidates = [candidate for candidate in candidates if candidate.after in legal]
    if not any(turn.played in (candidate.after, None) for candidate in candidates):
        return PlayEvaluation((), is_choice=False) if len(legal) == 1 else None
    return play_evaluation(candidates, turn.played, spread=max(c.loss for c in candidates))
