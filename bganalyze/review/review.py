"""A rated match: every decision, every roll's luck, and each player's totals."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from bganalyze.engine.evaluation import Evaluation, Turn
from bganalyze.engine.method import RatingMethod
from bganalyze.equity.match_table import equity_scale
from bganalyze.equity.pr import BLUNDER, ERROR, performance_rating
from bganalyze.errors import EngineError
from bganalyze.replay.match import Match
from bganalyze.review.decisions import Decision, Kind, decisions_of, least_mistake
from bganalyze.review.turns import LeftOut, Place, PlacedTurn, ratable_turns
from bganalyze.rules.cube import LEFT, SEATS, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.score import Ending, Score
from bganalyze.words import count_of

ENGINE_FAILED = "the engine failed"
# A resignation that gives away more equity than this is a walk-out or a loss on time. In a plain
# race it is what a player with one chance in four would give away.
_MOST_EQUITY_CONCEDED = 0.5


class Luck(NamedTuple):
    seat: Seat
    equity: float
    value: float  # in match-winning chances, or points for money


@dataclass(frozen=True, slots=True, kw_only=True)
class Rating:
    """One player in one match. A figure with nothing behind it is None, never zero."""

    player: str
    pr: float | None
    checker_pr: float | None
    cube_pr: float | None
    decisions: int
    checker_decisions: int
    cube_decisions: int
    equity_lost: float
    errors: int  # blunders included
    blunders: int
    mwc_lost: float | None
    points_lost: float | None
    luck: float | None
    luck_adjusted: float | None  # match-winning chances, or net points for money


@dataclass(repr=False)
class Review:
    match: Match
    method: RatingMethod
    decisions: list[Decision] = field(default_factory=list)
    luck: dict[Place, Luck] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Review of {self.match.path!r}: {count_of(len(self.decisions), 'decision')}>"

    @property
    def is_complete(self) -> bool:
        return self.match.valid and all(gap.is_harmless for gap in self.left_out)

    @property
    def ratings(self) -> list[Rating]:
        """By seat. Empty if nothing could be rated."""
        return [_rating(self, seat) for seat in SEATS] if self.decisions else []

    @property
    def mistakes(self) -> list[Decision]:
        """The errors and blunders, worst first."""
        return self.worse_than(None)

    def worse_than(self, min_loss: float | None) -> list[Decision]:
        least = least_mistake(min_loss)
        return sorted((d for d in self.decisions if d.loss >= least), key=lambda d: -d.loss)

    @property
    def cube_decisions(self) -> list[Decision]:
        """Every double and every answer, and the doubles that were missed."""
        return [d for d in self.decisions if d.cube and (d.made != "no double" or d.grade)]

    @cached_property
    def running_equity(self) -> dict[Place, float]:
        """After each rated play: the left player's MWC, or net points for money."""
        plays = ((each, each.played_candidate) for each in self.decisions)
        return {each.place: _for_the_left(each.state, play.equity) for each, play in plays if play}

    @property
    def has_failed(self) -> bool:
        """Whether nothing could be rated, or the engine broke down."""
        has_nothing = not self.decisions and bool(self.left_out or not self.match.valid)
        return has_nothing or any(gap.is_breakdown for gap in self.left_out)


def review_match(
    match: Match, method: RatingMethod, on_progress: Callable[[float], None] = lambda share: None
) -> Review:
    """A game on which the engine breaks down is left out, and the review says why."""
    turns, left_out = ratable_turns(match)
    review, unanswered, done = Review(match, method, left_out=left_out), Counter[int](), 0
    for _, game in groupby(turns, lambda placed: placed.game.index):
        own = list(game)
        try:
            found = method.evaluate([placed.turn for placed in own])
        except EngineError as error:
            found = [Evaluation()] * len(own)
            gap = LeftOut(None, 0, f"{ENGINE_FAILED}: {error}", is_breakdown=True)
            left_out += [] if gap in left_out else [gap]
        for placed, evaluation in zip(own, found, strict=True):
            _add_turn(review, placed, evaluation)
            unanswered[placed.game.number] += _is_unanswered(placed.turn, evaluation)
        done += len(own)
        on_progress(done / len(turns))
    if method.is_stored and turns and not any(each.counted for each in review.decisions):
        return Review(match, method, left_out=[LeftOut(None, 0, "the file holds no analysis")])
    reason = "the file's analysis does not cover them" if method.is_stored else ENGINE_FAILED
    for number, moves in (+unanswered).items():
        left_out.append(LeftOut(number, moves, reason, is_breakdown=not method.is_stored))
    return review


