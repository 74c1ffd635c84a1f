"""Prints or saves a document of tables, in the format asked for."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from bganalyze.cli.console import write
from bganalyze.cli.options import Destination, TableFormat
from bganalyze.output.document import Document, as_json, as_markdown, as_text, as_workbook
from bganalyze.output.tables import csv_table
from bganalyze.output.terminal import Paint, paint_for

_EXTENSIONS = {TableFormat.TEXT: "txt", TableFormat.MARKDOWN: "md"}


def chosen_format(destination: Destination, format: str) -> str:
    """As an extension: that of --output, or else the one that --format stands for."""
    printed = _EXTENSIONS.get(TableFormat(format), format)
    return destination.extension("html", "xlsx", "md", "csv", "json", "txt") or printed


def deliver(
    document: Document,
    extension: str,
    destination: Destination,
    json: Callable[[], Mapping[str, Any]],
    page: Callable[[Document], str],
) -> None:
    paint = Paint() if destination.output else paint_for(sys.stdout)
    if extension == "xlsx":
        destination.save(as_workbook(document))
        return
    renderers: dict[str, Callable[[], str]] = {
        "txt": lambda: as_text(document, paint),
        "md": lambda: as_markdown(document),
        "csv": lambda: csv_table(document.tables[0]),
        "json": lambda: as_json(json()),
        "html": lambda: page(document),
    }
    text = renderers[extension]()
    if destination.output:
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        destination.save("\ufeff" + text if extension == "csv" and not text.isascii() else text)
    else:
        write(text)
