"""Puts back what a transcriber leaves out on purpose: dice, dances and the second column.

Unlike a typo, an omission may be on every line. So all are filled in before the search for typos.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import log
from typing import NamedTuple

from bganalyze.formats.mat.edits import Dialect, is_one_turn_a_line
from bganalyze.record import (
    CubeEntry,
    DoubleEntry,
    Entry,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    UnreadableEntry,
    WrittenMove,
)
from bganalyze.repair.changes import Typo
from bganalyze.repair.dice import (
    Budget,
    accounted_for,
    fitted,
    fitting_rolls,
    follow_supplied,
    is_supplied,
    supplied_roll,
    with_diceless_cells,
    with_fitting_dice,
)
from bganalyze.replay.match import Game, Match
from bganalyze.replay.progress import position_after, state_set_up
from bganalyze.replay.replayer import replay
from bganalyze.replay.results import gain_by_next_line
from bganalyze.rules.cube import LEFT, RIGHT, SEATS, Seat, other
from bganalyze.rules.dice import ways
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.rules.missing_dice import bears_off, is_closed_out
from bganalyze.rules.plays import Step, Steps, as_written, legal_plays
from bganalyze.rules.position import BAR, OFF, Position


class Filled(NamedTuple):
    """A match with its omissions filled in, and its typos still there."""

    written: Record  # the cells as the file has them, those without dice among them
    match: Match
    layouts: dict[int, Typo]  # of the games that were laid out again, by index

    def told(self, mended: Record, dialect: Dialect) -> tuple[Record, list[Typo]]:
        """The mended record with its made-up dice marked, and what was filled in, in words."""
        games, typos = [], []
        for game in replay(mended).games:
            marked, supplied = accounted_for(game, dialect)
            layout = [self.layouts[game.index]] if game.index in self.layouts else []
            games.append(marked)
            typos += [typo._replace(game=game.number) for typo in (*layout, *supplied)]
        return replace(mended, games=games), typos


def filled_in(match: Match, dialect: Dialect, budget: Budget) -> Filled | None:
    """None if nothing was left out."""
    record, layouts, filled = match.record, dict[int, Typo](), {}
    cells = _cells_of_faulty_games(match, dialect)
    rolls = (cell for game in cells.values() for cell in game if isinstance(cell, RollEntry))
    omits_dances = all(roll.play for roll in rolls)
    for index, written in cells.items():
        game = match.games[index]
        if dialect.lines and is_one_turn_a_line(written):
            entries, layouts[index] = _in_two_columns(written, game, match, omits_dances, budget)
        else:
            entries = _with_dances(written, game.start)
            if dialect.lines and (shifted := _without_shifts(written, entries, game.start, budget)):
                entries, reason = shifted, "no place was kept for a dance"
                layouts[index] = Typo(written[0].span, "move cells to the other column", reason)
        if index in layouts or any(map(is_supplied, entries)):
            filled[index] = entries
    if not filled:
        return None
    for game in replay(_with_entries(record, filled)).games if layouts else ():
        # With nothing to go by, it is the player on roll who resigns.
        last_to_move = game.moves[-1].written.seat if game.moves else None
        winner = last_to_move if game.winner is None else game.winner
        layout = layouts.get(game.index)
        if layout and (entries := _with_winner(filled[game.index], winner)) != filled[game.index]:
            filled[game.index] = entries
            layouts[game.index] = layout._replace(guesses=(*layout.guesses, "who resigned"))
    as_written = _with_entries(record, {index: cells[index] for index in filled})
    return Filled(as_written, replay(_with_entries(record, filled)), layouts)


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
    seated, _ = _seated(cells, start.turned_to(cells[0].seat), True, budget)
    pairs = zip(cells, seated, strict=True)
    entries = [new if isinstance(old, WrittenMove) else old for old, new in pairs]
    filled = _with_dances(entries, start)
    is_whole = len(filled) > len(cells) and len(follow_supplied(filled, [start])) > len(filled)
    return filled if is_whole else []


# A game that has one turn a line, where nothing may say who moved first.


_RIGHT_OF_THE_REST = 9  # columns


def _in_two_columns(
    cells: Sequence[Entry], game: Game, match: Match, omits_dances: bool, budget: Budget
) -> tuple[list[Entry], Typo]:
    """The first turn is the left player's, unless its column or the game's winner says not."""
    is_marked, winner = _starts_on_the_right(cells), _known_winner(match.record, game)
    start = game.start.turned_to(RIGHT if is_marked else LEFT)
    checkers = game.rules.variant.checkers
    entries, has_a_rival = _seated(cells, start, omits_dances, budget)
    by_the_moves = _winner(entries, checkers)
    is_shown = winner is not None and by_the_moves is not None
    if is_shown and not is_marked and winner != by_the_moves:
        entries, has_a_rival = _seated(cells, start.turned_to(RIGHT), omits_dances, budget)
    entries = _with_winner(entries, _winner(entries, checkers) if winner is None else winner)
    reason, guesses = "it has one turn a line", ["who danced in"] if has_a_rival else []
    if not (is_marked or is_shown):
        reason += f", and the first is taken to be {match.players[LEFT]}'s"
        guesses.insert(0, "who moved first in")
    layout = Typo(cells[0].span, "lay the game out in two columns", reason, guesses=tuple(guesses))
    return _with_dances(entries, game.start), layout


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


def _with_winner(entries: Sequence[Entry], winner: Seat | None) -> list[Entry]:
    """Gives a column to a result or a resignation that has none."""

    def placed(entry: Entry) -> Entry:
        if winner is None or not isinstance(entry, ResultEntry | ResignationEntry):
            return entry
        seat = winner if isinstance(entry, ResultEntry) else other(winner)
        return replace(entry, seat=seat) if entry.seat is None else entry

    return list(map(placed, entries))


# Whose each cell is by the order of play, where the columns do not say. The players take turns,
# but one who cannot move may have no cell. So each turn is tried for both, and the few seatings
# that suit the board best are carried on. A typo does not stop them.


_SEATINGS_KEPT = 12
_MOVES_A_TURN = 100  # trying a turn for both players takes as long as following so many moves
_HOPELESS = 10.0  # so far behind the best, a seating is dropped

# What counts against a seating, as -ln of its chance.
_FIRST_DANCE_LEFT_OUT = 1.5
_DANCE_WITH_A_MOVE = 5.0  # the board may be wrong after a typo
_ILLEGAL = 6.0
_MISSING_CHECKER = 2.0
_DOUBLE_FROM_THE_BAR = 2.0


class _Seating(NamedTuple):
    cost: float
    state: GameState
    omits_dances: bool
    cells: tuple[Entry, ...] = ()


def _seated(
    cells: Sequence[Entry], start: GameState, omits_dances: bool, budget: Budget
) -> tuple[list[Entry], bool]:
    """The cells, and whether another seating is about as good. The player on roll moves first."""
    seatings = [_Seating(0, start, omits_dances)]
    for cell, following in zip_longest(cells, cells[1:]):
        budget.spend(_MOVES_A_TURN * len(seatings))
        longer = []
        for seating in (each for old in seatings for each in _with_or_without_a_dance(old, cell)):
            seated = _in_its_seat(cell, seating.state)
            for cost, state in _after_cell(seating.state, seated, following):
                so_far = (*seating.cells, seated)
                longer.append(_Seating(seating.cost + cost, state, seating.omits_dances, so_far))
        longer.sort(key=lambda seating: seating.cost)
        seatings = [s for s in longer[:_SEATINGS_KEPT] if s.cost < longer[0].cost + _HOPELESS]
    best = seatings[0]
    has_a_rival = any(s.cost < best.cost + _ILLEGAL and s.cells != best.cells for s in seatings)
    return list(best.cells), has_a_rival


def _with_or_without_a_dance(seating: _Seating, cell: Entry) -> Iterator[_Seating]:
    yield seating
    state, starts_a_turn = (
        seating.state,
        isinstance(cell, RollEntry | DoubleEntry | UnreadableEntry),
    )
    is_to_roll = not (state.is_opening or state.offer or state.outcome)
    if starts_a_turn and is_to_roll and (cost := _cost_of_a_dance(state, cell)) is not None:
        cost += seating.cost + (0 if seating.omits_dances else _FIRST_DANCE_LEFT_OUT)
        yield _Seating(cost, state.turned_to(other(state.seat)), True, seating.cells)


def _cost_of_a_dance(state: GameState, following: Entry) -> float | None:
    """None where there is no reason to think that the player on roll danced before this cell."""
    roll = replace(following, seat=state.seat) if isinstance(following, RollEntry) else None
    own = roll and fitted(state, roll)
    if own and not (own.play and state.position.mover[BAR]):
        return None
    if throws := sum(ways(fit.dice) for fit in fitting_rolls(state, supplied_roll(state.seat))):
        return log(36 / throws)
    return _DANCE_WITH_A_MOVE if roll and not own else None


def _in_its_seat(cell: Entry, state: GameState) -> Entry:
    """A result has no seat where neither the board nor its own column gives it one."""
    if isinstance(cell, ResultEntry):
        by_column = RIGHT if cell.seat == RIGHT else None
        return replace(cell, seat=state.outcome.winner if state.outcome else by_column)
    if isinstance(cell, ResignationEntry):
        return replace(cell, seat=None)
    return cell if isinstance(cell, SetupEntry) else replace(cell, seat=state.to_act)


def _after_cell(
    state: GameState, cell: Entry, following: Entry | None
) -> Iterable[tuple[float, GameState]]:
    """The states that a cell may lead to, and what each counts against its seating."""
    match cell:
        case RollEntry():
            return _after_roll(state, cell)
        case CubeEntry(action=action):
            cost = _ILLEGAL if state.violation(action) else 0
            if not cost and action is CubeAction.DOUBLE and state.position.mover[BAR]:
                cost = _ILLEGAL if is_closed_out(state.position) else _DOUBLE_FROM_THE_BAR
            return [(cost, state.after_cube(action))]
        case UnreadableEntry() if state.offer:
            return [(0, state.after_cube(CubeAction.TAKE))]
        case UnreadableEntry():
            is_answered = isinstance(following, CubeEntry) and type(following) is not DoubleEntry
            return [(0, state.after_cube(CubeAction.DOUBLE) if is_answered else _passed(state))]
    return [(0, state_set_up(state, cell, ()) if isinstance(cell, SetupEntry) else state)]


def _after_roll(state: GameState, written: RollEntry) -> Iterator[tuple[float, GameState]]:
    roll = fitted(state, written)
    if after := roll and position_after(state.position, roll):
        yield 0, state.after_play(after)
        return
    for after, play in legal_plays(state.position, written.dice).items():
        if written.play and (_numbers(written.play) - _numbers(play)).total() <= 1:
            yield _ILLEGAL, state.after_play(after)
    missing, after = _forced(state.position, written.play)
    yield _ILLEGAL + _MISSING_CHECKER * missing, _passed(state, after)


def _numbers(play: Steps) -> Counter[int]:
    return Counter(point for step in play for point in (step.origin, -step.target))


def _passed(state: GameState, after: Position | None = None) -> GameState:
    return state.after_play(after or state.position)._replace(outcome=None)


def _forced(before: Position, play: Steps) -> tuple[int, Position]:
    """How many checkers an illegal play lacks, and the board if the play is true all the same."""
    board, missing = before, 0
    for origin, target, _ in sorted(play, reverse=True):
        if not board.mover[origin]:
            # The checker is most likely one that a typo has left nearby, or on the bar.
            missing += 1
            held = (point for point in range(OFF, BAR + 1) if board.mover[point])
            origin = BAR if board.mover[BAR] else min(held, key=lambda point: abs(point - origin))
        board = as_written(board, (Step(origin, target),)) or board
    if play and all(step.origin != BAR for step in play):
        # Those on the bar are taken off, so that they stop no later play.
        board = as_written(board, (Step(BAR, OFF),) * board.mover[BAR]) or board
    return missing, board
