"""`bganalyze analyze`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, TypeVar

import typer

from bganalyze.cli.console import finish, warn
from bganalyze.cli.destination import Destination
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import (
    AliasFile,
    BatchOptions,
    MinLoss,
    Players,
    TableFormat,
    format_option,
)
from bganalyze.render.files.match_json import json_stream, to_json

T = TypeVar("T")

_MISTAKES_IN_TEXT = 5


def analyze(
    inputs: BatchOptions,
    engine: EngineOptions,
    destination: Destination,
    top: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="How many mistakes to show for each match (usually 5 in text, and all otherwise).",
        ),
    ] = None,
    player: Players = None,
    aliases: AliasFile = None,
    min_loss: MinLoss = None,
    format: Annotated[TableFormat, format_option()] = TableFormat.TEXT,
) -> None:
    """Rate every play and cube decision, and show the worst mistakes."""
    from bganalyze.app.analyze import ListedReview, review_batch, review_tables
    from bganalyze.app.event_settings import load_aliases
    from bganalyze.app.presenting import presented
    from bganalyze.app.rating import failure_message
    from bganalyze.app.sharing import SHARED_FORMATS, labels_of, shared_review
    from bganalyze.render.files.analyze import review_document
    from bganalyze.render.text.review import review_json, review_text

    destination.protect(aliases)
    extension, people = destination.table_extension(format), load_aliases(aliases)
    players = [people.person(name) for name in player or []]
    method = engine.method()
    top = _MISTAKES_IN_TEXT if top is None and extension == "txt" else top
    reviews = review_batch(inputs.batch, engine.rater(method), players, min_loss, top, people)
    failures: list[str] = []

    def together(
        present: Callable[[Sequence[ListedReview]], T], these: Sequence[ListedReview]
    ) -> T:
        def as_shared(these: Sequence[ListedReview]) -> T:
            labels = labels_of(each.review.match.path for each in these)
            named = zip(these, labels, strict=True)
            return present([e._replace(review=shared_review(e.review, n)) for e, n in named])

        output, these = presented(as_shared if extension in SHARED_FORMATS else present, these)
        failures.extend(failure_message(each.review) for each in these if each.review.has_failed)
        return output

    def one_by_one(present: Callable[[ListedReview], str]) -> Iterator[str]:
        return (together(lambda these: present(these[0]), [each]) for each in reviews)

    def as_tables(these: Sequence[ListedReview]) -> str | bytes:
        tables = review_tables(these, players, min_loss, only_mistakes=extension == "csv")
        return destination.rendered(review_document(tables, method, extension), extension)

    if extension == "json":
        destination.put(json_stream(one_by_one(lambda each: to_json(review_json(each)))))
    elif extension == "txt":
        destination.put(one_by_one(lambda each: review_text(each, destination.style)))
    elif extension == "html":
        from bganalyze.render.pages.review import review_page

        destination.save(together(review_page, list(reviews)))
    else:
        destination.send(together(as_tables, list(reviews)))
    # Printed text and JSON have already said it, beside the match.
    for message in failures if destination.output or extension in ("csv", "md") else ():
        warn(message)
    finish(bool(failures))
