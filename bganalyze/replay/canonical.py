"""Turns a valid match back into a record, with nothing left to an exporter's habit."""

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
    DoubleEntry,
    Entry,
    GameRecord,
    NoPlay,
    PassEntry,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
    SetupEntry,
    TakeEntry,
)
from bganalyze.replay.match import Game, Match, Move
from bganalyze.rules.cube import LEFT, Cube, Players, Seat, other
from bganalyze.rules.game import Action, CubeAction, GameState, MatchState, Play, Resign, Roll
from bganalyze.rules.position import Position
from bganalyze.rules.score import Ending, Win


def canonical_record(match: Match) -> Record:
    """Plays are a step a die with their hits marked; cube values and results are in full."""
    games = [_canonical_game(game, match) for game in match.games]
    return replace(match.record, games=games, diagnostics=[], lines=(), analyst="")


def _canonical_game(game: Game, match: Match) -> GameRecord:
    entries: list[Entry] = []
    places = [0]  # for each count of written entries, the count of canonical ones
    move_places: list[int] = []  # for each move, the count of canonical entries up to and with it
    moves = iter(enumerate(game.moves))
    setups: list[SetupEntry] = [SetupEntry()] if game.moves and game.moves[0].cube != Cube() else []
    for entry in game.written.entries:
        place = -1 if isinstance(entry, ResultEntry) else len(entries)
        if isinstance(entry, SetupEntry):
            setups.append(entry)
        elif not isinstance(entry, ResultEntry | ResignationEntry) and (found := next(moves, None)):
            index, move = found
            if setups:
                entries.append(_setup_before(move))
                setups = []
            entries.append(_canonical_move(move))
            move_places.append(place := len(entries))
            if isinstance(move.written, BeaverEntry) and not _is_answered(game, index):
                entries.append(TakeEntry(other(move.written.seat)))
        places.append(place)
    entries += [*_last_setups(game, setups), *_ending(game, match)]
    comments = [
        Comment(places[after] if after < len(places) and places[after] >= 0 else len(entries), text)
        for after, text in game.written.comments
    ]
    canonical = GameRecord(
        game.number,
        score=game.start_score,
        crawford=game.crawford,
        entries=entries,
        comments=comments,
    )
    _keep_rulings(canonical, match.diagnostics, move_places)
    return canonical


def _is_answered(game: Game, index: int) -> bool:
    following = game.moves[index + 1 : index + 2]
    return any(isinstance(move.written, TakeEntry | PassEntry | BeaverEntry) for move in following)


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
        last = game.moves[-1]
        position = _seen_by_left(last.after or last.before, last.written.seat)
    for setup in setups:
        position = setup.position_after(position) or position
        yield SetupEntry(position, setup.cube)


def _seen_by_left(position: Position | None, seat: Seat) -> Position | None:
    return position.flipped() if position and seat != LEFT else position


def _setup_before(move: Move) -> SetupEntry:
    return SetupEntry(_seen_by_left(move.before, move.written.seat), move.cube)


def _canonical_move(move: Move) -> Entry:
    written = move.written
    if isinstance(written, DoubleEntry):
        return DoubleEntry(written.seat, move.run_start.value_offered_by(written.action))
    if isinstance(written, BeaverEntry):
        return BeaverEntry(written.seat, move.run_start.value_offered_by(written.action))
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
