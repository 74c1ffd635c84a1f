"""Judges a double and its answer."""

from enum import StrEnum
from typing import NamedTuple

from bganalyze.equity.match_table import equity_scale, take_point
from bganalyze.equity.values import (
    DOUBLE_PASS,
    NEGLIGIBLE,
    Chances,
    CubeEvaluation,
    Depth,
    best_take,
)
from bganalyze.rules.cube import other
from bganalyze.rules.game import GameState
from bganalyze.rules.score import Win

_CLEAR_NO_DOUBLE = 0.2
_UNSEEN = 0.0005  # an equity that is printed as nothing
_HOPELESS = -0.9
_LEAST_CHANCE = 0.02  # nearer to a sure result than this, the engine's noise decides a take point


class CubeError(StrEnum):
    MISSED_DOUBLE = "missed-double"
    MISSED_CASH = "missed-cash"
    EARLY_DOUBLE = "early-double"
    TOO_GOOD = "too-good"
    WRONG_TAKE = "wrong-take"
    WRONG_PASS = "wrong-pass"
    MISSED_BEAVER = "missed-beaver"
    WRONG_BEAVER = "wrong-beaver"


class CubeVerdict(NamedTuple):
    """A cube decision with all that explains it. Equities are the doubler's."""

    no_double: float
    double_take: float
    double_pass: float
    answer: str  # take, pass or beaver
    taker: Chances
    take_point: float  # with no gammons and no recube
    depth: Depth
    live_take_point: float | None = None  # with this position's gammons and recubes
    standard_error: float | None = None  # of a rollout

    def after(self, answer: str) -> float:
        """The equity after a take, a pass or a beaver, whether or not that answer is right."""
        take = self.double_take / 2 if self.answer == "beaver" else self.double_take
        return {"take": take, "pass": self.double_pass, "beaver": 2 * take}[answer]

    def lead_of(self, action: str) -> float:
        """By how much a cube action beats the next best. What it loses is a negative lead."""
        if action in ("double", "no double"):
            return (self.doubled - self.no_double) * (1 if action == "double" else -1)
        others = {"take", "pass", self.answer} - {action}
        return min(map(self.after, others)) - self.after(action)

    @property
    def doubled(self) -> float:
        return min(self.double_take, self.double_pass)

    @property
    def is_double(self) -> bool:
        """Playing on must gain something to be too good."""
        return self.doubled >= self.no_double - (_UNSEEN if self.answer == "pass" else 0)

    @property
    def right_action(self) -> str:
        if self.is_double:
            return f"double, {self.answer}"
        return f"{'too good' if self.no_double > self.double_pass else 'no double'}, {self.answer}"


def cube_verdict(state: GameState, cube: CubeEvaluation) -> CubeVerdict:
    take = best_take(cube.double_take, state.rules.allows_beavers)
    answer = "pass" if take > DOUBLE_PASS else "beaver" if take < cube.double_take else "take"
    taker = cube.chances.flipped()
    return CubeVerdict(
        no_double=cube.no_double,
        double_take=take,
        double_pass=DOUBLE_PASS,
        answer=answer,
        taker=taker,
        take_point=take_point(state),
        depth=cube.depth,
        live_take_point=live_take_point(state, cube),
        standard_error=cube.standard_error,
    )


def live_take_point(state: GameState, cube: CubeEvaluation) -> float | None:
    """The winning chances that the taker needs here, counting gammons and recubes.

    The equity after a take is close to a straight line in the taker's winning chances. The line
    runs from a sure loss, with this position's share of gammons, through the engine's own figure.
    """
    win, gammon, backgammon, *_ = cube.chances
    if not _LEAST_CHANCE < win < 1 - _LEAST_CHANCE:
        return None
    taker = state._replace(seat=other(state.seat), cube=state.cube_if_taken)
    gammons_count = equity_scale(taker) != equity_scale(taker, Win.GAMMON * taker.cube.value)
    if not gammons_count and not taker.may_double:
        return take_point(state)
    shares = {Win.SINGLE: win - gammon, Win.GAMMON: gammon - backgammon, Win.BACKGAMMON: backgammon}
    doubled = state.cube_if_taken.value
    won = sum(share * equity_scale(state, doubled * size).win for size, share in shares.items())
    sure_win = equity_scale(state).equity(won / win)
    if sure_win <= max(cube.double_take, DOUBLE_PASS):
        return None
    return min(1.0, (1 - win) * (sure_win - DOUBLE_PASS) / (sure_win - cube.double_take))


def judge_double(cube: CubeVerdict, doubled: bool) -> tuple[float, CubeError | None]:
    """The opponent's actual answer never changes the doubler's loss."""
    if (
        lead := cube.lead_of("double" if doubled else "no double")
    ) >= 0 or doubled == cube.is_double:
        return 0.0, None
    if doubled:
        error = CubeError.TOO_GOOD if cube.no_double > DOUBLE_PASS else CubeError.EARLY_DOUBLE
    else:
        error = CubeError.MISSED_CASH if cube.answer == "pass" else CubeError.MISSED_DOUBLE
    return -lead, error


def no_double_counts(cube: CubeVerdict) -> bool:
    """Not doubling is a decision only where doubling was worth a thought."""
    gain = cube.lead_of("double")
    is_hopeless = max(cube.no_double, cube.double_take) < _HOPELESS
    return gain >= NEGLIGIBLE or (-_CLEAR_NO_DOUBLE <= gain <= -NEGLIGIBLE and not is_hopeless)


def judge_answer(cube: CubeVerdict, answer: str) -> tuple[float, CubeError | None]:
    if (lead := cube.lead_of(answer)) >= 0:
        return 0.0, None
    errors = {
        "pass": CubeError.WRONG_PASS,
        "take": CubeError.WRONG_TAKE if cube.answer == "pass" else CubeError.MISSED_BEAVER,
        "beaver": CubeError.WRONG_BEAVER,
    }
    return -lead, errors[answer]
