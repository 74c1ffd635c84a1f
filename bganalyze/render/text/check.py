"""What `check` prints, in each of its formats."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from html import escape
from itertools import chain

from bganalyze.diagnostics import Diagnostic
from bganalyze.render.board import draw_board
from bganalyze.render.files.document import csv_rows
from bganalyze.render.files.match_json import json_stream, match_json, to_json
from bganalyze.render.terminal import Styler, indented, safe, width
from bganalyze.replay.match import Match
from bganalyze.words import count_of


class CheckFormat(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    CSV = "csv"
    JUNIT = "junit"


_CSV_HEADER = "path,line,column,game,move,severity,code,message\n"
_JUNIT_START = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="bganalyze">\n'


def checked_match(format: CheckFormat, strict: bool, style: Styler, match: Match) -> str:
    match format:
        case CheckFormat.JSON:
            return to_json(match_json(match))
        case CheckFormat.CSV:
            return _as_csv(match)
        case CheckFormat.JUNIT:
            return _as_junit(match, strict)
    return in_full(match, style) if format is CheckFormat.TEXT else concise(match, style)


def checked_batch(
    format: CheckFormat, matches: Iterable[str], totals: Counter[str], files: int, style: Styler
) -> Iterator[str]:
    """The matches, with what goes around them. `totals` is read only after the last of them."""
    if format is CheckFormat.JSON:
        yield from json_stream(matches)
    elif format is CheckFormat.CSV:
        yield from chain([_CSV_HEADER], matches)
    elif format is CheckFormat.JUNIT:
        yield from chain([_JUNIT_START], matches, ["</testsuites>\n"])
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


def place_of(path: str, found: Diagnostic) -> str:
    if found.span:
        return f"{safe(path)}:{found.line}:{found.column}"
    if found.game is None:
        return safe(path)
    return f"{safe(path)}: game {found.game}" + (f", move {found.move}" if found.move else "")


def _colour(found: Diagnostic) -> str:
    return "red" if found.is_error else "yellow"


def one_line(path: str, found: Diagnostic, style: Styler) -> str:
    label = style(f"{found.severity}[{found.code}]", "bold", _colour(found))
    return f"{style(place_of(path, found), 'bold')}: {label} {safe(found.message)}"


def concise(match: Match, style: Styler) -> str:
    return "".join(one_line(match.path, found, style) + "\n" for found in match.diagnostics)


def in_full(match: Match, style: Styler) -> str:
    parts = []
    for found in match.diagnostics:
        parts.append(one_line(match.path, found, style))
        if quote := found.quote(match.record.lines):
            before, cell, after = map(safe, quote)
            gutter, blank = (style(f"{label:>5} |", "blue") for label in (found.line, ""))
            mark = " " * width(before) + style("^" * max(1, width(cell)), "bold", _colour(found))
            parts += [f"{gutter} {before}{cell}{after}", f"{blank} {mark}"]
        if found.state:
            parts += ["", indented(draw_board(found.state, match.players, style), 4)]
        parts.append("")
    return "".join(part + "\n" for part in parts)


def _as_csv(match: Match) -> str:
    return csv_rows(
        (match.path, d.line, d.column, d.game, d.move, d.severity.value, d.code.value, d.message)
        for d in match.diagnostics
    )


def _as_junit(match: Match, strict: bool) -> str:
    """A suite with one case for each match, so that results can be written as they come."""
    failures = [found for found in match.diagnostics if found.is_error or strict]
    path, details = escape(safe(match.path)), escape(concise(match, Styler()))
    body = f"<system-out>{details}</system-out>" if details else ""
    if failures:
        first = failures[0]
        message = escape(safe(first.message))
        body = f'<failure type="{first.code}" message="{message}">{details}</failure>'
    return (
        f'<testsuite name="{path}" tests="1" failures="{int(bool(failures))}" errors="0">'
        f'<testcase classname="bganalyze.check" name="{path}">{body}</testcase></testsuite>\n'
    )
