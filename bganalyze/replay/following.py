"""Folds a game's entries over the game state. What breaks a rule is reported once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from bganalyze.diagnostics import Code
from bganalyze.record import (
    BeaverEntry,
    CubeEntry,
    DoubleEntry,
    Entry,
    NoPlay,
    PassEntry,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    UnreadableEntry,
)
from bganalyze.replay.match import Move
from bganalyze.replay.progress import (
    NO_DOUBTS,
    Cursor,
    Progress,
    Trust,
    follow_checkers,
    may_roll,
    omitted_play,
    set_up,
    unplayed_at_the_end,
    why_impossible,
)
from bganalyze.rules.cube import LEFT, Cube, Offer, is_cube_value, other
from bganalyze.rules.game import CubeAction, GameState, Play, Roll, Rule, Violation
from bganalyze.rules.plays import (
    as_written,
    false_hits,
    fits_the_dice,
    name_play,
    plainly_legal,
    readings,
    write_dice,
    write_step,
)
from bganalyze.rules.position import BAR, OFF, Position
from bganalyze.rules.score import Ending


def follow(start: GameState, game: Cursor) -> Progress:
    """Follow a game as far as its entries go. Its result is still to be settled."""
    progress, entries, index = Progress(start), game.game.entries, 0
    while index < len(entries):
        if type(entries[index]) is RollEntry and _is_between_turns(progress):
            turns = _turns_with_no_board if progress.doubts.trust is Trust.LOST else ordinary_turns
            moves, state = turns(progress.state, entries, index)
            progress = Progress(state, progress.moves + moves, *progress[2:])
            if (index := index + len(moves)) == len(entries):
                break
        at = Cursor(*game[:-1], index)
        progress = _by_the_rules(progress, entries[index], at) or _recover(progress, at)
        index += 1
    return progress


def _is_between_turns(progress: Progress) -> bool:
    state = progress.state
    return not (state.is_opening or state.offer or progress.is_over or progress.doubts.is_turn_open)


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


def _turns_with_no_board(
    state: GameState, entries: Sequence[Entry], start: int
) -> tuple[tuple[Move, ...], GameState]:
    """Once the board is lost, a run of rolls shows only whose turn is next."""
    moves = []
    for roll in islice(entries, start, None):
        if type(roll) is not RollEntry or roll.illegal_board or roll.stands:
            break
        moves.append(Move(roll, state, None))
    return tuple(moves), state.turned_to(other(moves[-1].seat)) if moves else state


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


# Rules on an entry that is irregular, and finds a way to go on. One cause gives one error.


def _recover(progress: Progress, at: Cursor) -> Progress:
    match entry := at.entry:
        case UnreadableEntry():
            return _unreadable(progress, entry, at)
        case _ if entry and progress.is_over:
            return _after_the_end(progress, entry, at)
        case RollEntry():
            return _roll(_without_answer(progress, at), entry, at)
        case DoubleEntry():
            return _double(progress, entry, at)
        case TakeEntry() | PassEntry() | BeaverEntry():
            return _answer(progress, entry, at)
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
            return taken(progress.with_move(cell, state))
        return progress.with_move(cell, state.after_cube(CubeAction.PASS))
    if isinstance(following, TakeEntry | PassEntry | BeaverEntry):
        return _presumed_double(progress, cell, at)
    progress = progress.with_move(cell, state)
    if following is None:
        return progress
    progress = taken(progress).with_board_lost().with_turn_open()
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
        return _roll(_taken_after_all(progress), entry, at)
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


# Rules on a roll that is out of turn, or whose play is not plainly legal.


def _roll(progress: Progress, written: RollEntry, at: Cursor) -> Progress:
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
    if state.has_the_turn(written.seat) or progress.doubts.is_turn_open:
        return progress
    name, skipped = at.name(written.seat), at.name(state.seat)
    message = f"{name} rolls out of turn: a turn by {skipped} is missing"
    faulted = _fault(progress, at, Code.OUT_OF_TURN, message)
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
    later = at.later_entries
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
    is_first_fault = progress.doubts.trust is Trust.SURE and not (after and at.stands(code))
    if is_first_fault and _may_be_on_the_wrong_board(state.position, written, at):
        progress = progress.doubting_all()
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


def _may_be_on_the_wrong_board(position: Position, written: RollEntry, at: Cursor) -> bool:
    """Steps that do not fit the dice are their own fault. Others may follow an earlier typo.

    A roll with no play may just lack its steps, unless something shows that the player was hit.
    """
    if written.play:
        return fits_the_dice(written.dice, written.play)
    own = (e for e in at.later_entries if isinstance(e, RollEntry) and e.seat == written.seat)
    enters_next = any(not e.play or max(e.play).origin == BAR for e in islice(own, 1))
    is_shut_out = all(position.opponent[die] > 1 for die in written.dice)
    return bool(position.mover[BAR]) or enters_next or is_shut_out


# Rules on a cube action that is illegal or misnumbered, or that follows one.


def _double(progress: Progress, written: DoubleEntry, at: Cursor) -> Progress:
    if _is_a_beaver(progress, written):
        beaver = BeaverEntry(written.seat, written.value, written.span, stands=written.stands)
        return _answer(progress, beaver, at)
    progress = _without_answer(progress, at)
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


def _presumed_double(progress: Progress, cell: UnreadableEntry, at: Cursor) -> Progress:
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


def _answer(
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


def _without_answer(progress: Progress, at: Cursor) -> Progress:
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
