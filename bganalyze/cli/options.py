"""The options that several commands share, each declared once."""

import codecs
import inspect
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from enum import StrEnum
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from bganalyze.analysis.evaluation import Level
from bganalyze.analysis.method import EngineName
from bganalyze.batch.matches import Reading, each_match
from bganalyze.batch.saving import refuse_to_overwrite, save
from bganalyze.batch.sources import Source, find_sources
from bganalyze.batch.workers import Workers, available_cores
from bganalyze.cli.console import chatter
from bganalyze.diagnostics import InputError
from bganalyze.formats.tags import ANY_NUMBER_OF_AUTO_DOUBLES
from bganalyze.replay.match import Match
from bganalyze.rules.position import Variant

T = TypeVar("T")


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter. Typer sees them spread out."""
    own = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def spread(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{field: options.pop(field) for field in fields[name]})
        command(**options)

    flat = [p for p in own if p.name not in groups] + [
        p for f in fields.values() for p in f.values()
    ]
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    spread.__dict__["__signature__"] = inspect.Signature(
        [p.replace(kind=p.KEYWORD_ONLY) for p in flat]
    )
    return spread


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
        try:
            encoding = self.encoding and codecs.lookup(self.encoding).name
        except LookupError:
            raise InputError(f"--encoding: there is no encoding named {self.encoding}") from None
        return Reading(
            encoding=encoding,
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
        self.sources: list[Source] = find_sources(self.paths)
        if not self.sources:
            raise InputError(f"no match files in {', '.join(self.paths)}")
        self.workers = Workers(self.jobs or available_cores(), self.scheduler)

    def leave_out(self, path: str) -> None:
        """A results sheet saved as .txt may lie among the logs."""
        name, real = Path(path).name, os.path.realpath(path)
        self.sources = [
            s
            for s in self.sources
            if not (s.path.endswith(name) and os.path.realpath(s.path) == real)
        ]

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


@dataclass(kw_only=True)
class Destination:
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a file, in the format of its extension."
        ),
    ] = None
    force: Force = False

    def extension(self, *allowed: str) -> str | None:
        """The format of the output file. Asked before the work, so that a refusal costs nothing."""
        if self.output is None:
            return None
        extension = self.output.suffix.lower().removeprefix(".")
        extension = {"htm": "html", "markdown": "md"}.get(extension, extension)
        if extension not in allowed:
            raise InputError(f"--output must end in one of .{', .'.join(allowed)}")
        if not self.force:
            refuse_to_overwrite(self.output)
        return extension

    def save(self, content: str | bytes) -> None:
        if self.output:
            data = (
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            save(self.output, data, overwrite=self.force)
            chatter(f"Wrote {self.output}")
