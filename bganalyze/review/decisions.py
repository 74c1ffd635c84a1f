"""Turns evaluations into decisions: what was done, what was right, and whether it counts."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from bganalyze.engines.evaluation import NEGLIGIBLE, Evaluation
from bganalyze.equity.match_table import equity_scale, take_point
from bganalyze.equity.pr import BLUNDER, ERROR
from bganalyze.equity.values import (
    DOUBLE_PASS,
    Candidate,
    Chances,
    CubeEvaluation,
    Depth,
    best_take,
)
from bganalyze.review.turns import Place, PlacedTurn
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import play_reaching
from bganalyze.rules.play import Steps
from bganalyze.rules.position import HOME, Position, rearmost
from bganalyze.rules.spelling import name_play

_CLEAR_NO_DOUBLE = 0.2
_HOPELESS = -0.9
_OPENING_MOVES = 6


class Kind(StrEnum):
    CHECKER = "checker"
    DOUBLE = "double"  # whether to double
    ANSWER = "answer"


class CubeError(StrEnum):
    MISSED_DOUBLE = "missed-double"
    MISSED_CASH = "missed-cash"
    EARLY_DOUBLE = "early-double"
    TOO_GOOD = "too-good"
    WRONG_TAKE = "wrong-take"
    WRONG_PASS = "wrong-pass"
    MISSED_BEAVER = "missed-beaver"
    WRONG_BEAVER = "wrong-beaver"


class Phase(StrEnum):
    OPENING = "opening"
    MIDDLE_GAME = "middle-game"
    LATE_CONTACT = "late-contact"  # one side has every checker home
    RACE = "race"
    BEAR_OFF = "bear-off"


class CubeVerdict(NamedTuple):
    """A cube decision with all that explains it. Equities are the doubler's."""

    no_double: float
    double_take: float
    double_pass: float
    answer: str  # take, pass or beaver
    taker: Chances
    take_point: float
    depth: Depth

    @property
    def plies(self) -> int:
        return self.depth.plies

    @property
    def doubled(self) -> float:
        return min(self.double_take, self.double_pass)

    @property
    def is_double(self) -> bool:
        return self.doubled > self.no_double

    @property
    def right_action(self) -> str:
        if self.is_double:
            return f"double, {self.answer}"
        return f"{'too good' if self.no_double > self.double_pass else 'no double'}, {self.answer}"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Decision:
    place: Place
    game: int
    line: int | None
    seat: Seat
    kind: Kind
    state: GameState  # for an answer, the doubler's
    loss: float
    counted: bool
    cube: CubeVerdict | None = None
    cube_action: str = ""
    cube_error: CubeError | None = None
    candidates: tuple[Candidate, ...] = ()
    played: Position | None = None

    def __repr__(self) -> str:
        return f"<Decision game {self.game}, move {self.move}: {self.made}, loss {self.loss:.3f}>"

    @property
    def move(self) -> int:
        return self.place.move

    @property
    def made(self) -> str:
        return self.name(self.played) if self.played else self.cube_action

    @property
    def best(self) -> str:
        if self.cube is None:
            return self.name(self.candidates[0].after) if self.candidates else self.made
        if self.kind is Kind.ANSWER:
            return self.cube.answer
        return "double" if self.cube.is_double else "no double"

    @property
    def best_play(self) -> Steps:
        """The steps of the best checker play. There are none in a cube decision."""
        position, dice = self.state.position, self.state.dice
        if not dice or not self.candidates:
            return ()
        return play_reaching(position, dice, self.candidates[0].after)

    def name(self, after: Position) -> str:
        position, dice = self.state.position, self.state.dice
        return name_play(position, dice, after) if dice else ""

    @property
    def cost(self) -> float:
        """The loss in match-winning chances, or in points for money."""
        return self.loss * equity_scale(self.state).per_equity

    @property
    def grade(self) -> str | None:
        return "blunder" if self.loss >= BLUNDER else "error" if self.loss >= ERROR else None

    @property
    def phase(self) -> Phase:
        position = self.state.position
        if not position.has_contact:
            return Phase.BEAR_OFF if rearmost(position.mover) <= HOME else Phase.RACE
        if min(map(rearmost, position)) <= HOME:
            return Phase.LATE_CONTACT
        return Phase.OPENING if self.move <= _OPENING_MOVES else Phase.MIDDLE_GAME


