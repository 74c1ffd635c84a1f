"""The files that a command works on, read and replayed. A bad file never stops the rest."""

import codecs
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from bganalyze.diagnostics import Code, Diagnostic, UnreadableError
from bganalyze.errors import InputError
from bganalyze.formats.registry import read_records
from bganalyze.formats.shorthand import SHORTHAND, has_spare_steps
from bganalyze.formats.sources import STDIN, MissingFileError, Source, archive_holding, find_sources
from bganalyze.formats.tags import ANY_NUMBER_OF_AUTO_DOUBLES, variant_named
from bganalyze.record import Entry, Record, UnreadableEntry
from bganalyze.replay.match import Match
from bganalyze.replay.replayer import replay
from bganalyze.rules.score import Ending, Rules
from bganalyze.runtime.workers import Failure, Workers, failure_of
from bganalyze.words import excerpt

T = TypeVar("T")

OUR_FAULT = "bganalyze failed"
_FILES_IN_A_JOB = 16
_FEWEST_FILES_FOR_A_POOL = 48  # fewer are checked sooner than processes start
# The lines that mark the text of `report`, `standings` and `analyze`, in that order.
_REPORT_LINE = re.compile(
    rb"\AMatch report\b|^[0-9,]+ players?, [0-9,]+ results?, |^Rated by .*\.$",
    re.MULTILINE,
)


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
            return [Record(source.path, diagnostics=[error.diagnostic])]
        for record in records:
            record.path = source.path
        return records

    def _overruled(self, rules: Rules) -> Rules:
        given: dict[str, Any] = {
            "jacoby": self.jacoby,
            "beavers": self.beavers,
            "auto_doubles": self.auto_doubles,
            "variant": variant_named(self.variant) if self.variant else None,
        }
        return rules._replace(**{name: rule for name, rule in given.items() if rule is not None})

    def matches(self, source: Source) -> list[Match]:
        try:
            matches = [without_knock_on_faults(replay(record)) for record in self.records(source)]
            if not self.shorthand and may_be_shorthand(matches):
                notes = replace(self, shorthand=True).matches(source)
                point_to_shorthand(matches, notes)
            return matches
        except Exception as error:
            return [_failed(source, failure_of(error))]


def unreadable_match(path: str, reason: str) -> Match:
    return replay(Record(path, diagnostics=[UnreadableError(reason).diagnostic]))


def failure_reason(failure: Failure, subject: str = "match") -> str:
    """What to tell the user when the fault is ours."""
    return f"{OUR_FAULT} on this {subject}, which may well be sound: {failure.reason}"


def _failed(source: Source, failure: Failure) -> Match:
    return unreadable_match(source.path, failure_reason(failure, "file"))


def each_file(
    summarise: Callable[[list[Match]], T],
    sources: Iterable[Source],
    count: int,
    reading: Reading,
    workers: Workers,
) -> Iterator[T]:
    """`summarise` runs in the worker, since sending a match back costs more than replaying it."""
    if count < _FEWEST_FILES_FOR_A_POOL and not workers.scheduler:
        workers = replace(workers, count=1)
    size = _FILES_IN_A_JOB if workers.are_elsewhere else 1
    waiting = (source.loaded() if workers.scheduler else source for source in sources)
    work = partial(_summarise_files, summarise, reading)

    def run(jobs: Iterable[Sequence[Source]]) -> Iterator[T]:
        for job, result in workers.run(work, jobs, may_fork=True):
            if not isinstance(result, Failure):
                yield from result
            elif len(job) == 1:
                yield summarise([_failed(job[0], result)])
            else:
                yield from run([source] for source in job)

    return run(iter(lambda: list(islice(waiting, size)), []))


def _summarise_files(
    summarise: Callable[[list[Match]], T], reading: Reading, sources: Sequence[Source]
) -> list[T]:
    return [summarise(reading.matches(source)) for source in sources]


def file_identity(path: str | os.PathLike[str]) -> Hashable | None:
    """The same for every spelling of one file's path, and None if there is no such file.

    A file in a .zip has the identity of the .zip, since that is what writing would destroy.
    """
    try:
        # Saving resolves missing/../a.mat to a.mat, although the system would not open it.
        real = os.path.realpath(archive_holding(os.fspath(path)) or path)
        status = os.fstat(sys.stdin.fileno()) if path == STDIN else os.stat(real)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    # Some network disks give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else real.casefold()


def is_earlier_report(source: Source, reading: Reading) -> bool:
    """A folder search finds a report saved as .txt, and a rerun may replace it.

    Holding no match is not enough, since a log that we cannot read is still somebody's log.
    """
    source = source.loaded()
    if source.member or not _REPORT_LINE.search(source.data or b""):
        return False
    return not any(match.is_readable for match in reading.matches(source))


