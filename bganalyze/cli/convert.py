"""`bganalyze convert`."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from bganalyze.app.conversion import output_paths, stem_of, why_unfaithful
from bganalyze.cli.console import complain, finish, inform, warn, write
from bganalyze.cli.options import Batch, Force
from bganalyze.errors import InputError
from bganalyze.formats.writing import WRITABLE, lost_in, write_records
from bganalyze.output.diagnostics import place_of
from bganalyze.output.terminal import safe
from bganalyze.record import Record
from bganalyze.replay.match import Match
from bganalyze.rules.score import Score
from bganalyze.rules.spelling import Notation
from bganalyze.runtime.saving import save
from bganalyze.words import count_of

Target = StrEnum("Target", WRITABLE)  # type: ignore[misc]


class _Converted(NamedTuple):
    record: Record | None  # None if it has errors
    score: Score
    messages: list[str]


def convert(
    batch: Batch,
    to: Annotated[Target, typer.Option(case_sensitive=False, help="The format to write.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write DIR/<stem>.<format>, instead of printing."),
    ] = None,
    notation: Annotated[
        Notation,
        typer.Option(
            case_sensitive=False, help="For mat: 24/13 bar/22 6/off(2), or a numeric step a die."
        ),
    ] = Notation.STANDARD,
    force: Force = False,
) -> None:
    """Write valid matches in another format, or as clean text."""
    if out and out.suffix.lower() == f".{to}" and not out.is_dir():
        raise InputError(f"--out names a folder; for one file, redirect the output: > {out}")
    printed: list[Record] = []
    failures = 0
    paths = output_paths(batch.sources, out, to) if out else [None] * len(batch.sources)
    files = batch.by_file(partial(_convert, str(to)))
    for source, path, matches in zip(batch.sources, paths, files, strict=True):
        try:
            records = _all_valid(matches)
            data = write_records(records, to, notation).encode(errors="replace")
            if reason := why_unfaithful(data, [match.score for match in matches]):
                raise InputError(f"{source.path}: not converted: written as {to}, {reason}")
            if path:
                save(path, data, force)
            else:
                printed += records
        except InputError as error:
            complain(str(error))
            failures += 1
            continue
        for message in dict.fromkeys(message for match in matches for message in match.messages):
            warn(f"{source.path}: {message}")
        if path and path.stem != stem_of(source):
            warn(f"{source.path}: written as {path.name}, since another input has its name")
    if printed:
        text = write_records(printed, to, notation)
        write("\n".join(map(safe, text.split("\n"))) if sys.stdout.isatty() else text)
    if out:
        inform(f"Wrote {count_of(len(batch.sources) - failures, 'file')} to {out}")
    finish(bool(failures))


def _all_valid(matches: Sequence[_Converted]) -> list[Record]:
    if refusals := [message for match in matches if not match.record for message in match.messages]:
        raise InputError("\n".join(refusals))
    return [match.record for match in matches if match.record]


def _convert(target: str, match: Match) -> _Converted:
    from bganalyze.replay.canonical import canonical_record

    if error := next(iter(match.errors), None):
        advice = "; `bganalyze fix` may mend it" if error.code.may_be_a_slip else ""
        refusal = f"{place_of(match.path, error)}: not converted: {error.message}{advice}"
        return _Converted(None, match.score, [refusal])
    record = canonical_record(match)
    return _Converted(record, match.score, list(lost_in(target, match.record, record)))
