"""Reads plays and other actions from text, with grammars/play.lark."""

import pkgutil
import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.errors import InvalidValueError
from bganalyze.record import NoPlay
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import Action, CubeAction, Play, Resign, Roll
from bganalyze.rules.plays import Step, Steps
from bganalyze.rules.position import BAR, OFF
from bganalyze.rules.score import Win
from bganalyze.words import excerpt


def load_grammar(name: str, **options: Any) -> Lark:
    source = pkgutil.get_data("bganalyze.grammars", f"{name}.lark") or b""
    return Lark(source.decode(), parser="lalr", **options)


def _point(token: Token) -> int:
    return BAR if token.type == "BAR" else OFF if token.type == "OFF" else int(token)


class _PlayBuilder(Transformer[Token, Steps | NoPlay]):
    def route(self, tokens: list[Token]) -> Steps:
        steps, point, times = list[Step](), _point(tokens[0]), 1
        for token in tokens[1:]:
            if token.type == "HIT":
                steps[-1] = steps[-1]._replace(hit=True)
            elif token.type == "COUNT":
                times = int(token)
            else:
                steps.append(Step(point, _point(token)))
                point = steps[-1].target
        # Some exporters write `0/0` for a die that could not be played.
        return tuple(step for step in steps if step[:2] != (OFF, OFF)) * times

    def play(self, routes: list[Steps]) -> Steps:
        return tuple(step for route in routes for step in route)

    def dance(self, _: list[Token]) -> NoPlay:
        return NoPlay.DANCE

    def hidden(self, _: list[Token]) -> NoPlay:
        return NoPlay.HIDDEN


@cache
def _parser() -> Lark:
    return load_grammar("play", start="play", transformer=_PlayBuilder())


@lru_cache(maxsize=4096)
def _parse(text: str) -> Steps | NoPlay:
    return cast(Steps | NoPlay, _parser().parse(text))


def read_play(text: str) -> Steps | NoPlay:
    """Read a play, or raise lark's `UnexpectedInput` at the character that is wrong."""
    # An archive holds only a few hundred different steps, so each is parsed once.
    if all("/" in word for word in text.split()):
        with suppress(UnexpectedInput):
            return tuple(step for word in text.split() for step in cast(Steps, _parse(word)))
    return _parse(text)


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
