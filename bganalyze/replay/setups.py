"""Set positions: the board or the cube, taken from the file."""

from collections.abc import Sequence

from bganalyze.diagnostics import Code
from bganalyze.record import Entry, SetupEntry, WrittenMove
from bganalyze.replay.progress import Cursor, Progress
from bganalyze.rules.cube import LEFT
from bganalyze.rules.game import GameState
from bganalyze.rules.position import STARTS, Position


def state_set_up(state: GameState, setup: SetupEntry, later: Sequence[Entry]) -> GameState:
    """In a set position, whoever moves next is on roll."""
    if written := setup.position_after(state.seen_by(LEFT)):
        position = written.with_checkers(state.rules.variant.checkers)
        seats = (entry.seat for entry in later if isinstance(entry, WrittenMove))
        state = state._replace(position=position, seat=LEFT, is_opening=position in STARTS)
        state = state.turned_to(next(seats, LEFT))
    return state._replace(cube=setup.cube or state.cube)


def set_up(progress: Progress, setup: SetupEntry, at: Cursor) -> Progress:
    state = state_set_up(progress.state, setup, at.later_entries)
    progress = progress._replace(state=state)
    is_board_set = setup.position_after(progress.seen_by(LEFT)) is not None
    if is_board_set and (fault := why_impossible(state.position, state.rules.variant.checkers)):
        progress = progress.with_diagnostic(at.diagnostic(Code.IMPOSSIBLE_POSITION, fault))
        progress = progress.with_board_lost()
    elif setup.position:
        progress = progress.pinned_down(has_cube=setup.cube is not None)
    value, owner = state.cube
    is_complete = not isinstance(at.next_entry, SetupEntry)
    if is_complete and value > 1 and owner is None and not state.rules.is_money:
        fault = f"this position cannot occur: in a match, a cube on {value} has an owner"
        progress = progress.with_diagnostic(at.diagnostic(Code.IMPOSSIBLE_POSITION, fault))
        progress = progress.doubting(len(progress.moves))
    return progress


def why_impossible(position: Position, checkers: int, may_be_won: bool = False) -> str | None:
    is_won = may_be_won and position.is_won and not position.flipped().is_won
    if (position.is_possible or is_won) and max(map(sum, position)) <= checkers:
        return None
    return (
        f"this position cannot occur: each side needs 1 to {checkers} checkers "
        "in play, on points of its own"
    )
