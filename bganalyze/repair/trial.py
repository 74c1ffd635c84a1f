"""Tries a game's entries on the board, as fast as can be, to see how far they get."""

from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.record import (
    DoubleEntry,
    Entry,
    NoPlay,
    PassEntry,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, Seat
from bganalyze.rules.dice import is_doublet
from bganalyze.rules.legality import generated_readings, plainly_legal
from bganalyze.rules.movegen import legal_plays, single_steps
from bganalyze.rules.play import as_written
from bganalyze.rules.position import OFF, STARTS, Position, Variant

_COPIES_A_MOVE = 200  # copying so many entries for a trial takes as long as trying one


class OverBudgetError(Exception):
    pass


class Budget:
    """Counted in moves tried, not in seconds, so that every machine gives the same answer."""

    def __init__(self, moves: int) -> None:
        self._left = moves

    def spend(self, moves: int) -> None:
        self._left -= moves
        if self._left < 0:
            raise OverBudgetError


class State(NamedTuple):
    """The game between two entries."""

    position: Position
    seen_by: Seat = LEFT
    on_roll: Seat | None = None
    is_over: bool = False

    def view(self, seat: Seat) -> Position:
        return self.position if seat == self.seen_by else self.position.flipped()


class Trial:
    def __init__(self, variant: Variant, standing: set[int], budget: Budget) -> None:
        """`standing` holds the ids of the rolls that are accepted as written, legal or not."""
        self.start = State(variant.start)
        self.standing = standing
        self._checkers = variant.checkers
        self._budget = budget

    def follow(self, entries: Sequence[Entry], known: Sequence[State] = ()) -> list[State]:
        """The state before each entry that could be reached, and after the last if all could.

        `known` holds the first few of those states, if the caller has them.
        """
        states = list(known) or [self.start]
        state: State | None = states[-1]
        for entry in entries[len(states) - 1 :]:
            state = self._after(entry, states[-1])
            if state is None:
                break
            states.append(state)
        self._budget.spend(len(states) - len(known) + 1 + len(entries) // _COPIES_A_MOVE)
        return states

    def _after(self, entry: Entry, state: State) -> State | None:
        if isinstance(entry, ResultEntry | ResignationEntry):
            return state
        if state.is_over or isinstance(entry, UnreadableEntry):
            return None
        if isinstance(entry, RollEntry):
            return self._after_roll(entry, state)
        if isinstance(entry, SetupEntry) and entry.position:
            return State(entry.position.with_checkers(self._checkers))
        if isinstance(entry, DoubleEntry) and state.on_roll not in (entry.seat, None):
            return None
        return state._replace(is_over=True) if isinstance(entry, PassEntry) else state

    def _after_roll(self, roll: RollEntry, state: State) -> State | None:
        before = state.view(roll.seat)
        if roll.illegal_board:
            after: Position | None = roll.illegal_board.with_checkers(self._checkers)
        elif id(roll) in self.standing:
            after = as_written(before, roll.play)
        elif state.on_roll is None and before in STARTS and is_doublet(roll.dice):
            return None
        else:
            after = played(before, roll) if state.on_roll in (roll.seat, None) else None
        return after and State(
            after, roll.seat, 1 - roll.seat, after.mover[OFF] > 0 and after.is_won
        )


def played(before: Position, roll: RollEntry) -> Position | None:
    """The board after a roll, or None if the replayer would find an error in it."""
    if after := plainly_legal(before, roll.dice, roll.play):
        return after
    if roll.play:
        is_possible = as_written(before, roll.play) is not None
        return (
            next(iter(generated_readings(before, roll.dice, roll.play)), None)
            if is_possible
            else None
        )
    if not any(any(single_steps(before, die)) for die in roll.dice):
        return before
    plays = legal_plays(before, roll.dice)
    return next(iter(plays)) if len(plays) == 1 and roll.no_play is not NoPlay.DANCE else None
