"""Runs grammars/shorthand.lark, and turns what its rules match into words and notes."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.formats.notation import load_grammar
from bganalyze.formats.shorthand.notes import Landing, Landings
from bganalyze.rules.position import BAR, OFF

MASKS = "\ue000\ue001"  # they stand in for the left and the right player's name
_BAR_POINT = 7


class Word(NamedTuple):
    """`kind` is the name of its rule in the grammar."""

    kind: str
    start: int
    end: int
    tokens: tuple[Token, ...]
    spellings: tuple[Landings, ...] = ()  # of a play; `6/4x2` has several

    def token(self, kind: str) -> str:
        return next((str(token) for token in self.tokens if token.type == kind), "")


def numbers_in(text: str) -> list[int]:
    return [int(digits[:12]) for digits in re.findall("[0-9]+", text)]  # 12 is past every limit


def _tokens(parts: list[Any]) -> tuple[Token, ...]:
    return tuple(t for part in parts for t in (part if isinstance(part, tuple) else [part]))


def _spellings(tokens: tuple[Token, ...], is_route: bool) -> tuple[Landings, ...]:
    stops: list[Landing] = []
    times, hits_next = 1, False
    for token in tokens:
        if token.type in ("NUMBER", "BAR", "OFF"):
            point = int(token) if token.type == "NUMBER" else BAR if token.type == "BAR" else OFF
            stops.append(Landing(point, hits_next, stops[-1].point if stops else None))
        elif token.type == "BAR_POINT":
            stops, times = [Landing(_BAR_POINT)], 2
        elif token.type == "HIT":
            stops[-1] = stops[-1]._replace(hit=True)
        elif token.type in ("TIMES", "TIMES_OR_HIT", "POINT"):
            times = 2 if token.type == "POINT" else numbers_in(token)[0]
        hits_next = token.type == "HITS_ON"
    *before, last = landings = tuple(stops[is_route:])
    if all(token.type != "TIMES_OR_HIT" for token in tokens):
        return (landings * times,)
    hits_here = (*before, last._replace(hit=True), Landing(times))
    hits_there = (*(landings if is_route else ()), Landing(times, True, last.point))
    return (landings * times, hits_there, *([] if last.hit else [hits_here]))


def _word(kind: str) -> Any:
    def build(parts: list[Any]) -> Word:
        tokens = _tokens(parts)
        is_play = kind in ("route", "landing", "made")
        spellings = _spellings(tokens, kind == "route") if is_play else ()
        return Word(kind, tokens[0].start_pos or 0, tokens[-1].end_pos or 0, tokens, spellings)

    return staticmethod(build)


class _Builder(Transformer[Token, Any]):
    turns = tuple
    hop = stop = repeat = game_line = score_line = staticmethod(_tokens)
    player, roll, unknown, dance = map(_word, ("player", "roll", "unknown", "dance"))
    route, landing, made = map(_word, ("route", "landing", "made"))
    cube, resignation, result = map(_word, ("cube", "resignation", "result"))


@cache
def _parser() -> Lark:
    return load_grammar(
        "shorthand", start=["turns", "game_line", "score_line"], transformer=_Builder()
    )


@lru_cache(maxsize=4096)
def read_words(line: str) -> tuple[Word, ...] | int:
    """The words of a line of turns, or the index of the character that cannot be read."""
    try:
        words: Any = _parser().parse(line, start="turns")
    except UnexpectedInput as error:
        return error.pos_in_stream or 0
    return tuple(words)


def read_tokens(rule: str, line: str) -> tuple[Token, ...]:
    """The tokens of a game line or a score line. There are none if it is no such line."""
    try:
        tokens: Any = _parser().parse(line, start=rule)
    except UnexpectedInput:
        return ()
    return tuple(tokens)
