"""The JSON of a match, and of a stream of them. Its keys are public: only add to them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from bganalyze.diagnostics import Diagnostic
from bganalyze.replay.match import Game, Match

JsonObject: TypeAlias = dict[str, Any]

SCHEMA = 1


def match_json(match: Match) -> JsonObject:
    is_readable = match.is_readable
    return {
        "path": match.path,
        "valid": match.valid,
        "players": match.players if is_readable else None,
        "length": match.length if is_readable else None,
        "score": match.score if is_readable else None,
        "winner": match.winner,
        "games": [_game(game) for game in match.games],
        "diagnostics": [_diagnostic(found) for found in match.diagnostics],
    }


def _game(game: Game) -> JsonObject:
    return {
        "number": game.number,
        "winner": game.winner,
        "points": game.points,
        "cube": game.cube,
        "multiplier": game.outcome.win,
        "ending": game.ending,
        "forfeit": game.is_forfeit,
        "crawford": game.crawford,
        "score": game.end_score,
        "verified": game.verified,
    }


def _diagnostic(found: Diagnostic) -> JsonObject:
    return {
        "code": found.code,
        "severity": found.severity,
        "line": found.line,
        "column": found.column,
        "game": found.game,
        "move": found.move,
        "message": found.message,
    }


def to_json(content: JsonObject) -> str:
    return json.dumps(content, allow_nan=False)


def json_stream(matches: Iterable[str]) -> Iterator[str]:
    """One JSON object, a match a line, written as the matches come."""
    yield f'{{"schema": {SCHEMA}, "matches": ['
    for index, match in enumerate(matches):
        yield f"{',' if index else ''}\n{match}"
    yield "\n]}\n"
