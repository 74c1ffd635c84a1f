"""Writes valid matches in another format, without losing or multiplying a file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from bganalyze.app.matches import Batch, Reading, file_identity
from bganalyze.diagnostics import Diagnostic
from bganalyze.errors import InputError
from bganalyze.formats.registry import is_editable, lost_in, write_records
from bganalyze.formats.sources import STDIN, Source, archive_holding
from bganalyze.record import Record
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.match import Match
from bganalyze.replay.summary import summary_of
from bganalyze.rules.plays import Notation
from bganalyze.rules.score import Score
from bganalyze.runtime.saving import back_up, save
from bganalyze.words import count_of, write_score


class Conversion(NamedTuple):
    """What became of one file."""

    source: Source
    records: Sequence[Record] = ()
    losses: Sequence[str] = ()
    path: Path | None = None  # where it was written
    backup: Path | None = None
    already_in: str = ""  # the file that made writing it needless
    errors: Sequence[Diagnostic] = ()  # the first of each invalid match
    problem: str = ""  # any other reason why it was not converted


class _Converted(NamedTuple):
    """One match, as its worker sends it back."""

    record: Record | Diagnostic  # or its first error
    score: Score
    identity: object
    losses: Sequence[str] = ()
    may_hold_more: bool = False  # the file may have content that was never read


def write_matches(matches: Sequence[Match], target: str) -> str:
    if not matches or not all(match.valid and match.games for match in matches):
        raise InputError("only valid matches can be written, and there must be one or more")
    return write_records(list(map(canonical_record, matches)), target, Notation.STANDARD)


def convert_batch(
    batch: Batch, target: str, notation: Notation, folder: Path | None, force: bool
) -> Iterator[Conversion]:
    """With no folder nothing is saved, and the caller writes the records."""
    if folder and archive_holding(f"{folder}/"):
        raise InputError(f"{folder}: a .zip is never changed; name a folder for --out")
    sources = batch.sources
    paths = output_paths(sources, folder, target) if folder else [None] * len(sources)
    namesakes = _namesakes(sources, paths)

    def convert(source: Source, path: Path | None, matches: Sequence[_Converted]) -> Conversion:
        if errors := [each.record for each in matches if isinstance(each.record, Diagnostic)]:
            return Conversion(source, errors=errors)
        records = [each.record for each in matches if isinstance(each.record, Record)]
        data = write_records(records, target, notation).encode(errors="replace")
        if reason := why_unfaithful(data, [match.score for match in matches]):
            raise InputError(f"{source.path}: not converted: written as {target}, {reason}")
        losses = list(dict.fromkeys(loss for match in matches for loss in match.losses))
        if path is None:
            return Conversion(source, records, losses)
        for namesake in (
            namesakes[stem_of(source).casefold()] if path.stem != stem_of(source) else ()
        ):
            if list(map(_identity, batch.reading.matches(namesake))) == [
                m.identity for m in matches
            ]:
                return Conversion(source, already_in=namesake.path)
        may_lose = losses or any(match.may_hold_more for match in matches)
        backup = None
        if force and may_lose and _is_same_file(source, path) and source.read() != data:
            backup = back_up(path, source.read())
        save(path, data, force)
        return Conversion(source, losses=losses, path=path, backup=backup)

    files = batch.by_file(partial(_convert, target))
    for source, path, matches in zip(sources, paths, files, strict=True):
        try:
            yield convert(source, path, matches)
        except InputError as error:
            yield Conversion(source, problem=str(error))


def _convert(target: str, match: Match) -> _Converted:
    if match.errors:
        return _Converted(match.errors[0], match.score, None)
    record = canonical_record(match)
    losses = list(lost_in(target, match.record, record))
    # A transcript warns of the text that it skips. Other formats skip silently, as SGF does
    # with a property that it does not know.
    may_hold_more = bool(match.diagnostics) or not is_editable(match.record)
    return _Converted(record, match.score, _identity(match), losses, may_hold_more)


def _identity(match: Match) -> object:
    """Equal for one match in two formats."""
    summary = summary_of(match)
    sides = sorted(zip(summary.fingerprints, summary.players, summary.score, strict=True))
    return match.valid, summary.length, summary.date, sides


def _is_same_file(source: Source, path: Path) -> bool:
    identity = file_identity(path)
    return identity is not None and identity == file_identity(source.path)


def _namesakes(sources: Sequence[Source], paths: Iterable[Path | None]) -> dict[str, list[Source]]:
    """The inputs that an earlier conversion may have written, by the stem that they came from."""
    namesakes = defaultdict(list)
    for source, path in zip(sources, paths, strict=True):
        if path and _is_same_file(source, path):
            stem = path.stem.casefold()
            for origin in {stem, re.sub(r"-[0-9]+$", "", stem)}:
                namesakes[origin].append(source)
    return namesakes


def stem_of(source: Source) -> str:
    stem = "stdin" if source.path == STDIN else Path(source.path).stem
    # A name in an archive can hold what no file's name may, such as a Windows drive.
    return re.sub(r'[\x00-\x1f:*?"<>|]', "_", stem) if source.member else stem


def output_paths(sources: Sequence[Source], folder: Path, target: str) -> list[Path]:
    """A path for each input. It gets a number if another input has, or will take, its name.

    Call this before writing anything, because a file that is replaced changes its identity.
    """
    identities = [file_identity(source.path) for source in sources]
    inputs = set(identities) - {None}
    stems = [stem_of(source) for source in sources]
    reserved = {stem.casefold() for stem in stems}
    numbers = {stem: count(2) for stem in reserved}
    claimed: set[str] = set()

    def path_for(stem: str) -> Path:
        return folder / f"{stem}.{target}"

    def numbered(stem: str) -> Path:
        names = (f"{stem}-{number}" for number in numbers[stem.casefold()])
        paths = (path_for(name) for name in names if name.casefold() not in reserved)
        return next(path for path in paths if file_identity(path) not in inputs)

    outputs = []
    for stem, identity in zip(stems, identities, strict=True):
        occupant = file_identity(path_for(stem))
        if occupant in inputs:
            keeps_its_name = occupant == identity  # it is formatted in place
        else:
            keeps_its_name = stem.casefold() not in claimed
        claimed.add(stem.casefold())
        outputs.append(path_for(stem) if keeps_its_name else numbered(stem))
    return outputs


def why_unfaithful(data: bytes, scores: Sequence[Score]) -> str | None:
    """Reads a converted file back, with no options, as whoever receives it will."""
    matches = Reading().matches(Source("", data))
    if errors := [error for match in matches for error in match.errors]:
        return f"it would not be valid ({errors[0].message})"
    if len(matches) != len(scores):
        return f"it would hold {count_of(len(matches), 'match', 'matches')}, not {len(scores)}"
    for match, score in zip(matches, scores, strict=True):
        if match.score != score:
            return f"its score would be {write_score(match.score)}, not {write_score(score)}"
    return None
