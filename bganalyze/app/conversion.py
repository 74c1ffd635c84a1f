"""Names the files that a conversion writes, and checks their text before it is written."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from bganalyze.app.matches import Reading
from bganalyze.app.overwriting import file_identity
from bganalyze.app.sources import STDIN, Source
from bganalyze.rules.score import Score
from bganalyze.words import count_of, write_score


def stem_of(source: Source) -> str:
    return "stdin" if source.path == STDIN else Path(source.path).stem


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
