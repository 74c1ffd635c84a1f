"""Prints or saves a document of tables, in the format asked for."""

from bganalyze.cli.destination import Destination
from bganalyze.output.document import Document, as_markdown, as_text, as_workbook
from bganalyze.output.tables import csv_table


def deliver(document: Document, extension: str, destination: Destination) -> None:
    """Any format but JSON and HTML, which each command lays out in its own way."""
    destination.send(rendered(document, extension, destination))


def rendered(document: Document, extension: str, destination: Destination) -> str | bytes:
    if extension == "xlsx":
        return as_workbook(document)
    if extension == "csv":
        text = csv_table(document.tables[0])
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        return f"\ufeff{text}" if destination.output and not text.isascii() else text
    return as_markdown(document) if extension == "md" else as_text(document, destination.paint)
