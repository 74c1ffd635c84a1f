"""Checks matches, and counts what was found."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from bganalyze.app.matches import Batch
from bganalyze.diagnostics import Code
from bganalyze.errors import InputError
from bganalyze.replay.match import Match
from bganalyze.words import excerpt


def codes_named(options: Sequence[str]) -> set[Code]:
    names = [name.strip().lower() for option in options for name in option.split(",")]
    for name in names:
        if name not in list(Code):
            raise InputError(
                f"--ignore: there is no code {excerpt(name)}; the codes are {', '.join(Code)}"
            )
    return set(map(Code, names))


def check_batch(
    batch: Batch, present: Callable[[Match], str], ignored: Container[Code], totals: Counter[str]
) -> Iterator[str]:
    """Each match as its worker presents it. `totals` counts verdicts and severities meanwhile."""
    for text, counts in batch.by_match(partial(_check, present, ignored)):
        totals.update(counts)
        yield text


def _check(
    present: Callable[[Match], str], ignored: Container[Code], match: Match
) -> tuple[str, list[str]]:
    match.diagnostics = [found for found in match.diagnostics if found.code not in ignored]
    counts = [found.severity.value for found in match.diagnostics]
    counts.append("unreadable" if not match.is_readable else "valid" if match.valid else "invalid")
    if any(error.code.may_be_a_typo for error in match.errors):
        counts.append("fixable")
    return present(match), counts
