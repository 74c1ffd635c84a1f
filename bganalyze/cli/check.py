"""`bganalyze check`."""

import sys
from collections import Counter
from functools import partial
from typing import Annotated

import typer

from bganalyze.app.matches import check_batch, codes_named
from bganalyze.cli.console import finish, write_all
from bganalyze.cli.options import BatchOptions, format_option
from bganalyze.render.terminal import styler_for
from bganalyze.render.text.check import CheckFormat, checked_batch, checked_match


def check(
    inputs: BatchOptions,
    format: Annotated[CheckFormat, format_option()] = CheckFormat.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Leave out diagnostics with this code. Repeatable."),
    ] = None,
) -> None:
    """Validate matches: every play, cube action, result and score line."""
    batch, style = inputs.batch, styler_for(sys.stdout)
    totals: Counter[str] = Counter()
    present = partial(checked_match, format, strict, style)
    matches = check_batch(batch, present, codes_named(ignore or []), totals)
    write_all(checked_batch(format, matches, totals, len(batch.sources), style))
    finish(bool(totals["error"] or (strict and totals["warning"])))
