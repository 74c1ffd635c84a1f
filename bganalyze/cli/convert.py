"""`bganalyze convert`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bganalyze.cli.console import complain, finish, inform, warn, write
from bganalyze.cli.options import BatchOptions, Force
from bganalyze.errors import InputError
from bganalyze.formats.registry import WRITABLE, write_records
from bganalyze.record import Record
from bganalyze.render.text.terminal import safe
from bganalyze.rules.plays import Notation
from bganalyze.words import count_of

Target = StrEnum("Target", WRITABLE)  # type: ignore[misc]


def convert(
    inputs: BatchOptions,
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
    force: Force = False,
) -> None:
    """Write valid matches in another format, or as clean text."""
    from bganalyze.app.convert import convert_batch
    from bganalyze.render.text.convert import refusals, remarks

    if out and out.suffix.lower() == f".{to}" and not out.is_dir():
        raise InputError(f"--out names a folder; for one file, redirect the output: > {out}")
    printed: list[Record] = []
    written = failures = 0
    for conversion in convert_batch(inputs.batch, str(to), notation, out, force):
        for message in refusals(conversion):
            complain(message)
        for message in remarks(conversion):
            warn(message)
        printed += conversion.records
        written += conversion.path is not None
        failures += bool(conversion.errors or conversion.problem)
    if printed:
        text = write_records(printed, to, notation)
        write("\n".join(map(safe, text.split("\n"))) if sys.stdout.isatty() else text)
    if out:
        inform(f"Wrote {count_of(written, 'file')} to {out}")
    finish(bool(failures))
