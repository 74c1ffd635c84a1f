"""Our own engine. It spends its time where a verdict could change: on close decisions and mistakes.

docs/accuracy.md says how the thresholds were chosen.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import NamedTuple, TypeAlias

import numpy as np

from bganalyze.engine.boards import ROLL_CHANCES, Figures, legal_plays, to_boards, to_position
from bganalyze.engine.evaluation import (
    PLAYS_KEPT,
    SAME_EQUITY,
    Evaluation,
    Level,
    PlayEvaluation,
    Resignation,
    Turn,
    cube_lead,
    worth_a_rollout,
)
from bganalyze.engine.exact import Solution, is_solvable
from bganalyze.engine.network import as_chances
from bganalyze.engine.rollout import roll_out_cube, roll_out_plays
from bganalyze.engine.search import Search
from bganalyze.engine.stakes import (
    double_take,
    ladder_of,
    stakes_of,
    take_scale,
    with_best_cube_action,
)
from bganalyze.equity.cube import CubeVerdict, cube_verdict
from bganalyze.equity.pr import ERROR
from bganalyze.equity.values import DOUBLE_PASS, Candidate, CubeEvaluation, Depth
from bganalyze.rules.cube import LEFT, other
from bganalyze.rules.dice import ROLLS, high_first, is_opening_roll
from bganalyze.rules.game import GameState
from bganalyze.rules.position import OFF, Position

Evaluator: TypeAlias = Search | Solution


class Tier(NamedTuple):
    """One more ply for the play made, and for its rivals if it has any."""

    top: int  # a rival is among so many of the best plays,
    within: float  # and this near to the best,
    behind: float  # and at most this far behind the play made
    # The more the last ply shifted the plays against each other, the more the next one may. So a
    # rival may be further behind by this share of that shift.
    unrest: float = 0.0
    plain_loss: float = inf  # a play that loses more than this to its only rival stands as it is


class Effort(NamedTuple):
    plays: tuple[Tier, ...]  # from 2-ply on
    cube_leads: tuple[float, ...]  # from 3-ply on: a cube action that is right by so much stands


EFFORTS = {
    Level.QUICK: Effort((Tier(4, 0.06, 0.02),), (0.0,)),
    Level.STANDARD: Effort((Tier(7, 0.08, 0.05), Tier(3, 0.02, -0.02, 1.0)), (0.04,)),
    Level.DEEP: Effort(
        (Tier(10, 0.16, 0.1), Tier(5, 0.04, 0.01, 1.0), Tier(2, 0.003, -0.014, plain_loss=0.028)),
        (0.1, 0.0),
    ),
}
EFFORTS[Level.ROLLOUT] = EFFORTS[Level.STANDARD]
# The best two plays are rolled out, and up to two more that a search puts this near to the best.
_FEWEST_ROLLED_OUT, _MOST_ROLLED_OUT, _WORTH_ROLLING_OUT = 2, 4, 0.03
_OPENING_CHANCES = np.array([is_opening_roll(roll) for roll in ROLLS]) / 15

_ladder = lru_cache(maxsize=256)(ladder_of)


def evaluate(turns: Sequence[Turn], level: Level) -> list[Evaluation]:
    """No evaluation depends on the other turns, but those that follow each other share searches."""
    found = []
    for stakes, run in groupby(turns, lambda turn: stakes_of(turn.state)):
        search, solution = Search(_ladder(stakes)), None
        for turn in run:
            position = turn.state.seen_by(LEFT)
            if not is_solvable(position):
                found.append(_evaluate(turn, search, level))
                continue
            if not (solution and solution.covers(position)):
                solution = Solution(position, search.ladder)
            found.append(_evaluate(turn, solution, level))
    return found


def _evaluator_for(state: GameState) -> Evaluator:
    search = Search(_ladder(stakes_of(state)))
    return Solution(state.seen_by(LEFT), search.ladder) if is_solvable(state.position) else search


def first_look(state: GameState) -> list[Candidate]:
    """Every legal play of the state's dice at 1-ply, best first."""
    return _legal_plays(state, _search_at(stakes_of(state)))


@lru_cache(maxsize=16)
def _search_at(stakes: GameState) -> Search:
    return Search(_ladder(stakes))


