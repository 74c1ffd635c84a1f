"""`bganalyze convert`."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from bganalyze.cli.console import complain, finish, inform, warn, write
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import BatchOptions, flag, force_option, option
from bganalyze.errors import InputError
from bganalyze.formats.registry import TARGETS, format_named, write_records
from bganalyze.record import Record
from bganalyze.render.terminal import safe
from bganalyze.rules.plays import Notation
from bganalyze.words import count_of

Target = StrEnum("Target", TARGETS)  # type: ignore[misc]


@dataclass
class ConvertCommand(BatchOptions, EngineOptions):
    """Write valid matches or positions in another format, or as clean text."""

    to: Target = option("--to", "The format to write.", default=...)
    out: Path | None = option("--out DIR", "Write DIR/<stem>.<format>, instead of printing.")
    notation: Notation = option(
        "--notation",
        "How a .mat file spells plays. standard is 24/13 bar/22 6/off(2). "
        "numeric has one step for each die, with 25 for the bar and 0 for off.",
        default=Notation.STANDARD,
    )
    analyze: bool = flag("--analyze", "Put our analysis in it (sgf, xg, xgp or ogxm).")
    force: bool = force_option()

    def run(self) -> None:
        from bganalyze.app.convert import Request, convert_sources, sources_to_convert
        from bganalyze.render.text.convert import refusals, remarks

        if self.out and self.out.suffix.lower() == f".{self.to}" and not self.out.is_dir():
            raise InputError(
                f"--out names a folder; for one file, redirect the output: > {self.out}"
            )
        format = format_named(self.to)
        if not self.analyze and (self.engine or self.level):
            raise InputError("--engine and --level need --analyze")
        if self.analyze and not format.holds_analysis:
            raise InputError(f"{self.to} cannot hold analysis; use --to sgf, xg, xgp or ogxm")
        if format.pack and not self.out and sys.stdout.isatty():
            raise InputError(
                f"an .{self.to} file is not text; name a folder with --out, or redirect it"
            )
        sources = sources_to_convert(self.paths, self.reading, self.workers, self.to)
        if format.pack and not self.out and len(sources) > 1:
            raise InputError(f"an .{self.to} file holds one match; name a folder with --out")
        is_new = self.analyze and not self.method().is_stored
        request = Request(
            str(self.to),
            self.notation,
            self.out,
            self.force,
            self.rater(self.method()) if is_new else None,
        )
        printed: list[Record] = []
        written = failures = 0
        for conversion in convert_sources(sources, self.reading, self.workers, request):
            for message in refusals(conversion):
                complain(message)
            for message in remarks(conversion):
                warn(message)
            printed += conversion.records
            written += conversion.path is not None
            failures += bool(conversion.errors or conversion.problem)
        if printed and format.pack:
            sys.stdout.buffer.write(request.written(printed))
        elif printed:
            text = write_records(printed, self.to, self.notation)
            write("\n".join(map(safe, text.split("\n"))) if sys.stdout.isatty() else text)
        if self.out:
            inform(f"Wrote {count_of(written, 'file')} to {self.out}")
        finish(bool(failures))