class Batch:
    def __init__(self, paths: Sequence[str], reading: Reading, workers: Workers) -> None:
        self._paths, self.reading, self.workers = paths, reading, workers
        sources = find_sources(paths, reading.encoding)
        # Going on without a mistyped path would put less in the place of what the last run wrote.
        if missing := [s.path for s in sources if isinstance(s.problem, MissingFileError)]:
            raise InputError("\n".join(f"there is no file or folder {path}" for path in missing))
        self._keep(sources)

    def _keep(self, sources: list[Source]) -> None:
        if not sources:
            raise InputError(f"no match files in {', '.join(self._paths)}")
        self.sources = sources

    def sources_at(self, path: str | Path) -> list[Source]:
        """The inputs that are this file, however their paths are spelled."""
        identity = file_identity(path)
        return [s for s in self.sources if file_identity(s.path) == identity] if identity else []

    def leave_out(self, path: str | Path) -> None:
        """A results sheet or a report that was saved as .txt may lie among the logs."""
        unwanted = {source.path for source in self.sources_at(path)}
        self._keep([source for source in self.sources if source.path not in unwanted])

    def leave_out_folder(self, folder: Path) -> None:
        """A site may lie among the logs. If the logs lie in the site instead, they are read."""
        root = folder.resolve()
        if not any(Path(path).resolve().is_relative_to(root) for path in self._paths):
            self._keep([s for s in self.sources if not Path(s.path).resolve().is_relative_to(root)])

    def by_match(self, summarise: Callable[[Match], T]) -> Iterator[T]:
        work, count = partial(_of_each, summarise), len(self.sources)
        return chain.from_iterable(each_file(work, self.sources, count, self.reading, self.workers))


def _of_each(summarise: Callable[[Match], T], matches: list[Match]) -> list[T]:
    return list(map(summarise, matches))


def codes_named(options: Sequence[str]) -> set[Code]:
    names = [name.strip().lower() for option in options for name in option.split(",")]
    for name in names:
        if name not in list(Code):
            raise InputError(
                f"--ignore: there is no code {excerpt(name)}; the codes are {', '.join(Code)}"
            )
    return set(map(Code, names))


def check_batch(
    batch: Batch, present: Callable[[Match], str], ignored: Container[Code], totals: Counter[str]
) -> Iterator[str]:
    """Each match as its worker presents it. `totals` counts verdicts and severities meanwhile."""
    for text, counts in batch.by_match(partial(_check, present, ignored)):
        totals.update(counts)
        yield text


def may_be_mended(match: Match) -> bool:
    """Whether `fix` is worth a try."""
    is_a_typo = any(error.code.may_be_a_typo for error in match.errors)
    return is_a_typo and match.record.format != SHORTHAND


def _check(
    present: Callable[[Match], str], ignored: Container[Code], match: Match
) -> tuple[str, list[str]]:
    match.diagnostics = [found for found in match.diagnostics if found.code not in ignored]
    counts = [found.severity.value for found in match.diagnostics]
    counts.append("unreadable" if not match.is_readable else "valid" if match.valid else "invalid")
    if may_be_mended(match):
        counts.append("fixable")
    return present(match), counts


# Trims and words the diagnostics of notes, whether or not they were read as shorthand.


_SIGNS_OF_SHORTHAND = (Code.NOT_A_MATCH, Code.UNREADABLE, Code.OUT_OF_TURN, Code.MISSING_LENGTH)
_FROM_THE_SCORE = (
    *(Code.UNFINISHED, Code.MISSING_RESULT, Code.WRONG_SCORE, Code.WRONG_CRAWFORD),
    *(Code.CRAWFORD_DOUBLE, Code.DEAD_CUBE_DOUBLE, Code.FALSE_MATCH_END, Code.EXCESS_RESIGNATION),
)


def without_knock_on_faults(match: Match) -> Match:
    """A note that cannot be followed leaves the score in doubt, and all that follows from it."""
    if match.record.format == SHORTHAND:
        match.diagnostics = list(_causes(match))
    return match


def _causes(match: Match) -> Iterator[Diagnostic]:
    lost_at, line = inf, None
    for found in match.diagnostics:
        entry, game = _entry_of(found, match), found.game_index or 0
        if isinstance(entry, UnreadableEntry) and found.code is entry.code:
            lost_at = min(lost_at, game)
            if found.line != line:  # or an error in the cube action before it has caused this one
                yield found
        elif game < lost_at or not _follows_from_the_score(found, match):
            line = found.line if found.is_error else line
            yield found


def _follows_from_the_score(found: Diagnostic, match: Match) -> bool:
    if found.code is Code.WRONG_POINTS:  # a resignation may be worth just the points needed
        return match.games[found.game_index or 0].ending is Ending.RESIGNED
    return found.code in _FROM_THE_SCORE


def _entry_of(found: Diagnostic, match: Match) -> Entry | None:
    if found.game_index is None or found.entry_index is None:
        return None
    return match.games[found.game_index].written.entries[found.entry_index]


def may_be_shorthand(matches: Sequence[Match]) -> bool:
    return any(
        found.code in _SIGNS_OF_SHORTHAND or has_spare_steps(_entry_of(found, match))
        for match in matches
        if match.record.format in (None, "mat")
        for found in match.errors[:2]
    )


def point_to_shorthand(matches: Sequence[Match], as_notes: Sequence[Match]) -> None:
    """Adds a hint to the first error, if the file reads further as shorthand."""
    match = next((match for match in matches if match.errors), None)
    moves = [move for notes in as_notes for game in notes.games for move in game.moves]
    if match is None or not any(move.after for move in moves):
        return
    first = match.errors[0]
    if first.code is Code.NOT_A_MATCH:
        message = "this is not a transcript, but it looks like notes; read them with --shorthand"
    elif reads_further(as_notes, matches):
        message = f"{first.message}; this looks like shorthand, which needs --shorthand"
    else:
        return
    match.diagnostics[match.diagnostics.index(first)] = replace(first, message=message)


def reads_further(as_notes: Sequence[Match], matches: Sequence[Match]) -> bool:
    return _last_sound_line(as_notes) > _last_sound_line(matches)


def _last_sound_line(matches: Sequence[Match]) -> float:
    errors = (error for match in matches for error in match.errors)
    return min((e.line or 0 for e in errors if e.code is not Code.MISSING_LENGTH), default=inf)
