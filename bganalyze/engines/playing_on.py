"""What a player who resigned would have had by playing on."""

from bganalyze.engines.evaluation import Resignation
from bganalyze.engines.evaluator import Evaluator
from bganalyze.equity.pr import ERROR
from bganalyze.equity.values import Candidate, ply
from bganalyze.rules.dice import ROLLS
from bganalyze.rules.game import GameState


def playing_on(state: GameState, resignation: Resignation, engine: Evaluator) -> Candidate | None:
    """The position after the roll that is worst for the player. None if that justifies resigning.

    Records often leave out the very roll that made a player give up, so we assume the worst one.
    """
    is_on_roll = state.seat == resignation.seat

    def for_the_resigner(play: Candidate) -> Candidate:
        flipped = play._replace(equity=-play.equity, chances=play.chances.flipped())
        return play if is_on_roll else flipped

    def is_justified(play: Candidate) -> bool:
        return play.equity - resignation.equity < ERROR

    # Most resignations are right, and the likeliest roll to show it is tried first.
    rolls = [state.dice] if state.dice else sorted(ROLLS, key=sum, reverse=not is_on_roll)
    outcomes: dict[GameState, Candidate] = {}
    for rolled in (state._replace(dice=dice) for dice in rolls):
        outcomes[rolled] = for_the_resigner(engine.best_plays(rolled, ply(1)).candidates[0])
        if is_justified(outcomes[rolled]):
            return None
    worst = min(outcomes, key=lambda rolled: outcomes[rolled].equity)
    deeper = for_the_resigner(engine.play(worst, outcomes[worst].after, ply(3)))
    return None if is_justified(deeper) else deeper
