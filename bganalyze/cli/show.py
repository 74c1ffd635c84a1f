"""`bganalyze show`."""

import sys
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Literal

import typer

from bganalyze.cli.console import warn, write
from bganalyze.cli.engine_options import ANALYSIS, EngineOptions
from bganalyze.cli.options import (
    Destination,
    ReadingOptions,
    TextOrJson,
    argument,
    flag,
    format_option,
    option,
)
from bganalyze.engine.evaluation import Level
from bganalyze.render.terminal import styler_for

_MOST_TRIALS = 100_000
_WHAT_IF = "What if"


@dataclass
class Changes:
    dice: str | None = option("--dice 64", "Another roll. 00 is before the roll.", _WHAT_IF)
    away: str | None = option(
        "--away 3,5", "The points needed, first by the player on roll.", _WHAT_IF
    )
    post_crawford: bool = flag(
        "--post-crawford", "At 1-away, a game after the Crawford game.", _WHAT_IF
    )
    money: bool = flag("--money", "Play for money.", _WHAT_IF)
    cube: int | None = option("--cube N", "The cube's value.", _WHAT_IF)
    owner: str | None = option(
        "--owner me|opponent|centre", "The cube's owner. me is on roll.", _WHAT_IF
    )
    move_checker: list[str] | None = option(
        "--move-checker 13/8", "Move a checker of the player on roll. Repeatable.", _WHAT_IF
    )
    move_opponent: list[str] | None = option(
        "--move-opponent 24/20", "The same for the opponent, in their numbering.", _WHAT_IF
    )


@dataclass
class ShowCommand(ReadingOptions, EngineOptions, Destination, Changes):
    """Draw a position from a match or an ID, change it, and ask the engine about it."""

    what: str = argument(
        "FILE | FILE:LINE | ID",
        "A match or position file, a line of one, or any text with a position's ID in it.",
    )
    game: int | None = option("--game N", "The game's number.", min=0)
    move: str | None = option(
        "--move N",
        "The move's number, counting both players' rolls and cube actions from 1. "
        "`last` is the position after the last move.",
    )
    match: int | None = option("--match N", "Which match or ID, if there are several.", min=1)
    analyze: bool = flag("--analyze", "Rank the plays, or judge the cube.", ANALYSIS)
    why: bool = flag("--why", "Give the reasons, and the next 21 rolls.", ANALYSIS)
    by_score: bool = flag(
        "--by-score", "Give the right action at every score of a 7-point match.", ANALYSIS
    )
    play: list[str] | None = option(
        '--play "13/7 8/7"', "Value this play too. Repeatable.", ANALYSIS
    )
    trials: int | None = option(
        "--trials N", "Roll out so many games.", ANALYSIS, min=2, max=_MOST_TRIALS
    )
    format: TextOrJson = format_option(TextOrJson.TEXT)

    def run(self) -> None:
        from bganalyze.app.show import find_position
        from bganalyze.render.files.analysis_json import position_json
        from bganalyze.render.files.match_json import as_json
        from bganalyze.render.text.show import position_text
        from bganalyze.review.study import study
        from bganalyze.review.variations import Variation

        if self.trials and self.level not in (None, Level.ROLLOUT):
            raise typer.BadParameter("it goes with --level rollout", param_hint="--trials")
        self.level = Level.ROLLOUT if self.trials else self.level
        self.protect(self.what)
        extension = self.extension("svg", "png", "json", "txt")
        view = find_position(self.what, self.reading, self.match, self.game, _moment(self.move))
        if view.warning:
            warn(view.warning)
        changes = {field.name: getattr(self, field.name) for field in fields(Changes)}
        view = view.changed(Variation(**{k: v for k, v in changes.items() if v is not None}))
        questions, analysis = (self.play or (), self.trials, self.why, self.by_score), None
        if self.analyze or any(questions) or self.level is Level.ROLLOUT:
            analysis = study(view, self.method(), *questions)
        if extension in ("svg", "png"):
            from bganalyze.render.pages.picture import as_png, board_file

            best = analysis.plays[0].action.steps if analysis and analysis.plays else ()
            picture = board_file(view.state, view.players, view.steps or best)
            self.send(as_png(picture) if extension == "png" else picture)
            write(position_text(view, analysis, styler_for(sys.stdout)) if analysis else "")
        elif (extension or self.format) == "json":
            self.send(as_json(position_json(view, analysis)))
        else:
            self.send(position_text(view, analysis, self.style))


def _moment(move: str | None) -> int | Literal["last"] | None:
    if move is None:
        return None
    if move.lower() == "last":
        return "last"
    with suppress(ValueError):
        if int(move) >= 1:
            return int(move)
    raise typer.BadParameter("give a number from 1 up, or `last`", param_hint="--move")
