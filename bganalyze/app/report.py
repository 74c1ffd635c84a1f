"""Sums up many matches in tables."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from bganalyze.app.archive import Archive, safe_match_rows, safe_rated_rows
from bganalyze.errors import InputError
from bganalyze.names import Aliases
from bganalyze.replay.match import Match
from bganalyze.reports.headline import Totals, scope_of, totals_of
from bganalyze.reports.rating_tables import RATING_TABLES
from bganalyze.reports.record_tables import RECORD_TABLES
from bganalyze.reports.rows import as_one_archive
from bganalyze.reports.table import AnySpec, specs_named, table_name
from bganalyze.review.review import Review

if TYPE_CHECKING:
    from bganalyze.reports.report import Report


def choose_tables(asked: Sequence[str], is_rated: bool) -> Sequence[AnySpec]:
    """The tables asked for, or else all that can be built."""
    for name in () if is_rated else map(table_name, asked):
        if any(spec.name == name for spec in RATING_TABLES):
            raise InputError(f"the {name} table needs --analyze")
    available: list[AnySpec] = [*RECORD_TABLES, *(RATING_TABLES if is_rated else ())]
    return specs_named(asked, available) or available


def report_archive(
    archive: Archive,
    specs: Sequence[AnySpec],
    players: Sequence[str],
    min_loss: float | None,
    find: Sequence[str],
) -> tuple["Report", Totals]:
    """`find` is how a command that searches the same archive starts."""
    scope = scope_of(archive.summaries, players)
    rated = archive.rated(scope.to_rate) if any(spec in RATING_TABLES for spec in specs) else {}
    # pandas comes last: it is slow to load, and its threads would stop the workers being forked.
    from bganalyze.reports.report import Report

    report = Report(specs, archive.matches, scope, rated, players, min_loss, find)
    return report, totals_of(archive.summaries, scope)


def report_items(items: Iterable[Match | Review]) -> "Report":
    """Every table. A match that is given beside its review counts once."""
    from bganalyze.reports.report import Report

    given = list(items)
    reviewed = {id(item.match) for item in given if isinstance(item, Review)}
    items = [item for item in given if id(item) not in reviewed]
    rows = [safe_match_rows(item.match if isinstance(item, Review) else item) for item in items]
    matches = as_one_archive(rows, Aliases())
    rated = {i: safe_rated_rows(item) for i, item in enumerate(items) if isinstance(item, Review)}
    scope = scope_of([each.summary for each in matches])
    return Report(choose_tables((), bool(rated)), matches, scope, rated)
