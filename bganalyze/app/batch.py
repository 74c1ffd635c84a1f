"""The files that one command works on, with how to read them and where to run the work."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from bganalyze.app.matches import Reading, each_match
from bganalyze.app.overwriting import file_identity
from bganalyze.errors import InputError
from bganalyze.formats.sources import MissingFileError, Source, find_sources
from bganalyze.replay.match import Match
from bganalyze.runtime.workers import Workers

T = TypeVar("T")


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

    def by_file(self, summarise: Callable[[Match], T]) -> Iterator[list[T]]:
        return each_match(summarise, self.sources, len(self.sources), self.reading, self.workers)

    def by_match(self, summarise: Callable[[Match], T]) -> Iterator[T]:
        return (summary for summaries in self.by_file(summarise) for summary in summaries)
