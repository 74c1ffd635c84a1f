"""`bganalyze show`."""

import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

import typer

from bganalyze.cli.console import warn, write
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import Destination, ReadingOptions, TextOrJson, format_option
from bganalyze.engine.evaluation import Level
from bganalyze.render.terminal import styler_for

_MOST_TRIALS = 100_000


def _change(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="What if")


def _question(name: str, help: str, **more: Any) -> Any:
    return typer.Option(name, help=help, rich_help_panel="Analysis", **more)


@dataclass(kw_only=True)
class Changes:
    dice: Annotated[str | None, _change("--dice", "64", "Another roll. 00 is before the roll.")] = (
        None
    )
    away: Annotated[
        str | None, _change("--away", "3,5", "The points needed, first by the player on roll.")
    ] = None
    post_crawford: Annotated[
        bool, _change("--post-crawford", None, "At 1-away, a game after the Crawford game.")
    ] = False
    money: Annotated[bool, _change("--money", None, "Play for money.")] = False
    cube: Annotated[int | None, _change("--cube", "N", "The cube's value.")] = None
    owner: Annotated[
        str | None, _change("--owner", "me|opponent|centre", "The cube's owner. me is on roll.")
    ] = None
    move_checker: Annotated[
        list[str] | None,
        _change("--move-checker", "13/8", "Move a checker of the player on roll. Repeatable."),
    ] = None
    move_opponent: Annotated[
        list[str] | None,
        _change("--move-opponent", "24/20", "The same for the opponent, in their numbering."),
    ] = None


def show(
    what: Annotated[
        str,
        typer.Argument(
            metavar="FILE | FILE:LINE | ID",
            help="A match or position file, a line of one, or any text with a position's ID in it.",
        ),
    ],
    reading: ReadingOptions,
    engine: EngineOptions,
    changes: Changes,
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
    analyze: Annotated[bool, _question("--analyze", "Rank the plays, or judge the cube.")] = False,
    why: Annotated[bool, _question("--why", "Give the reasons, and the next 21 rolls.")] = False,
    by_score: Annotated[
        bool, _question("--by-score", "Give the right action at every score of a 7-point match.")
    ] = False,
    play: Annotated[
        list[str] | None,
        _question("--play", "Value this play too. Repeatable.", metavar='"13/7 8/7"'),
    ] = None,
    trials: Annotated[
        int | None,
        _question("--trials", "Roll out so many games.", min=2, max=_MOST_TRIALS, metavar="N"),
    ] = None,
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
) -> None:
    """Draw a position from a match or an ID, change it, and ask the engine about it."""
    from bganalyze.app.show import find_position
    from bganalyze.app.study import Questions, answer, changed
    from bganalyze.render.files.match_json import as_json
    from bganalyze.render.text.show import position_json, position_text
    from bganalyze.review.variations import Variation

    if trials and engine.level not in (None, Level.ROLLOUT):
        raise typer.BadParameter("it goes with --level rollout", param_hint="--trials")
    engine.level = Level.ROLLOUT if trials else engine.level
    destination.protect(what)
    extension = destination.extension("svg", "png", "json", "txt")
    view = find_position(what, reading.reading, match, game, _moment(move))
    if view.warning:
        warn(view.warning)
    view = changed(view, Variation(**{k: v for k, v in asdict(changes).items() if v is not None}))
    questions, answers = Questions(play or (), why, by_score, trials), None
    if analyze or any(questions) or engine.level is Level.ROLLOUT:
        answers = answer(view, engine.method(), questions)
    if is_picture := extension in ("svg", "png"):
        from bganalyze.render.board import as_png, board_file

        best = answers.analysis.plays[:1] if answers else []
        text = board_file(
            view.state, view.players, view.steps or (best[0].action.steps if best else ())
        )
    elif (extension or format) == "json":
        text = as_json(position_json(view, answers))
    else:
        text = position_text(view, answers, destination.style)
    destination.send(as_png(text) if extension == "png" else text)
    if is_picture and answers:
        write(position_text(view, answers, styler_for(sys.stdout)))


def _moment(move: str | None) -> int | Literal["last"] | None:
    if move is None:
        return None
    if move.lower() == "last":
        return "last"
    with suppress(ValueError):
        if int(move) >= 1:
            return int(move)
    raise typer.BadParameter("give a number from 1 up, or `last`", param_hint="--move")
