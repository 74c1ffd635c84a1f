"""Pages, workbooks, Markdown and decks are made to be shared, so they name no folder.

Paths become labels before any table or sentence is made from them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from bganalyze.app.matches import OUR_FAULT
from bganalyze.replay.summary import Summary
from bganalyze.reports.rows import MatchRows
from bganalyze.review.review import ENGINE_FAILED, Review
from bganalyze.review.turns import LeftOut

SHARED_FORMATS = frozenset(("html", "xlsx", "md", "markdown", "apkg"))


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


def shared_summary(summary: Summary, label: str) -> Summary:
    return summary._replace(path=label, first_error=_brief(summary.first_error))


def shared_rows(matches: Sequence[MatchRows]) -> list[MatchRows]:
    return [
        rows._replace(
            summary=shared_summary(rows.summary, label),
            diagnostics=[d._replace(message=_brief(d.message)) for d in rows.diagnostics],
            failure=_brief(rows.failure),
        )
        for rows, label in zip(matches, labels_of(m.summary.path for m in matches), strict=True)
    ]


def shared_gaps(gaps: Iterable[LeftOut]) -> list[LeftOut]:
    return [gap._replace(reason=_brief(gap.reason)) for gap in gaps]


def shared_review(review: Review, label: str) -> Review:
    match = replace(
        review.match,
        record=replace(review.match.record, path=label),
        diagnostics=[replace(d, message=_brief(d.message)) for d in review.match.diagnostics],
    )
    return replace(review, match=match, left_out=shared_gaps(review.left_out))


def _brief(message: str) -> str:
    """The details of a breakdown may name any file of this computer, so they are cut off."""
    return message.partition(":")[0] if message.startswith((OUR_FAULT, ENGINE_FAILED)) else message
