"""`bganalyze convert`."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from bganalyze.cli.console import complain, finish, inform, warn, write
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import BatchOptions, flag, force_option, option
from bganalyze.errors import InputError
from bganalyze.formats.registry import TARGETS, format_named, write_file, write_records
from bganalyze.record import Record
from bganalyze.render.terminal import safe
from bganalyze.render.text.check import place_of
from bganalyze.rules.plays import Notation
from bganalyze.words import count_of

if TYPE_CHECKING:
    from bganalyze.app.convert import Conversion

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

        to, out, format = str(self.to), self.out, format_named(self.to)
        if out and out.suffix.lower() == f".{to}" and not out.is_dir():
            raise InputError(f"--out names a folder; for one file, redirect the output: > {out}")
        if not self.analyze and (self.engine or self.level):
            raise InputError("--engine and --level need --analyze")
        if self.analyze and not format.holds_analysis:
            raise InputError(f"{to} cannot hold analysis; use --to sgf, xg, xgp or ogxm")
        if format.pack and not out and sys.stdout.isatty():
            raise InputError(f"an .{to} file is not text; name a folder with --out, or redirect it")
        sources = sources_to_convert(self.paths, self.reading, self.workers, to)
        if format.pack and not out and len(sources) > 1:
            raise InputError(f"an .{to} file holds one match; name a folder with --out")
        rater = self.rater(self.method()) if self.analyze and not self.method().is_stored else None
        request = Request(to, self.notation, out, self.force, rater)
        printed: list[Record] = []
        saved = failures = 0
        for conversion in convert_sources(sources, self.reading, self.workers, request):
            _tell(conversion)
            printed += conversion.records
            saved += conversion.is_saved
            failures += bool(conversion.errors or conversion.problem)
        if printed and format.pack:
            sys.stdout.buffer.write(write_file(printed, to))
        elif printed:
            text = write_records(printed, to, self.notation)
            write("\n".join(map(safe, text.split("\n"))) if sys.stdout.isatty() else text)
        if out:
            inform(f"Wrote {count_of(saved, 'file')} to {out}")
        finish(bool(failures))


def _tell(conversion: "Conversion") -> None:
    source = conversion.source
    for error in conversion.errors:
        is_a_typo = conversion.may_be_mended and error.code.may_be_a_typo
        advice = "; `bganalyze fix` may mend it" if is_a_typo else ""
        complain(f"{place_of(source, error)}: not converted: {error.message}{advice}")
    if conversion.problem:
        complain(conversion.problem)
    for found in conversion.warnings:
        warn(f"{place_of(source, found)}: {found.message} (the converted file does not show this)")
    for note in conversion.notes:
        warn(f"{source}: {note}")
