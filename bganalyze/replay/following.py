"""Follows a game entry by entry. What breaks a rule is reported once, and the game goes on."""

from collections.abc import Sequence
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
    Cursor,
    Progress,
    Trust,
    follow_checkers,
    may_roll,
    omitted_play,
    state_set_up,
    unplayed_at_the_end,
)
from bganalyze.rules.cube import LEFT, Cube, Offer, Seat, is_cube_value, other
from bganalyze.rules.game import CubeAction, GameState, Play, Roll, Violation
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


def follow(start: GameState, at: Cursor) -> Progress:
    """Follow a game as far as its entries go. Its result is still to be settled."""
    game = Progress(at.written, at.game_index, at.players, state=start)
    entries, index = at.written.entries, 0
    while index < len(entries):
        if type(entries[index]) is RollEntry and _is_between_turns(game):
            turns = _turns_with_no_board if game.trust is Trust.LOST else ordinary_turns
            run, game.state = turns(game.state, entries, index)
            game.moves += run
            index += len(run)
        if index < len(entries):
            game.entry_index = index
            _follow_entry(game, entries[index])
            index += 1
    game.entry_index = len(entries) - 1 if entries else None
    return game


def _is_between_turns(game: Progress) -> bool:
    return not (game.state.is_opening or game.state.offer or game.is_over or game.is_turn_open)


def ordinary_turns(
    run_start: GameState, entries: Sequence[Entry], start: int
) -> tuple[list[Move], GameState]:
    """The run of plainly legal turns from `start` on, and the state after it.

    Nearly all of a record is such runs, and a state for every turn would cost too much, so each
    move refers to the run's first. A property test holds this loop to `GameState.apply`.
    """
    moves, before, seat = [], run_start.position, run_start.seat
    checkers, is_legal, is_sure = sum(before.mover), True, True
    new = tuple.__new__  # builds a named tuple from its fields in half the time of its class
    for roll in islice(entries, start, None):
        if type(roll) is not RollEntry or roll.seat != seat or roll.illegal_board:
            break
        if (after := plainly_legal(before, roll.dice, roll.play)) is None:
            break
        moves.append(new(Move, (roll, run_start, before, after, is_legal, is_sure)))
        if after.mover[OFF] == checkers:
            return moves, run_start.turned_to(seat).after_play(after)
        before, seat = new(Position, (after.opponent, after.mover)), 1 - seat
    return moves, new(GameState, (before, seat, *run_start[2:]))


def _turns_with_no_board(
    state: GameState, entries: Sequence[Entry], start: int
) -> tuple[list[Move], GameState]:
    """Once the board is lost, a run of rolls shows only whose turn is next."""
    moves = []
    for roll in islice(entries, start, None):
        if type(roll) is not RollEntry or roll.illegal_board or roll.stands:
            break
        moves.append(Move(roll, state, None))
    return moves, state.turned_to(other(moves[-1].seat)) if moves else state


def _follow_entry(game: Progress, entry: Entry) -> None:
    match entry:
        case ResultEntry() if not game.result:
            game.result = entry
        case UnreadableEntry():
            _unreadable(game, entry)
        case _ if game.is_over:
            _after_the_end(game, entry)
        case RollEntry():
            _roll(game, entry)
        case DoubleEntry():
            _double(game, entry)
        case CubeEntry():
            _answer(game, entry)
        case ResignationEntry():
            game.resignation = None if game.play_goes_on else entry
        case SetupEntry():
            _set_up(game, entry)


def _unreadable(game: Progress, cell: UnreadableEntry) -> None:
    """Report the cell, then go on as if it were whatever its neighbours call for."""
    state, following = game.state, game.next_entry
    is_score_line = state.is_opening and game.written.score is None and not game.is_over
    if not (is_score_line and game.errors):  # its two halves are one fault
        move = game.next_move
        game.report(
            cell.code, cell.reason, cell.fault, move=move, state=cell.state, may_stand=False
        )
    if is_score_line and "/" in cell.text:
        game.doubt_all()  # with a step in it, it may be the opening play
    if is_score_line or game.is_over:
        return
    game.doubt(game.next_move)
    if state.offer is Offer.DOUBLE:
        game.make(cell)
        if game.play_goes_on and not isinstance(following, UnreadableEntry):
            game.take()
        else:
            game.state = state.after_cube(CubeAction.PASS)
    elif isinstance(following, TakeEntry | PassEntry | BeaverEntry):
        _presumed_double(game, cell)
    else:
        game.make(cell)
        if following:
            game.take()
            game.lose_board()
            game.state, game.is_turn_open = game.state._replace(is_opening=False), True


