"""Puts back what a transcriber leaves out on purpose: dice, dances and the second column.

Unlike a typo, an omission may be on every line. So all are filled in before the search for typos.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bganalyze.formats.mat.edits import Dialect, is_one_turn_a_line
from bganalyze.record import (
    DoubleEntry,
    Entry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
)
from bganalyze.repair.budget import Budget
from bganalyze.repair.change import Typo
from bganalyze.repair.diceless import with_diceless_cells
from bganalyze.repair.one_column import in_two_columns, with_winner
from bganalyze.repair.seating import seated
from bganalyze.repair.supplied import (
    fitted,
    follow_supplied,
    is_supplied,
    supplied_roll,
    with_fitting_dice,
)
from bganalyze.replay.match import Match
from bganalyze.replay.replayer import replay
from bganalyze.rules.cube import LEFT, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.position import BAR


class Draft(NamedTuple):
    """A match with its omissions filled in, and its typos still there."""

    written: Record  # the cells as the file has them, those without dice among them
    match: Match
    layouts: dict[int, Typo]  # of the games that were laid out again, by index
    guesses: list[str]  # that could give a game to the wrong player


def drafted(match: Match, dialect: Dialect, budget: Budget) -> Draft | None:
    """None if nothing was left out."""
    record, layouts = match.record, {}
    cells = _cells_of_faulty_games(match, dialect)
    omits_dances = not any(_is_a_dance(cell) for game in cells.values() for cell in game)
    filled, guesses = {}, []
    for index, written in cells.items():
        game = match.games[index]
        if dialect.lines and is_one_turn_a_line(written):
            laid_out = in_two_columns(written, game, record, omits_dances, budget)
            entries, reason = _with_dances(laid_out.entries, game.start), "it has one turn a line"
            if laid_out.is_first_assumed:
                reason += f", and the first is taken to be {match.players[LEFT]}'s"
                guesses.append(f"guesses who moved first in game {game.number}")
            if laid_out.has_a_rival:
                guesses.append(f"guesses who danced in game {game.number}")
            layouts[index] = Typo(written[0].span, "lay the game out in two columns", reason)
        else:
            entries = _with_dances(written, game.start)
            if dialect.lines and (shifted := _without_shifts(written, entries, game.start, budget)):
                entries, reason = shifted, "no place was kept for a dance"
                layouts[index] = Typo(written[0].span, "move cells to the other column", reason)
        if index in layouts or any(map(is_supplied, entries)):
            filled[index] = entries
    if not filled:
        return None
    draft = replay(_with_entries(record, filled))
    for game in (draft.games[index] for index in layouts):
        # With nothing to go by, it is the player on roll who resigns.
        last_to_move = game.moves[-1].written.seat if game.moves else None
        winner = last_to_move if game.winner is None else game.winner
        entries = with_winner(filled[game.index], winner)
        if entries != filled[game.index]:
            filled[game.index] = entries
            guesses.append(f"guesses who resigned game {game.number}")
    as_written = _with_entries(record, {index: cells[index] for index in filled})
    return Draft(as_written, replay(_with_entries(record, filled)), layouts, guesses)


def _with_entries(record: Record, entries: Mapping[int, list[Entry]]) -> Record:
    games = (
        replace(game, entries=entries[index]) if index in entries else game
        for index, game in enumerate(record.games)
    )
    return replace(record, games=list(games))


def _cells_of_faulty_games(match: Match, dialect: Dialect) -> dict[int, list[Entry]]:
    """In a file with one turn a line, a very short game can pass for valid. It is listed too."""
    games = {game.index: game.written.entries for game in match.games}
    faulty = {error.game_index for error in match.errors}
    if not dialect.lines:
        return {index: entries for index, entries in games.items() if index in faulty}
    lined = {index for index, entries in games.items() if is_one_turn_a_line(entries)}
    wanted = faulty | lined if faulty & lined else faulty
    return {i: with_diceless_cells(games[i], dialect) for i in games if i in wanted}


def _is_a_dance(entry: Entry) -> bool:
    return isinstance(entry, RollEntry) and not entry.play


def _with_dances(entries: Sequence[Entry], start: GameState) -> list[Entry]:
    """A dance for each turn that is missing where the player may well have had no move."""
    gaps = list(_missing_turns(entries))
    # After a typo the board cannot tell, but a habit of leaving out turns on the bar can.
    on_the_bar = {gap for gap in gaps if _is_on_the_bar(entries[gap[0] :], gap[1])}
    is_a_habit = len(on_the_bar) > 1
    filled, states, done = list[Entry](), [start], 0
    for index, seat in gaps:
        filled += entries[done:index]
        done, dance = index, supplied_roll(seat)
        states = follow_supplied(filled, states)
        can_dance = len(follow_supplied([*filled, dance], states)) > len(filled) + 1
        is_lost = len(states) <= len(filled)
        if can_dance or (is_a_habit and (is_lost or (index, seat) in on_the_bar)):
            is_a_habit = True
            filled.append(dance)
    filled += entries[done:]
    return with_fitting_dice(filled, start)


def _missing_turns(entries: Sequence[Entry]) -> Iterator[tuple[int, Seat]]:
    """The index of each entry that is out of turn, and the player whose turn it was."""
    on_roll = None
    for index, entry in enumerate(entries):
        if isinstance(entry, RollEntry | DoubleEntry):
            if on_roll == other(entry.seat) and not entry.stands:
                yield index, other(entry.seat)
            on_roll = other(entry.seat) if isinstance(entry, RollEntry) else entry.seat
        elif isinstance(entry, UnreadableEntry) and "/" in entry.text:
            if on_roll == other(entry.seat):
                yield index, other(entry.seat)
            on_roll = other(entry.seat)
        elif isinstance(entry, UnreadableEntry | SetupEntry | ResultEntry):
            on_roll = None


def _is_on_the_bar(later: Sequence[Entry], seat: Seat) -> bool:
    """Whether the player's next play, if there is one, enters a checker."""
    plays = (e.play for e in later if isinstance(e, RollEntry) and e.seat == seat and e.play)
    play = next(plays, ())
    return not play or any(step.origin == BAR for step in play)


def _without_shifts(
    cells: Sequence[Entry], by_column: Sequence[Entry], start: GameState, budget: Budget
) -> list[Entry]:
    """The game in its order of play, if the cells closed up over the dances that were left out."""
    states = follow_supplied(by_column, [start])
    at_break = states[-1]
    if len(states) > len(by_column) or not isinstance(cells[0], RollEntry):
        return []
    if not fitted(at_break, supplied_roll(at_break.seat)):
        return []
    in_turn = zip(
        cells, seated(cells, start.turned_to(cells[0].seat), True, budget)[0], strict=True
    )
    entries = [
        old if isinstance(old, ResultEntry | ResignationEntry) else new for old, new in in_turn
    ]
    filled = _with_dances(entries, start)
    return filled if len(filled) > len(cells) and _can_be_followed(filled, start) else []


def _can_be_followed(entries: Sequence[Entry], start: GameState) -> bool:
    return len(follow_supplied(entries, [start])) > len(entries)