def _add_turn(review: Review, placed: PlacedTurn, evaluation: Evaluation) -> None:
    review.decisions += decisions_of(placed, evaluation, review.method.engine.value)
    if (luck := evaluation.luck) is not None:
        state, place = placed.turn.state, Place(placed.game.index, placed.move_index + 1)
        review.luck[place] = Luck(state.seat, luck, luck * equity_scale(state).per_equity)


def _is_unanswered(turn: Turn, evaluation: Evaluation) -> bool:
    # Programs store no cube analysis where a double is out of the question.
    return (turn.ranks_plays and not evaluation.play) or bool(turn.doubled and not evaluation.cube)


def _for_the_left(state: GameState, equity: float) -> float:
    value = equity_scale(state).value(equity)
    if state.rules.is_money:
        return state.score[0] - state.score[1] + (value if state.seat == LEFT else -value)
    return value if state.seat == LEFT else 1 - value


def _rating(review: Review, seat: Seat) -> Rating:
    own = [d for d in review.decisions if d.seat == seat and d.counted]
    checker = [d for d in own if d.kind is Kind.CHECKER]
    cube = [d for d in own if d.kind is not Kind.CHECKER]

    def pr(decisions: list[Decision]) -> float | None:
        return performance_rating(sum(d.loss for d in decisions), len(decisions))

    cost, is_money = sum(d.cost for d in own), review.match.rules.is_money
    luck = sum(roll.equity for roll in review.luck.values() if roll.seat == seat)
    return Rating(
        player=review.match.players[seat],
        pr=pr(own),
        checker_pr=pr(checker),
        cube_pr=pr(cube),
        decisions=len(own),
        checker_decisions=len(checker),
        cube_decisions=len(cube),
        equity_lost=sum(d.loss for d in own),
        errors=sum(d.loss >= ERROR for d in own),
        blunders=sum(d.loss >= BLUNDER for d in own),
        mwc_lost=None if is_money else cost,
        points_lost=cost if is_money else None,
        luck=luck if review.luck else None,
        luck_adjusted=_luck_adjusted(review, seat),
    )


def _luck_adjusted(review: Review, seat: Seat) -> float | None:
    """The result, less the player's luck and plus the opponent's. It needs every roll."""
    if not review.luck or not review.is_complete or _is_abandoned(review):
        return None
    return _result(review.match, seat) - _net_luck(review.luck.values(), seat)


def _is_abandoned(review: Review) -> bool:
    """Whether play stopped while the result was open, so that neither luck nor skill decided it."""
    match = review.match
    # A session often ends with the heading of a game that was never begun.
    game = next(game for game in reversed(match.games) if game.moves or game.winner is not None)
    if game.winner is None or (match.length and match.winner is None):
        return True
    if game.ending is not Ending.RESIGNED:
        return False
    last = max(
        (place for place in review.running_equity if place.game_index == game.index), default=None
    )
    state = game.moves[-1].state if last else None
    if not last or not state:
        return True
    later_rolls = (roll for place, roll in review.luck.items() if place > last)
    expected = review.running_equity[last] + _net_luck(later_rolls, LEFT)
    final = match.winner == LEFT if match.length else match.score[0] - match.score[1]
    conceded = final - expected if game.winner == LEFT else expected - final
    return conceded > _MOST_EQUITY_CONCEDED * equity_scale(state).per_equity


def _net_luck(rolls: Iterable[Luck], seat: Seat) -> float:
    return sum(roll.value if roll.seat == seat else -roll.value for roll in rolls)


def _result(match: Match, seat: Seat) -> float:
    def net(score: Score) -> int:
        return score[seat] - score[other(seat)]

    if match.rules.is_money:
        return net(match.score) - net(match.games[0].start_score)
    return float(match.winner == seat)
