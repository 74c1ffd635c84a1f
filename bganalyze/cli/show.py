"""`bganalyze show`."""

import sys
from contextlib import suppress
from typing import Annotated, Literal

import typer

from bganalyze.cli.console import warn, write
from bganalyze.cli.destination import Destination
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import ReadingOptions, TextOrJson, format_option
from bganalyze.engine.evaluation import Level
from bganalyze.render.text.terminal import styler_for


def show(
    what: Annotated[
        str,
        typer.Argument(
            metavar="FILE | ID",
            help="A match or position file, or any text with an XGID or a GNU ID in it.",
        ),
    ],
    reading: ReadingOptions,
    engine: EngineOptions,
    destination: Destination,
    game: Annotated[int | None, typer.Option(min=0, metavar="N", help="The game's number.")] = None,
    move: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="The move's number, counting both players' rolls and cube actions from 1. "
            "`last` is the position after the last move.",
        ),
    ] = None,
    match: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Which match or ID, if there are several."),
    ] = None,
    analyze: Annotated[
        bool, typer.Option("--analyze", help="Rank the plays, or judge the cube.")
    ] = False,
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
) -> None:
    """Draw the position before a move of a match, or the one in an ID or a position file."""
    from bganalyze.app.show import find_position
    from bganalyze.app.study import analyze_position
    from bganalyze.render.files.document import as_json
    from bganalyze.render.text.show import position_json, position_text

    destination.protect(what)
    extension = destination.extension("svg", "json", "txt")
    view = find_position(what, reading.reading, match, game, _moment(move))
    if view.warning:
        warn(view.warning)
    analysis = None
    if analyze or engine.level is Level.ROLLOUT:
        analysis = analyze_position(view, engine.method())
    if extension == "svg":
        from bganalyze.render.board import board_file

        best = analysis.plays[0].action.steps if analysis and analysis.plays else ()
        text = board_file(view.state, view.players, view.steps or best)
    elif (extension or format) == "json":
        text = as_json(position_json(view, analysis))
    else:
        text = position_text(view, analysis, destination.style)
    destination.put([text])
    if extension == "svg" and analysis:
        write(position_text(view, analysis, styler_for(sys.stdout)))


def _moment(move: str | None) -> int | Literal["last"] | None:
    if move is None:
        return None
    if move.lower() == "last":
        return "last"
    with suppress(ValueError):
        if int(move) >= 1:
            return int(move)
    raise typer.BadParameter("give a number from 1 up, or `last`", param_hint="--move")
