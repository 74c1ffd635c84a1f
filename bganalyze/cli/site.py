"""The options with which `report` and `standings` write a site."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.cli.console import inform, warn
from bganalyze.cli.destination import Destination
from bganalyze.cli.options import TableFormat
from bganalyze.errors import InputError

if TYPE_CHECKING:
    from bganalyze.runtime.site_folder import SiteFolder


@dataclass(kw_only=True)
class SiteOptions:
    site: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write or update a site, with a page for every match."),
    ] = None
    audit: Annotated[
        bool, typer.Option("--audit", help="Add the faults and discrepancies to the site.")
    ] = False

    def folder(
        self, destination: Destination, tables: list[str] | None, format: TableFormat
    ) -> "SiteFolder | None":
        """Asked before the work, so that a refusal costs nothing."""
        if self.site is None:
            if self.audit:
                raise InputError("--audit needs --site")
            return None
        if destination.output or tables or format is not TableFormat.TEXT:
            raise InputError("--site cannot be used with --output, --table or --format")
        from bganalyze.runtime.site_folder import SiteFolder

        return SiteFolder(self.site, destination.force, warn)


def publish(folder: "SiteFolder", pages: Iterable[tuple[str, str]]) -> None:
    for address, page in pages:
        folder.write(address, page)
    inform(f"Wrote a site of {folder.finish():,} pages. Open {folder.root / 'index.html'}")
