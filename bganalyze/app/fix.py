"""Diagnoses the matches in a file, and applies the repairs that were chosen."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from stat import S_IWUSR
from typing import NamedTuple

from bganalyze.app.matches import Batch, Reading, reads_further
from bganalyze.diagnostics import Code
from bganalyze.errors import InputError
from bganalyze.formats.mat.edits import Transcript
from bganalyze.formats.registry import is_editable
from bganalyze.formats.shorthand import SHORTHAND
from bganalyze.formats.sources import STDIN, Source, read_file
from bganalyze.repair.search import DELETES_A_PLAY, Diagnosis, Repair, diagnose
from bganalyze.replay.match import Match
from bganalyze.runtime.saving import back_up, save
from bganalyze.runtime.workers import Failure

_FEWEST_FILES_FOR_A_POOL = 8
_NOTES = "fix does not edit shorthand. Correct the line that each error names, and check it again"
_TRY_SHORTHAND = (
    "this looks like shorthand. Check it with --shorthand, "
    "and `bganalyze convert --shorthand` writes it out in full"
)


class Diagnosed(NamedTuple):
    source: Source  # with the bytes that the repairs were worked out on
    matches: list[tuple[Match, Diagnosis]]


def diagnose_batch(batch: Batch, use_engine: bool) -> Iterator[Diagnosed]:
    is_small = len(batch.sources) < _FEWEST_FILES_FOR_A_POOL
    workers = replace(batch.workers, count=1) if is_small else batch.workers
    work = partial(diagnose_file, batch.reading, use_engine)
    sources = (source.loaded() if workers.scheduler else source for source in batch.sources)
    for source, result in workers.run(work, sources, may_fork=True):
        if isinstance(result, Failure):
            failed = Diagnosis([], [f"the search failed: {result.reason}"])
            result = Diagnosed(source, [(match, failed) for match in batch.reading.matches(source)])
        yield result


def diagnose_file(reading: Reading, use_engine: bool, source: Source) -> Diagnosed:
    source = source.loaded()
    matches = reading.matches(source)
    if matches[0].record.format == SHORTHAND:
        return Diagnosed(source, [(m, Diagnosis([], [] if m.valid else [_NOTES])) for m in matches])
    is_mendable = any(is_editable(match.record) and not match.valid for match in matches)
    lines = Transcript(source.read(), reading.encoding).lines if is_mendable else []
    pairs = zip(matches, _parts(matches), strict=True)
    diagnosed = [(match, diagnose(match, lines, part, use_engine)) for match, part in pairs]
    unmended = [each for m, each in diagnosed if not (m.valid or any(map(_is_sound, each.repairs)))]
    if is_mendable and unmended and _reads_better_as_notes(matches, reading, source):
        for each in unmended:
            each.repairs[:] = [r for r in each.repairs if DELETES_A_PLAY not in r.cautions]
            each.notes[:] = [_TRY_SHORTHAND]
    return Diagnosed(source, diagnosed)


def _is_sound(repair: Repair) -> bool:
    return not repair.errors_left and DELETES_A_PLAY not in repair.cautions


def _reads_better_as_notes(matches: Sequence[Match], reading: Reading, source: Source) -> bool:
    codes = [error.code for match in matches for error in match.errors]
    if Code.UNREADABLE not in codes:
        return False
    notes = replace(reading, shorthand=True).matches(source)
    return sum(len(each.errors) for each in notes) < len(codes) and reads_further(notes, matches)


def _parts(matches: Sequence[Match]) -> Iterator[slice]:
    """Each match's lines, with the game before it, so that checking a repair reads no more."""

    def start_of(place: int, game: int) -> int | None:
        games = matches[place].record.games if 0 <= place < len(matches) else []
        span = games and games[game].span
        return span.line - 1 if span else None

    return (slice(start_of(n - 1, -1), start_of(n + 1, 0)) for n in range(len(matches)))


def apply_repairs(source: Source, repairs: Sequence[Repair], reading: Reading) -> Path:
    """Gives the place where the original is kept."""
    if source.path == STDIN:
        raise InputError("standard input cannot be repaired in place; save it as a file first")
    if not all(repair.edits for repair in repairs):
        raise InputError("only a transcript can be edited; make this repair in its own program")
    original, path = source.read(), Path(source.path)
    if read_file(source.path) != original:
        raise InputError("the file has changed since it was read, so it is left as it is")
    if not (os.access(path, os.W_OK) and path.stat().st_mode & S_IWUSR):
        raise InputError("the file is read-only")
    edits = [edit for repair in repairs for edit in repair.edits]
    mended = Transcript(original, reading.encoding).with_edits(edits)
    backup = back_up(path, original)
    save(path, mended, overwrite=True)
    return backup
