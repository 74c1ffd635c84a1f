"""Says which dice and dances a repair supplies, and which of them are guesses."""

from collections.abc import Iterator, Sequence

from bganalyze.formats.mat.edits import Dialect
from bganalyze.record import Entry, RollEntry
from bganalyze.repair.change import Typo
from bganalyze.repair.diceless import play_text
from bganalyze.repair.supplied import fitting_rolls, follow_supplied, is_supplied
from bganalyze.replay.match import Game
from bganalyze.rules.cube import LEFT
from bganalyze.rules.dice import ROLLS, dice_to_play, is_doublet
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import legal_plays, write_dice
from bganalyze.words import count_of, excerpt

_LINES_LISTED = 6


def what_was_supplied(game: Game, dialect: Dialect) -> Iterator[Typo]:
    """A line on the plays that were given dice, and one on the dances."""
    entries = game.written.entries
    plays, dances, guessed, is_board_open = [], [], [], False
    states = follow_supplied(entries, [game.start])
    for index, entry in enumerate(entries):
        if is_supplied(entry):
            span = entry.span or _beside(entries, index).span
            rolls = list(fitting_rolls(states[index], entry)) if index < len(states) else []
            if entry.play:
                plays.append(entry)
                is_a_guess = len(rolls) > 1 and _is_a_guess(entry, rolls, states[index])
                guessed += [span.line] if span and is_a_guess else []
            else:
                dances.append(span)
                is_board_open |= len(rolls) < len(ROLLS)
    if plays:
        summary = f"supply the dice of {count_of(len(plays), 'play')}"
        if len(plays) == 1:
            summary = f"supply the dice {write_dice(plays[0].dice)} for "
            summary += excerpt(play_text(dialect.text_of(plays[0])))
        reason = "the steps imply them"
        reason += f", but other dice fit as well on {_lines(guessed)}" if guessed else ""
        caution = f"guesses dice in game {game.number}" if guessed else None
        yield Typo(plays[0].span, summary, reason, caution=caution)
    if dances:
        reason = "the board is closed, so any roll will do"
        if is_board_open:
            reason = "the true dice are unknown, so a roll that cannot be played was supplied"
        yield Typo(dances[0], f"supply {count_of(len(dances), 'dance')}", reason)


def _is_a_guess(roll: RollEntry, fitting: Sequence[RollEntry], state: GameState) -> bool:
    """Two steps such as 8/5 6/5 say 31, though a doublet could also make them."""
    if all(len(legal_plays(state.seen_by(roll.seat), each.dice)) == 1 for each in fitting):
        return False  # the roll cannot matter
    has_a_step_a_die = len(roll.play) == len(dice_to_play(roll.dice))
    rivals = (each.dice for each in fitting if each.dice != roll.dice)
    return any(not (has_a_step_a_die and is_doublet(dice)) for dice in rivals)


def _beside(entries: Sequence[Entry], index: int) -> Entry:
    """The other cell of a roll's row."""
    is_left = is_supplied(roll := entries[index]) and roll.seat == LEFT
    return entries[index + 1 if is_left and index + 1 < len(entries) else index - 1]


def _lines(numbers: Sequence[int]) -> str:
    lines = list(map(str, dict.fromkeys(numbers)))
    more = f" and {len(lines) - _LINES_LISTED} more" if len(lines) > _LINES_LISTED else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(lines[:_LINES_LISTED])}{more}"
