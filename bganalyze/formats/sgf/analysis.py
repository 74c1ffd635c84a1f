"""Reads and writes the analysis in an SGF node, as GNU Backgammon keeps it."""

import math
import re
from functools import cached_property
from itertools import pairwise, starmap
from statistics import linear_regression
from typing import NamedTuple

from bganalyze.equity.match_table import EquityScale, equity_scale
from bganalyze.equity.pr import BLUNDER, ERROR
from bganalyze.equity.values import ROLLOUT, Candidate, Chances, CubeEvaluation, ply
from bganalyze.formats.replayed import DEEPEST_PLIES, RatedTurn
from bganalyze.formats.sgf.syntax import Node, letters_of, play_of
from bganalyze.rules.cube import LEFT
from bganalyze.rules.game import CubeAction, GameState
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

    def analysis_in(self, node: Node) -> "SgfAnalysis | None":
        return SgfAnalysis(node, self) if node.properties.keys() & {"A", "DA", "LU"} else None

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
    node: Node
    stakes: Stakes

    def cube(self, state: GameState) -> CubeEvaluation | None:
        """Seven numbers for no double, and seven for a take. The last of each is cubeful."""
        value = _opening_words(self.node.value("DA"))
        if found := _CUBE.fullmatch(value):
            numbers, depth = _numbers(found[2]), ply(int(found[1]) + 1)
        elif found := _CUBE_ROLLOUT.match(value):
            numbers, depth = _numbers(found[1] + found[2]), ROLLOUT
        else:
            return None
        no_double, double_take = numbers[6], numbers[13]
        if self.stakes.length:
            no_double, double_take = map(self.stakes.scale(state).equity, (no_double, double_take))
        return CubeEvaluation(no_double, double_take, depth, Chances(*numbers[:5]))

    def candidates(self, state: GameState, played: Position | None) -> list[Candidate]:
        """The first value of `A` is the index of the play made. The plays follow, best first."""
        values = self.node.properties.get("A", [])[1:]
        plays = [_candidate(_opening_words(value), state) for value in values]
        if not plays or not (best := plays[0]):
            return []
        return [play._replace(loss=max(0.0, best.equity - play.equity)) for play in plays if play]

    def luck(self) -> float | None:
        text = self.node.value("LU")
        return _numbers(text)[0] if re.fullmatch(_NUMBER, text) else None


def _numbers(text: str) -> list[float]:
    return [float(word) for word in text.replace(",", ".").split()]


def _opening_words(value: str) -> str:
    return " ".join(value[:_LONGEST].split())


def _candidate(value: str, state: GameState) -> Candidate | None:
    if found := _PLAY.match(value):
        (*chances, equity), depth = _numbers(found[2]), ply(int(found[3]) + 1)
    elif found := _PLAY_ROLLOUT.match(value):
        (equity, *chances), depth = _numbers(f"{found[2]} {found[3]}"), ROLLOUT
    else:
        return None
    after = as_written(state.position, play_of(found[1], state.seat))
    return Candidate(after, equity, 0.0, depth, Chances(*chances)) if after else None


def roll_properties(turn: RatedTurn) -> str:
    """`A` for the plays, `DA` for the decision not to double, `LU` for the luck, and marks."""
    written = cube_properties(turn, None)
    # GNU Backgammon cannot load the analysis of a dance.
    if turn.plays and turn.plays[0].after != turn.state.position:
        written += f"A[{turn.plays.index(turn.made) if turn.made else 0}]"
        for play in turn.plays:
            letters = letters_of(turn.steps_to(play.after), turn.state.seat)
            figures = _figures(*play.chances, turn.equity_of(play))
            written += f"[{letters} E ver 3 {figures} {_plies(play)}C 0 1 0.000000 1]"
        written += _mark(turn.made.loss if turn.made else 0.0, "DO", "BM")
    return written + ("" if turn.luck is None else f"LU[{_figures(turn.luck)}]")


def cube_properties(turn: RatedTurn, action: CubeAction | None) -> str:
    """A double and its answer both have the doubler's figures. None stands for no double."""
    if not (cube := turn.cube):
        return ""
    no_double, double_take = cube.no_double, cube.double_take
    if length := turn.state.rules.length:
        scale = Stakes(length).scale(turn.state)
        no_double, double_take = scale.value(no_double), scale.value(double_take)
    cubeless = *cube.chances, turn.cubeless_equity(cube.chances)
    figures = _figures(*cubeless, no_double, *cubeless, double_take)
    mark = _mark(turn.loss_of(action), *(("DO", "BM") if action else ("DC", "BC")))
    return f"DA[E ver 3 {_plies(cube)}C 1 0.000000 1 {figures}]{mark}"


def _figures(*numbers: float) -> str:
    """Far ahead in a match, a unit of equity is so few winning chances that it needs 8 places."""
    return " ".join(f"{number:.8f}" for number in numbers)


def _plies(value: Candidate | CubeEvaluation) -> int:
    return (value.depth.plies or DEEPEST_PLIES) - 1


def _mark(loss: float, doubtful: str, bad: str) -> str:
    if loss >= BLUNDER:
        return f"{bad}[{2 if loss >= 2 * BLUNDER else 1}]"
    return f"{doubtful}[]" if loss >= ERROR else ""
