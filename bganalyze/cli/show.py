"""`bganalyze show`."""

import os
import re
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.app.sources import STDIN, source_at
from bganalyze.cli.console import warn, write
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import ReadingOptions, TextOrJson, format_option
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import EngineName, choose_method
from bganalyze.errors import InputError
from bganalyze.notation.plays import describe_move
from bganalyze.output.terminal import paint_for
from bganalyze.record import DoubleEntry, RollEntry
from bganalyze.replay.match import Match
from bganalyze.words import count_of

if TYPE_CHECKING:
    from bganalyze.output.position import PositionView


def show(
    what: Annotated[
        str, typer.Argument(metavar="FILE | ID", help="A match file, an XGID or a GNU ID.")
    ],
    reading: ReadingOptions,
    destination: Destination,
    game: Annotated[int | None, typer.Option(min=0, metavar="N", help="The game's number.")] = None,
    move: Annotated[
        int, typer.Option(min=1, metavar="N", help="Counts both players' rolls and cube actions.")
    ] = 1,
    match: Annotated[int, typer.Option(min=1, metavar="N", help="If the file holds several.")] = 1,
    analyze: Annotated[
        bool, typer.Option("--analyze", help="Rank the plays, or judge the cube.")
    ] = False,
    level: Annotated[Level, typer.Option(case_sensitive=False, help="How deep.")] = Level.STANDARD,
    engine: Annotated[
        EngineName | None, typer.Option(case_sensitive=False, help="Usually sage.")
    ] = None,
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
) -> None:
    """Draw the position before a move of a file, or the one that an ID describes."""
    from bganalyze.output.document import as_json
    from bganalyze.output.position import position_entry, position_text
    from bganalyze.review.study import study

    destination.protect(what)
    extension = destination.extension("svg", "json", "txt")
    if _is_id(what):
        shown = _from_id(what)
    else:
        shown = _from_match(_match_in(what, match, reading), game, move)
    method = choose_method(engine, level) if analyze else None
    opinion = method and study(shown.state, method, shown.played, shown.stored)
    if extension == "svg":
        from bganalyze.output.svg import board_file

        text = board_file(shown.state, shown.players)
    elif (extension or format) == "json":
        text = as_json(position_entry(shown, opinion))
    else:
        text = position_text(shown, opinion, destination.paint)
    destination.put([text])
    if extension == "svg" and opinion:
        write(position_text(shown, opinion, paint_for(sys.stdout)))


def _is_id(what: str) -> bool:
    """Anything that is not a file and has no extension, since an ID never holds a full stop."""
    return what != STDIN and not os.path.lexists(what) and not re.search(r"\.\w+$", what)


def _match_in(path: str, number: int, options: ReadingOptions) -> Match:
    matches = options.reading.matches(source_at(path))
    if number > len(matches):
        raise InputError(f"{path} holds only {count_of(len(matches), 'match', 'matches')}")
    return matches[number - 1]


def _from_id(text: str) -> "PositionView":
    from bganalyze.notation.ids import read_id
    from bganalyze.output.position import PositionView

    try:
        return PositionView(read_id(text), ("Player 1", "Player 2"))
    except InputError as error:
        raise InputError(f"this is neither a file nor a valid ID: {error}") from None


def _from_match(match: Match, number: int | None, move: int) -> "PositionView":
    from bganalyze.output.position import PositionView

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
    if not game.verified:
        warn(f"game {game.number} has an error, so this position may not be the true one")
    line = f", line {made.written.span.line}" if made.written.span else ""
    done = f"{match.name(made.written.seat)} {describe_move(made.written, made.steps)}"
    caption = f"Game {game.number}, move {move}{line}: {done}"
    decided = game.moves[move - 1 - state.offer].written
    stored = decided.analysis if isinstance(decided, RollEntry | DoubleEntry) else None
    return PositionView(
        state, match.players, caption, made.after if made.is_legal else None, stored
    )
