"""Lays out a game that has one turn a line, where nothing may say who moved first."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bganalyze.record import (
    Entry,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    WrittenMove,
)
from bganalyze.repair.budget import Budget
from bganalyze.repair.seating import seated
from bganalyze.repair.supplied import (
    bears_off,
)
from bganalyze.replay.match import Game
from bganalyze.replay.results import gain_by_next_line
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.position import OFF

_RIGHT_OF_THE_REST = 9  # columns


class LaidOut(NamedTuple):
    entries: list[Entry]
    is_first_assumed: bool  # nothing shows whether the left player really began
    has_a_rival: bool  # the turns could be shared out in another way


def in_two_columns(
    cells: Sequence[Entry], game: Game, record: Record, omits_dances: bool, budget: Budget
) -> LaidOut:
    """The first turn is the left player's, unless its column or the game's winner says not."""
    is_marked, winner = _starts_on_the_right(cells), _known_winner(record, game)
    entries, has_a_rival = seated(
        cells, game.start.turned_to(RIGHT if is_marked else LEFT), omits_dances, budget
    )
    checkers = game.rules.variant.checkers
    by_the_moves = _winner(entries, checkers)
    is_shown = winner is not None and by_the_moves is not None
    is_corrected = is_shown and not is_marked and winner != by_the_moves
    if is_corrected:
        entries, has_a_rival = seated(cells, game.start.turned_to(RIGHT), omits_dances, budget)
    entries = with_winner(entries, _winner(entries, checkers) if winner is None else winner)
    return LaidOut(entries, not is_marked and not is_shown, has_a_rival)


def _starts_on_the_right(cells: Sequence[Entry]) -> bool:
    first, second, *_ = (cell.span for cell in cells if cell.span and isinstance(cell, WrittenMove))
    return first.column - second.column >= _RIGHT_OF_THE_REST


def _known_winner(record: Record, game: Game) -> Seat | None:
    """The winner as the next score line has it, or the only player who could win the match."""
    score, result = game.written.score or game.start_score, game.written.result
    if gain := gain_by_next_line(record.games, game.index, score):
        return gain.seat
    if result and result.ends_match:
        winners = [seat for seat in SEATS if score[seat] + result.points >= record.rules.length]
        if len(winners) == 1:
            return winners[0]
    return RIGHT if result and result.seat == RIGHT else None


def _winner(entries: Sequence[Entry], checkers: int) -> Seat | None:
    """Who doubles the opponent out, or bears off last."""
    match [entry for entry in entries if isinstance(entry, WrittenMove)][-1]:
        case PassEntry(seat):
            return other(seat)
        case RollEntry(seat, _, play) if bears_off(play):
            rolls = (e for e in entries if isinstance(e, RollEntry) and e.seat == seat)
            borne_off = sum(step.target == OFF for roll in rolls for step in roll.play)
            return seat if borne_off >= checkers - 1 else None  # a typo may hide one
    return None


def with_winner(entries: Sequence[Entry], winner: Seat | None) -> list[Entry]:
    """Gives a column to a result or a resignation that has none."""

    def placed(entry: Entry) -> Entry:
        if winner is None or not isinstance(entry, ResultEntry | ResignationEntry):
            return entry
        seat = winner if isinstance(entry, ResultEntry) else other(winner)
        return replace(entry, seat=seat) if entry.seat is None else entry

    return list(map(placed, entries))
