"""`bganalyze cache`."""

from dataclasses import dataclass

from bganalyze.cli.console import write
from bganalyze.cli.options import TextOrJson, flag, format_option
from bganalyze.render.terminal import safe


@dataclass
class CacheCommand:
    """Show the size of the analysis cache, or clear it."""

    clear: bool = flag("--clear", "Delete everything in the cache.")
    format: TextOrJson = format_option(TextOrJson.TEXT)

    def run(self) -> None:
        from rich.filesize import decimal

        from bganalyze.app.store import cache_sizes, clear_cache, store_path
        from bganalyze.render.files.match_json import as_json

        sizes = cache_sizes()
        folder, total = str(store_path().parent), sum(sizes.values())
        if self.clear:
            clear_cache()
        if self.format is TextOrJson.JSON:
            write(
                as_json({"folder": folder, "bytes": total, "parts": sizes, "cleared": self.clear})
            )
        elif not total:
            write(f"The cache in {safe(folder)} is empty.\n")
        elif self.clear:
            write(f"Cleared {decimal(total)} from {safe(folder)}.\n")
        else:
            write(
                f"The cache in {safe(folder)} takes {decimal(total)}.\n"
                "`bganalyze cache --clear` deletes it. Matches are then rated again when needed.\n"
            )
