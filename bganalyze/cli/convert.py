"""`bganalyze convert`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bganalyze.cli.console import complain, finish, inform, warn, write
from bganalyze.cli.engine_options import EngineOptions
from bganalyze.cli.options import BatchOptions, Force
from bganalyze.errors import InputError
from bganalyze.formats.registry import TARGETS, format_named, write_records
from bganalyze.record import Record
from bganalyze.render.terminal import safe
from bganalyze.rules.plays import Notation
from bganalyze.words import count_of

Target = StrEnum("Target", TARGETS)  # type: ignore[misc]


def convert(
    inputs: BatchOptions,
    engine: EngineOptions,
    to: Annotated[Target, typer.Option(case_sensitive=False, help="The format to write.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write DIR/<stem>.<format>, instead of printing."),
    ] = None,
    notation: Annotated[
        Notation,
        typer.Option(
            case_sensitive=False,
            help="How a .mat file spells plays. standard is 24/13 bar/22 6/off(2). "
            "numeric has one step for each die, with 25 for the bar and 0 for off.",
        ),
    ] = Notation.STANDARD,
    analyze: Annotated[
        bool, typer.Option("--analyze", help="Put our analysis in it (sgf, xg, xgp or ogxm).")
    ] = False,
    force: Force = False,
) -> None:
    """Write valid matches or positions in another format, or as clean text."""
    from bganalyze.app.convert import Request, convert_sources, sources_to_convert
    from bganalyze.render.text.convert import refusals, remarks

    if out and out.suffix.lower() == f".{to}" and not out.is_dir():
        raise InputError(f"--out names a folder; for one file, redirect the output: > {out}")
    format = format_named(to)
    if not analyze and (engine.engine or engine.level):
        raise InputError("--engine and --level need --analyze")
    if analyze and not format.holds_analysis:
        raise InputError(f"{to} cannot hold analysis; use --to sgf, xg, xgp or ogxm")
    if format.pack and not out and sys.stdout.isatty():
        raise InputError(f"an .{to} file is not text; name a folder with --out, or redirect it")
    sources = sources_to_convert(inputs.paths, inputs.reading, inputs.workers, to)
    if format.pack and not out and len(sources) > 1:
        raise InputError(f"an .{to} file holds one match; name a folder with --out")
    is_new = analyze and not engine.method().is_stored
    request = Request(
        str(to), notation, out, force, engine.rater(engine.method()) if is_new else None
    )
    printed: list[Record] = []
    written = failures = 0
    for conversion in convert_sources(sources, inputs.reading, inputs.workers, request):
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
        text = write_records(printed, to, notation)
        write("\n".join(map(safe, text.split("\n"))) if sys.stdout.isatty() else text)
    if out:
        inform(f"Wrote {count_of(written, 'file')} to {out}")
    finish(bool(failures))
