"""`bganalyze analyze`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.analysis.evaluation import Level
from bganalyze.analysis.method import Method, choose_method
from bganalyze.cli.console import finish, warn, write_all
from bganalyze.cli.options import (
    Batch,
    Destination,
    EngineOptions,
    MinLoss,
    Players,
    TextOrJson,
    format_option,
)
from bganalyze.output.entries import dumped, entry_stream
from bganalyze.output.terminal import Paint, paint_for

if TYPE_CHECKING:
    from bganalyze.analysis.decisions import Decision
    from bganalyze.analysis.review import Review

_MISTAKES_IN_TEXT = 5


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
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
) -> None:
    """Rate every play and cube decision, and show the worst mistakes."""
    from bganalyze.batch.summary import seats_of
    from bganalyze.cli.delivery import chosen_format
    from bganalyze.cli.rating import reviews
    from bganalyze.output.review import review_entry, review_text

    extension = chosen_format(destination, format)
    method = choose_method(engine.engine, engine.level or Level.STANDARD)
    top = _MISTAKES_IN_TEXT if top is None and extension == "txt" else top
    failures, seats_found = [], set()

    def rated() -> Iterator[tuple["Review", list["Decision"]]]:
        for _, review in reviews(batch, method, engine.no_cache):
            if review.has_failed:
                failures.append(review.match.path)
            seats = seats_of(player or [], review.match.players)
            seats_found.update(seats)
            yield review, [d for d in review.worse_than(min_loss) if d.seat in seats][:top]

    paint = Paint() if destination.output else paint_for(sys.stdout)
    if extension == "json":
        _put(entry_stream(dumped(review_entry(*each)) for each in rated()), destination)
    elif extension == "txt":
        _put((review_text(*each, paint) for each in rated()), destination)
    elif extension == "html":
        from bganalyze.output.review_page import review_page

        destination.save(review_page(list(rated())))
    else:
        _save_tables(
            [review for review, _ in rated()],
            method,
            extension,
            destination,
            player or [],
            min_loss,
        )
    for path in failures if destination.output else ():
        warn(f"{path} could not be analysed; {destination.output} says why")
    if not seats_found:
        warn("no match has a player of that name")
    finish(bool(failures))


def _put(pieces: Iterable[str], destination: Destination) -> None:
    if destination.output:
        destination.save("".join(pieces))
    else:
        write_all(pieces)


def _save_tables(
    reviews: Sequence["Review"],
    method: Method,
    extension: str,
    destination: Destination,
    players: Sequence[str],
    min_loss: float | None,
) -> None:
    from bganalyze.cli.delivery import deliver
    from bganalyze.output.document import Document, overview
    from bganalyze.reports.frames import plain_table
    from bganalyze.reports.report import build_tables
    from bganalyze.reports.rows import facts_of, rated_facts_of

    names = [
        "matches",
        "ratings",
        "match-ratings",
        "mistakes",
        "decisions",
        "diagnostics",
        "left-out",
    ]
    facts = [facts_of(review.match) for review in reviews]
    rated = dict(enumerate(map(rated_facts_of, reviews)))
    frames = build_tables(
        ["mistakes"] if extension == "csv" else names, facts, rated, players, min_loss
    )
    tables = [plain_table(*named) for named in frames.items()]
    document = Document("Match review", [f"Rated by {method}."], tables)
    if extension == "md":
        document = overview(document, rows=50)._replace(notes=())
    deliver(document, extension, destination, json=dict, page=str)
