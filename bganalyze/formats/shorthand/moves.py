"""Takes one reading of a game past one note."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bganalyze.diagnostics import Code
from bganalyze.formats.shorthand.branches import Branch, Habit, players_of
from bganalyze.formats.shorthand.notes import (
    CubeNote,
    EndNote,
    Garbled,
    Note,
    Phrase,
    SetupNote,
    Turn,
    Turns,
)
from bganalyze.formats.shorthand.plays import Fit, fits, is_closed_out, plays_of, steps_in
from bganalyze.formats.shorthand.reasons import ambiguous, unresolved, why_no_play
from bganalyze.record import (
    CUBE_ENTRIES,
    BeaverEntry,
    DoubleEntry,
    NoPlay,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    UnreadableEntry,
)
from bganalyze.rules.cube import LEFT, SEATS, Offer, Players, Seat, other
from bganalyze.rules.game import CubeAction, GameState, Rule, rule_against_doubling
from bganalyze.rules.plays import as_written
from bganalyze.rules.score import Ending, Outcome, Win

_ROLL_OR_STEP = re.compile(r"[1-6][-\u2013][1-6](?! ?:|\S)")


def advance(branch: Branch, note: Note, players: Players) -> list[Branch] | UnreadableEntry:
    """Every way for the game to go on, or why there is none.

    A cube action or a result is always taken down. The replay judges those, as in a transcript.
    """
    match note:
        case Phrase():
            return _phrase(branch, note, players)
        case CubeNote():
            return _cube(branch, note)
        case EndNote():
            return _endings(branch, note)
        case SetupNote():
            return [branch.adding(note.setup, _set_up(branch.state, note))]
        case Garbled():
            return unresolved(branch.state, note, Code.UNREADABLE, note.reason)
    return [branch.adding(note.text)]


def _phrase(branch: Branch, phrase: Phrase, players: Players) -> list[Branch] | UnreadableEntry:
    branch = _taken(branch)
    failed: tuple[Branch, Turn] | None = None
    stopped: list[Branch] = []
    for tier in phrase.tiers:
        found: list[Branch] = []
        for turns in tier:
            branches = [branch]
            for turn in _placed(turns, phrase):
                before = branches
                branches = [after for each in before for after in _turn(each, turn)]
                if phrase.may_stop and turn.span == turns[-1].span and not failed:
                    stopped += [after for each in before for after in _unplayed(each, turn)]
                if not branches:
                    failed = failed or (before[0], turn)
                    break
            found += branches
        if found:
            return stopped if stopped and tier[0][-1].is_hidden else found
    assert failed  # a phrase has at least one turn
    return stopped or why_no_play(*failed, players)


def _placed(turns: Turns, phrase: Phrase) -> Turns:
    """A phrase's name and column belong to its first turn, and a ruling to its last."""
    if phrase.seat is not None or phrase.column is not None:
        turns = (replace(turns[0], seat=phrase.seat, column=phrase.column), *turns[1:])
    return tuple(replace(turn, stands=True) for turn in turns) if phrase.stands else turns


def _turn(branch: Branch, turn: Turn) -> list[Branch]:
    state = branch.state
    if state.outcome or state.dice:
        return []
    if state.is_opening and turn.is_dance and not turn.dice and turn.column == LEFT:
        # A dash stands in the empty first cell of a game.
        return [branch._replace(state=state.turned_to(other(state.seat)))]
    found = [after for each in players_of(branch, turn) for after in _played(each, turn)]
    return found or (_let_stand(branch, turn) if turn.stands else [])


