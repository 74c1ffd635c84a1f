"""A network gives the chances of the six outcomes, and the equity of not doubling at any stakes.

docs/training.md has the formula, and says how the weights were made.
"""

from functools import cache
from math import comb, exp
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.engine.boards import SIDE, Boards, Figures, distinct
from bganalyze.engine.compiling import compiled
from bganalyze.engine.inputs import ONE, Activations, encode
from bganalyze.engine.layers import features_of, pack_layers
from bganalyze.engine.stakes import Ladder
from bganalyze.equity.values import Chances
from bganalyze.rules.position import BAR, CHECKERS, HOME, OFF

WEIGHTS = Path(__file__).with_name("weights")
OUTCOMES = 6  # win a backgammon, a gammon or a single game; lose a single game, a gammon, ...
# Training keeps every chance above zero. An outcome with less than this is taken as impossible.
_NO_CHANCE = np.array([1e-3, 1e-3, 2e-4, 2e-4, 1e-3, 1e-3])
_SPARE_STEPS = 8  # two doublets


class Values(NamedTuple):
    """A row for each board, seen by its player on roll."""

    no_double: Figures  # a column for each cube of the ladder
    chances: Figures  # cubeless, of the six outcomes


class Head(NamedTuple):
    """A network's last weights at one player's stakes."""

    of_features: NDArray[np.float32]  # a row for each outcome, and then one for each cube
    biases: NDArray[np.float32]  # of the outcomes
    of_chances: Figures  # a row for each cube
    payoffs: Figures


class Network:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self._weights = {name: file[name].astype(np.float64) for name in file}
        blocks = range(sum(name.startswith("outer") for name in self._weights))
        names = "first", *(f"{part}.{n}" for n in blocks for part in ("inner", "outer")), "last"
        self._layers = pack_layers([self._layer(name) for name in names])

    def _layer(self, name: str) -> tuple[Figures, Figures]:
        weight = self._weights[f"{name}.weight"]
        return weight, self._weights.get(f"{name}.bias", np.zeros(len(weight)))

    def heads(self, ladder: Ladder, cubes: int | None = None) -> list[Head]:
        """By seat, for all of the ladder's cubes or the first few."""
        found = ladder.inputs[:, :cubes]
        for name in ("stakes.0", "stakes.2", "stakes.4"):
            weight, bias = self._layer(name)
            found = np.einsum("sci,oi->sco", found, weight) + bias
            found = found if name == "stakes.4" else np.maximum(found, 0)
        found[:, ladder.is_at_limit[:cubes]] = 0  # the chances alone then give the equity
        outcomes, biases = (part[:OUTCOMES] for part in self._layer("outcomes"))
        padding = (0, 0), (0, self._layers.widths[-1] - outcomes.shape[1])
        return [
            Head(
                np.pad(np.vstack([outcomes, own[:, :-OUTCOMES] / 8]) / ONE, padding).astype("f"),
                biases.astype("f"),
                payoffs + own[:, -OUTCOMES:],
                payoffs,
            )
            for own, payoffs in zip(found, ladder.payoffs[:, :cubes], strict=True)
        ]

    def values(self, boards: Boards, head: Head) -> Values:
        firsts, places = distinct(boards)
        boards = boards.take(firsts, axis=0)
        features = features_of(encode(boards), self._layers)
        found = _values(boards, features, winning_chances(boards), *head)
        return Values(*(each.take(places, axis=0) for each in found))


def as_chances(outcomes: Figures) -> list[Chances]:
    wins, losses = outcomes[:, :3].cumsum(axis=1), outcomes[:, :3:-1].cumsum(axis=1)
    return list(map(Chances._make, np.hstack([wins[:, ::-1], losses[:, ::-1]]).clip(0, 1).tolist()))


@cache
def network(size: str) -> Network:
    return Network(WEIGHTS / f"{size}.npz")


