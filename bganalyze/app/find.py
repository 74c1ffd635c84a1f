"""Searches an archive for decisions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.names import refuse_strangers
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.scope import Scope, scope_of
from bganalyze.reports.search import Filters, search
from bganalyze.reports.table import Table
from bganalyze.review.decisions import Decision
from bganalyze.rules.cube import Players
from bganalyze.words import count_of


class Found(NamedTuple):
    table: Table  # with what was found, in words, as its lead
    warnings: Sequence[str]
    decisions: Callable[[], list[Decision]]  # those of the table's rows, with their analysis


def find_decisions(archive: Archive, filters: Filters, top: int | None) -> Found:
    """Only the matches that could hold such a decision are rated."""
    summaries = archive.summaries
    scope = scope_of(archive.matches, filters.players)
    refuse_strangers(filters.opponents, (name for pair in scope.names for name in pair))
    filters = filters._replace(
        players=scope.spelled(filters.players), opponents=scope.spelled(filters.opponents)
    )
    theirs = [place for place in scope.to_rate if _is_between(scope.names[place], filters)]
    rated = archive.rated([place for place in theirs if filters.admits(summaries[place])])
    play = RatedPlay(scope, rated, filters.players, fetch=archive.part)
    table, picks = search(play, filters, top)
    undated = sum(summaries[at].is_readable and not summaries[at].date for at in theirs)
    unrated = sum(bool(each.left_out) and not each.ratings for each in rated.values())
    return Found(
        table,
        _warnings(archive, scope, undated if filters.needs_a_date else 0, unrated),
        lambda: archive.decisions(play.references(picks)),
    )


def _is_between(names: Players, filters: Filters) -> bool:
    return any(
        player in (filters.players or names) and opponent in (filters.opponents or names)
        for player, opponent in (names, names[::-1])
    )


def _warnings(archive: Archive, scope: Scope, undated: int, unrated: int) -> list[str]:
    """What was not searched."""
    summaries = [archive.summaries[place] for place in scope.to_rate]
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
