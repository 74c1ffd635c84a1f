"""A turn that is to be rated, and all that was found out about it."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bganalyze.equity.cube import cube_verdict
from bganalyze.equity.pr import ERROR
from bganalyze.equity.values import Candidate, CubeEvaluation, StoredAnalysis
from bganalyze.rules.cube import Seat
from bganalyze.rules.game import GameState
from bganalyze.rules.position import Position
from bganalyze.rules.score import Win

PLAYS_KEPT = 5
# Plays closer than this are no choice at all. It is the precision that eXtreme Gammon displays.
SAME_EQUITY = 0.0001


class Level(StrEnum):
    QUICK = "quick"
    STANDARD = "standard"
    DEEP = "deep"
    ROLLOUT = "rollout"  # standard, and then a rollout of each mistake


class Resignation(NamedTuple):
    seat: Seat
    win: Win
    equity: float  # that it leaves the player with


class Turn(NamedTuple):
    """A double, a resignation, or a roll along with the decision not to double before it."""

    state: GameState  # with no dice for a double
    has_cube_decision: bool
    doubled: bool | None = False  # None if nobody has decided
    took: bool | None = None
    played: Position | None = None
    ranks_plays: bool = False
    is_study: bool = False  # a user asks about this one position, so show it in full
    stored: StoredAnalysis | None = None
    resignation: Resignation | None = None
    also: tuple[Position, ...] = ()  # more plays to value, however bad
    trials: int | None = None  # of a rollout, which otherwise stops when it can


class PlayEvaluation(NamedTuple):
    candidates: tuple[Candidate, ...]  # the best few, best first, and the play made
    is_choice: bool  # False if the play is forced, or all the plays are as good as each other

    def loss_of(self, played: Position | None) -> float:
        return next((play.loss for play in self.candidates if play.after == played), 0.0)


class Evaluation(NamedTuple):
    cube: CubeEvaluation | None = None
    play: PlayEvaluation | None = None
    luck: float | None = None
    playing_on: Candidate | None = None  # seen by a player who was wrong to resign
    is_builtin: bool = False  # our own engine made it, though another may have been chosen
    is_cube_stored: bool = False  # it comes from the file, and not from an engine
    is_play_stored: bool = False


def play_evaluation(
    candidates: Sequence[Candidate], played: Position | None, spread: float
) -> PlayEvaluation:
    """Keep the candidates worth showing. `spread` is from the best legal play to the worst."""
    kept = [c for rank, c in enumerate(candidates) if rank < PLAYS_KEPT or c.after == played]
    # A program puts its deepest looks first, so a shallow one below can show the higher equity.
    kept = [c._replace(equity=kept[0].equity) if c.equity > kept[0].equity else c for c in kept]
    return PlayEvaluation(tuple(kept), is_choice=spread >= SAME_EQUITY)


def cube_lead(turn: Turn, cube: CubeEvaluation) -> float:
    """By how much the double, or lack of one, and its answer were both right."""
    verdict = cube_verdict(turn.state, cube)
    if turn.doubled is None:
        return min(abs(verdict.lead_of("double")), abs(verdict.lead_of("take")))
    answer = [] if turn.took is None else ["take" if turn.took else "pass"]
    actions = ["double", *answer] if turn.doubled else ["no double"]
    return min(map(verdict.lead_of, actions))


def worth_a_rollout(turn: Turn, found: Evaluation) -> tuple[bool, bool]:
    """The cube decision and the play. Each is if it seems a mistake, or a user asks about it."""
    cube, play = found.cube, found.play
    is_cube_asked = turn.is_study and not turn.ranks_plays
    return (
        bool(cube and (is_cube_asked or -cube_lead(turn, cube) >= ERROR)),
        bool(play and play.is_choice and (turn.is_study or play.loss_of(turn.played) >= ERROR)),
    )


def at_one_depth(play: PlayEvaluation, played: Position | None) -> PlayEvaluation:
    """Equities from two depths cannot be compared, so only the deepest look is kept."""
    deepest = play.candidates[0].depth if play.candidates else None
    kept = (each for each in play.candidates if each.depth == deepest or each.after == played)
    return play._replace(candidates=tuple(kept))
