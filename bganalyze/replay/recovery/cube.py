"""Rules on a cube action that is illegal or misnumbered, or that follows one."""

from bganalyze.diagnostics import Code
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    PassEntry,
    ResignationEntry,
    RollEntry,
    TakeEntry,
    UnreadableEntry,
)
from bganalyze.replay.progress import Cursor, Progress
from bganalyze.rules.actions import CubeAction
from bganalyze.rules.cube import Cube, Offer, is_cube_value, other
from bganalyze.rules.violations import Rule, Violation


def double(progress: Progress, written: DoubleEntry, at: Cursor) -> Progress:
    if _is_a_beaver(progress, written):
        beaver = BeaverEntry(written.seat, written.value, written.span, stands=written.stands)
        return answer(progress, beaver, at)
    progress = without_answer(progress, at)
    state, name = progress.state, at.name(written.seat)
    is_out_of_turn = written.seat != state.seat and not progress.doubts.is_turn_open
    doubling = _about_to_double(progress, written)
    violation = _violation(doubling, CubeAction.DOUBLE, at)
    if is_out_of_turn and (violation is None or violation.rule is Rule.DEAD_CUBE):
        reason = f"{name} cannot double: it is {at.name(state.seat)}'s turn"
        violation = Violation(Rule.OUT_OF_TURN, reason)
    ruled = _ruled(doubling, violation, written, at)
    after = doubling.state.after_cube(CubeAction.DOUBLE)
    doubled = ruled.with_move(written, after, is_legal=not _has_a_fault(ruled, doubling))
    return doubled.with_turn_open(ruled is not doubling)


def presumed_double(progress: Progress, cell: UnreadableEntry, at: Cursor) -> Progress:
    """An unreadable cell that is answered was a double."""
    state, written = progress.state, DoubleEntry(cell.seat)
    is_open = progress.doubts.is_turn_open or cell.seat != state.seat or state.is_opening
    progress = progress._replace(state=state._replace(offer=Offer.NONE))
    doubling = _about_to_double(progress, written)
    violation = _violation(doubling, CubeAction.DOUBLE, at)
    if violation and violation.rule is not Rule.DOUBLE_BEFORE_OPENING:
        doubling = _ruled(doubling, violation, written, at)
    doubled = doubling.with_move(cell, doubling.state.after_cube(CubeAction.DOUBLE))
    return doubled.with_turn_open(is_open)


def answer(
    progress: Progress, written: TakeEntry | PassEntry | BeaverEntry, at: Cursor
) -> Progress:
    state = progress.state
    if not state.offer:
        return _answer_to_nothing(progress, written, at)
    # A written take after a beaver is only a courtesy, and may stand in either column.
    is_courtesy = state.offer > Offer.DOUBLE and isinstance(written, TakeEntry)
    is_legal = written.seat == state.to_act or is_courtesy or progress.doubts.is_turn_open
    if not is_legal:
        message = f"{at.name(written.seat)} cannot answer their own double"
        progress = progress.reporting(at, Code.OUT_OF_TURN, message)
    if isinstance(written, BeaverEntry):
        return _beaver(progress, written, at)
    if isinstance(written, PassEntry):
        return progress.with_move(written, state.after_cube(CubeAction.PASS), is_legal=is_legal)
    return taken(progress.with_move(written, state, is_legal=is_legal))


def taken(progress: Progress) -> Progress:
    """The offer that is waiting, if there is one, is taken."""
    if not progress.state.offer:
        return progress
    doubts = progress.doubts._replace(rival_cube=progress.doubts.rival_if_taken)
    return progress._replace(state=progress.state.after_cube(CubeAction.TAKE), doubts=doubts)


def without_answer(progress: Progress, at: Cursor) -> Progress:
    """Play goes on while an offer is open. A beaver needs no written answer; a double does."""
    if progress.state.offer is Offer.DOUBLE:
        progress = _maybe_never_offered(unanswered(progress, at, len(progress.moves) + 1))
        if isinstance(at.entry, RollEntry) and at.entry.seat != progress.state.seat:
            progress = progress.doubting(len(progress.moves) - 1)  # the double may be misplaced
    return taken(progress)


def unanswered(progress: Progress, at: Cursor, move: int | None) -> Progress:
    """With a diagnostic about the double that is waiting."""
    violation = progress.state.violation(CubeAction.DOUBLE, at.players)
    offer = at.at(progress.moves[-1].written)
    return progress.with_diagnostic(
        offer.diagnostic(Code.UNANSWERED_DOUBLE, str(violation), move=move)
    )


def _is_a_beaver(progress: Progress, written: DoubleEntry) -> bool:
    """A double in answer to a double. In a match, after a faulty one, it is just the next one."""
    state = progress.state
    is_first_answer = state.offer is Offer.DOUBLE and not progress.doubts.is_turn_open
    is_answer = bool(state.offer) and written.seat == state.to_act
    return is_answer and (state.rules.is_money or is_first_answer)