def _after_the_end(game: Progress, entry: Entry) -> None:
    state = game.state
    ending = state.outcome and state.outcome.ending
    if ending is Ending.PLAYED_OUT and game.trust is Trust.IN_DOUBT:
        game.reopen()  # the board as written ran out too soon
        return
    if isinstance(entry, ResignationEntry) or Code.PLAY_AFTER_GAME in game.broken:
        return
    game.flag(Code.PLAY_AFTER_GAME, f"the game is over: {_how_it_ended(game)}")
    game.broken |= {Code.PLAY_AFTER_GAME}
    if game.result:
        return
    if ending is Ending.PLAYED_OUT:
        game.doubt_all()  # a turn that was written twice ends a bear-off too soon
    elif isinstance(entry, RollEntry) and any(type(e) is RollEntry for e in game.evidence()):
        # Nobody plays on after a pass, so whole turns after one make it a typo for a take.
        game.doubt_all()
        game.state = state._replace(cube=state.cube_if_taken, outcome=None)
        game.rival_cube = state.cube
        _roll(game, entry)


def _how_it_ended(game: Progress) -> str:
    outcome = game.state.outcome
    if outcome is None or outcome.winner is None or game.result:
        return "its result is already written"
    if outcome.ending is Ending.PASSED:
        return f"{game.name(other(outcome.winner))} has passed"
    return f"{game.name(outcome.winner)} has borne off every checker"


# Set positions: the board or the cube, taken from the file.


def _set_up(game: Progress, setup: SetupEntry) -> None:
    game.state = state = state_set_up(game.state, setup, game.evidence())
    is_board_set = setup.position_after(game.seen_by(LEFT)) is not None
    if is_board_set and (fault := _why_impossible(state.position, state.rules.variant.checkers)):
        game.report(Code.IMPOSSIBLE_POSITION, fault)
        game.lose_board()
    elif setup.position:
        game.pin_down(has_cube=setup.cube is not None)
    value, owner = state.cube
    is_complete = not isinstance(game.next_entry, SetupEntry)
    if is_complete and value > 1 and owner is None and not state.rules.is_money:
        fault = f"this position cannot occur: in a match, a cube on {value} has an owner"
        game.report(Code.IMPOSSIBLE_POSITION, fault)
        game.doubt(len(game.moves))


def _why_impossible(position: Position, checkers: int, may_be_won: bool = False) -> str | None:
    is_won = may_be_won and position.is_won and not position.flipped().is_won
    if (position.is_possible or is_won) and max(map(sum, position)) <= checkers:
        return None
    return (
        f"this position cannot occur: each side needs 1 to {checkers} checkers "
        "in play, on points of its own"
    )


# Rolls and their plays.


def _roll(game: Progress, roll: RollEntry) -> None:
    _close_offer(game, roll)
    _check_turn(game, roll)
    game.state, game.is_turn_open = game.state.turned_to(roll.seat), False
    before = game.seen_by(roll.seat)
    if roll.illegal_board:
        _marked_illegal(game, roll, roll.illegal_board)
    elif before is None:
        _play(game, roll, None)
    elif meant := readings(before, roll.dice, roll.play):
        _legal(game, roll, meant)
    elif unplayed_at_the_end(before, game.written.entries, game.entry_index or 0):
        _play(game, roll, None)
    elif not roll.stands and (forced := omitted_play(before, roll)):
        if game.trust is Trust.SURE:
            play = name_play(before, roll.dice, forced)
            message = f"no play is written for {write_dice(roll.dice)}; it is forced: {play}"
            game.flag(Code.OMITTED_PLAY, message)
        _play(game, roll, forced)
    else:
        _illegal(game, roll)


