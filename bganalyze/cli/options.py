"""The options that several commands share: what they read, and where their result goes.

A group of options is a dataclass. A command inherits the groups that it takes, and adds its own
options and a `run`. Typer reads them all from the constructor.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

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

EXTENSIONS = {"text": "txt", "markdown": "md", "htm": "html"}
_READING, _OUTPUT = "Reading", "Output"  # panels of the help


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


class TableFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def option(
    usage: str, help: str, panel: str | None = None, default: Any = None, **limits: Any
) -> Any:
    """`usage` is as the help shows it: the option's names, and then what stands for its value."""
    names = [word for word in usage.split() if word.startswith("-")]
    shown: Any = {"metavar": " ".join(usage.split()[len(names) :]) or None, "help": help}
    return typer.Option(
        default, *names, case_sensitive=False, rich_help_panel=panel, **shown, **limits
    )


def argument(name: str, help: str, default: Any = ...) -> Any:
    return typer.Argument(default, metavar=name, help=help)


flag = partial(option, default=False)
format_option = partial(option, "--format -f", "What to print.", _OUTPUT)
force_option = partial(flag, "--force", "Replace a file that already exists.", _OUTPUT)


@dataclass
class ReadingOptions:
    encoding: str | None = option(
        "--encoding NAME",
        "The files' encoding, if it is not UTF-8, UTF-16 or Windows-1252.",
        _READING,
    )
    variant: Variant | None = option(
        "--variant NAME", "The game played: backgammon, nackgammon or hypergammon.", _READING
    )
    jacoby: bool | None = option(
        "--jacoby/--no-jacoby", "For money: gammons count only once the cube is turned.", _READING
    )
    beavers: bool | None = option(
        "--beavers/--no-beavers", "For money: beavers and raccoons are allowed.", _READING
    )
    auto_doubles: int | None = option(
        "--auto-doubles N",
        "For money: the most automatic doubles in one game.",
        _READING,
        min=0,
        max=ANY_NUMBER_OF_AUTO_DOUBLES,
    )
    shorthand: bool = flag("--shorthand", "The files are notes typed in shorthand.", _READING)

    @cached_property
    def reading(self) -> Reading:
        return Reading(**{field.name: getattr(self, field.name) for field in fields(Reading)})


@dataclass
class BatchOptions(ReadingOptions):
    paths: list[str] = argument("PATH...", "Files, folders to search, or - for standard input.")
    jobs: int | None = option(
        "--jobs -j N",
        "How many processes to use (usually one for each core).",
        _READING,
        min=1,
        max=1024,
    )
    scheduler: str | None = option(
        "--scheduler ADDRESS", "Run the jobs on this Dask cluster.", _READING
    )

    @cached_property
    def workers(self) -> Workers:
        return Workers(self.jobs or available_cores(), self.scheduler)

    @cached_property
    def batch(self) -> Batch:
        return Batch(self.paths, self.reading, self.workers)


@dataclass
class Destination:
    output: Path | None = option(
        "--output -o FILE", "Write a file, in the format of its extension.", _OUTPUT
    )
    force: bool = force_option()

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
        extension = EXTENSIONS.get(extension, extension)
        if extension not in allowed:
            raise InputError(f"--output must end in one of .{', .'.join(allowed)}")
        if not self.force:
            refuse_to_overwrite(self.output)
        return extension

    def table_extension(self, format: TableFormat) -> str:
        """That of --output, or else the one that --format stands for."""
        printed = EXTENSIONS.get(format, format.value)
        return self.extension("html", "xlsx", "md", "csv", "json", "txt") or printed

    @property
    def style(self) -> Styler:
        return Styler() if self.output else styler_for(sys.stdout)

    def send(self, content: str | bytes | Iterable[str]) -> None:
        """Text, whole or in pieces, is printed or saved. Bytes are only ever saved."""
        if isinstance(content, str):
            content = [content]
        if self.output:
            if not isinstance(content, bytes):
                content = "".join(content).encode(errors="backslashreplace")
            save(self.output, content, overwrite=self.force)
            inform(f"Wrote {self.output}")
        elif not isinstance(content, bytes):
            write_all(content)

    def send_tables(self, document: "Document", extension: str) -> None:
        from bganalyze.render.files.document import rendered

        self.send(rendered(document, extension, self.style, is_saved=bool(self.output)))


@dataclass
class SiteOptions(Destination):
    site: Path | None = option(
        "--site DIR", "Write or update a site, with a page for every match.", _OUTPUT
    )
    audit: bool = flag("--audit", "Add the faults and discrepancies to the site.", _OUTPUT)

    def folder(self, tables: list[str] | None, format: TableFormat) -> "SiteFolder | None":
        """Asked before the work, so that a refusal costs nothing."""
        if self.site is None:
            if self.audit:
                raise InputError("--audit needs --site")
            return None
        if self.output or tables or format is not TableFormat.TEXT:
            raise InputError("--site cannot be used with --output, --table or --format")
        from bganalyze.runtime.site_folder import SiteFolder

        return SiteFolder(self.site, self.force, warn)


def publish(folder: "SiteFolder", pages: Iterable[tuple[str, str]]) -> None:
    for address, page in pages:
        folder.write(address, page)
    inform(f"Wrote a site of {folder.finish():,} pages. Open {folder.root / 'index.html'}")
