"""Finds the position that a user names."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Final, Literal, TypeAlias

from bganalyze.app.matches import Reading
from bganalyze.diagnostics import Code
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName, choose_method
from bganalyze.equity.values import StoredAnalysis
from bganalyze.errors import InputError
from bganalyze.formats import limits
from bganalyze.formats.pasted import Pasted, positions_in
from bganalyze.formats.registry import is_editable
from bganalyze.formats.sources import STDIN, Source, archive_holding, find_sources, source_at
from bganalyze.formats.text import loose_text
from bganalyze.record import DoubleEntry, RollEntry, SavedPosition
from bganalyze.replay.following import follow
from bganalyze.replay.match import Game, Match
from bganalyze.replay.progress import Cursor
from bganalyze.review.decisions import decisions_of
from bganalyze.review.study import PositionView
from bganalyze.review.turns import (
    PlacedTurn,
    ratable_turns,
    resignation_turn,
    shows_beavers,
    with_beavers,
)
from bganalyze.rules.cube import LEFT
from bganalyze.rules.game import CubeAction, GameState
from bganalyze.words import count_of

LAST: Final = "last"
# Before a numbered move, after the last one, or where the file itself points.
Moment: TypeAlias = int | Literal["last"] | None
_MOST_WORDS_IN_AN_ID = 8  # with all of its labels


def find_position(
    what: str, reading: Reading, match: int | None, game: int | None, move: Moment
) -> PositionView:
    """`what` is the path of a file, or else text with an ID. `match` chooses among several."""
    place = re.fullmatch(r"(.+?):([0-9]{1,9})(?::([0-9]{1,9}))?:?( --dice 00)?", what)
    if place and not os.path.lexists(what) and _is_a_file(place[1]):
        matches = reading.matches(_one_file(place[1], reading).loaded())
        view = _on_a_line(matches, place[1], int(place[2]), int(place[3] or 0))
        # The place of a missed double ends with an option, which may be quoted along with it.
        return PositionView(view.state._replace(dice=None), view.players) if place[4] else view
    if what != STDIN and not _is_a_file(what):
        if positions := _positions_in(what):
            return _from_text(positions, match, "this text")
        if not re.search(r"\.\w+$", what):  # no extension, so it was meant as an ID
            return _from_id(what)
    source = _one_file(what, reading).loaded()
    matches = reading.matches(source)
    if source.data and not any(map(_is_a_record, matches)):
        text = loose_text(source.data[: limits.TRANSCRIPT_CHARACTERS], reading.encoding)
        if positions := _positions_in(text):
            return _from_text(positions, match, "standard input" if what == STDIN else what)
    if (match or 1) > len(matches):
        raise InputError(f"{what} holds only {count_of(len(matches), 'match', 'matches')}")
    return _from_match(matches[(match or 1) - 1], game, move)


def _is_a_file(path: str) -> bool:
    return os.path.lexists(path) or bool(archive_holding(path))


def _on_a_line(matches: Sequence[Match], path: str, line: int, column: int) -> PositionView:
    """A transcript has two moves to a line. With no column, the costlier one is meant."""
    found = {
        span.column: (match, game, number)
        for match in matches
        for game in match.games
        for number, move in enumerate(game.moves, 1)
        if (span := move.written.span) and span.line == line
    }
    if not found:
        raise InputError(f"line {line} of {path} holds no move")
    if column or len(found) == 1:
        return _in_game(*found[max((at for at in found if at <= column), default=min(found))])
    chosen = max(found, key=lambda at: _loss_of(*found[at]))
    other = next(at for at in found if at != chosen)
    hint = f"This is the costliest move on its line. {path}:{line}:{other} shows another."
    return _in_game(*found[chosen])._replace(hint=hint)


def _loss_of(match: Match, game: Game, number: int) -> float:
    """By the file's own analysis if it has any. An answer is rated with the move before it."""
    method = choose_method(EngineName.AUTO, Level.STANDARD)
    turns = [
        placed
        for placed in ratable_turns(match)[0]
        if placed.game is game and placed.move_index + 1 in (number, number - 1)
    ]
    rated = zip(turns, method.evaluate([placed.turn for placed in turns]), strict=True)
    decisions = (each for turn, found in rated for each in decisions_of(turn, found, ""))
    return max((each.loss for each in decisions if each.move == number), default=0.0)


def _one_file(path: str, reading: Reading) -> Source:
    if not archive_holding(f"{path}/"):
        return source_at(path)
    sources = find_sources([path], reading.encoding)
    if len(sources) != 1:
        advice = f"; name one, such as {sources[0].path}" if sources else ""
        raise InputError(f"{path} holds {count_of(len(sources), 'match file')}{advice}")
    return sources[0]


def _is_a_record(match: Match) -> bool:
    """A post about a position may well say "Game 1" too, but no legal play follows."""
    has_a_play = any(move.after and move.is_legal for game in match.games for move in game.moves)
    return match.is_readable and (has_a_play or not is_editable(match.record))


def _positions_in(text: str) -> list[Pasted]:
    """A Position ID with no label and no Match ID counts only if it is the whole text."""
    with suppress(InputError):
        return [Pasted(GameState.from_id(text))]
    return positions_in(text)