def _played(branch: Branch, turn: Turn) -> list[Branch]:
    state = branch.state
    if turn.dice and _ROLL_OR_STEP.match(turn.text):
        branch = branch.assuming(Habit.DASHES_DICE)
    elif turn.spellings and not turn.dice:
        usual = branch.habits & (Habit.DASHES_DICE | Habit.OMITS_DICE)
        if usual == Habit.DASHES_DICE and _ROLL_OR_STEP.match(turn.text):
            return []  # or a mistyped play could pass for another roll's
        branch = branch.assuming(Habit.OMITS_DICE)
    found = fits(state.position, turn, state.is_opening)
    if not found:
        return []
    if not found[0].steps:
        is_closed = is_closed_out(state.position)
        branch = branch.assuming(
            Habit.WRITES_CLOSED_OUT_TURNS if is_closed else Habit.WRITES_DANCES
        )
    elif found[0].is_loose:
        branch = branch.assuming(Habit.IS_LOOSE)
    # The roll cannot matter if every roll that makes this play leaves no other.
    if len(found) == 1 or (
        len({fit.after for fit in found}) == 1
        and all(len(plays_of(state.position, fit.dice)) == 1 for fit in found)
    ):
        fit, is_supplied = found[0], len(found) > 1 or not (turn.dice or turn.spellings)
        return [branch.playing(fit, RollEntry(state.seat, *fit[:2], turn.span), is_supplied)]
    doubt = ambiguous(state, turn, found)
    played = (branch.playing(fit, RollEntry(state.seat, *fit[:2], turn.span)) for fit in found)
    return [each.doubting(each.trail[-1], doubt) for each in played]


def _let_stand(branch: Branch, turn: Turn) -> list[Branch]:
    """An illegal play stands as it is written, so it needs its dice and its origins."""
    seat = branch.seat_of(turn)
    branch = branch._replace(
        state=branch.state.turned_to(branch.state.seat if seat is None else seat)
    )
    steps = steps_in(turn.spellings[0]) if turn.spellings else ()
    after = None if steps is None else as_written(branch.state.position, steps)
    if not turn.dice or steps is None or not after:
        return []
    entry = RollEntry(
        branch.state.seat, turn.dice, steps, turn.span, None if steps else NoPlay.DANCE
    )
    return [branch.playing(Fit(turn.dice, steps, after), entry)]


def _unplayed(branch: Branch, turn: Turn) -> list[Branch]:
    """A player may roll and then resign, or the notes may stop there."""
    state = branch.state
    if not turn.dice or turn.spellings or turn.is_dance or state.outcome or state.dice:
        return []
    return [
        each.adding(
            RollEntry(each.state.seat, turn.dice, (), turn.span, NoPlay.HIDDEN),
            each.state._replace(dice=turn.dice),
        ).assuming(Habit.STOPS_IN_MID_TURN)
        for each in players_of(branch, turn)
    ]


def _taken(branch: Branch) -> Branch:
    """A beaver needs no written answer. The replay reports a double that has none."""
    state = branch.state
    return branch._replace(state=state.after_cube(CubeAction.TAKE)) if state.offer else branch


def _cube(branch: Branch, note: CubeNote) -> list[Branch] | UnreadableEntry:
    state, action = branch.state, note.action
    if action is CubeAction.DOUBLE and not state.offer:
        doubles = [_doubled(each, note) for each in players_of(branch, note)]
        seat = other(state.seat)
        return doubles or [_doubled(branch._replace(state=state.turned_to(seat)), note)]
    seat = state.to_act if note.seat is None else note.seat
    if seat != state.to_act:
        branch = branch.assuming(Habit.BREAKS_A_CUBE_RULE)
    if action in (CubeAction.DOUBLE, CubeAction.BEAVER):
        kind = DoubleEntry if action is CubeAction.DOUBLE else BeaverEntry
        after = state.after_cube(CubeAction.BEAVER) if state.offer else state
        return [branch.adding(kind(seat, note.value, note.span), after)]
    if not state.offer:
        if action is CubeAction.PASS and note.seat is None:
            reason = "nobody has doubled; write the double, or the name of the player who resigns"
            return unresolved(state, note, Code.ANSWER_WITHOUT_DOUBLE, reason)
        branch = branch.assuming(Habit.BREAKS_A_CUBE_RULE)
    entry = CUBE_ENTRIES[action](seat, span=note.span)
    return [branch.adding(entry, state.after_cube(action) if state.offer else state)]


