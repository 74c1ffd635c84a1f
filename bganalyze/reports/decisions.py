"""A rated match's decisions as arrays, so that tables and searches can read millions."""

from collections.abc import Mapping
from enum import StrEnum
from math import nan
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bganalyze.equity.cube import CubeError
from bganalyze.equity.values import DOUBLE_PASS
from bganalyze.review.decisions import Decision, Kind, Phase
from bganalyze.review.position_types import PositionType, position_type
from bganalyze.review.review import Rating, Review
from bganalyze.review.turns import LeftOut
from bganalyze.rules.cube import LEFT, RIGHT, Seat, other
from bganalyze.rules.dice import Dice, high_first
from bganalyze.rules.plays import write_dice
from bganalyze.rules.position import BAR, Position
from bganalyze.rules.score import Score


class ScoreType(StrEnum):
    """Seen by the player who decides. A score has the first of these that fits it."""

    MONEY = "money"
    DOUBLE_MATCH_POINT = "double-match-point"
    CRAWFORD = "crawford"
    POST_CRAWFORD = "post-crawford"
    BOTH_2_AWAY = "both-2-away"
    TWO_AWAY = "2-away"
    OPPONENT_2_AWAY = "opponent-2-away"
    LEADING = "leading"
    TRAILING = "trailing"
    LEVEL = "level"


class RightAction(StrEnum):
    """The first four are the doubler's, and the last two the taker's."""

    NO_DOUBLE = "no-double"
    DOUBLE = "double"
    CASH = "cash"
    TOO_GOOD = "too-good"
    TAKE = "take"  # or beaver
    PASS = "pass"


# The ways to sort decisions. A class is stored as its place in its list, or as -1 for none.
CLASSES: dict[str, list[str]] = {
    name: [each.value for each in classes]
    for name, classes in {
        "kind": Kind,
        "phase": Phase,
        "position_type": PositionType,
        "score": ScoreType,
        "right_action": RightAction,
        "cube_error": CubeError,
    }.items()
}
# The option of `find` that chooses by each.
OPTIONS = {name: f"--{name.replace('_', '-')}" for name in CLASSES} | {"position_type": "--type"}
_BOARD = "u1", (2, BAR + 1)
Part: TypeAlias = Literal["figures", "details", "boards"]
Parts: TypeAlias = Mapping[Part, NDArray[np.void]]
# An archive's figures are all in memory at once. The other parts are fetched for the matches that
# need them. What is missing is NaN, empty text, line 0, or an empty board.
PARTS: dict[Part, np.dtype[np.void]] = {
    "figures": np.dtype([
        *((name, "i1") for name in CLASSES), ("seat", "i1"), ("counted", "?"), ("roll", "i1"),
        ("away", "<i2"), ("opponent_away", "<i2"), ("cube_exponent", "<i2"), ("loss", "<f8"),
        ("chances_of", "<u4"), ("habits", "<u4"),  # a bit for each habit, set by `with_habits`
    ]),
    "details": np.dtype([
        ("game", "<i8"), ("move", "<i4"), ("line", "<i4"), ("dice", "S2"), ("made", "S32"),
        ("best", "S32"), ("grade", "S7"), ("mwc_lost", "<f8"), ("no_double", "<f8"),
        ("double_take", "<f8"), ("luck", "<f8"), ("xgid", "S72"), ("depth", "S16"),
        ("engine", "S16"), ("column", "<i4"), ("address", "S24"),
    ]),
    "boards": np.dtype([  # all seen by the player who decides
        ("position", *_BOARD), ("after_made", *_BOARD), ("after_best", *_BOARD),
        ("chances", "<f4", 5),  # after the best choice
        ("is_on_roll", "?"), ("owns_cube", "?"),
    ]),
}  # fmt: skip
NO_PARTS: Parts = {part: np.empty(0, layout) for part, layout in PARTS.items()}


class RatedRows(NamedTuple):
    """All that the reports need of one match's review."""

    left_out: list[LeftOut]
    ratings: list[Rating]
    failure: str = ""  # why the match has no rating, or only part of one
    is_complete: bool = False
    # What the dice gave the left player over the right, in MWC or points, and its variance.
    net_luck: tuple[float, float] | None = None
    points_won: Score = (0, 0)  # in the record's own games, which may start at any score
    review_key: bytes = b""  # of the whole decisions, in the store

    @property
    def has_broken_down(self) -> bool:
        return any(gap.is_breakdown for gap in self.left_out)


def rated_rows(review: Review) -> RatedRows:
    games, end = review.match.games, review.match.score
    start = games[0].start_score if games else end
    won = end[LEFT] - start[LEFT], end[RIGHT] - start[RIGHT]
    outcome = _failure_in(review), review.is_complete, net_luck(review), won
    return RatedRows(review.left_out, review.ratings, *outcome)


def parts_of(review: Review) -> Parts:
    records = [_record(review, decision) for decision in review.decisions]
    return {
        part: np.array(list(map(itemgetter(*layout.names or ()), records)), layout)
        for part, layout in PARTS.items()
    }


