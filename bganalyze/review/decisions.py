"""Turns evaluations into decisions: what was done, what was right, and whether it counts."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from bganalyze.engine.evaluation import Evaluation, Resignation
from bganalyze.engine.method import EngineName
from bganalyze.equity.cube import (
    CubeError,
    CubeVerdict,
    cube_verdict,
    judge_answer,
    judge_double,
    no_double_counts,
)
from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.pr import BLUNDER, ERROR
from bganalyze.equity.values import (
    DOUBLE_PASS,
    NEGLIGIBLE,
    Candidate,
    Depth,
)
from bganalyze.review.turns import Place, PlacedTurn
from bganalyze.rules.cube import Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Steps, name_play, play_reaching
from bganalyze.rules.position import HOME, Position, rearmost
from bganalyze.rules.score import Win

_OPENING_MOVES = 6
_SIZES = {Win.SINGLE: "a single game", Win.GAMMON: "a gammon", Win.BACKGAMMON: "a backgammon"}


class Kind(StrEnum):
    CHECKER = "checker"
    DOUBLE = "double"  # whether to double
    ANSWER = "answer"
    RESIGNATION = "resignation"  # only a wrong one is listed, and it is no part of PR


class Phase(StrEnum):
    OPENING = "opening"
    MIDDLE_GAME = "middle-game"
    LATE_CONTACT = "late-contact"  # one side has every checker home
    RACE = "race"
    BEAR_OFF = "bear-off"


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
    answer: str = ""  # that a double got
    cube_error: CubeError | None = None
    candidates: tuple[Candidate, ...] = ()
    played: Position | None = None
    resignation: Resignation | None = None
    playing_on: Candidate | None = None  # what the player who resigned gave up
    engine: str = ""  # the engine that rated it, or "stored"

    def __repr__(self) -> str:
        return f"<Decision game {self.game}, move {self.move}: {self.made}, loss {self.loss:.3f}>"

    @property
    def move(self) -> int:
        return self.place.move

    @property
    def made(self) -> str:
        if self.resignation:
            return f"resign {_SIZES[self.resignation.win]}"
        return self.name(self.played) if self.played else self.cube_action

    @property
    def best(self) -> str:
        if self.resignation:
            return "play on"
        if self.cube is None:
            return self.name(self.candidates[0].after) if self.candidates else self.made
        if self.kind is Kind.ANSWER:
            return self.cube.answer
        return "double" if self.cube.is_double else "no double"

    @property
    def depth(self) -> Depth | None:
        """How hard the choice that was made was looked at. None for a play that was not."""
        made = next((each for each in self.candidates if each.after == self.played), None)
        found = self.cube or self.playing_on or made
        return found.depth if found else None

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


def decisions_of(placed: PlacedTurn, evaluation: Evaluation, engine: str) -> Iterator[Decision]:
    game, index, turn = placed
    engine = EngineName.BUILTIN.value if evaluation.is_builtin else engine

    def decision_at(at: int, is_stored: bool = False) -> partial[Decision]:
        entry = game.moves[at].written if at < len(game.moves) else game.written.result
        span, seat = entry and entry.span, turn.state.seat
        return partial(
            Decision,
            place=Place(game.index, at + 1),
            game=game.number,
            line=span.line if span else None,
            seat=seat if at == index else other(seat),
            state=turn.state,
            engine=EngineName.STORED.value if is_stored else engine,
        )

    if evaluation.cube:
        cube = cube_verdict(turn.state, evaluation.cube)
        loss, error = judge_double(cube, bool(turn.doubled))
        written = game.answer_to(index) if turn.doubled else None
        answer = written.action.value if written else ""
        yield decision_at(index, evaluation.is_cube_stored)(
            kind=Kind.DOUBLE,
            state=turn.state._replace(dice=None),
            loss=loss,
            counted=turn.doubled or no_double_counts(cube),
            cube=cube,
            cube_action="double" if turn.doubled else "no double",
            answer=answer,
            cube_error=error,
        )
        if answer:
            loss, error = judge_answer(cube, answer)
            yield decision_at(index + 1, evaluation.is_cube_stored)(
                kind=Kind.ANSWER,
                loss=loss,
                counted=max(abs(cube.double_take - DOUBLE_PASS), loss) >= NEGLIGIBLE,
                cube=cube,
                cube_action=answer,
                cube_error=error,
            )
    if play := evaluation.play:
        loss = play.loss_of(turn.played)
        yield decision_at(index, evaluation.is_play_stored)(
            kind=Kind.CHECKER,
            loss=loss,
            counted=play.is_choice or loss >= NEGLIGIBLE,
            candidates=play.candidates,
            played=turn.played,
        )
    if turn.resignation and evaluation.playing_on:
        yield decision_at(index)(
            kind=Kind.RESIGNATION,
            seat=turn.resignation.seat,
            loss=evaluation.playing_on.equity - turn.resignation.equity,
            counted=False,
            resignation=turn.resignation,
            playing_on=evaluation.playing_on,
        )