def least_mistake(min_loss: float | None) -> float:
    """The smallest loss that is listed as a mistake. A right decision never is."""
    return ERROR if min_loss is None else max(min_loss, sys.float_info.min)


def cube_verdict(state: GameState, cube: CubeEvaluation) -> CubeVerdict:
    take = best_take(cube.double_take, state.rules.allows_beavers)
    answer = "pass" if take > DOUBLE_PASS else "beaver" if take < cube.double_take else "take"
    taker = cube.chances.flipped()
    return CubeVerdict(
        cube.no_double, take, DOUBLE_PASS, answer, taker, take_point(state), cube.depth
    )


def judge_double(cube: CubeVerdict, doubled: bool) -> tuple[float, CubeError | None]:
    """The opponent's actual answer never changes the doubler's loss."""
    if doubled == cube.is_double:
        return 0.0, None
    if doubled:
        error = CubeError.TOO_GOOD if cube.no_double > DOUBLE_PASS else CubeError.EARLY_DOUBLE
    else:
        error = CubeError.MISSED_CASH if cube.answer == "pass" else CubeError.MISSED_DOUBLE
    return abs(cube.doubled - cube.no_double), error


def no_double_counts(cube: CubeVerdict) -> bool:
    """Not doubling is a decision only where doubling was worth a thought."""
    gain = cube.doubled - cube.no_double
    is_hopeless = max(cube.no_double, cube.double_take) < _HOPELESS
    return gain >= NEGLIGIBLE or (-_CLEAR_NO_DOUBLE <= gain <= -NEGLIGIBLE and not is_hopeless)


def judge_answer(
    cube: CubeVerdict, plain_take: float, answer: str
) -> tuple[float, CubeError | None]:
    equity = {"pass": DOUBLE_PASS, "take": plain_take, "beaver": 2 * plain_take}[answer]
    if equity <= cube.doubled:
        return 0.0, None
    errors = {
        "pass": CubeError.WRONG_PASS,
        "take": CubeError.WRONG_TAKE if cube.answer == "pass" else CubeError.MISSED_BEAVER,
        "beaver": CubeError.WRONG_BEAVER,
    }
    return equity - cube.doubled, errors[answer]


def decisions_of(placed: PlacedTurn, evaluation: Evaluation) -> Iterator[Decision]:
    game, index, turn = placed

    def decision_at(at: int) -> partial[Decision]:
        span, seat = game.moves[at].written.span, turn.state.seat
        return partial(
            Decision,
            place=Place(game.index, at + 1),
            game=game.number,
            line=span.line if span else None,
            seat=seat if at == index else other(seat),
            state=turn.state,
        )

    if evaluation.cube:
        cube = cube_verdict(turn.state, evaluation.cube)
        loss, error = judge_double(cube, turn.doubled)
        yield decision_at(index)(
            kind=Kind.DOUBLE,
            state=turn.state._replace(dice=None),
            loss=loss,
            counted=turn.doubled or no_double_counts(cube),
            cube=cube,
            cube_action="double" if turn.doubled else "no double",
            cube_error=error,
        )
        if turn.doubled and (written := game.answer_to(index)):
            answer = written.action.value
            loss, error = judge_answer(cube, evaluation.cube.double_take, answer)
            yield decision_at(index + 1)(
                kind=Kind.ANSWER,
                loss=loss,
                counted=max(abs(cube.double_take - DOUBLE_PASS), loss) >= NEGLIGIBLE,
                cube=cube,
                cube_action=answer,
                cube_error=error,
            )
    if play := evaluation.play:
        loss = next((c.loss for c in play.candidates if c.after == turn.played), 0.0)
        yield decision_at(index)(
            kind=Kind.CHECKER,
            loss=loss,
            counted=play.is_choice or loss >= NEGLIGIBLE,
            candidates=play.candidates,
            played=turn.played,
        )
