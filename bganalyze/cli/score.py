"""`bganalyze score`."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import typer

from bganalyze.cli.console import finish, write_all
from bganalyze.cli.options import BatchOptions, TextOrJson, format_option
from bganalyze.render.files.match_json import json_stream, match_json, to_json
from bganalyze.render.terminal import Styler, styler_for
from bganalyze.render.text.scoresheet import score_line, scoresheet
from bganalyze.replay.match import Match


def score(
    inputs: BatchOptions,
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
    games: Annotated[
        bool | None,
        typer.Option("--games/--no-games", help="Show a row for each game (usual for one file)."),
    ] = None,
) -> None:
    """Recompute the score, and show where the file says something else."""
    in_full = len(inputs.batch.sources) == 1 if games is None else games
    present = partial(_present, format=format, in_full=in_full, style=styler_for(sys.stdout))
    verdicts: set[bool] = set()

    def pieces() -> Iterator[str]:
        for piece, is_valid in inputs.batch.by_match(present):
            yield "\n" + piece if verdicts and in_full and format is TextOrJson.TEXT else piece
            verdicts.add(is_valid)

    write_all(json_stream(pieces()) if format is TextOrJson.JSON else pieces())
    finish(False in verdicts)


def _present(match: Match, format: TextOrJson, in_full: bool, style: Styler) -> tuple[str, bool]:
    if format is TextOrJson.JSON:
        return to_json(match_json(match)), match.valid
    return (scoresheet if in_full else score_line)(match, style), match.valid
