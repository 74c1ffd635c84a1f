"""Where a command's result goes: standard output, or the file that --output names."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bganalyze.app.matches import Batch, file_identity, is_earlier_report
from bganalyze.cli.console import inform, write_all
from bganalyze.cli.options import Force, TableFormat
from bganalyze.errors import InputError
from bganalyze.formats.sources import STDIN
from bganalyze.render.text.terminal import Styler, styler_for
from bganalyze.runtime.saving import refuse_to_overwrite, save

if TYPE_CHECKING:
    from bganalyze.render.text.tables import Document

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