def _about_to_double(progress: Progress, written: DoubleEntry) -> Progress:
    """With the doubler on roll, and with the rival cube if only that one fits this double."""
    state, rival = progress.state.turned_to(written.seat), progress.doubts.rival_cube

    def fits(cube: Cube) -> bool:
        return cube.is_available_to(written.seat) and written.value in (None, cube.value * 2)

    if rival and fits(rival) and not fits(state.cube):
        state, rival = state._replace(cube=rival), None
    if_taken = rival.taken_by(other(written.seat)) if rival else None
    doubts = progress.doubts._replace(rival_cube=rival, rival_if_taken=if_taken)
    return progress._replace(state=state, doubts=doubts)


def _beaver(progress: Progress, written: BeaverEntry, at: Cursor) -> Progress:
    state, rival = progress.state, progress.doubts.rival_if_taken
    if rival and written.value == rival.value * 2 != state.value_offered_by(CubeAction.BEAVER):
        state, rival = state._replace(cube=Cube(max(1, rival.value // 2), state.cube.owner)), None
    doubts = progress.doubts._replace(rival_cube=rival, rival_if_taken=None)
    beavering = progress._replace(state=state, doubts=doubts)
    violation = _violation(beavering, CubeAction.BEAVER, at)
    # The first beaver decides whether there are any, and some tables go on past the raccoon.
    if violation and violation.rule is Rule.NO_BEAVERS and state.offer > Offer.DOUBLE:
        violation = None
    ruled = _ruled(beavering, violation, written, at)._replace(state=progress.state)
    after = state.after_cube(CubeAction.BEAVER)
    return ruled.with_move(written, after, is_legal=not _has_a_fault(ruled, beavering))


def _has_a_fault(ruled: Progress, before: Progress) -> bool:
    """Whether an offer broke a rule, even if it then stood. A dead cube only makes it pointless."""
    found = ruled.diagnostics[len(before.diagnostics) :]
    return any(each.code is not Code.DEAD_CUBE_DOUBLE for each in found)


def _violation(progress: Progress, action: CubeAction, at: Cursor) -> Violation | None:
    """Once a rule of the whole game has been broken, the game is held to the others."""
    state, reported = progress.state, progress.doubts.reported
    rules = state.rules._replace(
        # A record that does not state the beaver rule shows it by having a beaver.
        beavers=state.rules.beavers is not False,
        cube_limit=None if Rule.CUBE_LIMIT in reported else state.rules.cube_limit,
    )
    crawford = state.crawford and Rule.CRAWFORD not in reported
    return state._replace(rules=rules, crawford=crawford).violation(action, at.players)


def _ruled(
    progress: Progress, violation: Violation | None, written: DoubleEntry | BeaverEntry, at: Cursor
) -> Progress:
    """With the one diagnostic that an offer earns. The very same value if it earns none."""
    if violation and violation.rule is not Rule.DEAD_CUBE:
        progress = progress.reporting(at, Code(violation.rule), violation.reason)
        reported = progress.doubts.reported | {violation.rule}
        progress = progress._replace(doubts=progress.doubts._replace(reported=reported))
        return _maybe_never_offered(progress, written.action)
    value = progress.state.value_offered_by(written.action)
    if written.value is not None and written.value != value:
        message = f"the cube is on {value // 2}, so it turns to {value}, not {written.value}"
        progress = progress.reporting(at, Code.WRONG_CUBE_VALUE, message)
        return _maybe_as_numbered(progress, written.value, written)
    return progress.reporting(at, Code(violation.rule), violation.reason) if violation else progress


def _maybe_never_offered(progress: Progress, action: CubeAction = CubeAction.DOUBLE) -> Progress:
    state = progress.state
    cube = state.cube_if_taken if action is CubeAction.BEAVER else state.cube
    return progress._replace(doubts=progress.doubts._replace(rival_if_taken=cube))


def _maybe_as_numbered(
    progress: Progress, value: int, written: DoubleEntry | BeaverEntry
) -> Progress:
    if not is_cube_value(value):
        return progress
    state = progress.state
    owner = state.cube_if_taken.owner
    before = Cube(
        max(1, value // 2), owner if isinstance(written, BeaverEntry) else state.cube.owner
    )
    doubts = progress.doubts._replace(rival_cube=before, rival_if_taken=Cube(value, owner))
    return progress._replace(doubts=doubts)


def _answer_to_nothing(
    progress: Progress, written: TakeEntry | PassEntry | BeaverEntry, at: Cursor
) -> Progress:
    if isinstance(written, PassEntry) and not at.play_goes_on:
        message = "this pass answers no double, so it is read as a resignation"
        progress = progress.reporting(at, Code.PASS_WITHOUT_DOUBLE, message)
        return progress._replace(resignation=ResignationEntry(None, written.span))
    state = progress.state
    violation = state.turned_to(written.seat).violation(written.action, at.players)
    progress = progress.reporting(at, Code.ANSWER_WITHOUT_DOUBLE, str(violation))
    if isinstance(at.next_entry, DoubleEntry):  # these moves are in the wrong order
        progress = progress.doubting(max(len(progress.moves) - 1, progress.pinned_at))
    doubts = progress.doubts._replace(
        rival_cube=state.cube.taken_by(written.seat), is_turn_open=True
    )
    return progress.with_move(written, state, is_legal=False)._replace(doubts=doubts)
