"""Rules on a roll that is out of turn, or whose play is not plainly legal."""

from dataclasses import replace

from bganalyze.diagnostics import Code
from bganalyze.record import NoPlay, RollEntry
from bganalyze.replay.progress import Cursor, Progress, Trust
from bganalyze.replay.rolls import follow_checkers, omitted_play, unplayed_at_the_end
from bganalyze.replay.setups import why_impossible
from bganalyze.rules.actions import Play, Roll
from bganalyze.rules.cube import LEFT
from bganalyze.rules.game import GameState
from bganalyze.rules.legality import readings
from bganalyze.rules.play import as_written, false_hits
from bganalyze.rules.position import BAR, Position
from bganalyze.rules.reasons import fits_the_dice
from bganalyze.rules.spelling import name_play, write_dice, write_step

_LONGEST_GAME = 200  # turns; no more are searched for evidence


def roll(progress: Progress, written: RollEntry, at: Cursor) -> Progress:
    progress = _check_turn(progress, written, at)
    progress = progress._replace(state=progress.state.turned_to(written.seat))
    if progress.doubts.is_turn_open:
        progress = progress.with_turn_open(False)
    before = progress.seen_by(written.seat)
    if written.illegal_board:
        return _marked_illegal(progress, written, written.illegal_board, at)
    if before is None:
        return _made(progress, written, None)
    if meant := readings(before, written.dice, written.play):
        return _legal(progress, written, meant, at)
    if unplayed_at_the_end(before, at.game.entries, at.entry_index or 0):
        return _made(progress, written, None)
    if not written.stands and (forced := omitted_play(before, written)):
        return _omitted(progress, written, forced, at)
    return _illegal(progress, written, at)


def _made(
    progress: Progress, written: RollEntry, after: Position | None, is_legal: bool = True
) -> Progress:
    """With no `after` the checkers stay where they are, but the turn still passes."""
    state = progress.state
    passed = state.after_play(after or state.position)
    return progress.with_move(
        written, passed if after else passed._replace(outcome=None), after, is_legal
    )


def _fault(
    progress: Progress, at: Cursor, code: Code, message: str, state: GameState | None = None
) -> Progress:
    """Report a fault that may have left the checkers in the wrong places."""
    doubts = progress.doubts
    if at.stands(code):
        return progress.reporting(at, code, message, state=state)
    if doubts.trust is not Trust.SURE:
        return progress if doubts.since == at.entry_index else progress.with_board_lost()
    progress = progress.reporting(at, code, message, state=state)
    return progress._replace(doubts=doubts._replace(trust=Trust.IN_DOUBT, since=at.entry_index))


def _check_turn(progress: Progress, written: RollEntry, at: Cursor) -> Progress:
    state = progress.state
    if violation := state.violation(Roll(written.dice)):
        return _fault(progress, at, Code(violation.rule), violation.reason)
    if written.seat == state.seat or state.is_opening or progress.doubts.is_turn_open:
        return progress
    name, skipped = at.name(written.seat), at.name(state.seat)
    message = f"{name} rolls out of turn: a turn by {skipped} is missing"
    faulted = _fault(progress, at, Code.OUT_OF_TURN, message)
    if len(progress.moves) == 2 and not at.stands(Code.OUT_OF_TURN):
        faulted = faulted.doubting_all()  # the two opening turns may be in the wrong order
    # A turn that the right player lacks belongs beside the left player's last one.
    previous = progress.moves[-1].written if progress.moves else written
    if previous.seat == written.seat == LEFT and len(faulted.diagnostics) > len(
        progress.diagnostics
    ):
        moved = replace(
            faulted.diagnostics[-1], span=previous.span, entry_index=at.at(previous).entry_index
        )
        return faulted._replace(diagnostics=(*progress.diagnostics, moved))
    return faulted


