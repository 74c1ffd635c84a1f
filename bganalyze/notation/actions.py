"""Reads one action from the text that `str` gives for it."""

import re

from lark import UnexpectedInput

from bganalyze.errors import InvalidValueError
from bganalyze.notation.plays import read_play
from bganalyze.record import NoPlay
from bganalyze.rules.actions import Action, CubeAction, Play, Resign, Roll
from bganalyze.rules.cube import Seat
from bganalyze.rules.score import Win
from bganalyze.words import excerpt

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
