"""Folds a game's entries over the game state. What breaks a rule is left to `recovery`."""

from collections.abc import Sequence
from itertools import islice

from bganalyze.record import (
    CubeEntry,
    Entry,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
)
from bganalyze.replay.match import Move
from bganalyze.replay.progress import NO_DOUBTS, Cursor, Progress, Trust
from bganalyze.replay.recovery import recover
from bganalyze.replay.rolls import may_roll
from bganalyze.replay.setups import set_up
from bganalyze.rules.game import GameState
from bganalyze.rules.legality import plainly_legal
from bganalyze.rules.position import OFF, Position


def follow(start: GameState, game: Cursor) -> Progress:
    """Follow a game as far as its entries go. Its result is still to be settled."""
    progress, entries, index = Progress(start), game.game.entries, 0
    while index < len(entries):
        if type(entries[index]) is RollEntry and _is_between_turns(progress):
            moves, state = ordinary_turns(progress.state, entries, index)
            progress = Progress(state, progress.moves + moves, *progress[2:])
            if (index := index + len(moves)) == len(entries):
                break
        at = Cursor(*game[:-1], index)
        progress = _by_the_rules(progress, entries[index], at) or recover(progress, at)
        index += 1
    return progress


def _is_between_turns(progress: Progress) -> bool:
    state, doubts = progress.state, progress.doubts
    is_unclear = doubts.is_turn_open or doubts.trust is Trust.LOST
    return not (state.is_opening or state.offer or progress.is_over or is_unclear)


def ordinary_turns(
    state: GameState, entries: Sequence[Entry], start: int
) -> tuple[tuple[Move, ...], GameState]:
    """The run of plainly legal turns from `start` on, short of the game's last, and the next state.

    Nearly all of a record is such runs, and a state for every turn would cost too much. A property
    test holds this loop to `GameState.apply`.
    """
    moves, before, seat = [], state.position, state.seat
    checkers, new = sum(before.mover), tuple.__new__
    for roll in islice(entries, start, None):
        if type(roll) is not RollEntry or roll.seat != seat or roll.illegal_board:
            break
        after = plainly_legal(before, roll.dice, roll.play)
        if after is None or after.mover[OFF] == checkers:
            break
        moves.append(new(Move, (roll, state, before, after, True, True)))
        before, seat = new(Position, (after.opponent, after.mover)), 1 - seat
    return tuple(moves), new(GameState, (before, seat, *state[2:]))


def _by_the_rules(progress: Progress, entry: Entry, at: Cursor) -> Progress | None:
    """The game after an entry that calls for no ruling. None after any other."""
    if isinstance(entry, ResultEntry):
        return None if progress.result else progress._replace(result=entry)
    if progress.is_over or isinstance(entry, UnreadableEntry):
        return None
    if isinstance(entry, ResignationEntry):
        return progress._replace(resignation=None if at.play_goes_on else entry)
    if isinstance(entry, SetupEntry):
        return set_up(progress, entry, at)
    if progress.doubts != NO_DOUBTS:
        return None
    state = progress.state
    if not isinstance(entry, RollEntry):
        is_legal = _is_legal(state, entry)
        return progress.with_move(entry, state.after_cube(entry.action)) if is_legal else None
    if state.offer or entry.illegal_board or not may_roll(state, entry):
        return None
    state = state.turned_to(entry.seat)
    after = plainly_legal(state.position, entry.dice, entry.play)
    return after and progress.with_move(entry, state.after_play(after), after)


def _is_legal(state: GameState, entry: CubeEntry) -> bool:
    is_misnumbered = entry.value is not None and entry.value != state.value_offered_by(entry.action)
    return entry.seat == state.to_act and not is_misnumbered and not state.violation(entry.action)
