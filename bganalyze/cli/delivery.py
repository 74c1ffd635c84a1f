"""Prints or saves a document of tables, in the format asked for."""

from bganalyze.cli.destination import Destination
from bganalyze.output.document import Document, as_markdown, as_text, as_workbook
from bganalyze.output.tables import csv_table


def deliver(document: Document, extension: str, destination: Destination) -> None:
    """Any format but JSON and HTML, which each command lays out in its own way."""
    if extension == "xlsx":
        destination.save(as_workbook(document))
    elif extension == "csv":
        text = csv_table(document.tables[0])
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        destination.put(["\ufeff" if destination.output and not text.isascii() else "", text])
    elif extension == "md":
        destination.put([as_markdown(document)])
    else:
        destination.put([as_text(document, destination.paint)])
