"""What is wrong with the files: their diagnostics, and the matches that were saved twice."""

from collections import defaultdict
from collections.abc import Iterator

from bganalyze.diagnostics import Severity
from bganalyze.reports import columns as shared
from bganalyze.reports.rows import DiagnosticRow
from bganalyze.reports.scope import Scope
from bganalyze.reports.table import OnAPage, Rows, count, prose, table, text

_CODE = text("code", "The kind of diagnostic.")
_SEVERITY = text("severity", "Error or warning.")


def diagnostics_in(scope: Scope) -> Iterator[tuple[str, DiagnosticRow]]:
    """Each with the path of its file."""
    for place in sorted(scope.chosen):
        match = scope.matches[place]
        yield from ((match.summary.path, found) for found in match.diagnostics)


@table(
    "faults",
    "Faults by code",
    _CODE,
    _SEVERITY,
    count("count", "How often it was found."),
    count("files", "How many files have it."),
)
def faults(scope: Scope) -> Rows:
    paths = defaultdict(list)
    for path, found in diagnostics_in(scope):
        paths[found.code, found.severity].append(path)
    rows = ((code, severity, len(own), len(set(own))) for (code, severity), own in paths.items())
    return sorted(rows, key=lambda row: (row[1], -row[2], row[0]))


@table(
    "faults-by-file",
    "Faults by file",
    shared.PATH,
    count("errors", "The errors in the file's record."),
    count("warnings", "The warnings about the file."),
    shared.LINE,
    prose("first", "The first error, or else the first warning."),
)
def faults_by_file(scope: Scope) -> Rows:
    files, rows = defaultdict(list), []
    for path, found in diagnostics_in(scope):
        files[path].append(found)
    for path, own in files.items():
        errors = [found for found in own if found.severity == Severity.ERROR]
        first = (errors or own)[0]
        rows.append((path, len(errors), len(own) - len(errors), first.line, first.message))
    return sorted(rows, key=lambda row: (-row[1], -row[2], row[0]))


@table(
    "diagnostics",
    "Diagnostics",
    shared.PATH,
    shared.LINE,
    _SEVERITY,
    _CODE,
    prose("message", "What is wrong."),
    is_long=True,
    on_a_page=OnAPage.LAST,
)
def diagnostics(scope: Scope) -> Rows:
    return [(path, d.line, d.severity, d.code, d.message) for path, d in diagnostics_in(scope)]


@table(
    "duplicates",
    "Duplicates, counted once",
    shared.PATH,
    text("same_as", "The file that counts in this copy's place."),
    on_a_page=OnAPage.LAST,
)
def duplicates(scope: Scope) -> Rows:
    return [
        (scope.matches[copy].summary.path, scope.matches[kept].summary.path)
        for copy, kept in scope.copies.items()
        if copy in scope.chosen
    ]


TABLES = faults, faults_by_file, diagnostics, duplicates