def _play(game: Progress, roll: RollEntry, after: Position | None, is_legal: bool = True) -> None:
    """With no `after` the checkers stay where they are, but the turn still passes."""
    game.make(roll, after, is_legal)
    passed = game.state.after_play(after or game.state.position)
    game.state = passed if after else passed._replace(outcome=None)


def _survives(
    game: Progress, violation: Violation, about: Entry | None = None, state: GameState | None = None
) -> bool:
    """Report a fault that may have misplaced checkers. False if it is one too many to follow."""
    code, reason = violation
    if game.trust is not Trust.SURE and not game.stands(code):
        return game.doubted_at == game.entry_index
    game.flag(code, reason, about=about, state=state)
    if not game.stands(code):
        game.trust, game.doubted_at = Trust.IN_DOUBT, game.entry_index
    return True


def _check_turn(game: Progress, roll: RollEntry) -> None:
    state, about = game.state, None
    if may_roll(state, roll) or (game.is_turn_open and not state.is_opening):
        return
    if not (violation := state.violation(Roll(roll.dice))):
        name, skipped = game.name(roll.seat), game.name(state.seat)
        reason = f"{name} rolls out of turn: a turn by {skipped} is missing"
        violation = Violation(Code.OUT_OF_TURN, reason)
        # A turn that the right player lacks belongs beside the left player's last one.
        if game.moves and game.moves[-1].seat == roll.seat == LEFT:
            about = game.moves[-1].written
    if not _survives(game, violation, about):
        game.lose_board()


def _legal(game: Progress, roll: RollEntry, meant: list[Position]) -> None:
    before, after = game.state.position, meant[0]
    if len(meant) > 1:
        after, *rivals = _best_routes(game, meant)
        names = " or ".join(name_play(before, roll.dice, route) for route in (after, *rivals))
        if rivals:
            message = f"this play hits on either route, and does not say where: {names}"
            game.doubt(len(game.moves))
        else:
            message = f"this play hits on either route; the later plays show that it was {names}"
        game.flag(Code.AMBIGUOUS_ROUTE, message)
    if game.trust is Trust.SURE and (stars := false_hits(before, after, roll.play)):
        message = f"{write_step(stars[0])} is marked as a hit, but there is no blot to hit"
        game.flag(Code.FALSE_HIT, message)
    _play(game, roll, after)


def _best_routes(game: Progress, meant: list[Position]) -> list[Position]:
    """Those from which the rest of the game can be followed furthest."""
    later = game.evidence()
    reach = [len(follow_checkers(later, [game.state.after_play(after)])) for after in meant]
    return [after for after, turns in zip(meant, reach, strict=True) if turns == max(reach)]


def _marked_illegal(game: Progress, roll: RollEntry, board: Position) -> None:
    checkers = game.state.rules.variant.checkers
    after = board.with_checkers(checkers)
    if message := _why_impossible(after, checkers, may_be_won=True):
        game.flag(Code.IMPOSSIBLE_POSITION, message)
        _give_up_on(game, roll)
    else:
        message = f"the file marks this {write_dice(roll.dice)} as an illegal play that stood"
        game.flag(Code.DECLARED_ILLEGAL_PLAY, message)
        _play(game, roll, after, is_legal=False)
        game.pin_down(has_cube=False)


def _give_up_on(game: Progress, roll: RollEntry) -> None:
    _play(game, roll, None, is_legal=False)
    game.lose_board()


def _illegal(game: Progress, roll: RollEntry) -> None:
    """The game goes on from the board as written, if a hand could have made the play."""
    if roll.no_play is NoPlay.HIDDEN:
        dice = write_dice(roll.dice)
        message = f"the play of {dice} is not recorded, so the game cannot be followed"
        game.flag(Code.HIDDEN_PLAY, message)
        _give_up_on(game, roll)
        return
    state = game.state._replace(dice=roll.dice)
    violation = state.violation(Play(roll.play))
    assert violation  # the play has no legal reading
    code, after = violation.rule, as_written(state.position, roll.play)
    is_first_fault = game.trust is Trust.SURE and not (after and game.stands(code))
    if is_first_fault and _may_be_on_the_wrong_board(game, roll):
        game.doubt_all()
    if after and _survives(game, violation, state=state):
        _play(game, roll, after, is_legal=False)
        return
    if is_first_fault:  # no ruling can let a play stand that no hand could have made
        game.flag(code, violation.reason, state=state, may_stand=False)
    _give_up_on(game, roll)


