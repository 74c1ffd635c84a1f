"""A rated match, as text."""

from collections.abc import Iterator, Sequence

from bganalyze.app.analyze import ListedReview
from bganalyze.engine.method import EngineName, RatingMethod
from bganalyze.render.cards import Card, card_text, judgement_text, printed_no_double
from bganalyze.render.tables import Document, cell_text, text_table
from bganalyze.render.terminal import Styler, indented, safe
from bganalyze.render.text.check import concise
from bganalyze.render.text.scoresheet import score_line
from bganalyze.replay.match import Match
from bganalyze.reports import columns
from bganalyze.reports.decisions import luck_of, net_luck
from bganalyze.reports.rated_play import MATCHES, POINTS
from bganalyze.reports.report import Report
from bganalyze.reports.table import Cell, Column, ColumnType, Table, text
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.rules.cube import SEATS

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
    text("action", "What the player did."),
    columns.NO_DOUBLE,
    columns.DOUBLE_TAKE,
    text("right_action", "The best cube action, with its best answer."),
    columns.LOSS,
    text("engine", "What rated the decision."),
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
    return Table("ratings", [text("", "What is measured."), *players], rows)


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
    if review.cube_decisions:
        parts.append(_cube_decisions(review, style))
    if mistakes:
        parts.append(style(f"Worst mistakes ({len(mistakes)} of {total})", "bold", "blue"))
        parts += [_mistake(review, mistake, style) for mistake in mistakes]
    if len(mistakes) < total:
        parts.append(style("--top N shows more, and --output FILE.html every move.", "dim"))
    if comments := list(_other_comments(match, mistakes)):
        parts.append("\n".join([style("Comments in the record", "bold", "blue"), *comments]))
    return "\n\n".join(parts) + "\n\n"


def _cube_decisions(review: Review, style: Styler) -> str:
    rows: list[list[Cell]] = []
    notes = ["Equities are the doubler's, and a pass is worth 1.000."]
    for each in review.cube_decisions:
        cube = each.cube
        assert cube
        done = each.game, each.move, review.match.name(each.seat), each.made
        figures = printed_no_double(cube), cube.double_take, cube.right_action, each.loss
        rows.append([*done, *figures, each.engine])
        if cube.answer == "beaver":
            notes[1:] = ['Where a beaver is right, "double take" is the equity after the beaver.']
    table = Table("doubles", _DOUBLE_COLUMNS, rows)
    table = table if review.method.prefers_stored else table.without(["engine"])
    title = style("Cube decisions", "bold", "blue")
    return "\n".join([title, text_table(table, style), style("\n".join(notes), "dim")])


def _mistake(review: Review, mistake: Decision, style: Styler) -> str:
    card = Card(mistake, review.match.players)
    line = f", line {mistake.line}" if mistake.line else ""
    done = f"Game {mistake.game}, move {mistake.move}{line}: {safe(card.player)} {card.done}"
    judgement = judgement_text(card, style)
    if review.method.prefers_stored:
        is_stored = mistake.engine == EngineName.STORED
        judgement += (
            "; from the file's own analysis" if is_stored else f"; rated by {mistake.engine}"
        )
    body = card_text(card, style, mistake.comments_in(review.match))
    return "\n".join([style(done, "bold"), judgement, *card.reasons[:1], "", body])


def _other_comments(match: Match, shown: Sequence[Decision]) -> Iterator[str]:
    """Each comment under the move that it follows, unless that move is among the mistakes."""
    places = {decision.place for decision in shown}
    for game in match.games:
        for number, comments in game.comments_by_move().items():
            if (game.index, number) in places:
                continue
            move = game.moves[number - 1] if number else None
            done = f"move {number}: {match.name(move.seat)} {move}" if move else "before the moves"
            said = "\n".join(map(safe, comments))
            yield f"Game {game.number}, {safe(done)}\n{indented(said, 4)}"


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
