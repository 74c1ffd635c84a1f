"""Says why a note fits no legal move, or names the moves that it fits."""

from collections.abc import Sequence

from bganalyze.diagnostics import Code
from bganalyze.formats.shorthand.branches import Branch, Made, players_of
from bganalyze.formats.shorthand.notes import Landings, Note, Turn
from bganalyze.formats.shorthand.plays import Fit, plays_of, steps_in
from bganalyze.record import CubeEntry, ResignationEntry, ResultEntry, RollEntry, UnreadableEntry
from bganalyze.rules.cube import LEFT, Players, other, seat_name
from bganalyze.rules.dice import Dice, is_doublet
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Step, a_legal_play, name_play, why_illegal, write_dice
from bganalyze.rules.position import BAR, OFF, Position
from bganalyze.words import excerpt

_MOST_NAMED = 6


def unresolved(state: GameState, note: Note, code: Code, reason: str) -> UnreadableEntry:
    board = None if code is Code.UNREADABLE else state
    return UnreadableEntry(state.seat, note.text, reason, note.span, note.span, code, board)


def _either(names: Sequence[str]) -> str:
    more = f", or {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return " or ".join(names[:_MOST_NAMED]) + more


def ambiguous(state: GameState, turn: Turn, found: Sequence[Fit]) -> UnreadableEntry:
    if len({fit.after for fit in found}) == 1:
        rolls = _either([write_dice(fit.dice) for fit in found])
        reason = f"{excerpt(turn.text)} can be played with {rolls}; write the dice"
    else:
        names = [
            ("" if turn.dice else f"{write_dice(fit.dice)}: ")
            + name_play(state.position, fit.dice, fit.after)
            for fit in found
        ]
        reason = f"{excerpt(turn.text)} could be {_either(names)}; write the one that was played"
    return unresolved(state._replace(dice=turn.dice), turn, Code.AMBIGUOUS_PLAY, reason)


def rivalry(one: Made, rival: Made | None, players: Players) -> UnreadableEntry:
    """Two readings of a game part at this move, and the rest of it fits both."""
    entry = one.entry
    assert not isinstance(entry, str)
    moves = " or ".join(_described(made, players) for made in (one, rival))
    is_a_play = isinstance(entry, RollEntry)
    reason = f"this could be {moves}; write the player's name{' and the whole play' * is_a_play}"
    return UnreadableEntry(one.before.seat, "", reason, entry.span, entry.span, Code.AMBIGUOUS_PLAY)


def _described(made: Made | None, players: Players) -> str:
    if made is None:
        return "a dance"
    entry, state = made.entry, made.before
    if isinstance(entry, RollEntry) and made.after:
        is_legal = made.after in plays_of(state.position, entry.dice)
        play = name_play(state.position, entry.dice, made.after) if is_legal else "an illegal play"
        return f"{seat_name(players, entry.seat)}'s {write_dice(entry.dice)}: {play}"
    if isinstance(entry, ResignationEntry | ResultEntry):
        ending = "win" if isinstance(entry, ResultEntry) else "resignation"
        return f"{seat_name(players, entry.seat or LEFT)}'s {ending}"
    action = entry.action if isinstance(entry, CubeEntry) else "dance"
    return f"{seat_name(players, state.to_act)}'s {action}"


def why_no_play(branch: Branch, turn: Turn, players: Players) -> UnreadableEntry:
    state = branch.state
    if state.outcome:
        return unresolved(state, turn, Code.PLAY_AFTER_GAME, "the game is over")
    if state.dice:
        reason = f"the play of {write_dice(state.dice)} is not recorded"
        return unresolved(state, turn, Code.HIDDEN_PLAY, reason)
    on_roll = next(players_of(branch, turn), None)
    if on_roll is None:
        name, skipped = (seat_name(players, seat) for seat in (other(state.seat), state.seat))
        reason = f"{name} rolls out of turn: a turn by {skipped} is missing"
        return unresolved(state, turn, Code.OUT_OF_TURN, reason)
    state = on_roll.state._replace(dice=turn.dice)
    name, text = seat_name(players, state.seat), excerpt(turn.text)
    if not turn.dice and turn.spellings:
        code, reason = Code.ILLEGAL_PLAY, f"no roll lets {name} play {text}"
    elif not turn.dice:
        code, reason = Code.FALSE_DANCE, f"{text} is a dance, but {name} can play every roll"
    elif turn.spellings:
        code, reason = Code.ILLEGAL_PLAY, _why_illegal(state.position, turn.dice, turn, name)
    else:
        code = Code.HIDDEN_PLAY if turn.is_hidden else Code.FALSE_DANCE
        example = a_legal_play(state.position, turn.dice)
        reason = (
            f"{name} must play {write_dice(turn.dice)}, and no play is written; one is {example}"
        )
    return unresolved(state, turn, code, reason)


def _why_illegal(position: Position, dice: Dice, turn: Turn, name: str) -> str:
    landings = turn.spellings[0]
    steps = steps_in(landings)
    if steps is None and len(turn.spellings) == 1:
        steps = _steps_by_the_dice(dice, landings)
    if steps is not None:
        return why_illegal(position, dice, steps)
    if position in plays_of(position, dice):
        return f"{name} cannot move with {write_dice(dice)}"
    return f"no legal play of {name}'s fits {excerpt(turn.text)}"


def _steps_by_the_dice(dice: Dice, landings: Landings) -> tuple[Step, ...] | None:
    order = dice * 2 if is_doublet(dice) else dice
    if len(order) != len(landings) or any(each.point == OFF for each in landings):
        return None
    steps = tuple(
        Step(each.origin or each.point + die, each.point)
        for each, die in zip(landings, order, strict=True)
    )
    return steps if max(steps).origin <= BAR else None
