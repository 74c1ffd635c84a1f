"""`bganalyze cache`."""

from typing import Annotated

import typer

from bganalyze.cli.console import write
from bganalyze.cli.options import TextOrJson, format_option
from bganalyze.render.terminal import safe


def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Delete everything in the cache.")] = False,
    format: Annotated[TextOrJson, format_option()] = TextOrJson.TEXT,
) -> None:
    """Show the size of the analysis cache, or clear it."""
    from rich.filesize import decimal

    from bganalyze.app.store import cache_sizes, clear_cache, store_path
    from bganalyze.render.files.match_json import as_json

    sizes = cache_sizes()
    folder, total = str(store_path().parent), sum(sizes.values())
    if clear:
        clear_cache()
    if format is TextOrJson.JSON:
        write(as_json({"folder": folder, "bytes": total, "parts": sizes, "cleared": clear}))
    elif not total:
        write(f"The cache in {safe(folder)} is empty.\n")
    elif clear:
        write(f"Cleared {decimal(total)} from {safe(folder)}.\n")
    else:
        write(
            f"The cache in {safe(folder)} takes {decimal(total)}.\n"
            "`bganalyze cache --clear` deletes it. Matches are then rated again when needed.\n"
        )
