"""What a written roll does to the board, allowing for exporters' habits."""

from collections.abc import Sequence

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
from bganalyze.replay.setups import state_set_up
from bganalyze.rules.actions import CubeAction
from bganalyze.rules.dice import is_opening_roll
from bganalyze.rules.game import GameState
from bganalyze.rules.legality import is_half_played, readings
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.play import as_written
from bganalyze.rules.position import Position


def position_after(before: Position, roll: RollEntry) -> Position | None:
    """The board after a roll, or None if its play is an error."""
    if roll.illegal_board:
        return roll.illegal_board.with_checkers(sum(before.mover))
    if meant := readings(before, roll.dice, roll.play):
        return meant[0]
    if roll.stands:
        return as_written(before, roll.play)
    return omitted_play(before, roll)


def omitted_play(before: Position, roll: RollEntry) -> Position | None:
    """The board after a forced play that the exporter did not write."""
    if roll.play or roll.no_play is NoPlay.DANCE:
        return None
    plays = legal_plays(before, roll.dice)
    return next(iter(plays)) if len(plays) == 1 else None


def unplayed_at_the_end(before: Position, entries: Sequence[Entry], index: int) -> bool:
    """Whether a resignation cut this turn short.

    Exporters then write the dice alone, the steps made so far, or a dance.
    """
    roll = entries[index]
    later = (entries[at] for at in range(index + 1, len(entries)))
    ending = next((entry for entry in later if type(entry) is not ResignationEntry), None)
    if not isinstance(roll, RollEntry) or not isinstance(ending, ResultEntry | None):
        return False
    is_resigned = index + 1 < len(entries)
    if roll.play:
        return is_resigned and is_half_played(before, roll.dice, roll.play)
    has_won = ending is not None and ending.seat == roll.seat
    return roll.no_play is not NoPlay.DANCE or (is_resigned and not has_won)


def may_roll(state: GameState, roll: RollEntry) -> bool:
    """Exporters sort the opening dice, so only the column shows who won them."""
    return is_opening_roll(roll.dice) if state.is_opening else roll.seat == state.seat


def follow_checkers(entries: Sequence[Entry], known: Sequence[GameState]) -> list[GameState]:
    """The state before each entry up to the first that breaks the board, or after the last.

    `known` holds the first one or more of them. The cube is left where it is, and nothing is
    explained, so that a repair can try a change in microseconds.
    """
    states = list(known)
    for index in range(len(states) - 1, len(entries)):
        if (state := _after_entry(states[-1], entries, index)) is None:
            break
        states.append(state)
    return states


def _after_entry(state: GameState, entries: Sequence[Entry], index: int) -> GameState | None:
    entry = entries[index]
    if type(entry) is RollEntry:
        if state.outcome:
            return None
        if entry.seat != state.seat or state.is_opening:
            if not (entry.stands or may_roll(state, entry)):
                return None
            state = state.turned_to(entry.seat)
        if after := position_after(state.position, entry):
            return state.after_play(after)
        return state if unplayed_at_the_end(state.position, entries, index) else None
    if isinstance(entry, ResultEntry | ResignationEntry):
        return state
    if state.outcome or isinstance(entry, UnreadableEntry):
        return None
    if isinstance(entry, SetupEntry):
        return state_set_up(state, entry, entries[index + 1 :])
    if isinstance(entry, DoubleEntry) and entry.seat != state.seat and not state.is_opening:
        return None
    return state.after_cube(CubeAction.PASS) if isinstance(entry, PassEntry) else state
