"""`bganalyze analyze`."""

from collections.abc import Iterator
from typing import Annotated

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
    from bganalyze.app.analyze import REVIEW_TABLES, ListedReview, review_batch
    from bganalyze.app.archive import Archive
    from bganalyze.app.event_settings import load_aliases
    from bganalyze.app.rating import failure_message
    from bganalyze.app.report import report_archive
    from bganalyze.app.sharing import SHARED_FORMATS, labels_of, shared_review
    from bganalyze.render.text.review import review_document, review_json, review_text

    destination.protect(aliases)
    extension, people = destination.table_extension(format), load_aliases(aliases)
    players = [people.person(name) for name in player or []]
    method = engine.method()
    top = _MISTAKES_IN_TEXT if top is None and extension == "txt" else top
    failures: list[str] = []

    def reviews() -> Iterator[ListedReview]:
        for each in review_batch(
            inputs.batch, engine.rater(method), players, min_loss, top, people
        ):
            failures.extend([failure_message(each.review)] if each.review.has_failed else [])
            yield each

    if extension == "json":
        destination.put(json_stream(to_json(review_json(each)) for each in reviews()))
    elif extension == "txt":
        destination.put(review_text(each, destination.style) for each in reviews())
    elif extension == "html":
        from bganalyze.render.pages.review import review_page

        these = list(reviews())
        named = zip(these, labels_of(each.review.match.path for each in these), strict=True)
        destination.save(
            review_page([e._replace(review=shared_review(e.review, n)) for e, n in named])
        )
    else:
        archive = Archive(
            inputs.batch, engine.rater(method), people, warn, None, extension in SHARED_FORMATS
        )
        report = report_archive(archive, REVIEW_TABLES, players, min_loss, top=top)
        failures += [
            f"{m.summary.path} could not be analysed: {m.rated.failure}"
            for m in report.play.matches
            if m.rated.failure
        ]
        failures += [
            f"{s.path} could not be analysed: {s.first_error}"
            for s in archive.summaries
            if not s.is_readable
        ]
        destination.send(
            destination.rendered(review_document(report, method, extension), extension)
        )
    # Printed text and JSON have already said it, beside the match.
    for message in failures if destination.output or extension in ("csv", "md") else ():
        warn(message)
    finish(bool(failures))