def _evaluate(turn: Turn, evaluator: Evaluator, level: Level) -> Evaluation:
    state, effort = turn.state, EFFORTS[level]
    if turn.resignation:
        playing_on = _playing_on(state, turn.resignation, evaluator)
        return Evaluation(playing_on=playing_on, is_builtin=True)
    # With no cube to turn, a study before the roll still gives the equity and the chances.
    is_asked = turn.has_cube_decision or (turn.is_study and not state.dice)
    cube = _judge_cube(turn, evaluator, effort) if is_asked else None
    play = _rank_plays(turn, evaluator, effort) if turn.ranks_plays else None
    if level is Level.ROLLOUT and isinstance(evaluator, Search):
        wants_cube, wants_play = worth_a_rollout(turn, Evaluation(cube, play))
        cube = roll_out_cube(state, evaluator, turn.trials) if wants_cube else cube
        if play and wants_play:
            play = play._replace(candidates=_rolled_out(turn, play.candidates, evaluator))
    return Evaluation(cube, play, _luck(state, evaluator) if state.dice else None, is_builtin=True)


def _by_roll(state: GameState, evaluator: Evaluator) -> Figures:
    """The equity after the best play of each roll, at 1-ply."""
    return evaluator.replies(to_boards([state.position])[0], state.seat).equities[0, :, 0]


def _luck(state: GameState, evaluator: Evaluator) -> float:
    """Always at 1-ply, where the average roll comes free with the position's 2-ply value."""
    assert state.dice
    equities = _by_roll(state, evaluator)
    average = (equities * (_OPENING_CHANCES if state.is_opening else ROLL_CHANCES)).sum()
    return float(equities[ROLLS.index(high_first(state.dice))] - average)


def _judge_cube(turn: Turn, evaluator: Evaluator, effort: Effort) -> CubeEvaluation:
    is_open_question = turn.is_study and not (turn.doubled or turn.played)
    cube = _value_cube(turn.state, evaluator, 2)
    for plies, lead in enumerate(effort.cube_leads, start=3):
        if not is_open_question and cube_lead(turn, cube) >= lead:
            break
        cube = _value_cube(turn.state, evaluator, plies)
    return cube


def _value_cube(state: GameState, evaluator: Evaluator, plies: int) -> CubeEvaluation:
    ladder = evaluator.ladder
    found = evaluator.values(to_boards([state.position]), state.seat, plies)
    no_double = found.no_double[0, 0].item()
    take = double_take(found.no_double, ladder, state.seat)[0, 0].item()
    # A trailer who loses the match with any game gives up nothing by doubling.
    if state.away[1] in range(1, state.cube.value + 1):
        no_double = min(no_double, take)
    return CubeEvaluation(no_double, take, evaluator.depth(plies), as_chances(found.chances)[0])


def _rank_plays(turn: Turn, evaluator: Evaluator, effort: Effort) -> PlayEvaluation:
    """The plays of the deepest look, best first. Equities from two depths cannot be compared, so a
    play that was left behind is not among them."""
    state, plies, shift = turn.state, 1, 0.0
    plays = _legal_plays(state, evaluator)
    is_choice = plays[-1].loss >= SAME_EQUITY
    for tier in effort.plays:
        if not (contenders := _contenders(plays, turn, tier, shift)):
            break
        plies += 1
        before = {play.after: play.equity for play in plays}
        plays = _ranked(state, contenders, evaluator, plies)
        shift = float(np.ptp([play.equity - before[play.after] for play in plays]))
    asked = turn.played, *turn.also
    shown = (play for rank, play in enumerate(plays) if rank < PLAYS_KEPT or play.after in asked)
    return PlayEvaluation(tuple(shown), is_choice)


def _contenders(plays: list[Candidate], turn: Turn, tier: Tier, shift: float) -> list[Position]:
    """The plays that get this tier's look. There are none if the verdict is already plain."""
    if turn.also or (turn.is_study and not turn.played):
        asked, top = (turn.played, *turn.also), max(tier.top, PLAYS_KEPT)
        return [play.after for rank, play in enumerate(plays) if rank < top or play.after in asked]
    if plays[-1].loss < SAME_EQUITY and plays[0].depth.plies == 1:  # no play changes the result
        return []
    made = next((play for play in plays if play.after == turn.played), plays[0])
    reach = min(tier.within, made.loss + tier.behind + tier.unrest * shift)
    rivals = [play.after for play in plays[: tier.top] if play is not made and play.loss <= reach]
    is_plain = not rivals or (len(rivals) == 1 and made.loss > tier.plain_loss)
    return [] if is_plain else [made.after, *rivals]


def _legal_plays(state: GameState, evaluator: Evaluator) -> list[Candidate]:
    assert state.dice
    plays = legal_plays(to_boards([state.position]), np.array([high_first(state.dice)], np.int64))
    return _ranked(state, [to_position(each).flipped() for each in plays.boards], evaluator, 1)