@compiled
def _values(
    boards: Boards,
    features: Activations,
    known_wins: Figures,
    of_features: NDArray[np.float32],
    biases: NDArray[np.float32],
    of_chances: Figures,
    payoffs: Figures,
) -> tuple[Figures, Figures]:
    no_double = np.empty((len(boards), len(payoffs)))
    chances = np.zeros((len(boards), OUTCOMES))
    floats, sums = np.empty(features.shape[1], np.float32), np.empty(len(of_features), np.float32)
    for row in range(len(boards)):
        for feature in range(len(floats)):
            floats[feature] = features[row, feature]
        for output in range(len(sums)):
            total = np.float32(0)
            for feature in range(len(floats)):
                total += floats[feature] * of_features[output, feature]
            sums[output] = total
        best, worst = _possible_outcomes(boards, row)
        whole = 0.0
        for outcome in range(best, worst + 1):
            chances[row, outcome] = exp(sums[outcome] + biases[outcome])
            whole += chances[row, outcome]
        for outcome in range(best, worst + 1):
            chances[row, outcome] /= whole
        if known_wins[row] != NOT_HOME:
            _set_wins(chances[row], known_wins[row])
        while chances[row, best] < _NO_CHANCE[best]:
            chances[row, best + 1] += chances[row, best]
            chances[row, best], best = 0.0, best + 1
        while chances[row, worst] < _NO_CHANCE[worst]:
            chances[row, worst - 1] += chances[row, worst]
            chances[row, worst], worst = 0.0, worst - 1
        for cube in range(len(payoffs)):
            equity = float(sums[OUTCOMES + cube])
            for outcome in range(OUTCOMES):
                equity += chances[row, outcome] * of_chances[cube, outcome]
            # No use of the cube can do better than the best outcome, or worse than the worst.
            no_double[row, cube] = max(min(equity, payoffs[cube, best]), payoffs[cube, worst])
    return no_double, chances


@compiled
def _set_wins(chances: Figures, wins: float) -> None:
    """Of a bear-off, where there are no backgammons. The gammons stay as far as they can."""
    chances[1], chances[4] = min(chances[1], wins), min(chances[4], 1 - wins)
    chances[2], chances[3] = wins - chances[1], 1 - wins - chances[4]


@compiled
def _possible_outcomes(boards: Boards, row: int) -> tuple[int, int]:
    """The best and the worst outcome that the player on roll can still come to."""
    rear = their_rear = crossovers = their_crossovers = 0
    for point in range(1, SIDE):
        own, theirs = boards[row, point], boards[row, SIDE + point]
        rear, their_rear = point if own else rear, point if theirs else their_rear
        crossovers += own * ((point - 1) // HOME)
        their_crossovers += theirs * ((point - 1) // HOME)
    has_contact = rear + their_rear > BAR
    off, their_off = boards[row, OFF], boards[row, SIDE + OFF]
    win = 3 if has_contact or their_rear >= BAR - HOME else 2
    loss = 3 if has_contact or rear >= BAR - HOME else 2
    # In a race, a player who needs more than twice the opponent's steps has no gammon to speak of.
    steps, their_steps = crossovers + CHECKERS - off, their_crossovers + CHECKERS - their_off
    if their_off or (not has_contact and steps > 2 * their_crossovers + _SPARE_STEPS):
        win = 1
    if off or (not has_contact and their_steps > 2 * crossovers + _SPARE_STEPS):
        loss = 1
    return 3 - win if their_rear else 2 + loss, 2 + loss if rear else 3 - win


# The chance of winning once both sides are home, which a table gives far better than a network.
# Each side's rolls are counted as if the other were not there. That is all but exact.


BEAROFFS = WEIGHTS / "bearoffs.npz"
CERTAIN = 2**16 - 1
NOT_HOME = -1
_WAYS = np.array([[comb(n, k) for k in range(HOME + 1)] for n in range(CHECKERS + HOME)])


@cache
def _table() -> NDArray[np.uint16]:
    with np.load(BEAROFFS) as file:
        return np.asarray(file["within"])


def winning_chances(boards: Boards) -> Figures:
    """Of the player on roll, or NOT_HOME."""
    return _winning_chances(boards, _table())


@compiled
def _winning_chances(boards: Boards, within: NDArray[np.uint16]) -> Figures:
    wins = np.empty(len(boards))
    for row in range(len(boards)):
        own, theirs = place_of(boards, row, np.int64(0)), place_of(boards, row, np.int64(SIDE))
        if own <= 0 or theirs <= 0:  # a finished game needs no table
            wins[row] = NOT_HOME
            continue
        total = 0.0
        for rolls in range(1, within.shape[1]):
            needs_them = float(within[own, rolls]) - within[own, rolls - 1]
            total += needs_them * (CERTAIN - within[theirs, rolls - 1])
        wins[row] = total / CERTAIN**2
    return wins


@compiled
def place_of(boards: Boards, row: int, side: int | np.int64) -> int:
    """The row of the table for the side that starts at this column, or NOT_HOME."""
    place = checkers = 0
    for point in range(1, HOME + 1):
        checkers += boards[row, side + point]
        place += _WAYS[checkers + point - 1, point]
    return place if checkers + boards[row, side] == CHECKERS else NOT_HOME
