"""Writes valid matches in another format, without losing or multiplying a file."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count, starmap, tee, zip_longest
from pathlib import Path
from typing import NamedTuple

from bganalyze.app.export import UNNAMED, position_record, replayed_record, with_stored
from bganalyze.app.matches import Batch, Reading, each_file, file_identity, may_be_mended
from bganalyze.app.rating import Rater
from bganalyze.app.show import find_position
from bganalyze.diagnostics import Diagnostic, UnreadableError
from bganalyze.errors import InputError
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


class Request(NamedTuple):
    target: str
    notation: Notation = Notation.STANDARD
    folder: Path | None = None  # with none, nothing is saved, and the caller prints the records
    force: bool = False
    rater: Rater | None = None  # with none, a file's own analysis is carried over


@dataclass
class Conversion:
    """What became of one file, or of one of its matches if the format holds only one."""

    source: str
    errors: Sequence[Diagnostic] = ()  # the first of each invalid match
    problem: str = ""  # any other reason why it was not converted
    warnings: Sequence[Diagnostic] = ()  # those of the source that the copy will not show
    notes: list[str] = field(default_factory=list)  # on what was lost, and where it was saved
    records: Sequence[Record] = ()  # to print
    data: bytes = b""  # to save
    identity: object = None  # equal for the same matches in any format
    may_lose: bool = False  # the source may have content that the copy lacks
    may_be_mended: bool = False
    is_saved: bool = False


def write_matches(matches: Sequence[Match], target: str) -> str:
    if not matches or not all(match.valid and match.games for match in matches):
        raise InputError("only valid matches can be written, and there must be one or more")
    return write_records(list(map(canonical_record, matches)), target, Notation.STANDARD)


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
        sources += _ids_in(source.loaded(), reading) if target == "xgp" else [source]
    return sources


def _ids_in(source: Source, reading: Reading) -> list[Source]:
    """A file for each position in a text, or else the file itself."""
    if not source.data or any(match.is_readable for match in reading.matches(source)):
        return [source]
    text = loose_text(source.data[: limits.TRANSCRIPT_CHARACTERS], reading.encoding)
    return [
        Source(source.path, problem=UnreadableError(f"an ID in it is not valid: {state}"))
        if isinstance(state, InputError)
        else _as_a_file(_stem_of(source), RatedTurn(state), players)
        for state, players in positions_in(text)
    ] or [source]


def _as_a_file(name: str, turn: RatedTurn, players: Players) -> Source:
    try:
        record = position_record(turn, players, UNNAMED)
    except InputError as error:
        return Source(name, problem=UnreadableError(str(error)))
    return Source(f"{name}.xgid", write_file([record], "xgp"))


def convert_sources(
    sources: Sequence[Source], reading: Reading, workers: Workers, request: Request
) -> Iterator[Conversion]:
    if request.rater:
        files = _analysed(sources, reading, workers, request, request.rater)
    else:
        files = each_file(partial(_convert_file, request), sources, len(sources), reading, workers)
    if not request.folder:
        return chain.from_iterable(files)
    folder = _Folder(request.folder, request, sources, reading)
    return chain.from_iterable(starmap(folder.save, zip(sources, files, strict=True)))


def _analysed(
    sources: Sequence[Source], reading: Reading, workers: Workers, request: Request, rater: Rater
) -> Iterator[list[Conversion]]:
    def is_wanted(match: Match) -> bool:
        return match.valid and (request.target != "xgp" or _is_a_position(match))

    files, ahead = tee(map(reading.matches, sources))
    reviews = rater.reviews(filter(is_wanted, chain.from_iterable(ahead)), len(sources), workers)
    for matches in files:
        found = [next(reviews)[0] if is_wanted(match) else None for match in matches]
        yield _convert_file(request, matches, found)
    next(reviews, None)  # lets the workers and the progress bar close


def _is_a_position(match: Match) -> bool:
    game, *others = match.games
    return not others and (isinstance(game.written, SavedPosition) or len(game.moves) == 1)


def _convert_file(
    request: Request, matches: Sequence[Match], reviews: Sequence[Review | None] = ()
) -> list[Conversion]:
    rated = list(zip_longest(matches, reviews))
    if request.folder and format_named(request.target).pack:
        return [_convert(request, [each]) for each in rated]
    return [_convert(request, rated)]


def _convert(request: Request, rated: Sequence[tuple[Match, Review | None]]) -> Conversion:
    """Writes one file, and reads it back to see that it holds the same matches."""
    matches, target = [match for match, _ in rated], request.target
    source = matches[0].path
    if errors := [match.errors[0] for match in matches if match.errors]:
        return Conversion(source, errors, may_be_mended=any(map(may_be_mended, matches)))
    try:
        records = [_record_for(target, match, review) for match, review in rated]
        data = write_file(records, target, request.notation)
        copies = _read_back(data)
        if reason := _why_unlike(copies, [match.score for match in matches]):
            raise InputError(f"written as {target}, {reason}")
    except InputError as error:
        return Conversion(source, problem=f"{source}: not converted: {error}")
    losses, warnings = list[str](), list[Diagnostic]()
    for (match, review), record, copy in zip(rated, records, copies, strict=True):
        losses += [*lost_in(target, match.record, record), *_lost_by_analysing(match, review)]
        # A warning may be the only clue to a typo, so one that the copy will not show is told now.
        shown = {warning.code for warning in copy.diagnostics}
        warnings += [warning for warning in match.diagnostics if warning.code not in shown]
    notes = ["; ".join(dict.fromkeys(losses))] if losses else []
    conversion = Conversion(source, warnings=warnings, notes=notes)
    if not request.folder:
        return replace(conversion, records=records)
    # A transcript warns of the text that it skips. Other formats skip silently, as SGF does
    # with a property that it does not know.
    may_lose = bool(losses) or any(m.diagnostics or not is_editable(m.record) for m in matches)
    return replace(conversion, data=data, identity=list(map(_identity, matches)), may_lose=may_lose)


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


def _lost_by_analysing(match: Match, review: Review | None) -> Iterator[str]:
    if review and not isinstance(match.games[0].written, SavedPosition):
        yield from (f"not analysed: {gap}" for gap in review.left_out if not gap.is_harmless)
    if review and match.record.has_analysis and not review.method.uses_stored:
        yield "the analysis stored in the file is replaced"


def _identity(match: Match) -> object:
    summary = summary_of(match)
    sides = sorted(zip(summary.fingerprints, summary.players, summary.score, strict=True))
    return match.valid, summary.length, summary.date, sides


class _Folder:
    """Names and saves the converted files. None takes the place of another, or of another input."""

    def __init__(
        self, path: Path, request: Request, sources: Sequence[Source], reading: Reading
    ) -> None:
        if archive_holding(f"{path}/"):
            raise InputError(f"{path}: a .zip is never changed; name a folder for --out")
        self._path, self._request, self._reading = path, request, reading
        self._protected = {file_identity(source.path) for source in sources} - {None}
        self._input_stems = {_stem_of(source).casefold() for source in sources}
        self._claimed: set[str] = set()
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
        # The inputs that an earlier conversion may have written, by the stem that they came from.
        self._namesakes = defaultdict(list)
        for source in sources:
            if _is_same_file(source, self._named(stem := _stem_of(source))):
                for origin in {stem, re.sub(r"-[0-9]+$", "", stem)}:
                    self._namesakes[origin.casefold()].append(source)

    def _named(self, stem: str) -> Path:
        return self._path / f"{stem}.{self._request.target}"

    def _path_for(self, stem: str, source: Source) -> Path:
        """It gets a number if another file has, or will take, its name."""
        path = self._named(stem)
        is_taken = stem.casefold() in self._claimed or file_identity(path) in self._protected
        if is_taken and not _is_same_file(source, path):
            stems = (f"{stem}-{number}" for number in self._numbers[stem.casefold()])
            paths = (self._named(s) for s in stems if s.casefold() not in self._input_stems)
            path = next(path for path in paths if file_identity(path) not in self._protected)
        self._claimed.add(stem.casefold())
        return path

    def save(self, source: Source, conversions: list[Conversion]) -> Iterator[Conversion]:
        for number, conversion in enumerate(conversions, 1):
            stem = _stem_of(source) + (f"-match{number}" if len(conversions) > 1 else "")
            path = self._path_for(stem, source)
            try:
                yield self._saved(conversion, source, stem, path) if conversion.data else conversion
            except InputError as error:
                yield Conversion(source.path, problem=str(error))

    def _saved(self, conversion: Conversion, source: Source, stem: str, path: Path) -> Conversion:
        if path.stem != stem:
            for namesake in self._namesakes[stem.casefold()]:
                if list(map(_identity, self._reading.matches(namesake))) == conversion.identity:
                    note = f"not written again, since {namesake.path} has the same match"
                    return Conversion(source.path, notes=[note])
            conversion.notes.append(f"written as {path.name}, since another input has its name")
        replaces_its_source = self._request.force and _is_same_file(source, path)
        if replaces_its_source and conversion.may_lose and source.read() != conversion.data:
            conversion.notes.append(f"the original is kept as {back_up(path, source.read()).name}")
        save(path, conversion.data, self._request.force)
        self._protected.add(file_identity(path))
        return replace(conversion, is_saved=True)


def _is_same_file(source: Source, path: Path) -> bool:
    identity = file_identity(path)
    return identity is not None and identity == file_identity(source.path)


def _stem_of(source: Source) -> str:
    stem = "stdin" if source.path == STDIN else Path(source.path).stem
    # A name in an archive can hold what no file's name may, such as a Windows drive.
    return re.sub(r'[\x00-\x1f:*?"<>|]', "_", stem) if source.member else stem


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
