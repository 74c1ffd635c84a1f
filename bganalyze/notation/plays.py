"""Reads plays from text, with grammars/play.lark."""

from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedInput

from bganalyze.notation.grammar import load_grammar
from bganalyze.record import (
    BeaverEntry,
    DoubleEntry,
    NoPlay,
    PassEntry,
    RollEntry,
    TakeEntry,
    WrittenMove,
)
from bganalyze.rules.play import Step, Steps
from bganalyze.rules.position import BAR, OFF
from bganalyze.rules.spelling import write_dice, write_play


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


def describe_move(move: WrittenMove, play: Steps, is_unplayed: bool = False) -> str:
    """A move in a few words. `play` is a roll's steps, as the replay found them."""
    if isinstance(move, RollEntry):
        blank = "unrecorded play" if is_unplayed or move.no_play is NoPlay.HIDDEN else "no play"
        unmoved = "illegal play" if move.illegal_board else blank
        return f"{write_dice(move.dice)}: {write_play(play) or unmoved}"
    words = {
        DoubleEntry: "doubles",
        BeaverEntry: "beavers",
        TakeEntry: "takes",
        PassEntry: "passes",
    }
    return words.get(type(move), "(unreadable)")
