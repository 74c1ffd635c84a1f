"""Runs grammars/mat.lark, and turns what its rules match into values."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.formats.mat.snowie import declared_roll
from bganalyze.notation.grammar import load_grammar
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    Entry,
    PassEntry,
    ResignationEntry,
    ResultEntry,
    TakeEntry,
)
from bganalyze.rules.cube import LEFT, RIGHT, Cube
from bganalyze.rules.score import Score, Win

# Given `seat` and `span`, makes the entry that a cell's text stands for.
EntryMaker: TypeAlias = Callable[..., Entry | None]


_SIZES = {win.name.lower(): win for win in Win} | {"normal": Win.SINGLE}
_SCORE = re.compile(r":[ \t]*([0-9]{1,9})(?!\S)")


class MatchText(NamedTuple):
    length_line: Token | None
    heading: list[Token]
    games: list[list[Token]]


class GameLine(NamedTuple):
    number: int
    crawford: bool | None


class ScoreLine(NamedTuple):
    players: tuple[str, str]
    ratings: tuple[str, str]
    score: Score
    crawford: bool | None


class Tag(NamedTuple):
    name: str
    value: str


class SetPosition(NamedTuple):
    board: str
    cube: Cube


def _number(parts: list[Token]) -> int | None:
    return int(parts[0]) if parts else None


def _crawford(markers: list[Any]) -> bool | None:
    return next(("post" not in marker.lower() for marker in markers if marker), None)


class _Builder(Transformer[Token, Any]):
    def transcript(self, parts: list[Any]) -> list[MatchText]:
        matches = [part for part in parts if isinstance(part, MatchText)]
        heading, *games = parts[: len(parts) - len(matches)]
        return [MatchText(None, heading, games[0] if games else []), *matches]

    def match(self, parts: list[Any]) -> MatchText:
        length_line, heading, *games = parts
        return MatchText(length_line, heading, games[0] if games else [])

    heading = games = list

    def game(self, parts: list[Token | list[Token]]) -> list[Token]:
        return [token for part in parts for token in (part if isinstance(part, list) else [part])]

    unnumbered_game = game

    def unannounced_game(self, parts: list[Any]) -> list[Token]:
        parts[0].type = parts[0].type.removeprefix("FIRST_")
        return self.game(parts)

    def body(self, parts: list[Any]) -> list[Token]:
        tokens: list[Token] = parts[0] if len(parts) > 1 else []
        tokens.append(parts[-1])
        return tokens

    def double(self, parts: list[Token]) -> EntryMaker:
        return partial(DoubleEntry, value=_number(parts))

    def beaver(self, parts: list[Token]) -> EntryMaker:
        return partial(BeaverEntry, value=_number(parts))

    def take(self, _: list[Token]) -> EntryMaker:
        return TakeEntry

    def drop(self, _: list[Token]) -> EntryMaker:
        return PassEntry

    def result(self, parts: list[Token]) -> EntryMaker:
        return partial(ResultEntry, points=int(parts[0]), ends_match=len(parts) > 1)

    def losses(self, parts: list[Token]) -> EntryMaker:
        return partial(ResignationEntry, points=int(parts[0]), ends_match=len(parts) > 1)

    def resignation(self, parts: list[Token]) -> EntryMaker:
        verb, size, *_ = [part.lower() for part in parts] + [""]
        make = partial(
            ResignationEntry,
            points=int(size) if size.isdecimal() else None,
            win=_SIZES.get(size),
            ends_match=size == "match",
        )
        # OpenGammon puts `Resigned` in the winner's column.
        return (lambda seat, span: make(None, span)) if verb == "resigned" else make

    def no_roll(self, _: list[Token]) -> EntryMaker:
        return lambda seat, span: None

    def snowie_record(self, parts: list[Token]) -> EntryMaker:
        dice, *fields = parts
        return partial(declared_roll, (int(dice[0]), int(dice[1])), [f[:-1] for f in fields])

    def length_line(self, parts: list[Token]) -> int:
        return _number(parts) or 0

    def game_line(self, parts: list[Token]) -> GameLine:
        return GameLine(int(parts[0]), _crawford(parts[1:]))

    def score_line(self, parts: list[Token | None]) -> ScoreLine:
        left, left_rating, left_score, marker, right, right_rating, right_score, *markers = (
            str(part or "").strip() for part in parts
        )
        return ScoreLine(
            players=(left, right),
            ratings=(left_rating.lstrip(", \t"), right_rating.lstrip(", \t")),
            score=(int(left_score), int(right_score)),
            crawford=_crawford([marker, *markers]),
        )

    marker_line = staticmethod(_crawford)

    def setting(self, parts: list[Token]) -> Tag:
        return Tag(parts[0].strip(), parts[1].strip())

    def set_position(self, parts: list[Token]) -> SetPosition:
        exponent = _number(parts[1:]) or 0
        owner = None if exponent == 0 else LEFT if exponent < 0 else RIGHT
        return SetPosition(str(parts[0]), Cube(2 ** abs(exponent), owner))


@cache
def _parser() -> Lark:
    lines = ["length_line", "game_line", "score_line", "marker_line", "comment"]
    return load_grammar("mat", start=["transcript", "cell", *lines], transformer=_Builder())


def read_tag(token: Token) -> Tag:
    name, _, value = token.replace("“", '"', 1).partition('"')
    return Tag(name.lstrip(";[ \t").rstrip(), value[:-1].rstrip()[:-1])


def split_transcript(text: str) -> list[MatchText]:
    """Level 1. The first item is whatever comes before the first length line."""
    matches: Any = _parser().parse(text, start="transcript")
    return list(matches)


def read_score_line(text: str) -> object:
    """The lines of one match differ only in their scores, so the rest is parsed just once."""
    pieces = _SCORE.split(text)
    if len(pieces) != 5:
        return read_strictly("score_line", text)
    line = read_strictly("score_line", " : 0 ".join(map(str.strip, pieces[::2])).strip())
    score = int(pieces[1]), int(pieces[3])
    return line._replace(score=score) if isinstance(line, ScoreLine) else None


@lru_cache(maxsize=4096)
def read_strictly(rule: str, text: str) -> object:
    """Level 2: the value of a line or cell under one rule, or None if it does not fit."""
    try:
        return _parser().parse(text, start=rule)
    except UnexpectedInput:
        return None
