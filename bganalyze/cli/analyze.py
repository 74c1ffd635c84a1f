"""`bganalyze analyze`."""

from typing import Annotated

import typer

from bganalyze.cli.console import finish, warn
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import (
    AliasFile,
    BatchOptions,
    Destination,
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
    from bganalyze.app.archive import SHARED_FORMATS, Archive
    from bganalyze.app.event_settings import load_aliases
    from bganalyze.app.report import REVIEW_TABLES, report_archive, review_archive
    from bganalyze.render.text.review import review_document, review_json, review_text

    destination.protect(aliases)
    extension, people = destination.table_extension(format), load_aliases(aliases)
    players = [people.person(name) for name in player or []]
    method = engine.method()
    top = _MISTAKES_IN_TEXT if top is None and extension == "txt" else top
    archive = Archive(inputs.batch, engine.rater(method), people, warn, extension in SHARED_FORMATS)
    reviews = review_archive(archive, players, min_loss, top)
    if extension == "json":
        destination.put(json_stream(to_json(review_json(each)) for each in reviews))
    elif extension == "txt":
        destination.put(review_text(each, destination.style) for each in reviews)
    elif extension == "html":
        from bganalyze.render.pages.review import review_page

        destination.save(review_page([each.explained() for each in reviews]))
    else:
        report = report_archive(archive, REVIEW_TABLES, players, min_loss, top=top)
        destination.send(
            destination.rendered(review_document(report, method, extension), extension)
        )
    # Printed text and JSON have already said it, beside the match.
    for message in (
        archive.failures.values() if destination.output or extension in ("csv", "md") else ()
    ):
        archive.warn(message)
    finish(bool(archive.failures))
