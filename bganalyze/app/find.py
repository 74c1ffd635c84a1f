"""What `find` asks of an archive."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bganalyze.app.archive import Archive
from bganalyze.names import refuse_strangers
from bganalyze.reports.rated_play import RatedPlay
from bganalyze.reports.scope import scope_of
from bganalyze.reports.search import Filters, search
from bganalyze.reports.table import Table
from bganalyze.review.decisions import Decision
from bganalyze.words import count_of


class Found(NamedTuple):
    table: Table  # with what was found, in words, as its lead
    decisions: Callable[[], list[Decision]]  # those of the table's rows, with their analysis


def find_decisions(archive: Archive, filters: Filters, top: int | None) -> Found:
    """Only the matches that could hold such a decision are rated. It warns of what it left out."""
    scope = scope_of(archive.matches, filters.players)
    refuse_strangers(filters.opponents, (name for pair in scope.names for name in pair))
    filters = filters._replace(
        players=scope.spelled(filters.players), opponents=scope.spelled(filters.opponents)
    )
    theirs = {
        at for at in scope.to_rate if filters.allow(scope.names[at], archive.summaries[at].length)
    }
    searched = replace(scope, chosen=theirs).during(filters.period)
    rated = archive.rated(searched.to_rate)
    for log in (archive.summaries[place] for place in scope.to_rate):
        if not log.is_readable:
            archive.warn(f"{log.path}: {log.first_error}")
    unrated = sum(bool(each.left_out) and not each.ratings for each in rated.values())
    for matches, reason in (
        (searched.undated, "with no date that can be read"),
        (unrated, "that could not be rated; `report --analyze --table left-out` says why"),
    ):
        if matches:
            archive.warn(f"the search leaves out {count_of(matches, 'match', 'matches')} {reason}")
    play = RatedPlay(scope, rated, filters.players, fetch=archive.part, look_up=archive.decisions)
    table, picks = search(play, filters, top)
    return Found(table, lambda: archive.decisions(play.references(picks)))
