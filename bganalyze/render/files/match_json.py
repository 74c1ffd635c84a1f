"""JSON: a match, a stream of them, and tables. Its keys are public, so only add to them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeAlias

from bganalyze.replay.match import Game, Match
from bganalyze.reports.table import Table

JsonObject: TypeAlias = dict[str, Any]

SCHEMA = 1
_DIAGNOSTIC = ("code", "severity", "line", "column", "game", "move", "message")
_JSON_ROWS_AT_A_TIME = 1000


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
        "diagnostics": [{key: getattr(d, key) for key in _DIAGNOSTIC} for d in match.diagnostics],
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


def to_json(content: JsonObject) -> str:
    return json.dumps(content, allow_nan=False)


def json_stream(matches: Iterable[str]) -> Iterator[str]:
    """One JSON object, a match a line, written as the matches come."""
    yield f'{{"schema": {SCHEMA}, "matches": ['
    for index, match in enumerate(matches):
        yield f"{',' if index else ''}\n{match}"
    yield "\n]}\n"


def as_json(content: Mapping[str, Any]) -> str:
    return json.dumps({"schema": SCHEMA, **content}, allow_nan=False, check_circular=False) + "\n"


def json_pieces(content: Mapping[str, Any]) -> Iterator[str]:
    """Like `as_json`, with each table as a list of rows, and never all of a long one at once."""
    yield from _json_pieces({"schema": SCHEMA, **content})
    yield "\n"


def _json_pieces(value: object) -> Iterator[str]:
    if isinstance(value, Table):
        yield "["
        rows, separator = iter(value.rows), ""
        while some := value._replace(rows=list(islice(rows, _JSON_ROWS_AT_A_TIME))).records():
            yield separator + json.dumps(some, allow_nan=False, check_circular=False)[1:-1]
            separator = ", "
        yield "]"
    elif isinstance(value, dict):
        yield "{"
        for at, (key, each) in enumerate(value.items()):
            yield f"{', ' * bool(at)}{json.dumps(key)}: "
            yield from _json_pieces(each)
        yield "}"
    else:
        yield json.dumps(value, allow_nan=False)
