"""A batch of matches, each replayed at most once and reviewed at most once in a run.

Which matches need rating is known only when all have been read, since some are copies. So those
that are read wait in the store meanwhile. A file whose rows are in the store is not read at all,
unless its match is needed whole.
"""

import pickle
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache, lru_cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bganalyze.app.matches import OUR_FAULT, Batch, each_file, failure_reason, unreadable_match
from bganalyze.app.rating import Rater
from bganalyze.app.store import Store, key_of, pack, unpack
from bganalyze.engine.evaluation import Level
from bganalyze.engine.method import EngineName, choose_method
from bganalyze.errors import InputError
from bganalyze.formats.sources import Source
from bganalyze.names import Aliases
from bganalyze.replay.match import Match
from bganalyze.reports.decisions import (
    NO_PARTS,
    PARTS,
    Part,
    Parts,
    RatedRows,
    parts_of,
    rated_rows,
)
from bganalyze.reports.leaks import with_habits
from bganalyze.reports.rows import MatchRows, as_one_archive, match_rows, summary_rows
from bganalyze.review.decisions import Decision
from bganalyze.review.review import ENGINE_FAILED, Review
from bganalyze.review.turns import LeftOut
from bganalyze.runtime.workers import failure_of

# These are made to be shared, so they name no folder.
SHARED_FORMATS = frozenset(("html", "xlsx", "md", "apkg", "zip"))


class Need(Enum):
    """The most that a command wants of a match. A rater always needs the match itself."""

    SUMMARY = auto()
    TABLES = auto()
    MATCH = auto()


class _Origin(NamedTuple):
    source: Source
    content: bytes  # the key of the file as it was read; empty if no match is ever needed whole
    number: int  # of the match in its file


class Archive:
    """Making one reads and replays the whole batch. `reviews` and `rated` then rate its matches.

    Matches are known by their place in `matches`. If it `is_shared`, paths there are labels.
    """

    def __init__(
        self,
        batch: Batch,
        rater: Rater | None,
        aliases: Aliases,
        warn: Callable[[str], None],
        is_shared: bool = False,
        need: Need = Need.TABLES,
    ) -> None:
        self.rater, self.warn, self.is_shared = rater, cache(warn), is_shared
        self._batch, self._need = batch, Need.MATCH if rater else need
        self._store = rater.store if rater else Store(False, warn)
        self._matches_in = lru_cache(1)(batch.reading.matches)
        self._origins: list[_Origin] = []
        self.failures: dict[int, str] = {}  # a message for each match that could not be rated
        self.on_disk = as_one_archive(self._read(), aliases)  # with their paths, for messages
        for place, log in enumerate(each.summary for each in self.on_disk):
            if not log.is_readable:
                self.failures[place] = f"{log.path} could not be analysed: {log.first_error}"
        self.matches = _shared(self.on_disk) if is_shared else self.on_disk
        self.summaries = [each.summary for each in self.matches]

    def _read(self) -> list[MatchRows]:
        sources, matches = self._batch.sources, []
        keys = [self._key(source) for source in sources]
        files = [unpack(list[MatchRows], key and self._store.get("rows", key)) for key in keys]
        new = [at for at, rows in enumerate(files) if not rows]

        def loaded() -> Iterator[Source]:
            """The key is that of the very bytes that are read, whenever the file is edited."""
            for at in new:
                source = sources[at].loaded() if self._need is Need.MATCH else sources[at]
                keys[at] = self._key(source)
                yield source

        summarise = partial(_rows_and_matches, self._need)
        read = each_file(summarise, loaded(), len(new), self._batch.reading, self._batch.workers)
        for at, found in zip(new, read, strict=True):
            files[at] = self._kept(keys[at], found)
        for source, key, own in zip(sources, keys, files, strict=True):
            for number, rows in enumerate(own or ()):
                self._origins.append(_Origin(source, key, number))
                matches.append(rows.with_summary(path=source.path))
                if rows.failure:
                    self.warn(f"{source.path}: {rows.failure}")
        return matches

    def _kept(self, key: bytes, found: list[tuple[MatchRows, bytes]]) -> list[MatchRows]:
        """A file's matches wait for this run, and their rows are kept for the next."""
        rows = [each.with_summary(path="") for each, _ in found]
        if key:
            waiting = {key_of(key, number): match for number, (_, match) in enumerate(found)}
            self._store.put("rows", waiting, is_lasting=False)
            # An unreadable file may be a fault of ours.
            if self.rater and all(each.summary.is_readable for each in rows):
                self._store.put("rows", {key: pack(list[MatchRows], rows)})
        return rows

    def _key(self, source: Source) -> bytes:
        content = source.loaded().data if self._need is Need.MATCH else None
        return b"" if content is None else key_of(content, self._batch.reading)

    def _match(self, place: int) -> Match:
        """As `_kept` put it aside, or read afresh if the cache had its rows."""
        source, content, number = self._origins[place]
        if waiting := content and self._store.waiting("rows", key_of(content, number)):
            match: Match = pickle.loads(zlib.decompress(waiting))
        elif self._key(loaded := source.loaded()) == content:
            match = self._matches_in(loaded)[number]
        else:
            match = unreadable_match(source.path, "it changed while it was being read")
            self.warn(f"{source.path} could not be analysed: {match.errors[0].message}")
        log = self.summaries[place]
        match.record.path, match.record.players = log.path, log.players
        return match

    def reviews(self, places: Sequence[int]) -> Iterator[tuple[int, Review, RatedRows]]:
        """With no rater, a review has the moves and no decisions."""
        matches = map(self._match, places)
        if self.rater:
            found = self.rater.reviews(matches, len(places), self._batch.workers)
        else:
            no_engine = choose_method(EngineName.STORED, Level.STANDARD)
            found = ((Review(match, no_engine), b"") for match in matches)
        for place, (review, key) in zip(places, found, strict=True):
            rows = self._indexed(place, review, key) if self.rater else RatedRows([], [])
            if self.is_shared:
                match, review.left_out = review.match, _brief_gaps(review.left_out)
                match.diagnostics = [
                    replace(d, message=_brief(d.message)) for d in match.diagnostics
                ]
            yield place, review, rows

    def rated(self, places: Collection[int]) -> dict[int, RatedRows]:
        """Of those that are readable."""
        wanted = [at for at in sorted(places) if self.rater and self.summaries[at].is_readable]
        rated = {at: self._noted(at, rows) for at in wanted if (rows := self._cached_rows(at))}
        new = [at for at in wanted if at not in rated]
        return rated | {at: rows for at, _, rows in self.reviews(new)}

    def part(self, place: int, part: Part) -> NDArray[np.void]:
        if not (packed := self._store.get("rows", self._name(place, part))):
            return safe_index(self._again(place))[1][part]
        return np.frombuffer(zlib.decompress(packed), PARTS[part])

    def decisions(self, references: Sequence[tuple[int, int]]) -> list[Decision]:
        """Whole, by the place of each one's match and its own number there."""
        found = {}
        for place, own in groupby(sorted(references), itemgetter(0)):
            rows = self._cached_rows(place)
            cached = self.rater.cached(rows.review_key) if self.rater and rows else None
            whole = (cached or self._again(place)).decisions
            lines = self.part(place, "details")["line"].tolist()
            for _, number in own:
                found[place, number] = replace(whole[number], line=lines[number] or None)
        return [found[each] for each in references]

    def _cached_rows(self, place: int) -> RatedRows | None:
        return unpack(RatedRows, self._store.get("rows", self._name(place, "totals")))

    def _again(self, place: int) -> Review:
        """For an entry that proves to be damaged only when it is needed."""
        [(_, review, rows)] = self.reviews([place])
        if rows.has_broken_down or not review.match.is_readable:
            raise InputError(self.failures[place])
        return review

    def _indexed(self, place: int, review: Review, key: bytes) -> RatedRows:
        rows, parts = safe_index(review)
        values: dict[str, bytes] = {name: zlib.compress(bytes(p)) for name, p in parts.items()}
        values["totals"] = pack(RatedRows, rows._replace(review_key=key))
        entries = {self._name(place, name): value for name, value in values.items()}
        is_sound = review.match.is_readable and not rows.has_broken_down
        self._store.put("rows", entries, is_lasting=is_sound)
        return self._noted(place, rows)

    def _noted(self, place: int, rows: RatedRows) -> RatedRows:
        """A breakdown is told at once. Other failures are for the caller to tell, or not."""
        if rows.failure:
            path = self.on_disk[place].summary.path
            self.failures[place] = f"{path} could not be analysed: {rows.failure}"
        if rows.has_broken_down:
            self.warn(self.failures[place])
        return rows._replace(left_out=_brief_gaps(rows.left_out)) if self.is_shared else rows

    def _name(self, place: int, entry: str) -> bytes:
        _, content, number = self._origins[place]
        return key_of(content, number, self.rater and self.rater.method, entry)