def _legal(progress: Progress, written: RollEntry, meant: list[Position], at: Cursor) -> Progress:
    before, after = progress.state.position, meant[0]
    if len(meant) > 1:
        after, *rivals = _best_routes(progress.state, meant, at)
        names = " or ".join(name_play(before, written.dice, each) for each in (after, *rivals))
        if rivals:
            message = f"this play hits on either route, and does not say where: {names}"
            progress = progress.doubting(len(progress.moves))
        else:
            message = f"this play hits on either route; the later plays show that it was {names}"
        progress = progress.reporting(at, Code.AMBIGUOUS_ROUTE, message)
    if progress.doubts.trust is Trust.SURE and (stars := false_hits(before, after, written.play)):
        message = f"{write_step(stars[0])} is marked as a hit, but there is no blot to hit"
        progress = progress.reporting(at, Code.FALSE_HIT, message)
    return _made(progress, written, after)


def _best_routes(state: GameState, meant: list[Position], at: Cursor) -> list[Position]:
    """Those from which the rest of the game can be followed furthest."""
    later = at.later_entries[:_LONGEST_GAME]
    reach = [len(follow_checkers(later, [state.after_play(after)])) for after in meant]
    return [after for after, turns in zip(meant, reach, strict=True) if turns == max(reach)]


def _omitted(progress: Progress, written: RollEntry, forced: Position, at: Cursor) -> Progress:
    if progress.doubts.trust is Trust.SURE:
        play = name_play(progress.state.position, written.dice, forced)
        message = f"no play is written for {write_dice(written.dice)}; it is forced: {play}"
        progress = progress.reporting(at, Code.OMITTED_PLAY, message)
    return _made(progress, written, forced)


def _marked_illegal(
    progress: Progress, written: RollEntry, board: Position, at: Cursor
) -> Progress:
    checkers = progress.state.rules.variant.checkers
    after = board.with_checkers(checkers)
    if message := why_impossible(after, checkers, may_be_won=True):
        progress = progress.reporting(at, Code.IMPOSSIBLE_POSITION, message)
        return _made(progress, written, None, is_legal=False).with_board_lost()
    message = f"the file marks this {write_dice(written.dice)} as an illegal play that stood"
    progress = progress.reporting(at, Code.DECLARED_ILLEGAL_PLAY, message)
    return _made(progress, written, after, is_legal=False).pinned_down(has_cube=False)


def _illegal(progress: Progress, written: RollEntry, at: Cursor) -> Progress:
    """The game goes on from the board as written, if a hand could have made the play."""
    if written.no_play is NoPlay.HIDDEN:
        dice = write_dice(written.dice)
        message = f"the play of {dice} is not recorded, so the game cannot be followed"
        progress = progress.reporting(at, Code.HIDDEN_PLAY, message)
        return _made(progress, written, None, is_legal=False).with_board_lost()
    state = progress.state._replace(dice=written.dice)
    violation = state.violation(Play(written.play))
    assert violation  # the play has no legal reading
    code, after = Code(violation.rule), as_written(state.position, written.play)
    if progress.doubts.trust is Trust.SURE and not (after and at.stands(code)):
        progress = _with_cause_doubted(progress, written)
    if after:
        faulted = _fault(progress, at, code, violation.reason, state)
        if faulted.doubts.trust is not Trust.LOST:
            return _made(faulted, written, after, is_legal=False)
    elif progress.doubts.trust is Trust.SURE:
        # No ruling can let a play stand that no hand could have made.
        move = len(progress.moves) + 1
        found = at.diagnostic(code, violation.reason, move=move, state=state, may_stand=False)
        progress = progress.with_diagnostic(found)
    return _made(progress, written, None, is_legal=False).with_board_lost()


def _with_cause_doubted(progress: Progress, written: RollEntry) -> Progress:
    """Steps that do not fit the dice are their own fault. Any others may be on the wrong board."""
    mover, opponent = progress.state.position
    may_be_shut_out = mover[BAR] or all(opponent[die] > 1 for die in written.dice)
    if not written.play and not may_be_shut_out:
        return progress._replace(doubts=progress.doubts._replace(may_lack_a_hit=True))
    return progress.doubting_all() if fits_the_dice(written.dice, written.play) else progress
