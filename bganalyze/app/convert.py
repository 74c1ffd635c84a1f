"""Writes valid matches in another format, without losing or multiplying a file."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, tee
from pathlib import Path
from typing import NamedTuple

from bganalyze.app.export import UNNAMED, position_record, replayed_record, with_stored
from bganalyze.app.matches import Batch, Reading, each_match, file_identity
from bganalyze.app.rating import Rater
from bganalyze.app.show import find_position
from bganalyze.diagnostics import Diagnostic, UnreadableError
from bganalyze.errors import EngineError, InputError
from bganalyze.formats import limits
from bganalyze.formats.pasted import positions_in
from bganalyze.formats.registry import format_named, is_editable, lost_in, write_file, write_records
from bganalyze.formats.replayed import RatedTurn
from bganalyze.formats.sources import STDIN, Source, archive_holding
from bganalyze.formats.text import loose_text
from bganalyze.record import Record, SavedPosition
from bganalyze.replay.canonical import canonical_record
from bganalyze.replay.match import Match
from bganalyze.replay.summary import summary_of
from bganalyze.review.review import Review
from bganalyze.rules.cube import Players
from bganalyze.rules.plays import Notation
from bganalyze.rules.score import Score
from bganalyze.runtime.saving import back_up, save
from bganalyze.runtime.workers import Workers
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
    warnings: Sequence[Diagnostic] = ()  # of the source, and not of what was written
    is_a_part: bool = False  # its format holds one match, and the source has several


class _Converted(NamedTuple):
    """One match, as its worker sends it back."""

    record: Record | Diagnostic  # or its first error
    score: Score
    identity: object
    losses: Sequence[str] = ()
    may_hold_more: bool = False  # the file may have content that was never read
    warnings: Sequence[Diagnostic] = ()
    problem: str = ""


def write_matches(matches: Sequence[Match], target: str) -> str:
    if not matches or not all(match.valid and match.games for match in matches):
        raise InputError("only valid matches can be written, and there must be one or more")
    return write_records(list(map(canonical_record, matches)), target, Notation.STANDARD)


class Request(NamedTuple):
    target: str
    notation: Notation = Notation.STANDARD
    folder: Path | None = None  # with none, nothing is saved, and the caller writes the records
    force: bool = False
    rater: Rater | None = None  # with none, a file's own analysis is carried over

    def written(self, records: Sequence[Record]) -> bytes:
        return write_file(records, self.target, self.notation)


def sources_to_convert(
    paths: Sequence[str], reading: Reading, workers: Workers, target: str
) -> list[Source]:
    """A position may also be named as `show` takes it, and a text of IDs is so many .xgp files."""
    named = [path for path in paths if ":" in path and not os.path.lexists(path)]
    named = [path for path in named if not archive_holding(path) or re.search(r":[0-9]+$", path)]
    sources = []
    for path in named:
        view = find_position(path, reading, None, None, None)
        turn = with_stored(RatedTurn(view.state, view.played), view.stored)
        sources.append(_as_a_file("position", turn, view.players))
    files = [path for path in paths if path not in named]
    for source in Batch(files, reading, workers).sources if files else ():
        sources += (target == "xgp" and _ids_in(source := source.loaded(), reading)) or [source]
    return sources


def _ids_in(source: Source, reading: Reading) -> list[Source]:
    if not source.data or any(match.is_readable for match in reading.matches(source)):
        return []
    text = loose_text(source.data[: limits.TRANSCRIPT_CHARACTERS], reading.encoding)
    return [
        Source(source.path, problem=UnreadableError(f"an ID in it is not valid: {state}"))
        if isinstance(state, InputError)
        else _as_a_file(stem_of(source), RatedTurn(state), players)
        for state, players in positions_in(text)
    ]


def _as_a_file(name: str, turn: RatedTurn, players: Players) -> Source:
    try:
        record = position_record(turn, players, UNNAMED)
    except InputError as error:
        return Source(name, problem=UnreadableError(str(error)))
    return Source(f"{name}.xgid", write_file([record], "xgp"))


def convert_sources(
    sources: Sequence[Source], reading: Reading, workers: Workers, request: Request
) -> Iterator[Conversion]:
    target, _, folder, force, rater = request
    if folder and archive_holding(f"{folder}/"):
        raise InputError(f"{folder}: a .zip is never changed; name a folder for --out")
    paths = output_paths(sources, folder, target) if folder else [None] * len(sources)
    namesakes = _namesakes(sources, paths)

    def convert(source: Source, path: Path | None, matches: Sequence[_Converted]) -> Conversion:
        if errors := [each.record for each in matches if isinstance(each.record, Diagnostic)]:
            return Conversion(source, errors=errors)
        records = [each.record for each in matches if isinstance(each.record, Record)]
        try:
            if problem := next((each.problem for each in matches if each.problem), ""):
                raise InputError(problem)
            data = request.written(records)
            copies = _read_back(data)
            if reason := _why_unlike(copies, [match.score for match in matches]):
                raise InputError(f"written as {target}, {reason}")
        except InputError as error:
            raise InputError(f"{source.path}: not converted: {error}") from None
        losses = list(dict.fromkeys(loss for match in matches for loss in match.losses))
        # A warning may be the only clue to a typo, so one that the copy will not show is told now.
        warnings = [
            warning
            for match, copy in zip(matches, copies, strict=True)
            for warning in match.warnings
            if all(warning.code is not kept.code for kept in copy.diagnostics)
        ]
        if path is None:
            return Conversion(source, records, losses, warnings=warnings)
        for namesake in (
            namesakes[stem_of(source).casefold()] if path.stem != stem_of(source) else ()
        ):
            if list(map(_identity, reading.matches(namesake))) == [m.identity for m in matches]:
                return Conversion(source, already_in=namesake.path)
        may_lose = losses or any(match.may_hold_more for match in matches)
        backup = None
        if force and may_lose and _is_same_file(source, path) and source.read() != data:
            backup = back_up(path, source.read())
        save(path, data, force)
        return Conversion(source, losses=losses, path=path, backup=backup, warnings=warnings)

    if rater:
        files = _analysed(sources, reading, workers, target, rater)
    else:
        files = each_match(partial(_convert, target), sources, len(sources), reading, workers)
    for source, path, matches in zip(sources, paths, files, strict=True):
        parts = [(path, matches)]
        if path and len(matches) > 1 and format_named(target).pack:
            names = (path.with_stem(f"{path.stem}-match{number}") for number in count(1))
            parts = [(name, [match]) for name, match in zip(names, matches, strict=False)]
        for part in parts:
            try:
                yield convert(source, *part)._replace(is_a_part=len(parts) > 1)
            except InputError as error:
                yield Conversion(source, problem=str(error))


def _analysed(
    sources: Sequence[Source], reading: Reading, workers: Workers, target: str, rater: Rater
) -> Iterator[list[_Converted]]:
    def is_wanted(match: Match) -> bool:
        return match.valid and (target != "xgp" or _is_a_position(match))

    files, ahead = tee(map(reading.matches, sources))
    wanted = (match for matches in ahead for match in matches if is_wanted(match))
    reviews = rater.reviews(wanted, len(sources), workers)
    for matches in files:
        yield [_convert(target, m, next(reviews)[0] if is_wanted(m) else None) for m in matches]
    next(reviews, None)  # lets the workers and the progress bar close


def _is_a_position(match: Match) -> bool:
    return len(match.games) == 1 and (
        isinstance(match.games[0].written, SavedPosition) or len(match.games[0].moves) == 1
    )


def _convert(target: str, match: Match, review: Review | None = None) -> _Converted:
    if match.errors:
        return _Converted(match.errors[0], match.score, None)
    try:
        record = _record_for(target, match, review)
    except (InputError, EngineError) as error:
        return _Converted(match.record, match.score, None, problem=str(error))
    losses = list(lost_in(target, match.record, record))
    if review and not isinstance(match.games[0].written, SavedPosition):
        losses += [f"not analysed: {gap}" for gap in review.left_out if not gap.is_harmless]
    if review and match.record.has_analysis and not review.method.uses_stored:
        losses.append("the analysis stored in the file is replaced")
    # A transcript warns of the text that it skips. Other formats skip silently, as SGF does
    # with a property that it does not know.
    may_hold_more = bool(match.diagnostics) or not is_editable(match.record)
    return _Converted(
        record, match.score, _identity(match), losses, may_hold_more, match.diagnostics
    )


def _record_for(target: str, match: Match, review: Review | None) -> Record:
    if target == "xgp" and not _is_a_position(match):
        raise InputError(
            "an .xgp file holds one position, so name one as FILE:LINE; "
            "`bganalyze find --output problems.zip` writes one for each mistake"
        )
    for gap in review.left_out if review else ():
        if gap.is_breakdown:
            raise InputError(str(gap))
    if not format_named(target).holds_analysis:
        return canonical_record(match)
    return replayed_record(match, review)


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
    return _why_unlike(_read_back(data), scores)


def _read_back(data: bytes) -> list[Match]:
    """With no options, as whoever receives the file will read it."""
    return Reading().matches(Source("", data))


def _why_unlike(matches: Sequence[Match], scores: Sequence[Score]) -> str | None:
    if errors := [error for match in matches for error in match.errors]:
        return f"it would not be valid ({errors[0].message})"
    if len(matches) != len(scores):
        return f"it would hold {count_of(len(matches), 'match', 'matches')}, not {len(scores)}"
    for match, score in zip(matches, scores, strict=True):
        if match.score != score:
            return f"its score would be {write_score(match.score)}, not {write_score(score)}"
    return None
