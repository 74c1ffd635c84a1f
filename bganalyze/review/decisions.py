"""Turns evaluations into decisions: what was done, what was right, and whether it counts."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from bganalyze.engine.evaluation import Evaluation, PlayEvaluation, Resignation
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
from bganalyze.equity.values import DOUBLE_PASS, NEGLIGIBLE, Candidate, Depth
from bganalyze.replay.match import Game, Match
from bganalyze.review.turns import Place, PlacedTurn
from bganalyze.rules.cube import Offer, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.plays import Steps, name_play, play_reaching
from bganalyze.rules.position import HOME, Position, rearmost
from bganalyze.rules.score import Win

_OPENING_MOVES = 6
_NOWHERE = Place(0, 0)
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
    seat: Seat
    kind: Kind
    state: GameState  # for an answer, the doubler's
    loss: float
    counted: bool
    cube: CubeVerdict | None = None
    cube_action: str = ""  # empty in a position where nobody has decided yet
    answer: str = ""  # that a double got
    cube_error: CubeError | None = None
    candidates: tuple[Candidate, ...] = ()
    played: Position | None = None
    resignation: Resignation | None = None
    playing_on: Candidate | None = None  # what the player who resigned gave up
    # A position that is studied by itself has none of these.
    place: Place = _NOWHERE
    game: int = 0
    line: int | None = None
    engine: str = ""  # the engine that rated it, or "stored"

    def __repr__(self) -> str:
        return f"<Decision game {self.game}, move {self.move}: {self.made}, loss {self.loss:.3f}>"

    @property
    def move(self) -> int:
        return self.place.move

    @property
    def address(self) -> str:
        """A double that was not made comes before the roll of the same move, so it has its own."""
        if self.resignation:
            return f"g{self.place.game_index + 1}-resignation"
        return self.place.address + ("-cube" if self.cube_action == "no double" else "")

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
    def board(self) -> GameState:
        """What the player faced. For a take or a pass, that includes the double."""
        return self.state._replace(offer=Offer(self.kind is Kind.ANSWER))

    @property
    def played_candidate(self) -> Candidate | None:
        return next((each for each in self.candidates if each.after == self.played), None)

    @property
    def depth(self) -> Depth | None:
        """How hard the choice that was made was looked at. None for a play that was not."""
        found = self.cube or self.playing_on or self.played_candidate
        return found.depth if found else None

    def steps(self, after: Position | None) -> Steps:
        """Of the play that reaches this position. There are none in a cube decision."""
        position, dice = self.state.position, self.state.dice
        return play_reaching(position, dice, after) if dice and after else ()

    def name(self, after: Position) -> str:
        position, dice = self.state.position, self.state.dice
        return name_play(position, dice, after) if dice else ""

    def comments_in(self, match: Match) -> list[str]:
        return match.games[self.place.game_index].comments_by_move().get(self.move, [])

    @property
    def cost(self) -> float:
        """The loss in match-winning chances, or in points for money."""
        return self.loss * equity_scale(self.state).per_equity

    @property
    def grade(self) -> str | None:
        return grade_of(self.loss)

    @property
    def phase(self) -> Phase:
        position = self.state.position
        if not position.has_contact:
            return Phase.BEAR_OFF if rearmost(position.mover) <= HOME else Phase.RACE
        if min(map(rearmost, position)) <= HOME:
            return Phase.LATE_CONTACT
        return Phase.OPENING if self.move <= _OPENING_MOVES else Phase.MIDDLE_GAME


def grade_of(loss: float) -> str | None:
    return "blunder" if loss >= BLUNDER else "error" if loss >= ERROR else None


def least_mistake(min_loss: float | None) -> float:
    """The smallest loss that is listed as a mistake. A right decision never is."""
    return ERROR if min_loss is None else max(min_loss, sys.float_info.min)


def play_decision(state: GameState, play: PlayEvaluation, played: Position | None) -> Decision:
    loss = play.loss_of(played)
    return Decision(
        seat=state.seat,
        kind=Kind.CHECKER,
        state=state,
        loss=loss,
        counted=play.is_choice or loss >= NEGLIGIBLE,
        candidates=play.candidates,
        played=played,
    )


def cube_decision(state: GameState, cube: CubeVerdict, made: str = "") -> Decision:
    """The taker's if a double is on offer, and otherwise the doubler's."""
    if state.offer:
        loss, error = judge_answer(cube, made or cube.answer)
        counted = max(abs(cube.double_take - DOUBLE_PASS), loss) >= NEGLIGIBLE
    else:
        loss, error = judge_double(cube, made == "double" if made else cube.is_double)
        counted = made == "double" or no_double_counts(cube)
    return Decision(
        seat=other(state.seat) if state.offer else state.seat,
        kind=Kind.ANSWER if state.offer else Kind.DOUBLE,
        state=state._replace(dice=None, offer=Offer.NONE),
        loss=loss,
        counted=counted,
        cube=cube,
        cube_action=made,
        cube_error=error,
    )


def decisions_of(placed: PlacedTurn, evaluation: Evaluation, engine: str) -> Iterator[Decision]:
    game, index, turn = placed
    engine = EngineName.BUILTIN.value if evaluation.is_builtin else engine

    def at(move: int, is_stored: bool, decision: Decision) -> Decision:
        place, line = Place(game.index, move), line_of(game, move)
        rated_by = EngineName.STORED.value if is_stored else engine
        return replace(decision, place=place, game=game.number, line=line, engine=rated_by)

    if evaluation.cube:
        cube, is_stored = cube_verdict(turn.state, evaluation.cube), evaluation.is_cube_stored
        double = cube_decision(turn.state, cube, "double" if turn.doubled else "no double")
        if written := game.answer_to(index) if turn.doubled else None:
            answer, offered = written.action.value, turn.state._replace(offer=Offer.DOUBLE)
            yield at(index + 1, is_stored, replace(double, answer=answer))
            yield at(index + 2, is_stored, cube_decision(offered, cube, answer))
        else:
            yield at(index + 1, is_stored, double)
    if evaluation.play:
        play = play_decision(turn.state, evaluation.play, turn.played)
        yield at(index + 1, evaluation.is_play_stored, play)
    if turn.resignation and evaluation.playing_on:
        resignation = Decision(
            seat=turn.resignation.seat,
            kind=Kind.RESIGNATION,
            state=turn.state,
            loss=evaluation.playing_on.equity - turn.resignation.equity,
            counted=False,
            resignation=turn.resignation,
            playing_on=evaluation.playing_on,
        )
        yield at(index + 1, False, resignation)


def line_of(game: Game, move: int) -> int | None:
    """A resignation is on the line of the game's result."""
    entry = game.moves[move - 1].written if move <= len(game.moves) else game.written.result
    return entry.span.line if entry and entry.span else None