def _from_id(text: str) -> PositionView:
    try:
        return PositionView(GameState.from_id(text))
    except InputError as error:
        is_prose = len(text.split()) > _MOST_WORDS_IN_AN_ID
        reason = "it has no XGID, GNU ID or OGID in it" if is_prose else error
        raise InputError(f"this is neither a file nor a valid ID: {reason}") from None


def _from_text(positions: Sequence[Pasted], number: int | None, name: str) -> PositionView:
    holds = count_of(len(positions), "position")
    if (number or 1) > len(positions):
        raise InputError(f"{name} holds only {holds}")
    state, players = positions[(number or 1) - 1]
    several = f"{name} holds {holds}; this is the first, and --match N chooses another"
    warning = several if number is None and len(positions) > 1 else ""
    if isinstance(state, InputError):
        raise InputError(f"the ID in {name} is not valid: {state}" + (warning and f" ({warning})"))
    return PositionView(state, players, warning=warning)


def _from_match(match: Match, number: int | None, move: Moment) -> PositionView:
    if not match.is_readable:
        raise InputError(f"{match.path}: {match.diagnostics[0].message}")
    games = match.games[::-1] if number is None and move == LAST else match.games
    game = next((game for game in games if number in (game.number, None)), None)
    if game is None:
        first, last = match.games[0].number, match.games[-1].number
        raise InputError(f"{match.path} has no game {number}; its games run from {first} to {last}")
    return _in_game(match, game, move)


def _in_game(match: Match, game: Game, move: Moment) -> PositionView:
    end = len(game.moves) + 1
    is_its_own = move is None or (not game.moves and move in (1, LAST))
    if isinstance(game.written, SavedPosition) and is_its_own:
        view = _saved(match, game, game.written)
    elif move in (LAST, end) or (move is None and not game.moves):
        view = _after_the_last_move(match, game)
        if turn := resignation_turn(game, game is match.games[-1]):
            view = view._replace(resignation=PlacedTurn(game, len(game.moves), turn))
    elif isinstance(move, int) and move > end:
        moves = count_of(len(game.moves), "move")
        raise InputError(f"game {game.number} has only {moves}; --move last shows how it stops")
    else:
        view = _before_move(match, game, move if isinstance(move, int) else 1)
    return view._replace(state=with_beavers(view.state)) if shows_beavers(match) else view


def _known(state: GameState | None) -> GameState:
    if state is None:
        raise InputError("an error in this game leaves the position unknown; see `bganalyze check`")
    return state


def _before_move(match: Match, game: Game, move: int) -> PositionView:
    made = game.moves[move - 1]
    state = _known(made.state)
    line = f", line {made.line}" if made.line else ""
    return PositionView(
        state,
        match.players,
        f"Game {game.number}, move {move}{line}: {match.name(made.seat)} {made}",
        played=made.after if made.is_legal else None,
        stored=_stored_at(game, move - 1 - state.offer),
        made=made.action.value if isinstance(made.action, CubeAction) and made.is_legal else "",
        comments=game.comments_by_move().get(move, ()),
        steps=made.steps if made.after and made.is_legal else (),
    )


def _stored_at(game: Game, index: int) -> StoredAnalysis | None:
    written = game.moves[index].written if index in range(len(game.moves)) else None
    return written.analysis if isinstance(written, RollEntry | DoubleEntry) else None


def _after_the_last_move(match: Match, game: Game) -> PositionView:
    """Dice that were rolled but never played are still on the board."""
    moves = game.moves
    place = f"after move {len(moves)}" if moves else "before any move"
    result = "the record stops here"
    if game.winner is not None:
        result = f"{match.name(game.winner)} wins {count_of(game.points, 'point')}"
    caption = f"Game {game.number}, {place}: {result}"
    if moves and isinstance(moves[-1].written, RollEntry) and not moves[-1].after:
        return _before_move(match, game, len(moves))._replace(caption=caption)
    # The cube of the first move has any automatic doubles on it.
    start = game.start._replace(cube=moves[0].cube) if moves else game.start
    progress = follow(start, Cursor(game.written, game.index, match.players))
    is_known = progress.seen_by(LEFT) and (game.is_end_sure or not moves)
    state = _known(progress.state if is_known else None)
    stored = _stored_at(game, len(moves) - state.offer)
    return PositionView(state, match.players, caption, stored=stored)


def _saved(match: Match, game: Game, saved: SavedPosition) -> PositionView:
    """The one decision that a position file asks about."""
    if match.errors and match.errors[0].code is Code.IMPOSSIBLE_POSITION:
        raise InputError(f"{match.path}: {match.errors[0].message}")
    if saved.is_doubled or not game.moves:
        view = _after_the_last_move(match, game)._replace(caption="", stored=saved.analysis)
        view = view if game.moves else view._replace(state=view.state.turned_to(saved.seat))
    else:
        view, made = _before_move(match, game, 1), game.moves[0]
        is_stated = view.made or view.steps
        caption = f"The move in the file: {match.name(made.seat)} {made}" if is_stated else ""
        view = view._replace(caption=caption)
    return view._replace(comments=[*match.record.comments, *(c.text for c in saved.comments)])
