"""What each roll does to a position: the best play and its equity, and the market that it loses."""

from typing import NamedTuple

from bganalyze.engine.boards import ROLL_CHANCES, to_boards, to_position
from bganalyze.engine.builtin import evaluator_for, value_cube
from bganalyze.engine.stakes import double_take, take_scale
from bganalyze.equity.cube import CubeVerdict, cube_verdict
from bganalyze.equity.values import DOUBLE_PASS, Depth
from bganalyze.rules.cube import other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position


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
    return cube_verdict(state, value_cube(state, evaluator_for(state), plies))


def map_rolls(state: GameState, plies: int, is_taken: bool = False) -> RollMap:
    """If the player has just had a double taken, the equities keep the scale of the old cube."""
    slope, offset = take_scale(state) if is_taken else (1.0, 0.0)
    state = state._replace(cube=state.cube_if_taken) if is_taken else state
    evaluator = evaluator_for(state)
    best = evaluator.replies(to_boards([state.position])[0], state.seat).boards[0, :, 0]
    equities = offset + slope * evaluator.after(best, state.seat, plies)[0][:, 0]
    plays = [to_position(board).flipped() for board in best]
    return RollMap(plays, equities.tolist(), evaluator.depth(plies))


def market_losses(state: GameState, plies: int) -> list[MarketLoss]:
    """By roll. A market is lost over two rolls: the player's own, and the reply."""
    evaluator, seat = evaluator_for(state), state.seat
    own = evaluator.replies(to_boards([state.position])[0], seat).boards[0, :, 0]
    sequences = evaluator.search(own, other(seat)).boards[:, :, 0].reshape(-1, own.shape[1])
    no_double = evaluator.values(sequences, seat, plies).no_double
    takes = double_take(no_double, evaluator.ladder, seat)[:, 0]
    beyond = (takes - DOUBLE_PASS).clip(0).reshape(len(own), -1)
    shares, totals = ((each * ROLL_CHANCES).sum(axis=1).tolist() for each in (beyond > 0, beyond))
    return [MarketLoss(s, total / s if s else 0.0) for s, total in zip(shares, totals, strict=True)]
