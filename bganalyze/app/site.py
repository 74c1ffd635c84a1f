"""A batch of matches as a site shows it: one match at a time, and with no word of any folder."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from bganalyze.app.archive import safe_match_rows
from bganalyze.app.batch import Batch
from bganalyze.app.matches import OUR_FAULT
from bganalyze.app.rating import Rater
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import EngineName, choose_method
from bganalyze.names import Aliases
from bganalyze.reports.rows import MatchRows, as_one_archive
from bganalyze.review.review import ENGINE_FAILED, Review


def labelled_rows(batch: Batch, aliases: Aliases, warn: Callable[[str], None]) -> list[MatchRows]:
    """Each match's `path` is only its label, so no table or message can give a folder away."""
    matches = as_one_archive(list(batch.by_match(safe_match_rows)), aliases)
    for each in matches:
        if not each.summary.is_readable:
            warn(f"{each.summary.path} has no page: {each.summary.first_error}")
    labels = labels_of(each.summary.path for each in matches)
    return list(map(_labelled, matches, labels))


def labels_of(paths: Iterable[str]) -> Iterator[str]:
    """A file's name without its folder, numbered where that does not tell matches apart.

    >>> list(labels_of(["may/final.mat", "june/final.mat"]))
    ['final.mat', 'final.mat (2)']
    """
    seen: Counter[str] = Counter()
    for path in paths:
        label = name = PurePath(path).name
        while seen[label]:
            seen[name] += 1
            label = f"{name} ({seen[name]})"
        seen[label] += 1
        yield label


def _labelled(rows: MatchRows, label: str) -> MatchRows:
    return rows._replace(
        summary=rows.summary._replace(path=label, first_error=_public(rows.summary.first_error)),
        diagnostics=[(*found[:-1], _public(found[-1])) for found in rows.diagnostics],
        failure=_public(rows.failure),
    )


def _public(message: str) -> str:
    """The details of a breakdown may name any file of this computer, so they are cut off."""
    return message.partition(":")[0] if message.startswith((OUR_FAULT, ENGINE_FAILED)) else message


def public_reviews(
    batch: Batch, rater: Rater | None, places: Collection[int], warn: Callable[[str], None]
) -> Iterator[tuple[int, Review]]:
    """With no rater, a review has the moves and no decisions."""
    for place, review in rater.batch_reviews(batch, places) if rater else _unrated(batch, places):
        for gap in review.left_out:
            if gap.is_breakdown:
                warn(f"{review.match.path}: {gap}")
        gaps = [gap._replace(reason=_public(gap.reason)) for gap in review.left_out]
        yield place, replace(review, left_out=gaps)


def _unrated(batch: Batch, places: Collection[int]) -> Iterator[tuple[int, Review]]:
    no_engine = choose_method(EngineName.STORED, Level.STANDARD)
    matches = (match for source in batch.sources for match in batch.reading.matches(source))
    for place, match in enumerate(matches):
        if place in places:
            yield place, Review(match, no_engine, [], {}, [], {})
