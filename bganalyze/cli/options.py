"""The options that several commands share, each declared once."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any

import typer

from bganalyze.app.matches import Batch, Reading
from bganalyze.formats.tags import ANY_NUMBER_OF_AUTO_DOUBLES
from bganalyze.rules.position import Variant
from bganalyze.runtime.workers import Workers, available_cores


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
AliasFile = Annotated[
    str | None,
    typer.Option(
        "--aliases", metavar="FILE", help="A TOML file that lists each player's other names."
    ),
]
MinLoss = Annotated[
    float | None,
    typer.Option(
        min=0, metavar="EQUITY", help="The smallest loss that counts as a mistake (usually 0.02)."
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that already exists.")]


@dataclass(kw_only=True)
class ReadingOptions:
    encoding: Annotated[
        str | None,
        _reading_option(
            "The files' encoding, if it is not UTF-8, UTF-16 or Windows-1252.", metavar="NAME"
        ),
    ] = None
    variant: Annotated[
        Variant | None,
        _reading_option(
            "The game played: backgammon, nackgammon or hypergammon.",
            metavar="NAME",
            case_sensitive=False,
        ),
    ] = None
    jacoby: Annotated[
        bool | None,
        _reading_option(
            "For money: gammons count only once the cube is turned.", "--jacoby/--no-jacoby"
        ),
    ] = None
    beavers: Annotated[
        bool | None,
        _reading_option("For money: beavers and raccoons are allowed.", "--beavers/--no-beavers"),
    ] = None
    auto_doubles: Annotated[
        int | None,
        _reading_option(
            "For money: the most automatic doubles in one game.",
            min=0,
            max=ANY_NUMBER_OF_AUTO_DOUBLES,
            metavar="N",
        ),
    ] = None
    shorthand: Annotated[
        bool, _reading_option("The files are notes typed in shorthand.", "--shorthand")
    ] = False

    @cached_property
    def reading(self) -> Reading:
        return Reading(
            encoding=self.encoding,
            jacoby=self.jacoby,
            beavers=self.beavers,
            auto_doubles=self.auto_doubles,
            variant=self.variant,
            shorthand=self.shorthand,
        )


@dataclass(kw_only=True)
class BatchOptions(ReadingOptions):
    paths: Paths
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            min=1,
            max=1024,
            metavar="N",
            help="How many processes to use (usually one for each core).",
        ),
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    ] = None

    @cached_property
    def batch(self) -> Batch:
        return Batch(
            self.paths, self.reading, Workers(self.jobs or available_cores(), self.scheduler)
        )