def _doubled(branch: Branch, note: CubeNote) -> Branch:
    state = branch.state
    if rule_against_doubling(state) not in (None, Rule.DEAD_CUBE):
        branch = branch.assuming(Habit.BREAKS_A_CUBE_RULE)
    entry = DoubleEntry(state.seat, note.value, note.span)
    return branch.adding(entry, state.after_cube(CubeAction.DOUBLE)._replace(dice=None))


def _endings(branch: Branch, note: EndNote) -> list[Branch]:
    """The game's end, for each player whose resignation or win this note can be."""
    if branch.state.offer > Offer.DOUBLE:
        branch = _taken(branch)
    state, seat = branch.state, branch.seat_of(note)
    if (winner := branch.winner) is not None:
        if note.is_resignation:  # the loser's only repeats what the moves say
            return [_won(branch, note, other(winner)) if seat == winner else branch]
        return [_won(branch, note, winner if seat is None else seat)]
    if seat is None and note.column == LEFT and not (note.is_resignation and note.points):
        seat = branch.left
    if not note.is_resignation:
        winners = [seat] if seat is not None else _possible_winners(state, note)
        return [_won(branch, note, winner) for winner in winners]
    if seat is not None or state.offer or state.dice:
        return [_resigning(branch, note, state.to_act if seat is None else seat)]
    return [_resigning(each, note, each.state.seat) for each in players_of(branch, note)]


def _possible_winners(state: GameState, note: EndNote) -> Sequence[Seat]:
    """`Wins 2 points and the match` names no one, but may be true of only one player."""
    if not note.ends_match or not note.points:
        return SEATS
    return [seat for seat in SEATS if state.rules.away(state.score, seat) <= note.points] or SEATS


def _resigning(branch: Branch, note: EndNote, seat: Seat) -> Branch:
    entry = ResignationEntry(seat, note.span, note.points, note.win, note.ends_match)
    return branch.adding(entry, _resigned(branch.state, other(seat), note))


def _won(branch: Branch, note: EndNote, seat: Seat) -> Branch:
    state = branch.state
    outcome = state.outcome
    if outcome and seat != outcome.winner:
        branch = branch.assuming(Habit.MISSTATES_THE_WINNER)
    is_silent = not (note.points or note.win)
    if outcome and is_silent and seat == outcome.winner and result_in(branch):
        return branch  # "Ann wins the match", under the result of the last game
    if not outcome or (outcome.ending is Ending.RESIGNED and not is_silent):
        state = _resigned(state, seat, note)
    assert state.outcome
    stated = _resigned(state, seat, replace(note, ends_match=False)).outcome or state.outcome
    points = note.points or (state.outcome if is_silent else stated).points
    return branch.adding(ResultEntry(seat, points, note.ends_match, note.span), state)


def result_in(branch: Branch) -> ResultEntry | None:
    entries = (made.entry for made in reversed(branch.trail))
    return next((entry for entry in entries if isinstance(entry, ResultEntry)), None)


def _resigned(state: GameState, winner: Seat, note: EndNote) -> GameState:
    rules = state.rules
    points = rules.outcome(Ending.RESIGNED, state.cube, LEFT, note.win or Win.SINGLE).points
    if note.ends_match and not note.win:
        points = max(points, rules.away(state.score, winner))
    outcome = Outcome(Ending.RESIGNED, state.cube.value, winner, note.points or points)
    return state._replace(dice=None, offer=Offer.NONE, outcome=outcome)


def _set_up(state: GameState, note: SetupNote) -> GameState:
    """Either player may be on roll, as at the start of a game."""
    position = (note.setup.position or state.seen_by(LEFT)).with_checkers(
        state.rules.variant.checkers
    )
    return state._replace(
        position=position, seat=LEFT, cube=note.setup.cube or state.cube, is_opening=True
    )
