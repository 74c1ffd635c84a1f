"""`bganalyze check`."""

import sys
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from itertools import chain
from typing import Annotated

import typer

from bganalyze.cli.console import finish, write, write_all
from bganalyze.cli.options import Batch, format_option
from bganalyze.diagnostics import Code
from bganalyze.errors import InputError
from bganalyze.output import diagnostics
from bganalyze.output.entries import entry_stream, match_entry, to_json
from bganalyze.output.terminal import Paint, paint_for
from bganalyze.replay.match import Match
from bganalyze.words import count_of, excerpt


class CheckFormat(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    CSV = "csv"
    JUNIT = "junit"


def check(
    batch: Batch,
    format: Annotated[CheckFormat, format_option()] = CheckFormat.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Drop this code. Repeatable.")
    ] = None,
) -> None:
    """Validate matches: every play, cube action, result and score line."""
    paint = paint_for(sys.stdout)
    present = partial(
        _present, format=format, strict=strict, ignored=_codes(ignore or []), paint=paint
    )
    totals: Counter[str] = Counter()

    def pieces() -> Iterator[str]:
        for piece, counts in batch.by_match(present):
            totals.update(counts)
            yield piece

    if format is CheckFormat.JSON:
        write_all(entry_stream(pieces()))
    elif format is CheckFormat.CSV:
        write_all(chain([diagnostics.CSV_HEADER], pieces()))
    elif format is CheckFormat.JUNIT:
        write_all(chain([diagnostics.JUNIT_START], pieces(), [diagnostics.JUNIT_END]))
    else:
        write_all(pieces())
        write(_closing_count(totals, len(batch.sources), paint))
    finish(bool(totals["error"] or (strict and totals["warning"])))


def _codes(options: list[str]) -> set[Code]:
    names = [name.strip().lower() for option in options for name in option.split(",")]
    for name in names:
        if name not in list(Code):
            raise InputError(
                f"--ignore: there is no code {excerpt(name)}; the codes are {', '.join(Code)}"
            )
    return set(map(Code, names))


def _present(
    match: Match, format: CheckFormat, strict: bool, ignored: set[Code], paint: Paint
) -> tuple[str, list[str]]:
    """A match's output, and what it adds to the closing count."""
    match.diagnostics = [found for found in match.diagnostics if found.code not in ignored]
    counts = [found.severity.value for found in match.diagnostics]
    counts.append("unreadable" if not match.is_readable else "valid" if match.valid else "invalid")
    if any(error.code.may_be_a_slip for error in match.errors):
        counts.append("fixable")
    match format:
        case CheckFormat.TEXT:
            return diagnostics.in_full(match, paint), counts
        case CheckFormat.CONCISE:
            return diagnostics.concise(match, paint), counts
        case CheckFormat.JSON:
            return to_json(match_entry(match)), counts
        case CheckFormat.CSV:
            return diagnostics.as_csv(match), counts
        case CheckFormat.JUNIT:
            return diagnostics.as_junit(match, strict), counts


def _closing_count(totals: Counter[str], files: int, paint: Paint) -> str:
    matches = count_of(totals["valid"] + totals["invalid"], "match", "matches")
    verdicts = f"{totals['valid']:,} valid, {totals['invalid']:,} invalid"
    if totals["unreadable"]:
        verdicts += f", {count_of(totals['unreadable'], 'file')} unreadable"
    found = f"{count_of(totals['error'], 'error')}, {count_of(totals['warning'], 'warning')}"
    line = f"Checked {matches} in {count_of(files, 'file')}: {verdicts}. {found}."
    fixable = count_of(totals["fixable"], "match", "matches")
    hint = f"`bganalyze fix` may find the slip in {fixable}.\n" if totals["fixable"] else ""
    return f"{paint(line, 'bold', 'red' if totals['error'] else 'green')}\n{hint}"