def _may_be_on_the_wrong_board(game: Progress, roll: RollEntry) -> bool:
    """Steps that do not fit the dice are their own fault. Others may follow an earlier typo.

    A roll with no play may just lack its steps, unless something shows that the player was hit.
    """
    if roll.play:
        return fits_the_dice(roll.dice, roll.play)
    mover, opponent = game.state.position
    own = (e for e in game.evidence() if isinstance(e, RollEntry) and e.seat == roll.seat)
    enters_next = any(not e.play or max(e.play).origin == BAR for e in islice(own, 1))
    is_shut_out = all(opponent[die] > 1 for die in roll.dice)
    return bool(mover[BAR]) or enters_next or is_shut_out


# Doubles and their answers.


def _double(game: Progress, double: DoubleEntry) -> None:
    if _is_a_beaver(game, double):
        _answer(game, BeaverEntry(double.seat, double.value, double.span, stands=double.stands))
        return
    _close_offer(game, double)
    on_roll = game.state.seat
    _prepare_to_double(game, double.seat, double.value)
    violation = _violation(game, CubeAction.DOUBLE)
    is_out_of_turn = double.seat != on_roll and not game.is_turn_open
    if is_out_of_turn and (violation is None or violation.rule is Code.DEAD_CUBE_DOUBLE):
        reason = f"{game.name(double.seat)} cannot double: it is {game.name(on_roll)}'s turn"
        violation = Violation(Code.OUT_OF_TURN, reason)
    is_legal = _rule_on_offer(game, double, violation)
    game.make(double, is_legal=is_legal)
    game.state = game.state.after_cube(CubeAction.DOUBLE)
    game.is_turn_open = violation is not None or not is_legal


def _presumed_double(game: Progress, cell: UnreadableEntry) -> None:
    """An unreadable cell that is answered was a double."""
    state = game.state
    game.is_turn_open |= cell.seat != state.seat or state.is_opening
    game.state = state._replace(offer=Offer.NONE)
    _prepare_to_double(game, cell.seat, None)
    violation = _violation(game, CubeAction.DOUBLE)
    if violation and violation.rule is not Code.DOUBLE_BEFORE_OPENING:
        _rule_on_offer(game, DoubleEntry(cell.seat), violation)
    game.make(cell)
    game.state = game.state.after_cube(CubeAction.DOUBLE)


def _is_a_beaver(game: Progress, double: DoubleEntry) -> bool:
    """A double in answer to a double. In a match, after a faulty one, it is just the next one."""
    state = game.state
    if not state.offer or double.seat != state.to_act:
        return False
    return state.rules.is_money or (state.offer is Offer.DOUBLE and not game.is_turn_open)


def _prepare_to_double(game: Progress, seat: Seat, value: int | None) -> None:
    """Put the doubler on roll, with the rival cube if only that one fits this double."""

    def fits(cube: Cube) -> bool:
        return cube.is_available_to(seat) and value in (None, cube.value * 2)

    game.state = game.state.turned_to(seat)
    if game.rival_cube and fits(game.rival_cube) and not fits(game.state.cube):
        game.state, game.rival_cube = game.state._replace(cube=game.rival_cube), None
    game.rival_if_taken = game.rival_cube.taken_by(other(seat)) if game.rival_cube else None


def _violation(game: Progress, action: CubeAction) -> Violation | None:
    """Once a rule of the whole game has been broken, the game is held to the others."""
    state = game.state
    if Code.CRAWFORD_DOUBLE in game.broken:
        state = state._replace(crawford=False)
    if Code.CUBE_LIMIT in game.broken:
        state = state._replace(rules=state.rules._replace(cube_limit=None))
    if action is CubeAction.BEAVER and state.rules.beavers is None:
        # A record that does not state the beaver rule shows it by having a beaver.
        state = state._replace(rules=state.rules._replace(beavers=True))
    return state.violation(action, game.players)


