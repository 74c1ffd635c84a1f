"""Reads plays and other actions from text, with grammars/play.lark."""

import pkgutil
import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.errors import InvalidValueError
from bganalyze.record import (
    NoPlay,
)
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import Action, CubeAction, Play, Resign, Roll
from bganalyze.rules.plays import Step, Steps
from bganalyze.rules.position import BAR, OFF
from bganalyze.rules.score import Win
from bganalyze.words import excerpt


def load_grammar(name: str, **options: Any) -> Lark:
    source = pkgutil.get_data("bganalyze.grammars", f"{name}.lark") or b""
    return Lark(source.decode(), parser="lalr", **options)


class _Landing(NamedTuple):
    point: int
    hit: bool


class _Repeat(NamedTuple):
    times: int
    hit: bool


def _point(token: Token) -> int:
    return BAR if token.type == "BAR" else OFF if token.type == "OFF" else int(token)


class _PlayBuilder(Transformer[Token, Steps | NoPlay]):
    def landing(self, parts: list[Token]) -> _Landing:
        return _Landing(_point(parts[0]), hit=len(parts) > 1)

    def repeat(self, parts: list[Token]) -> _Repeat:
        return _Repeat(int(parts[0]), hit=len(parts) > 1)

    def route(self, parts: list[Token | _Landing | _Repeat]) -> Steps:
        repeat = parts[-1] if isinstance(parts[-1], _Repeat) else _Repeat(1, hit=False)
        stops = [_Landing(_point(cast(Token, parts[0])), hit=False)]
        stops += [part for part in parts if isinstance(part, _Landing)]
        if repeat.hit:
            stops[-1] = stops[-1]._replace(hit=True)
        steps = [Step(start.point, end.point, end.hit) for start, end in pairwise(stops)]
        # Some exporters write `0/0` for a die that could not be played.
        return tuple(step for step in steps if step[:2] != (OFF, OFF)) * repeat.times

    def play(self, routes: list[Steps]) -> Steps:
        return tuple(step for route in routes for step in route)

    def dance(self, _: list[Token]) -> NoPlay:
        return NoPlay.DANCE

    def hidden(self, _: list[Token]) -> NoPlay:
        return NoPlay.HIDDEN


@cache
def _parser() -> Lark:
    return load_grammar("play", start="play", transformer=_PlayBuilder())


@lru_cache(maxsize=1024)
def _read_whole(text: str) -> Steps | NoPlay:
    return cast(Steps | NoPlay, _parser().parse(text))


@lru_cache(maxsize=4096)
def _read_word(word: str) -> Steps | None:
    try:
        play = _parser().parse(word)
    except UnexpectedInput:
        return None
    return play if isinstance(play, tuple) else None


def read_play(text: str) -> Steps | NoPlay:
    """Read a play, or raise lark's `UnexpectedInput` at the character that is wrong."""
    # An archive holds only a few hundred different steps, so each is parsed once.
    play: Steps = ()
    for word in text.split():
        steps = _read_word(word)
        if steps is None:
            return _read_whole(text)
        play += steps
    return play


# Reads one action from the text that `str` gives for it.

_CUBE_WORDS = {action.value: action for action in CubeAction} | {
    "redouble": CubeAction.DOUBLE,
    "drop": CubeAction.PASS,
    "raccoon": CubeAction.BEAVER,
}
_RESIGNATIONS = {"resign": Win.SINGLE} | {f"resign {win.name.lower()}": win for win in Win}


def read_action(text: str, seat: Seat) -> Action:
    """`seat` is the player who acts."""
    words = " ".join(text.lower().split())
    if words in _CUBE_WORDS:
        return _CUBE_WORDS[words]
    if words in _RESIGNATIONS:
        return Resign(seat, _RESIGNATIONS[words])
    if dice := re.fullmatch(r"([0-9])-?([0-9])", words):
        return Roll((int(dice[1]), int(dice[2])))
    try:
        steps = read_play(words)
    except UnexpectedInput:
        steps = NoPlay.HIDDEN
    if steps is NoPlay.HIDDEN:
        raise InvalidValueError(
            f"{excerpt(text)} is not a roll such as 31, a play such as 8/5 6/5, or a cube action"
        )
    return Play(steps if isinstance(steps, tuple) else ())
