"""Decodes the analysis that GNU Backgammon leaves in an SGF node."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, ply
from bganalyze.formats.sgf.syntax import Node, play_of
from bganalyze.rules.game import GameState
from bganalyze.rules.play import as_written
from bganalyze.rules.position import Position

_NUMBER = r"-?\d{1,4}(?:[.,]\d+)?(?:e-\d+)?"
# In SGF, `E` starts an evaluation and `X` a rollout. Old files have `R` for a rollout, and four
# more numbers before the depth of a cube evaluation.
_PLAY = re.compile(rf"([a-z]*) E (?:ver \d+ )?((?:{_NUMBER} ){{6}})(\d)")
_CUBE = re.compile(rf"E (?:ver \d+ )?(?:(?:{_NUMBER} ){{4}})??(\d)C? .*?((?: {_NUMBER}){{14}})")
_PLAY_ROLLOUT = re.compile(rf"([a-z]*) [XR] .*?Score ({_NUMBER}) .*?Output ((?:{_NUMBER} ){{5}})")
_CUBE_ROLLOUT = re.compile(
    rf"[XR] .*?NoDouble Output ((?:{_NUMBER} ){{7}}).*?DoubleTake Output ((?:{_NUMBER} ){{7}})"
)
_LONGEST = 800  # the figures come first, and a rollout's settings after them


class SgfAnalysis(NamedTuple):
    properties: Mapping[str, Sequence[str]]

    def cube(self, state: GameState) -> CubeEvaluation | None:
        return _cube(self.properties, state)

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        return _candidates(self.properties, state)

    def luck(self) -> float | None:
        text = self.properties.get("LU", [""])[0]
        return _numbers(text)[0] if re.fullmatch(_NUMBER, text) else None


def analysis_in(node: Node) -> SgfAnalysis | None:
    return SgfAnalysis(node.properties) if node.properties.keys() & {"A", "DA", "LU"} else None


def _numbers(text: str) -> list[float]:
    return [float(word) for word in text.replace(",", ".").split()]


def _opening_words(value: str) -> str:
    return " ".join(value[:_LONGEST].split())


def _cube(properties: Mapping[str, Sequence[str]], state: GameState) -> CubeEvaluation | None:
    """Seven numbers for no double, and seven for a take. The last of each is the cubeful one."""
    value = _opening_words(properties.get("DA", [""])[0])
    if found := _CUBE.fullmatch(value):
        numbers, depth = _numbers(found[2]), ply(int(found[1]) + 1)
    elif found := _CUBE_ROLLOUT.match(value):
        numbers, depth = _numbers(found[1] + found[2]), ROLLOUT
    else:
        return None
    no_double, double_take = numbers[6], numbers[13]
    if not state.rules.is_money:
        no_double, double_take = map(equity_scale(state).equity, (no_double, double_take))
    return CubeEvaluation(no_double, double_take, depth, Chances(*numbers[:5]))


def _candidate(value: str, state: GameState) -> Candidate | None:
    if found := _PLAY.match(value):
        (*chances, equity), depth = _numbers(found[2]), ply(int(found[3]) + 1)
    elif found := _PLAY_ROLLOUT.match(value):
        (equity, *chances), depth = _numbers(f"{found[2]} {found[3]}"), ROLLOUT
    else:
        return None
    after = as_written(state.position, play_of(found[1], state.seat))
    return Candidate(after, equity, 0.0, depth, Chances(*chances)) if after else None


def _candidates(properties: Mapping[str, Sequence[str]], state: GameState) -> list[Candidate]:
    """The first value of `A` is the index of the play made. The candidates follow, best first."""
    values = map(_opening_words, properties.get("A", [])[1:])
    read = [_candidate(value, state) for value in values]
    if not read or not (best := read[0]):
        return []
    return [each._replace(loss=max(0.0, best.equity - each.equity)) for each in read if each]
