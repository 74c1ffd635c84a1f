"""`bganalyze analyze`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from bganalyze.cli.console import finish, warn
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import Batch, EngineOptions, MinLoss, Players, TableFormat, format_option
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import RatingMethod, choose_method
from bganalyze.output.entries import entry_stream, to_json

if TYPE_CHECKING:
    from bganalyze.output.document import Document
    from bganalyze.output.review import ListedReview

T = TypeVar("T")

_MISTAKES_IN_TEXT = 5
_TABLES = (
    "matches", "ratings", "match-ratings", "mistakes", "decisions", "diagnostics", "left-out",
)  # fmt: skip


def analyze(
    batch: Batch,
    engine: EngineOptions,
    destination: Destination,
    top: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help="Mistakes to show for a match (5 in text, else all)."
        ),
    ] = None,
    player: Players = None,
    min_loss: MinLoss = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Rate every play and cube decision, and show the worst mistakes."""
    from bganalyze.cli.delivery import rendered
    from bganalyze.cli.presenting import presented
    from bganalyze.cli.rating import failure_message, reviews
    from bganalyze.names import seats_of
    from bganalyze.output.review import ListedReview, review_entry, review_text
    from bganalyze.replay.summary import matches_with, summary_of

    extension, players = destination.table_extension(format), player or []
    method = choose_method(engine.engine, engine.level or Level.STANDARD)
    wanted = matches_with(players, list(batch.by_match(summary_of))) if players else None
    top = _MISTAKES_IN_TEXT if top is None and extension == "txt" else top
    failures: list[str] = []

    def listings() -> Iterator[ListedReview]:
        for _, review in reviews(batch, method, engine.no_cache, wanted):
            seats = seats_of(players, review.match.players)
            mistakes = [each for each in review.worse_than(min_loss) if each.seat in seats]
            yield ListedReview(review, mistakes[:top], len(mistakes))

    def shown(present: Callable[[Sequence[ListedReview]], T], these: Sequence[ListedReview]) -> T:
        output, these = presented(present, these)
        failures.extend(failure_message(each.review) for each in these if each.review.has_failed)
        return output

    def one_by_one(present: Callable[[ListedReview], str]) -> Iterator[str]:
        return (shown(lambda these: present(these[0]), [each]) for each in listings())

    def as_tables(these: Sequence[ListedReview]) -> str | bytes:
        document = _document(these, method, extension, players, min_loss)
        return rendered(document, extension, destination)

    if extension == "json":
        destination.put(entry_stream(one_by_one(lambda each: to_json(review_entry(each)))))
    elif extension == "txt":
        destination.put(one_by_one(lambda each: review_text(each, destination.paint)))
    elif extension == "html":
        from bganalyze.output.review_page import review_page

        destination.save(shown(review_page, list(listings())))
    else:
        destination.send(shown(as_tables, list(listings())))
    # Printed text and JSON have already said it, beside the match.
    for message in failures if destination.output or extension in ("csv", "md") else ():
        warn(message)
    finish(bool(failures))


def _document(
    listings: Sequence["ListedReview"],
    method: RatingMethod,
    extension: str,
    players: Sequence[str],
    min_loss: float | None,
) -> "Document":
    from bganalyze.output.document import Document, overview
    from bganalyze.reports.frames import plain_table
    from bganalyze.reports.report import build_tables
    from bganalyze.reports.rows import match_rows, rated_rows

    facts = [match_rows(each.review.match) for each in listings]
    # The listings have chosen the mistakes already. The other tables need every decision.
    listed = (replace(each.review, decisions=list(each.mistakes)) for each in listings)
    frames = build_tables(["mistakes"], facts, dict(enumerate(map(rated_rows, listed))), (), 0)
    if extension != "csv":
        rated = {place: rated_rows(each.review) for place, each in enumerate(listings)}
        others = [name for name in _TABLES if name not in frames]
        frames |= build_tables(others, facts, rated, players, min_loss)
    tables = [plain_table(name, frames[name]) for name in _TABLES if name in frames]
    document = Document("Match review", [f"Rated by {method}."], tables)
    if extension == "md":
        return overview(document, rows=sys.maxsize)._replace(notes=())
    return document
