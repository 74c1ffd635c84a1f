"""Finds the position that a user names."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from bganalyze.app.matches import Reading
from bganalyze.app.sources import STDIN, source_at
from bganalyze.equity.values import StoredAnalysis
from bganalyze.errors import InputError
from bganalyze.notation.ids import read_id
from bganalyze.notation.plays import describe_move
from bganalyze.record import DoubleEntry, RollEntry
from bganalyze.replay.match import Match
from bganalyze.rules.actions import CubeAction
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import legal_plays
from bganalyze.rules.play import Steps
from bganalyze.rules.position import Position
from bganalyze.words import count_of


class PositionView(NamedTuple):
    state: GameState
    players: tuple[str, str] = ("Player 1", "Player 2")
    caption: str = ""  # where in a file this is, and what was done there
    played: Position | None = None
    stored: StoredAnalysis | None = None
    warning: str = ""
    made: str = ""  # the cube action that was taken here, if there was one to take
    comments: Sequence[str] = ()

    @property
    def plays(self) -> list[Steps]:
        """Every legal play. There are none in a dance, or before the roll."""
        position, dice = self.state.position, self.state.dice
        return [play for play in legal_plays(position, dice).values() if play] if dice else []


def find_position(
    what: str, reading: Reading, match: int, game: int | None, move: int
) -> PositionView:
    """`what` is an ID, or else the path of a file."""
    if _is_id(what):
        return _from_id(what)
    return _from_match(_match_in(what, match, reading), game, move)


def _is_id(what: str) -> bool:
    """Anything that is not a file and has no extension, since an ID never holds a full stop."""
    return what != STDIN and not os.path.lexists(what) and not re.search(r"\.\w+$", what)


def _match_in(path: str, number: int, reading: Reading) -> Match:
    matches = reading.matches(source_at(path))
    if number > len(matches):
        raise InputError(f"{path} holds only {count_of(len(matches), 'match', 'matches')}")
    return matches[number - 1]


def _from_id(text: str) -> PositionView:

    try:
        return PositionView(read_id(text))
    except InputError as error:
        raise InputError(f"this is neither a file nor a valid ID: {error}") from None


def _from_match(match: Match, number: int | None, move: int) -> PositionView:

    if not match.is_readable:
        raise InputError(f"{match.path}: {match.diagnostics[0].message}")
    game = next((game for game in match.games if number in (game.number, None)), None)
    if game is None:
        first, last = match.games[0].number, match.games[-1].number
        raise InputError(f"{match.path} has no game {number}; its games run from {first} to {last}")
    if move > len(game.moves):
        raise InputError(f"game {game.number} has only {count_of(len(game.moves), 'move')}")
    state, made = game.moves[move - 1].state, game.moves[move - 1]
    if state is None:
        raise InputError(
            "an earlier error in this game leaves the position unknown; see `bganalyze check`"
        )
    doubt = f"game {game.number} has an error, so this position may not be the true one"
    line = f", line {made.written.span.line}" if made.written.span else ""
    done = f"{match.name(made.written.seat)} {describe_move(made.written, made.steps)}"
    caption = f"Game {game.number}, move {move}{line}: {done}"
    decided = game.moves[move - 1 - state.offer].written
    stored = decided.analysis if isinstance(decided, RollEntry | DoubleEntry) else None
    return PositionView(
        state,
        match.players,
        caption,
        made.after if made.is_legal else None,
        stored,
        "" if game.verified else doubt,
        made.action.value if isinstance(made.action, CubeAction) else "",
        game.comments_by_move().get(move, ()),
    )
