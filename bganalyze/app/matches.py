"""Reads and replays the matches in many files. A bad file never stops the rest."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TypeVar

from bganalyze.app.notes import may_be_shorthand, point_to_shorthand, without_knock_on_faults
from bganalyze.diagnostics import UnreadableError
from bganalyze.errors import InputError
from bganalyze.formats.registry import read_records
from bganalyze.formats.sources import Source
from bganalyze.formats.tags import ANY_NUMBER_OF_AUTO_DOUBLES, variant_named
from bganalyze.record import Record
from bganalyze.replay.match import Match
from bganalyze.replay.replayer import replay
from bganalyze.rules.score import Rules
from bganalyze.runtime.workers import Failure, Workers, failure_of

T = TypeVar("T")

OUR_FAULT = "bganalyze failed"
_FILES_IN_A_JOB = 16
_FEWEST_FILES_FOR_A_POOL = 48  # fewer are checked sooner than processes start


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read files. A rule that is not None here overrides the file's own tags."""

    encoding: str | None = None
    jacoby: bool | None = None
    beavers: bool | None = None
    auto_doubles: int | None = None
    variant: str | None = None
    shorthand: bool = False

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"there is no encoding named {self.encoding}") from None
        if not 0 <= (self.auto_doubles or 0) <= ANY_NUMBER_OF_AUTO_DOUBLES:
            raise InputError(f"a game has 0 to {ANY_NUMBER_OF_AUTO_DOUBLES} automatic doubles")
        variant_named(self.variant or "")

    def records(self, source: Source) -> list[Record]:
        try:
            records = read_records(source.read(), self.encoding, self.shorthand, self._overruled)
        except UnreadableError as error:
            return [unreadable(source, error)]
        for record in records:
            record.path = source.path
        return records

    def _overruled(self, rules: Rules) -> Rules:
        return rules._replace(
            jacoby=_either(self.jacoby, rules.jacoby),
            beavers=_either(self.beavers, rules.beavers),
            auto_doubles=_either(self.auto_doubles, rules.auto_doubles),
            variant=variant_named(self.variant) if self.variant else rules.variant,
        )

    def matches(self, source: Source) -> list[Match]:
        try:
            matches = [without_knock_on_faults(replay(record)) for record in self.records(source)]
            if not self.shorthand and may_be_shorthand(matches):
                notes = replace(self, shorthand=True).matches(source)
                point_to_shorthand(matches, notes)
            return matches
        except Exception as error:
            return [_failed(source, failure_of(error))]


def _either(option: T | None, stated: T) -> T:
    return stated if option is None else option


def unreadable(source: Source, error: UnreadableError) -> Record:
    return Record(source.path, diagnostics=[error.diagnostic])


def unreadable_match(path: str, reason: str) -> Match:
    return replay(unreadable(Source(path), UnreadableError(reason)))


def failure_reason(failure: Failure, subject: str = "match") -> str:
    """What to tell the user when the fault is ours."""
    return f"{OUR_FAULT} on this {subject}, which may well be sound: {failure.reason}"


def _failed(source: Source, failure: Failure) -> Match:
    return unreadable_match(source.path, failure_reason(failure, "file"))


def each_match(
    summarise: Callable[[Match], T],
    sources: Iterable[Source],
    count: int,
    reading: Reading,
    workers: Workers,
) -> Iterator[list[T]]:
    """For each file in order, the summaries of its matches.

    `summarise` runs in the worker, because sending a whole match back costs more than replaying it.
    """
    if count < _FEWEST_FILES_FOR_A_POOL and not workers.scheduler:
        workers = replace(workers, count=1)
    size = _FILES_IN_A_JOB if workers.count > 1 or workers.scheduler else 1
    waiting = iter(sources)
    jobs = iter(lambda: list(islice(waiting, size)), [])
    yield from _run(summarise, jobs, reading, workers)


def _run(
    summarise: Callable[[Match], T],
    jobs: Iterator[Sequence[Source]],
    reading: Reading,
    workers: Workers,
) -> Iterator[list[T]]:
    if workers.scheduler:
        jobs = ([source.loaded() for source in job] for job in jobs)
    work = partial(_summarise_files, summarise, reading)
    for job, result in filter(None, workers.run(work, jobs, may_fork=True)):
        if not isinstance(result, Failure):
            yield from result
        elif len(job) == 1:
            yield [summarise(_failed(job[0], result))]
        else:
            yield from _run(summarise, ([source] for source in job), reading, workers)


def _summarise_files(
    summarise: Callable[[Match], T], reading: Reading, sources: Sequence[Source]
) -> list[list[T]]:
    return [[summarise(match) for match in reading.matches(source)] for source in sources]