def _rows_and_matches(need: Need, matches: list[Match]) -> list[tuple[MatchRows, bytes]]:
    rows_of = summary_rows if need is Need.SUMMARY else safe_match_rows
    return [
        (rows_of(match), zlib.compress(pickle.dumps(match), 1) if need is Need.MATCH else b"")
        for match in matches
    ]


def safe_match_rows(match: Match) -> MatchRows:
    """A match that cannot be turned into rows counts as an unreadable file, so a batch goes on."""
    try:
        return match_rows(match)
    except Exception as error:
        reason = failure_reason(failure_of(error))
        return match_rows(unreadable_match(match.path, reason))._replace(failure=reason)


def safe_index(review: Review) -> tuple[RatedRows, Parts]:
    """A review that cannot be turned into rows is left out of the ratings, so a batch goes on."""
    try:
        return rated_rows(review), with_habits(parts_of(review))
    except Exception as error:
        gap = LeftOut(None, 0, failure_reason(failure_of(error)), is_breakdown=True)
        return RatedRows([gap], [], gap.reason), NO_PARTS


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


def _shared(matches: Sequence[MatchRows]) -> list[MatchRows]:
    """Paths become labels before any table or sentence is made from them."""
    return [
        rows.with_summary(path=label, first_error=_brief(rows.summary.first_error))._replace(
            diagnostics=[d._replace(message=_brief(d.message)) for d in rows.diagnostics],
            failure=_brief(rows.failure),
        )
        for rows, label in zip(matches, labels_of(m.summary.path for m in matches), strict=True)
    ]


def _brief_gaps(gaps: Iterable[LeftOut]) -> list[LeftOut]:
    return [gap._replace(reason=_brief(gap.reason)) for gap in gaps]


def _brief(message: str) -> str:
    """The details of a breakdown may name any file of this computer, so they are cut off."""
    return message.partition(":")[0] if message.startswith((OUR_FAULT, ENGINE_FAILED)) else message
