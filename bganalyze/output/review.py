"""A rated match, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict

from bganalyze.app.analyze import ListedReview, cube_decisions_of, doubles_of
from bganalyze.engines.method import COUNTING_RULE, RatingMethod
from bganalyze.notation.xgid import write_xgid
from bganalyze.output import decisions
from bganalyze.output.board import draw_board
from bganalyze.output.diagnostics import concise
from bganalyze.output.match_json import JsonObject, match_json
from bganalyze.output.scoresheet import score_line
from bganalyze.output.tables import cell_text, text_table
from bganalyze.output.terminal import Styler, indented, safe
from bganalyze.replay.match import Match
from bganalyze.reports import columns
from bganalyze.reports.table import Cell, Column, Holds, Table
from bganalyze.review.decisions import Decision, Kind
from bganalyze.review.review import Review
from bganalyze.rules.cube import SEATS, Offer, other
from bganalyze.rules.game import GameState

_RATING_ROWS = {
    columns.PR: "PR",
    columns.CHECKER_PR: "Checker PR",
    columns.CUBE_PR: "Cube PR",
    columns.DECISIONS: "Decisions",
    columns.ERRORS: "Errors",
    columns.BLUNDERS: "Blunders among them",
    columns.EQUITY_LOST: "Equity lost",
    columns.MWC_LOST: "Match-winning chances lost",
    columns.POINTS_LOST: "Points lost",
    columns.LUCK: "Luck",
}
_DOUBLE_COLUMNS = (
    columns.GAME,
    columns.MOVE,
    columns.PLAYER,
    Column("action", Holds.TEXT, "What the player did."),
    columns.NO_DOUBLE,
    columns.DOUBLE_TAKE,
    Column("right_action", Holds.TEXT, "The best cube action, with its best answer."),
    columns.LOSS,
)


def ratings_table(review: Review) -> Table:
    """A column for each player. The cells are ready-made text, each row having its own unit."""
    ratings, match = review.ratings, review.match
    rows: list[list[Cell]] = [
        [label, *(cell_text(column, getattr(rating, column.name)) for rating in ratings)]
        for column, label in _RATING_ROWS.items()
        if any(getattr(rating, column.name) is not None for rating in ratings)
    ]
    if results := [r.luck_adjusted for r in ratings if r.luck_adjusted is not None]:
        figures = (
            f"{result:+.2f}" if match.rules.is_money else f"{result:.1%}" for result in results
        )
        rows.append(["Luck-adjusted result", *figures])
    players = (
        Column(name, Holds.WRITTEN_FIGURE, "This player's figures.", label=name)
        for name in map(match.name, SEATS)
    )
    return Table("ratings", [Column("", Holds.TEXT, "What is measured."), *players], rows)


def board_of(decision: Decision) -> GameState:
    return decision.state._replace(offer=Offer(decision.kind is Kind.ANSWER))


def place_of(decision: Decision) -> str:
    line = f", line {decision.line}" if decision.line else ""
    return f"Game {decision.game}, move {decision.move}{line}"


def review_text(listed: ListedReview, style: Styler) -> str:
    review, mistakes, total = listed
    match = review.match
    if not match.is_readable:
        return score_line(match, style) + "\n"
    parts = [score_line(match, style) + concise(match, style) + f"Rated by {review.method}."]
    parts[0] += "".join(
        style(f"\nNot rated: {safe(str(gap))}.", "yellow") for gap in review.left_out
    )
    if review.ratings:
        parts.append(text_table(ratings_table(review), style))
    if doubles := cube_decisions_of(review):
        title = style("Cube decisions", "bold", "blue")
        parts.append(f"{title}\n{text_table(_doubles(match, doubles), style)}")
    if mistakes:
        parts.append(style(f"Worst mistakes ({len(mistakes)} of {total})", "bold", "blue"))
        parts += [_mistake(match, mistake, style) for mistake in mistakes]
    return "\n\n".join(parts) + "\n\n"


def _doubles(match: Match, doubles: Sequence[Decision]) -> Table:
    rows: list[list[Cell]] = [
        [d.game, d.move, match.name(d.seat), d.made, *d.cube[:2], d.cube.right_action, d.loss]
        for d in doubles
        if d.cube
    ]
    return Table("doubles", _DOUBLE_COLUMNS, rows)


def _mistake(match: Match, mistake: Decision, style: Styler) -> str:
    state = mistake.state
    done = (
        f"{place_of(mistake)}: {safe(match.name(mistake.seat))} {decisions.what_was_done(mistake)}"
    )
    judgement = style(
        decisions.judgement(mistake), "red" if mistake.grade == "blunder" else "yellow"
    )
    if mistake.cube:
        reasons = decisions.cube_reasons(mistake.cube, safe(match.name(other(state.seat))))
        detail = "\n".join([text_table(decisions.cube_table(mistake.cube), style), *reasons])
    else:
        detail = decisions.plays_text(state, mistake.candidates, mistake.played, style)
    board = draw_board(board_of(mistake), match.players, style)
    body = f"{board}\n{style(write_xgid(state), 'dim')}\n\n{detail}"
    return f"{style(done, 'bold')}\n{judgement}\n\n{indented(body, 4)}"


def method_json(method: RatingMethod) -> JsonObject:
    return {
        "engine": method.engine,
        "version": method.version,
        "level": method.level_name,
        "counting_rule": COUNTING_RULE,
    }


def review_json(listed: ListedReview) -> JsonObject:
    review, mistakes, _ = listed
    return match_json(review.match) | {
        "analysis": method_json(review.method),
        "ratings": [asdict(rating) for rating in review.ratings],
        "left_out": [
            {"game": g.game, "moves": g.moves, "reason": g.reason} for g in review.left_out
        ],
        "mistakes": [_decision_json(review.match, mistake) for mistake in mistakes],
        "doubles": [_decision_json(review.match, double) for double in doubles_of(review)],
    }


def _decision_json(match: Match, decision: Decision) -> JsonObject:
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
        "plays": decisions.candidates_json(decision.state, decision.candidates),
        "cube": decisions.cube_json(decision.cube) if decision.cube else None,
    }
