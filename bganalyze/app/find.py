"""Searches an archive for decisions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.names import refuse_strangers
from bganalyze.reports.filters import Filters
from bganalyze.reports.headline import Scope, scope_of
from bganalyze.reports.rating_tables import DECISION_COLUMNS
from bganalyze.reports.table import Column, ColumnType, Table
from bganalyze.review.decisions import Decision
from bganalyze.rules.cube import Players
from bganalyze.words import count_of

_DISTANCE = Column(
    "distance", ColumnType.COUNT, "About how many pips lie between the two positions."
)


class Found(NamedTuple):
    table: Table  # with what was found, in words, as its lead
    warnings: Sequence[str]
    decisions: Callable[[], list[Decision]]  # those of the table's rows, with their analysis


def find_decisions(archive: Archive, filters: Filters, top: int | None) -> Found:
    """Only the matches that could hold such a decision are rated."""
    summaries = archive.summaries
    scope = scope_of(summaries, filters.players)
    refuse_strangers(filters.opponents, (name for pair in scope.names for name in pair))
    filters = filters._replace(
        players=scope.spelled(filters.players), opponents=scope.spelled(filters.opponents)
    )
    theirs = [place for place in scope.to_rate if _is_between(scope.names[place], filters)]
    rated = archive.rated([place for place in theirs if filters.admits(summaries[place])])
    # NumPy comes last, since its threads would stop the workers being forked.
    from bganalyze.reports.decision_index import DecisionIndex
    from bganalyze.reports.search import findings, nearest_first, passing

    index = DecisionIndex(summaries, scope, rated)
    mask = passing(index, filters)
    if filters.like:
        picks, distances = nearest_first(index, mask, filters.like)
        rows = index.rows(picks[:top], DECISION_COLUMNS, distances[:top].tolist())
        table = Table("decisions", [*DECISION_COLUMNS, _DISTANCE], rows, "Nearest first")
    else:
        picks = index.worst_first(mask)
        rows = index.rows(picks[:top], DECISION_COLUMNS)
        table = Table("decisions", DECISION_COLUMNS, rows, "Worst first")
    lead = findings(index, picks, filters)
    undated = sum(summaries[at].is_readable and not summaries[at].date for at in theirs)
    unrated = sum(bool(each.left_out) and not each.size for each in rated.values())
    return Found(
        table._replace(lead=lead, more_rows=len(picks) - len(rows)),
        _warnings(archive, scope, undated if filters.needs_a_date else 0, unrated),
        lambda: archive.decisions(index.references(picks[:top])),
    )


def _is_between(names: Players, filters: Filters) -> bool:
    return any(
        player in (filters.players or names) and opponent in (filters.opponents or names)
        for player, opponent in (names, names[::-1])
    )


def _warnings(archive: Archive, scope: Scope, undated: int, unrated: int) -> list[str]:
    """What was not searched."""
    summaries = [archive.summaries[place] for place in sorted(scope.to_rate)]
    warnings = [f"{each.path}: {each.first_error}" for each in summaries if not each.is_readable]
    reasons = {
        "with no date that can be read": undated,
        "that could not be rated; `report --analyze --table left-out` says why": unrated,
    }
    return warnings + [
        f"the search leaves out {count_of(matches, 'match', 'matches')} {reason}"
        for reason, matches in reasons.items()
        if matches
    ]
