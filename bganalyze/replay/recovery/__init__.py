"""Rules on an entry that is irregular, and finds a way to go on. One cause gives one error."""

from bganalyze.diagnostics import Code
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    Entry,
    PassEntry,
    ResignationEntry,
    RollEntry,
    TakeEntry,
    UnreadableEntry,
)
from bganalyze.replay.progress import Cursor, Progress, Trust
from bganalyze.replay.recovery import checkers, cube
from bganalyze.rules.actions import CubeAction
from bganalyze.rules.cube import Offer, other
from bganalyze.rules.score import Ending
from bganalyze.rules.violations import Rule


def recover(progress: Progress, at: Cursor) -> Progress:
    match entry := at.entry:
        case UnreadableEntry():
            return _unreadable(progress, entry, at)
        case _ if entry and progress.is_over:
            return _after_the_end(progress, entry, at)
        case RollEntry():
            return checkers.roll(cube.without_answer(progress, at), entry, at)
        case DoubleEntry():
            return cube.double(progress, entry, at)
        case TakeEntry() | PassEntry() | BeaverEntry():
            return cube.answer(progress, entry, at)
    return progress


def _unreadable(progress: Progress, cell: UnreadableEntry, at: Cursor) -> Progress:
    """Report the cell, then go on as if it were whatever its neighbours call for."""
    state, following = progress.state, at.next_entry
    is_score_line = state.is_opening and at.game.score is None and not progress.is_over
    if not (is_score_line and progress.errors):  # its two halves are one fault
        move = len(progress.moves) + 1
        found = at.diagnostic(
            cell.code, cell.reason, cell.fault, move=move, state=cell.state, may_stand=False
        )
        progress = progress._replace(diagnostics=(*progress.diagnostics, found))
    if is_score_line or progress.is_over:
        # With a step in it, what stands in place of a score line may be the opening play.
        return progress.doubting_all() if is_score_line and "/" in cell.text else progress
    progress = progress.doubting(len(progress.moves) + 1)
    if state.offer is Offer.DOUBLE:
        if at.play_goes_on and not isinstance(following, UnreadableEntry):
            return cube.taken(progress.with_move(cell, state))
        return progress.with_move(cell, state.after_cube(CubeAction.PASS))
    if isinstance(following, TakeEntry | PassEntry | BeaverEntry):
        return cube.presumed_double(progress, cell, at)
    progress = progress.with_move(cell, state)
    if following is None:
        return progress
    progress = cube.taken(progress).with_board_lost().with_turn_open()
    return progress._replace(state=progress.state._replace(is_opening=False))


def _after_the_end(progress: Progress, entry: Entry, at: Cursor) -> Progress:
    outcome, doubts = progress.state.outcome, progress.doubts
    if outcome and outcome.ending is Ending.PLAYED_OUT and doubts.trust is Trust.IN_DOUBT:
        return progress.with_board_lost().reopened()  # the board as written ran out too soon
    if isinstance(entry, ResignationEntry) or Rule.GAME_OVER in doubts.reported:
        return progress
    message = f"the game is over: {_how_it_ended(progress, at)}"
    progress = progress.reporting(at, Code.PLAY_AFTER_GAME, message)
    progress = progress._replace(
        doubts=doubts._replace(reported=doubts.reported | {Rule.GAME_OVER})
    )
    if outcome and outcome.ending is Ending.PLAYED_OUT and not progress.result:
        return progress.doubting_all()  # a turn that was written twice ends a bear-off too soon
    # Nobody plays on after a pass, so whole turns after one make it a typo for a take.
    is_passed = outcome and outcome.ending is Ending.PASSED and not progress.result
    goes_on = any(isinstance(later, RollEntry) for later in at.later_entries)
    if isinstance(entry, RollEntry) and is_passed and goes_on:
        return checkers.roll(_taken_after_all(progress), entry, at)
    return progress


def _taken_after_all(progress: Progress) -> Progress:
    state = progress.state
    return progress.doubting_all()._replace(
        state=state._replace(cube=state.cube_if_taken, outcome=None),
        doubts=progress.doubts._replace(rival_cube=state.cube),
    )


def _how_it_ended(progress: Progress, at: Cursor) -> str:
    outcome = progress.state.outcome
    if outcome is None or outcome.winner is None or progress.result:
        return "its result is already written"
    if outcome.ending is Ending.PASSED:
        return f"{at.name(other(outcome.winner))} has passed"
    return f"{at.name(outcome.winner)} has borne off every checker"
