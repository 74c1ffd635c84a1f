"""`bganalyze score`."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from bganalyze.cli.console import finish, write_all
from bganalyze.cli.options import BatchOptions, TextOrJson, format_option, option
from bganalyze.render.files.match_json import json_stream, match_json, to_json
from bganalyze.render.terminal import Styler, styler_for
from bganalyze.render.text.scoresheet import score_line, scoresheet
from bganalyze.replay.match import Match


@dataclass
class ScoreCommand(BatchOptions):
    """Recompute the score, and show where the file says something else."""

    format: TextOrJson = format_option(TextOrJson.TEXT)
    games: bool | None = option(
        "--games/--no-games", "Show a row for each game (usual for one file)."
    )

    def run(self) -> None:
        in_full = len(self.batch.sources) == 1 if self.games is None else self.games
        style, is_json = styler_for(sys.stdout), self.format is TextOrJson.JSON
        present = partial(_present, is_json, in_full, style)
        verdicts: set[bool] = set()

        def pieces() -> Iterator[str]:
            for piece, is_valid in self.batch.by_match(present):
                yield "\n" + piece if verdicts and in_full and not is_json else piece
                verdicts.add(is_valid)

        write_all(json_stream(pieces()) if is_json else pieces())
        finish(False in verdicts)


def _present(is_json: bool, in_full: bool, style: Styler, match: Match) -> tuple[str, bool]:
    if is_json:
        return to_json(match_json(match)), match.valid
    return (scoresheet if in_full else score_line)(match, style), match.valid
