"""Chooses what to roll out: the mistakes of a match, or the position that a user studies."""

from bganalyze.engines.evaluation import Evaluation, PlayEvaluation, Turn
from bganalyze.engines.evaluator import Evaluator
from bganalyze.engines.tiers import on_one_scale
from bganalyze.equity.pr import ERROR
from bganalyze.equity.values import DOUBLE_PASS, EXACT, ROLLOUT, CubeEvaluation, best_answer

# The best two plays are rolled out, and up to two more that a search puts this near to the best.
_FEWEST_PLAYS, _MOST_PLAYS, _WITHIN = 2, 4, 0.03


def rechecked(turn: Turn, found: Evaluation, evaluator: Evaluator) -> Evaluation:
    """The same evaluation, with a rollout of each decision that looks like a mistake."""
    cube, play = found.cube, found.play
    is_cube_studied = turn.is_study and not turn.ranks_plays
    if cube and cube.depth != EXACT and (is_cube_studied or _cube_loss(turn, cube) >= ERROR):
        evaluator.prepare([(turn.state, None)], ROLLOUT)
        cube = evaluator.cube(turn.state, ROLLOUT)
    if play and play.is_choice and play.candidates[0].depth != EXACT:
        loss = next((each.loss for each in play.candidates if each.after == turn.played), 0)
        if turn.is_study or loss >= ERROR:
            play = _rolled_out(turn, play, evaluator)
    return found._replace(cube=cube, play=play)


def _cube_loss(turn: Turn, cube: CubeEvaluation) -> float:
    """The greater loss of the double, or lack of one, and its answer."""
    doubled = best_answer(cube.double_take, turn.state.rules.allows_beavers)
    if not turn.doubled:
        return doubled - cube.no_double
    answered = {None: doubled, True: cube.double_take, False: DOUBLE_PASS}[turn.took]
    return max(cube.no_double, answered) - doubled


def _rolled_out(turn: Turn, play: PlayEvaluation, evaluator: Evaluator) -> PlayEvaluation:
    chosen = [
        each.after
        for rank, each in enumerate(play.candidates)
        if rank < _FEWEST_PLAYS
        or (rank < _MOST_PLAYS and each.loss <= _WITHIN)
        or each.after == turn.played
    ]
    evaluator.prepare([(turn.state, after) for after in chosen], ROLLOUT)
    rolled = [evaluator.play(turn.state, after, ROLLOUT) for after in chosen]
    rolled.sort(key=lambda each: -each.equity)
    return play._replace(candidates=tuple(on_one_scale([play.candidates, rolled])))
