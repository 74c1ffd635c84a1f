"""Turns a valid match back into a record, with nothing left to an exporter's habit."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

from bganalyze.diagnostics import Code, Diagnostic
from bganalyze.errors import IllegalActionError
from bganalyze.formats.tags import under_a_ruling
from bganalyze.record import (
    CUBE_ENTRIES,
    STANDS,
    BeaverEntry,
    Comment,
    CubeEntry,
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
    WrittenMove,
)
from bganalyze.replay.match import Game, Match, Move
from bganalyze.rules.cube import CENTRED, Players, other
from bganalyze.rules.game import Action, CubeAction, GameState, MatchState, Play, Resign, Roll
from bganalyze.rules.position import Position
from bganalyze.rules.score import Ending, Win


def canonical_record(match: Match) -> Record:
    """Plays are a step a die with their hits marked; cube values and results are in full."""
    games = [_canonical_game(game, match) for game in match.games]
    return replace(match.record, games=games, diagnostics=[], lines=(), analyst="")


def _canonical_game(game: Game, match: Match) -> GameRecord:
    canonical = GameRecord(game.number, score=game.start_score, crawford=game.crawford)
    entries, moves = canonical.entries, deque(game.moves)
    places = {0: 0}  # for a count of written entries short of the result, that of canonical ones
    move_places: list[int] = []  # the same for each move
    setups = [SetupEntry()] if moves and moves[0].cube != CENTRED else []  # since the last move
    for count, entry in enumerate(game.written.entries, 1):
        if not isinstance(entry, ResultEntry):
            places[count] = len(entries)
        if isinstance(entry, SetupEntry):
            setups.append(entry)
        elif isinstance(entry, WrittenMove) and moves:
            move = moves.popleft()
            if setups:
                board = move.before and move.before.from_side(move.seat)
                entries.append(SetupEntry(board, move.cube))
                setups = []
            entries.append(_canonical_move(move))
            places[count] = len(entries)
            move_places.append(len(entries))
            if isinstance(move.written, BeaverEntry) and not (moves and _is_an_answer(moves[0])):
                entries.append(TakeEntry(other(move.seat)))
    entries += [*_last_setups(game, setups), *_ending(game, match)]
    for after, text in game.written.comments:
        canonical.comments.append(Comment(places.get(after, len(entries)), text))
    _keep_rulings(canonical, match.diagnostics, move_places)
    return canonical


def _is_an_answer(move: Move) -> bool:
    return isinstance(move.written, CubeEntry) and not isinstance(move.written, DoubleEntry)


def _keep_rulings(game: GameRecord, diagnostics: list[Diagnostic], move_places: list[int]) -> None:
    """A ruling covers the row above it, and rows shift. Repeat any that would now miss its mark."""
    covered = under_a_ruling(game)
    for found in diagnostics:
        if found.game != game.number or not found.code.can_stand:
            continue
        place = 0 if found.code is Code.WRONG_SCORE else len(game.entries)
        if found.move and found.move <= len(move_places):
            place = move_places[found.move - 1]
        if place - 1 not in covered:
            covered.add(place - 1)
            game.comments.append(Comment(place, STANDS))
    game.comments.sort(key=attrgetter("after"))


def _last_setups(game: Game, setups: list[SetupEntry]) -> Iterator[SetupEntry]:
    """Those with no move after them, each with the whole board."""
    position: Position | None = game.rules.variant.start
    if game.moves:
        board = game.moves[-1].after or game.moves[-1].before
        position = board and board.from_side(game.moves[-1].seat)
    for setup in setups:
        position = setup.position_after(position) or position
        yield SetupEntry(position, setup.cube)


def _canonical_move(move: Move) -> Entry:
    written = move.written
    if isinstance(written, DoubleEntry | BeaverEntry):
        return type(written)(written.seat, move.run_start.value_offered_by(written.action))
    if not isinstance(written, RollEntry):
        return written
    if not move.before or not move.after:
        return RollEntry(written.seat, written.dice, no_play=NoPlay.HIDDEN)
    if move.is_legal:
        # A route that the record leaves open stays open.
        return RollEntry(written.seat, written.dice, move.steps if move.is_sure else written.play)
    blank = None if written.play or written.illegal_board else NoPlay.DANCE
    return RollEntry(
        written.seat, written.dice, written.play, no_play=blank, illegal_board=move.after
    )


def _ending(game: Game, match: Match) -> Iterator[Entry]:
    if game.winner is None:
        return
    points = game.points
    ends_match = game is match.games[-1] and match.winner is not None
    if game.ending is Ending.RESIGNED:
        yield ResignationEntry(other(game.winner), ends_match=game.written.states_a_forfeit)
        # Other programs read a resignation as 1, 2 or 3 times the cube.
        if match.rules.winner(game.end_score) is not None:
            points = next((game.cube * win for win in Win if game.cube * win >= points), points)
    yield ResultEntry(game.winner, points, ends_match)


# Turns the actions of a match into its record.


def record_of(actions: Iterable[Action], start: MatchState, players: Players) -> Record:
    """Each game begins when the one before it ends. The last may be left unfinished."""
    record = Record(format="json", players=players, rules=start.rules)
    match, state = start, None
    for number, action in enumerate(actions, 1):
        try:
            if state is None:
                state = match.new_game()
                game = GameRecord(len(record.games) + 1, score=match.score, crawford=match.crawford)
                record.games.append(game)
            before, state = state, state.apply(action)
        except IllegalActionError as error:
            raise type(error)(f"action {number}, {action}: {error}") from None
        game.entries += _entries(before, action)
        if outcome := state.outcome:
            match, state = match.after(outcome), None
            game.entries.append(
                ResultEntry(outcome.winner, outcome.points, match.winner is not None)
            )
    if state:
        game.entries += _unplayed_roll(state)
    return record


def _entries(state: GameState, action: Action) -> Iterator[Entry]:
    if isinstance(action, Resign):
        yield from (*_unplayed_roll(state), ResignationEntry(action.seat, win=action.win))
    elif isinstance(action, Play) and state.dice:
        yield RollEntry(state.seat, state.dice, action.steps)
    elif not isinstance(action, Roll | Play):
        yield CUBE_ENTRIES[CubeAction(action)](state.to_act)


def _unplayed_roll(state: GameState) -> list[Entry]:
    return [RollEntry(state.seat, state.dice, no_play=NoPlay.HIDDEN)] if state.dice else []
