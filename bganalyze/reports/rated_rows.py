"""A rated match, packed small enough that thousands fit in memory and in the cache."""

import json
import zlib
from enum import StrEnum
from struct import Struct
from typing import NamedTuple

from bganalyze.equity.values import DOUBLE_PASS
from bganalyze.reports.situations import RightAction, ScoreType, score_type
from bganalyze.review.cube import CubeError
from bganalyze.review.decisions import Decision, Kind, Phase
from bganalyze.review.position_types import PositionType, position_type
from bganalyze.review.review import Luck, Rating, Review
from bganalyze.review.turns import LeftOut
from bganalyze.rules.cube import LEFT, RIGHT, other
from bganalyze.rules.dice import Dice, high_first
from bganalyze.rules.ids import write_xgid
from bganalyze.rules.plays import write_dice
from bganalyze.rules.score import Score

# The figures that name a class, with the classes in the order of their codes.
CLASSES: dict[str, tuple[StrEnum, ...]] = {
    "kind": tuple(Kind),
    "phase": tuple(Phase),
    "position_type": tuple(PositionType),
    "score": tuple(ScoreType),
    "right_action": tuple(RightAction),
    "cube_error": tuple(CubeError),
}
NO_CLASS = -1
# What is summed and searched of each decision, with its type as both struct and NumPy spell it.
FIGURES = {
    **dict.fromkeys(CLASSES, "b"),
    "seat": "b",
    "counted": "?",
    "dice": "b",
    "away": "h",
    "opponent_away": "h",
    "cube_exponent": "h",
    "loss": "d",
}
_FIGURES = Struct("<" + "".join(FIGURES.values()))
_as_json = json.JSONEncoder(separators=(",", ":")).encode


class DecisionRow(NamedTuple):
    """What the tables show of a decision, apart from what they show of its match."""

    game: int
    move: int
    line: int | None
    kind: str
    phase: str
    dice: str | None
    made: str
    best: str
    loss: float
    grade: str | None
    cube_error: str | None
    mwc_lost: float | None
    no_double: float | None
    double_take: float | None
    xgid: str
    counted: bool
    luck: float | None
    away: int
    opponent_away: int
    cube: int
    position_type: str
    depth: str | None
    engine: str


class RatedRows(NamedTuple):
    """The last three fields each hold the review's decisions, in its order."""

    left_out: list[LeftOut]
    ratings: list[Rating]
    # What the dice gave the left player over the right, in MWC or points, and its variance.
    net_luck: tuple[float, float] | None = None
    points_won: Score = (0, 0)  # in the record's own games, which may start at any score
    figures: bytes = b""
    packed_rows: bytes = zlib.compress(b"")
    packed_boards: bytes = zlib.compress(b"")

    @property
    def size(self) -> int:
        return len(self.figures) // _FIGURES.size

    @property
    def has_broken_down(self) -> bool:
        return any(gap.is_breakdown for gap in self.left_out)

    def rows(self) -> list[bytes]:
        """Each `DecisionRow` as a JSON array, so that only those which are wanted are parsed."""
        return zlib.decompress(self.packed_rows).split(b"\n")

    def boards(self) -> bytes:
        """Each position's two sides, with the side on roll first."""
        return zlib.decompress(self.packed_boards)


def class_code(figure: str, name: str | None) -> int:
    return NO_CLASS if name is None else CLASSES[figure].index(name)


def dice_code(dice: Dice | None) -> int:
    return int(write_dice(high_first(dice))) if dice else 0


def rated_rows(review: Review) -> RatedRows:
    decisions, games, end = review.decisions, review.match.games, review.match.score
    start = games[0].start_score if games else end
    rows = [_row(each, review.luck.get(each.place)) for each in decisions]
    # Each roll's luck averages nothing, whatever went before, so the variances add up.
    luck = [roll.value if roll.seat == LEFT else -roll.value for roll in review.luck.values()]
    return RatedRows(
        review.left_out,
        review.ratings,
        (sum(luck), sum(value * value for value in luck)) if luck else None,
        (end[LEFT] - start[LEFT], end[RIGHT] - start[RIGHT]),
        b"".join(map(_figures, decisions, rows)),
        zlib.compress("\n".join(map(_as_json, rows)).encode()),
        zlib.compress(b"".join(side for each in decisions for side in each.state.position)),
    )


def _row(decision: Decision, luck: Luck | None) -> DecisionRow:
    state, cube, seat = decision.state, decision.cube, decision.seat
    return DecisionRow(
        game=decision.game,
        move=decision.move,
        line=decision.line,
        kind=decision.kind,
        phase=decision.phase,
        dice=write_dice(state.dice) if state.dice else None,
        made=decision.made,
        best=decision.best,
        loss=float(decision.loss),
        grade=decision.grade,
        cube_error=decision.cube_error,
        mwc_lost=None if state.rules.is_money else decision.cost,
        no_double=cube.no_double if cube else None,
        double_take=cube.double_take if cube else None,
        xgid=write_xgid(state),
        counted=decision.counted,
        luck=luck.equity if luck and decision.kind is Kind.CHECKER else None,
        away=state.rules.away(state.score, seat),
        opponent_away=state.rules.away(state.score, other(seat)),
        cube=state.cube.value,
        position_type=position_type(state.position),
        depth=str(depth) if (depth := decision.depth) else None,
        engine=decision.engine,
    )


def _figures(decision: Decision, row: DecisionRow) -> bytes:
    state = decision.state
    score = score_type(row.away, row.opponent_away, state.crawford)
    names = row.kind, row.phase, row.position_type, score, _right_action(decision), row.cube_error
    return _FIGURES.pack(
        *map(class_code, CLASSES, names),
        decision.seat,
        row.counted,
        dice_code(state.dice),
        row.away,
        row.opponent_away,
        state.cube.exponent,
        row.loss,
    )


def _right_action(decision: Decision) -> RightAction | None:
    if (cube := decision.cube) is None:
        return None
    if decision.kind is Kind.ANSWER:
        return RightAction.PASS if cube.answer == "pass" else RightAction.TAKE
    if cube.is_double:
        return RightAction.CASH if cube.answer == "pass" else RightAction.DOUBLE
    return RightAction.TOO_GOOD if cube.no_double > DOUBLE_PASS else RightAction.NO_DOUBLE
