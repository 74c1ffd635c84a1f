"""A rated match, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from bganalyze.engines.method import COUNTING_RULE, RatingMethod
from bganalyze.notation.xgid import write_xgid
from bganalyze.output import decisions
from bganalyze.output.board import draw_board
from bganalyze.output.diagnostics import concise
from bganalyze.output.entries import JsonObject, match_entry
from bganalyze.output.scoresheet import score_line
from bganalyze.output.tables import cell_text, text_table
from bganalyze.output.terminal import Paint, indented, safe
from bganalyze.replay.match import Match
from bganalyze.reports.table import Cell, Table
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.review import Review
from bganalyze.rules.cube import SEATS, Offer, other
from bganalyze.rules.game import GameState

_RATING_ROWS = {
    "pr": "PR",
    "checker_pr": "Checker PR",
    "cube_pr": "Cube PR",
    "decisions": "Decisions",
    "errors": "Errors",
    "blunders": "Blunders among them",
    "equity_lost": "Equity lost",
    "mwc_lost": "Match-winning chances lost",
    "points_lost": "Points lost",
    "luck": "Luck",
}


class ListedReview(NamedTuple):
    """A review, and the mistakes to show of the `total` that the user's filters leave."""

    review: Review
    mistakes: Sequence[Decision]
    total: int


def ratings_table(review: Review) -> Table:
    """A column for each player. The cells are ready-made text, each row having its own unit."""
    ratings, match = review.ratings, review.match
    rows: list[list[Cell]] = [
        [label, *(cell_text(field, getattr(rating, field)) for rating in ratings)]
        for field, label in _RATING_ROWS.items()
        if any(getattr(rating, field) is not None for rating in ratings)
    ]
    if results := [r.luck_adjusted for r in ratings if r.luck_adjusted is not None]:
        shown = (
            f"{result:+.2f}" if match.rules.is_money else f"{result:.1%}" for result in results
        )
        rows.append(["Luck-adjusted result", *shown])
    return Table("ratings", ["", *map(match.name, SEATS)], rows, is_ready_made=True)


def doubles_of(review: Review) -> list[Decision]:
    """Every double and every answer."""
    return [d for d in review.decisions if d.cube and d.made != "no double"]


def cube_decisions_of(review: Review) -> list[Decision]:
    """Every double and every answer, and the doubles that were missed."""
    return [d for d in review.decisions if d.cube and (d.made != "no double" or d.grade)]


def board_of(decision: Decision) -> GameState:
    return decision.state._replace(offer=Offer(decision.kind is Kind.ANSWER))


def place_of(decision: Decision) -> str:
    line = f", line {decision.line}" if decision.line else ""
    return f"Game {decision.game}, move {decision.move}{line}"


def review_text(listing: ListedReview, paint: Paint) -> str:
    review, mistakes, total = listing
    match = review.match
    if not match.is_readable:
        return score_line(match, paint) + "\n"
    parts = [score_line(match, paint) + concise(match, paint) + f"Rated by {review.method}."]
    parts[0] += "".join(
        paint(f"\nNot rated: {safe(str(gap))}.", "yellow") for gap in review.left_out
    )
    if review.ratings:
        parts.append(text_table(ratings_table(review), paint))
    if doubles := cube_decisions_of(review):
        title = paint("Cube decisions", "bold", "blue")
        parts.append(f"{title}\n{text_table(_doubles(match, doubles), paint)}")
    if mistakes:
        parts.append(paint(f"Worst mistakes ({len(mistakes)} of {total})", "bold", "blue"))
        parts += [_mistake(match, mistake, paint) for mistake in mistakes]
    return "\n\n".join(parts) + "\n\n"


def _doubles(match: Match, doubles: Sequence[Decision]) -> Table:
    columns = "game move player action no_double double_take right_action loss"
    rows: list[list[Cell]] = [
        [d.game, d.move, match.name(d.seat), d.made, *d.cube[:2], d.cube.right_action, d.loss]
        for d in doubles
        if d.cube
    ]
    return Table("doubles", columns.split(), rows)


def _mistake(match: Match, mistake: Decision, paint: Paint) -> str:
    state = mistake.state
    done = (
        f"{place_of(mistake)}: {safe(match.name(mistake.seat))} {decisions.what_was_done(mistake)}"
    )
    judgement = paint(
        decisions.judgement(mistake), "red" if mistake.grade == "blunder" else "yellow"
    )
    if mistake.cube:
        reasons = decisions.cube_reasons(mistake.cube, safe(match.name(other(state.seat))))
        detail = "\n".join([text_table(decisions.cube_table(mistake.cube), paint), *reasons])
    else:
        detail = decisions.plays_text(state, mistake.candidates, mistake.played, paint)
    board = draw_board(board_of(mistake), match.players, paint)
    body = f"{board}\n{paint(write_xgid(state), 'dim')}\n\n{detail}"
    return f"{paint(done, 'bold')}\n{judgement}\n\n{indented(body, 4)}"


def method_entry(method: RatingMethod) -> JsonObject:
    return {
        "engine": method.engine,
        "version": method.version,
        "level": method.level_name,
        "counting_rule": COUNTING_RULE,
    }


def review_entry(listing: ListedReview) -> JsonObject:
    review, mistakes, _ = listing
    return match_entry(review.match) | {
        "analysis": method_entry(review.method),
        "ratings": [asdict(rating) for rating in review.ratings],
        "left_out": [
            {"game": g.game, "moves": g.moves, "reason": g.reason} for g in review.left_out
        ],
        "mistakes": [_decision_entry(review.match, mistake) for mistake in mistakes],
        "doubles": [_decision_entry(review.match, double) for double in doubles_of(review)],
    }


def _decision_entry(match: Match, decision: Decision) -> JsonObject:
    return {
        "game": decision.game,
        "move": decision.move,
        "line": decision.line,
        "player": match.players[decision.seat],
        "kind": decision.kind,
        "dice": decision.state.dice,
        "made": decision.made,
        "best": decision.best,
        "loss": decision.loss,
        "grade": decision.grade,
        "cube_error": decision.cube_error,
        "xgid": write_xgid(decision.state),
        "plays": decisions.candidate_entries(decision.state, decision.candidates),
        "cube": decisions.cube_entry(decision.cube) if decision.cube else None,
    }