def _ranked(
    state: GameState, plays: Sequence[Position], evaluator: Evaluator, plies: int
) -> list[Candidate]:
    opponent, depth = other(state.seat), evaluator.depth(plies)
    no_double, chances = evaluator.values(to_boards(p.flipped() for p in plays), opponent, plies)
    equities: Figures = -with_best_cube_action(no_double, evaluator.ladder, opponent)[:, 0]
    best = equities.max()
    found = zip(plays, equities.tolist(), as_chances(chances[:, ::-1]), strict=True)
    ranked = [
        Candidate(play, equity, float(best) - equity, depth, own) for play, equity, own in found
    ]
    # Where the result is settled, the play that a person would make comes first: the one that is
    # best if the opponent fails to cash, or else the one that takes the most checkers off.
    order = np.lexsort((-np.array([p.mover[OFF] for p in plays]), no_double[:, 0], -equities))
    return [ranked[index] for index in order]


def _rolled_out(turn: Turn, plays: Sequence[Candidate], search: Search) -> tuple[Candidate, ...]:
    chosen = [
        play.after
        for rank, play in enumerate(plays)
        if rank < _FEWEST_ROLLED_OUT
        or (rank < _MOST_ROLLED_OUT and play.loss <= _WORTH_ROLLING_OUT)
        or play.after in (turn.played, *turn.also)
    ]
    return roll_out_plays(turn.state, chosen, search, turn.trials)


def _playing_on(state: GameState, resigned: Resignation, evaluator: Evaluator) -> Candidate | None:
    """What a player who resigned would have had by playing on. None if it justifies resigning.

    Records often leave out the very roll that made a player give up, so we assume the worst one.
    """
    is_on_roll = state.seat == resigned.seat
    if not state.dice:
        equities = _by_roll(state, evaluator)
        state = state._replace(dice=ROLLS[equities.argmin() if is_on_roll else equities.argmax()])
    play = _legal_plays(state, evaluator)[0]
    for plies in (2, 3):
        [play] = _ranked(state, [play.after], evaluator, plies)
        if not is_on_roll:
            play = play._replace(equity=-play.equity, chances=play.chances.flipped())
        if play.equity - resigned.equity < ERROR:
            return None
    return play


# What each roll does to a position: the best play and its equity, and the market that it loses.


class RollMap(NamedTuple):
    """For each of the 21 rolls, seen by the player who rolls. Their mean is one ply deeper."""

    plays: list[Position]
    equities: list[float]
    depth: Depth


class MarketLoss(NamedTuple):
    """After one roll of the player who did not double."""

    share: float  # of the opponent's replies, after which a double would be passed
    by: float  # how much more than a pass a take would then cost, on average


def cube_action(state: GameState, plies: int) -> CubeVerdict:
    return cube_verdict(state, _value_cube(state, _evaluator_for(state), plies))


def map_rolls(state: GameState, plies: int, is_taken: bool = False) -> RollMap:
    """If the player has just had a double taken, the equities keep the scale of the old cube."""
    slope, offset = take_scale(state) if is_taken else (1.0, 0.0)
    state = state._replace(cube=state.cube_if_taken) if is_taken else state
    evaluator = _evaluator_for(state)
    best = evaluator.replies(to_boards([state.position])[0], state.seat).boards[0, :, 0]
    equities = offset + slope * evaluator.after(best, state.seat, plies)[0][:, 0]
    plays = [to_position(board).flipped() for board in best]
    return RollMap(plays, equities.tolist(), evaluator.depth(plies))


def market_losses(state: GameState, plies: int) -> list[MarketLoss]:
    """By roll. A market is lost over two rolls: the player's own, and the reply."""
    evaluator, seat = _evaluator_for(state), state.seat
    own = evaluator.replies(to_boards([state.position])[0], seat).boards[0, :, 0]
    sequences = evaluator.search(own, other(seat)).boards[:, :, 0].reshape(-1, own.shape[1])
    no_double = evaluator.values(sequences, seat, plies).no_double
    takes = double_take(no_double, evaluator.ladder, seat)[:, 0]
    beyond = (takes - DOUBLE_PASS).clip(0).reshape(len(own), -1)
    shares, totals = ((each * ROLL_CHANCES).sum(axis=1).tolist() for each in (beyond > 0, beyond))
    return [MarketLoss(s, total / s if s else 0.0) for s, total in zip(shares, totals, strict=True)]
