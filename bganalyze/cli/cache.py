"""`bganalyze cache`."""

from typing import Annotated

import typer

from bganalyze.cli.console import write
from bganalyze.cli.options import TextOrJson, format_option
from bganalyze.render.text.terminal import safe


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete everything in the cache.")] = False,
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
) -> None:
    """Show the size of the analysis cache, or clear it."""
    from rich.filesize import decimal

    from bganalyze.app.cache import cache_folder, cache_parts, clear_cache
    from bganalyze.render.files.document import as_json

    sizes = {part.name: part.size for part in (clear_cache() if clear else cache_parts())}
    folder, total = str(cache_folder()), sum(sizes.values())
    if format is TextOrJson.JSON:
        write(as_json({"folder": folder, "bytes": total, "parts": sizes, "cleared": clear}))
    elif not total:
        write(f"The cache in {safe(folder)} is empty.\n")
    elif clear:
        write(f"Cleared {decimal(total)} from {safe(folder)}.\n")
    else:
        write(
            f"The cache in {safe(folder)} takes {decimal(total)}: {decimal(sizes['evaluations'])} "
            f"of the engines' evaluations, and {decimal(sizes['matches'])} of rated matches.\n"
            "`bganalyze cache --clear` deletes it. Matches are then rated again when needed.\n"
        )
