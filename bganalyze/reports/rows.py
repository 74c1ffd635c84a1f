"""Flattens a match into rows. Workers run this, so it does not import pandas."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bganalyze.analysis.decisions import Decision, Kind
from bganalyze.analysis.review import Rating, Review
from bganalyze.analysis.turns import LeftOut
from bganalyze.batch.summary import Summary, find_copies, seats_of, summary_of
from bganalyze.diagnostics import InputError
from bganalyze.notation.plays import write_dice
from bganalyze.notation.xgid import write_xgid
from bganalyze.record import Beaver, Double, Pass, Roll, Take
from bganalyze.replay.match import Game, Match
from bganalyze.reports.dice_counts import DiceCounts, count_dice
from bganalyze.rules.cube import SEATS, Seat, other
from bganalyze.words import excerpt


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
    grade: str
    cube_error: str | None
    counted: bool
    mwc_lost: float | None
    luck: float | None
    no_double: float | None
    double_take: float | None
    xgid: str


class Facts(NamedTuple):
    """All that the reports need of one match."""

    summary: Summary
    findings: list[tuple[int | None, str, str, str]]  # line, severity, code, message
    games: list[GameRow]
    doubles: list[DoubleRow]
    dice: tuple[DiceCounts, DiceCounts]


class RatedFacts(NamedTuple):
    ratings: list[Rating]
    decisions: list[DecisionRow]
    left_out: list[LeftOut]


def facts_of(match: Match) -> Facts:
    sound = [game for game in match.games if game.verified]
    return Facts(
        summary_of(match),
        [(d.line, d.severity.value, d.code.value, d.message) for d in match.diagnostics],
        [_game_row(game) for game in match.games],
        [row for game in match.games for row in _double_rows(game)],
        (count_dice(sound, SEATS[0]), count_dice(sound, SEATS[1])),
    )


def _game_row(game: Game) -> GameRow:
    return GameRow(
        game.number, *game.start_score, game.crawford, game.winner, game.ending.value, game.cube,
        int(game.outcome.win), game.points, game.verified, _late_doubler(game),
    )  # fmt: skip


def _late_doubler(game: Game) -> Seat | None:
    """After the Crawford game the trailer has nothing to lose, and should double at once."""
    score = game.start_score
    if game.crawford or not game.rules.is_match_point(score) or score[0] == score[1]:
        return None
    trailer = score.index(min(score))
    # Nobody can double before the opening roll.
    first_chance = next((m.written for m in game.moves[1:] if m.written.seat == trailer), None)
    is_late = isinstance(first_chance, Roll) and game.rules.cube_limit != 1
    return trailer if is_late else None


def _double_rows(game: Game) -> Iterator[DoubleRow]:
    for index, (written, position, cube, _, _) in enumerate(game.moves):
        if isinstance(written, Double):
            seat, answer = written.seat, game.answer_to(index)
            won = game.points if game.winner == seat else -game.points
            pips = position.pips if position else (None, None)
            yield DoubleRow(
                game.number, index + 1, written.span.line if written.span else None, seat,
                cube.value * 2, cube.owner is not None,
                game.start_score[seat], game.start_score[other(seat)],
                pips[0], pips[1],
                {Take: "take", Pass: "pass", Beaver: "beaver"}[type(answer)] if answer else None,
                None if game.winner is None else won, game.verified,
            )  # fmt: skip


def matches_to_rate(facts: Sequence[Facts], players: Sequence[str]) -> set[int]:
    """The places of the matches that count, and that these players are in."""
    summaries = [each.summary for each in facts]
    for player in players:
        if not any(seats_of([player], summary.players) for summary in summaries):
            raise InputError(f"no match has a player named {excerpt(player)}")
    theirs = {
        place for place, summary in enumerate(summaries) if seats_of(players, summary.players)
    }
    return theirs - find_copies(summaries).keys()


def rated_facts_of(review: Review) -> RatedFacts:
    luck = {(roll.game, roll.move): roll.equity for roll in review.luck}
    rows = [decision_row(d, luck.get((d.game, d.move))) for d in review.decisions]
    return RatedFacts(review.ratings, rows, review.left_out)


def decision_row(decision: Decision, luck: float | None = None) -> DecisionRow:
    situation, cube = decision.situation, decision.cube
    return DecisionRow(
        game=decision.game,
        move=decision.move,
        line=decision.line,
        seat=decision.seat,
        kind=decision.kind.value,
        phase=decision.phase.value,
        dice=write_dice(situation.dice) if situation.dice else None,
        made=decision.made,
        best=decision.best,
        loss=decision.loss,
        grade=decision.grade,
        cube_error=decision.cube_error.value if decision.cube_error else None,
        counted=decision.counts,
        mwc_lost=None if situation.rules.is_money else decision.cost,
        luck=luck if decision.kind is Kind.CHECKER else None,
        no_double=cube.no_double if cube else None,
        double_take=cube.double_take if cube else None,
        xgid=write_xgid(situation),
    )
