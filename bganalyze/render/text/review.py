"""A rated match, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from bganalyze.app.report import ListedReview, cube_decisions_of, doubles_of
from bganalyze.engine.method import EngineName, RatingMethod
from bganalyze.equity.cube import CubeVerdict
from bganalyze.render import decisions
from bganalyze.render.board import draw_board
from bganalyze.render.decisions import method_json
from bganalyze.render.files.match_json import JsonObject, match_json
from bganalyze.render.tables import Document, cell_text, text_table
from bganalyze.render.terminal import Styler, indented, safe
from bganalyze.render.text.check import concise
from bganalyze.render.text.scoresheet import score_line
from bganalyze.replay.match import Match
from bganalyze.reports import columns
from bganalyze.reports.decisions import board_of, net_luck
from bganalyze.reports.luck import MATCHES, POINTS, luck_of
from bganalyze.reports.report import Report
from bganalyze.reports.table import Cell, Column, ColumnType, Table
from bganalyze.review.choices import printed_no_double
from bganalyze.review.decisions import Decision
from bganalyze.review.reasons import reasons_for
from bganalyze.review.review import Review
from bganalyze.rules.cube import SEATS
from bganalyze.rules.ids import write_xgid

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
}
_DOUBLE_COLUMNS = (
    columns.GAME,
    columns.MOVE,
    columns.PLAYER,
    Column("action", ColumnType.TEXT, "What the player did."),
    columns.NO_DOUBLE,
    columns.DOUBLE_TAKE,
    Column("right_action", ColumnType.TEXT, "The best cube action, with its best answer."),
    columns.LOSS,
    Column("engine", ColumnType.TEXT, "What rated the decision."),
)


def ratings_table(review: Review) -> Table:
    """A column for each player. The cells are ready-made text, each row having its own unit."""
    ratings, match = review.ratings, review.match
    rows: list[list[Cell]] = [
        [label, *(cell_text(column, getattr(rating, column.name)) for rating in ratings)]
        for column, label in _RATING_ROWS.items()
        if any(getattr(rating, column.name) is not None for rating in ratings)
    ]
    if luck := net_luck(review):
        label = f"Luck, in {POINTS if match.rules.is_money else MATCHES}"
        rows.append([label, *(cell_text(columns.LUCK, luck_of(luck, seat)) for seat in SEATS)])
    if results := [r.luck_adjusted for r in ratings if r.luck_adjusted is not None]:
        figures = (
            f"{result:+.2f}" if match.rules.is_money else f"{result:.1%}" for result in results
        )
        rows.append(["Luck-adjusted result", *figures])
    players = (
        Column(name, ColumnType.WRITTEN_FIGURE, "This player's figures.", label=name)
        for name in map(match.name, SEATS)
    )
    return Table("ratings", [Column("", ColumnType.TEXT, "What is measured."), *players], rows)


def place_of(decision: Decision) -> str:
    line = f", line {decision.line}" if decision.line else ""
    return f"Game {decision.game}, move {decision.move}{line}"


def review_text(listed: ListedReview, style: Styler) -> str:
    review, mistakes, total, _ = listed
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
        table, note = text_table(_doubles(review, doubles), style), _doubles_note(doubles)
        parts.append(f"{title}\n{table}\n{style(note, 'dim')}")
    if mistakes:
        parts.append(style(f"Worst mistakes ({len(mistakes)} of {total})", "bold", "blue"))
        parts += [_mistake(review, mistake, style) for mistake in mistakes]
    if len(mistakes) < total:
        parts.append(style("--top N shows more, and --output FILE.html every move.", "dim"))
    if comments := list(_other_comments(match, mistakes)):
        parts.append("\n".join([style("Comments in the record", "bold", "blue"), *comments]))
    return "\n\n".join(parts) + "\n\n"


def _doubles(review: Review, doubles: Sequence[Decision]) -> Table:
    name, names_engine = review.match.name, review.method.prefers_stored
    rows: list[list[Cell]] = [
        [d.game, d.move, name(d.seat), d.made, *_figures(d.cube), d.loss, d.engine]
        for d in doubles
        if d.cube
    ]
    shown = _DOUBLE_COLUMNS if names_engine else _DOUBLE_COLUMNS[:-1]
    return Table("doubles", shown, [row[: len(shown)] for row in rows])


def _figures(cube: CubeVerdict) -> list[Cell]:
    return [printed_no_double(cube), cube.double_take, cube.right_action]


def _doubles_note(doubles: Sequence[Decision]) -> str:
    note = "Equities are the doubler's, and a pass is worth 1.000."
    if any(each.cube and each.cube.answer == "beaver" for each in doubles):
        note += '\nWhere a beaver is right, "double take" is the equity after the beaver.'
    return note


def _mistake(review: Review, mistake: Decision, style: Styler) -> str:
    match = review.match
    done = (
        f"{place_of(mistake)}: {safe(match.name(mistake.seat))} {decisions.what_was_done(mistake)}"
    )
    judgement = style(
        decisions.judgement(mistake), "red" if mistake.grade == "blunder" else "yellow"
    )
    board = draw_board(board_of(mistake), match.players, style)
    parts = (
        f"{board}\n{style(write_xgid(board_of(mistake)), 'dim')}",
        decisions.decision_text(mistake, match.players, style),
        decisions.comment_text(_comments_on(match, mistake)),
    )
    body = "\n\n".join(filter(None, parts))
    source = f"; {_source(mistake)}" if review.method.prefers_stored else ""
    reason = "".join(f"\n{each}" for each in reasons_for(mistake)[:1])
    return f"{style(done, 'bold')}\n{judgement}{source}{reason}\n\n{indented(body, 4)}"


def _source(decision: Decision) -> str:
    is_stored = decision.engine == EngineName.STORED
    return "from the file's own analysis" if is_stored else f"rated by {decision.engine}"


def _comments_on(match: Match, decision: Decision) -> list[str]:
    return match.games[decision.place.game_index].comments_by_move().get(decision.move, [])


def _other_comments(match: Match, shown: Sequence[Decision]) -> Iterator[str]:
    """Each comment under the move that it follows, unless that move is among the mistakes."""
    places = {decision.place for decision in shown}
    for game in match.games:
        for number, comments in game.comments_by_move().items():
            if (game.index, number) in places:
                continue
            move = game.moves[number - 1] if number else None
            done = f"move {number}: {match.name(move.seat)} {move}" if move else "before the moves"
            text = "\n".join(map(safe, comments))
            yield f"Game {game.number}, {safe(done)}\n{indented(text, 4)}"


def review_document(report: Report, method: RatingMethod, extension: str) -> Document:
    """The reviews of `analyze`, in the formats that are made of tables."""
    if extension == "csv":
        tables = [report.table(report.specs["mistakes"])]
    elif extension == "md":
        specs = (report.specs[name] for name in ("matches", "ratings", "mistakes", "left-out"))
        tables = [spec.narrowed(table) for spec in specs if (table := report.table(spec)).rows]
    else:
        tables = report.data()
    return Document("Match review", [f"Rated by {method}."], tables)


def review_json(listed: ListedReview) -> JsonObject:
    review, mistakes, _, _ = listed
    return match_json(review.match) | {
        "analysis": method_json(review.method),
        "ratings": [asdict(rating) for rating in review.ratings],
        "left_out": [
            {"game": g.game, "moves": g.moves, "reason": g.reason} for g in review.left_out
        ],
        "mistakes": [_decision_json(review.match, mistake) for mistake in mistakes],
        "doubles": [_decision_json(review.match, double) for double in doubles_of(review)],
        "move_comments": [
            {"game": game.number, "move": move, "text": text}
            for game in review.match.games
            for move, comments in game.comments_by_move().items()
            for text in comments
        ],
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
        "xgid": write_xgid(board_of(decision)),
        "plays": decisions.candidates_json(decision.state, decision.candidates),
        "cube": decisions.cube_json(decision.cube) if decision.cube else None,
        "depth": decision.depth and str(decision.depth),
        "engine": decision.engine,
        "comments": _comments_on(match, decision),
    }
