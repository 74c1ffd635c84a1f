"""Where a command's result goes: standard output, or the file that --output names."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from bganalyze.batch.saving import refuse_to_overwrite, save
from bganalyze.cli.console import chatter, write_all
from bganalyze.cli.options import Force, TableFormat
from bganalyze.diagnostics import InputError
from bganalyze.output.terminal import Paint, paint_for

_EXTENSIONS = {TableFormat.TEXT: "txt", TableFormat.MARKDOWN: "md"}


@dataclass(kw_only=True)
class Destination:
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a file, in the format of its extension."
        ),
    ] = None
    force: Force = False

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
    def paint(self) -> Paint:
        return Paint() if self.output else paint_for(sys.stdout)

    def put(self, pieces: Iterable[str]) -> None:
        if self.output:
            self.save("".join(pieces))
        else:
            write_all(pieces)

    def save(self, content: str | bytes) -> None:
        if self.output:
            data = (
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            save(self.output, data, overwrite=self.force)
            chatter(f"Wrote {self.output}")
