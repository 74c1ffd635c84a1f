"""What `check` prints, in each of its formats."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain

from bganalyze.render.files.match_json import json_stream, match_json, to_json
from bganalyze.render.text import diagnostics
from bganalyze.render.text.terminal import Styler
from bganalyze.replay.match import Match
from bganalyze.words import count_of


class CheckFormat(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    CSV = "csv"
    JUNIT = "junit"


def checked_match(format: CheckFormat, strict: bool, style: Styler, match: Match) -> str:
    match format:
        case CheckFormat.TEXT:
            return diagnostics.in_full(match, style)
        case CheckFormat.CONCISE:
            return diagnostics.concise(match, style)
        case CheckFormat.JSON:
            return to_json(match_json(match))
        case CheckFormat.CSV:
            return diagnostics.as_csv(match)
        case CheckFormat.JUNIT:
            return diagnostics.as_junit(match, strict)


def checked_batch(
    format: CheckFormat, matches: Iterable[str], totals: Counter[str], files: int, style: Styler
) -> Iterator[str]:
    """The matches, with what goes around them. `totals` is read only after the last of them."""
    if format is CheckFormat.JSON:
        yield from json_stream(matches)
    elif format is CheckFormat.CSV:
        yield from chain([diagnostics.CSV_HEADER], matches)
    elif format is CheckFormat.JUNIT:
        yield from chain([diagnostics.JUNIT_START], matches, [diagnostics.JUNIT_END])
    else:
        yield from matches
        yield _closing_count(totals, files, style)


def _closing_count(totals: Counter[str], files: int, style: Styler) -> str:
    matches = count_of(totals["valid"] + totals["invalid"], "match", "matches")
    verdicts = f"{totals['valid']:,} valid, {totals['invalid']:,} invalid"
    if totals["unreadable"]:
        verdicts += f", {count_of(totals['unreadable'], 'file')} unreadable"
    found = f"{count_of(totals['error'], 'error')}, {count_of(totals['warning'], 'warning')}"
    line = f"Checked {matches} in {count_of(files, 'file')}: {verdicts}. {found}."
    fixable = count_of(totals["fixable"], "match", "matches")
    hint = f"`bganalyze fix` may find the typo in {fixable}.\n" if totals["fixable"] else ""
    return f"{style(line, 'bold', 'red' if totals['error'] else 'green')}\n{hint}"
