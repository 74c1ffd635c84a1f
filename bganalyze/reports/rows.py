"""Flattens a match into rows. Workers run this, so it does not import pandas."""

from typing import NamedTuple

from bganalyze.notation.xgid import write_xgid
from bganalyze.record import DoubleEntry, RollEntry
from bganalyze.replay.match import Game, Match
from bganalyze.replay.summary import Summary, summary_of
from bganalyze.reports.dice_counts import MatchDice, count_dice
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.review import Luck, Rating, Review
from bganalyze.review.turns import LeftOut
from bganalyze.rules.cube import LEFT, RIGHT, Offer, Seat, other
from bganalyze.rules.game import GameState
from bganalyze.rules.movegen import play_reaching
from bganalyze.rules.play import Steps
from bganalyze.rules.position import Position
from bganalyze.rules.spelling import write_dice


class GameRow(NamedTuple):
    game: int
    left_before: int
    right_before: int
    crawford: bool
    winner_seat: Seat | None
    ending: str
    cube: int
    multiplier: int
    points: int
    verified: bool
    late_doubler: Seat | None


class DoubleRow(NamedTuple):
    game: int
    move: int
    line: int | None
    seat: Seat
    value: int
    redouble: bool
    doubler_score: int
    taker_score: int
    doubler_pips: int | None
    taker_pips: int | None
    answer: str | None
    doubler_points: int | None
    verified: bool


class Diagram(NamedTuple):
    """A decision's board, and where the play made and the best play lead."""

    state: GameState
    played: Position | None
    best: Position | None

    def steps_to(self, after: Position | None) -> Steps:
        position, dice = self.state.position, self.state.dice
        return play_reaching(position, dice, after) if dice and after else ()


class DecisionRow(NamedTuple):
    game: int
    move: int
    line: int | None
    seat: Seat
    kind: str
    phase: str
    dice: str | None
    made: str
    best: str
    loss: float
    grade: str | None
    cube_error: str | None
    counted: bool
    mwc_lost: float | None
    luck: float | None
    no_double: float | None
    double_take: float | None
    xgid: str
    diagram: Diagram


class MatchRows(NamedTuple):
    """All that the reports need of one match."""

    summary: Summary
    diagnostics: list[tuple[int | None, str, str, str]]  # line, severity, code, message
    games: list[GameRow]
    doubles: list[DoubleRow]
    dice: MatchDice
    failure: str = ""  # why the match could not be turned into rows


class RatedRows(NamedTuple):
    ratings: list[Rating]
    decisions: list[DecisionRow]
    left_out: list[LeftOut]


def match_rows(match: Match) -> MatchRows:
    return MatchRows(
        summary_of(match),
        [(d.line, d.severity.value, d.code.value, d.message) for d in match.diagnostics],
        [_game_row(game) for game in match.games],
        [
            _double_row(game, index)
            for game in match.games
            for index, move in enumerate(game.moves)
            if isinstance(move.written, DoubleEntry)
        ],
        count_dice(game for game in match.games if game.verified),
    )


def _game_row(game: Game) -> GameRow:
    return GameRow(
        game=game.number,
        left_before=game.start_score[LEFT],
        right_before=game.start_score[RIGHT],
        crawford=game.crawford,
        winner_seat=game.winner,
        ending=game.ending.value,
        cube=game.cube,
        multiplier=int(game.outcome.win),
        points=game.points,
        verified=game.verified,
        late_doubler=_late_doubler(game),
    )


def _late_doubler(game: Game) -> Seat | None:
    """After the Crawford game the trailer has nothing to lose, and should double at once."""
    score = game.start_score
    if game.crawford or not game.rules.is_match_point(score) or score[0] == score[1]:
        return None
    trailer = score.index(min(score))
    # Nobody can double before the opening roll.
    first_chance = next((m.written for m in game.moves[1:] if m.written.seat == trailer), None)
    is_late = isinstance(first_chance, RollEntry) and game.rules.cube_limit != 1
    return trailer if is_late else None


def _double_row(game: Game, index: int) -> DoubleRow:
    move = game.moves[index]
    double, position, cube = move.written, move.before, move.cube
    seat, answer = double.seat, game.answer_to(index)
    won = game.points if game.winner == seat else -game.points
    return DoubleRow(
        game=game.number,
        move=index + 1,
        line=double.span.line if double.span else None,
        seat=seat,
        value=cube.value * 2,
        redouble=cube.owner is not None,
        doubler_score=game.start_score[seat],
        taker_score=game.start_score[other(seat)],
        doubler_pips=position.pips[0] if position else None,
        taker_pips=position.pips[1] if position else None,
        answer=answer.action.value if answer else None,
        doubler_points=None if game.winner is None else won,
        verified=game.verified,
    )


def rated_rows(review: Review) -> RatedRows:
    rows = [_decision_row(d, review.luck.get(d.place)) for d in review.decisions]
    return RatedRows(review.ratings, rows, review.left_out)


def _decision_row(decision: Decision, luck: Luck | None) -> DecisionRow:
    state, cube = decision.state, decision.cube
    return DecisionRow(
        game=decision.game,
        move=decision.move,
        line=decision.line,
        seat=decision.seat,
        kind=decision.kind.value,
        phase=decision.phase.value,
        dice=write_dice(state.dice) if state.dice else None,
        made=decision.made,
        best=decision.best,
        loss=decision.loss,
        grade=decision.grade,
        cube_error=decision.cube_error.value if decision.cube_error else None,
        counted=decision.counted,
        mwc_lost=None if state.rules.is_money else decision.cost,
        luck=luck.equity if luck and decision.kind is Kind.CHECKER else None,
        no_double=cube.no_double if cube else None,
        double_take=cube.double_take if cube else None,
        xgid=write_xgid(state),
        diagram=Diagram(
            decision.state._replace(offer=Offer(decision.kind is Kind.ANSWER)),
            decision.played,
            decision.candidates[0].after if decision.candidates else decision.played,
        ),
    )
