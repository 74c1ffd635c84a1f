"""The options that several commands share, each declared once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from bganalyze.app.matches import Reading, each_match
from bganalyze.app.overwriting import file_identity
from bganalyze.app.sources import Source, find_sources
from bganalyze.engines.evaluation import Level
from bganalyze.engines.method import EngineName
from bganalyze.errors import InputError
from bganalyze.formats.tags import ANY_NUMBER_OF_AUTO_DOUBLES
from bganalyze.replay.match import Match
from bganalyze.rules.position import Variant
from bganalyze.runtime.workers import Workers, available_cores

T = TypeVar("T")


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


class TableFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def format_option() -> Any:
    return typer.Option("--format", "-f", case_sensitive=False, help="What to print.")


def _reading_option(help: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Reading", show_default=False, **limits)


Paths = Annotated[
    list[str],
    typer.Argument(metavar="PATH...", help="Files, folders to search, or - for standard input."),
]
Players = Annotated[
    list[str] | None, typer.Option("--player", metavar="NAME", help="Only this player. Repeatable.")
]
MinLoss = Annotated[
    float | None,
    typer.Option(min=0, metavar="EQUITY", help="The least loss that is a mistake (usually 0.02)."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that already exists.")]


@dataclass(kw_only=True)
class ReadingOptions:
    encoding: Annotated[
        str | None, _reading_option("If not UTF-8, UTF-16 or Windows-1252.", metavar="NAME")
    ] = None
    variant: Annotated[
        Variant | None,
        _reading_option(
            "backgammon, nackgammon or hypergammon.", metavar="NAME", case_sensitive=False
        ),
    ] = None
    jacoby: Annotated[
        bool | None,
        _reading_option("For money: gammons need a turned cube.", "--jacoby/--no-jacoby"),
    ] = None
    beavers: Annotated[
        bool | None, _reading_option("For money: beavers and raccoons.", "--beavers/--no-beavers")
    ] = None
    auto_doubles: Annotated[
        int | None,
        _reading_option(
            "For money: the most in a game.", min=0, max=ANY_NUMBER_OF_AUTO_DOUBLES, metavar="N"
        ),
    ] = None

    @cached_property
    def reading(self) -> Reading:
        return Reading(
            encoding=self.encoding,
            jacoby=self.jacoby,
            beavers=self.beavers,
            auto_doubles=self.auto_doubles,
            variant=self.variant,
        )


@dataclass(kw_only=True)
class Batch(ReadingOptions):
    paths: Paths
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            min=1,
            max=1024,
            metavar="N",
            help="Processes to use (usually all cores).",
        ),
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    ] = None

    def __post_init__(self) -> None:
        self._keep(find_sources(self.paths))
        self.workers = Workers(self.jobs or available_cores(), self.scheduler)

    def _keep(self, sources: list[Source]) -> None:
        if not sources:
            raise InputError(f"no match files in {', '.join(self.paths)}")
        self.sources = sources

    def sources_at(self, path: str | Path) -> list[Source]:
        """The inputs that are this file, however their paths are spelled."""
        identity = file_identity(path)
        return [s for s in self.sources if file_identity(s.path) == identity] if identity else []

    def leave_out(self, path: str | Path) -> None:
        """A results sheet or a report that was saved as .txt may lie among the logs."""
        unwanted = self.sources_at(path)
        self._keep([source for source in self.sources if source not in unwanted])

    def by_file(self, summarise: Callable[[Match], T]) -> Iterator[list[T]]:
        return each_match(summarise, self.sources, self.reading, self.workers)

    def by_match(self, summarise: Callable[[Match], T]) -> Iterator[T]:
        return (summary for summaries in self.by_file(summarise) for summary in summaries)


@dataclass(kw_only=True)
class EngineOptions:
    level: Annotated[
        Level | None,
        typer.Option(
            case_sensitive=False, rich_help_panel="Analysis", help="How deep (usually standard)."
        ),
    ] = None
    engine: Annotated[
        EngineName | None,
        typer.Option(
            case_sensitive=False,
            rich_help_panel="Analysis",
            help="Usually sage. stored is the analysis inside an .xg or .sgf file.",
        ),
    ] = None
    no_cache: Annotated[
        bool,
        typer.Option(
            "--no-cache", rich_help_panel="Analysis", help="Neither read nor keep results."
        ),
    ] = False
