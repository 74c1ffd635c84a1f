"""A batch of matches as a site shows it: one match at a time, and with no word of any folder."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from bganalyze.app.archive import safe_match_rows
from bganalyze.app.batch import Batch
from bganalyze.app.rating import Rater
from bganalyze.app.sharing import shared_gaps, shared_rows
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import EngineName, choose_method
from bganalyze.errors import InputError
from bganalyze.names import Aliases
from bganalyze.reports.rows import MatchRows, as_one_archive
from bganalyze.review.review import Review


def labelled_rows(batch: Batch, aliases: Aliases, warn: Callable[[str], None]) -> list[MatchRows]:
    """Each match's `path` is only its label, so no table or message can give a folder away."""
    return shared_rows(site_rows(batch, aliases, warn))


def site_rows(batch: Batch, aliases: Aliases, warn: Callable[[str], None]) -> list[MatchRows]:
    matches = as_one_archive(list(batch.by_match(safe_match_rows)), aliases)
    for each in matches:
        if not each.summary.is_readable:
            warn(f"{each.summary.path} has no page: {each.summary.first_error}")
    if not any(each.summary.is_readable for each in matches):
        raise InputError("none of these files holds a match, so the site is left as it is")
    return matches


def public_reviews(
    batch: Batch, rater: Rater | None, places: Collection[int], warn: Callable[[str], None]
) -> Iterator[tuple[int, Review]]:
    """With no rater, a review has the moves and no decisions."""
    for place, review in rater.batch_reviews(batch, places) if rater else _unrated(batch, places):
        for gap in review.left_out:
            if gap.is_breakdown:
                warn(f"{review.match.path}: {gap}")
        yield place, replace(review, left_out=shared_gaps(review.left_out))


def _unrated(batch: Batch, places: Collection[int]) -> Iterator[tuple[int, Review]]:
    no_engine = choose_method(EngineName.STORED, Level.STANDARD)
    matches = (match for source in batch.sources for match in batch.reading.matches(source))
    for place, match in enumerate(matches):
        if place in places:
            yield place, Review(match, no_engine, [], {}, [], {})
