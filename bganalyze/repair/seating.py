"""Gives each cell to its player by the order of play, where the columns do not.

The players take turns, but one who cannot move may have no cell. So each turn is tried for both,
and the few seatings that suit the board best are carried on. A typo does not stop them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

from bganalyze.record import (
    BeaverEntry,
    CubeEntry,
    DoubleEntry,
    Entry,
    PassEntry,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    UnreadableEntry,
)
from bganalyze.repair.budget import Budget
from bganalyze.repair.supplied import fitted, fitting_rolls, supplied_roll
from bganalyze.replay.progress import position_after, state_set_up
from bganalyze.rules.cube import RIGHT, other
from bganalyze.rules.dice import ways
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.plays import Steps, legal_plays
from bganalyze.rules.position import BAR, HOME, OFF, Position

_SEATINGS_KEPT = 12
_MOVES_A_TURN = 100  # trying a turn for both players takes as long as following so many moves
_HOPELESS = 10.0  # so far behind the best, a seating is dropped

# What counts against a seating, as -ln of its chance.
_FIRST_DANCE_LEFT_OUT = 1.5
_DANCE_WITH_A_MOVE = 5.0  # the board may be wrong after a typo
_ILLEGAL = 6.0
_MISSING_CHECKER = 2.0
_DOUBLE_FROM_THE_BAR = 2.0


class _Seating(NamedTuple):
    cost: float
    state: GameState
    cells: tuple[Entry, ...] = ()
    omits_dances: bool = False


def seated(
    entries: Sequence[Entry], start: GameState, omits_dances: bool, budget: Budget
) -> tuple[list[Entry], bool]:
    """The cells, and whether another seating is about as good. The player on roll moves first.

    A result has no seat where neither the board nor its own column gives it one.
    """
    seatings = [_Seating(0, start, (), omits_dances)]
    for index, entry in enumerate(entries):
        budget.spend(_MOVES_A_TURN * len(seatings))
        following = entries[index + 1] if index + 1 < len(entries) else None
        turns = (turn for seating in seatings for turn in _with_or_without_a_dance(seating, entry))
        longer = (seating for turn in turns for seating in _with(turn, entry, following))
        ranked = sorted(longer, key=lambda seating: seating.cost)
        seatings = [s for s in ranked[:_SEATINGS_KEPT] if s.cost < ranked[0].cost + _HOPELESS]
    best = seatings[0]
    has_a_rival = any(s.cost < best.cost + _ILLEGAL and s.cells != best.cells for s in seatings)
    return list(best.cells), has_a_rival


def _with_or_without_a_dance(seating: _Seating, entry: Entry) -> Iterator[_Seating]:
    yield seating
    state = seating.state
    starts_a_turn = isinstance(entry, RollEntry | DoubleEntry | UnreadableEntry)
    if starts_a_turn and not (state.is_opening or state.offer or state.outcome):
        cost = _cost_of_a_dance(state, entry)
        if cost is not None:
            cost += seating.cost + (0 if seating.omits_dances else _FIRST_DANCE_LEFT_OUT)
            yield _Seating(cost, state.turned_to(other(state.seat)), seating.cells, True)


def _cost_of_a_dance(state: GameState, following: Entry) -> float | None:
    """None where there is no reason to think that the player on roll danced before this cell."""
    is_roll = isinstance(following, RollEntry)
    own = fitted(state, _in_turn(following, state)) if isinstance(following, RollEntry) else None
    if own and not (own.play and state.position.mover[BAR]):
        return None
    if throws := sum(ways(roll.dice) for roll in fitting_rolls(state, supplied_roll(state.seat))):
        return log(36 / throws)
    return _DANCE_WITH_A_MOVE if is_roll and not own else None


def _in_turn(roll: RollEntry, state: GameState) -> RollEntry:
    return replace(roll, seat=state.seat)


def _with(seating: _Seating, entry: Entry, following: Entry | None) -> Iterator[_Seating]:
    state = seating.state
    outcomes: Iterable[tuple[float, GameState]] = [(0, state)]
    if isinstance(entry, SetupEntry):
        outcomes = [(0, state_set_up(state, entry, ()) or state)]
    elif isinstance(entry, ResultEntry):
        by_column = RIGHT if entry.seat == RIGHT else None
        entry = replace(entry, seat=state.outcome.winner if state.outcome else by_column)
    elif isinstance(entry, ResignationEntry):
        entry = replace(entry, seat=None)
    elif isinstance(entry := replace(entry, seat=state.to_act), RollEntry):
        outcomes = _after_roll(state, entry)
    elif isinstance(entry, UnreadableEntry):
        outcomes = [(0, _after_unreadable(state, following))]
    else:
        outcomes = [(_cost_of(entry, state), state.after_cube(entry.action))]
    for cost, after in outcomes:
        yield seating._replace(cost=seating.cost + cost, state=after, cells=(*seating.cells, entry))


def _cost_of(entry: CubeEntry, state: GameState) -> float:
    if state.violation(entry.action):
        return _ILLEGAL
    if not isinstance(entry, DoubleEntry) or not state.position.mover[BAR]:
        return 0
    is_closed_out = min(state.position.opponent[1 : HOME + 1]) > 1
    return _ILLEGAL if is_closed_out else _DOUBLE_FROM_THE_BAR


def _after_unreadable(state: GameState, following: Entry | None) -> GameState:
    if state.offer:
        return state.after_cube(CubeAction.TAKE)
    if isinstance(following, TakeEntry | PassEntry | BeaverEntry):
        return state.after_cube(CubeAction.DOUBLE)
    return _passed(state, state.position)


def _after_roll(state: GameState, written: RollEntry) -> Iterator[tuple[float, GameState]]:
    """The states that a roll may lead to, and what each counts against its seating."""
    roll = fitted(state, written)
    if after := roll and position_after(state.position, roll):
        yield 0, state.after_play(after)
        return
    for after, play in legal_plays(state.position, written.dice).items():
        if written.play and (_numbers(written.play) - _numbers(play)).total() <= 1:
            yield _ILLEGAL, state.after_play(after)
    missing, after = _forced(state.position, written.play)
    yield _ILLEGAL + _MISSING_CHECKER * missing, _passed(state, after)


def _numbers(play: Steps) -> Counter[int]:
    return Counter(point for step in play for point in (step.origin, -step.target))


def _passed(state: GameState, after: Position) -> GameState:
    return state.after_play(after)._replace(outcome=None)


def _forced(before: Position, play: Steps) -> tuple[int, Position]:
    """How many checkers an illegal play lacks, and the board if the play is true all the same."""
    mover, opponent, missing = bytearray(before.mover), bytearray(before.opponent), 0
    for origin, target, _ in sorted(play, reverse=True):
        if not mover[origin]:
            # The checker is most likely one that a typo has left nearby, or on the bar.
            missing += 1
            held = (point for point in range(OFF, BAR + 1) if mover[point])
            origin = BAR if mover[BAR] else min(held, key=lambda point: abs(point - origin))
        if OFF < target < BAR and opponent[BAR - target] > 1:
            continue
        mover[origin] -= 1
        mover[target] += 1
        if OFF < target < BAR and opponent[BAR - target]:
            opponent[BAR - target], opponent[BAR] = 0, opponent[BAR] + 1
    if play and all(step.origin != BAR for step in play):
        mover[OFF], mover[BAR] = mover[OFF] + mover[BAR], 0  # so that they stop no later play
    return missing, Position(bytes(mover), bytes(opponent))