def _failure_in(review: Review) -> str:
    """The gravest reason why a review has failed, if it has."""
    if not review.has_failed:
        return ""
    gaps = sorted(review.left_out, key=lambda gap: not gap.is_breakdown)
    return str(gaps[0]) if gaps else review.match.errors[0].message


def net_luck(review: Review) -> tuple[float, float] | None:
    """Each roll's luck averages nothing, whatever went before, so the variances add up."""
    luck = [roll.value if roll.seat == LEFT else -roll.value for roll in review.luck.values()]
    return (sum(luck), sum(value * value for value in luck)) if luck else None


def luck_of(net_luck: tuple[float, float] | None, seat: Seat) -> float | None:
    """Good dice count up, whichever seat has them."""
    return net_luck and (net_luck[0] if seat == LEFT else -net_luck[0])


def _record(review: Review, decision: Decision) -> dict[str, Any]:
    state, cube, seat = decision.state, decision.cube, decision.seat
    luck = review.luck.get(decision.place) if decision.kind is Kind.CHECKER else None
    best = decision.candidates[0] if decision.candidates else decision.playing_on
    chances = best.chances if best else [nan] * 5
    if cube:
        chances = cube.taker if decision.kind is Kind.ANSWER else cube.taker.flipped()
    classes = _classes_of(decision).items()
    moves = review.match.games[decision.place.game_index].moves
    span = None if decision.resignation else moves[decision.move - 1].written.span
    return {
        **{name: CLASSES[name].index(found) if found else -1 for name, found in classes},
        "seat": seat,
        "counted": decision.counted,
        "roll": roll_code(state.dice),
        "away": state.rules.away(state.score, seat),
        "opponent_away": state.rules.away(state.score, other(seat)),
        "cube_exponent": state.cube.exponent,
        "loss": decision.loss,
        "chances_of": 0,
        "habits": 0,
        "game": decision.game,
        "move": decision.move,
        "line": decision.line or 0,
        "column": span.column if span else 0,
        "dice": write_dice(state.dice) if state.dice else "",
        "made": decision.made,
        "best": decision.best,
        "grade": decision.grade or "",
        "mwc_lost": nan if state.rules.is_money else decision.cost,
        "no_double": cube.no_double if cube else nan,
        "double_take": cube.double_take if cube else nan,
        "luck": luck.equity if luck else nan,
        "xgid": decision.board.xgid,
        "depth": str(decision.depth or ""),
        "engine": decision.engine,
        "address": decision.address,
        "position": board_array(state.seen_by(seat)),
        "after_made": board_array(decision.played),
        "after_best": board_array(best.after if best else decision.played),
        "chances": chances,
        "is_on_roll": seat == state.seat,
        "owns_cube": seat == state.cube.owner,
    }


def board_array(position: Position | None) -> NDArray[np.uint8]:
    sides = b"".join(position) if position else bytes(2 * (BAR + 1))
    return np.frombuffer(sides, np.uint8).reshape(2, -1)


def roll_code(dice: Dice | None) -> int:
    """A decision's `roll`: 64 for a six and a four, and 0 for a cube decision."""
    return int(write_dice(high_first(dice))) if dice else 0


def _classes_of(decision: Decision) -> dict[str, str | None]:
    """A decision's class in each of `CLASSES`."""
    state, seat = decision.state, decision.seat
    own, theirs = (state.rules.away(state.score, who) for who in (seat, other(seat)))
    return {
        "kind": decision.kind,
        "phase": decision.phase,
        "position_type": position_type(state.position),
        "score": score_type(own, theirs, state.crawford),
        "right_action": _right_action(decision),
        "cube_error": decision.cube_error,
    }


def score_type(away: int, opponent_away: int, is_crawford: bool) -> ScoreType:
    match away, opponent_away:
        case 0, 0:
            return ScoreType.MONEY
        case 1, 1:
            return ScoreType.DOUBLE_MATCH_POINT
        case (1, _) | (_, 1):
            return ScoreType.CRAWFORD if is_crawford else ScoreType.POST_CRAWFORD
        case 2, 2:
            return ScoreType.BOTH_2_AWAY
        case (2, _) | (_, 2):
            return ScoreType.TWO_AWAY if away == 2 else ScoreType.OPPONENT_2_AWAY
    if away == opponent_away:
        return ScoreType.LEVEL
    return ScoreType.LEADING if away < opponent_away else ScoreType.TRAILING


def _right_action(decision: Decision) -> RightAction | None:
    if (cube := decision.cube) is None:
        return None
    if decision.kind is Kind.ANSWER:
        return RightAction.PASS if cube.answer == "pass" else RightAction.TAKE
    if cube.is_double:
        return RightAction.CASH if cube.answer == "pass" else RightAction.DOUBLE
    return RightAction.TOO_GOOD if cube.no_double > DOUBLE_PASS else RightAction.NO_DOUBLE
