"""Reads and writes the analysis in an SGF node, as GNU Backgammon keeps it."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from statistics import linear_regression
from typing import NamedTuple

from bganalyze.equity.cube import cube_verdict, judge_answer, judge_double
from bganalyze.equity.match_table import EquityScale, equity_scale
from bganalyze.equity.pr import BLUNDER, ERROR
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, ply
from bganalyze.formats.replayed import DEEPEST_PLIES, RatedTurn
from bganalyze.formats.sgf.syntax import Node, letters_of, play_of
from bganalyze.rules.cube import LEFT
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import as_written
from bganalyze.rules.position import Position
from bganalyze.rules.score import Rules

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
_SAME_CHANCE = 0.0002
_LEAST_SPREAD = 0.05  # of the equities that a scale is worked out from


class Stakes:
    """The nodes of a game that are played with one cube, and so on one scale of equity.

    In a match, cube figures are winning chances by the user's own match equity table, which the
    file does not name. But a play's equity and the cube figure after it often come from the same
    evaluation, and two such pairs show the scale.
    """

    def __init__(self, length: int) -> None:
        self.length = length  # of the match that was analysed
        self.nodes: list[Node] = []

    def scale(self, state: GameState) -> EquityScale:
        ours = equity_scale(state._replace(rules=Rules(self.length)))
        if not self._own_scale:
            return ours
        win, lose = self._own_scale
        own = EquityScale(win, lose) if state.seat == LEFT else EquityScale(1 - lose, 1 - win)
        return ours if math.dist(own, ours) < _SAME_CHANCE else own

    @cached_property
    def _own_scale(self) -> EquityScale | None:
        """As the left player sees it."""
        pairs = sorted(filter(None, starmap(_equity_and_chance, pairwise(self.nodes))))
        if not pairs or pairs[-1][0] - pairs[0][0] < _LEAST_SPREAD:
            return None
        slope, even = linear_regression(*zip(*pairs, strict=True))
        fits = all(abs(even + slope * equity - chance) < _SAME_CHANCE for equity, chance in pairs)
        return EquityScale(even + slope, even - slope) if fits and slope > 0 else None


def _equity_and_chance(played: Node, following: Node) -> tuple[float, float] | None:
    """The left player's, between two turns, if both describe one evaluation with no double."""
    index, *plays = played.properties.get("A", [""])
    made = next((play for place, play in enumerate(plays) if str(place) == index), "")
    play = _PLAY.match(_opening_words(made))
    cube = _CUBE.fullmatch(_opening_words(following.value("DA")))
    if not play or not cube or play[3] != cube[1]:
        return None
    (*chances, equity), figures = _numbers(play[2]), _numbers(cube[2])
    no_double, double_take = figures[6], figures[13]
    is_same = math.dist(Chances(*chances).flipped(), figures[:5]) < _SAME_CHANCE
    if not is_same or double_take > no_double or equity <= -1:
        return None
    return (equity, 1 - no_double) if "W" in played.properties else (-equity, no_double)


class SgfAnalysis(NamedTuple):
    properties: Mapping[str, Sequence[str]]
    stakes: Stakes

    def cube(self, state: GameState) -> CubeEvaluation | None:
        return _cube(self.properties, self.stakes.scale(state) if self.stakes.length else None)

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        return _candidates(self.properties, state)

    def luck(self) -> float | None:
        text = self.properties.get("LU", [""])[0]
        return _numbers(text)[0] if re.fullmatch(_NUMBER, text) else None


def analysis_in(node: Node, stakes: Stakes) -> SgfAnalysis | None:
    is_analysed = node.properties.keys() & {"A", "DA", "LU"}
    return SgfAnalysis(node.properties, stakes) if is_analysed else None


def _numbers(text: str) -> list[float]:
    return [float(word) for word in text.replace(",", ".").split()]


def _opening_words(value: str) -> str:
    return " ".join(value[:_LONGEST].split())


def _cube(
    properties: Mapping[str, Sequence[str]], scale: EquityScale | None
) -> CubeEvaluation | None:
    """Seven numbers for no double, and seven for a take. The last of each is the cubeful one."""
    value = _opening_words(properties.get("DA", [""])[0])
    if found := _CUBE.fullmatch(value):
        numbers, depth = _numbers(found[2]), ply(int(found[1]) + 1)
    elif found := _CUBE_ROLLOUT.match(value):
        numbers, depth = _numbers(found[1] + found[2]), ROLLOUT
    else:
        return None
    no_double, double_take = numbers[6], numbers[13]
    if scale:
        no_double, double_take = map(scale.equity, (no_double, double_take))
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


def roll_properties(turn: RatedTurn) -> str:
    """`A` for the plays, `DA` for the decision not to double, `LU` for the luck, and marks."""
    written = ""
    if turn.cube:
        loss = judge_double(cube_verdict(turn.state, turn.cube), doubled=False)[0]
        written += _cube_property(turn, turn.cube) + _mark(loss, "DC", "BC")
    # GNU Backgammon cannot load the analysis of a dance.
    if turn.plays and turn.plays[0].after != turn.state.position:
        written += f"A[{turn.plays.index(turn.made) if turn.made else 0}]"
        for play in turn.plays:
            letters = letters_of(turn.steps_to(play.after), turn.state.seat)
            figures = _figures(*play.chances, turn.equity_of(play))
            written += f"[{letters} E ver 3 {figures} {_plies(play)}C 0 1 0.000000 1]"
        written += _mark(turn.made.loss if turn.made else 0.0, "DO", "BM")
    return written + ("" if turn.luck is None else f"LU[{_figures(turn.luck)}]")


def cube_properties(turn: RatedTurn, action: str) -> str:
    """A double and its answer both have the doubler's figures."""
    if not turn.cube:
        return ""
    verdict = cube_verdict(turn.state, turn.cube)
    loss, _ = judge_double(verdict, True) if action == "double" else judge_answer(verdict, action)
    return _cube_property(turn, turn.cube) + _mark(loss, "DO", "BM")


def _cube_property(turn: RatedTurn, cube: CubeEvaluation) -> str:
    values = [cube.no_double, cube.double_take]
    if length := turn.state.rules.length:
        values = list(map(Stakes(length).scale(turn.state).value, values))
    cubeless = *cube.chances, turn.cubeless_equity(cube.chances)
    figures = _figures(*cubeless, values[0], *cubeless, values[1])
    return f"DA[E ver 3 {_plies(cube)}C 1 0.000000 1 {figures}]"


def _figures(*numbers: float) -> str:
    """Far ahead in a match, a unit of equity is so few winning chances that it needs 8 places."""
    return " ".join(f"{number:.8f}" for number in numbers)


def _plies(value: Candidate | CubeEvaluation) -> int:
    return (value.plies or DEEPEST_PLIES) - 1


def _mark(loss: float, doubtful: str, bad: str) -> str:
    if loss >= BLUNDER:
        return f"{bad}[{2 if loss >= 2 * BLUNDER else 1}]"
    return f"{doubtful}[]" if loss >= ERROR else ""
