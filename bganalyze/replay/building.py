"""Turns the actions of a match into its record."""

from collections.abc import Iterable, Iterator

from bganalyze.errors import IllegalActionError
from bganalyze.record import (
    CUBE_ENTRIES,
    Entry,
    GameRecord,
    NoPlay,
    Record,
    ResignationEntry,
    ResultEntry,
    RollEntry,
)
from bganalyze.rules.actions import Action, CubeAction, Play, Resign, Roll
from bganalyze.rules.cube import Players
from bganalyze.rules.game import GameState
from bganalyze.rules.match import MatchState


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