def _rule_on_offer(game: Progress, offer: CubeEntry, violation: Violation | None) -> bool:
    """Report a double or a beaver at most once, and say whether it was legal."""
    state, value = game.state, game.state.value_offered_by(offer.action)
    cube = state.cube_if_taken if isinstance(offer, BeaverEntry) else state.cube
    if violation and violation.rule is not Code.DEAD_CUBE_DOUBLE:
        game.flag(*violation)
        game.broken |= {violation.rule}
        game.rival_if_taken = cube  # it may never have been offered
        return False
    if offer.value is not None and offer.value != value:
        message = f"the cube is on {value // 2}, so it turns to {value}, not {offer.value}"
        game.flag(Code.WRONG_CUBE_VALUE, message)
        if is_cube_value(offer.value):  # the number may be the true one
            game.rival_cube = Cube(max(1, offer.value // 2), cube.owner)
            game.rival_if_taken = Cube(offer.value, state.cube_if_taken.owner)
        return False
    if violation:  # a dead cube only makes a double pointless
        game.flag(*violation)
    return True


def _answer(game: Progress, answer: CubeEntry) -> None:
    state = game.state
    if not state.offer:
        _answer_to_nothing(game, answer)
        return
    # A written take after a beaver is only a courtesy, and may stand in either column.
    is_courtesy = state.offer > Offer.DOUBLE and isinstance(answer, TakeEntry)
    is_legal = answer.seat == state.to_act or is_courtesy or game.is_turn_open
    if not is_legal:
        game.flag(Code.OUT_OF_TURN, f"{game.name(answer.seat)} cannot answer their own double")
    if isinstance(answer, BeaverEntry):
        _beaver(game, answer)
        return
    game.make(answer, is_legal=is_legal)
    if isinstance(answer, TakeEntry):
        game.take()
    else:
        game.state = state.after_cube(CubeAction.PASS)


def _beaver(game: Progress, beaver: BeaverEntry) -> None:
    state, rival = game.state, game.rival_if_taken
    if rival and beaver.value == rival.value * 2 != state.value_offered_by(CubeAction.BEAVER):
        game.state = state._replace(cube=Cube(max(1, rival.value // 2), state.cube.owner))
        rival = None
    game.rival_cube, game.rival_if_taken = rival, None
    violation = _violation(game, CubeAction.BEAVER)
    # The first beaver decides whether there are any, and some tables go on past the raccoon.
    if violation and violation.rule is Code.ILLEGAL_BEAVER and state.offer > Offer.DOUBLE:
        violation = None
    game.make(beaver, is_legal=_rule_on_offer(game, beaver, violation))
    game.state = game.state.after_cube(CubeAction.BEAVER)


def _answer_to_nothing(game: Progress, answer: CubeEntry) -> None:
    if isinstance(answer, PassEntry) and not game.play_goes_on:
        message = "this pass answers no double, so it is read as a resignation"
        game.flag(Code.PASS_WITHOUT_DOUBLE, message)
        game.resignation = ResignationEntry(None, answer.span)
        return
    violation = game.state.turned_to(answer.seat).violation(answer.action, game.players)
    game.flag(Code.ANSWER_WITHOUT_DOUBLE, str(violation))
    if isinstance(game.next_entry, DoubleEntry):  # these moves are in the wrong order
        game.doubt(max(len(game.moves) - 1, game.pinned_at))
    game.make(answer, is_legal=False)
    game.rival_cube, game.is_turn_open = game.state.cube.taken_by(answer.seat), True


def _close_offer(game: Progress, entry: RollEntry | DoubleEntry) -> None:
    """Play goes on while an offer is open. A beaver needs no written answer; a double does."""
    state = game.state
    if state.offer is Offer.DOUBLE:
        violation = state.violation(CubeAction.DOUBLE, game.players)
        game.flag(Code.UNANSWERED_DOUBLE, str(violation), about=game.moves[-1].written)
        game.rival_if_taken = state.cube  # it may never have been offered
        if isinstance(entry, RollEntry) and entry.seat != state.seat:
            game.doubt(len(game.moves) - 1)  # the double may be misplaced
    game.take()
