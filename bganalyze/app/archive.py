"""A batch of matches as rows. With a cache, only new or changed files are read and rated."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from bganalyze.app.batch import Batch
from bganalyze.app.matches import each_match, failure_reason, unreadable_match
from bganalyze.app.rating import Rater
from bganalyze.app.row_cache import Packer, RowCache, key_of, rows_path
from bganalyze.app.sharing import shared_gaps, shared_rows
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.names import Aliases
from bganalyze.replay.match import Match
from bganalyze.reports.decisions import RatedRows, rated_rows
from bganalyze.reports.rows import MatchRows, as_one_archive, match_rows
from bganalyze.review.decisions import Decision
from bganalyze.review.review import Review
from bganalyze.review.turns import LeftOut
from bganalyze.runtime.workers import failure_of

Reference = tuple[int, int]


class _Origin(NamedTuple):
    source: Source
    key: bytes | None  # of the file's content as it was read; None if nothing is being rated
    number: int  # of the match in its file


class Archive:
    """Matches are known by their place in `matches`.

    `shown_from` is the least loss of a decision that `decisions` will be asked for.
    """

    def __init__(
        self,
        batch: Batch,
        rater: Rater | None,
        aliases: Aliases,
        warn: Callable[[str], None],
        shown_from: float | None = None,
        is_shared: bool = False,
    ) -> None:
        self._batch, self._rater, self._warn, self._shown_from = batch, rater, warn, shown_from
        self._warn_once = lru_cache(warn)
        self._kept: dict[Reference, Decision] = {}
        keys = [self._key(source) if rater else None for source in batch.sources]
        by_file = self._rows_by_file(keys)
        self._origins = [
            _Origin(source, key, number)
            for source, key, rows in zip(batch.sources, keys, by_file, strict=True)
            for number in range(len(rows))
        ]
        self.matches = as_one_archive([each for rows in by_file for each in rows], aliases)
        for each in self.matches:
            if each.failure:
                warn(f"{each.summary.path}: {each.failure}")
        self._is_shared = is_shared
        self.matches = shared_rows(self.matches) if is_shared else self.matches
        self.summaries = [each.summary for each in self.matches]

    def rated(self, places: Collection[int]) -> dict[int, RatedRows]:
        """A rating that broke down is reported, and never kept."""
        if not self._rater:
            return {}
        rated, packer = {}, Packer(RatedRows)
        keys = {place: key for place in sorted(places) if (key := self.rating_key(place))}
        with self._cache() as cache:
            for place, key in keys.items():
                if cache and (found := cache.get(key, packer)):
                    [rated[place]] = found
            for place, review in self._reviews([place for place in keys if place not in rated]):
                rated[place] = rows = safe_rated_rows(review)
                for gap in rows.left_out:
                    if gap.is_breakdown:
                        self._warn(f"{review.match.path}: {gap}")
                if cache and not rows.has_broken_down:
                    cache.put(keys[place], packer, [rows])
                else:
                    self._keep_what_may_be_shown(place, review)
                if self._is_shared:
                    rated[place] = rows._replace(left_out=shared_gaps(rows.left_out))
        return rated

    def rating_key(self, place: int) -> bytes | None:
        """What the cache keeps a match's rating under. None if there is nothing to rate."""
        _, key, number = self._origins[place]
        if not (self._rater and key and self.summaries[place].is_readable):
            return None
        return key_of(key, number, self._rater.method)

    def decisions(self, references: Sequence[Reference]) -> list[Decision]:
        """With all their analysis, which rows leave out. The engine's cached answers rebuild it."""
        found = {each: self._kept[each] for each in references if each in self._kept}
        missing = sorted(set(references) - found.keys())
        wanted = {place: list(own) for place, own in groupby(missing, lambda each: each[0])}
        for place, review in self._reviews(list(wanted)):
            if not review.has_failed:
                found |= {each: review.decisions[each[1]] for each in wanted[place]}
        for place, _ in set(references) - found.keys():
            raise InputError(f"{self.summaries[place].path} could not be analysed again to show it")
        return [found[each] for each in references]

    def _keep_what_may_be_shown(self, place: int, review: Review) -> None:
        """With nothing cached, rebuilding a decision would mean rating its match twice."""
        for within, decision in enumerate(review.decisions):
            if self._shown_from is not None and decision.loss >= self._shown_from:
                self._kept[place, within] = decision

    @contextmanager
    def _cache(self) -> Iterator[RowCache | None]:
        if self._rater and self._rater.use_cache:
            with closing(RowCache(rows_path(), self._warn_once)) as cache:
                yield cache
        else:
            yield None

    def _key(self, source: Source) -> bytes | None:
        content = source.loaded().data
        return None if content is None else key_of(content, self._batch.reading)

    def _rows_by_file(self, keys: Sequence[bytes | None]) -> list[list[MatchRows]]:
        sources, reading, workers = self._batch.sources, self._batch.reading, self._batch.workers
        with self._cache() as cache:
            if not cache:
                return list(self._batch.by_file(safe_match_rows))
            packer = Packer(MatchRows)
            found = [cache.get(key, packer) or [] if key else [] for key in keys]
            new = [at for at, rows in enumerate(found) if not rows]
            read = each_match(safe_match_rows, [sources[at] for at in new], reading, workers)
            for at, rows in zip(new, read, strict=True):
                found[at] = rows
                # An unreadable file may be a fault of ours, and an edit may have crossed the work.
                is_sound = all(each.summary.is_readable for each in rows)
                if is_sound and (key := keys[at]) and key == self._key(sources[at]):
                    cache.put(key, packer, _from_file(rows, ""))
        return [_from_file(rows, each.path) for rows, each in zip(found, sources, strict=True)]

    def _reviews(self, places: Sequence[int]) -> Iterator[tuple[int, Review]]:
        """Of matches in the order of the batch. One whose file has changed since is skipped."""
        if not self._rater or not places:
            return
        begun: deque[tuple[int, int]] = deque()

        def matches() -> Iterator[Match]:
            by_file = groupby(enumerate(places), lambda each: self._origins[each[1]][:2])
            for (source, key), own in by_file:
                if self._key(loaded := source.loaded()) != key:
                    self._warn(f"{source.path} changed while it was being read, and is not rated")
                    continue
                found = self._batch.reading.matches(loaded)
                for done, place in own:
                    begun.append((done, place))
                    yield found[self._origins[place].number]

        with self._rater.progress(len(places)) as bar:

            def show(share: float) -> None:
                if bar:
                    bar.move_to(begun[0][0] + share)

            for review in self._rater.reviews(matches(), self._batch.workers, show):
                if bar and review.has_failed:
                    bar.hide()
                yield begun.popleft()[1], review


def _from_file(rows: Sequence[MatchRows], path: str) -> list[MatchRows]:
    return [each._replace(summary=each.summary._replace(path=path)) for each in rows]


def safe_match_rows(match: Match) -> MatchRows:
    """A match that cannot be turned into rows counts as an unreadable file, so a batch goes on."""
    try:
        return match_rows(match)
    except Exception as error:
        reason = failure_reason(failure_of(error))
        return match_rows(unreadable_match(match.path, reason))._replace(failure=reason)


def safe_rated_rows(review: Review) -> RatedRows:
    """A review that cannot be turned into rows is left out of the ratings, so a batch goes on."""
    try:
        return rated_rows(review)
    except Exception as error:
        gap = LeftOut(None, 0, failure_reason(failure_of(error)), is_breakdown=True)
        return RatedRows([gap], [], gap.reason)
