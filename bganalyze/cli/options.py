"""The options that several commands share: what they read, and where their result goes."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bganalyze.app.matches import Batch, Reading, file_identity, is_earlier_report
from bganalyze.cli.console import inform, warn, write_all
from bganalyze.errors import InputError
from bganalyze.formats.sources import STDIN
from bganalyze.formats.tags import ANY_NUMBER_OF_AUTO_DOUBLES
from bganalyze.render.terminal import Styler, styler_for
from bganalyze.rules.position import Variant
from bganalyze.runtime.saving import refuse_to_overwrite, save
from bganalyze.runtime.workers import Workers, available_cores

if TYPE_CHECKING:
    from bganalyze.render.tables import Document
    from bganalyze.runtime.site_folder import SiteFolder

_EXTENSIONS = {"text": "txt", "markdown": "md"}


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


class TableFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def format_option() -> Any:
    return typer.Option("--format", "-f", case_sensitive=False, help="What to print.")


def _reading_option(help: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Reading", show_default=False, **limits)


Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Files, folders to search, or - for standard input."),
]
Players = Annotated[
    list[str] | None, typer.Option("--player", metavar="NAME", help="Only this player. Repeatable.")
]
AliasFile = Annotated[
    str | None,
    typer.Option(
        "--aliases", metavar="FILE", help="A TOML file that lists each player's other names."
    ),
]
MinLoss = Annotated[
    float | None,
    typer.Option(
        min=0, metavar="EQUITY", help="The smallest loss that counts as a mistake (usually 0.02)."
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that already exists.")]


@dataclass(kw_only=True)
class ReadingOptions:
    encoding: Annotated[
        str | None,
        _reading_option(
            "The files' encoding, if it is not UTF-8, UTF-16 or Windows-1252.", metavar="NAME"
        ),
    ] = None
    variant: Annotated[
        Variant | None,
        _reading_option(
            "The game played: backgammon, nackgammon or hypergammon.",
            metavar="NAME",
            case_sensitive=False,
        ),
    ] = None
    jacoby: Annotated[
        bool | None,
        _reading_option(
            "For money: gammons count only once the cube is turned.", "--jacoby/--no-jacoby"
        ),
    ] = None
    beavers: Annotated[
        bool | None,
        _reading_option("For money: beavers and raccoons are allowed.", "--beavers/--no-beavers"),
    ] = None
    auto_doubles: Annotated[
        int | None,
        _reading_option(
            "For money: the most automatic doubles in one game.",
            min=0,
            max=ANY_NUMBER_OF_AUTO_DOUBLES,
            metavar="N",
        ),
    ] = None
    shorthand: Annotated[
        bool, _reading_option("The files are notes typed in shorthand.", "--shorthand")
    ] = False

    @cached_property
    def reading(self) -> Reading:
        return Reading(
            encoding=self.encoding,
            jacoby=self.jacoby,
            beavers=self.beavers,
            auto_doubles=self.auto_doubles,
            variant=self.variant,
            shorthand=self.shorthand,
        )


@dataclass(kw_only=True)
class BatchOptions(ReadingOptions):
    paths: Paths
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            min=1,
            max=1024,
            metavar="N",
            help="How many processes to use (usually one for each core).",
        ),
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    ] = None

    @cached_property
    def workers(self) -> Workers:
        return Workers(self.jobs or available_cores(), self.scheduler)

    @cached_property
    def batch(self) -> Batch:
        return Batch(self.paths, self.reading, self.workers)


@dataclass(kw_only=True)
class Destination:
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a file, in the format of its extension."
        ),
    ] = None
    force: Force = False

    def protect(self, path: str | None) -> None:
        """Refuse to write over this input, even with --force."""
        identity = file_identity(self.output) if self.output else None
        if path and identity and file_identity(path) == identity:
            raise InputError(
                f"--output would replace {'standard input' if path == STDIN else path}, "
                "which this command reads; choose another name for the output"
            )

    def protect_batch(self, batch: Batch) -> None:
        """The same for every file of a batch. An earlier report is no input, and is not read."""
        if self.output and (sources := batch.sources_at(self.output)):
            if not is_earlier_report(sources[0], batch.reading):
                self.protect(sources[0].path)
            batch.leave_out(self.output)

    def extension(self, *allowed: str) -> str | None:
        """The format of the output file. Asked before the work, so that a refusal costs nothing."""
        if self.output is None:
            return None
        extension = self.output.suffix.lower().removeprefix(".")
        extension = {"htm": "html", "markdown": "md"}.get(extension, extension)
        if extension not in allowed:
            raise InputError(f"--output must end in one of .{', .'.join(allowed)}")
        if not self.force:
            refuse_to_overwrite(self.output)
        return extension

    def table_extension(self, format: TableFormat) -> str:
        """That of --output, or else the one that --format stands for."""
        printed = _EXTENSIONS.get(format, format.value)
        return self.extension("html", "xlsx", "md", "csv", "json", "txt") or printed

    @property
    def style(self) -> Styler:
        return Styler() if self.output else styler_for(sys.stdout)

    def put(self, pieces: Iterable[str]) -> None:
        if self.output:
            self.save("".join(pieces))
        else:
            write_all(pieces)

    def rendered(self, document: "Document", extension: str) -> str | bytes:
        from bganalyze.render.files.document import rendered

        return rendered(document, extension, self.style, is_saved=bool(self.output))

    def send(self, content: str | bytes) -> None:
        """Text is printed or saved. Bytes are only ever saved."""
        if isinstance(content, str):
            self.put([content])
        else:
            self.save(content)

    def save(self, content: str | bytes) -> None:
        if self.output:
            data = (
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            save(self.output, data, overwrite=self.force)
            inform(f"Wrote {self.output}")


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
